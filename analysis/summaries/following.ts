/** Which calls a flow follows. That depends on what they do: most code does nothing that matters, and is never parsed. */
import { EVENT_CLASS, STREAM_CLASS } from "../apis/classes";
import { STREAM_TYPE } from "../apis/gpu";
import { SMART_POINTER_TYPE } from "../apis/host";
import { SYCL_TYPE } from "../apis/sycl";
import type { FunctionFact } from "../facts/outline";
import type { Invocation } from "../flow/inlining";
import type { Decision, Lowering } from "../flow/lowering";
import { numberOf } from "../flow/operators";
import { paths, type Target, type Value } from "../flow/values";
import { HANDLE_ALLOWANCE } from "../limits";
import { isKernel } from "../program/calls";
import type { Resolved } from "../program/types";
import { callsTemplateArgument, isGivenCode, unwraps } from "./parts-of-caller";
import { constantsOf, type Summaries } from "./summaries";

/** `Block` and `Clock` are none. */
const LOCK_TYPE = /mutex|(?<![bc])lock/i;

/** A class that only says whether a call went well. */
const STATUS_TYPE = /status|result|error|expected/i;

export function decide(summaries: Summaries, lowering: Lowering, target: Target, invocation: Invocation): Decision {
  const { fn } = target;
  const { reach } = lowering.program;
  const pressure = lowering.budget.pressure(lowering.frame, fn);
  const crowded = pressure > 1;
  if (isKernel(fn)) return "leave";
  if (onlyFails(lowering, fn)) return followIf(isGivenWatched(lowering, invocation));
  if (unwraps(target, invocation)) return "follow";
  // What a callee sets up once matters only for what it makes and what it returns.
  if (lowering.graph.inside.once && lowering.frame.depth > 0) {
    const makes = lowering.isMuted && !crowded && reach.prepares(fn) && !summaries.of(fn).loops;
    return followIf(makes || finds(summaries, lowering, target, true));
  }
  // Every method of a class is given all of its buffers.
  const words = crowded ? lowering.program.sources.words(fn).all : undefined;
  if (isGivenWatched(lowering, invocation, words)) return pressure > HANDLE_ALLOWANCE ** 2 ? "cut" : "follow";
  if (!crowded && lowering.namesWatched(fn)) return "follow";
  if (isGivenCode(lowering, invocation) || isGivenHandle(lowering, target, invocation))
    return pressure > HANDLE_ALLOWANCE ** 2 || (pressure > HANDLE_ALLOWANCE && reach.gpu(fn)) ? "cut" : "follow";
  if (lowering.request.atomics)
    return followIf((!crowded && reach.atomics(fn)) || findsAddress(summaries, lowering, target, crowded));
  if (finds(summaries, lowering, target, crowded) || keeps(summaries, lowering, target, invocation)) return "follow";
  if (holdsGuard(lowering, target)) return "follow";
  if (crowded) {
    const wraps = reach.actsItself(fn) || callsTemplateArgument(lowering, target, invocation);
    if (wraps) return pressure <= HANDLE_ALLOWANCE ? "follow" : "cut";
    return reach.gpuNearby(fn) || (!givesObject(lowering, target) && reach.gpu(fn)) ? "cut" : "leave";
  }
  return followIf(
    acts(summaries, lowering, target, invocation) ||
      callsTemplateArgument(lowering, target, invocation) ||
      reach.waitsUnseen(fn) ||
      (lowering.graph.spawns > 0 && reach.joins(fn)) ||
      changesFlag(lowering, fn) ||
      summaries.changesLocks(fn),
  );
}

/** For a flow that is lowered only to see what it returns. */
export function decideForResult(
  summaries: Summaries,
  lowering: Lowering,
  target: Target,
  invocation: Invocation,
): Decision {
  const crowded = lowering.budget.pressure(lowering.frame, target.fn) > 1;
  return followIf(
    unwraps(target, invocation) ||
      finds(summaries, lowering, target, crowded) ||
      keeps(summaries, lowering, target, invocation),
  );
}

function followIf(wanted: boolean): Decision {
  return wanted ? "follow" : "leave";
}

function isGivenWatched(lowering: Lowering, { args, self }: Invocation, words?: ReadonlySet<string>): boolean {
  if (lowering.request.watch.length === 0) return false;
  const isWatched = (value: Value): boolean => lowering.watches(value, words) && !lowering.isNumeric(value.type);
  return args.some(({ value }) => isWatched(value)) || (self !== undefined && isWatched(self));
}

/**
 * Whether a call does something on the GPU. A getter or a factory may start work in another file from a side branch, as
 * lazy arrays and allocators with a cache do, but not to order its caller's work.
 */
function acts(summaries: Summaries, lowering: Lowering, target: Target, invocation: Invocation): boolean {
  const { fn } = target;
  const { frame, context, program } = lowering;
  const constants = constantsOf(invocation);
  if (program.reach.gpuNearby(fn) || program.reach.prepares(fn)) return summaries.acts(fn, constants, false);
  const inFactory = frame.depth > 0 && !frame.lambda && givesObject(lowering, { ...context, fn: frame.fn });
  const isAside = (): boolean => {
    const calls = summaries.of(frame.fn, frame.args.map(numberOf)).calls.filter((call) => call.fn === fn);
    return calls.length > 0 && !calls.some(({ central }) => central);
  };
  return (
    program.reach.acts(fn) && !(inFactory && isAside()) && summaries.acts(fn, constants, givesObject(lowering, target))
  );
}

