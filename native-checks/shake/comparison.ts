/** Alternates plain and shaken runs until they differ significantly, or the runs are used up. */
import { describeFailure } from "../child";
import { fisherExact, SIGNIFICANCE } from "../fisher";
import { DIFFERS, type Experiment, NoVerdict, type Observation } from "./experiment";
import type { Choice, Reached } from "./plan";
import type { Count, ShakeResult, ShakeRun } from "./types";

/** A choice of delays, and the runs that it has had. */
export interface Attempt {
  readonly choice: Choice;
  readonly runs: Observation[];
}

export function countOf(runs: readonly Pick<ShakeRun, "failure">[]): Count {
  return { failed: runs.filter(({ failure }) => failure !== undefined).length, runs: runs.length };
}

/** The chance of `first` failing this much more often than `second`, if they are alike. */
export function pValue(first: Count, second: Count): number {
  return fisherExact({ wrong: first.failed, trials: first.runs }, { wrong: second.failed, trials: second.runs });
}

export class Comparison {
  readonly runs: ShakeRun[] = [];
  readonly attempts: Attempt[] = [];

  constructor(
    private readonly experiment: Experiment,
    private readonly onRun: (runs: readonly ShakeRun[]) => void,
  ) {}

  get summary(): Omit<ShakeResult, "verdict" | "reason"> {
    const count = (wanted: ShakeRun["arm"]): Count => countOf(this.runs.filter(({ arm }) => arm === wanted));
    const [plain, shaken] = [count("plain"), count("shaken")];
    const sites = { sitesReached: this.experiment.reached.length, sitesDelayed: new Set(this.delayed()).size };
    return { runs: this.runs, plain, shaken, p: pValue(shaken, plain), ...sites };
  }

  get significant(): boolean {
    return this.summary.p < SIGNIFICANCE;
  }

  /** The attempt that failed most often, if any failed. */
  get best(): Attempt | undefined {
    const failed = ({ runs }: Attempt): number => countOf(runs).failed;
    return this.attempts.filter(failed).sort((a, b) => failed(b) - failed(a))[0];
  }

  delayed(attempts = this.attempts): Reached[] {
    return attempts.flatMap(({ runs }) => runs.flatMap(({ delayed }) => delayed));
  }

  /** Rejects if it fails: nothing can then be blamed on the delays. */
  async runPlain(): Promise<void> {
    this.onRun([...this.runs]);
    const { failure, output } = this.record("plain", await this.experiment.plain());
    if (failure === undefined) return;
    if (failure.startsWith("could not be started")) throw new NoVerdict("cannot-start", `the command ${failure}`);
    const obstacle = failure === DIFFERS ? "varies-by-itself" : "fails-by-itself";
    throw new NoVerdict(obstacle, describeFailure("with no delays, the command", failure, output));
  }

  /**
   * A choice is kept for as long as it fails half of its runs, so that a race which few choices show still becomes
   * significant. That is fair: if delays made no difference, no choice would be better than another.
   */
  async run(most: number, choose: (seed: number) => Choice): Promise<void> {
    for (let done = 0; done < most && !this.significant; done++) {
      if (this.summary.plain.runs <= done) await this.runPlain();
      let attempt = this.attempts.find(({ runs }) => 2 * countOf(runs).failed >= runs.length);
      if (!attempt) this.attempts.push((attempt = { choice: choose(this.attempts.length), runs: [] }));
      this.onRun([...this.runs]);
      attempt.runs.push(this.record("shaken", await this.experiment.shaken(attempt.choice)));
    }
  }

  private record(arm: ShakeRun["arm"], observation: Observation): Observation {
    const { milliseconds, failure } = observation;
    this.runs.push({ arm, milliseconds, ...(failure !== undefined && { failure }) });
    return observation;
  }
}
