import { type Problem, isFailure } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { plural, printable, shownPath, shownPlace } from "../terminal";
import { type Tier, linesOf, placesOf, problemsOf, rank, totals } from "./summary";

/** GitHub refuses a comment of more than 65,536 characters. */
const LENGTH = 60_000;
const EVIDENCE = 6;
const CODE_LENGTH = 200;

/** For a pull request or a job summary: the ranking, then as many of the findings as fit. */
export function formatMarkdown(outcome: Outcome): string {
  const lines = linesOf(outcome);
  const tiers = rank(outcome.problems);
  const problems = tiers.flatMap(problemsOf);
  let page = `## fencelint\n\n${totals(outcome)}\n`;
  /** Returns how many of the parts did not fit. */
  const append = <T>(parts: readonly T[], show: (part: T) => string): number => {
    for (const [index, part] of parts.entries()) {
      const text = show(part);
      if (page.length + text.length > LENGTH) return parts.length - index;
      page += text;
    }
    return 0;
  };
  append(tiers.filter(({ severity }) => severity !== "note").flatMap(ranking), (line) => line);
  if (problems.length > 0) page += "\n### Findings\n\n";
  const left = append(problems, (problem) =>
    isFailure(problem)
      ? details(problem, lines(problem.place.path).line(problem.place.start.line))
      : `- ${headline(problem)}\n`,
  );
  if (left > 0) page += `\n${plural(left, "more finding")} did not fit.\n`;
  if (outcome.skipped.length > 0) page += "\n### Skipped\n\n";
  append(outcome.skipped, ({ path, reason }) => `- ${code(shownPath(path))}: ${prose(reason)}\n`);
  return page;
}

function ranking({ title, groups }: Tier): string[] {
  const rows = groups.map((group) => `- ${code(group.resource)} (${group.rule}) at ${placesOf(group, code)}\n`);
  return [`\n### ${title}\n\n`, ...rows];
}

function headline({ place, severity, message, rule }: Problem): string {
  return `**${severity}** ${code(shownPlace(place))}: ${prose(message)} (${rule})`;
}

function details(problem: Problem, line: string): string {
  const source = printable(line.replaceAll("\t", " ").trim().slice(0, CODE_LENGTH));
  const fence = fenceFor(source, 3);
  const evidence = problem.related
    .slice(0, EVIDENCE)
    .map(({ place, message }) => `- ${code(shownPlace(place))}: ${prose(message)}`);
  const fixes = problem.fixes().map(({ title, kind }) => `- Fix ${code(kind)}: ${prose(title)}`);
  const body = [`${fence}cpp`, source, fence, ...evidence, `- Help: ${prose(problem.advice)}`, ...fixes];
  return `- ${headline(problem)}\n${body.map((text) => `  ${text}\n`).join("")}`;
}

/** Names in backticks become code, and nothing else becomes markup. */
function prose(text: string): string {
  const plain = (words: string): string =>
    printable(words)
      .replace(/[\\`*_[\]~|$]/g, "\\$&")
      .replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  return text
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? code(part) : plain(part)))
    .join("");
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  return fence.length > 1 ? `${fence} ${printable(text)} ${fence}` : `\`${printable(text) || " "}\``;
}

/** More backticks than the text has in a row. */
function fenceFor(text: string, least: number): string {
  return "`".repeat(Math.max(least, ...(text.match(/`+/g) ?? []).map((run) => run.length + 1)));
}
