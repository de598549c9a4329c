/** The C and C++ standard libraries, pthreads, Win32, OpenMP and TBB. */
import { each, type Row, type Table } from "./rows";

const SYNC = "add sub or and xor nand";

export const HOST: Table = {
  ...each(
    "pthread_mutex_lock pthread_spin_lock pthread_rwlock_wrlock mtx_lock sem_wait omp_set_lock omp_set_nest_lock EnterCriticalSection AcquireSRWLockExclusive",
    { does: "lock", mutex: 0 },
  ),
  ...each(
    "pthread_mutex_trylock pthread_mutex_timedlock pthread_spin_trylock mtx_trylock sem_trywait omp_test_lock TryEnterCriticalSection",
    { does: "lock", mutex: 0, tries: true },
  ),
  ...each("pthread_rwlock_rdlock AcquireSRWLockShared", { does: "lock", mutex: 0, shared: true }),
  ...each(
    "pthread_mutex_unlock pthread_spin_unlock pthread_rwlock_unlock mtx_unlock sem_post omp_unset_lock omp_unset_nest_lock LeaveCriticalSection ReleaseSRWLockExclusive ReleaseSRWLockShared",
    { does: "unlock", mutex: 0 },
  ),
  pthread_create: { does: "spawn", thread: 0, callable: 2 },
  ...each("CreateThread _beginthreadex", { does: "spawn", callable: 2 }),
  __sync_lock_release: { does: "unlock", mutex: 0 },
  thrd_create: { does: "spawn", thread: 0, callable: 1 },
  ...each("pthread_join thrd_join", { does: "join" }),
  ...each("pthread_once call_once InitOnceExecuteOnce", { does: "once", callable: 1 }),
  ...each(SYNC.replace(/\w+/g, "__sync_fetch_and_$& __sync_$&_and_fetch __atomic_fetch_$& __atomic_$&_fetch"), {
    does: "atomic",
    scope: "host",
  }),
  ...each(
    "__sync_lock_test_and_set __sync_val_compare_and_swap __sync_bool_compare_and_swap __atomic_exchange_n __atomic_compare_exchange_n atomic_fetch_add atomic_fetch_sub atomic_fetch_add_explicit atomic_fetch_sub_explicit InterlockedIncrement InterlockedDecrement InterlockedAdd InterlockedExchangeAdd",
    { does: "atomic", scope: "host" },
  ),
  ...each("malloc calloc aligned_alloc _aligned_malloc memalign valloc _mm_malloc", {
    does: "allocate",
    memory: "heap",
  }),
  posix_memalign: { does: "allocate", memory: "heap", target: 0 },
  ...each("free _aligned_free _mm_free munmap realloc", { does: "release", target: 0 }),
  ...each("memcpy memmove strcpy strncpy", { does: "access", writes: 0, reads: [1] }),
  ...each("memset bzero sprintf snprintf", { does: "access", writes: 0 }),
  ...each("fread fgets", { does: "access", writes: 0, reads: [], input: true }),
  ...each("pread recv", { does: "access", writes: 1, reads: [], input: true }),
  ...each("fwrite memcmp strlen strcmp puts fputs", { does: "access" }),
  ...each("exit _exit _Exit abort __builtin_trap __builtin_unreachable longjmp pthread_exit", { does: "stop" }),
  ...each("printf fprintf assert static_assert", { does: "nothing" }),
  ...each("__builtin_expect __builtin_assume_aligned", { does: "identity" }),
};

/** SYCL's allocators, which their queue argument finds even without the namespace. */
const USM: Table = {
  ...each("malloc_device aligned_alloc_device", { does: "allocate", memory: "device" }),
  ...each("malloc_host aligned_alloc_host", { does: "allocate", memory: "pinned" }),
  ...each("malloc_shared aligned_alloc_shared", { does: "allocate", memory: "managed" }),
};

