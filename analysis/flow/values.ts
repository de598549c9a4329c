/**
 * What expressions stand for. Pointers are collapsed: `p`, `*p` and `p->` name one object, so `frame->sync.filled` is
 * a root and two field steps. Equal keys mean equal values.
 */
import { PER_THREAD_TYPE } from "../apis/host";
import type { Lambda, Variable } from "../facts/code";
import type { ClassFact, FunctionFact, VariableFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { MAX_KEY_INPUTS, MAX_KEY_LENGTH, MAX_OPTIONS } from "../limits";
import { flatMapped, NONE } from "../lists";
import type { Bindings, Instance, TypeRef } from "../program/types";
import type { Frame } from "./graph";
import type { Scope } from "./scope";

export interface Root {
  /**
   * "param" and "this" belong to the function that the flow starts in. "static" is a static local. "result" comes
   * from a call that was not followed, "fresh" from an allocation. "symbol" is a global of a module loaded at run time.
   */
  readonly kind: "param" | "this" | "local" | "static" | "global" | "result" | "fresh" | "symbol";
  readonly key: string;
  readonly name: string;
  readonly variable?: Variable;
  /** The declaration of a global or a static member; absent for a name that the workspace does not declare. */
  readonly fact?: VariableFact;
  /** The call of the function that declares it. */
  readonly frame?: Frame;
  /** The arguments of a call; for a symbol, its module. */
  readonly args?: readonly Value[];
  /** For an object with no name of its own, the first variable that it was given to. */
  label?: string;
  /** Its class, where the flow saw it being built, so that a virtual call needs no guess. */
  exact?: readonly Instance[];
  /** The elements that it was initialised with. */
  items?: readonly Value[];
}

export type Step =
  | { readonly kind: "field"; readonly name: string; readonly fact?: VariableFact }
  | { readonly kind: "index"; readonly index: Value };

interface Common {
  readonly key: string;
  readonly type?: TypeRef;
  /** The variable that it was read from, when that may hold other values on other paths. Conditions test that. */
  readonly via?: Path;
}

export interface Path extends Common {
  readonly kind: "path";
  readonly root: Root;
  readonly steps: readonly Step[];
  /** The last index came from pointer arithmetic, so this still points into the array. */
  readonly offset?: boolean;
}

export interface Constant extends Common {
  readonly kind: "constant";
  readonly value: number | string;
}

export interface Computed extends Common {
  readonly kind: "computed";
  /** An operator; "list" for braces; "config" for a preprocessor condition; "?" where only the operands are known. */
  readonly op: string;
  readonly operands: readonly Value[];
  readonly fields?: readonly (string | undefined)[];
  /** A parameter pack, which a call spreads. */
  readonly pack?: boolean;
  /** For "config": the condition, and its directive. */
  readonly condition?: string;
  readonly at?: Span;
}

export interface Target {
  readonly fn: FunctionFact;
  readonly owner?: ClassFact;
  readonly bindings: Bindings;
}

export interface Functions extends Common {
  readonly kind: "functions";
  readonly targets: readonly Target[];
  /** Template arguments written after the name. */
  readonly args: readonly TypeRef[];
}

export interface Closure extends Common {
  readonly kind: "closure";
  readonly lambda: Lambda;
  readonly scope: Scope;
}

export type Value =
  | Path
  | Constant
  | Computed
  | Functions
  | Closure
  /** `&x`, which a callee may store through. */
  | (Common & { readonly kind: "address"; readonly target: Path })
  | (Common & { readonly kind: "either"; readonly options: readonly Value[] });

export function digest(text: string): string {
  return hashOf(text).toString(36);
}

export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
}

export function constant(value: number | string): Constant {
  return {
    kind: "constant",
    key: typeof value === "string" ? `"${digest(value)}"` : String(value),
    type: undefined,
    via: undefined,
    value,
  };
}

export const ZERO = constant(0);
export const UNKNOWN: Computed = keyed("?", "?", []);

