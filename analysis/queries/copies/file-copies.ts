/** Copies that come from compiling or including a file more than once. */
import type { Compilation } from "../../build/builds";
import type { FunctionFact } from "../../facts/outline";
import { spelling, type Span } from "../../facts/span";
import { isUnit } from "../../file-kinds";
import { hasBody } from "../../program/calls";
import { nameOf } from "../../paths";
import type { Program } from "../../program/program";
import { MAX_COPYING_UNITS } from "../../limits";
import { type Copying, EVERY_COPY, isInternal, isMerged, type Reason } from "./copying";
import { hasOneUser } from "./header-users";
import { armsAround, excludes, isFunction, type Static } from "./statics";
import { switchesOff } from "./switches";
import { inSeparatePrograms, sharesTarget, Units } from "./units";

const CAPITALS = /^[A-Z][A-Z\d_]{2,}$/;

/** A reason for copies, with the macros that differ between them. */
interface Variants extends Reason {
  readonly macros: ReadonlySet<string>;
  /** The file whose contents, with all that it includes, are repeated. */
  readonly repeated: string;
}

/** Get it with `program.shared(FileCopies)`. */
export class FileCopies {
  readonly includedTwice: (file: string) => Variants | undefined;
  private readonly units: Units;
  private readonly compiledTwice: (unit: string) => Variants | undefined;

  constructor(private readonly program: Program) {
    const { memory } = program;
    this.units = program.shared(Units);
    this.includedTwice = memory.remember((file: string) => this.findIncludedTwice(file));
    this.compiledTwice = memory.remember((unit: string) => this.findCompiledTwice(unit));
  }

  /** A quick test, which reads no build file, for a file that the preprocessor may see more than once. */
  mayBeRepeated(file: string): boolean {
    if (!this.program.sources.isIncluded(file)) return isUnit(file) && !this.units.linksOnce(file);
    if (!isHeader(file) || this.includedTwice(file)) return true;
    const units = this.program.sources.directives(file).guarded ? [] : this.units.of(file).slice(0, MAX_COPYING_UNITS);
    return units.length > 1 && namesFunctionByMacro(this.program.sources.code(file));
  }

  *copyings(item: Static): Generator<Copying> {
    const { file } = item.home;
    const twice = this.includedTwice(file);
    const own = isInternal(item.home) || isFunction(item.home);
    if (twice && own && !this.isReadOnce(item, twice)) yield this.repeating(twice);
    if (!own || (isMerged(item) && !this.hasMacroName(item.home))) return;
    const units = this.units.of(file);
    const perUnit = units.length > 1 && (isInternal(item.home) || this.isNamedByIncluders(item));
    if (!perUnit || !isHeader(file)) yield* this.perCompilation(file, units);
    if (perUnit) yield this.perUnit(item, units);
  }

  /** Of the times that a unit includes a file, only one switches the static's code on. */
  private isReadOnce(item: Static, { related: [include], repeated }: Variants): boolean {
    const unit = include?.at.file;
    const arms = armsAround(this.program, item);
    if (unit === undefined || !isUnit(unit) || arms.length === 0) return false;
    const includes = this.program.sources.directives(unit).includes.filter(({ target }) => target === repeated);
    return includes.filter(({ at }) => !switchesOff(this.program, unit, at.start, arms)).length < 2;
  }

  private holdsCopy(unit: string, item: Static): boolean {
    const { sources } = this.program;
    const arms = armsAround(this.program, item);
    if (arms.length === 0) return true;
    const last = sources
      .directives(unit)
      .includes.findLast(({ target }) => target && sources.visibleFrom(target).has(item.home.file));
    return !switchesOff(this.program, unit, last?.at.start ?? Infinity, arms);
  }

  private *perCompilation(file: string, units: readonly string[]): Generator<Copying> {
    // Includers come first: a file that is included as a template is seldom compiled by itself.
    for (const unit of units.slice(0, MAX_COPYING_UNITS).toSorted((a, b) => Number(a === file) - Number(b === file))) {
      const variants = this.compiledTwice(unit);
      if (!variants) continue;
      const include = this.units.includeOf(file, unit);
      const link = include ? [{ at: include.at, message: `${nameOf(file)} is included here` }] : [];
      yield this.repeating({ ...variants, related: [...variants.related, ...link] });
      return;
    }
  }

