import type { Builds } from "../build/builds";
import type { FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Range } from "../facts/span";
import { isUnit } from "../file-kinds";
import { folderOf } from "../paths";
import { hasBody, isDeviceOnly, type Calls } from "./calls";
import type { Names } from "./names";
import { auxiliaryPart, isPublicHeader, isTest, standsApart } from "./folders";
import type { Types } from "./types";

/** Why code outside the workspace may call a function. */
export interface Entry {
  readonly at: Range;
  readonly reason: string;
}

const MAIN = /^(w?main|_tmain|w?WinMain)$/;
const EXPORT_MARK = /^exported$|(API|EXPORTS?(_\w+)?|PUBLIC|DLL)$/;

/** Tells a library's entry points from the parts of a program. */
export class Entries {
  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly types: Types,
    private readonly calls: Calls,
    private readonly builds: Builds,
  ) {}

  isMain(fn: FunctionFact): boolean {
    return MAIN.test(fn.name) && fn.scope.length === 0;
  }

  /** The callers that belong to the same product: a library's tests, examples and tools do not. */
  ownCallers(fn: FunctionFact): FunctionFact[] {
    return this.calls.callersWithin(fn).filter((caller) => !isDeviceOnly(caller) && !this.isMutual(fn, caller));
  }

  /** Whether other files can call a function, whether or not any does. */
  isExported(fn: FunctionFact): boolean {
    return !fn.internal && fn.access === "public";
  }

  entry(fn: FunctionFact): Entry | undefined {
    const owner = this.types.ownerOf(fn);
    if (this.isMain(fn) || isDeviceOnly(fn) || (!owner && fn.internal && isUnit(fn.file))) return undefined;
    const declarations = [
      fn,
      ...(owner ? owner.methods.filter(({ name }) => name === fn.name) : this.names.prototypes(fn)),
    ];
    if (owner?.internal ?? false) return this.overridden(fn, declarations);
    if (declarations.some((fact) => fact.access !== "public" || (fact.internal && isUnit(fact.file))))
      return this.overridden(fn, declarations);
    const marked = declarations.find((fact) => fact.specifiers.some((word) => EXPORT_MARK.test(word)));
    if (marked) return { at: marked.nameAt, reason: "is marked for export" };
    const called = this.ownCallers(fn);
    const onlyMains = (): boolean => called.every((caller) => this.hasMain(caller.file));
    if (!fn.scope.some((part) => /^(details?|impl|internal)$/i.test(part)) && onlyMains()) {
      const published = declarations.find((fact) => isPublicHeader(fact.file) && !this.inProgram(fn.file));
      if (published) return { at: published.nameAt, reason: "is declared in a public header" };
      const library = this.builds.compilations(fn.file).find(({ target }) => target?.kind === "library");
      if (library && !isTest(fn.file))
        return { at: library.at, reason: `is built into the library ${library.target?.name ?? ""}` };
    }
    if (this.inProgram(fn.file)) return undefined;
    if (called.length > 0) return this.overridden(fn, declarations);
    return { at: fn.nameAt, reason: "is exported" };
  }

  /** A method that overrides one of a base class is reached through that class, even if its own class is hidden. */
  private overridden(fn: FunctionFact, declarations: readonly FunctionFact[]): Entry | undefined {
    const owner = this.types.ownerOf(fn);
    if (!owner || owner.bases.length === 0 || fn.name === owner.name || this.inProgram(fn.file)) return undefined;
    const bases = this.types.bases({ fact: owner, bindings: new Map() });
    // The base class is not in the workspace, so any public method may be one of its virtual ones.
    const unseen = bases.length === 0 && owner.internal && declarations.every(({ access }) => access === "public");
    const inherited = this.types
      .methods(bases, fn.name)
      .map(({ fact }) => fact)
      .filter(({ specifiers }) => specifiers.includes("virtual"));
    const published = inherited.some(({ file, access }) => access === "public" && isPublicHeader(file));
    const uncalled = inherited.length > 0 && this.ownCallers(fn).length === 0;
    return unseen || published || uncalled ? { at: fn.nameAt, reason: "is reached through its base class" } : undefined;
  }

  /** Overloads that only call each other are no evidence that anything calls them. */
  private isMutual(fn: FunctionFact, caller: FunctionFact): boolean {
    if (caller.name !== fn.name || (/^\w+$/.test(fn.name) && !this.sources.words(fn).all.has(fn.name))) return false;
    return this.calls.callersWithin(caller).includes(fn);
  }

  private hasMain(file: string): boolean {
    return (
      this.sources.filesDefining("function", "main").includes(file) &&
      this.names.inFile("function", "main", file).some(hasBody)
    );
  }

  /** Whether a file is part of a program, so that what nothing calls is dead rather than exported. */
  private inProgram(file: string): boolean {
    if (this.hasMain(file) || isTest(file)) return true;
    const targets = this.builds.compilations(file).flatMap(({ target }) => target?.kind ?? []);
    if (targets.length > 0) return !targets.includes("library");
    if (auxiliaryPart(file) !== undefined) return true;
    return this.sources
      .filesDefining("function", "main")
      .some((other) => folderOf(other) === folderOf(file) && !standsApart(other, file) && this.hasMain(other));
  }
}
