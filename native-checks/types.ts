/** What goes in and out of the fixture runner. Everything that comes out is plain data and survives JSON. */
import type { Checker } from "../rules/checker-api";

/** Makes an empty checker with the default settings. */
export type CheckerFactory = () => Promise<Checker>;

export interface Fixture {
  /** "RULE/NAME". */
  readonly id: string;
  readonly rule: string;
  readonly title: string;
  /** The `kind` of the quick fix that this fixture proves. */
  readonly fix: string;
  /** The fixtures folder, absolute. */
  readonly folder: string;
  /** The source file within `folder`, with forward slashes. */
  readonly file: string;
  /** 0 for a host-only fixture, which needs just a C++ compiler. */
  readonly gpus: number;
  /** Device attributes that must be set, such as "concurrentManagedAccess". */
  readonly needs: readonly string[];
  /** Present if it links libraries that not every toolkit has, such as "cuBLAS". */
  readonly libraries?: readonly string[];
  /** Present if the hazard arm also runs a control, which must always be right. Says what the control is. */
  readonly control?: string;
}

/** The texts that one arm is compiled from, with LF line ends. */
export interface Arm {
  readonly source: string;
  readonly harness: string;
}

export interface Arms {
  readonly hazard: Arm;
  readonly fixed: Arm;
  /** SHA-256 over both arms. */
  readonly hash: string;
}

export type ArmName = "hazard" | "fixed" | "control";

export type Verdict = "confirmed" | "not-reproduced" | "fix-failed" | "build-failed" | "not-run";

export interface Trial {
  readonly arm: ArmName;
  /** Counts from 0 within the arm. */
  readonly index: number;
  /** How many values were wrong. The trial is wrong if any was. */
  readonly wrongValues: number;
  readonly milliseconds: number;
}

export interface Tally {
  readonly wrong: number;
  readonly trials: number;
  /** The median time of a trial; 0 without trials. */
  readonly milliseconds: number;
}

export interface Outcome {
  readonly verdict: Verdict;
  readonly hazard: Tally;
  readonly fixed: Tally;
  readonly control?: Tally;
}

export interface FixtureResult extends Outcome {
  readonly id: string;
  readonly rule: string;
  /** Why this verdict. It may quote a compiler over several lines: show it as text. */
  readonly reason: string;
  /** In the order in which they ran. */
  readonly trials: readonly Trial[];
  /** Fisher's exact test, one-sided; present once every trial has run. */
  readonly p?: number;
  /** Of both arms; absent if the fixed arm could not be generated. */
  readonly hash?: string;
  /** The GPU's name, or "CPU"; present if the fixture was started. */
  readonly device?: string;
  /** The toolkit's version, such as "13.0"; present if a CUDA fixture was started. */
  readonly cuda?: string;
}

export type Progress = { readonly id: string } &
  /** "queued": the launcher has not started the job yet. */
  (
    | { readonly stage: "queued" | "building" | "built" }
    /** `trials` is the number planned for each arm. */
    | { readonly stage: "running"; readonly trials: number }
    | { readonly stage: "trial"; readonly trial: Trial }
    | { readonly stage: "done"; readonly result: FixtureResult }
  );

/** In milliseconds. */
export interface Timeouts {
  readonly build: number;
  /** Until a program's first answer, which includes the wait in a launcher's queue. */
  readonly start: number;
  readonly trial: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

/** How programs are built and started. */
export interface ToolOptions {
  /** Absent or empty: CUDA_PATH, CUDA_HOME, then PATH. */
  readonly nvcc?: string;
  /** Compiles host-only fixtures. Absent or empty: c++, g++ or clang++ on PATH. */
  readonly cxx?: string;
  /** A program and its arguments, put before every GPU binary: ["srun", "--gpus=1"]. See `splitCommand`. */
  readonly launcher?: readonly string[];
  /** Absent: the user's cache folder. */
  readonly cache?: string;
  readonly timeouts?: Partial<Timeouts>;
  /** Absent: this process's environment. */
  readonly env?: Environment;
  /** Aborting ends every process that was started. Fixtures that had not finished are `not-run`. */
  readonly signal?: AbortSignal;
}

export interface RunOptions extends ToolOptions {
  readonly createChecker: CheckerFactory;
  /** For each arm. */
  readonly trials?: number;
  readonly onProgress?: (progress: Progress) => void;
}

/** One fixture's runs on one device, as stored in the evidence file. */
export interface Recording {
  readonly id: string;
  readonly hash: string;
  readonly device: string;
  readonly cuda?: string;
  readonly runs: readonly Outcome[];
}

export interface Evidence extends Recording {
  /** The fixture, the harness or the generated fix has changed since the recording. */
  readonly stale: boolean;
}
