/** The classes of PyTorch, RMM, libcu++, Thrust and OpenCL that stand for a stream, an event, a kernel or memory. */
import {
  DEVICE_GUARD,
  EVENT_CLASS,
  HANDLE_METHODS,
  hostMemoryOf,
  OWNER_METHODS,
  OWNERS,
  OWNING_STREAM_CLASS,
  POOL_TYPE,
  STREAM_CLASS,
  STREAM_GUARD,
  STREAM_ORDERED_OWNER,
  THRUST_MEMORY,
} from "../apis/classes";
import { STREAM_TYPE } from "../apis/gpu";
import type { MemoryKind } from "../apis/rows";
import type { Span } from "../facts/span";
import { VOID_POINTER } from "../program/allocators";
import { namedType, type Resolved, type TypeRef } from "../program/types";
import type { Launch } from "./effects";
import { memoryOf, streamOf } from "./gpu-calls";
import { enqueue } from "./graphs";
import { configure, keepSetting, settingOf } from "./handles";
import type { Invocation } from "./inlining";
import { libraryCall } from "./library";
import type { Lowering } from "./lowering";
import { not } from "./operators";
import { currentStream, guardStream, tensorMethod } from "./torch";
import { constant, describe, paths, typed, ZERO, type Path, type Value } from "./values";

const DEVICE_PTR = namedType("device_ptr", ["thrust"]);
const dialect = "cuda";

export function isGpuClass(name: string): boolean {
  return [STREAM_CLASS, EVENT_CLASS, STREAM_GUARD].some((pattern) => pattern.test(name)) || OWNERS.has(name);
}

export function asDevicePointer(lowering: Lowering, pointer: Value): Value {
  return typed(memoryOf(pointer), lowering.ref(DEVICE_PTR));
}

function work(
  lowering: Lowering,
  library: string,
  rest: Pick<Launch, "stream" | "touches" | "blocking" | "frees">,
  at: Span,
): void {
  enqueue(lowering, { kind: "launch", dialect, kernel: constant(library), library, args: [], ...rest }, at);
}

function streamAmong(lowering: Lowering, values: readonly Value[]): Value | undefined {
  const stream = values.find(
    (value) => STREAM_TYPE.test(lowering.resolve(value.type)?.name ?? "") || /stream/i.test(describe(value)),
  );
  return stream && streamOf(lowering, stream);
}

/** What stands for a new object of one of these classes; nothing for any other class. */
export function constructGpuObject(
  lowering: Lowering,
  ref: TypeRef,
  { name }: Resolved,
  object: Path,
  args: readonly Value[],
  at: Span,
): Value | undefined {
  const [first] = args;
  const memory = OWNERS.get(name);
  if (name === OWNING_STREAM_CLASS) {
    const nonBlocking = first !== undefined && describe(first).endsWith("non_blocking");
    lowering.emit({ kind: "create", dialect, what: "stream", target: object, nonBlocking }, at);
  } else if (STREAM_CLASS.test(name)) return first ? typed(lowering.plain(args.at(-1) ?? first), ref) : object;
  else if (name === DEVICE_PTR.name) return first ? typed(memoryOf(first), ref) : object;
  else if (EVENT_CLASS.test(name))
    lowering.emit({ kind: "create", dialect, what: "event", target: object, foreign: false }, at);
  else if (STREAM_GUARD.test(name) && first) guardStream(lowering, object, first);
  else if (memory) own(lowering, name, object, args, memory, at);
  else if (!DEVICE_GUARD.test(name)) return undefined;
  return object;
}

function own(
  lowering: Lowering,
  name: string,
  object: Path,
  args: readonly Value[],
  memory: MemoryKind,
  at: Span,
): void {
  if (args.length === 0) return;
  lowering.emit({ kind: "allocate", target: object, memory }, at);
  const touches = { reads: [], writes: [object] };
  const stream = STREAM_ORDERED_OWNER.test(name)
    ? (streamAmong(lowering, args) ?? streamOf(lowering, args[1]))
    : undefined;
  if (stream) keepSetting(lowering, object, "stream", stream);
  // Thrust fills a new vector on the default stream, and waits.
  else work(lowering, `thrust::${name}`, { stream: ZERO, touches, blocking: true }, at);
  if (object.root.kind !== "local" || object.steps.length > 0) return;
  const { graph } = lowering;
  const from = graph.nodes.length;
  const run = (end: Span): void => {
    const moved = graph.nodes
      .slice(from)
      .some(({ effect }) => effect.kind === "assign" && !effect.bound && effect.value.key === object.key);
    if (moved) return;
    if (stream)
      work(lowering, `rmm::${name}`, { stream: settingOf(lowering, object, "stream"), touches, frees: true }, end);
    else lowering.emit({ kind: "wait", dialect, on: "device", incidental: true }, end);
  };
  lowering.temporaries.push({ root: object.root, run });
}

