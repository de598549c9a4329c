/** The few things that code can do, as far as the rules care. Streams, queues, events and locks are values. */
import type { Dialect, Direction, MemoryKind } from "../apis/rows";
import type { FunctionFact } from "../facts/outline";
import type { Span } from "../facts/span";
import type { Path, Value } from "./values";

/** Work that is put on a stream or a SYCL queue. */
interface Enqueued {
  readonly dialect: Dialect;
  readonly stream: Value;
  /** SYCL: the event that the command returns, and the events that it depends on. */
  readonly completion?: Value;
  readonly after?: readonly Value[];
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
  /** It is added to a graph, and runs only when that is launched. */
  readonly captured?: boolean;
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
  /** It is a function that the host runs in stream order. */
  readonly onHost?: boolean;
  readonly blocking?: boolean;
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
  readonly what: "event" | "stream" | "module";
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
  | { readonly kind: "destroy"; readonly target: Value }
  | { readonly kind: "allocate"; readonly target: Value; readonly memory: MemoryKind; readonly registered?: boolean }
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
  /** The nodes up to the end of the spawned code follow, marked with this node as their `thread`. */
  | { readonly kind: "spawn"; readonly many: boolean }
  | { readonly kind: "join" }
  /** The start of each turn of a loop. */
  | { readonly kind: "turn" }
  | { readonly kind: "pass" };
