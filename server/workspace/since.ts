/** Picks the problems that the working tree has and an earlier commit did not. */
import { join } from "node:path";
import type { Severity } from "../../rules/rule";
import { isWanted } from "./discovery";
import type { OldTexts } from "./history";
import { type Entry, type Likeness, pairUp } from "./pairing";
import { isWithin } from "./paths";
import { type Problem, type Site, sitesOf } from "./report";
import type { Request, Workspace } from "./workspace";

interface OldEntry extends Entry {
  readonly severity: Severity;
}

const GRAVITY: Readonly<Record<Severity, number>> = { note: 0, warning: 1, error: 2 };
const WORD = /[\w$]+/g;

/**
 * Checks the project as it was, and returns the `select` of a request that leaves out what was found then. With
 * `paths`, what is new counts if it lies in them, or if their changes brought it about in any other file.
 */
export function selectNew(workspace: Workspace, changed: OldTexts, request: Request): NonNullable<Request["select"]> {
  const { paths = [workspace.root] } = request;
  const chosen = paths.map((path) => workspace.heldAt(path));
  const isChosen = (path: string): boolean => chosen.some((folder) => isWithin(folder, path));
  const old = new Map([...changed].filter(([file]) => isWanted(file)));
  const own = new Map([...old].filter(([file]) => isChosen(join(workspace.root, file))));
  const before = entriesWith(workspace, old, request);
  const withoutOwn = own.size === old.size ? before : entriesWith(workspace, own, request);
  return (problems) => {
    const fresh = (entries: readonly OldEntry[]): readonly Problem[] =>
      pairUp(entries, problems, entryOf, likenesses(workspace)).fresh;
    const caused = new Set(fresh(withoutOwn));
    return fresh(before).filter(
      (problem) => caused.has(problem) || sitesOf(problem).some(({ place }) => isChosen(place.path)),
    );
  };
}

function entriesWith(workspace: Workspace, texts: OldTexts, { rules, progress }: Request): OldEntry[] {
  let entries: OldEntry[] = [];
  // `select` sees what the baseline hides too, which a renamed file would otherwise bring back.
  const select = (problems: readonly Problem[]): Problem[] => {
    entries = problems.flatMap((problem) =>
      sitesOf(problem).map((site) => ({ ...entryOf(problem.rule, site), severity: problem.severity })),
    );
    return [];
  };
  workspace.suppose(texts);
  workspace.checkOrRecall({ rules, progress, select }, false);
  workspace.suppose(new Map());
  return entries;
}

function entryOf(rule: string, site: Site): Entry {
  const { subject, code } = site.identity();
  return { path: site.place.path, rule, subject, code };
}

/** git's own guess at renames misses untracked files and moved functions, so the findings themselves are compared. */
function likenesses(workspace: Workspace): Likeness<OldEntry>[] {
  const words = new Map<string, ReadonlySet<string>>();
  const holds = (path: string, word: string): boolean => {
    if (!words.has(path)) words.set(path, new Set(workspace.text(path)?.match(WORD)));
    return words.get(path)?.has(word) ?? false;
  };
  const moved = (old: Entry, now: Entry): boolean => old.path === now.path || workspace.text(old.path) === undefined;
  /** The two differ only in names that the file no longer holds. */
  const renamed = (old: Entry, now: Entry): boolean => {
    const [was = [], is = []] = [old, now].map(({ subject, code }): string[] => `${subject} ${code}`.match(WORD) ?? []);
    return was.length === is.length && was.every((word, index) => word === is[index] || !holds(now.path, word));
  };
  const ways: Likeness<Entry>[] = [
    { same: ["path", "subject", "code"] },
    { same: ["subject", "code"] },
    { same: ["path", "subject"] },
    { same: ["subject"], fits: moved },
    { same: [], fits: (old, now) => moved(old, now) && renamed(old, now) },
  ];
  // A finding that has become graver is news.
  return ways.map((way) => ({
    same: way.same,
    fits: (old, now, problem) =>
      GRAVITY[old.severity] >= GRAVITY[problem.severity] && (way.fits?.(old, now, problem) ?? true),
  }));
}
