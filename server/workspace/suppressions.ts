import { Lines } from "../../analysis/facts/lines";
import type { Range, Span } from "../../analysis/facts/span";
import type { Finding } from "../../rules/rule";
import { type Comment, commentsIn } from "./comments";
import type { Change } from "./report";

export const SUPPRESSION_MARK = "fencelint-ignore";

const DIRECTIVE = new RegExp(
  `(?:^|//|/\\*)[/*!< \\t]*${SUPPRESSION_MARK}(?![\\w-])[ \\t]*([\\w-]+(?:[ \\t]*,[ \\t]*[\\w-]+)*)?`,
  "gm",
);

/** One rule named in one comment. */
export interface Suppression {
  /** Empty if the comment names none. */
  readonly rule: string;
  readonly at: Range;
  /** The comment's own lines, and the line of code below it, as stretches of the text. */
  readonly beside: Range;
  readonly below: Range;
}

export function findSuppressions(file: string, text: string): Suppression[] {
  const lines = new Lines(text);
  const comments = [...commentsIn(text)];
  const stretch = (first: number, last: number): Range => ({
    file,
    start: lines.start(lines.position(first).line),
    end: lines.start(lines.position(last).line + 1),
  });
  return comments.flatMap((comment, index) => {
    if (!comment.text.includes(SUPPRESSION_MARK)) return [];
    const beside = stretch(comment.start, comment.end);
    const code = pastComments(text, beside.end, comments.slice(index + 1));
    const at = { file, start: comment.start, end: comment.end };
    return [...comment.text.matchAll(DIRECTIVE)]
      .flatMap((directive) => (directive[1] ?? "").split(","))
      .map((rule) => ({ rule: rule.trim(), at, beside, below: stretch(code, code) }));
  });
}

/** Further comments may stand between a suppression and its code: a wrapped reason, or another suppression. */
function pastComments(text: string, offset: number, following: readonly Comment[]): number {
  for (const { start, end } of following) {
    if (start < offset) continue;
    if (!/^[ \t\\]*(\r\n?|\n)?[ \t]*$/.test(text.slice(offset, start))) break;
    const lineEnd = /[ \t\\]*(\r\n?|\n)/y;
    lineEnd.lastIndex = end;
    offset = lineEnd.test(text) ? lineEnd.lastIndex : end;
  }
  return offset;
}

/** The findings that a comment hides: those on its own line, or if there are none, those on the line below. */
export function hiddenBy({ rule, beside, below }: Suppression, findings: readonly Finding[]): Finding[] {
  const named = findings.filter((finding) => finding.rule === rule);
  const touching = (lines: Range): Finding[] =>
    named.filter((finding) =>
      placesOf(finding).some((at) => at.file === lines.file && at.start < lines.end && at.end > lines.start),
    );
  const own = touching(beside);
  return own.length > 0 ? own : touching(below);
}

/** Code that comes out of a macro can be suppressed where the macro is used, and where it is defined. */
function placesOf(finding: Finding): Range[] {
  return [finding, ...(finding.merged ?? [])].flatMap(({ at }) => {
    const { macro } = at as Span;
    return macro ? [at, macro] : [at];
  });
}

/** A comment on a line of its own above the finding, in a form that is safe there. */
export function suppressionEdit(text: string, finding: Finding, reason: string): Omit<Change, "path"> {
  const lines = new Lines(text);
  const position = lines.position(finding.at.start);
  const lineStart = lines.start(position.line);
  const words = `${SUPPRESSION_MARK} ${finding.rule}: ${reason.replace(/\*\/|[\s\\]+/g, " ").trim()}`;
  if ([...commentsIn(text)].some(({ start, end }) => start < lineStart && lineStart < end)) {
    return { start: position, end: position, text: `/* ${words} */ ` };
  }
  const above = text.slice(lines.start(Math.max(position.line - 1, 0)), lineStart);
  const lineEnd = /\r\n?|\n/.exec(above || text)?.[0] ?? "\n";
  const indent = /^[ \t]*/.exec(lines.line(position.line))?.[0] ?? "";
  // In a macro's body a line comment would swallow the rest of the macro.
  const comment = above.trimEnd().endsWith("\\") ? `/* ${words} */ \\` : `// ${words}`;
  const start = { line: position.line, column: 0 };
  return { start, end: start, text: indent + comment + lineEnd };
}
