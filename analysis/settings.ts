/** What the user can tell the analysis. Argument positions start at 1. */
export interface Settings {
  /** Whether callers outside the workspace call exported functions from several threads. Absent: go by the signs. */
  readonly concurrentExports?: boolean;
  /** Macros known to be set, with their value, or unset (`false`). */
  readonly macros: Readonly<Record<string, string | false>>;
  /** Absent: read it from the source and the build files. */
  readonly perThreadDefaultStream?: boolean;
  readonly models: readonly Model[];
}

/** The effect of a function or class whose source is not in the workspace. `name` may be qualified. */
export type Model = { readonly name: string } & (
  | { readonly effect: "copy-to-symbol"; readonly symbol: number; readonly source: number; readonly stream?: number }
  | { readonly effect: "copy-async"; readonly target: number; readonly source: number; readonly stream?: number }
  | { readonly effect: "launch"; readonly kernel: number; readonly stream?: number }
  | { readonly effect: "record-event"; readonly event: number; readonly stream?: number }
  /** Without `stream`, the host waits. */
  | { readonly effect: "wait-event"; readonly event: number; readonly stream?: number }
  | { readonly effect: "wait-stream"; readonly stream: number }
  | { readonly effect: "wait-device" }
  | { readonly effect: "lock" | "unlock"; readonly mutex: number }
  | { readonly effect: "lock-guard" }
  /** Without `target`, the memory is the return value. */
  | { readonly effect: "allocate-pinned"; readonly target?: number }
  | { readonly effect: "release"; readonly target: number }
);

export const DEFAULT_SETTINGS: Settings = { macros: {}, models: [] };
