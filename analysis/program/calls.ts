import type { Apis } from "../apis";
import { ARITHMETIC_TYPE, METHODS } from "../apis/host";
import type { Memory } from "../facts/memory";
import type { ClassFact, FunctionFact, VariableFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import { isUnit } from "../file-kinds";
import { MAX_RESOLVED_CALLERS } from "../limits";
import { flatMapped } from "../lists";
import { isMacroLike } from "../syntax/token";
import { standsApart } from "./folders";
import { named, type Names } from "./names";
import type { Reference, References } from "./references";
import type { Slots } from "./slots";
import type { Types } from "./types";

type Among = (file: string) => boolean;
type Wanted = (caller: FunctionFact) => boolean;

const KEYWORD =
  /^(if|for|while|switch|return|sizeof|catch|const|auto|void|int|bool|float|double|char|unsigned|\w+_cast|decltype)$/;

export function isKernel(fn: FunctionFact): boolean {
  return fn.specifiers.includes("__global__");
}

export function isDeviceOnly(fn: FunctionFact): boolean {
  return isKernel(fn) || (fn.specifiers.includes("__device__") && !fn.specifiers.includes("__host__"));
}

export function hasBody(fn: FunctionFact): boolean {
  return fn.bodyAt !== undefined;
}

/** Such a member holds a functor, which the flow finds from the template's arguments. */
function isTemplateParameter({ type, owner }: VariableFact): boolean {
  return owner?.template?.some(({ name }) => name === type.name) ?? false;
}

/** What `T(x)` calls is the caller's choice. */
function standsForType({ template, owner }: FunctionFact, word: string): boolean {
  return [template, owner?.template].some((list) => list?.some(({ name }) => name === word));
}

/** Who calls whom. Callees are judged by the words in a body, and err towards too many; callers are read and resolved. */
export class Calls {
  readonly callees: (fn: FunctionFact) => readonly FunctionFact[];
  /** Those that its body is read for, and that it surely calls. */
  readonly sureCallees: (fn: FunctionFact) => readonly FunctionFact[];
  /** The words of a function that name callees in its own file, and those callees. */
  readonly localWords: (fn: FunctionFact) => readonly string[];
  readonly local: (file: string, word: string) => readonly FunctionFact[];
  readonly callers: (fn: FunctionFact) => readonly FunctionFact[];
  /** The same without the tests, examples and tools of the function's library, which are then never read. */
  readonly callersWithin: (fn: FunctionFact) => readonly FunctionFact[];
  /** The functions whose bodies hold a word, in any file. */
  readonly using: (word: string) => readonly FunctionFact[];
  private readonly isVendors: (word: string) => boolean;
  private readonly named: (file: string, word: string) => readonly FunctionFact[];
  private readonly constructed: (file: string, word: string) => readonly FunctionFact[];
  private readonly outOfClass: (method: FunctionFact) => FunctionFact[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly types: Types,
    private readonly slots: Slots,
    private readonly references: References,
    apis: () => Apis,
    memory: Memory,
  ) {
    this.using = memory.remember((word: string) =>
      sources.filesUsing(word).flatMap((file) => this.sources.functionsUsing(file, word)),
    );
    this.named = memory.rememberPairs((file: string, word: string) => this.findNamed(word, file));
    this.local = memory.rememberPairs((file: string, word: string) => this.findLocal(word, file));
    this.constructed = memory.rememberPairs((file: string, word: string) =>
      this.special(names.nearest("class", word, file, () => true)),
    );
    this.outOfClass = memory.remember((method: FunctionFact) => this.findOutOfClass(method));
    this.isVendors = (word: string): boolean => METHODS.has(word) || apis().row(word) !== undefined;
    const declaredIn = memory.remember((file: string) => {
      const { functions, classes, variables } = sources.outline(file);
      return new Set([...functions, ...classes, ...variables].map(({ name }) => name));
    });
    this.localWords = memory.remember((fn: FunctionFact) => {
      const declared = declaredIn(fn.file);
      return [...sources.words(fn).all].filter(
        (word) => declared.has(word) && !this.isVendors(word) && this.local(fn.file, word).length > 0,
      );
    });
    this.callees = memory.remember((fn: FunctionFact) => this.calleesAmong(fn, () => true));
    this.sureCallees = memory.remember((fn: FunctionFact) => [
      ...new Set(references.calledBy(fn).flatMap((each) => (each.owner ? this.definitions(each, each.owner) : [each]))),
    ]);
    this.callers = memory.remember((fn: FunctionFact) => [...this.findCallers(fn, () => true)]);
    this.callersWithin = memory.remember((fn: FunctionFact) => [...this.someCallersWithin(fn)]);
  }

  /** The callees in a function's own file, and those that some of its words lead to. */
  calleesAmong(fn: FunctionFact, wanted: (word: string) => boolean): FunctionFact[] {
    const { names, sources, types } = this;
    const { all, called, objects } = sources.words(fn);
    const found = new Set(flatMapped(this.localWords(fn), (word) => this.local(fn.file, word)));
    const owner = fn.name === fn.scope.at(-1) ? types.ownerOf(fn) : undefined;
    for (const word of all) {
      const table = names.inFile("function", word, fn.file).length > 0;
      if (!table && !called.has(word) && !objects.has(word)) continue;
      if (this.isVendors(word) || KEYWORD.test(word) || standsForType(fn, word) || !wanted(word)) continue;
      // In a constructor's initialiser list, `member(value)` calls nothing by that name.
      const initialised = owner && named(owner.fields, word).length > 0;
      if ((called.has(word) && !initialised) || table)
        for (const callee of this.named(fn.file, word)) found.add(callee);
      if (called.has(word) || objects.has(word))
        for (const callee of this.constructed(fn.file, word)) found.add(callee);
    }
    found.delete(fn);
    return [...found];
  }

  /** The bodies of a method that a class declares, wherever they are. */
  definitions(method: FunctionFact, owner: ClassFact): FunctionFact[] {
    if (hasBody(method)) return [method];
    return method.owner === owner ? this.outOfClass(method) : [];
  }

  private findOutOfClass(method: FunctionFact): FunctionFact[] {
    const { owner } = method;
    this.sources.outline(method.file);
    if (!owner) return [];
    const fits = (fn: FunctionFact): boolean =>
      hasBody(fn) && !fn.owner && fn.scope.at(-1) === owner.name && fn.params.length === method.params.length;
    const { sources, names } = this;
    const naming = sources.filesNaming(owner.name);
    // Thousands of files have some operator, but few of them can see this class.
    const special = /^(~|operator\b)/.test(method.name);
    const files = special ? naming.filter((file) => sources.visibleFrom(file).has(owner.file)) : naming;
    return names.nearestAmong(files, method.name, owner.file, fits);
  }

  /** The methods that override a virtual one. */
  overrides(method: FunctionFact, owner: ClassFact): FunctionFact[] {
    return this.sources
      .filesDefining("function", method.name)
      .filter((file) => this.sources.visibleFrom(file).has(owner.file))
      .flatMap((file) => this.names.inFile("function", method.name, file))
      .filter((fn) => {
        const derived = hasBody(fn) && fn.params.length === method.params.length ? this.types.ownerOf(fn) : undefined;
        return derived !== undefined && derived !== owner && this.types.derivesFrom(derived, owner);
      });
  }

  /** The functions that hold a word, among the files that can see its declaration in `home`. */
  usersOf(word: string, home: string): FunctionFact[] {
    return this.sources
      .filesUsing(word)
      .filter((file) => this.sees(file, home))
      .flatMap((file) => this.sources.functionsUsing(file, word));
  }

  /** The functions that hold a global's name, among the files that can see a declaration of it. */
  usersOfGlobal({ name, file: home }: VariableFact): FunctionFact[] {
    const { sources, names } = this;
    const declarers = sources.filesDefining("variable", name);
    const declares = (file: string): boolean =>
      names.inFile("variable", name, file).some(({ specifiers }) => specifiers.includes("extern"));
    const declared = (file: string): boolean =>
      declarers.some((other) => sources.visibleFrom(file).has(other) && declares(other));
    return sources
      .filesUsing(name)
      .filter((file) => this.sees(file, home) || (names.mayLink(file, home) && declared(file)))
      .flatMap((file) => this.sources.functionsUsing(file, name));
  }

  sees(file: string, home: string): boolean {
    const { sources } = this;
    if (sources.visibleFrom(file).has(home) || sources.visibleFrom(home).has(file)) return true;
    return sources.includers(file).some((includer) => sources.visibleFrom(includer).has(home));
  }

  private findNamed(word: string, file: string): readonly FunctionFact[] {
    const found = this.names.nearestOfEach("function", word, file, hasBody);
    if (found.length === 0) return this.isSlot(word, file) ? this.slots.targets(word) : [];
    // An overload or a same-named wrapper in this file must not hide what it calls in another.
    if (found.some((fn) => fn.file !== file) || !this.declaresMore(word, file, found)) return found;
    return [...found, ...this.names.nearest("function", word, file, (fn) => hasBody(fn) && fn.file !== file)];
  }

  /** Whether a file can see a declaration of a function besides its own definitions. A header sees its includers'. */
  private declaresMore(word: string, file: string, own: readonly FunctionFact[]): boolean {
    const signature = ({ params }: FunctionFact): string => params.map(({ type }) => type.name).join();
    const defined = own.map(signature);
    if (!isUnit(file) || this.names.inFile("function", word, file).some((fn) => !defined.includes(signature(fn))))
      return true;
    const visible = this.sources.visibleFrom(file);
    return this.names.declaring(word).some((other) => other !== file && visible.has(other));
  }

  /** Whether a word that names no function is declared, where this file can see it, as a field or a global. */
  private isSlot(word: string, file: string): boolean {
    return this.names
      .declaredInSight("variable", word, file)
      .some((fact) => !isTemplateParameter(fact) && this.slots.mayHoldFunction(fact.type, fact));
  }

  /** What a word may run in its own file: a function, the entries of a table, or the special members of a class. */
  private findLocal(word: string, file: string): readonly FunctionFact[] {
    const tables = this.names
      .inFile("variable", word, file)
      .filter(({ owner, initAt, type }) => !owner && initAt && type.array && !ARITHMETIC_TYPE.test(type.name));
    return [
      ...this.names.inFile("function", word, file).filter(hasBody),
      ...tables.flatMap(this.slots.targetsOf),
      ...this.special(this.names.inFile("class", word, file)),
    ];
  }

  /** What runs without being named where an object is made. */
  private special(classes: readonly ClassFact[]): readonly FunctionFact[] {
    return classes.flatMap((owner) =>
      owner.methods
        .filter(({ name }) => name === owner.name || name === `~${owner.name}` || name === "operator()")
        .flatMap((method) => this.definitions(method, owner)),
    );
  }

  /** Where one function calls another, takes its address or calls through a table that holds it, if it does. */
  reference(caller: FunctionFact, fn: FunctionFact): Reference | undefined {
    const { references } = this;
    const owner = this.types.ownerOf(fn);
    const { all } = this.sources.words(caller);
    const direct = !all.has(this.wordFor(fn))
      ? undefined
      : owner
        ? references.toMethod(caller, fn, owner)
        : references.toFunction(caller, fn, this.namesakes(caller, fn));
    const slots = direct ? [] : this.slots.holding(fn).filter(({ name }) => all.has(name));
    return direct ?? slots.map((slot) => references.toSlot(caller, slot.name, slot.owner)).find(Boolean);
  }

  private namesakes(caller: FunctionFact, fn: FunctionFact): FunctionFact[] {
    const rivals = this.named(caller.file, fn.name).filter((other) => other !== fn && !this.types.ownerOf(other));
    return [fn, ...rivals];
  }

  /** The word that a body must hold to run a function: for a destructor or an operator, the name of its class. */
  private wordFor(fn: FunctionFact): string {
    return (/^(~|operator\b)/.test(fn.name) ? this.types.ownerOf(fn)?.name : undefined) ?? fn.name;
  }

  /** The wanted ones of `callersWithin`. Each is read only when it is reached, and a popular function has hundreds. */
  someCallersWithin(fn: FunctionFact, wanted?: Wanted): Generator<FunctionFact> {
    return this.findCallers(fn, (file) => !standsApart(file, fn.file), wanted);
  }

  private *findCallers(fn: FunctionFact, among: Among, wanted: Wanted = () => true): Generator<FunctionFact> {
    const seen = new Set([fn]);
    for (const caller of this.namers(fn, among)) {
      if (seen.size === seen.add(caller).size || !wanted(caller)) continue;
      if (seen.size > MAX_RESOLVED_CALLERS + 1 || this.reference(caller, fn)) yield caller;
    }
  }

  /** The functions that hold a function's name or that of a slot it is in, but not where it surely means something else. */
  private *namers(fn: FunctionFact, among: Among): Generator<FunctionFact> {
    const { names, sources } = this;
    const owner = this.types.ownerOf(fn);
    // `TEST(suite, name) {` defines a function that no code names.
    if (!owner && fn.returns.name === "" && isMacroLike(fn.name)) return;
    const word = owner ? this.wordFor(fn) : fn.name;
    const home = owner ? this.declaringFile(fn, owner) : fn.file;
    const inSight = (file: string): boolean =>
      owner || fn.internal ? this.sees(file, home) : (word !== "main" || file === home) && names.mayCall(file, fn);
    // Many classes have an `apply`, so a method's caller must be able to have an object of its class.
    const mayMean = (caller: FunctionFact): boolean =>
      owner
        ? isUnit(caller.file) !== isUnit(home) ||
          sources.visibleFrom(caller.file).has(home) ||
          (caller.template ?? this.types.ownerOf(caller)?.template) !== undefined
        : this.named(caller.file, word).includes(fn);
    for (const file of sources.filesUsing(word))
      if (among(file) && inSight(file)) yield* sources.functionsUsing(file, word).filter(mayMean);
    for (const slot of this.slots.holding(fn)) yield* this.using(slot.name).filter(({ file }) => among(file));
  }

  /** A virtual method is called through the base class that first declares it. */
  private declaringFile(fn: FunctionFact, owner: ClassFact): string {
    const declares = ({ methods }: ClassFact): boolean =>
      named(methods, fn.name).some(({ specifiers }) => specifiers.includes("virtual"));
    return (this.types.lineage(owner).findLast(declares) ?? owner).file;
  }
}
