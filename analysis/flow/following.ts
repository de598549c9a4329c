/** Which calls a flow follows. Most code does nothing that the rules care about, and is never parsed. */
import { EVENT_TYPE } from "../apis/gpu";
import { SMART_POINTER_TYPE } from "../apis/host";
import { SYCL_TYPE } from "../apis/sycl";
import type { Variable } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { flatMapped } from "../lists";
import { isKernel } from "../program/calls";
import type { Resolved } from "../program/types";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { apiNamedBy } from "./places";
import { bindTemplate } from "./targets";
import { options, paths, type Target, type Value } from "./values";

/** A function that only finds a stream, an event or a lock has no more tokens than this. */
const LONGEST_ACCESSOR = 200;
/** One that only returns a pointer or a reference to a part of an object has no more than this. */
const LONGEST_GETTER = 40;
/** The operators that lead from a wrapper to what it holds. */
const UNWRAPS = /^operator( |\[\]|\*|->)/;

export function worthFollowing(lowering: Lowering, target: Target, invocation: Invocation): boolean {
  const { args, self } = invocation;
  const { fn, owner } = target;
  const { reach } = lowering.program;
  const given = [...args.map(({ value }) => value), ...(self ? [self] : [])];
  if (isKernel(fn)) return false;
  const watched = (value: Value): boolean => lowering.watches(value) && !lowering.isNumeric(value.type);
  if (onlyFails(lowering, fn)) return given.some(watched);
  if (UNWRAPS.test(fn.name) && invocation.silent) return lowering.program.sources.size(fn) <= LONGEST_ACCESSOR;
  // What a callee sets up once matters only for what it returns.
  if (lowering.graph.inside.once && lowering.frame.depth > 0)
    return lowering.program.sources.size(fn) <= LONGEST_GETTER && isAccessor(lowering, target);
  if (given.some((value) => options(value).some(({ kind }) => kind === "closure" || kind === "functions"))) return true;
  if (given.some((value) => apiNamedBy(lowering, value))) return true;
  const holders = lowering.callbackHolders;
  if (holders.size > 0 && flatMapped(given, paths).some(({ root }) => holders.has(root.key))) return true;
  if (given.some(watched)) return true;
  const handles = given.some((value) => isHandle(lowering, lowering.resolve(value.type)));
  if (!handles && lowering.quiet.has(lowering, target, invocation)) return false;
  if (handles && mayKeepEvent(lowering, target)) return true;
  if (lowering.request.atomics)
    return (!lowering.hasSpentOn(fn) && reach.atomics(fn)) || findsAddress(lowering, target);
  if (
    fn.name === owner?.name
      ? keepsHandle(
          lowering,
          target,
          args.map(({ value }) => value),
        )
      : isAccessor(lowering, target)
  )
    return true;
  if (!handles && lowering.hasSpentOn(fn)) return reach.prepares(fn);
  if (reach.prepares(fn) || reach.gpuNearby(fn) || callsTemplateArgument(lowering, target, invocation)) return true;
  // A getter or a factory may reach the GPU far below, as lazy arrays do, but not to order its caller's work.
  const returned =
    fn.returns.pointers > 0 ||
    fn.returns.reference ||
    fn.name === owner?.name ||
    fn.name.startsWith("operator ") ||
    (lowering.resolve(lowering.meanings.returnType(target))?.classes.length ?? 0) > 0;
  return reach.locks(fn) || (handles || !returned ? reach.gpu(fn) : reach.setsSymbol(fn));
}

/** Whether a method is a short one that takes an event, which others may then wait for under the name of a field. */
function mayKeepEvent({ program }: Lowering, { fn, owner }: Target): boolean {
  const isUsedEvent = ({ name, type }: Variable): boolean =>
    (type.name === "event" || EVENT_TYPE.test(type.name)) && program.sources.words(fn).all.has(name);
  return owner !== undefined && program.sources.size(fn) <= LONGEST_ACCESSOR && fn.params.some(isUsedEvent);
}

