import { Lines } from "../../../analysis/facts/lines";
import type { Place, Problem } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { plural, printable, shownPlace } from "../terminal";

const STYLES = { error: "1;31", warning: "1;33", note: "1;36", help: "1;32", strong: "1", gutter: "34" } as const;
type Paint = (style: keyof typeof STYLES, text: string) => string;

/** How much of a very long line is shown on each side of where a finding starts. */
const REACH = 160;
const GUTTER = 5;
const WIDE = /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\p{Emoji_Presentation}]/gu;

/** Findings as a compiler prints them, so that editors and CI logs link the locations. */
export function formatText(outcome: Outcome, colour: boolean): string {
  const paint: Paint = (style, text) => (colour ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const files = new Map<string, Lines>();
  const sourceLine = ({ path, start }: Place): string => {
    const lines = files.get(path) ?? new Lines(outcome.text(path) ?? "");
    files.set(path, lines);
    return lines.line(start.line);
  };
  const located = (place: Place, severity: Problem["severity"], message: string): string[] => [
    `${paint("strong", `${printable(shownPlace(place))}:`)} ${paint(severity, `${severity}:`)} ${message}`,
    ...excerpt(sourceLine(place), place, severity, paint),
  ];
  const footer = (label: string, text: string): string =>
    `${" ".repeat(GUTTER)} = ${paint("help", label)} ${printable(text)}`;

  const blocks = outcome.problems.map((problem) => [
    ...located(problem.place, problem.severity, `${paint("strong", printable(problem.message))} [${problem.rule}]`),
    ...problem.related.flatMap(({ place, message }) => located(place, "note", printable(message))),
    footer("help:", problem.advice),
    ...problem
      .fixes()
      .slice(0, 1)
      .map(({ title }) => footer("fix:", title)),
    "",
  ]);
  return `${[...blocks.flat(), ...summary(outcome)].join("\n")}\n`;
}

function excerpt(line: string, { start, end }: Place, severity: Problem["severity"], paint: Paint): string[] {
  const from = Math.max(0, start.column - REACH);
  const to = Math.min(line.length, start.column + REACH);
  const markEnd = Math.min(to, end.line === start.line ? end.column : line.length);
  const show = (first: number, last: number): string => printable(line.slice(first, last).replaceAll("\t", "    "));
  const before = (from > 0 ? "..." : "") + show(from, start.column);
  const marked = show(start.column, markEnd);
  const after = show(markEnd, to) + (to < line.length ? "..." : "");
  const number = String(start.line + 1).padStart(GUTTER);
  const underline = "^".padEnd(width(marked), "~");
  return [
    `${paint("gutter", `${number} |`)} ${before}${marked}${after}`,
    `${paint("gutter", `${" ".repeat(number.length)} |`)} ${" ".repeat(width(before))}${paint(severity, underline)}`,
  ];
}

/** In terminal cells. */
function width(text: string): number {
  return /^[ -~]*$/.test(text)
    ? text.length
    : text.replace(WIDE, "..").replace(/\p{M}/gu, "").replace(/./gu, ".").length;
}

function summary({ problems, files, skipped, suppressed, baselined }: Outcome): string[] {
  const counts = (["error", "warning", "note"] as const).flatMap((severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? [plural(count, severity)] : [];
  });
  const asides = Object.entries({ suppressed, "in the baseline": baselined, skipped: skipped.length })
    .filter(([, count]) => count > 0)
    .map(([label, count]) => `${count} ${label}`);
  const total = `${counts.join(", ") || "No findings"} in ${plural(files, "file")}${asides.length > 0 ? ` (${asides.join(", ")})` : ""}.`;
  const [first] = problems;
  return first ? [total, `For a rule's page, run: fencelint explain ${first.rule}`] : [total];
}
