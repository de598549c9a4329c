import { LIBRARY_SCOPE } from "../apis/host";
import type { Memory } from "../facts/memory";
import type {
  AliasFact,
  ClassFact,
  Declared,
  EnumeratorFact,
  FunctionFact,
  Outline,
  VariableFact,
} from "../facts/outline";
import type { Sources } from "../facts/sources";
import { isUnit } from "../file-kinds";
import { byNearness } from "./paths";

/** Where a name is written. */
export interface Place {
  readonly file: string;
  readonly scope: readonly string[];
}

interface Facts {
  function: FunctionFact;
  class: ClassFact;
  alias: AliasFact;
  variable: VariableFact;
  enumerator: EnumeratorFact;
}
type Kind = keyof Facts;

const LISTS: { readonly [K in Kind]: (outline: Outline) => readonly Facts[K][] } = {
  function: (outline) => outline.functions,
  class: (outline) => outline.classes,
  alias: (outline) => outline.aliases,
  variable: (outline) => outline.variables,
  enumerator: (outline) => outline.enumerators,
};

/** A name that this many files at the same distance define says nothing about which one is meant. */
const MOST_CANDIDATE_FILES = 12;

/**
 * Finds what a name refers to. With no build there is no list of what is linked together, so a definition that the
 * file includes wins, and otherwise the one in the nearest folder.
 */
export class Names {
  private readonly indexes = new WeakMap<readonly Declared[], Map<string, Declared[]>>();
  /** The namespace that a qualifier stands for, after `namespace short = long::name;`. */
  private readonly unaliased: (key: string) => readonly string[];
  private readonly declarations: (key: string) => FunctionFact | undefined;
  private readonly candidateFiles: (key: string) => readonly (readonly string[])[];

  constructor(
    private readonly sources: Sources,
    memory: Memory,
  ) {
    const aliasesIn = memory.remember((file: string) => [
      ...(sources.text(file) ?? "").matchAll(/\bnamespace\s+(\w+)\s*=\s*([\w:]+)\s*;/g),
    ]);
    const aliases = memory.remember((name: string) =>
      sources.filesDefining("class", name).length > 0
        ? []
        : sources.filesMentioning(name).filter((file) => aliasesIn(file).some(([, alias]) => alias === name)),
    );
    this.unaliased = memory.remember((key: string) => {
      const [name, from] = key.split("\n") as [string, string];
      const homes = aliases(name).filter((file) => sources.visibleFrom(from).has(file));
      const target = homes.flatMap(aliasesIn).find(([, alias]) => alias === name)?.[2];
      return target?.split("::").filter((part) => part !== "") ?? [name];
    });
    this.declarations = memory.remember((key: string) =>
      this.findDeclaration(...(key.split("\n") as [string, string])),
    );
    this.candidateFiles = memory.remember((key: string) => {
      const [kind, name, from] = key.split("\n") as [Kind, string, string];
      const files = sources.filesDefining(kind, name);
      const visible = sources.visibleFrom(from);
      const others = byNearness(
        files.filter((file) => !visible.has(file)),
        from,
      );
      return [
        files.filter((file) => visible.has(file)),
        ...others.filter((group) => group.length <= MOST_CANDIDATE_FILES).slice(0, 3),
      ];
    });
  }

  /** One file's declarations of a name, prototypes and members included. */
  inFile<K extends Kind>(kind: K, name: string, file: string): readonly Facts[K][] {
    const list: readonly Declared[] = LISTS[kind](this.sources.outline(file));
    let index = this.indexes.get(list);
    if (!index) {
      index = new Map();
      for (const fact of list) {
        const facts = index.get(fact.name);
        if (facts) facts.push(fact);
        else index.set(fact.name, [fact]);
      }
      this.indexes.set(list, index);
    }
    return (index.get(name) ?? []) as Facts[K][];
  }

  /** The nearest definitions of a name that pass a test, whatever their scope. */
  nearest<K extends Kind>(kind: K, name: string, from: string, accept: (fact: Facts[K]) => boolean): Facts[K][] {
    if (this.sources.filesDefining(kind, name).length === 0) return [];
    const groups = this.candidateFiles(`${kind}\n${name}\n${from}`);
    for (const [distance, files] of groups.entries()) {
      const found = files
        .flatMap((file) => this.inFile(kind, name, file))
        .filter((fact) => (distance === 0 || linksAcrossFiles(kind, fact, from)) && accept(fact));
      if (found.length > 0) return found;
    }
    return [];
  }

