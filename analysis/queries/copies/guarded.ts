/** Everything that runs under one lock or flag, in all the functions that take it. */
import type { FunctionFact } from "../../facts/outline";
import { isOwnHeader, isUnit } from "../../file-kinds";
import { is, nodesOf, type Node } from "../../flow/graph";
import { paths } from "../../flow/values";
import { MAX_STATIC_USERS } from "../../limits";
import type { Program } from "../../program/program";
import { isInternal } from "./copying";
import { regionsIn, type Region } from "./regions";
import { isFunction, isRootOf, localsOf, type Reached, type Static } from "./statics";
import { touchesIn, type Guarded } from "./touches";
import { deepened, traceOf, type Trace } from "./traces";

interface Use {
  readonly trace: Trace;
  readonly regions: readonly Region[];
  readonly through: ReadonlySet<FunctionFact>;
}

/** A `Static` is made by one remembered computation, so what is known about it can live as long as it does. */
function forEachStatic<T>(find: (program: Program, item: Static) => T): (program: Program, item: Static) => T {
  const known = new WeakMap<Static, T>();
  return (program, item) => {
    const answer = known.get(item) ?? find(program, item);
    known.set(item, answer);
    return answer;
  };
}

/** The functions that write a static's name. */
export function namersOf(program: Program, { home, variable }: Static): FunctionFact[] {
  const { calls, sources } = program;
  if (isFunction(home)) return [home];
  const beside = sources
    .filesUsing(variable.name)
    .filter((file) => isOwnHeader(home.file, file) && !sources.visibleFrom(file).has(home.file));
  return [
    ...calls.usersOf(variable.name, home.file),
    ...beside.flatMap((file) => sources.functionsUsing(file, variable.name)),
  ];
}

/** Their traces, and those of the callers that are handed the static, are left holding it, or pass code to run under it. */
export const usesOf = forEachStatic((program, item): Use[] => {
  const users = new Set(namersOf(program, item));
  const through = new Set(users);
  const uses: Use[] = [];
  for (const fn of users) {
    if (uses.length >= MAX_STATIC_USERS) break;
    let trace = traceOf(program, fn, { item, through: through.add(fn) });
    // A lambda that is only stored or returned is read by itself.
    const lambda = fn === item.home ? localsOf(program, fn).get(item.variable)?.lambdas.at(-1) : undefined;
    if (lambda && trace.flow.frames.every((frame) => frame.lambda !== lambda))
      trace = traceOf(program, { ...fn, lambda, params: lambda.params }, { item, through });
    const { exit, returns } = trace.flow;
    const regions = regionsIn(program, trace).filter(({ root }) => isRootOf(item, root));
    uses.push({ trace, regions, through });
    const callsBack = (step: Node): boolean =>
      is(step, "call") && fn.params.some(({ name }) => name === step.effect.name);
    const isReleased = nodesOf(trace.flow, "unlock").some(({ effect }) =>
      paths(effect.mutex).some(({ root }) => isRootOf(item, root)),
    );
    const passesOn =
      paths(returns).some(({ root }) => isRootOf(item, root) && !/^(char|bool|int)$/.test(fn.returns.name)) ||
      regions.some(
        ({ kind, steps }) => kind === "lock" && ((steps.has(exit) && !isReleased) || [...steps].some(callsBack)),
      );
    if (passesOn) for (const caller of program.calls.callers(fn)) users.add(caller);
  }
  return uses;
});

/** The calls under it are followed only once a region has shown that it guards anything. */
export const guardedBy = forEachStatic((program, item): Guarded[] =>
  usesOf(program, item).flatMap(({ trace, regions, through }) => {
    if (regions.length === 0) return [];
    const steps = regions.flatMap((region) => [...region.steps]);
    const deep = deepened(program, trace, { item, through }, steps);
    const all = regionsIn(program, deep);
    return all.filter(({ root }) => isRootOf(item, root)).map((region) => touchesIn(program, region, all));
  }),
);

/** The locks that every caller holds, for a function that only its own file or class can call. */
export function heldByCallers(program: Program, { user, root }: Region): Reached[] {
  if (user.access !== "private" && !(isInternal(user) && isUnit(user.file))) return [];
  const callers = program.calls.callers(user);
  if (callers.length > MAX_STATIC_USERS) return [];
  const [first = [], ...others] = callers.flatMap((caller) => {
    const regions = regionsIn(program, traceOf(program, caller, { through: new Set([user]) }));
    const held = regions
      .filter((region) => region.root.key === root.key)
      .map(({ start }) =>
        regions.flatMap(({ kind, guard, steps }) => (kind === "lock" && guard && steps.has(start) ? [guard] : [])),
      );
    return held.length > 0 ? held : [[]];
  });
  return first.filter((lock) => others.every((held) => held.some(({ variable }) => variable === lock.variable)));
}