/*
 * Values are made by the functions below, which give all of one kind the same fields in the same order. Spreading an
 * object into another takes V8 twenty times as long, and that would be most of the time of a flow.
 */

function makePath(key: string, root: Root, steps: readonly Step[], type?: TypeRef, via?: Path, offset?: boolean): Path {
  return { kind: "path", key, type, via, root, steps, offset };
}

/** A computed value under a key of its own. */
export function keyed(op: string, key: string, operands: readonly Value[], fields?: Computed["fields"]): Computed {
  return {
    kind: "computed",
    key,
    type: undefined,
    via: undefined,
    op,
    operands,
    fields,
    pack: undefined,
    condition: undefined,
    at: undefined,
  };
}

export function addressOf(target: Path): Value {
  return { kind: "address", key: `&${target.key}`, type: undefined, via: undefined, target };
}

export function functions(key: string, targets: readonly Target[], args: readonly TypeRef[]): Functions {
  return { kind: "functions", key, type: undefined, via: undefined, targets, args };
}

/** The same value, seen as another type and read from another variable. */
export function recast<V extends Value>(value: V, type: TypeRef | undefined, via: Path | undefined): V;
export function recast(value: Value, type: TypeRef | undefined, via: Path | undefined): Value {
  if (value.type === type && value.via === via) return value;
  const { key } = value;
  switch (value.kind) {
    case "path":
      return makePath(key, value.root, value.steps, type, via, value.offset);
    case "constant":
      return { kind: "constant", key, type, via, value: value.value };
    case "computed": {
      const { op, operands, fields, pack, condition, at } = value;
      return { kind: "computed", key, type, via, op, operands, fields, pack, condition, at };
    }
    case "address":
      return { kind: "address", key, type, via, target: value.target };
    case "either":
      return { kind: "either", key, type, via, options: value.options };
    case "functions":
      return { kind: "functions", key, type, via, targets: value.targets, args: value.args };
    case "closure":
      return { kind: "closure", key, type, via, lambda: value.lambda, scope: value.scope };
  }
}

export function typed<V extends Value>(value: V, type: TypeRef | undefined): V {
  return recast(value, type, value.via);
}

export function withOffset({ key, root, steps, type, via }: Path, offset: boolean): Path {
  return makePath(key, root, steps, type, via, offset);
}

export function isNumber(value: Value | undefined, number: number): boolean {
  return value?.kind === "constant" && value.value === number;
}

export function pathOf(root: Root, type?: TypeRef): Path {
  return makePath(root.key, root, NONE, type);
}

export function stepped(outer: Path, step: Step, type?: TypeRef): Path {
  const key = outer.key + (step.kind === "field" ? `.${step.name};` : `[${step.index.key}]`);
  if (key.length > 4 * MAX_KEY_LENGTH) return typed(outer, type);
  return makePath(key, outer.root, [...outer.steps, step], type);
}

/** A path without its last steps. */
export function truncated(path: Path, length: number): Path {
  return path.steps.slice(0, length).reduce((outer, step) => stepped(outer, step), pathOf(path.root));
}

/** The whole allocations that a value points into. */
export function allocationOf(value: Value): Path[] {
  return paths(value).map((path) => (path.offset ? truncated(path, path.steps.length - 1) : path));
}

export function computed(op: string, operands: readonly Value[]): Computed {
  const key = `${op}(${keysOf(operands, ",")})`;
  if (key.length <= MAX_KEY_LENGTH) return keyed(op, key, operands);
  if (op === "list") return keyed(op, `list(${digest(key)})`, operands);
  const roots = new Map(flatMapped(operands, pathsIn).map(({ root }) => [root.key, pathOf(root)]));
  const leaves = [...roots.values()].filter((leaf) => leaf.key.length <= MAX_KEY_LENGTH / 4).slice(0, MAX_KEY_INPUTS);
  return keyed("?", `?${digest(key)}(${keysOf(leaves, ",")})`, leaves);
}

