/** Calls of vendor and standard functions, as the effects that their rows name. */
import { HIP_SCOPES, INTERPROCESS_FLAG, NON_BLOCKING_FLAG } from "../apis/gpu";
import { EXECUTION_POLICY } from "../apis/host";
import type { Row } from "../apis/rows";
import { usmKindNamed } from "../apis/sycl";
import { VOID_POINTER } from "../program/allocators";
import { mayBe } from "./alias";
import { takesSpinLock } from "./atomics";
import { callValue } from "./calls";
import { selectedBy } from "./devices";
import type { Effect } from "./effects";
import { copy, launchCall, memoryOf, streamOf } from "./gpu-calls";
import { asDevicePointer } from "./gpu-objects";
import { is } from "./graph";
import { enqueue, Graphs } from "./graphs";
import { configure, createHandle, libraryWork, NPP, settingOf, touchesAt } from "./handles";
import type { Invocation } from "./inlining";
import { stateOf } from "./library-state";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { element, nextElement, overwrite, read, store } from "./places";
import { join, spawn, spawnMany, startThread } from "./threads";
import { computed, constant, describe, isStatic, pathOf, paths, typed, UNKNOWN, ZERO, type Value } from "./values";
import { unwrapped } from "./wrappers";

const TAKES_OBJECTS = new Set<Row["does"]>(["lock", "unlock", "spawn", "once", "invoke", "identity"]);

