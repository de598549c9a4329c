/** The classes of PyTorch, RMM, libcu++ and Thrust that stand for a stream, an event or memory. */
import type { MemoryKind } from "./rows";

/** Each is the stream that it is made from. */
export const STREAM_CLASS = /^(CUDAStream|HIPStream(MasqueradingAsCUDA)?|cuda_stream(_view)?|stream_ref)$/;
export const OWNING_STREAM_CLASS = "cuda_stream";
export const EVENT_CLASSES = ["CUDAEvent", "HIPEvent"];
export const EVENT_CLASS = new RegExp(`^(${EVENT_CLASSES.join("|")})$`);
export const STREAM_GUARD = /^(Optional)?(CUDA|HIP)StreamGuard(MasqueradingAsCUDA)?$/;
export const DEVICE_GUARD = /^(Optional)?(CUDA|HIP)Guard(MasqueradingAsCUDA)?$/;

export type HandleMethod = "self" | "wait" | "poll" | "record" | "block";

function roles<R>(rows: readonly (readonly [R, string])[]): ReadonlyMap<string, R> {
  return new Map(rows.flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)));
}

export const HANDLE_METHODS = roles<HandleMethod>([
  ["self", "stream value get view unwrap event"],
  ["wait", "synchronize synchronize_no_throw sync wait"],
  ["poll", "query ready is_done"],
  ["record", "record recordOnce"],
  ["block", "block"],
]);

/** Containers, by the memory that they own. */
export const OWNERS = roles<MemoryKind>([
  ["device", "device_vector device_uvector device_buffer device_scalar"],
  ["managed", "universal_vector"],
]);
/** These allocate and free in the order of the stream that they are given. */
export const STREAM_ORDERED_OWNER = /^device_(uvector|buffer|scalar)$/;
/** Their elements are reached from the host by a blocking copy on the default stream. */
export const THRUST_MEMORY = /^device_(vector|ptr)$/;
export const OWNER_METHODS = roles<"memory" | "fetch" | "set">([
  ["memory", "data begin cbegin get"],
  ["fetch", "element front_element back_element value front back"],
  ["set", "set_element_async set_element_to_zero_async set_value_async set_value_to_zero_async"],
]);

/** Allocators, containers and memory resources that hand out memory which the host and the GPU both use. */
export function hostMemoryOf(typeName: string): "pinned" | "managed" | undefined {
  if (/^(universal_host_)?pinned_(host_)?(allocator|vector|memory_resource|memory_pool(_ref)?)$/.test(typeName))
    return "pinned";
  return /^(universal_(allocator|vector)|managed_(allocator|memory_(resource|pool(_ref)?)))$/.test(typeName)
    ? "managed"
    : undefined;
}

/** A memory resource whose `deallocate` does not wait for the GPU. */
export const POOL_TYPE = /_memory_pool(_ref)?$/;

/** The words that bring such memory into a function without an allocator's row. */
export const HOST_MEMORY_WORDS = [
  "pinned_memory",
  "pin_memory",
  "kCPU",
  "universal_vector",
  "allocate_sync",
  "malloc_shared",
  "malloc_host",
];

export const TORCH_SCOPE = /^(at|torch|c10)$/;
/** PyTorch's classes for any kind of device, and CUDA's, which work the same way. */
export const TORCH_CLASSES = new Map([
  ["Event", "CUDAEvent"],
  ["Stream", "CUDAStream"],
]);
/** The words by which a project changes the current stream, or lets PyTorch call it under any. */
export const OPENS_CURRENT_STREAM =
  "CUDAStreamGuard OptionalCUDAStreamGuard CUDAMultiStreamGuard StreamGuard setCurrentCUDAStream TORCH_LIBRARY TORCH_LIBRARY_IMPL RegisterOperators".split(
    " ",
  );
export const TORCH_FUNCTIONS = roles<
  "current" | "set" | "default" | "pool" | "external" | "handle" | "wait" | "empty" | "filled" | "view"
>([
  ["current", "getCurrentCUDAStream getCurrentHIPStream getCurrentHIPStreamMasqueradingAsCUDA"],
  ["set", "setCurrentCUDAStream setCurrentHIPStream"],
  ["default", "getDefaultCUDAStream getDefaultHIPStream"],
  ["pool", "getStreamFromPool"],
  ["external", "getStreamFromExternal"],
  ["handle", "getCurrentCUDABlasHandle getCurrentCUDASparseHandle getCurrentCUDASolverDnHandle getCudnnHandle"],
  ["wait", "synchronize device_synchronize"],
  ["empty", "empty empty_like empty_strided"],
  ["filled", "zeros ones full zeros_like ones_like full_like arange rand randn"],
  ["view", "from_blob"],
]);

export const TENSOR_METHODS = roles<
  "pointer" | "view" | "fetch" | "move" | "pin" | "copy" | "empty" | "filled" | "compute"
>([
  [
    "pointer",
    "data_ptr mutable_data_ptr const_data_ptr data accessor packed_accessor packed_accessor32 packed_accessor64",
  ],
  ["view", "contiguous view view_as reshape detach squeeze unsqueeze flatten t transpose permute expand"],
  ["fetch", "item cpu"],
  ["move", "to"],
  ["pin", "pin_memory"],
  ["copy", "copy_"],
  ["empty", "new_empty"],
  ["filled", "new_zeros new_ones new_full"],
  ["compute", "clone sum mean max min abs add sub mul div matmul mm bmm cumsum sort argsort index_select softmax"],
]);
/** No other library has methods of these names, so they count even when the object's type is unknown. */
export const UNMISTAKABLY_TENSOR = /^((mutable_|const_)?data_ptr|packed_accessor\d*|pin_memory|copy_|zero_|fill_)$/;
/** Functions of those namespaces that are given tensors and put nothing on a stream. */
export const NO_TENSOR_WORK = /^[A-Z]|^(is|get|check|has|device|make|to[A-Z]|elementSize|size|numel|stride|scalar)/;

/** Words by which a function may order work through these classes. */
export const CLASS_WORD =
  /^((CUDA|HIP)(Stream|Event)|(get|set)Current(CUDA|HIP)Stream|(CUDA|HIP)StreamGuard|cuda_stream(_view)?|stream_ref|device_(uvector|scalar)|pin(ned)?_memory|mkl|setArg|enqueueNDRangeKernel)$/;