  private repeating(variants: Variants): Copying {
    const { sources } = this.program;
    const varies = (condition: string): boolean => wordsIn(condition).some((word) => variants.macros.has(word));
    const repeated = (file: string): boolean =>
      file === variants.repeated ||
      (sources.visibleFrom(variants.repeated).has(file) &&
        (isUnit(variants.repeated) || !sources.directives(file).guarded));
    return {
      byMacros: true,
      parameters: [...variants.macros],
      isFixedBy: (words) => words.some((word) => variants.macros.has(word)),
      reason: () => variants,
      copyOf: () => EVERY_COPY,
      multiplies: ({ state, via, arms }, all) => {
        if (via.some(({ name, at }) => variants.macros.has(name) || this.isChosenByMacro(name, at))) return true;
        // State that only one arm of a varying `#if` touches belongs to the variants of that arm.
        const chosen = arms.filter(({ condition }) => varies(condition));
        if (
          chosen.length > 0 &&
          !all.some((other) => other.state?.variable === state?.variable && excludes(other.arms, chosen))
        )
          return true;
        return state !== undefined && repeated(state.home.file) && this.isPrivate(state);
      },
    };
  }

  private perUnit(item: Static, units: readonly string[]): Copying {
    const { file } = item.home;
    const byMacros = !isInternal(item.home) || this.hasMacroName(item.home);
    return {
      byMacros,
      parameters: [],
      isFixedBy: () => false,
      reason: () => {
        if (!byMacros && isHeader(file) && hasOneUser(this.program, item, units)) return undefined;
        const pair = this.units.linkedPair(
          units.filter((unit) => !this.program.sources.isIncluded(unit) && this.holdsCopy(unit, item)),
        );
        const related = pair?.flatMap((unit) => {
          const at = this.units.includeOf(file, unit)?.at;
          return at ? [{ at, message: `${nameOf(unit)} gets a copy of its own here` }] : [];
        });
        return related && { each: `file that includes ${nameOf(file)}`, related };
      },
      copyOf: ({ user }) => (isUnit(user.file) && user.file !== file ? user.file : EVERY_COPY),
      multiplies: ({ state, through, via }) => {
        if (byMacros && via.some(({ name, at }) => this.isChosenByMacro(name, at))) return true;
        // A unit's private state is one for the program when every copy gets at it through that unit's functions.
        const crosses = through.some((fn) => isUnit(fn.file) && fn.file !== file && !isInternal(fn));
        return (
          state !== undefined &&
          !crosses &&
          this.isPrivate(state) &&
          (state.home.file === file || !isUnit(state.home.file) || through.length === 0)
        );
      },
    };
  }

  /** Every unit that holds its definition has one of its own. */
  private isPrivate(state: Static): boolean {
    const { home, variable } = state;
    if (variable.specifiers.includes("extern")) return false;
    const onDevice = variable.specifiers.some((word) => word === "__device__" || word === "__constant__");
    return isInternal(home) || onDevice || this.hasMacroName(home) || (isFunction(home) && !isMerged(state));
  }

  private hasMacroName({ name, nameAt }: Static["home"]): boolean {
    return CAPITALS.test(name) || this.isChosenByMacro(name, nameAt);
  }

  /** The name is pasted together, or comes from a macro that has several definitions. */
  private isChosenByMacro(name: string, at: Span): boolean {
    const { sources } = this.program;
    if (!at.macro) return false;
    if (this.program.spelling(spelling(at)) !== name) return true;
    const macro = at.macro.name;
    const definitions = sources
      .filesDefining("macro", macro)
      .flatMap((file) => sources.directives(file).macros.filter((fact) => fact.name === macro));
    return definitions.some((fact) => !wordsIn(fact.body).includes(name));
  }

  private isNamedByIncluders({ home }: Static): boolean {
    const { sources } = this.program;
    if (!isFunction(home)) return false;
    const signature = wordsIn(this.program.spelling({ ...home.at, end: home.paramsAt.end }));
    const definers = sources
      .includers(home.file)
      .filter((file) => sources.directives(file).macros.some(({ name }) => signature.includes(name)));
    return definers.length > 1 || (this.hasMacroName(home) && !home.specifiers.includes("inline") && !home.owner);
  }

  private findIncludedTwice(file: string): Variants | undefined {
    const { sources } = this.program;
    if (!sources.isIncluded(file) || sources.directives(file).guarded) return undefined;
    const repeats = new Set([file]);
    for (const repeated of repeats) {
      for (const includer of sources.includers(repeated)) {
        const { includes, macros, guarded } = sources.directives(includer);
        const own = includes.filter(({ target }) => target === repeated);
        if (!guarded && !isUnit(includer)) repeats.add(includer);
        const first = own.find((include) =>
          own.some((other) => other !== include && !excludes(other.arms, include.arms)),
        );
        const second = first && own.find((other) => other !== first && !excludes(other.arms, first.arms));
        if (!first || !second) continue;
        const between = wordsIn(this.program.spelling({ ...first.at, end: second.at.start }));
        return {
          each: `time that ${nameOf(includer)} includes ${nameOf(repeated)}`,
          related: [first, second].map(({ at }) => ({ at, message: "this `#include` makes a copy" })),
          macros: new Set(macros.map(({ name }) => name).filter((name) => between.includes(name))),
          repeated,
        };
      }
    }
    return undefined;
  }

