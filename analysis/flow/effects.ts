/** The few things that code can do, as far as the rules care. Streams, queues, events and locks are values. */
import type { Dialect, Direction, MemoryKind } from "../apis/rows";
import type { FunctionFact } from "../facts/outline";
import type { Span } from "../facts/span";
import type { Node } from "./graph";
import type { Path, Value } from "./values";

/** Work that is put on a stream or a SYCL queue. */
interface Enqueued {
  readonly dialect: Dialect;
  readonly stream: Value;
  /** SYCL: the event that the command returns, and the events that it depends on. */
  readonly completion?: Value;
  readonly after?: readonly Value[];
  /** It is added to a graph, and runs only when that is launched. */
  readonly captured?: boolean;
  /** The library function that enqueues it. */
  readonly library?: string;
  /** It is a node of the graph that is launched here. */
  readonly inGraph?: boolean;
  /** The stream is whichever a library's handle was given outside the flow. It may be any other. */
  readonly streamUnknown?: boolean;
}

/** The memory that a piece of work uses. */
export interface Touches {
  readonly reads: readonly Value[];
  readonly writes: readonly Value[];
}

export interface Copy extends Enqueued {
  readonly kind: "copy";
  readonly target: Value;
  /** The memory that is read; absent for a fill. */
  readonly source?: Value;
  /** What is written: the contents of the source where they are known, or the fill value. */
  readonly data: Value;
  readonly bytes?: Value;
  /** Present when the target is a device symbol given by name. */
  readonly symbolOffset?: Value;
  readonly direction: Direction;
  /** The host waits for it. */
  readonly blocking: boolean;
  /** The source has been read when the call returns. */
  readonly staged?: boolean;
  /** The source is read in stream order even if it is pageable. */
  readonly unstaged?: boolean;
  /** The call's error code, which is 0 on any path where the copy happened. */
  readonly status?: Value;
}

export interface Launch extends Enqueued {
  readonly kind: "launch";
  /** A function, a handle, or the functors given to an algorithm. */
  readonly kernel: Value;
  readonly args: readonly Value[];
  readonly grid?: Value;
  readonly block?: Value;
  readonly sharedBytes?: Value;
  /** The declaration of a kernel whose body is not in the workspace. */
  readonly prototype?: FunctionFact;
  /** It is a function that the host runs in stream order. */
  readonly onHost?: boolean;
  readonly blocking?: boolean;
  /** What a library's row says that it uses, beside what its functors do. */
  readonly touches?: Touches;
  /** Memory that a library fills and reads again within this one call. */
  readonly workArea?: Value;
  /** No row says which memory it uses, so `touches` goes by the types of its arguments. */
  readonly guessed?: boolean;
  /** It gives the memory that it writes back to a pool, in stream order. */
  readonly frees?: boolean;
  /** What the fields of local objects and the captures of lambdas among its operands hold, by `partKey`. */
  readonly parts?: ReadonlyMap<string, Value>;
}

/** A value is set on a library's handle or on a kernel, and stays for later calls. */
export interface Configure {
  readonly kind: "configure";
  readonly object: Value;
  /** "stream", "workspace", "math mode", "pointer mode", "argument 2", or the name of a kernel's attribute. */
  readonly setting: string;
  readonly value: Value;
  /** It is a limit, so a larger value serves every user of a smaller one. */
  readonly raises?: boolean;
}

/** An MPI call, which uses memory from the host's side and knows nothing of streams. */
export interface Message extends Touches {
  readonly kind: "message";
  readonly name: string;
  /** Present if the call returns at once: the memory is in use until this request is completed. */
  readonly request?: Value;
}

/** A SYCL barrier is a record too. */
export interface Record extends Enqueued {
  readonly kind: "record";
  readonly event: Value;
}

export interface Wait {
  readonly kind: "wait";
  readonly dialect: Dialect;
  /** "handle" is a SYCL queue or event whose type is not known. */
  readonly on: "event" | "stream" | "handle" | "device";
  readonly target?: Value;
  /** The stream that waits; absent when the host does. */
  readonly by?: Value;
  /** For a query, which returns at once: its result. */
  readonly poll?: Value;
  /** It is a side effect of freeing memory, not something that the author wrote to order work. */
  readonly incidental?: boolean;
}

