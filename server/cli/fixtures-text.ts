/** Fixtures and their results as text for a terminal. */
import { describeEvidence, describeNeeds } from "../../native-checks";
import type { ArmName, Evidence, Fixture, FixtureResult, Progress } from "../../native-checks";
import { plural, printable } from "./terminal";

const ARMS: readonly ArmName[] = ["hazard", "fixed", "control"];
const PLOT_WIDTH = 60;

function block(heading: string, lines: readonly string[]): string {
  const body = lines.flatMap((line) => line.split("\n")).map((line) => `  ${printable(line.replaceAll("\t", " "))}\n`);
  return `${printable(heading)}\n${body.join("")}`;
}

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

/** One mark for each trial, in order: "x" for a wrong one. */
function plot(result: FixtureResult, arm: ArmName): string[] {
  const tally = result[arm];
  if (!tally?.trials) return [];
  const marks = result.trials.filter((trial) => trial.arm === arm).map((trial) => (trial.wrongValues > 0 ? "x" : "."));
  const rows = marks.join("").match(new RegExp(`.{1,${PLOT_WIDTH}}`, "g")) ?? [];
  const counts = `${`${tally.wrong}/${tally.trials}`.padStart(2 * String(tally.trials).length + 1)} wrong`;
  const summary = `  ${counts}  ${tally.milliseconds.toFixed(2)} ms a trial`;
  return rows.map((row, index) => (index === 0 ? `${arm.padEnd(8)}${row}${summary}` : " ".repeat(8) + row));
}

export function resultText(result: FixtureResult): string {
  const heading = `${result.id}: ${result.verdict}${result.device ? ` on ${result.device}` : ""}`;
  return block(heading, [...ARMS.flatMap((arm) => plot(result, arm)), result.reason]);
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
