import type { Place } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { shownPath } from "../terminal";

export function formatJson({ files, covered, skipped, problems, stale = 0 }: Outcome): string {
  return toJson({
    version: 1,
    files,
    covered,
    skipped: skipped.map(({ path, reason }) => ({ path: shownPath(path), reason })),
    ...(stale > 0 && { staleBaselineEntries: stale }),
    findings: problems.map((problem) => ({
      rule: problem.rule,
      severity: problem.severity,
      message: problem.message,
      ...startOf(problem.place),
      endLine: problem.place.end.line + 1,
      endColumn: problem.place.end.column + 1,
      resource: problem.resource,
      needsThreads: problem.race?.needsThreads,
      related: problem.related.map(({ place, message }) => ({ ...startOf(place), message })),
      advice: problem.advice,
      fixes: problem.fixes().map(({ kind, title }) => ({ kind, title })),
    })),
  });
}

/** JSON.stringify leaves the upper control characters as they are, and a terminal obeys those too. */
export function toJson(value: object): string {
  const escape = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(value, undefined, 2).replace(/[\x7f-\x9f]/g, escape)}\n`;
}

export function startOf({ path, start }: Place): { path: string; line: number; column: number } {
  return { path: shownPath(path), line: start.line + 1, column: start.column + 1 };
}
