/** Names, members and elements as access paths, and stores into them. */
import { EVENT_TYPE, GPU_CONSTANTS, VECTOR_COMPONENT } from "../apis/gpu";
import { PAIR_FIELD } from "../apis/host";
import type { Row } from "../apis/rows";
import type { Expr, Name } from "../facts/code";
import type { VariableFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { MAX_ALIAS_DEPTH } from "../limits";
import { hasBody } from "../program/calls";
import { isVariadic } from "../program/overloads";
import { NO_BINDINGS, type Instance, type TypeRef } from "../program/types";
import { fixedInitialiser, folded } from "./constants";
import type { Lowering } from "./lowering";
import { numberOf, operate, templateNumber } from "./operators";
import { methodTargets, plainTarget } from "./targets";
import {
  computed,
  constant,
  describe,
  either,
  functions,
  isNumber,
  lastField,
  mapOptions,
  mentions,
  options,
  pathOf,
  recast,
  resultOfCall,
  stepped,
  templateParameter,
  truncated,
  typed,
  UNKNOWN,
  withOffset,
  type Path,
  type Value,
} from "./values";
import { converted } from "./wrappers";

export function selfOf(lowering: Lowering): Value {
  return lowering.frame.self ?? UNKNOWN;
}

/** The classes whose member a name can be. */
export function enclosing(lowering: Lowering, name: Name): readonly Instance[] {
  return name.scope.length === 0 ? lowering.setting.own : lowering.setting.answer(name, qualifying, lowering);
}

function qualifying({ program, context }: Lowering, name: Name): readonly Instance[] {
  return program.types.enclosing(name, context, 0, name.scopeArgs);
}

export function variableNamed(lowering: Lowering, name: Name): VariableFact | undefined {
  return lowering.setting.answer(name, findVariable, lowering);
}

function findVariable({ program, context }: Lowering, { name, scope }: Name): VariableFact | undefined {
  return program.names.variable(name, scope, context);
}

/** What a name that is no local variable refers to. */
export function outerName(lowering: Lowering, expr: Name): Value {
  const { meanings, setting } = lowering;
  if (expr.name === "this") return selfOf(lowering);
  const known = GPU_CONSTANTS.get(expr.name);
  if (known !== undefined) return constant(known);
  if (expr.scope.length === 0 && setting.context.bindings.has(expr.name))
    return setting.answer(expr, templateValue, lowering);
  const classes = enclosing(lowering, expr);
  if (meanings.membersOf(classes, expr.name).field) return member(lowering, selfOf(lowering), expr.name, classes);
  const variable = variableNamed(lowering, expr);
  return variable ? global(lowering, variable, meanings.typeOf(variable)) : setting.answer(expr, fixedValue, lowering);
}

/** A function, an enumerator, or something that the workspace does not declare. */
function fixedValue(lowering: Lowering, expr: Name): Value {
  const found = functionsNamed(lowering, expr, enclosing(lowering, expr));
  if (found) return found;
  const [enumerator] = lowering.program.names.lookup("enumerator", expr.name, expr.scope, lowering.context);
  if (enumerator?.value !== undefined) return constant(enumerator.value);
  const name = [...expr.scope, expr.name].join("::");
  return pathOf({ kind: "global", key: `<${name}>`, name });
}

/** The GPU API function that a value is, as in `check(cudaStreamSynchronize, stream)`. */
export function apiNamedBy({ program }: Lowering, value: Value): { name: string; row: Row } | undefined {
  const root = value.kind === "address" ? value.target.root : value.kind === "path" ? value.root : undefined;
  const row = root?.kind === "global" && !root.fact ? program.apis.row(root.name) : undefined;
  return root && row?.dialect ? { name: root.name, row } : undefined;
}

export function functionsNamed(
  lowering: Lowering,
  expr: Name,
  classes: readonly Instance[],
  arity?: number,
): Value | undefined {
  const { names, types } = lowering.program;
  const { context } = lowering;
  const qualifier = expr.scope.at(-1);
  let targets = methodTargets(lowering, classes, expr.name, expr.scope.length === 0);
  if (targets.length === 0) {
    // `T::run()` may be the `run` of any class.
    const anyClass = qualifier !== undefined && context.bindings.has(qualifier) && classes.length === 0;
    const found = names.lookup(
      "function",
      expr.name,
      anyClass ? [] : expr.scope,
      context,
      (fn) =>
        hasBody(fn) &&
        (types.ownerOf(fn) !== undefined) === anyClass &&
        (arity === undefined || arity <= fn.params.length || isVariadic(fn)),
    );
    targets = found.map((fn) => plainTarget(lowering, fn));
  }
  if (targets.length === 0) return undefined;
  const key = `<${targets.map(({ fn }) => `${fn.name}:${fn.at.start}`).join()}>`;
  return functions(
    key,
    targets,
    expr.args.map((type) => lowering.ref(type)),
  );
}

/** A template parameter that is used as a value. */
function templateValue(lowering: Lowering, expr: Name): Value {
  let bound = lowering.context.bindings.get(expr.name);
  for (let hops = 0; bound?.context.bindings.get(bound.type.name) && hops < MAX_ALIAS_DEPTH; hops++)
    bound = bound.context.bindings.get(bound.type.name);
  const name = bound?.type.name ?? expr.name;
  const number = templateNumber(name);
  if (number !== undefined) return constant(number);
  const found = bound ? lowering.program.names.lookup("function", name, bound.type.scope, bound.context, hasBody) : [];
  if (found.length > 0)
    return functions(
      `<${name}>`,
      found.map((fn) => ({ fn, bindings: NO_BINDINGS })),
      [],
    );
  return lowering.program.apis.row(name) ? pathOf({ kind: "global", key: `<${name}>`, name }) : templateParameter(name);
}

export function globalKey(fact: VariableFact): string {
  return `<${[...fact.scope, fact.name].join("::")}@${fact.file}>`;
}

/** `alike` is false for a static member of one of several classes, whose values may differ. */
function global(lowering: Lowering, fact: VariableFact, type: TypeRef, alike = true): Value {
  const key = globalKey(fact);
  const value = alike ? fixedInitialiser(lowering.program, fact) : undefined;
  let root = lowering.globals.get(key);
  if (!root) {
    lowering.globals.set(key, (root = { kind: "global", key, name: fact.name, variable: fact, fact }));
    const fixed = value && folded(lowering.program, value, fact);
    if (fixed) lowering.graph.declare(pathOf(root), fixed);
  }
  if (value?.kind === "name" && lowering.program.apis.row(value.name)) return outerName(lowering, value);
  const referent =
    fact.type.reference && value?.kind === "name" && value.name !== fact.name
      ? lowering.program.names.variable(value.name, value.scope, fact)
      : undefined;
  return referent && !referent.type.reference ? global(lowering, referent, type) : pathOf(root, type);
}

/** `object.name`, not yet read. */
export function member(lowering: Lowering, object: Value, name: string, classes?: readonly Instance[]): Value {
  const owners = classes ?? classesOf(lowering, object);
  const { field } = lowering.meanings.membersOf(owners, name);
  if (field?.fact.specifiers.includes("static")) return global(lowering, field.fact, field.type, owners.length === 1);
  return mapOptions(lowering.plain(object), (option) => {
    if (option.kind === "path")
      return [stepped(withoutFirstElement(option), { kind: "field", name, fact: field?.fact }, field?.type)];
    if (!field && option.kind === "computed" && option.op === "list" && PAIR_FIELD.test(name))
      return [itemOf(option, Number(name === "second"))];
    return isNumber(option, 0) ? [] : [typed(computed(`.${name}`, [option]), field?.type)];
  });
}

/** `(*p).x`, `p[0].x` and `p->x` get one key. */
function withoutFirstElement(path: Path): Path {
  const last = path.steps.at(-1);
  return last?.kind === "index" && isNumber(last.index, 0) ? truncated(path, path.steps.length - 1) : path;
}

/** The workspace classes of an object, through pointers and smart pointers. */
export function classesOf(lowering: Lowering, object: Value): readonly Instance[] {
  const ref = object.type ?? lowering.plain(object).type;
  const type = lowering.resolve(ref);
  if (!ref || !type) return [];
  return type.classes.length > 0 || !type.name.endsWith("_ptr")
    ? type.classes
    : (lowering.resolve(lowering.meanings.element(ref))?.classes ?? []);
}

/** `object[index]`, not yet read; with `offset`, `object + index`. */
export function element(lowering: Lowering, object: Value, index: Value, offset = false): Value {
  const ref = object.type ?? lowering.plain(object).type;
  const type = ref && !offset ? lowering.meanings.element(ref) : ref;
  return mapOptions(lowering.plain(object), (option) => {
    const items =
      option.kind === "computed" && option.op === "list"
        ? option.operands
        : option.kind === "path" && option.steps.length === 0
          ? option.root.items
          : undefined;
    if (
      items &&
      !offset &&
      items.some(({ kind }) => kind !== "constant") &&
      (option.kind !== "path" || items.some(isCallable) || numberOf(index) !== undefined || isEvent(lowering, type))
    ) {
      const item = items[numberOf(index) ?? -1];
      if (item?.kind !== "constant") return item ? [item] : items;
    }
    if (option.kind !== "path") return isNumber(option, 0) ? [] : [typed(computed("[]", [option, index]), type)];
    const last = option.steps.at(-1);
    // An offset pointer and an index into it name one element of the array.
    if (last?.kind !== "index" || !option.offset)
      return [withOffset(stepped(option, { kind: "index", index }, type), offset)];
    const array = truncated(option, option.steps.length - 1);
    const sum = isNumber(index, 0) ? last.index : operate("+", last.index, index);
    return [withOffset(stepped(array, { kind: "index", index: sum }, type), offset)];
  });
}

/** What a pair or a tuple holds at a position. */
export function itemOf(tuple: Value, position: number): Value {
  const item = tuple.kind === "computed" && tuple.op === "list" ? tuple.operands[position] : undefined;
  return item ?? resultOfCall("get", [constant(position), tuple]);
}

/** Whichever element of a range the current turn of a loop has come to. */
export function nextElement(lowering: Lowering, range: Value, at: Span): Value {
  const position = lowering.temporary("local", "position", at);
  lowering.emit({ kind: "assign", target: position, value: UNKNOWN, bound: false }, at);
  return element(lowering, range, position);
}

function isEvent(lowering: Lowering, type: TypeRef | undefined): boolean {
  return EVENT_TYPE.test(lowering.resolve(type)?.name ?? "");
}

function isCallable(value: Value): boolean {
  if (value.kind === "computed") return value.op === "list" && value.operands.some(isCallable);
  return value.kind === "functions" || value.kind === "closure";
}

/** The value that a place holds. */
export function read(lowering: Lowering, place: Value): Value {
  if (place.kind === "path") return lowering.loaded(place);
  return either(options(place).map((option) => (option.kind === "path" ? lowering.loaded(option) : option)));
}

/** Writes a value to a place. A variable or a field of a local object then stands for the value. */
export function store(lowering: Lowering, place: Value, given: Value, at: Span): void {
  const value = converted(lowering, given, place.type, at);
  const targets = options(place).filter((option): option is Path => option.kind === "path");
  for (const target of targets) {
    const variable = target.steps.length === 0 && (target.root.kind === "local" || target.root.kind === "param");
    const field = target.root.kind === "local" && target.steps.at(-1)?.kind === "field";
    if (field && isCallable(value)) lowering.callbackHolders.add(target.root.key);
    const numeric = lowering.isNumeric(target.type);
    if (numeric && value.kind !== "constant" && mentions(value, target)) leaveBehind(lowering, target, at);
    const lasts = target.root.kind === "global" || target.root.kind === "this";
    if (lasts && isFlag(target, value)) lowering.flags.add(describe(target));
    const bound = targets.length === 1 && (variable || field) && (!numeric || (value.kind === "constant" && field));
    if (bound)
      lowering.graph.bind(
        target,
        value.kind === "constant" && field
          ? target.steps.length === 1 && !target.type
            ? value
            : target
          : recast(value, value.type, undefined),
      );
    else if (variable || field) lowering.graph.bind(target, target);
    lowering.emit(
      {
        kind: "assign",
        target,
        value,
        bound: bound && (variable || (value.kind !== "constant" && lastField(target)?.fact !== undefined)),
      },
      at,
    );
  }
}

/** A pointer that was worked out from an offset stays where it is when the offset moves on. */
function leaveBehind(lowering: Lowering, offset: Path, at: Span): void {
  for (const { owned } of lowering.scope.chain())
    for (const variable of owned) {
      const held = variable.type?.type.pointers === 0 ? undefined : lowering.graph.load(variable);
      const last = held?.kind === "path" && held.offset ? held.steps.at(-1) : undefined;
      if (held?.kind !== "path" || last?.kind !== "index" || !mentions(last.index, offset)) continue;
      const index = lowering.temporary("result", `offset of ${variable.root.name}`, at);
      const place = stepped(truncated(held, held.steps.length - 1), { kind: "index", index }, held.type);
      lowering.graph.bind(variable, withOffset(place, true));
    }
}

function isFlag({ type, steps }: Path, value: Value): boolean {
  const name = type?.type.name ?? "";
  return (
    value.kind === "constant" &&
    type?.type.pointers === 0 &&
    (name === "bool" || (name === "int" && steps.length === 0))
  );
}

/** Makes a place stand for itself again, because a call has put something new in it. */
export function overwrite(lowering: Lowering, out: Value): Value {
  if (out.kind !== "address") return lowering.plain(out);
  lowering.graph.bind(out.target, out.target);
  return out.target;
}

/** Whether reading or writing an expression touches the memory that its path names, rather than a pointer to it. */
export function touchesMemory(lowering: Lowering, expr: Expr, place: Value): boolean {
  const type = lowering.resolve(place.type);
  if (type?.indirect || (expr.kind === "unary" && expr.operand.kind === "name" && expr.operand.name === "this"))
    return false;
  if (expr.kind === "member" && !type) return VECTOR_COMPONENT.test(expr.name);
  if (expr.kind === "name" || expr.kind === "member") return type !== undefined && lowering.isNumeric(place.type);
  return expr.kind === "index" || expr.kind === "unary" || (expr.kind === "call" && lowering.isNumeric(place.type));
}
