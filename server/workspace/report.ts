import type { Position } from "../../analysis/facts/lines";
import type { Tally } from "../../analysis/flow/coverage";
import type { Race as RaceInOffsets, Severity } from "../../rules/rule";

/** A stretch of a file. `path` is absolute; positions start at 0 and count UTF-16 units, as in LSP. */
export interface Place {
  readonly path: string;
  readonly start: Position;
  readonly end: Position;
}

export interface Change extends Place {
  readonly text: string;
}

/** Changes that do not overlap, in one file or several, against the text that was checked. */
export interface Repair {
  readonly kind: string;
  /** Names the files that it edits besides the finding's own. */
  readonly title: string;
  readonly changes: readonly Change[];
}

/** What a baseline and SARIF know a finding by. It survives moved lines and reformatting. */
export interface Identity {
  /** Relative to the project's root. */
  readonly file: string;
  readonly subject: string;
  /** The start of the flagged code, without its spacing and comments. */
  readonly code: string;
}

/** One of the places of a finding. */
export interface Site {
  readonly place: Place;
  identity(): Identity;
}

/** One execution that goes wrong. */
export interface Race extends Omit<RaceInOffsets, "steps"> {
  readonly steps: readonly { readonly lane: string; readonly place: Place; readonly label: string }[];
}

/** A finding as the user gets it: with the configured severity, and neither suppressed nor in the baseline. */
export interface Problem extends Site {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly advice: string;
  readonly related: readonly { readonly place: Place; readonly message: string }[];
  /** The symbol, lock, event or buffer, as the user names it. */
  readonly resource?: string;
  readonly race?: Race;
  /** Other places with the same cause. */
  readonly merged: readonly Site[];
  /** The preferred fix comes first. Valid until a file changes. `Workspace.proof` also tries them. */
  fixes(): readonly Repair[];
}

export function sitesOf(problem: Problem): Site[] {
  return [problem, ...problem.merged];
}

export function isFailure(problem: Problem): boolean {
  return problem.severity !== "note";
}

/** A file, or a function in it, that was left out. `path` is absolute. */
export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

export interface Report {
  /** How many source files were read. */
  readonly files: number;
  /** Ordered by file, position and rule. */
  readonly problems: readonly Problem[];
  readonly skipped: readonly Skipped[];
  /** The GPU calls in those files that the rules followed. */
  readonly covered?: Tally;
  /** Findings that a suppression comment hides. */
  readonly suppressed: number;
  /** Findings that the baseline hides. */
  readonly baselined: number;
  /** Entries of the baseline, for the files and rules that were checked, that hide nothing. */
  readonly stale?: number;
  /** Findings that `Request.select` left out. */
  readonly unselected?: number;
  /** Roots of other projects inside this one. Their files are no part of it: each needs its own `Workspace`. */
  readonly nestedProjects: readonly string[];
}

/** A fault in fencelint.json, or in a file that it names. */
export interface SetupError {
  readonly place: Place;
  readonly message: string;
}
