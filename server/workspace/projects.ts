import { dirname } from "node:path";
import { isFolder } from "./disk";
import { isWithin, upwards } from "./paths";
import { findProjectRoot } from "./roots";
import type { OpenOptions } from "./workspace";

/** A project to open, and the paths in it to report on. */
export interface Target extends Pick<OpenOptions, "only"> {
  readonly root: string;
  readonly paths: readonly string[];
}

/** Groups absolute paths that exist by project. Those outside any project together make one of their own. */
export function groupByProject(paths: readonly string[]): Target[] {
  const groups = new Map<string | undefined, string[]>();
  for (const path of paths) {
    const root = findProjectRoot(path);
    groups.set(root, [...(groups.get(root) ?? []), path]);
  }
  return [...groups].map(([root, paths]) =>
    // Outer folders first, so that no folder is walked twice.
    root === undefined ? { root: commonFolder(paths), only: paths.toSorted(), paths } : { root, paths },
  );
}

function commonFolder([first = "", ...others]: readonly string[]): string {
  const start = isFolder(first) ? first : dirname(first);
  return [...upwards(start)].find((folder) => others.every((path) => isWithin(folder, path))) ?? start;
}
