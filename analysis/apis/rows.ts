/** What a library function does, as data. Numbers are argument positions, from 0. */
export type Dialect = "cuda" | "driver" | "hip" | "sycl";
export type Direction = "to-device" | "to-host" | "on-device" | "unknown";
export type MemoryKind = "device" | "pinned" | "managed" | "heap";

export interface CopyRow {
  readonly does: "copy";
  readonly target: number;
  /** For a fill, the value. */
  readonly source: number;
  readonly bytes?: number;
  /** Absent on a call that uses the default stream. The argument itself may be left out too. */
  readonly stream?: number;
  /** A fixed direction, or the position of the argument that names it. */
  readonly direction: Direction | number;
  /** An optional argument that may turn a fixed direction into a copy within the device. */
  readonly kind?: number;
  /** It is the form without `Async`. Between two places on the device, it still returns at once. */
  readonly blocking?: boolean;
  readonly fill?: boolean;
  /** It is a fill without `Async`, which blocks the host if its target is pinned or managed. */
  readonly blocksOnHostMemory?: boolean;
  /** The target is a device symbol, given by name, and this argument is the offset into it. */
  readonly symbolOffset?: number;
  /** The operands are fields of the structure at this position, under one of the names in `PACKED_COPY`. */
  readonly packed?: boolean;
  /** The operands are arrays of pointers, and this argument's `srcAccessOrder` says when the sources are read. */
  readonly attributes?: number;
}

export interface LaunchRow {
  readonly does: "launch";
  readonly kernel: number;
  readonly grid?: number;
  readonly stream?: number;
  /** A launch configuration that holds the stream. */
  readonly config?: number;
  /** The parameters of a graph's node, which hold the kernel and its arguments. */
  readonly node?: boolean;
  /** An array of pointers to the arguments. */
  readonly packed?: number;
  /** The first of the arguments, when they follow one by one. */
  readonly rest?: number;
  /** It launches a graph, and with it that graph's nodes. */
  readonly graph?: boolean;
  /** Events that the launch records, before and after the kernel. */
  readonly events?: readonly [start: number, stop: number];
}

/** A library's work. Its stream is an argument, or is kept in a handle, in a context or in the library itself. */
export interface WorkRow {
  readonly does: "work";
  readonly stream?: number;
  readonly handle?: number;
  readonly context?: number;
  readonly global?: boolean;
  readonly reads: readonly number[];
  readonly writes: readonly number[];
  /** A number that goes to the host, which then waits, unless the handle's pointer mode says otherwise. */
  readonly result?: number;
  /** An operand that is only written, if the argument before it points to 0. */
  readonly scaled?: number;
  /** Which memory it touches is not known. */
  readonly guessed?: boolean;
  readonly frees?: boolean;
}

/** Without `object`, it is the library itself that is set. The argument at `which` completes the setting's name. */
export interface ConfigureRow {
  readonly does: "configure";
  readonly object?: number;
  readonly setting: string;
  readonly which?: number;
  readonly value: number;
}

export type Row = { readonly dialect?: Dialect } & (
  | CopyRow
  | LaunchRow
  | WorkRow
  | ConfigureRow
  /** Without `target`, the handle or the stream is the result. */
  | { readonly does: "create-handle"; readonly target?: number }
  | { readonly does: "get-stream"; readonly object?: number; readonly target?: number }
  | { readonly does: "use"; readonly object: number }
  | {
      readonly does: "message";
      readonly reads: readonly number[];
      readonly writes: readonly number[];
      readonly request?: number;
    }
  | { readonly does: "complete"; readonly requests: number }
  /** The stream in argument 0 sets the flag in argument 1, or waits for it. */
  | { readonly does: "flag"; readonly sets: boolean }
  /** Adds to the graph in argument 1 what another row does with the arguments from 4 on. */
  | { readonly does: "graph-node"; readonly adds: CopyRow | LaunchRow }
  /** Gives the graph in argument 0 the nodes of that in argument 1. */
  | { readonly does: "graph-copy" }
  | { readonly does: "record"; readonly event: number; readonly stream?: number }
  /** The host waits, unless `by` names a stream that does. A poll returns without waiting. */
  | {
      readonly does: "wait";
      readonly on: "event" | "stream";
      readonly target: number;
      readonly by?: number;
      readonly poll?: boolean;
    }
  | { readonly does: "wait-device" }
  | { readonly does: "create"; readonly what: "event" | "stream"; readonly flags?: number; readonly imported?: boolean }
  | { readonly does: "destroy" }
  /** Without `target`, the memory is the result. `existing` marks a call that pins memory that is already there. */
  | {
      readonly does: "allocate";
      readonly memory: MemoryKind;
      readonly target?: number;
      readonly existing?: boolean;
      /** A `sycl::usm::alloc` among the arguments may name another kind of memory. */
      readonly usm?: boolean;
    }
  | { readonly does: "release"; readonly target: number; readonly waits?: boolean }
  | { readonly does: "symbol-address"; readonly symbol: number; readonly module?: number }
  /** Stores in argument 0 another name for, or a part of, the argument at `source`. */
  | { readonly does: "alias"; readonly source: number }
  | { readonly does: "load-module" }
  | { readonly does: "capture"; readonly begins: boolean }
  | { readonly does: "set-device"; readonly device: number }
  | { readonly does: "host-function"; readonly callable: number; readonly data: number; readonly stream: number }
  /** Without `mutex`, every argument is one. */
  | { readonly does: "lock"; readonly mutex?: number; readonly shared?: boolean; readonly tries?: boolean }
  | { readonly does: "unlock"; readonly mutex: number }
  /** `many` runs the callable on several threads at once and returns when they are done. Without `thread`, that is the result. */
  | { readonly does: "spawn"; readonly callable?: number; readonly many?: boolean; readonly thread?: number }
  | { readonly does: "join" }
  | { readonly does: "once"; readonly callable: number }
  /** With "given", the last argument is one of `HIP_SCOPES`. */
  | {
      readonly does: "atomic";
      readonly scope: "block" | "device" | "system" | "host" | "given";
      readonly loads?: boolean;
    }
  /** Reads and writes host memory and keeps no pointer. Without `reads`, it reads every other argument. */
  | { readonly does: "access"; readonly writes?: number; readonly reads?: readonly number[]; readonly input?: boolean }
  /** Calls its last argument on each element of its first. */
  | { readonly does: "each" }
  /** Calls its first argument with the others. */
  | { readonly does: "invoke" }
  /** With `device`, the result is a pointer that Thrust knows to be the GPU's. */
  | { readonly does: "identity"; readonly device?: boolean }
  | { readonly does: "swap" }
  | { readonly does: "stop" }
  | { readonly does: "nothing" }
);

export type Table = Record<string, Row>;

/** The same row under several names. */
export function each(names: string, row: Row): Table {
  return Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, row]),
  );
}

/**
 * Positions from a letter for each argument: handle, stream, read, written, x for both, b for both unless the factor
 * beta before it is 0, value returned, or a dot.
 */
export function signature(operands: string): Omit<WorkRow, "does"> {
  const at = (letters: string): number[] =>
    operands.split("").flatMap((letter, position) => (letters.includes(letter) ? [position] : []));
  const [[handle], [stream], [result], [scaled]] = [at("h"), at("s"), at("v"), at("b")];
  return { handle, stream, result, scaled, reads: at("rxb"), writes: at("wxb") };
}

/** Whether a call may return while it still uses host memory. */
export function isAsyncCopy(row: Row | undefined): boolean {
  return row?.does === "copy" && !row.blocking && !row.fill && row.direction !== "on-device";
}
