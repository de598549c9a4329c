/** The CUDA runtime and driver APIs, and HIP, which mirrors both. */
import { STREAM_CLASS } from "./classes";
import { LIBRARY_HANDLE_TYPE } from "./libraries";
import { each, signature, type CopyRow, type Dialect, type Direction, type Row, type Table } from "./rows";

type Operands = Omit<CopyRow, "does" | "stream" | "blocking">;

/**
 * A blocking copy and its `Async` twin, whose stream is at `stream`. To stay quiet, a blocking copy is taken to have
 * landed when it returns, though one from pageable memory or within the device may not have; and one whose direction
 * cannot be read is taken to wait for its stream.
 */
function copies(names: string, operands: Operands, stream: number): Table {
  return {
    ...each(names, { does: "copy", ...operands, blocking: !operands.fill, blocksOnHostMemory: operands.fill }),
    ...each(names.replace(/\w+/g, "$&Async"), { does: "copy", ...operands, stream }),
  };
}

function linear(direction: Direction | number): Operands {
  return { target: 0, source: 1, bytes: 2, direction };
}

const FILL: Operands = { ...linear("on-device"), fill: true };
const PITCHED_FILL: Operands = { target: 0, source: 2, direction: "on-device", fill: true };
const PACKED: Operands = { target: 0, source: 0, direction: "unknown", packed: true };

const FREE_ASYNC: Row = { does: "work", ...signature("ws"), frees: true };
const SET_ATTRIBUTE: Row = { does: "configure", object: 0, setting: "", which: 1, value: 2 };

/** What the runtime and the driver spell alike for graphs. */
function graphs(prefix: string): Table {
  return {
    [`${prefix}GraphAddMemcpyNode`]: { does: "graph-node", adds: { does: "copy", ...PACKED } },
    [`${prefix}GraphAddMemsetNode`]: {
      does: "graph-node",
      adds: { does: "copy", ...PACKED, direction: "on-device", fill: true },
    },
    [`${prefix}GraphAddKernelNode`]: { does: "graph-node", adds: { does: "launch", kernel: 0, node: true } },
    [`${prefix}GraphAddChildGraphNode`]: { does: "graph-node", adds: { does: "launch", kernel: 0, graph: true } },
    ...each(
      "Instantiate InstantiateWithFlags InstantiateWithParams Clone ExecUpdate".replace(/\w+/g, `${prefix}Graph$&`),
      { does: "graph-copy" },
    ),
  };
}