function keysOf(values: readonly Value[], separator: string): string {
  let keys = "";
  for (const { key } of values) keys = keys === "" ? key : keys + separator + key;
  return keys;
}

export function options(value: Value): readonly Value[] {
  return value.kind === "either" ? value.options : [value];
}

/** The items of a braced list. Any other value is its own only item. */
export function listItems(value: Value): readonly Value[] {
  return value.kind === "computed" && value.op === "list" ? value.operands : [value];
}

/** Likewise, through lists inside lists. */
export function nestedItems(value: Value): readonly Value[] {
  return value.kind === "computed" && value.op === "list" ? value.operands.flatMap(nestedItems) : [value];
}

export function either(values: readonly Value[]): Value {
  if (values.length === 1 && values[0]) return values[0];
  const distinct: Value[] = [];
  for (const value of flatMapped(values, options)) {
    const known = distinct.findIndex(({ key }) => key === value.key);
    if (known >= 0) distinct[known] = value;
    else if (distinct.length < MAX_OPTIONS) distinct.push(value);
  }
  if (distinct.length < 2) return distinct[0] ?? UNKNOWN;
  const whole = `(${keysOf(distinct, "|")})`;
  const key = whole.length > 2 * MAX_KEY_LENGTH ? `(${digest(whole)})` : whole;
  return { kind: "either", key, type: distinct.find((value) => value.type)?.type, via: undefined, options: distinct };
}

/** What becomes of each thing that a value may be. An option may become several, or none. */
export function mapOptions(value: Value, change: (option: Value) => readonly Value[]): Value {
  return either(value.kind === "either" ? flatMapped(value.options, change) : change(value));
}

/** The paths that a value may be. */
export function paths(value: Value): Path[] {
  if (value.kind === "path") return [value];
  if (value.kind === "address") return [value.target];
  return value.kind === "either" ? flatMapped(value.options, paths) : [];
}

/** The functions that a value may be. */
export function targetsOf(value: Value): Target[] {
  return flatMapped(options(value), (option) => (option.kind === "functions" ? option.targets : NONE));
}

/** A template's parameter whose value is not known. */
export function templateParameter(name: string): Computed {
  return keyed("template", `<template ${name}>`, NONE);
}

/** A preprocessor condition. */
export function configuration(condition: string, at: Span): Computed {
  return { ...keyed("config", `#${condition}`, NONE), condition, at };
}

export function isConfiguration(value: Value): value is Computed & { readonly condition: string } {
  return value.kind === "computed" && value.condition !== undefined;
}

/** The result of a call that gives the same one whenever its arguments are the same. */
export function resultOfCall(name: string, args: readonly Value[]): Path {
  return pathOf({ kind: "result", key: `<${computed(name, args).key}>`, name, args });
}

/** The arguments that say which object a root is. Those of a call that gives a new object each time do not. */
function selectorsOf({ frame, args }: Root): readonly Value[] {
  return frame || !args ? NONE : args;
}

function gather(value: Value, behind: (root: Root) => readonly Value[]): Path[] {
  const found = new Map<string, Path>();
  const visit = (part: Value): void => {
    if (part.kind === "address") visit(part.target);
    else if (part.kind === "either") part.options.forEach(visit);
    else if (part.kind === "computed") part.operands.forEach(visit);
    else if (part.kind === "path" && !found.has(part.key)) {
      found.set(part.key, part);
      for (const step of part.steps) if (step.kind === "index") visit(step.index);
      behind(part.root).forEach(visit);
    }
  };
  visit(value);
  return [...found.values()];
}

/** Every path that a value is worked out from: itself, its operands, its indexes and the arguments of its calls. */
export function pathsIn(value: Value): Path[] {
  return gather(value, ({ args = NONE, items }) => (items ? args.concat(items) : args));
}

const inputs = new WeakMap<Value, readonly Path[]>();

/** The paths that decide what a value names: those of `pathsIn` that are part of its identity. */
export function inputsOf(value: Value): readonly Path[] {
  let found = inputs.get(value);
  if (!found) inputs.set(value, (found = gather(value, selectorsOf)));
  return found;
}

