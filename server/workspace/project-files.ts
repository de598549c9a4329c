import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Skip } from "../../analysis/facts/span";
import { isSource } from "../../analysis/file-kinds";
import type { Checker } from "../../rules/checker-api";
import { type Config, DEFAULT_CONFIG } from "./config";
import { chooseDatabase, isDatabase } from "./database";
import { Discovery, isWanted } from "./discovery";
import { realPathIn } from "./disk";
import { foldersOf, relativePath } from "./paths";
import { type Reading, readText } from "./read";
import { CONFIG_FILE } from "./roots";
import { SUPPRESSION_MARK } from "./suppressions";

const FILES_PER_STEP = 50;
const SHAPE_THE_PROJECT = new Set([".gitignore", ".git", CONFIG_FILE]);

/** Keeps a checker's texts equal to a project's files and unsaved edits. A "key" is a path relative to the root. */
export class ProjectFiles {
  /** Source files that the checker holds. */
  readonly sources = new Set<string>();
  /** Those that may hold a suppression comment. */
  readonly annotated = new Set<string>();
  private readonly unreadable = new Map<string, string>();
  private readonly overlays = new Map<string, string>();
  private readonly stale = new Set<string>();
  private config = DEFAULT_CONFIG;
  private found: Discovery;
  private onDisk: ReadonlySet<string> = new Set();
  /** A walk that has yet to finish. It is kept here so that an abandoned check loses none of it. */
  private walk: Generator<void> | undefined;

  constructor(
    readonly root: string,
    private readonly checker: Checker,
    private readonly only: readonly string[] = [root],
    private readonly named: readonly string[] = [],
  ) {
    this.found = new Discovery(root, this.config.excluded);
  }

  /** A file that is reached through a link has the key of the place where the project holds it. */
  key(path: string): string {
    const given = relativePath(this.root, path);
    if (this.onDisk.has(given)) return given;
    const own = realPathIn(this.root, path);
    return own !== undefined && isSource(own) === isSource(given) ? own : given;
  }

  text(key: string): string | undefined {
    return this.checker.text(key);
  }

  skipped(): Skip[] {
    return [...this.found.skipped, ...this.unreadable].map(([file, reason]) => ({ file, reason }));
  }

  nestedProjects(): readonly string[] {
    return this.found.nestedProjects;
  }

  configure(config: Config): void {
    this.config = config;
    for (const key of [...this.onDisk, ...this.overlays.keys()]) this.stale.add(key);
    this.walk = this.discover();
  }

  setOverlay(path: string, text: string): void {
    const key = this.key(path);
    this.overlays.set(key, text);
    this.stale.add(key);
  }

  closeOverlay(path: string): void {
    const key = this.key(path);
    this.overlays.delete(key);
    this.stale.add(key);
  }

  changedOnDisk(paths: readonly string[]): boolean {
    const changed = new Set(paths.map((path) => this.key(path)).filter((key) => this.matters(key)));
    if (changed.size === 0) return false;
    for (const key of this.onDisk) {
      if (changed.has(key) || foldersOf(key).some((folder) => changed.has(folder))) this.stale.add(key);
    }
    const onlyRewritten = [...changed].every((key) => this.onDisk.has(key) && this.kindOf(key) === "file");
    if (this.walk || !onlyRewritten) this.walk = this.discover();
    return true;
  }

  /** Brings the checker up to date, pausing often. */
  *update(): Generator<readonly never[]> {
    while (this.walk?.next().done === false) yield [];
    this.walk = undefined;
    let done = 0;
    for (const key of this.stale) {
      this.stale.delete(key);
      this.load(key);
      if (++done % FILES_PER_STEP === 0) yield [];
    }
  }

  private *discover(): Generator<void> {
    const found = new Discovery(this.root, this.config.excluded);
    yield* found.walk([...this.only, ...this.named].map((path) => this.key(path)));
    const onDisk = new Set([...found.files].filter((key) => !isDatabase(key)));
    const database = chooseDatabase(this.root, this.config.compileCommands, found);
    if (database !== undefined) onDisk.add(database);
    for (const key of onDisk) if (!this.onDisk.has(key)) this.stale.add(key);
    for (const key of this.onDisk) if (!onDisk.has(key)) this.stale.add(key);
    this.found = found;
    this.onDisk = onDisk;
  }

  /** A build that writes thousands of files into an ignored folder must cost nothing. */
  private matters(key: string): boolean {
    if (this.onDisk.has(key) || this.found.folders.has(key) || this.found.pruned.has(key)) return true;
    if (key.startsWith("../")) return false;
    if (isDatabase(key)) return true;
    if (!this.walk && foldersOf(key).some((folder) => this.isShut(folder, key))) return false;
    return isWanted(key) || SHAPE_THE_PROJECT.has(basename(key)) || this.kindOf(key) === "folder";
  }

  /** A folder that was not entered, unless the change may end its life as a project of its own. */
  private isShut(folder: string, changed: string): boolean {
    const opens = this.found.nestedProjects.includes(folder) && SHAPE_THE_PROJECT.has(basename(changed));
    return this.found.pruned.has(folder) && !opens;
  }

  kindOf(key: string): "file" | "folder" | undefined {
    try {
      const stats = statSync(join(this.root, key));
      return stats.isDirectory() ? "folder" : stats.isFile() ? "file" : undefined;
    } catch {
      return undefined;
    }
  }

  private read(key: string): Reading | undefined {
    const text = this.overlays.get(key);
    if (this.onDisk.has(key)) return text === undefined ? readText(`${this.root}/${key}`) : { text };
    return text !== undefined && isSource(key) && !this.config.excluded.has(key) ? { text } : undefined;
  }

  private load(key: string): void {
    const reading = this.read(key);
    for (const record of [this.sources, this.annotated, this.unreadable]) record.delete(key);
    if (!reading || "reason" in reading) {
      if (reading) this.unreadable.set(key, reading.reason);
      this.checker.removeFile(key);
      return;
    }
    if (this.checker.text(key) !== reading.text) this.checker.setFile(key, reading.text);
    if (!isSource(key)) return;
    this.sources.add(key);
    if (reading.text.includes(SUPPRESSION_MARK)) this.annotated.add(key);
  }
}