  /** What `qualifiers::name` means at a place. */
  lookup<K extends Kind>(
    kind: K,
    name: string,
    qualifiers: readonly string[],
    place: Place,
    accept: (fact: Facts[K]) => boolean = () => true,
  ): Facts[K][] {
    if (LIBRARY_SCOPE.test(qualifiers[0] ?? "") && !place.scope.includes(qualifiers[0] ?? "")) return [];
    if (this.sources.filesDefining(kind, name).length === 0) return [];
    const wanted = qualifiers.filter((part) => part !== "").flatMap((part) => this.unaliased(`${part}\n${place.file}`));
    const found = this.nearest(kind, name, place.file, (fact) => endsLike(fact.scope, wanted) && accept(fact));
    if (found.length < 2) return found;
    const depth = (fact: Declared): number => {
      const outer = fact.scope.slice(0, fact.scope.length - wanted.length);
      return outer.every((part, index) => place.scope[index] === part) ? outer.length : -1;
    };
    const deepest = Math.max(...found.map(depth));
    return found.filter((fact) => depth(fact) === deepest);
  }

  /** The definition of a variable at namespace scope, or its `extern` declaration if the workspace has no more. */
  variable(name: string, qualifiers: readonly string[], place: Place): VariableFact | undefined {
    const found = this.lookup("variable", name, qualifiers, place, (fact) => !fact.owner);
    const defines = (fact: VariableFact): boolean => !fact.owner && !fact.specifiers.includes("extern");
    const first = found.find((fact) => defines(fact) && fact.file === place.file) ?? found.find(defines) ?? found[0];
    if (!first || defines(first)) return first;
    const same = (fact: VariableFact): boolean => defines(fact) && !fact.internal && sameScope(fact, first);
    return this.nearest("variable", name, first.file, same)[0] ?? first;
  }

  /** The prototype of a function that has no body in the workspace. */
  declaration(name: string, from: string): FunctionFact | undefined {
    return this.declarations(`${name}\n${from}`);
  }

  private findDeclaration(name: string, from: string): FunctionFact | undefined {
    const visible = this.sources.visibleFrom(from);
    const declared = new RegExp(`[\\w*&>]\\s+[*&]*${name.replace(/\W/g, "")}\\s*\\([^{};]*\\)\\s*;`);
    return this.sources
      .filesMentioning(name)
      .filter((file) => visible.has(file) && declared.test(this.sources.text(file) ?? ""))
      .flatMap((file) => this.inFile("function", name, file))
      .find(({ owner }) => !owner);
  }

  /** The prototypes of a function that its own file can see. */
  prototypes(fn: FunctionFact): FunctionFact[] {
    const visible = this.sources.visibleFrom(fn.file);
    return this.sources
      .filesMentioning(fn.name)
      .filter((file) => visible.has(file))
      .flatMap((file) => this.inFile("function", fn.name, file))
      .filter(
        (fact) => !fact.bodyAt && fact.params.length === fn.params.length && fact.scope.at(-1) === fn.scope.at(-1),
      );
  }
}

export function sameScope(a: Declared, b: Declared): boolean {
  return a.scope.length === b.scope.length && a.scope.every((part, index) => part === b.scope[index]);
}

/** Qualifiers may skip inline namespaces, and a definition under `using namespace` lacks the outer ones. */
function endsLike(scope: readonly string[], qualifiers: readonly string[]): boolean {
  const last = qualifiers.at(-1);
  return last === undefined || scope.slice(-2).includes(last);
}

/** Whether a file that does not include a definition can still mean it. A header may lean on its includers. */
function linksAcrossFiles(kind: Kind, fact: Declared, from: string): boolean {
  if (!isUnit(from)) return !(fact.internal && isUnit(fact.file));
  if (kind === "function" || kind === "variable") return !fact.internal && fact.name !== "main";
  return !isUnit(fact.file);
}
