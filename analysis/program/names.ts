import { ARITHMETIC_TYPE, LIBRARY_SCOPE } from "../apis/host";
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
import type { Steady } from "../facts/steady";
import { isOwnHeader, isUnit } from "../file-kinds";
import { MAX_CANDIDATE_FILES, MAX_FILES_OF_RARE_NAME, MAX_OUTER_RINGS } from "../limits";
import { flatMapped, NONE } from "../lists";
import { folderOf } from "../paths";
import { byNearness, isTestOf } from "./folders";
import { Neighbours } from "./neighbours";
import { Usings } from "./usings";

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

const DRIVER_CALL = /^(cu|nvrtc)[A-Z]/;
const NO_NAME = /^(__[A-Z]\w*__|__(func|attribute|asm)__|void|auto|const|constexpr|this|sizeof|asm|operator)$/;

/** The definitions of a name at one distance from a file, and the way to those further off. */
interface Ring {
  readonly facts: readonly Declared[];
  readonly next?: (none: undefined) => Ring | undefined;
}

/**
 * Finds what a name refers to. With no build there is no list of what is linked together, so a definition that the
 * file includes wins, and otherwise the one in the nearest folder. A common name needs a link to that folder too.
 */
export class Names {
  private readonly hasExtern: (file: string) => boolean;
  readonly hasMain: (file: string) => boolean;
  readonly declaring: (name: string) => readonly string[];
  /** The numbers of parameters that a file sees prototypes for, where several files define a name. */
  private readonly arities: (from: string, name: string) => readonly number[];
  private readonly declarations: (from: string, name: string) => FunctionFact | undefined;
  readonly neighbours: Neighbours;
  private readonly usings: Usings;
  private readonly candidates: ReadonlyMap<Kind, (from: string, name: string) => Ring | undefined>;

  constructor(
    private readonly sources: Sources,
    private readonly memory: Memory,
    steady: Steady,
  ) {
    this.neighbours = new Neighbours(sources, memory, steady);
    this.usings = new Usings(sources, memory);
    this.hasExtern = memory.remember(
      (file: string) =>
        sources.outline(file).variables.some(({ specifiers }) => specifiers.includes("extern")) ||
        sources.functionsUsing(file, "extern").length > 0,
    );
    this.hasMain = memory.remember(
      (file: string) =>
        sources.filesDefining("function", "main").includes(file) && this.defines("function", "main", file),
    );
    this.declaring = memory.remember((name: string) => sources.filesDeclaring(name));
    this.arities = memory.rememberPairs((from: string, name: string) => {
      const homes = sources.filesDefining("function", name);
      const spread = homes.length > 1 && homes.some((file) => !sources.visibleFrom(from).has(file));
      const declared = spread ? this.declaredInSight("function", name, from) : NONE;
      return [...new Set(declared.filter(({ owner, bodyAt }) => !owner && !bodyAt).map(({ params }) => params.length))];
    });
    this.declarations = memory.rememberPairs((from: string, name: string) =>
      this.declaredInSight("function", name, from).find(({ owner, bodyAt }) => !owner && !bodyAt),
    );
    this.candidates = new Map(
      (Object.keys(LISTS) as Kind[]).map((kind) => [
        kind,
        memory.rememberPairs((from: string, name: string) => this.firstRing(kind, name, from)),
      ]),
    );
  }

  /** One file's declarations of a name, prototypes and members included. */
  inFile<K extends Kind>(kind: K, name: string, file: string): readonly Facts[K][] {
    return named(LISTS[kind](this.sources.outline(file)), name);
  }

