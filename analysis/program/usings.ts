/** Names that one namespace takes over from another. */
import type { Memory } from "../facts/memory";
import type { Declared } from "../facts/outline";
import type { Sources } from "../facts/sources";

const LAST_NAME_USED = /\busing\s+(?:namespace\s+)?[\w:]*?(\w+)\s*;/g;

export class Usings {
  /** The last names of a file's `using` lines, which say whether it is worth outlining. */
  private readonly used: (file: string) => ReadonlySet<string | undefined>;

  constructor(
    private readonly sources: Sources,
    memory: Memory,
  ) {
    this.used = memory.remember(
      (file: string) => new Set([...(sources.text(file) ?? "").matchAll(LAST_NAME_USED)].map(([, name]) => name)),
    );
  }

  /** Whether a file can see a `using` of a declaration, or of its namespace. */
  opens({ name, scope }: Declared, from: string): boolean {
    const home = scope.at(-1) ?? "";
    const visible = this.sources.visibleFrom(from);
    return this.sources
      .filesMentioning(home)
      .some((file) => visible.has(file) && (this.used(file).has(name) || this.used(file).has(home)));
  }

  /** Whether a file can reach a declaration through a namespace, by `using home::name` or `using namespace home`. */
  offers(namespace: string, { name, scope, owner }: Declared, from: string): boolean {
    const home = scope.at(-1);
    if (home === undefined || owner) return false;
    const { sources } = this;
    const visible = sources.visibleFrom(from);
    return sources
      .filesMentioning(namespace)
      .filter((file) => visible.has(file) && (this.used(file).has(name) || this.used(file).has(home)))
      .flatMap((file) => sources.outline(file).usings)
      .some((using) => using.into === namespace && using.from === home && (using.name ?? name) === name);
  }
}
