import type { Range, Skip } from "../analysis/facts/span";
import type { Tally } from "../analysis/flow/coverage";
import type { Settings } from "../analysis/settings";
import type { Inspection } from "./inspect";
import type { Finding, Fix } from "./rule";

export interface CheckResult {
  /** Without duplicates, ordered by file, offset and rule. */
  readonly findings: readonly Finding[];
  readonly skipped: readonly Skip[];
  /** The identities of findings that were left out because a more specific rule reports the same steps. */
  readonly masked: readonly string[];
  /** By file, the GPU calls that the rules followed. */
  readonly covered: Readonly<Record<string, Tally>>;
}

export interface CheckRequest {
  /** Absent: every rule. */
  readonly rules?: readonly string[];
  /** Files whose tasks run before the others, as do those that last had findings in them. */
  readonly first?: ReadonlySet<string>;
  /** Given the findings of those tasks, if many others are still to run. */
  readonly ahead?: (findings: readonly Finding[]) => void;
  /** Told before each task how many are done. */
  readonly progress?: (done: number, total: number) => void;
}

/** One project's texts in, findings out. Paths are relative to the project's root, with forward slashes. */
export interface Checker {
  /** Adds or replaces a source or build file. Any path that ends in ".json" is taken as a compilation database. */
  setFile(path: string, text: string): void;
  removeFile(path: string): void;
  text(path: string): string | undefined;
  configure(settings: Settings): void;
  check(request?: CheckRequest): CheckResult;
  /**
   * The same check in small steps, each of which yields the findings that it made. The caller may pause between
   * steps or abandon the check at no loss, and must abandon it when it changes a file.
   */
  steps(request?: CheckRequest): Generator<readonly Finding[], CheckResult>;
  /** What the queries say about the GPU calls in a stretch of a file, given the findings of a check on these texts. */
  inspect(range: Range, findings: readonly Finding[]): Inspection;
  /**
   * Tries a fix on the texts in memory, in small steps: true if its finding goes and no new one appears. The texts are
   * restored. Until it ends or its `return` is called, `text` is the only other method to use.
   */
  trial(finding: Finding, fix: Fix): Generator<unknown, boolean>;
}

/** The contents of the two WebAssembly files that the parser needs. */
export interface Grammar {
  readonly runtime: Uint8Array;
  readonly language: Uint8Array;
}