const RUNTIME: Table = {
  ...graphs("cuda"),
  cudaGraphAddMemcpyNode1D: { does: "graph-node", adds: { does: "copy", ...linear(3) } },
  cudaGraphAddMemcpyNodeToSymbol: {
    does: "graph-node",
    adds: { does: "copy", ...linear("to-device"), symbolOffset: 3, kind: 4 },
  },
  cudaGraphAddMemcpyNodeFromSymbol: { does: "graph-node", adds: { does: "copy", ...linear("to-host"), kind: 4 } },
  cudaFreeAsync: FREE_ASYNC,
  cudaFuncSetAttribute: SET_ATTRIBUTE,
  ...copies("cudaMemcpy", linear(3), 4),
  ...copies("cudaMemcpyToSymbol", { ...linear("to-device"), symbolOffset: 3, kind: 4 }, 5),
  ...copies("cudaMemcpyFromSymbol", { ...linear("to-host"), kind: 4 }, 5),
  ...copies("cudaMemcpy2D", { target: 0, source: 2, direction: 6 }, 7),
  ...copies("cudaMemcpy2DToArray", { target: 0, source: 3, direction: 7 }, 8),
  ...copies("cudaMemcpy2DFromArray", { target: 0, source: 2, direction: 7 }, 8),
  ...copies("cudaMemcpyToArray", { target: 0, source: 3, bytes: 4, direction: 5 }, 6),
  ...copies("cudaMemcpyFromArray", { target: 0, source: 1, bytes: 4, direction: 5 }, 6),
  ...copies("cudaMemcpyPeer", { target: 0, source: 2, bytes: 4, direction: "on-device" }, 5),
  ...copies("cudaMemcpy3D", PACKED, 1),
  ...copies("cudaMemset", FILL, 3),
  ...copies("cudaMemset2D", PITCHED_FILL, 5),
  // The stream is last in both the CUDA 12 and the CUDA 13 signature.
  cudaMemcpyBatchAsync: { does: "copy", target: 0, source: 1, direction: "unknown", attributes: 4, stream: -1 },
  ...each("cudaLaunchKernel cudaLaunchCooperativeKernel", { does: "launch", kernel: 0, grid: 1, packed: 3, stream: 5 }),
  cudaLaunchKernelEx: { does: "launch", config: 0, kernel: 1, rest: 2 },
  cudaLaunchKernelExC: { does: "launch", config: 0, kernel: 1, packed: 2 },
  cudaGraphLaunch: { does: "launch", kernel: 0, stream: 1, graph: true },
  ...each("cudaLaunchHostFunc cudaStreamAddCallback", { does: "host-function", stream: 0, callable: 1, data: 2 }),
  ...each("cudaEventRecord cudaEventRecordWithFlags", { does: "record", event: 0, stream: 1 }),
  cudaStreamWaitEvent: { does: "wait", on: "event", target: 1, by: 0 },
  cudaEventSynchronize: { does: "wait", on: "event", target: 0 },
  cudaEventQuery: { does: "wait", on: "event", target: 0, poll: true },
  cudaStreamSynchronize: { does: "wait", on: "stream", target: 0 },
  cudaStreamQuery: { does: "wait", on: "stream", target: 0, poll: true },
  ...each("cudaDeviceSynchronize cudaThreadSynchronize cudaDeviceReset", { does: "wait-device" }),
  ...each("cudaEventCreate cudaEventCreateWithFlags", { does: "create", what: "event", flags: 1 }),
  cudaIpcOpenEventHandle: { does: "create", what: "event", imported: true },
  ...each("cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority", {
    does: "create",
    what: "stream",
    flags: 1,
  }),
  // CUDA's return at once. HIP's header lets `hipStreamDestroy` wait or not, so it is no wait either.
  ...each("cudaEventDestroy cudaStreamDestroy", { does: "destroy" }),
  ...each("cudaMalloc cudaMallocPitch cudaMallocAsync cudaMallocFromPoolAsync", {
    does: "allocate",
    memory: "device",
    target: 0,
  }),
  ...each("cudaMallocHost cudaHostAlloc", { does: "allocate", memory: "pinned", target: 0 }),
  cudaHostRegister: { does: "allocate", memory: "pinned", target: 0, existing: true },
  cudaMallocManaged: { does: "allocate", memory: "managed", target: 0 },
  // To stay quiet, these always wait, though a null pointer or one from `cudaMallocAsync` is freed without.
  ...each("cudaFree cudaFreeHost cudaFreeArray cudaHostUnregister", { does: "release", target: 0, waits: true }),
  cudaHostGetDevicePointer: { does: "alias", source: 1 },
  cudaGetSymbolAddress: { does: "symbol-address", symbol: 1 },
  ...each("cudaStreamBeginCapture cudaStreamBeginCaptureToGraph", { does: "capture", begins: true }),
  cudaStreamEndCapture: { does: "capture", begins: false },
  cudaSetDevice: { does: "set-device", device: 0 },
  ...each(
    "cudaEventElapsedTime cudaGetErrorString cudaGetErrorName cudaGetSymbolSize cudaMemAdvise cudaMemPrefetchAsync",
    { does: "nothing" },
  ),
};

