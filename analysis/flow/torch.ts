/** PyTorch's C++ API: the current stream, and tensors, whose work goes on it. */
import { NO_TENSOR_WORK, TENSOR_METHODS, TORCH_FUNCTIONS, TORCH_SCOPE, UNMISTAKABLY_TENSOR } from "../apis/classes";
import type { Name, Type } from "../facts/code";
import type { Span } from "../facts/span";
import { VOID_POINTER } from "../program/allocators";
import type { Program } from "../program/program";
import { contextOf, namedType, refOf } from "../program/types";
import type { Touches } from "./effects";
import { isAllocatedAs, streamOf } from "./gpu-calls";
import { nodesOf, type Flow } from "./graph";
import { enqueue } from "./graphs";
import { keepSetting } from "./handles";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { constant, isNumber, pathOf, pathsIn, typed, UNKNOWN, ZERO, type Path, type Value } from "./values";

const NOWHERE = { file: "", start: 0, end: 0 };
const STREAM = namedType("CUDAStream", ["c10", "cuda"]);
const TENSOR = namedType("Tensor", ["at"]);

/** The stream that was current when the flow began. Each thread has its own. */
const CURRENT = pathOf({
  kind: "global",
  key: "<current stream>",
  name: "current stream",
  variable: { name: "current stream", type: STREAM, specifiers: ["thread_local"], at: NOWHERE, nameAt: NOWHERE },
});

export function isCurrentStream(value: Value): boolean {
  return value.key === CURRENT.key;
}

/** The current stream, for a function that takes or makes tensors. */
export function currentStreamOf({ types }: Program, flow: Flow): Value | undefined {
  const isTensor = (type: Type): boolean => {
    const { name, scope, classes } = types.resolve(refOf(type, contextOf(flow.fn)));
    return (
      (name === TENSOR.name && classes.length === 0 && scope.some((part) => TORCH_SCOPE.test(part))) ||
      type.args.some(isTensor)
    );
  };
  // An allocator far below may be one of several, of which only one is PyTorch's.
  const makes = nodesOf(flow, "allocate").some(
    ({ effect, frame }) => frame.depth <= 1 && effect.target.type?.type === TENSOR,
  );
  return makes || flow.fn.params.some(({ type }) => isTensor(type)) ? CURRENT : undefined;
}

export function currentStream(lowering: Lowering): Value {
  return streamOf(lowering, lowering.graph.load(CURRENT));
}

/** Makes a stream the current one for as long as a guard lives. */
export function guardStream(lowering: Lowering, guard: Path, stream: Value): void {
  const before = lowering.graph.load(CURRENT);
  lowering.graph.bind(CURRENT, streamOf(lowering, stream));
  lowering.temporaries.push({ root: guard.root, run: () => lowering.graph.bind(CURRENT, before) });
}

function isTensor(lowering: Lowering, value: Value): boolean {
  const type = lowering.resolve(value.type);
  return type?.name === TENSOR.name && type.classes.length === 0 && type.scope.every((part) => TORCH_SCOPE.test(part));
}

function work(lowering: Lowering, { name, at, call }: Invocation, touches: Touches, blocking = false): void {
  const library = `at::${name}`;
  const stream = currentStream(lowering);
  enqueue(
    lowering,
    { kind: "launch", dialect: "cuda", kernel: constant(library), library, args: [], stream, touches, blocking },
    at,
    call,
  );
}

function newTensor(lowering: Lowering, name: string, at: Span, memory: "device" | "pinned" | "heap"): Path {
  const target = lowering.temporary("fresh", name, at, lowering.ref(TENSOR));
  lowering.emit({ kind: "allocate", target, memory, pooled: true }, at);
  return target;
}

/** A factory puts its tensor where its options say. One that names no place is the GPU's only if it copies another's. */
function factory(lowering: Lowering, invocation: Invocation, given: readonly Value[], fills: boolean): Value {
  const roots = given.flatMap(pathsIn).map(({ root }) => root);
  const pinned = roots.some(({ name, args }) => name === "pinned_memory" && !isNumber(args?.[0], 0));
  const onHost = roots.some(({ name }) => name.endsWith("kCPU"));
  const tensor = newTensor(lowering, invocation.name, invocation.at, pinned ? "pinned" : onHost ? "heap" : "device");
  if (fills && !pinned && !onHost) work(lowering, invocation, { reads: [], writes: [tensor] });
  return tensor;
}

function compute(lowering: Lowering, invocation: Invocation, tensors: readonly Value[]): Value {
  const inPlace = /_(out)?$/.test(invocation.name) ? tensors[0] : undefined;
  const result = inPlace ?? newTensor(lowering, invocation.name, invocation.at, "device");
  const overwrites = /^(zero|fill)_$|_out$/.test(invocation.name);
  work(lowering, invocation, { reads: overwrites ? tensors.slice(1) : tensors, writes: [result] });
  return result;
}

