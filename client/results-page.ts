/** The results view as one page of HTML. It has no script, and every text in it is escaped. */
import { createHash } from "node:crypto";
import type { ArmName, Fixture, FixtureResult, Tally, Trial } from "../server/lsp/protocol";
import { count } from "./plain-text";

export interface Entry {
  readonly fixture: Fixture;
  /** Shown until there is a result. */
  readonly stage: string;
  readonly result?: FixtureResult;
  readonly recorded?: string;
}

const PLOT_HEIGHT = 36;
const RIGHT_HEIGHT = 3;
const LEAST_WRONG_HEIGHT = 12;
const TRIAL_WIDTH = 10;
const ARMS: Readonly<Record<ArmName, string>> = { hazard: "Hazard", fixed: "Fixed", control: "Control" };

const STYLE = `
body { max-width: 960px; padding: 8px 24px 32px; line-height: 1.5; }
h1 { font-size: 1.5em; font-weight: 500; margin-bottom: 0; }
h2 { font-size: 1.1em; margin: 0; display: flex; gap: 12px; justify-content: space-between; align-items: baseline; }
p { margin: 4px 0; }
section { border-top: 1px solid var(--vscode-panel-border); margin-top: 16px; padding-top: 12px; }
table { border-collapse: collapse; width: 100%; margin: 8px 0; }
th, td { padding: 4px 16px 4px 0; text-align: left; vertical-align: bottom; white-space: nowrap; }
thead th, .quiet { color: var(--vscode-descriptionForeground); font-weight: normal; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.plot { width: 100%; padding-right: 0; }
svg { display: block; width: 100%; min-width: 120px; height: ${PLOT_HEIGHT}px; }
.wrong { fill: var(--vscode-charts-red); }
.right { fill: var(--vscode-charts-blue); }
.reason { white-space: pre-wrap; overflow-wrap: anywhere; }
.verdict { border: 1px solid; border-radius: 10px; padding: 0 10px; font-size: 0.85em; white-space: nowrap; }
.verdict.confirmed { color: var(--vscode-charts-green); }
.verdict.not-reproduced { color: var(--vscode-editorWarning-foreground); }
.verdict.fix-failed, .verdict.build-failed { color: var(--vscode-errorForeground); }
`;
const POLICY = `default-src 'none'; style-src 'sha256-${createHash("sha256").update(STYLE).digest("base64")}'`;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Height tells right from wrong as well as colour does. `most` is the same for all arms, so that they compare. */
function bar({ index, wrongValues }: Trial, most: number): string {
  const wrong = wrongValues > 0;
  const height = wrong ? LEAST_WRONG_HEIGHT + ((PLOT_HEIGHT - LEAST_WRONG_HEIGHT) * wrongValues) / most : RIGHT_HEIGHT;
  const box = `x="${index * TRIAL_WIDTH}" y="${PLOT_HEIGHT - height}" width="${TRIAL_WIDTH - 2}" height="${height}"`;
  const tip = `Trial ${index + 1}: ${count(wrongValues, "wrong value")}`;
  return `<rect class="${wrong ? "wrong" : "right"}" ${box}><title>${tip}</title></rect>`;
}

function armRow(arm: ArmName, tally: Tally, trials: readonly Trial[]): string {
  const most = Math.max(...trials.map(({ wrongValues }) => wrongValues));
  const width = Math.max(...trials.map(({ index }) => index + 1)) * TRIAL_WIDTH;
  const bars = trials.filter((trial) => trial.arm === arm).map((trial) => bar(trial, most));
  const label = `${ARMS[arm]}: ${tally.wrong} of ${tally.trials} trials wrong`;
  return `<tr class="${arm}"><th scope="row">${ARMS[arm]}</th>
<td class="number">${tally.wrong} of ${tally.trials}</td>
<td class="number">${tally.milliseconds.toFixed(1)} ms</td>
<td class="plot"><svg role="img" aria-label="${label}" viewBox="0 0 ${width} ${PLOT_HEIGHT}"
 preserveAspectRatio="none">${bars.join("")}</svg></td></tr>`;
}

function table({ hazard, fixed, control, trials }: FixtureResult): string {
  if (trials.length === 0) return "";
  const rows = [armRow("hazard", hazard, trials), armRow("fixed", fixed, trials)];
  if (control) rows.push(armRow("control", control, trials));
  return `<table><thead><tr><th>Arm</th><th class="number">Wrong trials</th><th class="number">Median time</th>
<th>Trial by trial</th></tr></thead><tbody>${rows.join("")}</tbody></table>`;
}

function section({ fixture, stage, result, recorded }: Entry): string {
  const verdict = escape(result?.verdict ?? stage);
  const facts = [
    `Fix: ${fixture.fix}.`,
    result?.control && fixture.control && `Control: ${fixture.control}.`,
    result?.device && `Ran on ${result.device}${result.cuda ? `, CUDA ${result.cuda}` : ""}.`,
  ];
  return `<section><h2>${escape(fixture.id)} <span class="verdict ${verdict}">${verdict}</span></h2>
<p>${escape(fixture.title)}.</p>
${result ? `${table(result)}<p class="reason">${escape(result.reason)}</p>` : ""}
<p class="quiet">${escape(facts.filter(Boolean).join(" "))}</p>
${recorded ? `<p class="quiet">${escape(recorded)}</p>` : ""}</section>`;
}

export function resultsPage(entries: readonly Entry[]): string {
  const confirmed = entries.filter(({ result }) => result?.verdict === "confirmed").length;
  return `<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Fixture results</title><style>${STYLE}</style></head>
<body><h1>${confirmed} of ${count(entries.length, "fixture")} confirmed</h1>
<p class="quiet">The arms run in turns. A tall red bar is a wrong trial, taller for more wrong values; a flat blue mark is
a right one.</p>
${entries.map(section).join("\n")}</body></html>`;
}