const DRIVER: Table = {
  ...graphs("cu"),
  cuMemFreeAsync: FREE_ASYNC,
  cuFuncSetAttribute: SET_ATTRIBUTE,
  cuKernelSetAttribute: { does: "configure", object: 2, setting: "", which: 0, value: 1 },
  ...each("cuStreamWriteValue32 cuStreamWriteValue64", { does: "flag", sets: true }),
  ...each("cuStreamWaitValue32 cuStreamWaitValue64", { does: "flag", sets: false }),
  ...copies("cuMemcpy", linear("unknown"), 3),
  ...copies("cuMemcpyHtoD", linear("to-device"), 3),
  ...copies("cuMemcpyDtoH", linear("to-host"), 3),
  ...copies("cuMemcpyDtoD", linear("on-device"), 3),
  ...copies("cuMemcpyHtoA", { target: 0, source: 2, bytes: 3, direction: "to-device" }, 4),
  ...copies("cuMemcpyAtoH", { target: 0, source: 1, bytes: 3, direction: "to-host" }, 4),
  ...copies("cuMemcpyPeer", { target: 0, source: 2, bytes: 4, direction: "on-device" }, 5),
  ...copies("cuMemcpy2D cuMemcpy3D", PACKED, 1),
  cuMemcpy2DUnaligned: { does: "copy", ...PACKED, blocking: true },
  ...copies("cuMemsetD8 cuMemsetD16 cuMemsetD32", FILL, 3),
  ...copies("cuMemsetD2D8 cuMemsetD2D16 cuMemsetD2D32", PITCHED_FILL, 5),
  cuMemcpyBatchAsync: { does: "copy", target: 0, source: 1, direction: "unknown", attributes: 4, stream: -1 },
  ...each("cuLaunchKernel cuLaunchCooperativeKernel", { does: "launch", kernel: 0, stream: 8, packed: 9 }),
  cuLaunchKernelEx: { does: "launch", config: 0, kernel: 1, packed: 2 },
  cuGraphLaunch: { does: "launch", kernel: 0, stream: 1, graph: true },
  ...each("cuLaunchHostFunc cuStreamAddCallback", { does: "host-function", stream: 0, callable: 1, data: 2 }),
  ...each("cuEventRecord cuEventRecordWithFlags", { does: "record", event: 0, stream: 1 }),
  cuStreamWaitEvent: { does: "wait", on: "event", target: 1, by: 0 },
  cuEventSynchronize: { does: "wait", on: "event", target: 0 },
  cuEventQuery: { does: "wait", on: "event", target: 0, poll: true },
  cuStreamSynchronize: { does: "wait", on: "stream", target: 0 },
  cuStreamQuery: { does: "wait", on: "stream", target: 0, poll: true },
  ...each("cuStreamBeginCapture cuStreamBeginCaptureToGraph", { does: "capture", begins: true }),
  cuStreamEndCapture: { does: "capture", begins: false },
  cuCtxSynchronize: { does: "wait-device" },
  cuEventCreate: { does: "create", what: "event", flags: 1 },
  cuIpcOpenEventHandle: { does: "create", what: "event", imported: true },
  ...each("cuStreamCreate cuStreamCreateWithPriority", { does: "create", what: "stream", flags: 1 }),
  ...each("cuEventDestroy cuStreamDestroy", { does: "destroy" }),
  ...each("cuMemAlloc cuMemAllocPitch cuMemAllocAsync cuMemAllocFromPoolAsync", {
    does: "allocate",
    memory: "device",
    target: 0,
  }),
  ...each("cuMemAllocHost cuMemHostAlloc", { does: "allocate", memory: "pinned", target: 0 }),
  cuMemHostRegister: { does: "allocate", memory: "pinned", target: 0, existing: true },
  cuMemAllocManaged: { does: "allocate", memory: "managed", target: 0 },
  ...each("cuMemFree cuMemFreeHost cuArrayDestroy cuMemHostUnregister", { does: "release", target: 0, waits: true }),
  ...each("cuMemHostGetDevicePointer cuModuleGetFunction cuLibraryGetKernel cuKernelGetFunction cuLibraryGetModule", {
    does: "alias",
    source: 1,
  }),
  ...each("cuModuleGetGlobal cuLibraryGetGlobal", { does: "symbol-address", module: 2, symbol: 3 }),
  ...each(
    "cuModuleLoad cuModuleLoadData cuModuleLoadDataEx cuModuleLoadFatBinary cuLibraryLoadData cuLibraryLoadFromFile",
    { does: "load-module" },
  ),
  ...each("cuCtxSetCurrent cuCtxPushCurrent", { does: "set-device", device: 0 }),
  ...each("cuEventElapsedTime cuGetErrorString cuGetErrorName", { does: "nothing" }),
};

const CUDA_ONLY: Table = {
  cudaLibraryGetGlobal: { does: "symbol-address", module: 2, symbol: 3 },
  cudaLibraryGetKernel: { does: "alias", source: 1 },
  make_cudaPitchedPtr: { does: "identity" },
};

const HIP_ONLY: Table = {
  hipLaunchKernelGGL: { does: "launch", kernel: 0, grid: 1, stream: 4, rest: 5 },
  hipExtLaunchKernelGGL: { does: "launch", kernel: 0, grid: 1, stream: 4, rest: 8, events: [5, 6] },
  hipExtLaunchKernel: { does: "launch", kernel: 0, grid: 1, packed: 3, stream: 5, events: [6, 7] },
  ...each("hipExtModuleLaunchKernel hipHccModuleLaunchKernel", {
    does: "launch",
    kernel: 0,
    stream: 8,
    packed: 9,
    events: [11, 12],
  }),
  ...each("hipModuleLaunchKernel hipModuleLaunchCooperativeKernel", {
    does: "launch",
    kernel: 0,
    stream: 8,
    packed: 9,
  }),
  hipMemcpyWithStream: { does: "copy", ...linear(3), stream: 4, blocking: true },
  // The driver's structured copies, whose own names HIP gives to the runtime's.
  ...copies("hipMemcpyParam2D hipDrvMemcpy3D", PACKED, 1),
  hipDrvMemcpy2DUnaligned: { does: "copy", ...PACKED, blocking: true },
  ...each("hipHostMalloc hipExtHostAlloc", { does: "allocate", memory: "pinned", target: 0 }),
  hipHostFree: { does: "release", target: 0, waits: true },
  hipExtStreamCreateWithCUMask: { does: "create", what: "stream" },
  ...each("HIP_SYMBOL HIP_KERNEL_NAME make_hipPitchedPtr", { does: "identity" }),
};

