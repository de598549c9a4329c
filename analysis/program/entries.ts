import type { Memory } from "../facts/memory";
import type { ClassFact, FunctionFact } from "../facts/outline";
import type { Range } from "../facts/span";
import { isUnit } from "../file-kinds";
import { MAX_CLIMBED_CALLERS } from "../limits";
import { isGateway, isPythonModule } from "./bindings";
import { isDeviceOnly } from "./calls";
import { isPublicHeader } from "./folders";
import type { Program } from "./program";

/** Why code outside the workspace may call a function. */
export interface Entry {
  readonly kind: "marked" | "header" | "library" | "bound" | "inherited" | "uncalled";
  readonly at: Range;
  readonly reason: string;
}

const MAIN = /^(w?main|_tmain|w?WinMain)$/;
const EXPORT_MARK = /^exported$|(API|EXPORTS?(_\w+)?|PUBLIC|DLL)$/;
const PRIVATE_NAMESPACE = /^(details?|impl|internal)$/i;

export function isImplementationDetail({ scope }: FunctionFact): boolean {
  return scope.some((part) => PRIVATE_NAMESPACE.test(part));
}

function isMarked({ specifiers }: FunctionFact | ClassFact): boolean {
  return specifiers.some((word) => EXPORT_MARK.test(word));
}

type Parts = Pick<Program, "sources" | "names" | "types" | "overloads" | "calls" | "products" | "bindings">;

/** Tells a library's entry points from the parts of a program. */
export class Entries {
  readonly entry: (fn: FunctionFact) => Entry | undefined;

  constructor(
    private readonly program: Parts,
    memory: Memory,
  ) {
    this.entry = memory.remember((fn: FunctionFact) => {
      if (this.isMain(fn) || isDeviceOnly(fn) || program.products.isVendored(fn.file)) return undefined;
      // The interpreter needs the export mark on the function through which it enters.
      const offered = isGateway(fn) || isPythonModule(fn) ? undefined : this.offered(fn);
      const [binding] = offered?.kind === "marked" ? [] : program.bindings.of(fn);
      return binding ? { kind: "bound", at: fn.nameAt, reason: `is called from ${binding.language}` } : offered;
    });
  }

  isMain(fn: FunctionFact): boolean {
    return MAIN.test(fn.name) && fn.scope.length === 0;
  }

  /** The callers that belong to the same product: a library's tests, examples and tools do not. */
  ownCallers(fn: FunctionFact): FunctionFact[] {
    return this.program.calls.callersWithin(fn).filter((caller) => !isDeviceOnly(caller));
  }

  /** The wanted ones of those, each read only when it is reached. */
  someCallers(fn: FunctionFact, wanted: (caller: FunctionFact) => boolean = () => true): Generator<FunctionFact> {
    return this.program.calls.someCallersWithin(fn, (caller) => !isDeviceOnly(caller) && wanted(caller));
  }

  hasCaller(fn: FunctionFact, wanted?: (caller: FunctionFact) => boolean): boolean {
    return !this.someCallers(fn, wanted).next().done;
  }

  /** Whether other files can call a function, whether or not any does. */
  isExported(fn: FunctionFact): boolean {
    return !fn.internal && fn.access === "public";
  }

  /** Whether anything is marked for export in the files that declare a function. */
  isAmongMarked(fn: FunctionFact): boolean {
    const { sources, overloads } = this.program;
    return overloads
      .declarations(fn)
      .map(({ file }) => sources.outline(file))
      .some(({ functions, classes }) => functions.some(isMarked) || classes.some(isMarked));
  }

  private offered(fn: FunctionFact): Entry | undefined {
    const { types, overloads, products } = this.program;
    const owner = types.ownerOf(fn);
    if (!owner && fn.internal && isUnit(fn.file)) return undefined;
    const declarations = overloads.declarations(fn);
    const hidden = declarations.some((fact) => fact.access !== "public" || (fact.internal && isUnit(fact.file)));
    if (hidden || owner?.internal) return this.overridden(fn, declarations);
    const marked = declarations.find(isMarked) ?? (owner && isMarked(owner) ? declarations.at(-1) : undefined);
    if (marked) return { kind: "marked", at: marked.nameAt, reason: "is marked for export" };
    const isSure = (caller: FunctionFact): boolean => this.program.calls.reference(caller, fn)?.proof !== "name";
    const isInside = ({ file }: FunctionFact): boolean =>
      !this.program.names.hasMain(file) && !(products.installsHeaders(fn.file) && products.inProgram(file));
    const isCalled = this.hasCaller(fn, isSure) && !this.onlyCallsItself(fn);
    if (!isImplementationDetail(fn) && !(isCalled && this.hasCaller(fn, isInside))) {
      const published = declarations.find((fact) => isPublicHeader(fact.file) && !products.inProgram(fn.file));
      if (published) return { kind: "header", at: published.nameAt, reason: "is declared in a public header" };
      const library = products.library(fn.file);
      if (library)
        return { kind: "library", at: library.at, reason: `is built into the library ${library.target?.name ?? ""}` };
    }
    if (products.inProgram(fn.file)) return undefined;
    if (isCalled) return this.overridden(fn, declarations);
    return { kind: "uncalled", at: fn.nameAt, reason: "is exported" };
  }

  /** A method that overrides one of a base class is reached through that class, even if its own class is hidden. */
  private overridden(fn: FunctionFact, declarations: readonly FunctionFact[]): Entry | undefined {
    const { types, products } = this.program;
    const owner = types.ownerOf(fn);
    if (!owner || owner.bases.length === 0 || fn.name === owner.name || products.inProgram(fn.file)) return undefined;
    const bases = types.bases({ fact: owner, bindings: new Map() });
    // The base class is not in the workspace, so any public method may be one of its virtual ones.
    const unseen = bases.length === 0 && owner.internal && declarations.every(({ access }) => access === "public");
    const inherited = types
      .methods(bases, fn.name)
      .map(({ fact }) => fact)
      .filter(({ specifiers }) => specifiers.includes("virtual"));
    const published = inherited.some(({ file, access }) => access === "public" && isPublicHeader(file));
    const uncalled = inherited.length > 0 && !this.hasCaller(fn);
    if (!unseen && !published && !uncalled) return undefined;
    return { kind: "inherited", at: fn.nameAt, reason: "is reached through its base class" };
  }

  /** Functions that only call each other are no evidence that anything calls them. */
  private onlyCallsItself(fn: FunctionFact): boolean {
    const seen = new Set<FunctionFact>();
    const staysInside = (current: FunctionFact): boolean => {
      if (seen.has(current)) return true;
      seen.add(current);
      let isCalled = false;
      for (const caller of this.someCallers(current)) {
        if (seen.size >= MAX_CLIMBED_CALLERS || !staysInside(caller)) return false;
        isCalled = true;
      }
      return isCalled;
    };
    return staysInside(fn) && [...seen].some((member) => this.ownCallers(member).includes(fn));
  }
}
