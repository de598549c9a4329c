import { dirname, join } from "node:path";
import { type Entry, type Likeness, type Pairing, pairUp } from "./pairing";
import { isWithin, relativePath } from "./paths";
import { type Problem, type Site, isFailure, sitesOf } from "./report";
import { findProjectRoot } from "./roots";

const LIKENESSES: readonly Likeness<Entry>[] = [
  { same: ["path", "subject", "code"] },
  // Notes are never written to a baseline, so they must not use up an entry for other code.
  { same: ["path", "subject"], fits: (_old, _now, problem) => isFailure(problem) },
];

/** The findings that a team has accepted for now, as one project sees them. */
export class Baseline {
  /**
   * What the entries' paths are relative to: the root of the project that holds the baseline, so that one file can
   * serve nested projects too, or else the checked project's, so that the file can be kept anywhere.
   */
  private readonly anchor: string;

  constructor(
    path: string,
    root: string,
    private readonly entries: readonly Entry[],
  ) {
    const home = findProjectRoot(dirname(path)) ?? dirname(path);
    const related = isWithin(home, root) && (findProjectRoot(home) !== undefined || !findProjectRoot(root));
    this.anchor = related ? home : root;
  }

  /** One for each place, so that the finding stays hidden whichever of them is repaired first. */
  entriesFor(problem: Problem): Entry[] {
    return sitesOf(problem).map((site) => this.entryOf(problem.rule, site));
  }

  /** The absolute path of an entry's file. */
  fileOf(entry: Entry): string {
    return join(this.anchor, entry.path);
  }

  compare(problems: readonly Problem[]): Pairing<Entry> {
    return pairUp(this.entries, problems, (rule, site) => this.entryOf(rule, site), LIKENESSES);
  }

  private entryOf(rule: string, site: Site): Entry {
    const { subject, code } = site.identity();
    return { path: relativePath(this.anchor, site.place.path), rule, subject, code };
  }
}