/** `vector[i]`, `*pointer` or a copy to a host container, which Thrust makes by a blocking copy. */
export function deviceElement(lowering: Lowering, object: Value, at: Span): void {
  const type = object.kind === "path" ? lowering.resolve(object.type) : undefined;
  // Kernels change what the entries of a table of pointers lead to, and not the table.
  const isTable = (type?.args[0]?.type.pointers ?? 0) > 0;
  if (type && THRUST_MEMORY.test(type.name) && !type.indirect && type.classes.length === 0 && !isTable)
    work(
      lowering,
      `thrust::${type.name}`,
      { stream: ZERO, touches: { reads: [object], writes: [] }, blocking: true },
      at,
    );
}

export function gpuMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, at, call } = invocation;
  const typeName = lowering.resolve(self.type)?.name ?? "";
  const given = invocation.args.map(({ value }) => lowering.plain(value));
  if (STREAM_CLASS.test(typeName) || EVENT_CLASS.test(typeName))
    return handleMethod(lowering, invocation, self, EVENT_CLASS.test(typeName));
  if (OWNERS.has(typeName) || THRUST_MEMORY.test(typeName)) return ownerMethod(lowering, invocation, self, typeName);
  const memory = name.startsWith("allocate") ? hostMemoryOf(typeName) : undefined;
  if (memory) return libraryCall(lowering, { does: "allocate", memory }, invocation);
  if (
    name.startsWith("deallocate") &&
    POOL_TYPE.test(typeName) &&
    !name.endsWith("async") &&
    !streamAmong(lowering, given)
  )
    return libraryCall(lowering, { does: "release", target: 0 }, invocation);
  if (name === "setArg" && given.length > 1)
    return configure(
      lowering,
      { does: "configure", object: 0, setting: "argument", which: 1, value: -1 },
      withSelf(invocation, self),
    );
  if (name !== "enqueueNDRangeKernel" || !given[0]) return tensorMethod(lowering, invocation, self);
  lowering.emit({ kind: "use", object: given[0] }, at, call);
  return ZERO;
}

function withSelf(invocation: Invocation, self: Value, rest = invocation.args): Invocation {
  return { ...invocation, args: [{ value: self }, ...rest] };
}

function handleMethod(lowering: Lowering, invocation: Invocation, self: Value, isEvent: boolean): Value | undefined {
  const on = isEvent ? "event" : "stream";
  const [operand] = invocation.args;
  const role = HANDLE_METHODS.get(invocation.name);
  const operands = withSelf(invocation, self, [operand ?? { value: currentStream(lowering) }]);
  switch (role) {
    case "self":
      return self;
    case "record":
      return libraryCall(lowering, { does: "record", event: 0, stream: 1 }, operands);
    case "block":
      return libraryCall(lowering, { does: "wait", on: "event", target: 0, by: 1 }, operands);
    case "wait":
      if (!operand) return libraryCall(lowering, { does: "wait", on, target: 0 }, operands);
      // libcu++: the stream waits for another, or for an event.
      if (STREAM_TYPE.test(lowering.resolve(operand.value.type)?.name ?? "")) {
        const event = { value: lowering.temporary("result", "event", invocation.at) };
        libraryCall(lowering, { does: "record", event: 0, stream: 1 }, { ...invocation, args: [event, operand] });
        return libraryCall(
          lowering,
          { does: "wait", on: "event", target: 1, by: 0 },
          withSelf(invocation, self, [event]),
        );
      }
      return libraryCall(lowering, { does: "wait", on: "event", target: 1, by: 0 }, operands);
    case "poll":
      // It is true when the runtime's query gives 0.
      return not(libraryCall(lowering, { does: "wait", on, target: 0, poll: true }, operands));
    case undefined:
      return undefined;
  }
}

function ownerMethod(
  lowering: Lowering,
  { name, args, at }: Invocation,
  self: Value,
  typeName: string,
): Value | undefined {
  const role = OWNER_METHODS.get(name);
  const thrust = THRUST_MEMORY.test(typeName);
  if (OWNERS.get(typeName) === "managed" || paths(self).length === 0) return undefined;
  if (name === "stream") return settingOf(lowering, self, "stream");
  if (role === "memory")
    return thrust && name !== "get" ? asDevicePointer(lowering, self) : typed(self, lowering.ref(VOID_POINTER));
  if (!role) return undefined;
  const stream = streamOf(lowering, thrust ? undefined : args.at(-1)?.value);
  const touches = role === "fetch" ? { reads: [self], writes: [] } : { reads: [], writes: [self] };
  work(
    lowering,
    `${thrust ? "thrust" : "rmm"}::${typeName}::${name}`,
    { stream, touches, blocking: role === "fetch" },
    at,
  );
  return lowering.temporary("result", name, at, undefined, [self]);
}
