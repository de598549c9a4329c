/** The results of a run of fixtures. */
import { escape } from "html-escaper";
import type { ArmName, Fixture, FixtureResult, Page, Progress, Verdict } from "../server/lsp/protocol";
import { paragraph } from "./html";
import { count } from "./plain-text";
import { RESULTS_STYLE, plot } from "./plot";
import type { RunState } from "./running";

export interface Entry {
  readonly fixture: Fixture;
  /** Shown until there is a result. Absent before its turn. */
  readonly stage?: Progress["stage"];
  readonly result?: FixtureResult;
  readonly recorded?: string;
}

const ARMS: Readonly<Record<ArmName, string>> = { hazard: "Hazard", fixed: "Fixed", control: "Control" };
const STAGES: Readonly<Record<Progress["stage"], string>> = {
  queued: "waiting for the launcher",
  building: "building",
  built: "waiting",
  running: "running",
  trial: "running",
  done: "done",
};
const VERDICTS: Readonly<Record<Verdict, string>> = {
  confirmed: "confirmed",
  "not-reproduced": "not reproduced",
  "fix-failed": "not repaired by the fix",
  "build-failed": "not built",
  "not-run": "not run",
};

const STYLE = `${RESULTS_STYLE}
.verdict { border: 1px solid; border-radius: 10px; padding: 0 10px; font-size: 0.85em; white-space: nowrap; }
.verdict.confirmed { color: var(--vscode-charts-green); }
.verdict.not-reproduced { color: var(--vscode-editorWarning-foreground); }
.verdict.fix-failed, .verdict.build-failed { color: var(--vscode-errorForeground); }
`;
const LEGEND =
  "The arms run in turns. A tall red bar is a wrong trial, taller for more wrong values; a flat blue mark is a right one.";

export function describeStage(stage: Entry["stage"]): string {
  return stage ? STAGES[stage] : "waiting";
}

export function fixturePage(entries: readonly Entry[], state: RunState): Page {
  const plotted = entries.some(({ result }) => result?.trials.length);
  const body = `<h1>${escape(headline(entries, state))}</h1>${paragraph(plotted ? LEGEND : "", "quiet")}
${entries.map((entry) => section(entry, state)).join("\n")}`;
  return { title: "Fixture Results", style: STYLE, body };
}

/** "Confirmed" is counted only among fixtures that ran: the others say nothing of their hazards. */
function headline(entries: readonly Entry[], state: RunState): string {
  const results = entries.flatMap(({ result }) => result ?? []);
  const all = count(entries.length, "fixture");
  if (state === "running") return `Running ${all}: ${results.length} done`;
  const having = (verdict: string): number => results.filter((result) => result.verdict === verdict).length;
  const tally = (verdicts: readonly (readonly [string, string])[]): string[] =>
    verdicts.flatMap(([verdict, words]) => (having(verdict) > 0 ? `${having(verdict)} ${words}` : []));
  const verdicts = Object.entries(VERDICTS);
  if (state !== "ended") {
    const finished = tally(verdicts.filter(([verdict]) => verdict !== "not-run")).join(", ");
    const what = state === "cancelled" ? "The run was cancelled" : "The run was stopped";
    return finished ? `${what}: of ${all}, ${finished}` : `${what} before any fixture had finished`;
  }
  if (having("confirmed") === entries.length) return `${entries.length} of ${all} confirmed`;
  if (having("not-run") < entries.length) return `Of ${all}, ${tally(verdicts).join(", ")}`;
  const [cause, ...others] = new Set(results.map(({ reason }) => shortReason(reason)));
  return cause && others.length === 0 ? `No fixture was run: ${cause}` : "No fixture could be run";
}

function shortReason(reason: string): string {
  return reason.replace(/^compiled, not run: /, "").replace(/(?: \(|[:;.] |\n)[^]*/, "");
}

function arms(result: FixtureResult): string {
  // The same for all arms, so that they compare.
  const most = Math.max(1, ...result.trials.map(({ wrongValues }) => wrongValues));
  const rows = (["hazard", "fixed", "control"] as const).flatMap((arm) => {
    const marks = result.trials
      .filter((trial) => trial.arm === arm)
      .map(({ index, wrongValues }) => ({
        badness: wrongValues / most,
        tip: `Trial ${index + 1}: ${count(wrongValues, "wrong value")}`,
      }));
    return result[arm] ? { name: ARMS[arm], marks, milliseconds: result[arm].milliseconds } : [];
  });
  return plot(rows, "Wrong", "trial");
}

function section({ fixture, stage, result, recorded }: Entry, state: RunState): string {
  const label = result?.verdict ?? (state === "running" ? describeStage(stage) : "stopped");
  const facts = [
    `Fix: ${fixture.fix}.`,
    result?.control && fixture.control && `Control: ${fixture.control}.`,
    result?.device && `Ran on ${result.device}${result.cuda ? `, CUDA ${result.cuda}` : ""}.`,
  ];
  return `<section><h2>${escape(fixture.id)} <span class="verdict ${result?.verdict ?? ""}">${label}</span></h2>
<p>${escape(fixture.title)}.</p>
${result ? arms(result) : ""}${paragraph(result?.reason, "reason")}
${paragraph(facts.filter(Boolean).join(" "), "quiet")}${paragraph(recorded, "quiet")}</section>`;
}
