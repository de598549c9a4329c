/** Builds fixtures side by side, then runs them one at a time, so that no compiler disturbs the timings. */
import { setMaxListeners } from "node:events";
import { availableParallelism } from "node:os";
import { generateArms } from "./arms";
import { buildArm } from "./build";
import { createContext, type Context } from "./context";
import { gpuMachine, hostMachine, type Machine } from "./machine";
import { MissingTool } from "./toolchain";
import { runTrials, type Plan } from "./trials";
import type { Arms, Fixture, FixtureResult, RunOptions, Trial, Verdict } from "./types";
import { judge, tallies } from "./verdict";

interface Built {
  readonly machine: Machine;
  readonly plan: Plan;
  readonly hash: string;
}

type Run = Context & RunOptions;

const DEFAULT_TRIALS = 30;
const CANCELLED = "the run was cancelled";

function withoutTrials({ id, rule }: Fixture, verdict: Verdict, reason: string, hash?: string): FixtureResult {
  return { id, rule, verdict, reason, ...tallies([]), trials: [], hash };
}

/** Both programs, or the result if the fixture gets no further. */
async function prepare(fixture: Fixture, found: Promise<Machine>, context: Run): Promise<Built | FixtureResult> {
  let arms: Arms | undefined;
  let onError: Verdict = "build-failed";
  const report = (stage: "queued" | "building" | "built"): void => context.onProgress?.({ id: fixture.id, stage });
  const queued = fixture.gpus > 0 && context.launcher.length > 0;
  try {
    report(queued ? "queued" : "building");
    const machine = await found;
    context.signal?.throwIfAborted();
    if (queued) report("building");
    onError = "fix-failed";
    arms = await generateArms(fixture, context.createChecker);
    onError = "build-failed";
    const hazard = await buildArm(fixture, "hazard", arms.hazard, machine, context);
    const fixed = await buildArm(fixture, "fixed", arms.fixed, machine, context);
    const lack = machine.lacks(fixture);
    if (lack) return withoutTrials(fixture, "not-run", `compiled, not run: ${lack}`, arms.hash);
    report("built");
    const plan = {
      programs: { hazard, fixed },
      relay: machine.relay,
      hasControl: fixture.control !== undefined,
      trials: context.trials ?? DEFAULT_TRIALS,
    };
    return { machine, plan, hash: arms.hash };
  } catch (error) {
    if (context.signal?.aborted) return withoutTrials(fixture, "not-run", CANCELLED, arms?.hash);
    const verdict = error instanceof MissingTool ? "not-run" : onError;
    return withoutTrials(fixture, verdict, (error as Error).message, arms?.hash);
  }
}

async function execute(fixture: Fixture, { machine, plan, hash }: Built, context: Run): Promise<FixtureResult> {
  const { id, rule } = fixture;
  if (context.signal?.aborted) return withoutTrials(fixture, "not-run", CANCELLED, hash);
  const running = { id, stage: "running", trials: plan.trials } as const;
  context.onProgress?.(plan.relay ? { id, stage: "queued" } : running);
  const trials: Trial[] = [];
  const breakdown = await runTrials(plan, context, (trial) => {
    if (plan.relay && trials.length === 0) context.onProgress?.(running);
    trials.push(trial);
    context.onProgress?.({ id, stage: "trial", trial });
  });
  const counts = tallies(trials);
  if (context.signal?.aborted) return { ...withoutTrials(fixture, "not-run", CANCELLED, hash), ...counts, trials };
  return { id, rule, ...judge(counts, breakdown), ...counts, trials, hash, device: machine.device, cuda: machine.cuda };
}

/** One result for each fixture, in their order. A fixture's failure is its verdict, and never stops the others. */
export async function runFixtures(fixtures: readonly Fixture[], options: RunOptions): Promise<FixtureResult[]> {
  const context = createContext(options);
  // Every running compiler listens for cancellation, and Node warns at ten.
  if (context.signal) setMaxListeners(0, context.signal);
  let gpu: Promise<Machine> | undefined;
  let host: Promise<Machine> | undefined;
  const machineFor = ({ gpus, folder }: Fixture): Promise<Machine> =>
    gpus > 0 ? (gpu ??= gpuMachine(folder, context)) : (host ??= hostMachine(context));

  const results: FixtureResult[] = [];
  const finish = (index: number, result: FixtureResult): void => {
    results[index] = result;
    context.onProgress?.({ id: result.id, stage: "done", result });
  };

  const built = new Map<number, Built>();
  const queue = fixtures.entries();
  const builder = async (): Promise<void> => {
    for (const [index, fixture] of queue) {
      const prepared = await prepare(fixture, machineFor(fixture), context);
      if ("plan" in prepared) built.set(index, prepared);
      else finish(index, prepared);
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, builder));

  for (const [index, fixture] of fixtures.entries()) {
    const ready = built.get(index);
    if (ready) finish(index, await execute(fixture, ready, context));
  }
  return results;
}
