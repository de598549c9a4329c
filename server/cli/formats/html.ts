import { basename } from "node:path";
import { structuredPatch } from "diff";
import { escape } from "html-escaper";
import type { Lines } from "../../../analysis/facts/lines";
import { applyEdits } from "../../../rules/edits";
import { PICTURE_STYLE, picture, prose } from "../../picture/picture";
import { changesByFile } from "../../workspace/changes";
import { type Change, type Place, type Problem, type Repair, isFailure } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { printable, shownPath } from "../terminal";
import { REPORT_STYLE } from "./html-style";
import { type Tier, linesOf, placesOf, problemsOf, rank, totals } from "./summary";

const CONTEXT = 2;
const EVIDENCE = 12;
const LINE_LENGTH = 240;

/** One page that loads nothing and runs nothing: the summary, then each finding's picture, source and fixes. */
export function formatHtml(outcome: Outcome): string {
  return new Page(outcome).html();
}

class Page {
  private readonly tiers: readonly Tier[];
  private readonly ids: ReadonlyMap<Problem, string>;
  private readonly lines: (path: string) => Lines;
  /** The finding under which each fix is shown. Many findings can share one. */
  private readonly fixesShown = new Map<string, string>();

  constructor(private readonly outcome: Outcome) {
    this.tiers = rank(outcome.problems);
    this.ids = new Map(this.tiers.flatMap(problemsOf).map((problem, index) => [problem, `finding-${index + 1}`]));
    this.lines = linesOf(outcome);
  }

  html(): string {
    const skipped = this.outcome.skipped.map(
      ({ path, reason }) => `<li><code>${text(shownPath(path))}</code>: ${text(reason)}</li>`,
    );
    return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>fencelint report</title>
<style>${REPORT_STYLE}${PICTURE_STYLE}</style></head>
<body><h1>fencelint</h1><p>${totals(this.outcome)}</p>
${this.tiers.length > 0 ? `<table class="summary">${this.tiers.map((tier) => this.ranking(tier)).join("\n")}</table>` : ""}
${[...this.ids].map(([problem, id]) => this.finding(problem, id)).join("\n")}
${skipped.length > 0 ? `<h2>Skipped</h2><ul>${skipped.join("")}</ul>` : ""}
</body></html>
`;
  }

  private ranking({ title, severity, groups }: Tier): string {
    const link = (place: string, problem: Problem): string =>
      `<a href="#${this.ids.get(problem) ?? ""}">${text(place)}</a>`;
    const rows = groups.map(
      (group) =>
        `<tr><td>${group.problems.length}</td><td><code>${text(group.resource)}</code></td><td>${group.rule}</td><td>${placesOf(group, link)}</td></tr>`,
    );
    return `<tbody><tr><th colspan="4" class="${severity}">${title}</th></tr>${rows.join("\n")}</tbody>`;
  }

  private finding(problem: Problem, id: string): string {
    const { rule, severity, place, race } = problem;
    const evidence = problem.related.slice(0, EVIDENCE);
    const more = problem.related.length - evidence.length;
    const places = [problem, ...(race?.steps ?? []), ...evidence].map((each) => each.place);
    const paths = [...new Set(places.map(({ path }) => path))];
    const anchor = (path: string, line: number): string => `${id}-${paths.indexOf(path)}-${line + 1}`;
    const link = ({ path, start: { line } }: Place): { text: string; href: string; code: string } => ({
      text: printable(`${shownPath(path)}:${line + 1}`),
      href: `#${anchor(path, line)}`,
      code: visible(this.lines(path).line(line)),
    });
    const linked = (place: Place): string => `<a href="${link(place).href}">${escape(link(place).text)}</a>`;
    const items = evidence.map((each) => `<li>${linked(each.place)}: ${words(each.message)}</li>`);
    const sources = paths.map((path) => {
      const marked = new Set(places.filter((each) => each.path === path).map(({ start }) => start.line));
      return this.source(path, marked, (line) => anchor(path, line));
    });
    return `<details class="finding" id="${id}"${isFailure(problem) ? " open" : ""}>
<summary><span class="${severity}">${severity}</span> ${escape(link(place).text)} <span class="rule">${rule}</span></summary>
<p>${words(problem.message)}</p>
${race ? picture(race, ({ place }) => ({ ...link(place), text: basename(link(place).text) })) : ""}
<ul>${items.join("\n")}${more > 0 ? `<li>and ${more} more</li>` : ""}</ul>
${sources.join("\n")}
<p><strong>What to do.</strong> ${words(problem.advice)}</p>
${problem
  .fixes()
  .map((repair) => this.fix(repair, id))
  .join("\n")}
</details>`;
  }

  private source(path: string, marked: ReadonlySet<number>, anchor: (line: number) => string): string {
    const lines = this.lines(path);
    const last = lines.position(Math.max(0, (this.outcome.text(path)?.length ?? 0) - 1)).line;
    const around = [...marked].flatMap((line) =>
      Array.from({ length: 2 * CONTEXT + 1 }, (_, step) => line - CONTEXT + step),
    );
    const shown = [...new Set(around)].filter((line) => line >= 0 && line <= last).sort((a, b) => a - b);
    const rows = shown.map((line, index) => {
      const gap = index > 0 && shown[index - 1] !== line - 1 ? '<span class="gap">⋮</span>' : "";
      const mark = marked.has(line) ? ` class="marked" id="${anchor(line)}"` : "";
      return `${gap}<span${mark}><i>${line + 1}</i>${escape(visible(lines.line(line)))}</span>`;
    });
    return listing(path, rows);
  }

  private fix({ title, kind, changes }: Repair, id: string): string {
    const key = JSON.stringify(changes);
    const earlier = this.fixesShown.get(key);
    this.fixesShown.set(key, earlier ?? id);
    const body = earlier
      ? `<p>This is the fix of <a href="#${earlier}">an earlier finding</a>.</p>`
      : [...changesByFile(changes)].map(([path, own]) => this.patch(path, own)).join("\n");
    return `<details class="fix"><summary>Fix: ${words(title)} <span class="rule">${text(kind)}</span></summary>${body}</details>`;
  }

  private patch(path: string, changes: readonly Change[]): string {
    const before = this.outcome.text(path) ?? "";
    const offset = ({ line, column }: Place["start"]): number => this.lines(path).start(line) + column;
    const edits = changes.map(({ start, end, text }) => ({ file: path, start: offset(start), end: offset(end), text }));
    const { hunks } = structuredPatch("", "", before, applyEdits(before, edits), undefined, undefined, {
      context: CONTEXT,
    });
    const rows = hunks.flatMap(({ oldStart, lines }) => [
      `<span class="gap">line ${oldStart}</span>`,
      ...lines.map((line) => {
        const change = line.startsWith("+") ? ' class="added"' : line.startsWith("-") ? ' class="removed"' : "";
        return `<span${change}><i>${line.charAt(0)}</i>${escape(visible(line.slice(1)))}</span>`;
      }),
    ]);
    return listing(path, rows);
  }
}

function listing(path: string, rows: readonly string[]): string {
  return `<div class="listing"><div>${text(shownPath(path))}</div><pre>${rows.join("")}</pre></div>`;
}

/** A line of source, cut short and without what would reorder or hide the text around it. */
function visible(line: string): string {
  const cut = line.length > LINE_LENGTH ? `${line.slice(0, LINE_LENGTH)}…` : line;
  return printable(cut.trimEnd().replaceAll("\t", "    "));
}

function text(plain: string): string {
  return escape(printable(plain));
}

function words(message: string): string {
  return prose(printable(message));
}
