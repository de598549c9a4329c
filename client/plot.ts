/** The table that compares the arms of an experiment, run by run. */
import { escape } from "html-escaper";

export interface Mark {
  /** 0 for a good run; up to 1 for the worst. */
  readonly badness: number;
  readonly tip: string;
}

export interface Arm {
  readonly name: string;
  readonly marks: readonly Mark[];
  readonly milliseconds: number;
}

const HEIGHT = 36;
const RIGHT_HEIGHT = 3;
const LEAST_WRONG_HEIGHT = 12;
const MARK_WIDTH = 10;
/** A few marks would otherwise be stretched across the page. */
const LEAST_MARKS = 20;

export const RESULTS_STYLE = `
h2 { margin: 0; display: flex; gap: 12px; justify-content: space-between; align-items: baseline; }
p { margin: 4px 0; }
section { border-top: 1px solid var(--vscode-panel-border); margin-top: 16px; padding-top: 12px; }
th, td { vertical-align: bottom; white-space: nowrap; }
thead th { color: var(--vscode-descriptionForeground); font-weight: normal; }
.number { text-align: right; font-variant-numeric: tabular-nums; }
.plot { width: 100%; padding-right: 0; }
svg { display: block; width: 100%; min-width: 120px; height: ${HEIGHT}px; }
.wrong { fill: var(--vscode-charts-red); }
.right { fill: var(--vscode-charts-blue); }
.reason { white-space: pre-wrap; overflow-wrap: anywhere; }
`;

/** `bad` and `unit` name the columns, such as "Wrong" and "trial". */
export function plot(arms: readonly Arm[], bad: string, unit: string): string {
  const most = Math.max(...arms.map(({ marks }) => marks.length));
  if (most === 0) return "";
  const rows = arms.map(({ name, marks, milliseconds }) => {
    const share = `${marks.filter(({ badness }) => badness > 0).length} of ${marks.length}`;
    return `<tr class="${name.toLowerCase()}"><th scope="row">${name}</th>
<td class="number">${share}</td><td class="number">${milliseconds.toFixed(1)} ms</td>
<td class="plot"><svg role="img" aria-label="${name}: ${share} ${unit}s ${bad.toLowerCase()}" preserveAspectRatio="none"
 viewBox="0 0 ${Math.max(most, LEAST_MARKS) * MARK_WIDTH} ${HEIGHT}">${marks.map(bar).join("")}</svg></td></tr>`;
  });
  return `<table><thead><tr><th>Arm</th><th class="number">${bad} ${unit}s</th><th class="number">Median time</th>
<th>Each ${unit}, in order</th></tr></thead><tbody>${rows.join("")}</tbody></table>`;
}

/** Height tells right from wrong as well as colour does. */
function bar({ badness, tip }: Mark, index: number): string {
  const height = badness > 0 ? LEAST_WRONG_HEIGHT + (HEIGHT - LEAST_WRONG_HEIGHT) * badness : RIGHT_HEIGHT;
  const box = `x="${index * MARK_WIDTH}" y="${HEIGHT - height}" width="${MARK_WIDTH - 2}" height="${height}"`;
  return `<rect class="${badness > 0 ? "wrong" : "right"}" ${box}><title>${escape(tip)}</title></rect>`;
}
