/** A race as HTML: a column for each thread or stream, a row for each step, and an arrow for the missing order. */
import { escape } from "html-escaper";
import type { Race } from "../../rules/rule";

export { PICTURE_STYLE } from "./style";

/** A `Race` whose steps are located in any way: by offsets in a `Finding`, by lines in a `Problem`. */
export interface Drawable<Step> extends Omit<Race, "steps"> {
  readonly steps: readonly (Step & { readonly lane: string; readonly label: string })[];
}

/** Where a step is. All of it is plain text. */
export interface StepLink {
  /** Such as "fir.cu:10". */
  readonly text: string;
  readonly href?: string;
  /** The step's line of source. */
  readonly code?: string;
}

/** The two ends of the missing order, and the rows that its arrow spans. */
interface Edge {
  readonly first: number;
  readonly then: number;
  readonly top: number;
  readonly bottom: number;
  readonly label: string;
}

const CODE_LENGTH = 160;

/** A `<figure>` that needs `PICTURE_STYLE`, and has no script, no id and no style attribute. */
export function picture<Step>(race: Drawable<Step>, link: (step: Step) => StepLink): string {
  const lanes = [...new Set(race.steps.map(({ lane }) => lane))];
  const edge = edgeOf(race);
  const rows = race.steps.map((step, row) => {
    const end = row === edge?.first ? " first" : row === edge?.then ? " then" : "";
    const own = lanes.indexOf(step.lane);
    const cells = lanes.map((_, lane) => {
      if (lane === own) return `<td class="lane${end}">${card(step.label, link(step))}</td>`;
      return `<td class="lane${end && lane > own ? " crossed" : ""}"></td>`;
    });
    return `<tr><th scope="row">${row + 1}</th>${cells.join("")}${edge ? margin(edge, row) : ""}</tr>`;
  });
  const heads = lanes.map((lane) => `<th scope="col"><div>${prose(lane)}</div></th>`);
  const needs = race.needsThreads ? "It takes two host threads." : "One host thread suffices.";
  const missing =
    edge &&
    `<div><strong>Missing: step ${edge.first + 1} before step ${edge.then + 1}</strong> (${prose(edge.label)})</div>`;
  return `<figure class="race"><table>
<thead><tr><td></td>${heads.join("")}</tr></thead>
<tbody>${rows.join("\n")}</tbody></table>
<figcaption>${missing ?? ""}<div class="legend">One order that goes wrong, from top to bottom. ${needs}</div></figcaption></figure>`;
}

/** A finding's words as HTML: names in backticks become code, and nothing else becomes markup. */
export function prose(text: string): string {
  return escape(text).replace(/`([^`]+)`/g, "<code>$1</code>");
}

function edgeOf({ steps, missing }: Drawable<unknown>): Edge | undefined {
  const { first, then } = missing;
  if (first === then || !steps[first] || !steps[then]) return undefined;
  return { ...missing, top: Math.min(first, then), bottom: Math.max(first, then) };
}

function card(label: string, { text, href, code = "" }: StepLink): string {
  const line = code.trim();
  const excerpt = line.length > CODE_LENGTH ? `${line.slice(0, CODE_LENGTH)}…` : line;
  const source = excerpt && `<code class="source" title="${escape(excerpt)}">${escape(excerpt)}</code>`;
  const place = href === undefined ? escape(text) : `<a href="${escape(href)}">${escape(text)}</a>`;
  return `<div class="step"><div>${prose(label)}</div>${source}<div class="place">${place}</div></div>`;
}

/** The cells to the right of the lanes: one row's piece of the arrow, and its name. */
function margin({ top, bottom }: Edge, row: number): string {
  if (row < top || row > bottom) return "";
  if (row > top) return `<td class="edge ${row === bottom ? "bottom" : "through"}"></td>`;
  return `<td class="edge top"></td><td class="missing" rowspan="${bottom - top + 1}"><span>missing</span></td>`;
}