/** Whether a path is written as `prefix` and perhaps some more steps. `within` also knows what it may be. */
export function startsWith(path: Path, prefix: Path): boolean {
  if (path.steps.length < prefix.steps.length || path.root.key !== prefix.root.key) return false;
  return prefix.steps.every((step, position) => {
    const other = path.steps[position];
    return step.kind === "field"
      ? other?.kind === "field" && other.name === step.name
      : other?.kind === "index" && other.index.key === step.index.key;
  });
}

/** Whether assigning to `variable` may make `value` name something else. */
export function dependsOn(value: Value, variable: Path): boolean {
  if (value.kind === "constant") return false;
  for (const input of inputsOf(value)) if (startsWith(input, variable)) return true;
  return false;
}

/** Whether `part` is a value itself, or stands in it as an operand, an option, an index or the start of a path. */
export function mentions(value: Value, part: Value): boolean {
  if (part.kind === "path") return dependsOn(value, part);
  const holds = (whole: Value): boolean =>
    whole.key === part.key ||
    (whole.kind === "computed" ? whole.operands : whole.kind === "either" ? whole.options : NONE).some(holds);
  return holds(value) || inputsOf(value).some((input) => [...indexesOf(input), ...selectorsOf(input.root)].some(holds));
}

/** A value in which some of its inputs are replaced, such as each reading of the current device by one symbol. */
export function substitute(value: Value, replace: (input: Path) => Value | undefined): Value {
  const done = new Map<Value, Value>();
  const all = (parts: readonly Value[]): Value[] | undefined => {
    const changed = parts.map(visit);
    return changed.some((part, position) => part !== parts[position]) ? changed : undefined;
  };
  const inPath = (path: Path): Path => {
    const [args, indexes] = [all(selectorsOf(path.root)), all(indexesOf(path))];
    if (!args && !indexes) return path;
    const root = args ? { ...path.root, key: resultOfCall(path.root.name, args).key, args } : path.root;
    const steps = path.steps.map((step): Step => {
      const index = step.kind === "index" ? indexes?.shift() : undefined;
      return index ? { kind: "index", index } : step;
    });
    const whole = steps.reduce((outer, step) => stepped(outer, step), pathOf(root));
    return makePath(whole.key, root, whole.steps, path.type, path.via, path.offset);
  };
  const rebuilt = (part: Value): Value => {
    if (part.kind === "path") return replace(part) ?? inPath(part);
    if (part.kind === "address") return inPath(part.target) === part.target ? part : addressOf(inPath(part.target));
    const changed = all(part.kind === "computed" ? part.operands : part.kind === "either" ? part.options : NONE);
    if (!changed) return part;
    return recast(part.kind === "computed" ? computed(part.op, changed) : either(changed), part.type, part.via);
  };
  const visit = (part: Value): Value => done.get(part) ?? done.set(part, rebuilt(part)).get(part) ?? part;
  return visit(value);
}

export function isThreadLocal(root: Root): boolean {
  const { variable } = root;
  return (
    variable !== undefined && (variable.specifiers.includes("thread_local") || PER_THREAD_TYPE.test(variable.type.name))
  );
}

/** It lives as long as the program, and all threads see the same one. */
export function isStatic(root: Root): boolean {
  return (root.kind === "global" || root.kind === "static") && !isThreadLocal(root);
}

export function indexesOf({ steps }: Pick<Path, "steps">): Value[] {
  return flatMapped(steps, (step) => (step.kind === "index" ? [step.index] : []));
}

export function lastField(path: Path): Extract<Step, { kind: "field" }> | undefined {
  return path.steps.findLast((step) => step.kind === "field");
}

/** A short name for messages. */
export function describe(value: Value): string {
  const [path] = paths(value);
  if (!path) return value.kind === "constant" ? String(value.value) : "a value";
  return lastField(path)?.name ?? path.root.label ?? path.root.name;
}
