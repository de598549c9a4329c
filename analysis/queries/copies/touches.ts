/** The static storage that a guarded region touches, itself or through its calls. */
import * as known from "../../apis/guards";
import { ARITHMETIC_TYPE } from "../../apis/host";
import type { Name } from "../../facts/code";
import type { Arm, FunctionFact } from "../../facts/outline";
import type { Span } from "../../facts/span";
import { partsOf } from "../../facts/walk";
import { configurations, exclusive } from "../../flow/branches";
import { chainOf, guardsOf, is, nodesOf, type Node, type NodeOf, type Site } from "../../flow/graph";
import { isConfiguration, isStatic, paths, targetsOf, type Path, type Value } from "../../flow/values";
import { isKernel } from "../../program/calls";
import type { Program } from "../../program/program";
import type { Region } from "./regions";
import { localsOf, typeOf, type Static } from "./statics";
import { calledAt, deepened, namingOf, reached, traceOf, type Trace } from "./traces";

/** "use" hands an object to code that may change it. */
export type Access = "read" | "use" | "write";

export interface Touch {
  readonly name: string;
  /** Absent, as `place` is, for state inside the standard library. */
  readonly state?: Static;
  readonly place?: Path;
  readonly access: Access;
  readonly at: Span;
  readonly step: Node;
  /** The calls and accessors that lead from the region to the state, then the state's own name. */
  readonly via: readonly Name[];
  /** The functions that are entered on the way. */
  readonly through: readonly FunctionFact[];
  readonly arms: readonly Arm[];
  /** The place in the region's own code that leads there. */
  readonly origin: Site;
  /** Other locks that are held there, and other flags that it stands behind. */
  readonly under: readonly { readonly lock: Region; readonly through: readonly FunctionFact[] }[];
}

export interface Guarded {
  readonly region: Region;
  readonly touches: readonly Touch[];
  /** It writes to a member or through a parameter. */
  readonly writesObject: boolean;
  /** The first call of a function whose source is not in the workspace, by the region or by a thin wrapper. */
  readonly outside?: Name;
}

export type Effect = readonly [Value | undefined, Access];

/** `all` are the regions of its trace. */
export function touchesIn(program: Program, region: Region, all: readonly Region[]): Guarded {
  const { trace, start, root } = region;
  const own = new Set(chainOf(start).map(({ frame }) => frame));
  const isCallee = ({ frame }: Site): boolean => !own.has(frame) && !frame.lambda;
  const calleesOf = (step: Site): FunctionFact[] =>
    chainOf(step)
      .filter(isCallee)
      .map(({ frame }) => frame.fn);
  const others = all.filter((lock) => lock.root.key !== root.key && !exclusive(lock.start, start, configurations));
  const touches: Touch[] = [];
  const outside: (Name | undefined)[] = [];
  /** How many calls deep. */
  const objectWrites = new Set<number>();
  for (const step of [...region.steps].sort((a, b) => a.id - b.id)) {
    const places = effectsOf(program, trace, step).flatMap(([value, access]) =>
      (value ? paths(value) : []).map((place) => [containerOf(place), access] as const),
    );
    const isObject = ([
      {
        root: { kind },
        steps,
      },
      access,
    ]: (typeof places)[number]): boolean =>
      access === "write" && (kind === "this" || (kind === "param" && steps.length > 0));
    if (places.some(isObject)) objectWrites.add(calleesOf(step).length);
    const statics = places.filter(([place]) => isStatic(place.root) && place.root.key !== root.key);
    const callee = is(step, "call") ? foreignCallee(program, step) : undefined;
    if (statics.length === 0 && !callee && !is(step, "launch")) continue;
    const chain = chainOf(step);
    // The language guards the initialiser of a static.
    if (chain.some(initialisesStatic) && !chainOf(start).some(initialisesStatic)) continue;
    const depth = chain.findIndex(isCallee);
    const origin = chain[depth - 1] ?? step;
    const through = calleesOf(step);
    const where = {
      step,
      origin,
      through,
      arms: guardsOf(step).flatMap(({ test: { subject, relation } }) =>
        isConfiguration(subject) ? { condition: subject.condition, holds: relation === "!=" } : [],
      ),
      under: others.filter((lock) => lock.steps.has(step)).map((lock) => ({ lock, through: calleesOf(lock.start) })),
    };
    const skipped = chain.findLastIndex(({ frame }) => own.has(frame));
    for (const [place, access] of statics) {
      const found = stateAt(program, trace, place, step, access, skipped);
      if (found) touches.push({ ...where, ...found, access });
    }
    for (const { fn } of is(step, "launch") ? targetsOf(step.effect.kernel) : [])
      for (const touch of isKernel(trace.flow.fn) ? [] : program.shared(KernelTouches).of(fn))
        touches.push({ ...touch, ...where, through: [...through, ...touch.through] });
    if (callee && known.NOT_REENTRANT.test(callee.name))
      touches.push({
        ...where,
        name: `${callee.name}()`,
        access: "write",
        at: callee.at,
        via: calledAt(chain.slice(0, -1)),
      });
    if (callee && !callee.at.macro) outside[through.length] ??= callee;
  }
  return {
    region,
    touches,
    writesObject: objectWrites.has(0),
    outside: outside[0] ?? (objectWrites.size > 0 ? undefined : outside[1]),
  };
}