function spelled(table: Table, dialect: Dialect, prefix?: RegExp): Table {
  return Object.fromEntries(
    Object.entries(table).map(([name, row]) => [prefix ? name.replace(prefix, "hip") : name, { ...row, dialect }]),
  );
}

/** Where a driver and a runtime function would share a HIP name, HIP follows the runtime. */
export const GPU: Table = {
  ...spelled(DRIVER, "hip", /^cu/),
  ...spelled(RUNTIME, "hip", /^cuda/),
  ...spelled(HIP_ONLY, "hip"),
  ...spelled({ ...RUNTIME, ...CUDA_ONLY }, "cuda"),
  ...spelled(DRIVER, "driver"),
};

const ATOMICS = "Add Sub Exch Min Max Inc Dec CAS And Or Xor";
const HIP_ATOMICS =
  "store exchange compare_exchange_weak compare_exchange_strong fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max";

export const DEVICE_ATOMICS: Table = {
  ...each(ATOMICS.replace(/\w+/g, "atomic$&"), { does: "atomic", scope: "device" }),
  ...each(ATOMICS.replace(/\w+/g, "atomic$&_block"), { does: "atomic", scope: "block" }),
  ...each(ATOMICS.replace(/\w+/g, "atomic$&_system"), { does: "atomic", scope: "system" }),
  ...each("Add Min Max".replace(/\w+/g, "safeAtomic$& unsafeAtomic$&"), { does: "atomic", scope: "device" }),
  ...each(HIP_ATOMICS.replace(/\w+/g, "__hip_atomic_$&"), { does: "atomic", scope: "given" }),
  __hip_atomic_load: { does: "atomic", scope: "given", loads: true },
};

/** The scopes that `__hip_atomic_*` can be given. To stay quiet, one that cannot be read is the system's. */
export const HIP_SCOPES: ReadonlyMap<string, "thread" | "block" | "device"> = new Map([
  ["__HIP_MEMORY_SCOPE_SINGLETHREAD", "thread"],
  ["__HIP_MEMORY_SCOPE_WAVEFRONT", "block"],
  ["__HIP_MEMORY_SCOPE_WORKGROUP", "block"],
  ["__HIP_MEMORY_SCOPE_AGENT", "device"],
]);
/** AMD's headers have no `_system` form of these. */
export const DEVICE_ONLY_IN_HIP = ["atomicInc", "atomicDec"];

/** Field names in the structures that the 2-D and 3-D copies take. */
export const PACKED_COPY = {
  hostTarget: ["dstHost"],
  hostSource: ["srcHost"],
  target: ["dstDevice", "dstPtr", "dstArray", "dst"],
  source: ["srcDevice", "srcPtr", "srcArray"],
  targetPosition: ["dstPos", "dstXInBytes", "dstY", "dstZ"],
  sourcePosition: ["srcPos", "srcXInBytes", "srcY", "srcZ"],
  kind: ["kind"],
} as const;

/** The stream in a launch configuration: its field names, and its position in the runtime's structure. */
export const LAUNCH_STREAM = { fields: ["stream", "hStream"], position: 3 } as const;

/** The fields of a launch attribute that hold an event for the launch to record. */
export const LAUNCH_EVENT = /^(programmatic|launchCompletion)Event$/;

/** The numbers in `float4`, `cuComplex` and their like, whose definitions are not in the workspace. */
export const VECTOR_COMPONENT = /^[xyzw]$/;

export const DEFAULT_STREAM = 0;
export const LEGACY_STREAM = 1;
export const PER_THREAD_STREAM = 2;
export const NON_BLOCKING_FLAG = 1;
export const INTERPROCESS_FLAG = 4;
export const NOT_READY = 600;
export const HOST_TO_HOST = 0;
const ON_DEVICE_WITHOUT_COMPUTE_UNITS = 1024;
export const PER_THREAD_MACROS = ["CUDA_API_PER_THREAD_DEFAULT_STREAM", "HIP_API_PER_THREAD_DEFAULT_STREAM"];