export interface Create {
  readonly kind: "create";
  readonly dialect: Dialect;
  readonly what: "event" | "stream" | "module" | "handle";
  readonly target: Value;
  /** A stream that does not wait for the default stream. Absent where the flags cannot be read. */
  readonly nonBlocking?: boolean;
  /** A SYCL queue that runs its commands one after the other. */
  readonly inOrder?: boolean;
  /** An event that another process may record. */
  readonly foreign?: boolean;
}

export type Relation = "==" | "!=" | ">=" | "<=";

/** Control passes only if `subject relation value` holds. */
export interface Assume {
  readonly kind: "assume";
  readonly subject: Value;
  readonly relation: Relation;
  readonly value: number;
}

export interface Assign {
  readonly kind: "assign";
  readonly target: Path;
  readonly value: Value;
  /** The target is a variable whose later reads give `value`, so the flow does not lose sight of it. */
  readonly bound: boolean;
  /** It adds to a container. */
  readonly inserts?: boolean;
}

/** A call that was not followed: the callee is outside the workspace, or does nothing that the rules care about. */
export interface OpaqueCall {
  readonly kind: "call";
  readonly name: string;
  readonly args: readonly Value[];
  readonly receiver?: Value;
  readonly callee?: FunctionFact;
  /** It was worth following, but a limit was reached. It may have done anything. */
  readonly cut?: boolean;
}

export type AtomicScope = "thread" | "block" | "device" | "system" | "host";

/** Where the type of an `atomic` or `atomic_ref` names its scope, and the declaration that holds that type. */
export interface ScopeName {
  readonly at: Span;
  readonly declaration?: Span;
}

export type Effect =
  | Copy
  | Launch
  | Record
  | Wait
  | Create
  | Assume
  | Assign
  | OpaqueCall
  | Configure
  | Message
  /** A call that depends on what was set on a handle or an OpenCL kernel. A launch uses its kernel without one. */
  | { readonly kind: "use"; readonly object: Value }
  /** The host waits for an MPI request, or with `all`, for an array of them. */
  | { readonly kind: "complete"; readonly requests: Value; readonly all: boolean }
  | { readonly kind: "capture"; readonly stream: Value; readonly begins: boolean }
  | { readonly kind: "destroy"; readonly target: Value }
  /** `pooled` memory goes back to a pool without a wait when its owner ends. */
  | {
      readonly kind: "allocate";
      readonly target: Value;
      readonly memory: MemoryKind;
      readonly registered?: boolean;
      readonly pooled?: boolean;
    }
  /** "usm" is `sycl::free`; "scope" is the end of a variable's life; "discard" empties or reallocates a container. */
  | { readonly kind: "release"; readonly target: Value; readonly how: "free" | "usm" | "scope" | "discard" }
  /** Host memory. Plain accesses appear only for the buffers that a flow is asked to watch. */
  | { readonly kind: "read"; readonly target: Value }
  | { readonly kind: "write"; readonly target: Value; readonly data: Value }
  | {
      readonly kind: "atomic";
      readonly target: Value;
      readonly scope: AtomicScope;
      readonly named?: ScopeName;
      readonly loads?: boolean;
    }
  | { readonly kind: "lock"; readonly mutex: Value; readonly shared: boolean }
  | { readonly kind: "unlock"; readonly mutex: Value }
  | { readonly kind: "set-device"; readonly device: Value }
  /** The nodes up to the end of the spawned code follow, marked with this node as their `thread`. `index` differs for each of many. */
  | { readonly kind: "spawn"; readonly many: boolean; readonly index?: Value }
  /** It ends the threads of these "spawn" nodes; `undefined` if which ones cannot be told. */
  | { readonly kind: "join"; readonly threads?: readonly Node[] }
  /** The start of each turn of a loop, with the condition that was tested before it. */
  | { readonly kind: "turn"; readonly test?: Value }
  | { readonly kind: "pass" };
