import { type Dirent, type Stats, existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { isBuildFile, isSource } from "../../analysis/file-kinds";
import type { PathSet } from "./config";
import { isWithin, relativePath } from "./paths";
import { describeError, readText } from "./read";
import { CONFIG_FILE, isProjectRoot } from "./roots";

const VERSION_CONTROL = new Set([".git", ".hg", ".svn"]);

/** The ignore files in force in a folder, innermost first. */
type Ignores = readonly { readonly prefix: string; readonly patterns: Ignore }[];

export function isWanted(path: string): boolean {
  return isSource(path) || isBuildFile(path);
}

/** One walk over a project's folders. Paths are relative to the root. */
export class Discovery {
  readonly files = new Set<string>();
  readonly skipped = new Map<string, string>();
  readonly nestedProjects: string[] = [];
  readonly folders = new Set<string>();
  /** Folders that were seen and not entered. */
  readonly pruned = new Set<string>();
  private readonly links: { readonly path: string; readonly ignores: Ignores }[] = [];
  /** The real paths of what links led to. */
  private readonly linked = new Set<string>();

  constructor(
    private readonly root: string,
    private readonly excluded: PathSet,
  ) {}

  /** Walks from each start that no earlier one reached, so a later start overrides .gitignore. Yields per folder. */
  *walk(starts: readonly string[]): Generator<void> {
    for (const start of starts) {
      if (!this.reached(start))
        yield* this.visitUnknown(start, start === "" ? this.ignoresIn("", ".git/info/exclude") : []);
    }
    // Links come last, so that a file with two names is known by its own. The list grows meanwhile.
    for (const { path, ignores } of this.links) if (this.isNewTarget(path)) yield* this.visitUnknown(path, ignores);
  }

  private reached(path: string): boolean {
    if (this.files.has(path) || this.folders.has(path)) return true;
    return path !== "" && this.links.some((link) => `${path}/`.startsWith(`${link.path}/`));
  }

  private *visitUnknown(path: string, ignores: Ignores): Generator<void> {
    try {
      const stats = statSync(join(this.root, path));
      if (stats.isDirectory()) yield* this.visitFolder(path, ignores);
      else if (isWanted(path)) this.visitFile(path, stats, ignores);
    } catch (error) {
      if (isWanted(path) && !this.excluded.has(path)) this.skipped.set(path, `cannot be read: ${describeError(error)}`);
    }
  }

  private visitFile(path: string, kind: Dirent | Stats, ignores: Ignores): void {
    if (this.excluded.has(path) || isIgnored(path, ignores)) return;
    if (kind.isFile()) this.files.add(path);
    else this.skipped.set(path, "not a regular file");
  }

  private *visitFolder(folder: string, outer: Ignores): Generator<void> {
    const entries = this.enter(folder, outer);
    if (!entries) {
      this.pruned.add(folder);
      return;
    }
    this.folders.add(folder);
    const prefix = folder === "" ? "" : `${folder}/`;
    const own = entries.some((entry) => entry.name === ".gitignore") ? this.ignoresIn(prefix, ".gitignore") : [];
    const ignores = [...own, ...outer];
    const folders: string[] = [];
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isDirectory()) folders.push(path);
      else if (!entry.isSymbolicLink()) {
        if (isWanted(entry.name)) this.visitFile(path, entry, ignores);
      } else if (!isIgnored(path, ignores)) this.links.push({ path, ignores });
    }
    yield;
    for (const path of folders) yield* this.visitFolder(path, ignores);
  }

  private enter(folder: string, ignores: Ignores): Dirent[] | undefined {
    const inner = folder !== "";
    if (VERSION_CONTROL.has(basename(folder))) return undefined;
    if (inner && (this.excluded.hasAllUnder(folder) || isIgnored(`${folder}/`, ignores))) return undefined;
    const path = join(this.root, folder);
    try {
      const entries = readdirSync(path, { withFileTypes: true });
      const marked = entries.some(({ name }) => name === ".git" || name === CONFIG_FILE);
      if (!inner || !marked || !isProjectRoot(path)) return entries;
      this.nestedProjects.push(folder);
    } catch (error) {
      this.skipped.set(folder, `cannot be read: ${describeError(error)}`);
    }
    return undefined;
  }

  /** False for a link that loops, leads above the root, or leads to something that is read under another name. */
  private isNewTarget(link: string): boolean {
    const path = join(this.root, link);
    if (!existsSync(path)) return true;
    const target = realpathSync.native(path);
    const root = realpathSync.native(this.root);
    const own = relativePath(root, target);
    if (isWithin(target, root) || this.files.has(own) || this.folders.has(own)) return false;
    if (this.nestedProjects.some((project) => isWithin(join(root, project), target))) return false;
    if ([...this.linked].some((seen) => isWithin(seen, target) || isWithin(target, seen))) return false;
    if (isWanted(link) || statSync(target).isDirectory()) this.linked.add(target);
    return true;
  }

  private ignoresIn(prefix: string, name: string): Ignores {
    const file = readText(join(this.root, prefix, name));
    if (!("text" in file)) return [];
    return [{ prefix, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(file.text) }];
  }
}

function isIgnored(path: string, ignores: Ignores): boolean {
  for (const { prefix, patterns } of ignores) {
    const { ignored, unignored } = patterns.test(path.slice(prefix.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