function initialisesStatic({ stmt }: Site): boolean {
  return stmt?.kind === "declare" && stmt.variables.some(({ specifiers }) => specifiers.includes("static"));
}

/** An iterator stands for its container. */
function containerOf(place: Path): Path {
  const { kind, name, args = [] } = place.root;
  return (kind === "result" && known.ITERATOR_METHOD.test(name) ? args.flatMap(paths).at(-1) : undefined) ?? place;
}

/** Nothing for constants, and for objects that threads may share with no lock. */
function stateAt(
  program: Program,
  trace: Trace,
  place: Path,
  step: Node,
  access: Access,
  skipped: number,
): Pick<Touch, "name" | "state" | "place" | "at" | "via"> | undefined {
  const { root } = place;
  if (
    !root.variable &&
    !known.STANDARD_STREAM.test(root.name.replace("std::", "")) &&
    !program.sources.words(step.frame.fn).all.has("extern")
  )
    return undefined;
  const naming = namingOf(trace, root, step);
  const at = naming && naming.node.stmt === step.stmt ? naming.expr.at : step.at;
  const found = reached(trace, root, step, skipped);
  if (!found) {
    const name = root.name.replace("std::", "");
    if (known.STANDARD_STREAM.test(name)) return access === "read" ? { name, at, via: [] } : undefined;
    const home = step.frame.fn;
    const variable = [...localsOf(program, home).keys()].find((local) => local.name === name);
    return variable?.specifiers.includes("extern")
      ? { name, state: { variable, home }, place, at, via: [] }
      : undefined;
  }
  const { via, ...state } = found;
  const { type } = state.variable;
  const types = [typeOf(program, state).name, place.type ? program.types.resolve(place.type).name : ""];
  const fixed = type.constant && (type.pointers === 0 || access !== "write");
  if (fixed || types.some((name) => known.SYNCHRONISED_TYPE.test(name))) return undefined;
  return { name: root.name, state, place, at, via };
}