/** Whether a function is there to throw an error, and does nothing on the GPU before that. */
function onlyFails({ program }: Lowering, fn: FunctionFact): boolean {
  if (!fn.specifiers.includes("noreturn") || program.sources.size(fn) > LONGEST_ACCESSOR) return false;
  return program.sources.words(fn).all.has("throw") && !program.reach.gpuNearby(fn);
}

/** Whether a template may call a policy class or a functor that works on the GPU, which its own words cannot show. */
function callsTemplateArgument(lowering: Lowering, target: Target, { args, written }: Invocation): boolean {
  const { calls, reach, sources } = lowering.program;
  const { called } = target.fn.template || target.owner?.template ? sources.words(target.fn) : { called: undefined };
  if (!called?.size) return false;
  const bound = [
    ...bindTemplate(
      target,
      written ?? [],
      args.map(({ value }) => value),
    ).values(),
  ];
  return flatMapped(bound, (ref) => lowering.resolve(ref)?.classes ?? []).some(({ fact }) =>
    fact.methods.some(
      (method) =>
        (method.name === "operator()" || called.has(method.name)) &&
        calls.definitions(method, fact).some(reach.gpuNearby),
    ),
  );
}

/** Whether a device function is a short one that works out a pointer, or an index from the thread's position. */
function findsAddress({ program }: Lowering, { fn }: Target): boolean {
  const size = program.sources.size(fn);
  if (size > (fn.returns.pointers > 0 || fn.returns.reference ? LONGEST_GETTER : LONGEST_ACCESSOR)) return false;
  const { all } = program.sources.words(fn);
  return (
    fn.returns.pointers > 0 ||
    fn.returns.reference ||
    /^atomic/.test(fn.returns.name) ||
    (fn.returns.name !== "void" && (all.has("threadIdx") || all.has("blockIdx") || size <= LONGEST_GETTER / 2))
  );
}

function isHandle(lowering: Lowering, type: Resolved | undefined): boolean {
  if (!type) return false;
  const { name, classes, scope } = type;
  return (
    type.handle ||
    /mutex|lock/i.test(name) ||
    lowering.program.apis.isGuard(name) ||
    (classes.length === 0 && scope.includes("sycl") && SYCL_TYPE.test(name))
  );
}

function isAccessor(lowering: Lowering, target: Target): boolean {
  const { fn } = target;
  const { returns } = fn;
  const size = lowering.program.sources.size(fn);
  if (size > LONGEST_ACCESSOR || (returns.name === "void" && returns.pointers === 0)) return false;
  const ref = lowering.meanings.returnType(target);
  if (lowering.isNumeric(ref) || (/^(string|char)$/.test(returns.name) && returns.constant)) return false;
  if (
    size <= LONGEST_GETTER &&
    (returns.pointers > 0 || returns.reference || /^(auto|decay_t|decltype)$/.test(returns.name))
  )
    return true;
  const type = lowering.resolve(ref);
  if (isHandle(lowering, type)) return true;
  if (type && SMART_POINTER_TYPE.test(type.name)) return isHandle(lowering, lowering.resolve(type.args[0]));
  // A singleton, or a pool's next entry.
  const words = returns.pointers > 0 || returns.reference ? lowering.program.sources.words(fn).all : undefined;
  return (
    (size <= LONGEST_GETTER && type !== undefined && (type.open || type.indirect)) ||
    ["static", "back", "front", "top"].some((word) => words?.has(word))
  );
}

/** Whether a constructor is given a stream, an event, a lock or a reference, which the object may then stand for. */
function keepsHandle(lowering: Lowering, { fn }: Target, args: readonly Value[]): boolean {
  const keeps = (value: Value, index: number): boolean => {
    const type = fn.params[index]?.type;
    return (
      paths(value).length > 0 &&
      (isHandle(lowering, lowering.resolve(value.type)) ||
        (type !== undefined && !type.constant && (type.reference || type.pointers > 0)))
    );
  };
  return lowering.program.sources.size(fn) <= LONGEST_ACCESSOR && args.some(keeps);
}