const VALUES: readonly (readonly [number, string])[] = [
  [0, "cudaSuccess CUDA_SUCCESS hipSuccess cudaStreamDefault CU_STREAM_DEFAULT hipStreamDefault"],
  [0, "cudaEventDefault CU_EVENT_DEFAULT hipEventDefault"],
  [1, "cudaEventBlockingSync CU_EVENT_BLOCKING_SYNC hipEventBlockingSync"],
  [2, "cudaEventDisableTiming CU_EVENT_DISABLE_TIMING hipEventDisableTiming"],
  [INTERPROCESS_FLAG, "cudaEventInterprocess CU_EVENT_INTERPROCESS hipEventInterprocess"],
  [NON_BLOCKING_FLAG, "cudaStreamNonBlocking CU_STREAM_NON_BLOCKING hipStreamNonBlocking"],
  [LEGACY_STREAM, "cudaStreamLegacy CU_STREAM_LEGACY hipStreamLegacy"],
  [PER_THREAD_STREAM, "cudaStreamPerThread CU_STREAM_PER_THREAD hipStreamPerThread"],
  [DEFAULT_STREAM, "cuda_stream_default"],
  [LEGACY_STREAM, "cuda_stream_legacy"],
  [PER_THREAD_STREAM, "cuda_stream_per_thread"],
  [NOT_READY, "cudaErrorNotReady CUDA_ERROR_NOT_READY hipErrorNotReady"],
  [HOST_TO_HOST, "cudaMemcpyHostToHost hipMemcpyHostToHost"],
  [ON_DEVICE_WITHOUT_COMPUTE_UNITS, "hipMemcpyDeviceToDeviceNoCU"],
  [1, "cudaMemcpyHostToDevice hipMemcpyHostToDevice cudaMemcpySrcAccessOrderStream CU_MEMCPY_SRC_ACCESS_ORDER_STREAM"],
  [2, "cudaMemcpyDeviceToHost hipMemcpyDeviceToHost"],
  [2, "cudaMemcpySrcAccessOrderDuringApiCall CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL"],
  [3, "cudaMemcpyDeviceToDevice hipMemcpyDeviceToDevice cudaMemcpySrcAccessOrderAny CU_MEMCPY_SRC_ACCESS_ORDER_ANY"],
];

export const GPU_CONSTANTS: ReadonlyMap<string, number> = new Map(
  VALUES.flatMap(([value, names]) => names.split(" ").map((name) => [name, value] as const)),
);

/** By the value of `cudaMemcpyKind`. */
export const DIRECTIONS: Readonly<Record<number, Direction>> = {
  [HOST_TO_HOST]: "unknown",
  1: "to-device",
  2: "to-host",
  3: "on-device",
  [ON_DEVICE_WITHOUT_COMPUTE_UNITS]: "on-device",
};

/** The `srcAccessOrder` of a batch copy whose sources are read before the call returns. */
export const READ_DURING_CALL = 2;

function anyOf(...patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

export const MODULE_TYPE = /^(CUmodule|CUlibrary|hipModule_t)$/;
export const STREAM_TYPE = anyOf(/^(cudaStream_t|CUstream|hipStream_t|CUstream_st|ihipStream_t)$/, STREAM_CLASS);
export const EVENT_TYPE = /^(cudaEvent_t|CUevent|hipEvent_t)$/;
export const HANDLE_TYPE = anyOf(
  /^((cuda|hip)(Event|Stream|Module|Function|Deviceptr|Graph|GraphExec)_t|CU(event|stream|module|function|deviceptr|library|kernel))$/,
  LIBRARY_HANDLE_TYPE,
);
/** Functions of the GPU vendors' libraries, which work in stream order. */
export const GPU_LIBRARY_CALL = /^(cu|hip|nccl)[a-z]*[A-Z]/;
/** Functions without a row that are given a stream and are known not to wait: the runtime's, profilers', and policies. */
export const NEVER_WAITS =
  /^((cuda|cu|hip)(Stream|Event|Graph|Mem)[A-Z]\w*|(nvtx|roctx)\w+|on|exec_policy(_nosync)?|is_default)$/;
export const CURRENT_DEVICE = /^((cuda|hip)GetDevice|cuCtxGet(Device|Current))$/;
export const PUSH_CONTEXT = "cuCtxPushCurrent";
export const POP_CONTEXT = "cuCtxPopCurrent";
/** These take a kernel without regard to its parameters. */
export const KERNEL_QUERY = /^(cuda|hip)(Func(Set|Get)|Occupancy)/;
export const DEVICE_SYMBOL = ["__constant__", "__device__", "__managed__"];
