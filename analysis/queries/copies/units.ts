/** Translation units: which of them hold a file, and which may be linked together. */
import { ARITHMETIC_TYPE, CONTAINER_TYPE } from "../../apis/host";
import type { Compilation } from "../../build/builds";
import type { Include } from "../../facts/outline";
import { isUnit } from "../../file-kinds";
import { MAX_COPYING_UNITS } from "../../limits";
import { folderOf } from "../../paths";
import type { Program } from "../../program/program";
import { isWordChar } from "../../syntax/chars";
import { type Head, namespaceNames, Skim } from "../../syntax/skim";

/** An `#if` arm with fewer functions may be one variant's; with this many, it switches a whole module on. */
const FUNCTIONS_OF_A_MODULE = 4;

/** Get it with `program.shared(Units)`. */
export class Units {
  /** The file itself if it is a unit, and the units that include it, nearest first. */
  readonly of: (file: string) => readonly string[];
  /** It defines a symbol that is the same whatever the command line, so no process holds two objects of it. */
  readonly linksOnce: (unit: string) => boolean;
  /** Every name before a `=` in the build files, as in `-Dsolve=solve_upper`. */
  private readonly assignedInBuild: (all: undefined) => ReadonlySet<string>;

  constructor(private readonly program: Program) {
    const { memory, sources } = program;
    this.of = memory.remember((file: string) => {
      const files = new Set([file]);
      for (const next of files) for (const includer of sources.includers(next)) files.add(includer);
      return [...files].filter(isUnit);
    });
    this.assignedInBuild = memory.remember(() => {
      const names = new Set<string>();
      for (const file of sources.buildPaths()) {
        const text = sources.text(file) ?? "";
        for (let at = text.indexOf("="); at >= 0; at = text.indexOf("=", at + 1)) {
          let start = at;
          while (start > 0 && isWordChar(text.charCodeAt(start - 1))) start--;
          names.add(text.slice(start + Number(/[-/]D/.test(text.slice(start - 1, start + 1))), at));
        }
      }
      return names;
    });
    this.linksOnce = memory.remember((unit: string) => {
      const skim = new Skim(sources.text(unit) ?? "");
      const conditional = new Map<number | undefined, number>();
      while (skim.enterBrace()) {
        if (!this.isFixedFunction(skim.braces, unit)) continue;
        const arm = skim.arms.at(-1);
        conditional.set(arm, (conditional.get(arm) ?? 0) + 1);
        if (arm === undefined || conditional.get(arm) === FUNCTIONS_OF_A_MODULE) return true;
      }
      return false;
    });
  }

  /** The `#include` in a unit that leads to a file. */
  includeOf(file: string, unit: string): Include | undefined {
    const { sources } = this.program;
    const includes = file === unit ? [] : sources.directives(unit).includes;
    const direct = includes.find(({ target }) => target === file);
    return direct ?? includes.find(({ target }) => target && sources.visibleFrom(target).has(file));
  }

  /** Two of the units that may be in one process. */
  linkedPair(all: readonly string[]): readonly string[] | undefined {
    const units = all.toSorted((a, b) => Number(this.program.names.hasMain(a)) - Number(this.program.names.hasMain(b)));
    for (const [index, first] of units.slice(0, MAX_COPYING_UNITS).entries()) {
      const second = units.slice(index + 1).find((other) => this.mayLink(first, other));
      if (second) return [first, second];
    }
    return undefined;
  }

  private mayLink(a: string, b: string): boolean {
    const { sources, builds } = this.program;
    if (this.program.names.hasMain(a) && this.program.names.hasMain(b)) return false;
    const mains = sources.filesDefining("function", "main");
    const besideMain = (unit: string): boolean => mains.some((file) => folderOf(file) === folderOf(unit));
    if (folderOf(a) !== folderOf(b) && besideMain(a) && besideMain(b)) return false;
    return !inSeparatePrograms(builds.compilations(a), builds.compilations(b));
  }

  private isFixedFunction(braces: readonly Head[], unit: string): boolean {
    const words = braces.at(-1)?.words ?? [];
    const open = words.indexOf("(");
    const scopes = braces.slice(0, -1).map(namespaceNames);
    if (open < 2 || scopes.includes(undefined)) return false;
    if (words.some((word) => /^(static|_*inline_*|template|constexpr|=|__attribute__|STATIC\w*)$/.test(word)))
      return false;

    const qualified = words.slice(0, open).filter((_, index) => index === open - 1 || words[index + 1] === "::");
    if (words[open - 2] === ")" || words.lastIndexOf("(") > open) return false;
    if (qualified.at(-1) === "main") return true;
    const isClass = (word: string): boolean =>
      CONTAINER_TYPE.test(word) || this.program.sources.filesDefining("class", word).length > 0;
    const names = [...scopes.flatMap((scope) => scope ?? []), ...qualified];
    return (
      names.every((name) => this.isPlain(name)) &&
      (unit.endsWith(".c") || hasFixedParameters(words.slice(open + 1), isClass))
    );
  }

  /** No macro in the source or in the build files can stand behind the name. */
  private isPlain(name: string): boolean {
    const { sources } = this.program;
    if (!/^\w*[a-z]\w*$/.test(name) || sources.filesDefining("macro", name).length > 0) return false;
    return !this.assignedInBuild(undefined).has(name);
  }
}

/** In C++ the types are part of the symbol, and any that is neither built in nor a class may be an alias for a macro. */
function hasFixedParameters(words: readonly string[], isClass: (word: string) => boolean): boolean {
  const isName = (index: number): boolean =>
    /^[,)=[]$/.test(words[index + 1] ?? ")") && !/^(,|const|)$/.test(words[index - 1] ?? "");
  const standard = (index: number): boolean => words[index] === "std" || words[index - 2] === "std";
  return words.every(
    (word, index) =>
      /^(\W+|void|const|noexcept)$/.test(word) ||
      ARITHMETIC_TYPE.test(word) ||
      standard(index) ||
      isName(index) ||
      isClass(word),
  );
}

export function sharesTarget(a: readonly Compilation[], b: readonly Compilation[]): boolean {
  const names = new Set(a.flatMap(({ targets }) => targets.map(({ kind, name }) => `${kind} ${name}`)));
  return b.some(({ targets }) => targets.some(({ kind, name }) => names.has(`${kind} ${name}`)));
}

export function inSeparatePrograms(a: readonly Compilation[], b: readonly Compilation[]): boolean {
  const inProgram = (list: readonly Compilation[]): boolean =>
    list.length > 0 && list.every(({ target }) => target?.kind === "program");
  return inProgram(a) && inProgram(b) && !sharesTarget(a, b);
}
