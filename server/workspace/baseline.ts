import { dirname } from "node:path";
import { isWithin, relativePath } from "./paths";
import type { Identity, Problem } from "./report";
import { findProjectRoot } from "./roots";

export interface BaselineEntry extends Pick<Identity, "subject" | "code"> {
  readonly path: string;
  readonly rule: string;
}

/** The findings that a team has accepted for now, as one project sees them. */
export class Baseline {
  /**
   * What the entries' paths are relative to: the root of the project that holds the baseline, so that one file can
   * serve nested projects too, or else the checked project's, so that the file can be kept anywhere.
   */
  readonly anchor: string;

  constructor(
    path: string,
    root: string,
    private readonly entries: readonly BaselineEntry[],
  ) {
    const home = findProjectRoot(dirname(path)) ?? dirname(path);
    const related = isWithin(home, root) && (findProjectRoot(home) !== undefined || !findProjectRoot(root));
    this.anchor = related ? home : root;
  }

  entryFor(problem: Problem): BaselineEntry {
    const { subject, code } = problem.identity();
    return { path: relativePath(this.anchor, problem.place.path), rule: problem.rule, subject, code };
  }

  /**
   * The problems that no entry accounts for. Each entry accounts for one. Entries go first to problems with the same
   * code, so that of two findings on one subject it is the new one that remains.
   */
  newAmong(problems: readonly Problem[]): Problem[] {
    if (problems.length === 0) return [];
    const unused = new Map<string, string[]>();
    for (const entry of this.entries) unused.set(keyOf(entry), [...(unused.get(keyOf(entry)) ?? []), entry.code]);
    const take = (problem: Problem, sameCode: boolean): boolean => {
      const entry = this.entryFor(problem);
      const codes = unused.get(keyOf(entry)) ?? [];
      const index = sameCode ? codes.indexOf(entry.code) : codes.length - 1;
      if (index >= 0) codes.splice(index, 1);
      return index >= 0;
    };
    const changed = problems.filter((problem) => !take(problem, true));
    // Notes are never written to a baseline, so they must not use up an entry.
    return changed.filter((problem) => problem.severity === "note" || !take(problem, false));
  }
}

function keyOf({ path, rule, subject }: BaselineEntry): string {
  return `${path}\0${rule}\0${subject}`;
}
