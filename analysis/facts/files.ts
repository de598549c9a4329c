/** The workspace's texts and their scans: the inputs that everything else is computed from. */
import { isSource } from "../file-kinds";
import type { Settings } from "../settings";
import { Layout } from "../syntax/layout";
import { type Scan, scan } from "../syntax/scan";
import type { Memory } from "./memory";
import { NameIndex } from "./name-index";
import type { Skip } from "./span";
import { Inputs } from "./steady";

interface Stored {
  readonly text: string;
  /** Absent on a build file. */
  readonly scan: Omit<Scan, "keys"> | undefined;
}

const NO_NUMBERS = new Int32Array(0);

/** In lower case: code written on Windows often spells a header's name otherwise than the disk does. */
export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).toLowerCase();
}

export class Files {
  readonly index: NameIndex;
  private readonly stored = new Map<string, Stored>();
  private readonly byBaseName = new Map<string, string[]>();
  private macros: Settings["macros"] = {};
  private readonly texts: Inputs<string>;
  private readonly baseNames: Inputs<string>;
  private readonly lists: Inputs<"sources" | "builds" | "skipped" | "macros">;

  /** Empty for a file that is missing or was skipped. */
  readonly layout: (path: string) => Layout;
  readonly paths: (kind: "sources" | "builds") => readonly string[];

  constructor(memory: Memory) {
    this.index = new NameIndex(memory);
    this.texts = new Inputs(memory);
    this.baseNames = new Inputs(memory);
    this.lists = new Inputs(memory);
    this.layout = memory.remember((path: string): Layout => {
      this.lists.read("macros");
      const text = this.text(path) ?? "";
      const found = this.stored.get(path)?.scan;
      if (!found || found.skipped) return new Layout(path, "", NO_NUMBERS, true, {});
      return new Layout(path, text, found.directives, found.balanced, this.macros);
    });
    this.paths = memory.remember((kind: "sources" | "builds"): string[] => {
      this.lists.read(kind);
      return [...this.stored.keys()].filter((path) => isSource(path) === (kind === "sources")).sort();
    });
  }

  text(path: string): string | undefined {
    this.texts.read(path);
    return this.stored.get(path)?.text;
  }

  /** The source files with this base name, sorted. */
  named(name: string): readonly string[] {
    this.baseNames.read(name);
    return this.byBaseName.get(name) ?? [];
  }

  skipped(): Skip[] {
    this.lists.read("skipped");
    const skips: Skip[] = [];
    for (const [file, { scan: found }] of this.stored) if (found?.skipped) skips.push({ file, reason: found.skipped });
    return skips.sort((a, b) => (a.file < b.file ? -1 : 1));
  }

  /** An undefined text removes the file. */
  set(path: string, text: string | undefined): void {
    const old = this.stored.get(path);
    if (old?.text === text) return;
    const source = isSource(path);
    const found = source && text !== undefined ? scan(text) : undefined;
    if (text === undefined) this.stored.delete(path);
    else
      this.stored.set(path, {
        text,
        scan: found && { directives: found.directives, balanced: found.balanced, skipped: found.skipped },
      });
    if (source) this.index.set(path, found?.keys ?? NO_NUMBERS);
    this.texts.changed(path);
    if (old?.scan?.skipped !== found?.skipped) this.lists.changed("skipped");
    if (old && text !== undefined) return;
    this.lists.changed(source ? "sources" : "builds");
    if (source) this.list(path, text !== undefined);
  }

  setMacros(macros: Settings["macros"]): void {
    if (JSON.stringify(macros) === JSON.stringify(this.macros)) return;
    this.macros = macros;
    this.lists.changed("macros");
  }

  private list(path: string, present: boolean): void {
    const name = baseName(path);
    const others = this.byBaseName.get(name) ?? [];
    const paths = present ? [...others, path].sort() : others.filter((other) => other !== path);
    if (paths.length > 0) this.byBaseName.set(name, paths);
    else this.byBaseName.delete(name);
    this.baseNames.changed(name);
  }
}
