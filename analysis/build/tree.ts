import type { Memory } from "../facts/memory";
import type { Sources } from "../facts/sources";
import { folderOf, isInside, matchesWildcard, nameOf, resolve } from "../paths";
import { append, type Budget } from "./reading";

export type BuildSources = Pick<Sources, "paths" | "buildPaths" | "text" | "includers">;

/** The workspace as build files see it: which files exist, and which build files name a source. */
export class Tree {
  private readonly byName: (all: undefined) => ReadonlyMap<string, readonly string[]>;
  private readonly byFolder: (all: undefined) => ReadonlyMap<string, readonly string[]>;
  /** The build files whose text names a source file. */
  readonly mentioning: (path: string) => readonly string[];

  constructor(
    readonly sources: BuildSources,
    readonly memory: Memory,
  ) {
    this.byName = memory.remember(() => this.grouped(nameOf));
    this.byFolder = memory.remember(() => this.grouped(folderOf));
    this.mentioning = memory.remember((path: string) =>
      sources.buildPaths().filter((file) => !file.endsWith(".json") && this.mentions(file, path)),
    );
  }

  named(name: string): readonly string[] {
    return this.byName(undefined).get(name) ?? [];
  }

  has(path: string): boolean {
    return this.named(nameOf(path)).includes(path);
  }

  /** The files that match a pattern with wildcards; with `recursive`, in folders below it too. */
  glob(pattern: string, recursive: boolean, budget: Budget): string[] {
    const folders = this.byFolder(undefined);
    const wanted = folderOf(pattern);
    const depth = wanted.split("/").length;
    const fits = (folder: string): boolean => {
      budget.spend(folder.length + pattern.length);
      if (recursive) return isInside(folder, wanted);
      return folder.split("/").length === depth && matchesWildcard(wanted, folder);
    };
    const searched = recursive || /[*?]/.test(wanted) ? [...folders.keys()].filter(fits) : [wanted];
    const files = searched.flatMap((folder) => folders.get(folder) ?? []);
    budget.spend(files.length * pattern.length);
    return files.filter((file) => matchesWildcard(nameOf(pattern), nameOf(file)));
  }

  private grouped(key: (path: string) => string): Map<string, string[]> {
    const groups = new Map<string, string[]>();
    for (const path of [...this.sources.paths(), ...this.sources.buildPaths()]) append(groups, key(path), path);
    return groups;
  }

  private mentions(file: string, path: string): boolean {
    const name = nameOf(path);
    const text = this.sources.text(file) ?? "";
    const neighbour = resolve(folderOf(file), name);
    // Many folders have a main.c: a bare name means the file beside the build file.
    const shadowed = neighbour !== path && this.has(neighbour);
    for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + name.length)) {
      const before = text.charAt(at - 1);
      if (!/\w/.test(before + text.charAt(at + name.length)) && (!shadowed || before === "/")) return true;
    }
    return false;
  }
}
