/** Runs the command, says whether a run failed, and remembers the sites that runs have reached. */
import { describeFailure, excerpt } from "../child";
import { type Choice, NO_DELAY, type Plan, planFor, type Reached } from "./plan";
import type { Execution, Target } from "./target";
import type { Stack } from "./trace";
import type { Obstacle, ShakeOptions, ShakeRun, Site } from "./types";

/** In milliseconds. A run may be delayed by this, or by the time of a plain run if that is longer. */
const LEAST_BUDGET = 1000;
/** With no timeout given, a run may take this many plain runs' time, and never less than half a minute. */
const PATIENCE = 10;
const LEAST_TIMEOUT = 30_000;
const TIMED_OUT = /^timed out/;
export const DIFFERS = "printed something other than in its first plain run";

/** Ends the experiment. */
export class NoVerdict extends Error {
  constructor(
    readonly obstacle: Obstacle,
    reason: string,
  ) {
    super(reason);
  }
}

export interface Observation extends Omit<ShakeRun, "arm"> {
  readonly output: string;
  readonly delayed: readonly Reached[];
}

export interface ExperimentOptions extends Pick<ShakeOptions, "sameOutput" | "timeout" | "signal"> {
  /** Added to the default timeout, for a launcher's queue. In milliseconds. */
  readonly queue: number;
}

function firstDifference(expected: string, actual: string): string {
  const [plain, other] = [expected.split("\n"), actual.split("\n")];
  const index = [...other, undefined].findIndex((line, number) => line !== plain[number]);
  if (index < 0) return "";
  const [was, is] = [plain, other].map((lines) => excerpt(lines[index] ?? "(no such line)"));
  return `line ${index + 1} was: ${was}\nline ${index + 1} is:  ${is}`;
}

/** With no symbols, all that is known of a site is its stack. */
function keyOf(site: Site, stack: Stack): string {
  const place = site.path === undefined ? [site.module, site.offset] : [site.path, site.line];
  return site.function === undefined ? stack.id : JSON.stringify([site.call, site.kernel, ...place]);
}

export class Experiment {
  /** The library's last complaint. */
  error?: string;
  private eager = false;
  private readonly sites = new Map<string, Reached>();
  private readonly siteOfStack = new Map<string, Reached>();
  private readonly plainTimes: number[] = [];
  private reference?: Execution;

  constructor(
    private readonly target: Target,
    private readonly options: ExperimentOptions,
  ) {}

  /** In the order in which they were first reached. */
  get reached(): Reached[] {
    return [...this.sites.values()];
  }

  async plain(): Promise<Observation> {
    const execution = await this.run(undefined, this.timeout());
    this.reference ??= execution;
    this.plainTimes.push(execution.milliseconds);
    return this.observe(execution);
  }

  /** Loads the library, and delays nothing. */
  async survey(): Promise<Observation> {
    return this.observe(await this.run(NO_DELAY, this.timeout()));
  }

  /**
   * CUDA loads a kernel at its first launch, and waits for all streams to do so. That outlasts any hold, and hides
   * every race of a test that launches once. So later runs load eagerly, if one such run passes and is not much slower.
   */
  async tryEagerLoading(): Promise<boolean> {
    const { failure, milliseconds } = this.observe(await this.run({ ...NO_DELAY, eager: true }, this.timeout()));
    return (this.eager = failure === undefined && milliseconds < Math.max(...this.plainTimes) + this.budget());
  }

  async shaken(choice: Choice): Promise<Observation> {
    const budget = this.budget();
    const plan = { ...planFor(choice, this.reached, budget * 1000), eager: this.eager };
    // The delays themselves, with the cost of making them, must never be what uses up the time.
    const timeout = this.timeout() + 2 * budget;
    const execution = await this.run(plan, timeout);
    if (TIMED_OUT.test(execution.failure ?? "")) {
      const { failure = "", output } = await this.run({ ...plan, zeroLength: true }, this.timeout());
      if (TIMED_OUT.test(failure)) {
        const subject = "even with delays of zero length, the command";
        throw new NoVerdict("fails-without-delay", describeFailure(subject, failure, output));
      }
    }
    return this.observe(execution);
  }

  private budget(): number {
    return Math.max(LEAST_BUDGET, Math.min(...this.plainTimes));
  }

  private timeout(): number {
    const { timeout, queue } = this.options;
    if (timeout !== undefined) return timeout * 1000;
    return this.reference ? Math.max(LEAST_TIMEOUT, PATIENCE * Math.max(...this.plainTimes)) + queue : Infinity;
  }

  private async run(plan: Plan | undefined, timeout: number): Promise<Execution> {
    const execution = await this.target.run(plan, timeout);
    const { stacks, taken, error } = execution.trace;
    await this.learn(stacks);
    this.options.signal?.throwIfAborted();
    if (taken) throw new NoVerdict("other-profiler", `another profiler or debugger is attached (${taken})`);
    this.error = error ?? this.error;
    return execution;
  }

  private async learn(stacks: readonly Stack[]): Promise<void> {
    const fresh = stacks.filter(({ id }) => !this.siteOfStack.has(id));
    const located = await this.target.locate(fresh);
    for (const [index, stack] of fresh.entries()) {
      const site = located[index] as Site;
      const key = keyOf(site, stack);
      const reached = this.sites.get(key) ?? { site, work: stack.work, calls: new Map<string, number>() };
      this.sites.set(key, reached);
      this.siteOfStack.set(stack.id, reached);
    }
    // A run that fails may end early, so the highest count stands.
    for (const { id, calls } of stacks) {
      const counts = this.siteOfStack.get(id)?.calls;
      counts?.set(id, Math.max(1, calls, counts.get(id) ?? 0));
    }
  }

  private observe({ failure, milliseconds, output, printed, digest, trace }: Execution): Observation {
    const delayed = [
      ...new Set(trace.stacks.flatMap((stack) => (stack.delayed && this.siteOfStack.get(stack.id)) || [])),
    ];
    const { reference } = this;
    if (failure !== undefined || !this.options.sameOutput || !reference || digest === reference.digest) {
      return { failure, milliseconds, output: excerpt(output), delayed };
    }
    return { failure: DIFFERS, milliseconds, output: firstDifference(reference.printed, printed), delayed };
  }
}