/** Whether a function is there to throw an error, and does nothing on the GPU before that. */
function onlyFails({ program }: Lowering, fn: FunctionFact): boolean {
  return (
    fn.specifiers.includes("noreturn") && program.sources.words(fn).all.has("throw") && !program.reach.gpuNearby(fn)
  );
}

function isHandle(lowering: Lowering, type: Resolved | undefined): boolean {
  if (!type) return false;
  const { name, classes, scope } = type;
  return (
    type.handle ||
    STREAM_CLASS.test(name) ||
    EVENT_CLASS.test(name) ||
    LOCK_TYPE.test(name) ||
    lowering.program.apis.isGuard(name) ||
    (classes.length === 0 && scope.includes("sycl") && SYCL_TYPE.test(name))
  );
}

/** Whether a call is given a stream, an event or a lock, or a variable to put one in, and uses it. */
function isGivenHandle(lowering: Lowering, { fn }: Target, { args, self }: Invocation): boolean {
  const holds = (value: Value): boolean =>
    isHandle(lowering, lowering.resolve(value.kind === "address" ? value.target.type : value.type));
  const uses = (position: number): boolean =>
    lowering.program.sources.words(fn).all.has(fn.params[Math.min(position, fn.params.length - 1)]?.name ?? "");
  // A wrapper may be built around the default stream, which is a number.
  const wraps = (position: number): boolean =>
    fn.name === fn.scope.at(-1) && fn.params.length === 1 && STREAM_TYPE.test(fn.params[position]?.type.name ?? "");
  return (
    args.some(({ value }, position) => (holds(value) || wraps(position)) && uses(position)) ||
    (self !== undefined && holds(self))
  );
}

/** Whether a call gives a stream, an event, a lock, or an object that may lead to one. `briefly` allows no search and no allocator. */
function finds(summaries: Summaries, lowering: Lowering, target: Target, briefly: boolean): boolean {
  const { fn } = target;
  const { returns } = fn;
  if (fn.name === target.owner?.name || (returns.name === "void" && returns.pointers === 0)) return false;
  const type = lowering.resolve(lowering.meanings.returnType(target));
  if (!type || type.arithmetic || (/^(string|char)$/.test(returns.name) && returns.constant)) return false;
  if (isHandle(lowering, SMART_POINTER_TYPE.test(type.name) ? lowering.resolve(type.args[0]) : type)) return true;
  if (type.classes.some(({ fact }) => fact.methods.some(({ name }) => STREAM_TYPE.test(name.replace("operator ", "")))))
    return true;
  if (!(returns.reference || type.indirect || type.open || /^(decay_t|decltype)$/.test(returns.name))) return false;
  const mayAllocate = !returns.reference && type.classes.length === 0;
  if (briefly && mayAllocate && lowering.program.reach.acts(fn)) return false;
  const summary = summaries.of(fn);
  return summary.finds && !(briefly && summary.loops);
}

/** Whether a device function works out a pointer, or a number that may be an index. */
function findsAddress(summaries: Summaries, lowering: Lowering, target: Target, briefly: boolean): boolean {
  const { fn } = target;
  if (/^atomic/.test(fn.returns.name) || finds(summaries, lowering, target, briefly)) return true;
  if (fn.returns.name === "void" || fn.returns.name === "") return false;
  const { all, called } = lowering.program.sources.words(fn);
  const isFormula = called.size === 0 && !["if", "for", "while", "switch"].some((word) => all.has(word));
  return isFormula || ((all.has("threadIdx") || all.has("blockIdx")) && !summaries.of(fn).loops);
}

/** Whether a constructor keeps a pointer or a reference that it is given, so that the object may stand for that. */
function keeps(summaries: Summaries, { program }: Lowering, { fn, owner }: Target, { args }: Invocation): boolean {
  const refers = ({ value }: Invocation["args"][number], position: number): boolean => {
    const param = fn.params[position];
    if (!param || param.type.constant || paths(value).length === 0) return false;
    return (param.type.reference || param.type.pointers > 0) && program.sources.words(fn).all.has(param.name);
  };
  return fn.name === owner?.name && args.some(refers) && summaries.of(fn).keeps;
}

/** Whether a call builds or returns an object with a lock guard in it. */
function holdsGuard(lowering: Lowering, target: Target): boolean {
  const { fn, owner } = target;
  const made =
    fn.name === owner?.name ? owner : lowering.resolve(lowering.meanings.returnType(target))?.classes[0]?.fact;
  return made?.fields.some(({ type }) => type.pointers === 0 && lowering.program.apis.isGuard(type.name)) ?? false;
}

function givesObject(lowering: Lowering, target: Target): boolean {
  const { name, returns } = target.fn;
  return (
    returns.pointers > 0 ||
    returns.reference ||
    name === target.owner?.name ||
    name.startsWith("operator ") ||
    (!STATUS_TYPE.test(returns.name) &&
      (lowering.resolve(lowering.meanings.returnType(target))?.classes.length ?? 0) > 0)
  );
}

/** Whether a call may change a flag whose value the flow would otherwise go on trusting. */
function changesFlag({ flags, program: { sources } }: Lowering, fn: FunctionFact): boolean {
  for (const flag of flags) if (sources.words(fn).all.has(flag) && sources.changes(fn).has(flag)) return true;
  return false;
}
