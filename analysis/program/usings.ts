/** Names that one namespace takes over from another. */
import type { Memory } from "../facts/memory";
import type { Declared, Using } from "../facts/outline";
import type { Sources } from "../facts/sources";

export class Usings {
  /** The namespace that a qualifier stands for, after `namespace short = long::name;`. */
  readonly unaliased: (from: string, name: string) => readonly string[];
  /** The names that a file takes from the standard library. */
  readonly imported: (file: string) => ReadonlySet<string | undefined>;
  /** The `using` lines that a file can see and that end in a name. */
  private readonly ending: (from: string, name: string) => readonly Using[];

  constructor(sources: Sources, memory: Memory) {
    const inSight = (phrase: string, from: string): string[] =>
      sources.filesMentioning(phrase).filter((file) => sources.visibleFrom(from).has(file));
    this.unaliased = memory.rememberPairs((from: string, name: string) => {
      const aliases = inSight(`namespace ${name} =`, from).flatMap((file) => sources.outline(file).namespaceAliases);
      return aliases.find((alias) => alias.name === name)?.target ?? [name];
    });
    this.imported = memory.remember(
      (file: string) => new Set(sources.outline(file).usings.flatMap(({ from, name }) => (from === "std" ? name : []))),
    );
    this.ending = memory.rememberPairs((from: string, name: string) =>
      inSight(`using ${name}`, from)
        .flatMap((file) => sources.outline(file).usings)
        .filter((using) => (using.name ?? using.from) === name),
    );
  }

  /** The namespaces, by their last names, that take a declaration over in a file's sight. "" is the global one. */
  takers({ name, scope, owner }: Declared, from: string): string[] {
    const home = scope.at(-1);
    if (home === undefined || owner) return [];
    const isHome = (using: Using): boolean => using.from === home || this.unaliased(from, using.from).at(-1) === home;
    return [
      ...this.ending(from, name).filter((using) => using.name !== undefined && isHome(using)),
      ...this.ending(from, home).filter((using) => using.name === undefined),
    ].map(({ into }) => into);
  }
}