/** Calls that order work are taken to succeed, so an error check on them leads nowhere. */
export function libraryCall(lowering: Lowering, row: Row, written: Invocation): Value {
  const { name, at, call } = written;
  const policy = written.args[0]?.value;
  if (policy?.kind === "path" && EXECUTION_POLICY.test(policy.root.name))
    return withPolicy(lowering, row, policy.root.name.includes("::par"), { ...written, args: written.args.slice(1) });
  const invocation = TAKES_OBJECTS.has(row.does)
    ? written
    : { ...written, args: written.args.map(({ value, place }) => ({ value: unwrapped(lowering, value, at), place })) };
  const given = invocation.args.map(({ value }) => value);
  const arg = (position: number): Value => lowering.plain(given[position] ?? UNKNOWN);
  const stream = (position: number | undefined): Value =>
    streamOf(lowering, position === undefined ? undefined : given[position]);
  const emit = (effect: Effect): Value => {
    if (effect.kind === "record" || effect.kind === "launch") enqueue(lowering, effect, at, call);
    else lowering.emit(effect, at, call);
    return ZERO;
  };
  const dialect = row.dialect ?? "cuda";
  const [out = UNKNOWN] = given;
  switch (row.does) {
    case "copy":
      return copy(lowering, row, dialect, invocation);
    case "launch":
      return launchCall(lowering, row, dialect, invocation);
    case "work":
      return libraryWork(lowering, row, dialect, invocation);
    case "configure":
      return configure(lowering, row, invocation);
    case "create-handle": {
      const result = row.target === undefined ? lowering.temporary("fresh", name, at) : undefined;
      createHandle(lowering, result ?? overwrite(lowering, out), dialect, invocation);
      return result ?? ZERO;
    }
    case "get-stream": {
      const kept = settingOf(lowering, row.object === undefined ? NPP : arg(row.object), "stream");
      return row.target === undefined ? kept : storeThrough(lowering, given[row.target] ?? UNKNOWN, kept, invocation);
    }
    case "use":
      return emit({ kind: "use", object: arg(row.object) });
    case "message": {
      const request = row.request === undefined ? undefined : memoryOf(given.at(row.request) ?? UNKNOWN);
      const touches = touchesAt(given, row);
      for (const position of row.writes) overwrite(lowering, given[position] ?? UNKNOWN);
      for (const target of touches.writes.flatMap(paths))
        if (lowering.isNumeric(target.type) && !target.offset)
          emit({ kind: "assign", target, value: lowering.temporary("result", name, at), bound: false });
      return emit({ kind: "message", name, request, ...touches });
    }
    case "complete":
      return emit({ kind: "complete", all: row.requests > 0, requests: memoryOf(given[row.requests] ?? UNKNOWN) });
    case "flag": {
      // A flag that one stream sets and another waits for is an event. One that a kernel or the host sets is not seen.
      if (row.sets) return emit({ kind: "record", dialect, event: arg(1), stream: stream(0) });
      const set = lowering.graph.nodes.some((node) => is(node, "record") && mayBe(node.effect.event, arg(1)));
      return set
        ? emit({ kind: "wait", dialect, on: "event", target: arg(1), by: stream(0) })
        : libraryWork(lowering, { does: "work", stream: 0, reads: [], writes: [] }, dialect, invocation);
    }
    case "graph-node":
      stateOf(lowering, Graphs).add(arg(1), () =>
        libraryCall(lowering, { ...row.adds, dialect }, { ...written, args: written.args.slice(4) }),
      );
      return ZERO;
    case "graph-copy":
      stateOf(lowering, Graphs).derive(overwrite(lowering, out), arg(1));
      return ZERO;
    case "record":
      return emit({ kind: "record", dialect, event: arg(row.event), stream: stream(row.stream) });
    case "wait": {
      const poll = row.poll ? lowering.temporary("result", "query", at) : undefined;
      if (row.by !== undefined) stateOf(lowering, Graphs).fork(stream(row.by), arg(row.target));
      emit({
        kind: "wait",
        dialect,
        on: row.on,
        poll,
        target: row.on === "stream" ? stream(row.target) : arg(row.target),
        by: row.by === undefined ? undefined : stream(row.by),
      });
      return poll ?? ZERO;
    }
    case "wait-device":
      return emit({ kind: "wait", dialect, on: "device" });
    case "create": {
      const flags = row.flags !== undefined && given[row.flags] ? numberOf(arg(row.flags)) : 0;
      const has = (flag: number): boolean | undefined => (flags === undefined ? undefined : (flags & flag) !== 0);
      const traits =
        row.what === "stream"
          ? { nonBlocking: has(NON_BLOCKING_FLAG) }
          : { foreign: row.imported ?? has(INTERPROCESS_FLAG) };
      return emit({ kind: "create", dialect, what: row.what, target: overwrite(lowering, out), ...traits });
    }
    case "load-module":
      return emit({ kind: "create", dialect, what: "module", target: overwrite(lowering, out) });
    case "capture":
      if (row.begins) stateOf(lowering, Graphs).begin(stream(0));
      else stateOf(lowering, Graphs).end(stream(0), overwrite(lowering, given[1] ?? UNKNOWN));
      return emit({ kind: "capture", stream: stream(0), begins: row.begins });
    case "destroy":
      return emit({ kind: "destroy", target: arg(0) });
    case "allocate": {
      const result = row.target === undefined ? lowering.temporary("fresh", name, at) : undefined;
      const pointer = given[row.target ?? 0] ?? UNKNOWN;
      const named = row.usm ? given.flatMap(paths).map(({ root }) => usmKindNamed(root.name)) : [];
      emit({
        kind: "allocate",
        memory: named.find(Boolean) ?? row.memory,
        registered: row.existing,
        target: result ?? (row.existing ? memoryOf(pointer) : overwrite(lowering, pointer)),
      });
      return result ?? ZERO;
    }
    case "release": {
      if (row.waits) emit({ kind: "wait", dialect, on: "device", incidental: true });
      // Only SYCL's `free` has a second argument, which finds it without the namespace.
      const usm = row.dialect === "sycl" || (name === "free" && given.length === 2);
      return emit({ kind: "release", target: arg(row.target), how: usm ? "usm" : "free" });
    }
    case "symbol-address":
      return storeThrough(
        lowering,
        out,
        row.module === undefined ? arg(row.symbol) : moduleSymbol(arg(row.module), arg(row.symbol)),
        invocation,
      );
    case "alias":
      return storeThrough(lowering, out, arg(row.source), invocation);
    case "set-device": {
      const { nodes, inside, branch } = lowering.graph;
      const device = selectedBy(nodes, { ...lowering.site(at), inside, guard: branch.guard }, arg(row.device));
      return emit({ kind: "set-device", device });
    }
    case "host-function":
      // It runs in stream order, not now, so what it does to its data is safe.
      return emit({
        kind: "launch",
        dialect,
        kernel: constant(name),
        args: [],
        stream: stream(row.stream),
        onHost: true,
      });
    case "lock":
      for (const mutex of row.mutex === undefined ? given : [arg(row.mutex)])
        lock(lowering, "lock", lowering.plain(mutex), invocation, row.shared);
      return row.tries ? lowering.temporary("result", name, at) : ZERO;
    case "unlock":
      return emit({ kind: "unlock", mutex: arg(row.mutex) });
    case "spawn": {
      const result = lowering.temporary("result", name, at);
      const job = given.slice(row.callable ?? 0);
      if (row.many)
        spawnMany(
          lowering,
          job.find(({ kind }) => kind === "closure" || kind === "functions") ?? job.at(-1) ?? UNKNOWN,
          at,
        );
      else if (row.thread === undefined) startThread(lowering, name, job, result, at);
      else spawn(lowering, job, at, overwrite(lowering, given[row.thread] ?? UNKNOWN));
      return result;
    }
    case "join":
      join(lowering, arg(0), invocation);
      return ZERO;
    case "once":
      return runOnce(lowering, arg(0), given.slice(row.callable), invocation);
    case "atomic": {
      const scope = row.scope === "given" ? (HIP_SCOPES.get(describe(arg(given.length - 1))) ?? "system") : row.scope;
      emit({ kind: "atomic", target: memoryOf(out), scope, loads: row.loads });
      if (takesSpinLock(lowering, invocation)) lock(lowering, "lock", arg(0), invocation);
      return lowering.temporary("result", name, at, undefined, given);
    }
    case "access":
      return access(lowering, row, given, invocation);
    case "each":
      return forEach(lowering, arg(0), given.at(-1) ?? UNKNOWN, invocation);
    case "invoke": {
      const tuple = name === "apply" && given[1]?.kind === "computed" ? given[1].operands : undefined;
      return callValue(lowering, out, {
        ...written,
        args: tuple?.map((value) => ({ value })) ?? written.args.slice(1),
      });
    }
    case "identity":
      if (row.device === undefined) return out;
      return row.device ? asDevicePointer(lowering, out) : typed(memoryOf(out), lowering.ref(VOID_POINTER));
    case "swap": {
      const [a, b] = invocation.args;
      if (a?.place && b?.place)
        for (const [to, from] of [
          [a.place, b.value],
          [b.place, a.value],
        ] as const)
          store(lowering, to, from, at);
      return UNKNOWN;
    }
    case "stop":
      lowering.graph.leave();
      return UNKNOWN;
    case "nothing":
      return ZERO;
  }
}

