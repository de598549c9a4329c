import { type Dirent, type Stats, readdirSync, statSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isBuildFile, isSource } from "../../analysis/file-kinds";
import type { PathSet } from "./config";
import { realPath, realPathIn } from "./disk";
import { Ignores, type Patterns } from "./ignores";
import { describeError } from "./read";
import { CONFIG_FILE, isProjectRoot } from "./roots";

const VERSION_CONTROL = new Set([".git", ".hg", ".svn"]);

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
  readonly ignores: Ignores;
  private readonly links: { readonly path: string; readonly target: string; readonly patterns: Patterns }[] = [];
  /** The one name of each file and folder that was reached, by its real path. */
  private readonly names = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly excluded: PathSet,
  ) {
    this.ignores = new Ignores(root, isWanted);
  }

  /** Walks from each start that no earlier one reached, so a later start overrides .gitignore. Yields per folder. */
  *walk(starts: readonly string[]): Generator<void> {
    // What goes through a link comes last, so that a file with two names is known by its own.
    const direct = starts.filter((start) => realPathIn(this.root, join(this.root, start)) === start);
    for (const group of [direct, starts]) {
      for (const start of group) yield* this.visit(start, []);
      while (this.links.length > 0) {
        // Of two links, the one to the outer folder names what lies under both.
        const links = this.links.splice(0).sort((a, b) => a.target.length - b.target.length);
        for (const { path, target, patterns } of links) if (!this.leadsAway(target)) yield* this.visit(path, patterns);
      }
    }
  }

  /** The name under which an absolute path was reached, whichever links it goes through. */
  nameOf(path: string): string | undefined {
    return this.names.get(realPath(path) ?? "");
  }

  private real(path: string): string {
    return realPath(join(this.root, path)) ?? join(this.root, path);
  }

  private *visit(path: string, patterns: Patterns): Generator<void> {
    try {
      const stats = statSync(join(this.root, path));
      const real = this.real(path);
      if (stats.isDirectory()) yield* this.visitFolder(path, real, patterns);
      else if (isWanted(path)) this.visitFile(path, real, stats, patterns);
    } catch (error) {
      if (isWanted(path) && !this.excluded.has(path)) this.skipped.set(path, `cannot be read: ${describeError(error)}`);
    }
  }

  private visitFile(path: string, real: string, kind: Dirent | Stats, patterns: Patterns): void {
    if (this.names.has(real) || this.excluded.has(path) || this.ignores.has(path, patterns)) return;
    this.names.set(real, path);
    if (kind.isFile()) this.files.add(path);
    else this.skipped.set(path, "not a regular file");
  }

  private *visitFolder(folder: string, real: string, outer: Patterns): Generator<void> {
    if (this.names.has(real)) return;
    const entries = this.enter(folder, real, outer);
    if (!entries) {
      this.pruned.add(folder);
      return;
    }
    this.names.set(real, folder);
    this.folders.add(folder);
    const prefix = folder === "" ? "" : `${folder}/`;
    const realPrefix = real.endsWith(sep) ? real : real + sep;
    const patterns = this.ignores.inside(prefix, entries, outer);
    for (const entry of entries) {
      const path = prefix + entry.name;
      if (entry.isSymbolicLink()) {
        if (!this.ignores.has(path, patterns)) this.links.push({ path, patterns, target: this.real(path) });
      } else if (!entry.isDirectory() && isWanted(entry.name))
        this.visitFile(path, realPrefix + entry.name, entry, patterns);
    }
    yield;
    for (const entry of entries) {
      if (entry.isDirectory()) yield* this.visitFolder(prefix + entry.name, realPrefix + entry.name, patterns);
    }
  }

  private enter(folder: string, real: string, patterns: Patterns): Dirent[] | undefined {
    const inner = folder !== "";
    if (VERSION_CONTROL.has(basename(folder))) return undefined;
    if (inner && (this.excluded.hasAllUnder(folder) || this.ignores.has(`${folder}/`, patterns))) return undefined;
    try {
      const entries = readdirSync(real, { withFileTypes: true });
      const marked = entries.some(({ name }) => name === ".git" || name === CONFIG_FILE);
      if (!inner || !marked || !isProjectRoot(real)) return entries;
      this.names.set(real, folder);
      this.nestedProjects.push(folder);
    } catch (error) {
      this.skipped.set(folder, `cannot be read: ${describeError(error)}`);
    }
    return undefined;
  }

  /** Whether a link's target lies above the root, or in another project. */
  private leadsAway(target: string): boolean {
    return (
      realPathIn(target, this.root) !== undefined ||
      this.nestedProjects.some((project) => realPathIn(join(this.root, project), target) !== undefined)
    );
  }
}
