import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { upwards } from "./paths";

export const CONFIG_FILE = "fencelint.json";

/** The nearest folder, at or above an absolute path, that is a project's root. */
export function findProjectRoot(path: string): string | undefined {
  return [...upwards(path)].find(isProjectRoot);
}

/** A folder with fencelint.json or .git. A submodule belongs to the project that uses it. */
export function isProjectRoot(folder: string): boolean {
  if (existsSync(join(folder, CONFIG_FILE))) return true;
  const git = join(folder, ".git");
  try {
    return (
      !statSync(git).isFile() || !/^gitdir: .*\.git\/(worktrees\/[^/]+\/)?modules\//.test(readFileSync(git, "utf8"))
    );
  } catch {
    return false;
  }
}
