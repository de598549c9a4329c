/** The results of shaking a command. */
import { escape } from "html-escaper";
import type { Link, Page, ShakeReport, ShakeRun, ShakenSite } from "../server/lsp/protocol";
import { paragraph } from "./html";
import { type Arm, RESULTS_STYLE, plot } from "./plot";
import type { RunState } from "./running";

export const REPLAY = "fencelint.replayShake";

export interface Shaking {
  readonly command: string;
  /** Only the sites of an earlier result are delayed. */
  readonly replayed: boolean;
  /** What is being done now. */
  readonly stage: string;
  readonly runs: readonly ShakeRun[];
  readonly report?: ShakeReport;
  /** Whether there is an exposure to replay: this one, or the one that was replayed. */
  readonly canReplay: boolean;
}

const LEGEND = "Plain and shaken runs take turns. A tall red bar is a failed run; a flat blue mark passed.";

export function shakePage(shaking: Shaking, state: RunState): Page {
  const { command, replayed, stage, runs, report, canReplay } = shaking;
  const exposure = report?.result.exposure;
  const replay = `<p><a href="command:${REPLAY}">Replay these delays</a> after you have fixed and rebuilt the program.</p>`;
  const body = [
    `<h1>${headline(shaking, state)}</h1>`,
    `<p>${replayed ? "Replay of" : "Command:"} <code>${escape(command)}</code></p>`,
    paragraph(state === "running" ? stage : report?.result.reason, "reason"),
    plot([arm("Plain", "plain", runs), arm("Shaken", "shaken", runs)], "Failed", "run"),
    paragraph(runs.length > 0 ? LEGEND : "", "quiet"),
    ...(report?.sites.map(site) ?? []),
    exposure && `<section><h2>The command ${escape(exposure.failure)}</h2>`,
    exposure?.output && `<pre><code>${escape(exposure.output)}</code></pre>`,
    exposure && `<p class="quiet">For <code>fencelint shake --replay</code>: ${escape(exposure.token)}</p></section>`,
    state !== "running" && canReplay && replay,
  ];
  const style = `${RESULTS_STYLE} .quiet { overflow-wrap: anywhere; }`;
  return { title: "Shake Results", style, body: body.filter(Boolean).join("\n") };
}

function headline({ report }: Shaking, state: RunState): string {
  const verdict = report?.result.verdict;
  if (verdict === "exposed") return "Exposed: delays make this command fail";
  if (verdict === "not-exposed") return "Not exposed: no shaken run failed";
  const headlines = { running: "Shaking", ended: "No verdict", cancelled: "Cancelled", stopped: "Stopped" };
  return headlines[state];
}

function arm(name: string, which: ShakeRun["arm"], all: readonly ShakeRun[]): Arm {
  const runs = all.filter((run) => run.arm === which);
  const times = runs.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
  const marks = runs.map(({ failure }, index) => ({
    badness: failure === undefined ? 0 : 1,
    tip: `Run ${index + 1} ${failure ?? "passed"}`,
  }));
  return { name, marks, milliseconds: times[times.length >> 1] ?? 0 };
}

function link({ text, href }: Link): string {
  return href === undefined ? escape(text) : `<a href="${escape(href)}">${escape(text)}</a>`;
}

function site({ place, description, confirms, findings }: ShakenSite): string {
  const verb = confirms ? "Confirms" : "May confirm";
  const matches = findings.map(
    (finding) => `<p><strong>${verb}</strong> the finding at ${link(finding.place)}: ${escape(finding.message)}</p>`,
  );
  return `<section><h2>${link(place)}</h2>${paragraph(description, "reason")}
${matches.join("") || "<p>No finding of fencelint has this site in its chain.</p>"}</section>`;
}
