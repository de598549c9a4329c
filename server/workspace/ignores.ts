import type { Dirent } from "node:fs";
import { join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { askGit } from "./git";
import { foldersOf } from "./paths";
import { readText } from "./read";

/** The ignore files in force in a folder, innermost first, or "all" in a folder that is ignored itself. */
export type Patterns = "all" | readonly { readonly prefix: string; readonly patterns: Ignore }[];

/** What git would leave out of one project. Paths are relative to the root, and a folder's ends in a slash. */
export class Ignores {
  /** The `info/exclude` files that apply, as absolute paths. They need not exist. */
  readonly excludeFiles: string[] = [];
  private tracked: ReadonlySet<string> | undefined;

  constructor(
    private readonly root: string,
    private readonly isWanted: (path: string) => boolean,
  ) {}

  /** No pattern ignores a file that git tracks, nor the folders that hold it. */
  has(path: string, patterns: Patterns): boolean {
    return matches(path, patterns) && !(this.tracked ??= this.listTracked()).has(path);
  }

  inside(folder: string, entries: readonly Dirent[], outer: Patterns): Patterns {
    if (outer === "all" || matches(folder, outer)) return "all";
    const path = join(this.root, folder);
    const files = entries.some(({ name }) => name === ".gitignore") ? [join(path, ".gitignore")] : [];
    const git = entries.find(({ name }) => name === ".git");
    // In a linked worktree or a submodule, .git is a file that says where the rest is.
    const exclude = git?.isFile()
      ? askGit(path, ["rev-parse", "--git-path", "info/exclude"])
      : git && ".git/info/exclude";
    if (exclude !== undefined) {
      files.push(resolve(path, exclude));
      this.excludeFiles.push(resolve(path, exclude));
    }
    const own = files.map(readText).flatMap((file) => {
      if (!("text" in file)) return [];
      return { prefix: folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(file.text) };
    });
    return [...own, ...outer];
  }

  private listTracked(): Set<string> {
    const files =
      askGit(this.root, ["ls-files", "-z", "--recurse-submodules"])?.split("\0").filter(this.isWanted) ?? [];
    return new Set(files.flatMap((file) => [file, ...foldersOf(file).map((folder) => `${folder}/`)]));
  }
}

function matches(path: string, inForce: Patterns): boolean {
  if (inForce === "all") return true;
  for (const { prefix, patterns } of inForce) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