/** Names that are too common to mean anything outside their namespace. */
export const SCOPED: Readonly<Record<string, Table>> = {
  std: {
    lock: { does: "lock" },
    ...each("thread jthread async", { does: "spawn" }),
    ...each(
      "move forward ref cref addressof as_const launder assume_aligned bit_cast mem_fn begin cbegin data to_address",
      {
        does: "identity",
      },
    ),
    ...each("fill fill_n iota generate generate_n sort reverse shuffle", { does: "access", writes: 0, reads: [] }),
    ...each("copy copy_n transform", { does: "access", writes: 2, reads: [0] }),
    ...each("accumulate reduce equal max_element min_element count count_if find all_of any_of inner_product", {
      does: "access",
    }),
    ...each("for_each for_each_n", { does: "each" }),
    ...each("invoke apply", { does: "invoke" }),
    swap: { does: "swap" },
    terminate: { does: "stop" },
  },
  tbb: each("parallel_for parallel_for_each parallel_reduce parallel_invoke", { does: "spawn", many: true }),
  boost: { thread: { does: "spawn" } },
  thrust: {
    raw_pointer_cast: { does: "identity", device: false },
    device_pointer_cast: { does: "identity", device: true },
  },
  sycl: {
    // Whether it blocks is unspecified, so it is no wait.
    free: { does: "release", target: 0, dialect: "sycl" },
    ...USM,
    // A kind that cannot be read is taken for device memory, about which the rules say least.
    ...each("malloc aligned_alloc", { does: "allocate", memory: "device", usm: true }),
  },
};

/** Functions of the global namespace that a workspace is just as likely to define for itself. */
export const IF_UNDEFINED: Table = {
  read: { does: "access", writes: 1, reads: [], input: true },
  write: { does: "access", reads: [1] },
  ...each("thread async", { does: "spawn" }),
  swap: { does: "swap" },
  ...USM,
};

/** What the name of a function outside the workspace says that it does to a mutex: `uv_mutex_lock`, `Unlock`. */
export function lockingByName(name: string): "lock" | "unlock" | undefined {
  if (/init|create|new|make|alloc|destroy|delete|free/i.test(name)) return undefined;
  if (/(^|_)(unlock|UNLOCK)$|Unlock$/.test(name)) return "unlock";
  return /(^|_)(lock|LOCK)$|(?<!Try|Read|Reader|Un)Lock$/.test(name) && !/(try|read)_lock$/i.test(name)
    ? "lock"
    : undefined;
}

/** The name of a function outside the workspace that waits for the stream or the event that it is given. */
export const WAITS_FOR_OPERAND = /^(?!.*async)(.*(sync(?!ed)|wait|finish|drain|fence|barrier|until_?done))/i;
/** The name of one that waits for the device, whatever numbers it is given. Memory fences are not among them. */
export const WAITS_FOR_ALL =
  /^(?!__|.*async)(fence$|.*(synchroni[sz]e|wait|finish|drain|(device|gpu|cuda|stream)_?sync))/i;
/** A macro that is defined in few builds, whatever else they define. */
export const DIAGNOSTIC_BUILD = /DEBUG|DBG|VERBOSE|PROFIL|TIMING|TRACE/i;
/** A function outside the workspace that gives another object each time, even for the same arguments. */
export const GIVES_ANOTHER = /alloc(?!ator)|^new|create|acquire|borrow|clone|^take|^pop/i;
/** What checking wrappers are given beside their operands. */
export const SOURCE_POSITION = /^__(FILE|LINE|FUNCTION|PRETTY_FUNCTION|func)__$/;
/** The name of one that only keeps a pointer, counts with it, or looks it up. */
export const KEEPS_POINTER =
  /^(make_\w+|from_\w+|\w*(wrap|view)\w*|distance|next|prev|advance|min|max|tie|exchange|bind|forward_as_tuple|find|count|contains|at|erase|(try_)?emplace\w*)$/i;

/** Atomic operations that take a spin lock when a loop repeats them. */
export const SPINS = /^(exchange|compare_exchange_\w+|__sync_lock_test_and_set|__atomic_exchange_n)$/;

