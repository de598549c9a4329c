/** Calls that are not followed. */
import { STREAM_TYPE } from "../apis/gpu";
import {
  CONDITION_FUNCTION,
  CONDITION_METHOD,
  GIVES_ANOTHER,
  SMART_POINTER_TYPE,
  VIEW_TYPE,
  WAITS_FOR_ALL,
} from "../apis/host";
import { streamOf } from "./gpu-calls";
import { enqueue } from "./graphs";
import { loseHandles } from "./handles";
import { enterClosure, type Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { classesOf, overwrite } from "./places";
import { partsOf } from "./parts";
import { spawn } from "./threads";
import { addressOf, constant, paths, resultOfCall, typed, UNKNOWN, ZERO, type Target, type Value } from "./values";
import { unwrapped } from "./wrappers";

/** Leaves a "call" node, so that rules see what was handed over, and makes up the result. */
export function opaqueCall(lowering: Lowering, invocation: Invocation, target?: Target, cut = false): Value {
  const { name, self, at, call } = invocation;
  const given = invocation.args.map(({ value }) =>
    !target && lowering.watches(value) ? unwrapped(lowering, value, at) : value,
  );
  const args = given.map((value) => lowering.plain(value));
  const handed = [...args, ...(self ? [self] : [])];
  const idle =
    invocation.silent ?? (target?.fn.bodyAt !== undefined && lowering.program.sources.words(target.fn).all.size === 0);
  const matters = (!target && WAITS_FOR_ALL.test(name)) || handed.some((value) => value.kind !== "constant");
  if (lowering.request.observer ?? (cut || (!idle && matters))) {
    lowering.emit({ kind: "call", name, args, receiver: self, callee: target?.fn, cut }, at, call);
  }
  if (!target) waitOnCondition(lowering, invocation, args);
  loseHandles(lowering, name, handed, cut);
  const handler = lowering.handlers.at(-1);
  if (handler && target && lowering.program.sources.words(target.fn).all.has("throw"))
    handler.arrivals.push(lowering.graph.branch);
  if (target?.fn.specifiers.includes("noreturn")) lowering.graph.leave();
  const type = target && lowering.meanings.returnType(target);
  const result = resultOf(lowering, invocation, handed, target !== undefined && !lowering.isNumeric(type));
  invocation.args.forEach(({ value, place }, index) => {
    const param = target?.fn.params[index]?.type;
    const out =
      value.kind === "address" ? value : param?.reference && place?.kind === "path" ? addressOf(place) : undefined;
    if (
      out?.kind !== "address" ||
      param?.constant ||
      out.target.type?.type.constant ||
      classesOf(lowering, out.target).length > 0
    )
      return;
    overwrite(lowering, out);
    lowering.emit({ kind: "assign", target: out.target, value: result, bound: false }, at);
  });
  for (const value of given) if (value.kind === "closure" && !target) runCallback(lowering, value, invocation, result);
  // An unknown `CHECK(call)` gives what the call gave.
  if (!target && !self && given.length === 1 && given[0]?.key === ZERO.key) return ZERO;
  return typed((target && wrapped(lowering, target, args)) ?? result, type);
}

/** Other threads get the mutex meanwhile. An observer asks what a lock guards, and takes the wait as part of that. */
function waitOnCondition(lowering: Lowering, { name, at, call }: Invocation, [first, second]: readonly Value[]): void {
  if (lowering.request.observer) return;
  const guard = first && CONDITION_METHOD.test(name) ? lowering.guards.get(first.key) : undefined;
  for (const mutex of guard?.mutexes ?? (second && CONDITION_FUNCTION.test(name) ? [second] : [])) {
    lowering.emit({ kind: "unlock", mutex }, at, call);
    lowering.emit({ kind: "lock", mutex, shared: guard?.shared ?? false }, at, call);
  }
}

/** The pointer that a factory puts into a smart pointer or a view, if it allocates nothing itself. */
function wrapped(lowering: Lowering, target: Target, [first]: readonly Value[]): Value | undefined {
  const { fn } = target;
  if (!first || fn.params[0]?.type.pointers !== 1 || paths(first).length === 0) return undefined;
  const isWrapper = (name: string): boolean => SMART_POINTER_TYPE.test(name) || VIEW_TYPE.test(name);
  const returned = lowering.resolve(lowering.meanings.returnType(target));
  if (!returned || !(returned.open || isWrapper(returned.name))) return undefined;
  const { all, called } = lowering.program.sources.words(fn);
  const wraps = !returned.open || [...all].some(isWrapper);
  return wraps &&
    !all.has("new") &&
    [...called].every((word) => isWrapper(word) || /^(move|forward)$|_cast$/.test(word))
    ? first
    : undefined;
}

/** A call of a lambda for which the flow has no room. It may do anything. */
export function cutCall(lowering: Lowering, { name, args, at, call }: Invocation): Value {
  lowering.emit({ kind: "call", name, args: args.map(({ value }) => lowering.plain(value)), cut: true }, at, call);
  return UNKNOWN;
}

/**
 * Two calls with the same arguments are taken to give the same result, as accessors and predicates do. A workspace
 * function that was not followed gives a new object each time, and so does an allocator.
 */
function resultOf(lowering: Lowering, { name, at }: Invocation, args: readonly Value[], distinct: boolean): Value {
  if (distinct) return lowering.temporary("result", name, at, undefined, args);
  const place = args.length > 0 && GIVES_ANOTHER.test(name) ? [constant(lowering.keyAt(name, at))] : [];
  return resultOfCall(name, [...args, ...place]);
}

/** A lambda that is given to unknown code is taken to run there and then; given to a pool of threads, on one of them. */
function runCallback(
  lowering: Lowering,
  closure: Extract<Value, { kind: "closure" }>,
  { name, at, self, call, args }: Invocation,
  result: Value,
): void {
  if (closure.lambda.device) {
    // Unseen code chooses the stream, and takes one that it is given.
    const given = args.find(({ value }) => STREAM_TYPE.test(lowering.resolve(value.type)?.name ?? ""))?.value;
    const place = { stream: streamOf(lowering, given), streamUnknown: !given };
    enqueue(
      lowering,
      { kind: "launch", dialect: "cuda", kernel: closure, args: [], parts: partsOf(lowering, [closure]), ...place },
      at,
      call,
    );
  } else if (
    self &&
    paths(self).some(({ type }) => /pool|task_group|executor/i.test(lowering.resolve(type)?.name ?? ""))
  ) {
    spawn(lowering, [closure], at, self, result);
  } else {
    const before = lowering.graph.branch;
    // One that comes with a stream may run in that stream's order, when its touches are safe.
    const ordered = args.some(({ value }) => STREAM_TYPE.test(lowering.resolve(value.type)?.name ?? ""));
    lowering.without(ordered ? ["read", "write", "release"] : [], () =>
      enterClosure(lowering, closure, { name, args: [], at }),
    );
    // One that is registered under a name, as in a language binding, runs some other time.
    const [first] = args;
    const registered = self && first?.value.kind === "constant" && typeof first.value.value === "string";
    if (!lowering.graph.alive || registered) lowering.graph.branch = before;
  }
}
