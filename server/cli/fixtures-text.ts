/** Fixtures and their results as text for a terminal. */
import { describeEvidence, describeNeeds } from "../../native-checks";
import type { ArmName, Evidence, Fixture, FixtureResult, Progress } from "../../native-checks";
import { block, plot } from "./native-text";
import { plural } from "./terminal";

const ARMS: readonly ArmName[] = ["hazard", "fixed", "control"];

export function listingText(
  fixture: Pick<Fixture, "id" | "title" | "fix" | "gpus" | "needs" | "libraries">,
  evidence: Evidence | undefined,
): string {
  return block(fixture.id, [
    `${fixture.title}.`,
    `Proves the fix "${fixture.fix}". Needs ${describeNeeds(fixture)}.`,
    evidence ? describeEvidence(evidence) : "No run is recorded.",
  ]);
}

function armPlot(result: FixtureResult, arm: ArmName): string[] {
  const tally = result[arm];
  if (!tally?.trials) return [];
  const wrong = result.trials.filter((trial) => trial.arm === arm).map((trial) => trial.wrongValues > 0);
  const counts = `${`${tally.wrong}/${tally.trials}`.padStart(2 * String(tally.trials).length + 1)} wrong`;
  return plot(arm, wrong, `${counts}  ${tally.milliseconds.toFixed(2)} ms a trial`);
}

export function resultText(result: FixtureResult): string {
  const heading = `${result.id}: ${result.verdict}${result.device ? ` on ${result.device}` : ""}`;
  return block(heading, [...ARMS.flatMap((arm) => armPlot(result, arm)), result.reason]);
}

export function summaryText(results: readonly FixtureResult[]): string {
  const counts = [...new Set(results.map(({ verdict }) => verdict))]
    .sort()
    .map((verdict) => `${results.filter((result) => result.verdict === verdict).length} ${verdict}`);
  return `${plural(results.length, "fixture")}: ${counts.join(", ")}\n`;
}

/** A status line that the next one replaces. */
export function progressText(progress: Progress): string {
  if (progress.stage === "done") return "";
  return `${progress.id}: ${progress.stage === "trial" ? `trial ${progress.trial.index + 1}` : progress.stage}`;
}