/** A standard algorithm with an execution policy, which under a parallel one runs its callable on many threads. */
function withPolicy(lowering: Lowering, row: Row, parallel: boolean, invocation: Invocation): Value {
  const [range = UNKNOWN, ...rest] = invocation.args.map(({ value }) => value);
  const callable = row.does === "each" ? rest.at(-1) : rest.findLast(({ kind }) => kind === "closure");
  if (parallel && callable)
    spawnMany(lowering, callable, invocation.at, (index) => read(lowering, element(lowering, range, index)));
  return parallel && row.does === "each" ? UNKNOWN : libraryCall(lowering, row, invocation);
}

function moduleSymbol(module: Value, symbol: Value): Value {
  const name = describe(symbol);
  return pathOf({ kind: "symbol", key: `<${name} in ${module.key}>`, name, args: [module, symbol] });
}

function storeThrough(lowering: Lowering, out: Value, value: Value, { at }: Invocation): Value {
  store(lowering, out.kind === "address" ? out.target : element(lowering, out, ZERO), value, at);
  return ZERO;
}

/** Takes or releases a mutex, or those behind a guard object. */
export function lock(
  lowering: Lowering,
  kind: "lock" | "unlock",
  object: Value,
  { at, call }: Invocation,
  shared = false,
): void {
  const guard = lowering.guards.get(object.key);
  for (const mutex of guard?.mutexes ?? [object])
    lowering.emit({ kind, mutex, shared: guard?.shared ?? shared }, at, call);
}

function runOnce(
  lowering: Lowering,
  flag: Value,
  [callable, ...args]: readonly Value[],
  { name, at }: Invocation,
): Value {
  const { graph } = lowering;
  const { inside } = graph;
  lowering.request.observer?.runsOnce(lowering, flag, at);
  // A flag in each object or thread lets the code run once for each of them.
  graph.inside = {
    ...inside,
    once: inside.once || paths(flag).every(({ root }) => isStatic(root)),
  };
  if (callable) callValue(lowering, callable, { name, args: args.map((value) => ({ value })), at });
  graph.inside = inside;
  return ZERO;
}

function forEach(lowering: Lowering, range: Value, callable: Value, { name, at }: Invocation): Value {
  const { graph } = lowering;
  if (!graph.alive) return UNKNOWN;
  const { inside } = graph;
  const head = graph.force({ kind: "turn" }, lowering.site(at));
  graph.inside = { ...inside, loops: [...inside.loops, head] };
  const place = nextElement(lowering, range, at);
  callValue(lowering, callable, { name, args: [{ value: read(lowering, place), place }], at });
  const end = graph.branch;
  graph.loopTo(head);
  graph.branch = end;
  graph.inside = inside;
  return UNKNOWN;
}

function access(
  lowering: Lowering,
  row: Extract<Row, { does: "access" }>,
  given: readonly Value[],
  { name, at, call }: Invocation,
): Value {
  const result = lowering.temporary("result", name, at, undefined, given);
  const others = given.filter((_, position) => position !== row.writes && (row.reads?.includes(position) ?? true));
  for (const value of others) {
    const target = memoryOf(value);
    if (lowering.watches(target) && !lowering.isNumeric(value.type)) lowering.emit({ kind: "read", target }, at, call);
  }
  const written = given[row.writes ?? -1];
  const [from] = others;
  if (written?.kind === "address" && from?.kind === "address" && lowering.resolve(written.target.type)?.handle)
    store(lowering, written.target, lowering.plain(from), at);
  const sources = given.filter((value) => value !== written).map((value) => lowering.plain(value));
  if (written)
    lowering.emit(
      { kind: "write", target: memoryOf(written), data: row.input ? result : computed("?", sources) },
      at,
      call,
    );
  return result;
}
