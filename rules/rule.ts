import type { Range } from "../analysis/facts/span";
import type { Program } from "../analysis/program/program";

export type Severity = "error" | "warning" | "note";

export interface Edit extends Range {
  readonly text: string;
}

/** Edits that do not overlap, in one file or several, against the text that was checked. */
export interface Fix {
  /** Names the kind of repair within its rule, such as "kernel-parameter". Fixtures ask for it by this name. */
  readonly kind: string;
  readonly title: string;
  readonly edits: readonly Edit[];
}

export interface Related {
  readonly at: Range;
  readonly message: string;
}

/** One execution that goes wrong. */
export interface Race {
  /**
   * In the order that goes wrong. `lane` names a thread or a stream; steps with equal names share a lane. `via` is the
   * call that leads to a step in a helper, and is shown in its place.
   */
  readonly steps: readonly {
    readonly lane: string;
    readonly at: Range;
    readonly via?: Range;
    readonly label: string;
  }[];
  /** The order that nothing enforces: `steps[first]` should end before `steps[then]` starts. */
  readonly missing: { readonly first: number; readonly then: number; readonly label: string };
  /** False when one host thread suffices. */
  readonly needsThreads: boolean;
}

export interface Finding {
  readonly rule: string;
  readonly severity: Severity;
  /** What goes wrong, in the user's names. It may hold line numbers. */
  readonly message: string;
  readonly at: Range;
  readonly related: readonly Related[];
  /** What to do, in words. */
  readonly advice: string;
  /** The enclosing function and the symbol, lock, event or buffer. It survives moved lines and reformatting. */
  readonly subject: string;
  /** The symbol, lock, event or buffer alone, as the user names it. */
  readonly resource?: string;
  readonly race?: Race;
  /** A rule's findings in one file that name the same cause become one. */
  readonly cause?: string;
  /** Other places with this cause. A baseline entry or a suppression for one of them covers this finding too. */
  readonly merged?: readonly Pick<Finding, "at" | "subject">[];
  /** The preferred fix comes first. Computed on request, and only valid until a file changes. */
  fixes(): readonly Fix[];
}

/** One independent piece of a rule's work. A failure in it costs that piece alone, and is blamed on `file`. */
export interface Task {
  readonly file: string;
  run(): readonly Finding[];
}

export interface Rule {
  /** Also the name of its folder under rules/ and fixtures/. */
  readonly id: string;
  readonly summary: string;
  /** Where two rules apply to the same steps, the one with the lower number reports. Absent: 0. */
  readonly generality?: number;
  /** Called once for each program; the result lists the tasks of one check, and may remember answers between checks. */
  prepare(program: Program): () => Iterable<Task>;
}
