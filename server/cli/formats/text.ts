import picocolors from "picocolors";
import stringWidth from "string-width";
import { type Place, type Problem, isFailure } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { printable, shownPlace } from "../terminal";
import { type Tier, coverage, linesOf, placesOf, problemsOf, rank, totals } from "./summary";

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;
type Colours = ReturnType<typeof picocolors.createColors>;

/** How much of a very long line is shown on each side of where a finding starts. */
const REACH = 160;
const GUTTER = 5;
const EVIDENCE = 4;

/** One line for each finding, in the order of the files. */
export function formatConcise({ problems }: Outcome, colour: boolean): string {
  const paint = picocolors.createColors(colour);
  return problems.map((problem) => `${headline(problem, paint)}\n`).join("");
}

/** Findings as a compiler prints them, so that editors and CI logs link the locations, and then a summary. */
export function formatText(outcome: Outcome, colour: boolean, verbose = false): string {
  const paint = picocolors.createColors(colour);
  const lines = linesOf(outcome);
  const source = (place: Place, severity: Problem["severity"]): string[] =>
    excerpt(lines(place.path).line(place.start.line), place, severity, paint);
  const footer = (label: string, text: string): string =>
    `${" ".repeat(GUTTER)} = ${paint.bold(paint.green(label))} ${printable(text)}`;
  const block = (problem: Problem, first: boolean): string[] => {
    if (!verbose && !isFailure(problem)) return [headline(problem, paint)];
    const evidence = verbose ? problem.related : problem.related.slice(0, EVIDENCE);
    const more = problem.related.length - evidence.length;
    return [
      headline(problem, paint),
      ...source(problem.place, problem.severity),
      // The findings of one group have much the same evidence, so its source is quoted once.
      ...evidence.flatMap(({ place, message }) => [
        located(place, "note", printable(message), paint),
        ...(verbose || first ? source(place, "note") : []),
      ]),
      ...(more > 0 ? [footer("note:", `--verbose shows ${more} more`)] : []),
      footer("help:", problem.advice),
      ...problem
        .fixes()
        .slice(0, verbose ? undefined : 1)
        .map(({ title, kind }) => footer("fix:", verbose ? `${title} [${kind}]` : title)),
      "",
    ];
  };

  const tiers = rank(outcome.problems);
  const details = tiers.flatMap(({ groups }) =>
    groups.flatMap(({ problems }) => problems.flatMap((problem, index) => block(problem, index === 0))),
  );
  const [first] = tiers.flatMap(problemsOf);
  const ranked =
    outcome.problems.filter(isFailure).length > 1 ? tiers.filter(({ severity }) => severity !== "note") : [];
  return [
    ...details,
    ...(details.at(-1) ? [""] : []),
    ...ranked.flatMap((tier) => table(tier, paint)),
    totals(outcome),
    ...(outcome.stale ? ["To drop the stale entries, run --write-baseline again."] : []),
    ...(first ? [`For a rule's page, run: fencelint explain ${first.rule}`] : []),
    printable(coverage(outcome)),
    "",
  ].join("\n");
}

function headline({ place, severity, message, rule }: Problem, paint: Colours): string {
  return located(place, severity, `${paint.bold(printable(message))} [${rule}]`, paint);
}

function located(place: Place, severity: Problem["severity"], message: string, paint: Colours): string {
  return `${paint.bold(`${printable(shownPlace(place))}:`)} ${paint.bold(paint[COLOURS[severity]](`${severity}:`))} ${message}`;
}

function table({ title, severity, groups }: Tier, paint: Colours): string[] {
  const rows = groups.map((group) => {
    const count = String(group.problems.length).padStart(GUTTER);
    return `${count}  ${paint.bold(printable(group.resource))} (${group.rule}) at ${placesOf(group, printable)}`;
  });
  return [paint.bold(paint[COLOURS[severity]](title)), ...rows, ""];
}

function excerpt(line: string, { start, end }: Place, severity: Problem["severity"], paint: Colours): string[] {
  const from = Math.max(0, start.column - REACH);
  const to = Math.min(line.length, start.column + REACH);
  const markEnd = Math.min(to, end.line === start.line ? end.column : line.length);
  const show = (first: number, last: number): string => printable(line.slice(first, last).replaceAll("\t", "    "));
  const before = (from > 0 ? "..." : "") + show(from, start.column);
  const marked = show(start.column, markEnd);
  const after = show(markEnd, to) + (to < line.length ? "..." : "");
  const number = String(start.line + 1).padStart(GUTTER);
  const underline = paint[COLOURS[severity]]("^".padEnd(width(marked), "~"));
  return [
    `${paint.blue(`${number} |`)} ${before}${marked}${after}`,
    `${paint.blue(`${" ".repeat(number.length)} |`)} ${" ".repeat(width(before))}${underline}`,
  ];
}

/** In terminal cells. */
function width(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}