export function torchCall(lowering: Lowering, { name, scope }: Name, invocation: Invocation): Value | undefined {
  const role = TORCH_FUNCTIONS.get(name);
  if (!TORCH_SCOPE.test(scope[0] ?? "") && !(role && /(Stream|Pool|Handle)$/.test(name))) return undefined;
  const { at, call } = invocation;
  const given = invocation.args.map(({ value }) => lowering.plain(value));
  const [first = UNKNOWN] = given;
  const stream = (value: Value): Value => typed(value, lowering.ref(STREAM));
  switch (role) {
    case "current":
      return stream(currentStream(lowering));
    case "set":
      lowering.graph.bind(CURRENT, streamOf(lowering, first));
      return UNKNOWN;
    case "default":
      return stream(ZERO);
    case "external":
      return stream(first);
    case "pool": {
      const target = lowering.temporary("fresh", name, at);
      lowering.emit({ kind: "create", dialect: "cuda", what: "stream", target, nonBlocking: true }, at, call);
      return stream(target);
    }
    case "handle": {
      const handle = lowering.temporary("result", name, at);
      keepSetting(lowering, handle, "stream", currentStream(lowering));
      return handle;
    }
    case "wait":
      lowering.emit({ kind: "wait", dialect: "cuda", on: "device" }, at, call);
      return UNKNOWN;
    case "empty":
    case "filled":
      return factory(lowering, invocation, given, role === "filled");
    case "view":
      return typed(first, lowering.ref(TENSOR));
    case undefined: {
      const tensors = given.filter((value) => isTensor(lowering, value));
      return tensors.length === 0 || scope.length > 1 || NO_TENSOR_WORK.test(name)
        ? undefined
        : compute(lowering, invocation, tensors);
    }
  }
}

export function tensorMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, at, call } = invocation;
  if (!UNMISTAKABLY_TENSOR.test(name) && !isTensor(lowering, self)) return undefined;
  const given = invocation.args.map(({ value }) => lowering.plain(value));
  const onHost = (tensor: Value): boolean => isAllocatedAs(lowering, tensor, "pinned", "heap");
  const role =
    TENSOR_METHODS.get(name) ?? (/^[a-z]\w*_$/.test(name) && !name.startsWith("requires") ? "compute" : undefined);
  const tensors = [self, ...given.filter((value) => isTensor(lowering, value))];
  if ((role === "fetch" || role === "compute") && onHost(self)) {
    const effect = name.endsWith("_")
      ? ({ kind: "write", target: self, data: UNKNOWN } as const)
      : ({ kind: "read", target: self } as const);
    if (name !== "cpu" && lowering.watches(self)) lowering.emit(effect, at, call);
    return name === "cpu" ? self : lowering.temporary("result", name, at, undefined, tensors);
  }
  switch (role) {
    case "pointer":
      return typed(self, lowering.ref(VOID_POINTER));
    case "view":
      return self;
    case "fetch":
      work(lowering, invocation, { reads: [self], writes: [] }, true);
      return name === "cpu"
        ? newTensor(lowering, name, at, "heap")
        : lowering.temporary("result", name, at, undefined, tensors);
    case "move": {
      if (!given.flatMap(pathsIn).some(({ root }) => root.name.endsWith("kCPU")) || onHost(self)) return undefined;
      // A download that does not block goes to pinned memory.
      const blocking = !given.some((value) => isNumber(value, 1));
      const target = newTensor(lowering, name, at, blocking ? "heap" : "pinned");
      const queued = { dialect: "cuda", library: "at::to", stream: currentStream(lowering) } as const;
      enqueue(
        lowering,
        { kind: "copy", ...queued, target, source: self, data: self, direction: "to-host", blocking },
        at,
        call,
      );
      return target;
    }
    case "pin":
      return newTensor(lowering, name, at, "pinned");
    case "copy": {
      const [source = UNKNOWN, nonBlocking = ZERO] = given;
      const direction = onHost(self) ? "to-host" : onHost(source) ? "to-device" : "unknown";
      const blocking = numberOf(nonBlocking) === 0;
      const stream = currentStream(lowering);
      if (direction === "unknown") work(lowering, invocation, { reads: [source], writes: [self] }, blocking);
      else
        enqueue(
          lowering,
          {
            kind: "copy",
            dialect: "cuda",
            library: "at::copy_",
            stream,
            target: self,
            source,
            data: source,
            direction,
            blocking,
          },
          at,
          call,
        );
      return self;
    }
    case "empty":
    case "filled":
      return factory(lowering, invocation, given, role === "filled");
    case "compute":
      return compute(lowering, invocation, tensors);
    case undefined:
      return undefined;
  }
}