  /** The nearest definitions of a name that pass a test, whatever their scope. */
  nearest<K extends Kind>(kind: K, name: string, from: string, accept: (fact: Facts[K]) => boolean): Facts[K][] {
    for (let ring = this.candidates.get(kind)?.(from, name); ring; ring = ring.next?.(undefined)) {
      const found = (ring.facts as readonly Facts[K][]).filter(accept);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** The same for each overload that is declared in sight: the nearest folder may define only some of them. */
  nearestOfEach<K extends Kind>(kind: K, name: string, from: string, accept: (fact: Facts[K]) => boolean): Facts[K][] {
    const found = this.nearest(kind, name, from, accept);
    for (const count of kind === "function" && found.length > 0 ? this.arities(from, name) : NONE) {
      const takes = (fact: Declared): boolean => (fact as FunctionFact).params.length === count;
      if (!found.some(takes)) found.push(...this.nearest(kind, name, from, (fact) => takes(fact) && accept(fact)));
    }
    return found;
  }

  /** The same for functions that can only be in some files, so that the namesakes in others need not be read. */
  nearestAmong(
    files: readonly string[],
    name: string,
    from: string,
    accept: (fn: FunctionFact) => boolean,
  ): FunctionFact[] {
    const among = new Set(files);
    const definers = this.sources.filesDefining("function", name).filter((file) => among.has(file));
    const visible = this.sources.visibleFrom(from);
    const others = definers.filter((file) => !visible.has(file) && !isTestOf(file, from));
    for (const group of [definers.filter((file) => visible.has(file)), ...byNearness(others, from)]) {
      const found = flatMapped(group, (file) => this.inFile("function", name, file)).filter(
        (fn) => accept(fn) && (visible.has(fn.file) || linksAcrossFiles("function", fn, from)),
      );
      if (found.length > 0) return found;
    }
    return [];
  }

  private firstRing(kind: Kind, name: string, from: string): Ring | undefined {
    if (NO_NAME.test(name) || (kind !== "alias" && ARITHMETIC_TYPE.test(name))) return undefined;
    const files = this.sources.filesDefining(kind, name);
    if (files.length === 0) return undefined;
    const imported = this.usings.imported(from).has(name);
    if (imported && kind !== "function") return { facts: this.inFile(kind, name, from) };
    const visible = this.sources.visibleFrom(from);
    const own = files.filter((file) => visible.has(file));
    const seen = own.length > 0 ? own : this.lent(kind, files, from);
    const facts = this.factsIn(
      kind,
      name,
      seen.filter((file) => this.defines(kind, name, file)),
    );
    if (imported || /^(operator\W|__(atomic|builtin|sync)_)/.test(name) || seen.length === files.length)
      return { facts };
    // With no prototype in sight it is the vendor's function, whatever stand-in another folder has for it.
    const isVendors = kind === "function" && DRIVER_CALL.test(name) && !this.declaration(name, from);
    const linkable = (file: string): boolean =>
      !visible.has(file) && !isTestOf(file, from) && (!isVendors || folderOf(file) === folderOf(from));
    const others = (): string[][] => byNearness(files.filter(linkable), from);
    return { facts, next: this.lazily(kind, name, from, others, MAX_OUTER_RINGS) };
  }

  /** A piece of code that is included to be repeated uses what its includers have, and a unit what its own header has. */
  private lent(kind: Kind, files: readonly string[], from: string): string[] {
    const { sources } = this;
    if (kind !== "function" && kind !== "variable") return [];
    const isPiece = sources.isIncluded(from) && !sources.directives(from).guarded;
    const [includer] = isPiece ? sources.nearestIncluders(from) : [];
    if (includer !== undefined) return files.filter((file) => sources.visibleFrom(includer).has(file));
    return kind === "variable" ? files.filter((file) => isOwnHeader(file, from)) : [];
  }

  private lazily(kind: Kind, name: string, from: string, groups: () => string[][], left: number): Ring["next"] {
    return this.memory.remember(() => {
      // It must be forgotten with the ring that holds it.
      this.candidates.get(kind)?.(from, name);
      return this.outerRing(kind, name, from, groups(), left);
    });
  }

  /** Only real definitions count, so that the answer does not depend on how well the scan guessed. */
  private outerRing(kind: Kind, name: string, from: string, groups: string[][], left: number): Ring | undefined {
    for (const [index, group] of groups.entries()) {
      const files: string[] = [];
      for (const file of group) {
        const counts = this.mayMean(kind, name, from, file) && this.defines(kind, name, file);
        if (counts && files.push(file) > MAX_CANDIDATE_FILES) break;
      }
      if (files.length === 0 || files.length > MAX_CANDIDATE_FILES) continue;
      const facts = this.factsIn(kind, name, files).filter((fact) => linksAcrossFiles(kind, fact, from));
      const rest = (): string[][] => groups.slice(index + 1);
      return { facts, next: left > 1 ? this.lazily(kind, name, from, rest, left - 1) : undefined };
    }
    return undefined;
  }

  /** Whether a name may stand for what a file defines, although `from` does not include that file. */
  private mayMean(kind: Kind, name: string, from: string, file: string): boolean {
    const linked = kind === "function" || kind === "variable";
    if (!linked && isUnit(file) && isUnit(from)) return false;
    if (this.sources.filesMentioning(name).length <= MAX_FILES_OF_RARE_NAME) return true;
    if (this.neighbours.isNear(file, from)) return true;
    return linked && (this.isDeclared(kind, name, from) || this.neighbours.shareHeader(file, from, name));
  }

  private isDeclared(kind: Kind, name: string, from: string): boolean {
    if (kind === "function") return this.declaration(name, from) !== undefined;
    return this.candidates.get(kind)?.(from, name)?.facts.length !== 0 || this.hasExtern(from);
  }

  /** False if a file surely cannot call a function. */
  mayCall(from: string, { name, file }: FunctionFact): boolean {
    if (!this.mayLink(from, file)) return false;
    return this.sources.visibleFrom(from).has(file) || this.mayMean("function", name, from, file);
  }

  private defines(kind: Kind, name: string, file: string): boolean {
    return this.inFile(kind, name, file).some((fact) =>
      kind === "function" ? (fact as FunctionFact).bodyAt : !fact.owner || kind === "class" || kind === "enumerator",
    );
  }

  private factsIn(kind: Kind, name: string, files: readonly string[]): Declared[] {
    return flatMapped<string, Declared>(files, (file) => this.inFile(kind, name, file));
  }

  /** False if two files are surely parts of different programs: each has a `main`. */
  mayLink(file: string, home: string): boolean {
    return !(this.hasMain(home) && this.hasMain(file)) || this.sources.visibleFrom(file).has(home);
  }

  /** What `qualifiers::name` means at a place. */
  lookup<K extends Kind>(
    kind: K,
    name: string,
    qualifiers: readonly string[],
    place: Place,
    accept: (fact: Facts[K]) => boolean = () => true,
  ): Facts[K][] {
    const outermost = qualifiers[0];
    if (outermost && LIBRARY_SCOPE.test(outermost) && !place.scope.includes(outermost)) return [];
    if (!this.candidates.get(kind)?.(place.file, name)) return [];
    const wanted = this.unaliased(qualifiers, place);
    const found = this.nearestOfEach(kind, name, place.file, (fact) => endsLike(fact.scope, wanted) && accept(fact));
    if (found.length === 0 && wanted.length > 0)
      return this.nearest(kind, name, place.file, (fact) => accept(fact) && this.reaches(fact, qualifiers, place));
    if (found.length < 2) return found;
    const from = outermost === "" ? [] : place.scope;
    /** The innermost scope around the place wins, then one that `using` opens, then one with all the qualifiers. */
    const rank = (fact: Declared): number => {
      const outer = fact.scope.slice(0, fact.scope.length - wanted.length);
      if (!wanted.every((part) => fact.scope.includes(part))) return -3;
      if (outer.every((part, index) => from[index] === part)) return outer.length;
      return wanted.length === 0 && this.reaches(fact, wanted, place) ? -1 : -2;
    };
    const ranks = found.map(rank);
    const best = Math.max(...ranks);
    return found.filter((_, index) => ranks[index] === best);
  }

  /** Whether `qualifiers::name`, written at a place, can mean a declaration outside classes. */
  reaches(fact: Declared, qualifiers: readonly string[], place: Place): boolean {
    const [outermost] = qualifiers;
    if (outermost && LIBRARY_SCOPE.test(outermost) && !fact.scope.includes(outermost)) return false;
    const wanted = this.unaliased(qualifiers, place);
    const [home, last] = [fact.scope.at(-1), wanted.at(-1)];
    if (last !== undefined) return endsLike(fact.scope, wanted) || this.usings.takers(fact, place.file).includes(last);
    if (home === undefined || (qualifiers.length === 0 && place.scope.includes(home))) return true;
    return this.usings.takers(fact, place.file).length > 0;
  }

  private unaliased(qualifiers: readonly string[], { file }: Place): readonly string[] {
    if (qualifiers.length === 0) return qualifiers;
    return flatMapped(qualifiers, (part) => (part ? this.usings.unaliased(file, part) : []));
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
    return this.declarations(from, name);
  }

  /** The files that hold a name, among a file and all that it includes. */
  private mentionedInSight(name: string, from: string): string[] {
    const visible = this.sources.visibleFrom(from);
    return this.sources.filesMentioning(name).filter((file) => visible.has(file));
  }

  /** What a file and all that it includes declare under a name, members and prototypes too. */
  declaredInSight<K extends Kind>(kind: K, name: string, from: string): Facts[K][] {
    const visible = this.sources.visibleFrom(from);
    return flatMapped(this.declaring(name), (file) => (visible.has(file) ? this.inFile(kind, name, file) : NONE));
  }

  /** The prototypes of a function that its own file can see. */
  prototypes(fn: FunctionFact): FunctionFact[] {
    return this.mentionedInSight(fn.name, fn.file)
      .flatMap((file) => this.inFile("function", fn.name, file))
      .filter(
        (fact) => !fact.bodyAt && fact.params.length === fn.params.length && fact.scope.at(-1) === fn.scope.at(-1),
      );
  }
}

const indexes = new WeakMap<readonly Declared[], Map<string, Declared[]>>();

/** The declarations of a name in one of an outline's lists. */
export function named<T extends Declared>(list: readonly T[], name: string): readonly T[] {
  if (list.length === 0) return NONE;
  let index = indexes.get(list);
  if (!index) {
    index = new Map();
    for (const fact of list) {
      const facts = index.get(fact.name);
      if (facts) facts.push(fact);
      else index.set(fact.name, [fact]);
    }
    indexes.set(list, index);
  }
  return (index.get(name) ?? NONE) as readonly T[];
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
