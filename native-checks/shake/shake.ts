/** `fencelint shake`: runs a command with delays added, and says whether and where they break it. */
import { describeFailure } from "../child";
import { createContext } from "../context";
import { Comparison } from "./comparison";
import { Experiment, NoVerdict, type Observation } from "./experiment";
import { narrow } from "./narrow";
import { type Choice, explore, type Reached } from "./plan";
import { isWithin } from "./sites";
import { openTarget, type Target } from "./target";
import { readToken, type Replay } from "./token";
import type { Obstacle, ShakeOptions, ShakeResult } from "./types";

const DEFAULT_RUNS = 20;
/** The library costs a little time even when it delays nothing, which may be enough to lose a race now and then. */
const MAX_SURVEYS = 3;

const LAZY =
  "Kernels were loaded lazily, which hides a race at a kernel's first launch: set CUDA_MODULE_LOADING=EAGER to rule that out";

const NO_RUNS = { failed: 0, runs: 0 };
const NOTHING = { runs: [], plain: NO_RUNS, shaken: NO_RUNS, p: 1, sitesReached: 0, sitesDelayed: 0 };

type Verdict = Pick<ShakeResult, "verdict" | "obstacle" | "reason" | "exposure">;

function noVerdict(error: unknown, signal: AbortSignal | undefined): Verdict {
  if (signal?.aborted) return { verdict: "none", obstacle: "cancelled", reason: "it was cancelled" };
  const obstacle = error instanceof NoVerdict ? error.obstacle : "cannot-start";
  return { verdict: "none", obstacle, reason: (error as Error).message };
}

function failsWithLibrary({ failure = "", output }: Observation): NoVerdict {
  const subject = "with the library loaded and nothing delayed, the command";
  return new NoVerdict("fails-without-delay", describeFailure(subject, failure, output));
}

class Investigation {
  readonly experiment: Experiment;
  readonly comparison: Comparison;
  private readonly most: number;

  constructor(
    private readonly target: Target,
    private readonly options: ShakeOptions,
    private readonly replay: Replay | undefined,
  ) {
    const { launcher, timeouts } = createContext(options);
    const most = (this.most = options.runs ?? DEFAULT_RUNS);
    this.experiment = new Experiment(target, { ...options, queue: launcher.length > 0 ? timeouts.start : 0 });
    this.comparison = new Comparison(this.experiment, (runs) => options.onProgress?.({ stage: "running", runs, most }));
  }

  async verdict(): Promise<Verdict> {
    const { comparison, experiment } = this;
    const failedSurvey = await this.survey().catch((error: unknown) => this.blameMissingGpu(error));
    const choose = this.chooser();
    const loading = createContext(this.options).env.CUDA_MODULE_LOADING;
    const eager = loading ? loading === "EAGER" : await experiment.tryEagerLoading();
    await comparison.run(this.most, choose);

    const { plain, shaken, p, sitesDelayed, sitesReached } = comparison.summary;
    const counts = `${shaken.failed} of ${shaken.runs} shaken runs failed, and none of ${plain.runs} plain ones`;
    const test = `p = ${p.toPrecision(2)}`;
    if (comparison.significant) return this.place(`${counts} (${test})`);
    const example = comparison.best?.runs.find(({ failure }) => failure !== undefined);
    if (example?.failure !== undefined) {
      const subject = `${counts}, which is not significant (${test}); more runs may settle it. In one, the command`;
      throw new NoVerdict("not-significant", describeFailure(subject, example.failure, example.output));
    }
    if (failedSurvey) throw failsWithLibrary(failedSurvey);
    const holds = comparison.attempts.filter(({ choice }) => choice.kind === "hold");
    if (experiment.error && comparison.delayed(holds).length === 0) throw new Error(experiment.error);
    if (sitesDelayed === 0) {
      throw new NoVerdict(this.replay ? "replay-not-reached" : "no-cuda-call", "no call could be delayed");
    }
    const delays = `${sitesDelayed} of ${sitesReached} call sites delayed`;
    const reason = `none of ${shaken.runs} shaken runs failed, with ${delays}. That is no proof that there is no race`;
    return { verdict: "not-exposed", reason: eager ? reason : `${reason}. ${LAZY}` };
  }