export function effectsOf(program: Program, { flow, namings, selected }: Trace, step: Node): Effect[] {
  const { effect, stmt } = step;
  const naming = namings.get(step);
  // An atomic operation needs no lock.
  const target = naming?.place ?? (effect.kind === "assign" || effect.kind === "write" ? effect.target : undefined);
  const isAtomic = (other: NodeOf<"atomic">): boolean =>
    (other.stmt === stmt || other.at === stmt?.at) &&
    paths(other.effect.target).some(({ root }) => target && paths(target)[0]?.root.key === root.key);
  if (nodesOf(flow, "atomic").some(isAtomic)) return [];
  if (naming) {
    const { expr } = naming;
    // `[]` adds an entry that a map lacks.
    const inserts =
      expr.kind === "index" &&
      naming.place.steps.length === 1 &&
      /^(unordered_)?map$/.test(naming.place.root.variable?.type.name ?? "");
    if (inserts) return [[naming.place, "use"]];
    if (selected.has(expr)) return [];
    const streams =
      stmt?.kind === "expr" &&
      partsOf(stmt).some((part) => part.kind === "binary" && part.op === "<<" && part.left === naming.expr);
    const { place } = naming;
    // A stored function may change what it has captured.
    const isCode = place.type !== undefined && program.types.resolve(place.type).name === "function";
    return [[place, isCode || (streams && place.root.variable && !isNumber(program, place)) ? "use" : "read"]];
  }
  switch (effect.kind) {
    case "assign": {
      // What a call may have stored through an address is no more than a use.
      const { value, target } = effect;
      const guessed =
        paths(value).some(({ root }) => root.args?.some(({ key }) => key === target.key)) &&
        !/assign|unary/.test(stmt?.kind === "expr" ? stmt.expr.kind : "");
      return [[target, guessed ? "use" : "write"]];
    }
    case "write":
      // An assignment has a node of its own.
      return step.call ? [[effect.target, "write"]] : [];
    case "release":
    case "copy":
    case "allocate":
    case "create":
    case "destroy":
      return [[effect.target, "write"]];
    case "configure":
    case "use":
      return [[effect.object, "use"]];
    case "launch":
      return effect.args.filter((arg) => !isNumber(program, arg)).map((arg) => [arg, "use"]);
    case "call": {
      const { name, receiver, args, callee } = effect;
      const reads = callee ? callee.specifiers.includes("const") : known.OBSERVING_METHOD.test(name);
      const onObject: Effect[] = reads
        ? []
        : [[receiver, !callee && known.CHANGING_METHOD.test(name) ? "write" : "use"]];
      if (receiver && !callee && known.COPYING_METHOD.test(name)) return onObject;
      const mayChange = (arg: Value, index: number): boolean => {
        const type = callee?.params[index]?.type;
        if (type) return !type.constant && (type.reference || type.array || type.pointers > 0);
        const written = step.call?.args[index];
        return (
          (written?.kind === "unary" && written.op === "&") || (written?.kind !== "index" && !isNumber(program, arg))
        );
      };
      return [...onObject, ...args.filter(mayChange).map((arg): Effect => [arg, "use"])];
    }
    default:
      return [];
  }
}

function isNumber({ types }: Program, { type }: Value): boolean {
  return type !== undefined && !type.type.array && types.resolve(type).arithmetic;
}

/** What a kernel touches, for each of its launches. */
class KernelTouches {
  readonly of: (kernel: FunctionFact) => readonly Touch[];

  constructor(program: Program) {
    this.of = program.memory.remember((fn: FunctionFact) => {
      const own = traceOf(program, fn, {});
      const trace = deepened(program, own, {}, own.flow.nodes);
      const { nodes, exit } = trace.flow;
      const root = { kind: "local", key: "", name: "" } as const;
      const whole = { kind: "lock", root, trace, user: fn, start: exit, steps: new Set(nodes) } as const;
      return touchesIn(program, whole, []).touches.map((touch) => ({ ...touch, through: [fn, ...touch.through] }));
    });
  }
}

/** The name that a call writes, if that is a function from outside the workspace. */
function foreignCallee(program: Program, { call, effect, frame: { fn } }: NodeOf<"call">): Name | undefined {
  const callee = call?.callee;
  if (callee?.kind !== "name" || effect.callee || effect.receiver) return undefined;
  const { name, scope } = callee;
  if (known.NOT_REENTRANT.test(name)) return callee;
  const declared = [
    ...(fn.template ?? []),
    ...(program.types.ownerOf(fn)?.template ?? []),
    ...fn.params,
    ...localsOf(program, fn).keys(),
  ];
  const isOwn =
    scope[0] === "std" ||
    known.KEEPS_NOTHING.test(name) ||
    ARITHMETIC_TYPE.test(name) ||
    (known.SETS_UP.test(name) && /mutex|lock|CriticalSection|^mtx/.test(name)) ||
    declared.some((other) => other.name === name) ||
    program.names.variable(name, scope, fn) !== undefined;
  return isOwn ? undefined : callee;
}
