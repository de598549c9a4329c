/** Recorded evidence as Markdown, for the marked section of a page. */
import { describeNeeds } from "./catalog";
import { recordedOn, wrongOfTrials } from "./evidence";
import type { Evidence, Fixture } from "./types";

const SECTION = /<!-- evidence -->[^]*?<!-- \/evidence -->/;
const COLUMNS = [
  "Fixture",
  "Fix",
  "Wrong",
  "Wrong when fixed",
  "ms a trial, hazard / fixed",
  "Confirmed",
  "Recorded on",
];

function meanTime({ runs }: Evidence, arm: "hazard" | "fixed"): string {
  return (runs.reduce((sum, run) => sum + run[arm].milliseconds, 0) / runs.length).toFixed(1);
}

function cells(fixture: Fixture, evidence: Evidence | undefined): string[] {
  if (!evidence) return ["", "", "", "", `compiled, not run: needs ${describeNeeds(fixture)}`];
  const confirmed = evidence.runs.filter((run) => run.verdict === "confirmed").length;
  return [
    wrongOfTrials(evidence, "hazard"),
    wrongOfTrials(evidence, "fixed"),
    `${meanTime(evidence, "hazard")} / ${meanTime(evidence, "fixed")}`,
    `${confirmed} of ${evidence.runs.length} runs`,
    recordedOn(evidence) + (evidence.stale ? " (stale)" : ""),
  ];
}

/** `page` with its marked section rewritten to cover `fixtures`. Throws if it has no such section. */
export function withEvidence(page: string, fixtures: readonly Fixture[], recorded: readonly Evidence[]): string {
  if (!SECTION.test(page)) throw new Error("it has no <!-- evidence --> and <!-- /evidence --> markers");
  const rows = fixtures.map((fixture) => {
    const evidence = recorded.find(({ id }) => id === fixture.id);
    return [`\`${fixture.id}\``, fixture.fix, ...cells(fixture, evidence)];
  });
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
  const lead = "Recorded results of `fencelint fixtures run`, as wrong trials out of all trials:";
  return page.replace(SECTION, () => `<!-- evidence -->\n\n${lead}\n\n${table}\n\n<!-- /evidence -->`);
}