  /** Lists the sites. Returns a run that failed on the way, if one did. */
  private async survey(): Promise<Observation | undefined> {
    const failed: Observation[] = [];
    for (;;) {
      await this.comparison.runPlain();
      this.options.onProgress?.({ stage: "surveying" });
      const observation = await this.experiment.survey();
      if (observation.failure === undefined) break;
      if (failed.push(observation) === MAX_SURVEYS) throw failsWithLibrary(observation);
    }
    if (this.experiment.reached.length > 0) return failed[0];
    if (this.experiment.error) throw new Error(this.experiment.error);
    const causes = "It may also have cleared its environment, or started a profiler of its own";
    throw new NoVerdict("no-cuda-call", `the command made no CUDA launch, copy or memset. ${causes}`);
  }

  /** Asked only now, since the command may reach a GPU by means of its own. */
  private async blameMissingGpu(error: unknown): Promise<never> {
    const explained: readonly Obstacle[] = ["fails-by-itself", "no-cuda-call"];
    if (!(error instanceof NoVerdict && explained.includes(error.obstacle))) throw error;
    const missing = await this.target.missingGpu();
    throw missing === undefined ? error : new NoVerdict("no-gpu", `${missing}, and ${error.message}`);
  }

  private chooser(): (seed: number) => Choice {
    const { replay, options, experiment } = this;
    const reached = (wanted: (site: Reached["site"]) => boolean): Reached[] =>
      experiment.reached.filter(({ site }) => wanted(site));
    if (!replay) {
      const first = reached((site) => isWithin(site, options.first ?? []));
      return (seed) => explore(seed, first);
    }
    const sites = reached((site) => replay.names(site));
    if (sites.length > 0) return (seed) => ({ ...replay, seed, sites });
    const advice = "its function, call or kernel has changed, or this is another command; shake it with no token";
    throw new NoVerdict("replay-not-reached", `the command reached no site that the token names: ${advice}`);
  }

  /** The verdict stands, whatever becomes of the search. */
  private async place(reason: string): Promise<Verdict> {
    const { findings, onProgress, signal } = this.options;
    const { runs, best } = this.comparison;
    const onRun = (sites: number): void => onProgress?.({ stage: "narrowing", runs, sites });
    try {
      onRun(this.comparison.summary.sitesDelayed);
      const files = new Set(this.comparison.delayed().flatMap(({ site }) => site.path ?? []));
      const exposure = best && (await narrow(this.experiment, best, (await findings?.([...files])) ?? [], onRun));
      return { verdict: "exposed", reason, exposure };
    } catch (error) {
      return { verdict: "exposed", reason: `${reason}. The place was not found: ${noVerdict(error, signal).reason}` };
    }
  }
}

async function open(options: ShakeOptions): Promise<Target> {
  const context = createContext(options);
  if (process.platform !== "linux") throw new Error("shake runs only on Linux");
  if (options.command.length === 0) throw new Error("there is no command to run");
  if (context.env.CUDA_INJECTION64_PATH) {
    throw new NoVerdict("other-profiler", "another profiler is attached: CUDA_INJECTION64_PATH is set");
  }
  options.onProgress?.({ stage: "building" });
  return openTarget(context);
}

/** Never rejects, and leaves no process behind. `opener` gives the command to run. */
export async function shake(options: ShakeOptions, opener = open): Promise<ShakeResult> {
  let investigation: Investigation | undefined;
  let verdict: Verdict;
  try {
    const replay = options.replay === undefined ? undefined : readToken(options.replay);
    investigation = new Investigation(await opener(options), options, replay);
    verdict = await investigation.verdict();
  } catch (error) {
    verdict = noVerdict(error, options.signal);
  }
  return { ...verdict, ...(investigation?.comparison.summary ?? NOTHING) };
}
