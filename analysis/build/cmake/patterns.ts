import type { Budget } from "../reading";

const MAX_BACKTRACKING = 1e7;

/** A regular expression from a build file, unless it is invalid or matching `subject` could take very long. */
export function safePattern(source: string, subject: string, budget: Budget): RegExp | undefined {
  const bare = source.replace(/\\[^]/g, "x");
  if (source.length > 500 || /\)[*+]|\{|\(\?/.test(bare) || /\\\d/.test(source)) return undefined;
  const count = (marks: RegExp): number => bare.match(marks)?.length ?? 0;
  const worst =
    (subject.length + 1) ** (count(/[*+]/g) + 1) * 2 ** count(/\?/g) * (count(/\|/g) + 1) ** (count(/\(/g) || 1);
  if (worst > MAX_BACKTRACKING) return undefined;
  budget.spend(worst / 100 + source.length * 10);
  try {
    return new RegExp(source, "g");
  } catch {
    return undefined;
  }
}
