import { statSync } from "node:fs";
import { basename, join } from "node:path";
import type { Skip } from "../../analysis/facts/span";
import { isSource } from "../../analysis/file-kinds";
import type { Checker } from "../../rules/checker-api";
import { type Config, DEFAULT_CONFIG } from "./config";
import { chooseDatabase, isDatabase } from "./database";
import { Discovery, isWanted } from "./discovery";
import { realPathIn } from "./disk";
import type { OldTexts } from "./history";
import { optionFilesIn } from "./option-files";
import { foldersOf, relativePath } from "./paths";
import { type Reading, readText } from "./read";
import { CONFIG_FILE } from "./roots";
import { SUPPRESSION_MARK } from "./suppressions";

const FILES_PER_STEP = 50;
const SHAPE_THE_PROJECT = new Set([".gitignore", ".git", CONFIG_FILE]);

/** The texts of a project's files and unsaved edits. A "key" is a path relative to the root. */
export class ProjectFiles {
  readonly texts = new Map<string, string>();
  /** The keys of source files. */
  readonly sources = new Set<string>();
  /** Those that may hold a suppression comment. */
  readonly annotated = new Set<string>();
  private readonly unreadable = new Map<string, string>();
  private readonly overlays = new Map<string, string>();
  private supposed: OldTexts = new Map();
  private readonly stale = new Set<string>();
  /** Keys whose texts the checker has yet to be told. */
  private readonly unsent = new Set<string>();
  private optionFiles: ReadonlySet<string> = new Set();
  private buildChanged = false;
  private config = DEFAULT_CONFIG;
  private found: Discovery;
  private onDisk: ReadonlySet<string> = new Set();
  /** A walk that has yet to finish. It is kept here so that an abandoned check loses none of it. */
  private walk: Generator<void> | undefined;

  constructor(
    readonly root: string,
    private readonly only: readonly string[] = [root],
    private readonly named: readonly string[] = [],
  ) {
    this.found = new Discovery(root, this.config.excluded);
  }

  /** A file that is reached through a link has the key of the place where the project holds it. */
  key(path: string): string {
    const given = relativePath(this.root, path);
    if (this.onDisk.has(given)) return given;
    const own = this.found.nameOf(path) ?? realPathIn(this.root, path);
    return own !== undefined && isSource(own) === isSource(given) ? own : given;
  }

  text(key: string): string | undefined {
    return this.texts.get(key);
  }

  skipped(): Skip[] {
    return [...this.found.skipped, ...this.unreadable].map(([file, reason]) => ({ file, reason }));
  }

  nestedProjects(): readonly string[] {
    return this.found.nestedProjects;
  }

  /** The absolute paths of files that shape the project, and that no walk finds. */
  inputs(): string[] {
    const { compileCommands } = this.config;
    const database = compileCommands && chooseDatabase(this.root, compileCommands, this.found);
    return [...this.found.ignores.excludeFiles, ...(database ? [join(this.root, database)] : [])];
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

  /** Puts these texts, and the absence of those that have none, in place of the last such ones. */
  suppose(texts: OldTexts): void {
    for (const key of [...this.supposed.keys(), ...texts.keys()]) this.stale.add(key);
    this.supposed = texts;
  }

  changedOnDisk(paths: readonly string[]): boolean {
    const changed = new Set(paths.map((path) => this.key(path)).filter((key) => this.matters(key)));
    if (changed.size === 0) return false;
    for (const key of [...this.onDisk, ...this.optionFiles]) {
      if (changed.has(key) || foldersOf(key).some((folder) => changed.has(folder))) this.stale.add(key);
    }
    const onlyRewritten = [...changed].every((key) => this.onDisk.has(key) && this.kindOf(key) === "file");
    if (this.walk || !onlyRewritten) this.walk = this.discover();
    return true;
  }

  /** Brings the texts up to date, pausing often. */
  *update(): Generator<readonly never[]> {
    while (this.walk?.next().done === false) yield [];
    this.walk = undefined;
    let done = 0;
    for (const key of this.stale) {
      this.stale.delete(key);
      this.load(key);
      if (++done % FILES_PER_STEP === 0) yield [];
    }
    if (this.buildChanged) this.loadOptionFiles();
  }

  /** Tells the checker what has changed. It scans each text, which a result from the cache spares. */
  *send(checker: Checker, progress?: (done: number, total: number) => void): Generator<readonly never[]> {
    let done = 0;
    for (const key of this.unsent) {
      progress?.(done, done + this.unsent.size);
      this.unsent.delete(key);
      const text = this.texts.get(key);
      if (text === undefined) checker.removeFile(key);
      else checker.setFile(key, text);
      if (++done % FILES_PER_STEP === 0) yield [];
    }
  }

  /** Response files may have any name, and lie in an ignored build folder. */
  private loadOptionFiles(): void {
    const old = this.optionFiles;
    const builds = [...this.texts].filter(([key]) => !isSource(key) && (!old.has(key) || this.onDisk.has(key)));
    const named = new Set(builds.flatMap(([key, text]) => optionFilesIn(this.root, key, text)));
    this.optionFiles = new Set(
      [...named].filter((key) => !this.config.excluded.has(key) && this.kindOf(key) === "file"),
    );
    for (const key of [...old, ...this.optionFiles]) this.load(key);
    this.buildChanged = false;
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
    if (this.optionFiles.has(key) || this.found.ignores.excludeFiles.includes(join(this.root, key))) return true;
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
    const held = this.onDisk.has(key) || this.optionFiles.has(key);
    const text = this.overlays.get(key) ?? this.supposed.get(key);
    if (text === undefined) return held && !this.supposed.has(key) ? readText(`${this.root}/${key}`) : undefined;
    return held || this.wouldHold(key) ? { text } : undefined;
  }

  /** Whether a file that the walk did not find is part of the project, if it has a text all the same. */
  private wouldHold(key: string): boolean {
    if (this.config.excluded.has(key)) return false;
    if (this.overlays.has(key)) return isSource(key);
    return !isDatabase(key) && !foldersOf(key).some((folder) => this.found.nestedProjects.includes(folder));
  }

  private load(key: string): void {
    const reading = this.read(key);
    const text = reading && "text" in reading ? reading.text : undefined;
    if (text !== this.texts.get(key)) {
      this.unsent.add(key);
      this.buildChanged ||= !isSource(key);
    }
    for (const record of [this.texts, this.sources, this.annotated, this.unreadable]) record.delete(key);
    if (reading && "reason" in reading) this.unreadable.set(key, reading.reason);
    if (text === undefined) return;
    this.texts.set(key, text);
    if (!isSource(key)) return;
    this.sources.add(key);
    if (text.includes(SUPPRESSION_MARK)) this.annotated.add(key);
  }
}