export const INPUT_STREAM_TYPE = /^(i?f|i|io|i?string)stream$/;
/** What `read` does on one of those. */
export const STREAM_READ: Row = { does: "access", writes: 0, reads: [], input: true };

export const GUARD_TYPE = /^(lock_guard|unique_lock|scoped_lock|shared_lock)$/;
export const SHARED_GUARD_TYPE = "shared_lock";
/** Objects that give each thread a value of its own. */
export const PER_THREAD_TYPE = /^(thread_specific_ptr|enumerable_thread_specific|combinable|ThreadLocal)$/;
export const THREAD_TYPE = /^(thread|jthread|task_group|pthread_t)$/;
/** Every map has these, so they say nothing about which one. */
export const PAIR_FIELD = /^(first|second)$/;
export const MAKES_TUPLE = /^(make_pair|make_tuple|forward_as_tuple)$/;
export const FUTURE_TYPE = /^(shared_)?future$/;
/** What waits for its thread when its life ends. */
export const JOINS_ITSELF = /^(jthread|async|future)$/;
/** The methods of a thread, a future or a pool that wait for it. */
export const ENDS_THREADS = /^(join|get|wait|join_all|wait_for_(all|tasks))$/;
export const DEFERRED = /launch::deferred$/;
export const EXECUTION_POLICY = /execution::(un)?(seq|par|par_unseq)$/;
export const SMART_POINTER_TYPE = /^(unique_ptr|shared_ptr|optional|reference_wrapper)$/;
/** These point into memory that something else owns. */
export const VIEW_TYPE = /^(span|mdspan|string_view)$/;
export const CONTAINER_TYPE =
  /^(vector|array|deque|list|queue|stack|span|map|unordered_map|set|string|valarray|host_vector|universal_vector|universal_host_pinned_vector)$/;
export const REMOVES_ELEMENT = /^(pop|erase)/;
export const ARITHMETIC_TYPE =
  /^(bool|_Bool|char|short|int|long|float|double|signed|unsigned|s?size_t|ptrdiff_t|u?int\d*(_t)?|(cuda|hip)Error(_t)?|CUresult)( |$)/;
/** Vendor and standard namespaces: nothing in them is looked for in the workspace. */
export const LIBRARY_SCOPE = /^(std|thrust|cub|hipcub|rocprim|sycl|cl|tbb|boost|cooperative_groups)$/;

/** What a method of a class outside the workspace does to its object. */
export type MethodRole =
  | "lock"
  | "try-lock"
  | "lock-shared"
  | "unlock"
  | "self"
  | "element"
  | "insert"
  | "discard"
  | "load"
  | "store"
  | "update"
  | "observe";

const METHOD_ROLES: readonly (readonly [MethodRole, string])[] = [
  ["lock", "lock acquire"],
  ["try-lock", "try_lock try_lock_for try_lock_until"],
  ["lock-shared", "lock_shared"],
  ["unlock", "unlock unlock_shared"],
  ["self", "get data begin cbegin c_str value has_value"],
  ["element", "at front back top"],
  ["insert", "push_back emplace_back push emplace push_front insert"],
  ["discard", "clear resize reset assign reserve shrink_to_fit"],
  ["load", "load"],
  ["store", "store"],
  [
    "update",
    "fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max exchange compare_exchange_weak compare_exchange_strong test_and_set",
  ],
  ["observe", "size empty end cend capacity length"],
];

export const METHODS: ReadonlyMap<string, MethodRole> = new Map(
  METHOD_ROLES.flatMap(([role, names]) => names.split(" ").map((name) => [name, role] as const)),
);

/** Waits on a condition, which give a lock up: methods that take its guard first, functions that take it second. */
export const CONDITION_METHOD = /^wait(_for|_until)?$/;
export const CONDITION_FUNCTION = /^(pthread_cond|cnd)_(timed)?wait$/;

/** Calls whose result differs from thread to thread. */
export const THREAD_IDENTITY = /^(omp_get_thread_num|pthread_self|get_id|gettid|GetCurrentThreadId)$/;
