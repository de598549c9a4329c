/** Which calls a flow follows. That depends on what they do: most code does nothing that matters, and is never parsed. */
import { SMART_POINTER_TYPE } from "../apis/host";
import { SYCL_TYPE } from "../apis/sycl";
import type { FunctionFact } from "../facts/outline";
import type { Invocation } from "../flow/inlining";
import type { Decision, Lowering } from "../flow/lowering";
import { paths, type Target, type Value } from "../flow/values";
import { isKernel } from "../program/calls";
import type { Resolved } from "../program/types";
import { callsTemplateArgument, isGivenCode, unwraps } from "./parts-of-caller";
import { constantsOf, type Summaries } from "./summaries";

/** `Block` and `Clock` are none. */
const LOCK_TYPE = /mutex|(?<![bc])lock/i;

export function decide(summaries: Summaries, lowering: Lowering, target: Target, invocation: Invocation): Decision {
  const { fn } = target;
  const { reach } = lowering.program;
  const given = invocation.args.map(({ value }) => value).concat(invocation.self ?? []);
  const watched = given.some((value) => lowering.watches(value) && !lowering.isNumeric(value.type));
  const crowded = lowering.budget.isCrowded(lowering.frame, fn);
  const follow = (wanted: boolean): Decision => (wanted ? "follow" : "leave");
  if (isKernel(fn)) return "leave";
  if (onlyFails(lowering, fn)) return follow(watched);
  if (unwraps(target, invocation)) return "follow";
  // What a callee sets up once matters only for what it makes and what it returns.
  if (lowering.graph.inside.once && lowering.frame.depth > 0)
    return follow(reach.prepares(fn) ? lowering.isMuted && !crowded : finds(summaries, lowering, target, true));
  if (watched || isGivenCode(lowering, invocation) || isGivenHandle(lowering, target, invocation)) return "follow";
  if (lowering.request.atomics)
    return follow((!crowded && reach.atomics(fn)) || findsAddress(summaries, lowering, target, crowded));
  if (finds(summaries, lowering, target, crowded) || keeps(summaries, lowering, target, invocation)) return "follow";
  if (crowded) return reach.gpu(fn) ? "cut" : follow(reach.actsItself(fn));
  return follow(
    // A getter or a factory may start work in a side branch, as lazy arrays do, but not to order its caller's work.
    summaries.acts(fn, constantsOf(invocation), !reach.gpuNearby(fn) && givesObject(lowering, target)) ||
      callsTemplateArgument(lowering, target, invocation) ||
      reach.waitsUnseen(fn) ||
      (lowering.graph.spawns > 0 && reach.joins(fn)) ||
      changesFlag(lowering, fn) ||
      summaries.changesLocks(fn),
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
  return args.some(({ value }, position) => holds(value) && uses(position)) || (self !== undefined && holds(self));
}

/** Whether a call gives a stream, an event, a lock, or an object that may lead to one. `briefly` allows no search. */
function finds(summaries: Summaries, lowering: Lowering, target: Target, briefly: boolean): boolean {
  const { fn } = target;
  const { returns } = fn;
  if (fn.name === target.owner?.name || (returns.name === "void" && returns.pointers === 0)) return false;
  const type = lowering.resolve(lowering.meanings.returnType(target));
  if (!type || type.arithmetic || (/^(string|char)$/.test(returns.name) && returns.constant)) return false;
  if (isHandle(lowering, SMART_POINTER_TYPE.test(type.name) ? lowering.resolve(type.args[0]) : type)) return true;
  if (!(returns.reference || type.indirect || type.open || /^(decay_t|decltype)$/.test(returns.name))) return false;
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

function givesObject(lowering: Lowering, target: Target): boolean {
  const { name, returns } = target.fn;
  return (
    returns.pointers > 0 ||
    returns.reference ||
    name === target.owner?.name ||
    name.startsWith("operator ") ||
    (lowering.resolve(lowering.meanings.returnType(target))?.classes.length ?? 0) > 0
  );
}

/** Whether a call may change a flag whose value the flow would otherwise go on trusting. */
function changesFlag({ flags, program: { sources } }: Lowering, fn: FunctionFact): boolean {
  for (const flag of flags) if (sources.words(fn).all.has(flag) && sources.changes(fn).has(flag)) return true;
  return false;
}
