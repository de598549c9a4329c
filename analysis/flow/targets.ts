/** Which bodies a call may run. */
import { METHODS } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import { flatMapped, NONE } from "../lists";
import { hasBody } from "../program/calls";
import { isTestOf, nearness } from "../program/folders";
import { sameScope } from "../program/names";
import { contextOf, NO_BINDINGS, refOf, TEXT, type Bindings, type Instance, type TypeRef } from "../program/types";
import type { Lowering } from "./lowering";
import { lastField, type Path, type Target, type Value } from "./values";

/** The bodies of a method, and with `dispatch`, those that override it. */
export function methodTargets(
  lowering: Lowering,
  classes: readonly Instance[],
  name: string,
  dispatch: boolean,
): readonly Target[] {
  const members = lowering.meanings.membersOf(classes, name);
  if (!members.hasMethod) return NONE;
  const own = dispatch ? NONE : (members.bodies ??= findMethods(lowering, classes, name, false));
  // No object is of a class that leaves a virtual method without a body, so the class was a namesake of the real one.
  return own.length > 0 ? own : (members.dispatched ??= findMethods(lowering, classes, name, true));
}

function findMethods(lowering: Lowering, classes: readonly Instance[], name: string, dispatch: boolean): Target[] {
  const { calls, types } = lowering.program;
  return flatMapped(types.methods(classes, name), ({ fact, instance }): Target[] => {
    const own = calls
      .definitions(fact, instance.fact)
      .map((fn) => ({ fn, owner: instance.fact, bindings: instance.bindings }));
    return dispatch && fact.specifiers.includes("virtual")
      ? [...own, ...calls.overrides(fact, instance.fact).map((fn) => plainTarget(lowering, fn))]
      : own;
  });
}

export function plainTarget(lowering: Lowering, fn: FunctionFact): Target {
  return { fn, owner: lowering.program.types.ownerOf(fn), bindings: NO_BINDINGS };
}

/** For an object of unknown class: the method of that name, if just one class nearby has one. */
export function onlyMethod(lowering: Lowering, name: string): Target[] {
  if (METHODS.has(name)) return [];
  const { names, types } = lowering.program;
  const found = names.nearest(
    "function",
    name,
    lowering.frame.fn.file,
    (fn) => hasBody(fn) && types.ownerOf(fn) !== undefined,
  );
  // A base class that casts itself to its template parameter calls whichever class derives from it.
  const { owner } = lowering.context;
  const derived = found.filter(
    (fn) => owner?.template && types.ownerOf(fn)?.bases.some((base) => base.name === owner.name),
  );
  const chosen = new Set(found.map((fn) => fn.scope.at(-1))).size === 1 ? found : derived;
  return chosen.map((fn) => plainTarget(lowering, fn));
}

/** The functions that a pointer in a field or a global may hold. */
export function slotTargets(lowering: Lowering, pointer: Path): Target[] {
  if (lowering.request.observer) return [];
  const { slots } = lowering.program;
  const field = lastField(pointer);
  const fact = field ? field.fact : pointer.root.fact;
  const found = fact ? slots.targetsOf(fact) : field ? slots.targets(field.name) : [];
  const start = lowering.frames[0]?.fn.file ?? "";
  return found.filter(({ file }) => !isTestOf(file, start)).map((fn) => plainTarget(lowering, fn));
}

/** The overloads that suit the arguments best, by their number and then by the names of their types. */
export function bestOverloads(
  lowering: Lowering,
  targets: readonly Target[],
  args: readonly Value[],
): readonly Target[] {
  const best = lowering.program.overloads.best(
    targets.map(({ fn }) => fn),
    args.length,
    (index) => {
      const arg = args[index];
      return lowering.resolve(
        arg?.kind === "constant" && typeof arg.value === "string" ? lowering.ref(TEXT) : arg?.type,
      );
    },
  );
  const linked = best.length > 1 ? best.filter((fn) => !best.some((other) => replaces(lowering, other, fn))) : best;
  return linked.length === targets.length ? targets : targets.filter(({ fn }) => linked.includes(fn));
}

/** Of two back ends that each define one function, the flow's own is linked. */
function replaces({ frames, program }: Lowering, other: FunctionFact, fn: FunctionFact): boolean {
  const start = frames[0]?.fn.file ?? "";
  if (nearness(other.file, start) <= nearness(fn.file, start) || other.name !== fn.name || fn.internal) return false;
  return sameScope(other, fn) && other.params.length === fn.params.length && !program.types.ownerOf(fn);
}

/** A function's template parameters: those written at the call, then those that its arguments or defaults show. Without a call, none is known. */
export function bindTemplate(
  target: Target,
  written: readonly TypeRef[] | undefined,
  args: readonly Value[],
): Bindings {
  const { template, params } = target.fn;
  if (!template) return target.bindings;
  const bindings = new Map(target.bindings);
  template
    .filter(({ name }) => !bindings.has(name))
    .forEach(({ name, fallback }, index) => {
      const position = params.findIndex(({ type }) => type.name === name && type.pointers === 0);
      // A type may be deduced in ways that are not followed, but a flag never is.
      const isFlag = written && fallback && /^(true|false)$/.test(fallback.name);
      const usual = isFlag ? refOf(fallback, contextOf(target.fn)) : undefined;
      bindings.set(name, written?.[index] ?? (position < 0 ? usual : args[position]?.type));
    });
  return bindings;
}
