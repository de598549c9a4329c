/** What goes in and out of `shake`. Everything that comes out is plain data and survives JSON. */
import type { ToolOptions } from "../types";

/** Lines of one file. `path` is absolute; lines count from 1, and both ends are included. */
export interface Lines {
  readonly path: string;
  readonly line: number;
  readonly endLine: number;
}

/** A finding of `check`. */
export interface Suspect {
  readonly rule: string;
  readonly message: string;
  /** Where it is reported, and then its related locations. */
  readonly chain: readonly Lines[];
}

export interface ShakeOptions extends ToolOptions {
  /** The folder that fencelint is installed in. */
  readonly packageRoot: string;
  /** A program and its arguments. See `splitCommand`. */
  readonly command: readonly string[];
  /** Absent: this process's working folder. */
  readonly cwd?: string;
  /** The most shaken runs that the verdict may take. Absent: 20. */
  readonly runs?: number;
  /** A run also fails if its standard output differs from the plain runs'. */
  readonly sameOutput?: boolean;
  /** For one run, in seconds. Absent: it follows the time of a plain run. */
  readonly timeout?: number;
  /** The `token` of an earlier result. Only its sites are delayed. */
  readonly replay?: string;
  /** The sites on these lines are delayed first, on their own. */
  readonly first?: readonly Lines[];
  /** Called at most once, if the command is exposed, with the source files that the delayed sites are in. */
  readonly findings?: (files: readonly string[]) => Promise<readonly Suspect[]>;
  readonly onProgress?: (progress: ShakeProgress) => void;
}

/** A stream is held before a piece of work, or a host thread is paused before a call. */
export type DelayKind = "hold" | "pause";

/** A place in the program that calls CUDA. */
export interface Site {
  /** The driver call that it leads to, such as "cuLaunchKernel". */
  readonly call: string;
  readonly kernel?: string;
  /** The function that it is in; absent in a stripped program. */
  readonly function?: string;
  /** The program or shared library. */
  readonly module: string;
  /** Within `module`, such as "0x8f3a". */
  readonly offset: string;
  /** Absolute. With `line`, it is absent where there is no debug information. */
  readonly path?: string;
  /** Counts from 1. */
  readonly line?: number;
}

export interface Count {
  readonly failed: number;
  readonly runs: number;
}

export interface ShakeRun {
  readonly arm: "plain" | "shaken";
  readonly milliseconds: number;
  /** Completes "the command ...". Absent if it passed. */
  readonly failure?: string;
}

export interface Culprit extends Site {
  readonly delay: DelayKind;
  /** Runs with every culprit delayed, and runs with all but this one. */
  readonly with: Count;
  readonly without: Count;
  /** Whether those counts show that the failure depends on this site. */
  readonly needed: boolean;
  /** The findings that have this site in their chain. They are confirmed if it is `needed`. */
  readonly findings: readonly Suspect[];
}

/** The fewest sites that were found to break the command. */
export interface Exposure {
  readonly sites: readonly Culprit[];
  /** Completes "the command ...". */
  readonly failure: string;
  /** From a run that failed so. It is the user's program's: show it as text. */
  readonly output: string;
  /** For `replay`. */
  readonly token: string;
}

/** Why there is no verdict. */
export type Obstacle =
  | "not-significant"
  | "fails-by-itself"
  | "varies-by-itself"
  | "fails-without-delay"
  | "no-cuda-call"
  | "other-profiler"
  | "no-gpu"
  | "replay-not-reached"
  /** Not Linux, no toolkit or CUPTI, a command that cannot be started, or a bad token. */
  | "cannot-start"
  | "cancelled";

export interface ShakeResult {
  readonly verdict: "exposed" | "not-exposed" | "none";
  /** Present if the verdict is "none". */
  readonly obstacle?: Obstacle;
  /** Why this verdict. It may quote a program over several lines: show it as text. */
  readonly reason: string;
  /** The runs behind the verdict, in order. Those that narrow it down are left out. */
  readonly runs: readonly ShakeRun[];
  readonly plain: Count;
  readonly shaken: Count;
  /** Fisher's exact test, one-sided. */
  readonly p: number;
  readonly sitesReached: number;
  readonly sitesDelayed: number;
  /** Present if the verdict is "exposed", unless the search for the place was cut short. */
  readonly exposure?: Exposure;
}

export type ShakeProgress =
  | { readonly stage: "building" }
  /** A run has started that lists the sites, and delays none. */
  | { readonly stage: "surveying" }
  /** A run has started. `runs` are those that have ended, and `most` is the limit for each arm. */
  | { readonly stage: "running"; readonly runs: readonly ShakeRun[]; readonly most: number }
  /** The command is exposed, and `sites` are still in question. */
  | { readonly stage: "narrowing"; readonly runs: readonly ShakeRun[]; readonly sites: number };