  private findCompiledTwice(unit: string): Variants | undefined {
    if (this.program.names.hasMain(unit) || this.units.linksOnce(unit)) return undefined;
    const functions = this.program.sources.outline(unit).functions.filter((fn) => hasBody(fn) && !isInternal(fn));
    let known = false;
    for (const list of this.program.builds.configurations(unit)) {
      known = true;
      for (const [index, first] of list.entries()) {
        const second = list.slice(index + 1).find((other) => this.coexist(first, other, unit, functions));
        if (!second) continue;
        const related = [first, second].map((compilation, which) => {
          const flags = differences(compilation, which ? first : second).filter((name) => name in compilation.defines);
          const shown = flags
            .filter((name) => !compilation.defines[name]?.includes('"'))
            .slice(-2)
            .map((name) => `-D${name}${compilation.defines[name] === "1" ? "" : `=${compilation.defines[name]}`}`);
          return {
            at: compilation.at,
            message: `${nameOf(unit)} is compiled here${shown.length > 0 ? `, with ${shown.join(" ")}` : ""}`,
          };
        });
        const macros = new Set(list.flatMap((other) => differences(first, other)));
        return { each: `time that ${nameOf(unit)} is compiled`, related, macros, repeated: unit };
      }
    }
    return known ? undefined : this.namedByCommandLine(unit, functions);
  }

  /** Two objects of one source can be in one process only if their macros keep the symbols apart. */
  private coexist(a: Compilation, b: Compilation, unit: string, functions: readonly FunctionFact[]): boolean {
    const macros = differences(a, b);
    if (macros.length === 0 || inSeparatePrograms([a], [b])) return false;
    if (sharesTarget([a], [b])) return true;
    const renamed = (fn: FunctionFact): boolean => {
      const signature = wordsIn(this.program.spelling({ ...fn.at, end: fn.paramsAt.end }));
      const words = [...fn.scope, ...fn.arms.flatMap(({ condition }) => wordsIn(condition)), ...signature];
      return (
        words.some((word) => macros.includes(word) && !/EXPORT|API|DLL|SHARED|STATIC/.test(word)) ||
        this.isChosenByMacro(fn.name, fn.nameAt)
      );
    };
    const included = this.program.sources
      .directives(unit)
      .includes.flatMap(({ target }) =>
        target && !this.program.sources.directives(target).guarded
          ? this.program.sources.outline(target).functions.filter(hasBody)
          : [],
      );
    return [...functions, ...included].some(renamed);
  }

  /** A function whose name looks like a macro that nothing in the workspace defines. */
  private namedByCommandLine(unit: string, functions: readonly FunctionFact[]): Variants | undefined {
    const { sources, names } = this.program;
    const visible = sources.visibleFrom(unit);
    const undefinedMacro = (word: string): boolean =>
      CAPITALS.test(word) &&
      !sources.filesDefining("macro", word).some((file) => visible.has(file) || sources.visibleFrom(file).has(unit));
    for (const fn of functions) {
      if (fn.owner || fn.returns.name === "" || fn.at.macro || sources.words(fn).all.size === 0) continue;
      const macro = wordsIn(this.program.spelling(fn.nameAt)).find(undefinedMacro);
      if (!macro || names.prototypes(fn).length > 0) continue;
      const elsewhere = sources.filesUsing(macro).filter((file) => file !== unit);
      if (elsewhere.length > 0 && sources.filesDefining("function", fn.name).length < 2) continue;
      const message = `only the compiler's command line defines \`${macro}\`, so this file is built once for each variant`;
      return {
        each: `time that ${nameOf(unit)} is compiled`,
        related: [{ at: fn.nameAt, message }],
        macros: new Set([macro]),
        repeated: unit,
      };
    }
    return undefined;
  }
}

function differences(a: Compilation, b: Compilation): string[] {
  return Object.keys({ ...a.defines, ...b.defines }).filter((name) => a.defines[name] !== b.defines[name]);
}

export function namesFunctionByMacro(code: string): boolean {
  return /^\w[\w \t*]{0,80}[ \t*][A-Z][A-Z\d_]{2,}[ \t]*\([^;{}]{0,800}\{/m.test(code);
}

/** An ordinary header, as opposed to a piece of code that is included to be repeated. */
export function isHeader(file: string): boolean {
  return /\.(h|hh|hpp|hxx|cuh)$/i.test(file);
}

function wordsIn(text: string): string[] {
  return text.match(/[A-Za-z_]\w*/g) ?? [];
}
