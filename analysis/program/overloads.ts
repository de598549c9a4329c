/** Which of several functions of one name the arguments of a call select. */
import type { Memory } from "../facts/memory";
import type { FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Names } from "./names";
import { contextOf, refOf, type Resolved, type Types } from "./types";

export function isVariadic({ params }: Pick<FunctionFact, "params">): boolean {
  return params.some(({ specifiers }) => specifiers.includes("..."));
}

/** How an argument suits a parameter. */
const Fit = { other: 0, unknown: 1, exact: 2 } as const;

export class Overloads {
  /** A function with the prototypes of that very overload, in its class or in sight of its file. */
  readonly declarations: (fn: FunctionFact) => readonly FunctionFact[];
  private readonly parameters: (fn: FunctionFact) => readonly Resolved[];

  constructor(
    sources: Sources,
    names: Names,
    private readonly types: Types,
    memory: Memory,
  ) {
    this.declarations = memory.remember((fn: FunctionFact) => {
      sources.outline(fn.file);
      if (fn.owner) return [fn];
      const alike = (types.ownerOf(fn)?.methods ?? names.prototypes(fn)).filter(
        ({ name, params }) => name === fn.name && params.length === fn.params.length,
      );
      const exact = alike.filter(({ params }) =>
        params.every(({ type }, at) => type.name === fn.params[at]?.type.name),
      );
      return [fn, ...(exact.length > 0 ? exact : alike)];
    });
    this.parameters = memory.remember((fn: FunctionFact) => {
      sources.outline(fn.file);
      const context = contextOf(fn, types.ownerOf(fn));
      return fn.params.map(({ type }) => types.resolve(refOf(type, context)));
    });
  }

  /**
   * Those that no other suits better, by the number of the arguments and then by their types, where these are known.
   * Types are asked for only if the number leaves a choice.
   */
  best(
    candidates: readonly FunctionFact[],
    count: number,
    typeAt: (index: number) => Resolved | undefined,
  ): FunctionFact[] {
    const roomy = candidates.filter((fn) => fn.params.length >= count || isVariadic(fn));
    if (roomy.length < 2) return roomy;
    const filled = roomy.filter((fn) => this.needsAtMost(fn, count));
    const possible = filled.length > 0 ? filled : roomy;
    if (possible.length < 2) return possible;
    const args = Array.from({ length: count }, (_, index) => typeAt(index));
    const fits = possible.map((fn) => args.map((arg, index) => this.fit(arg, fn, index)));
    const distinct = [...new Map(fits.map((fit) => [fit.join(), fit])).values()];
    const beats = (a: readonly number[], b: readonly number[] = []): boolean =>
      a.every((fit, index) => fit >= (b[index] ?? 0)) && a.some((fit, index) => fit > (b[index] ?? 0));
    return possible.filter((_, index) => !distinct.some((other) => beats(other, fits[index])));
  }

  private needsAtMost(fn: FunctionFact, count: number): boolean {
    const optional = ({ params: { [count]: next } }: FunctionFact): boolean =>
      !next || next.defaultAt !== undefined || next.specifiers.includes("...");
    return optional(fn) || this.declarations(fn).some(optional);
  }

  private fit(given: Resolved | undefined, fn: FunctionFact, index: number): number {
    const { types } = this;
    const wanted = given && this.parameters(fn)[index];
    if (!given || !wanted) return Fit.unknown;
    if (given.open || wanted.open) return Fit.unknown;
    if (given.name === wanted.name) return given.indirect === wanted.indirect ? Fit.exact : Fit.unknown;
    if (given.name === "char" && given.indirect && /^string(_view)?$/.test(wanted.name)) return Fit.unknown;
    if (given.indirect !== wanted.indirect) return Fit.other;
    const derived = given.classes.some(({ fact }) => wanted.classes.some((base) => types.derivesFrom(fact, base.fact)));
    return derived || (given.arithmetic && wanted.arithmetic) || wanted.name === "void" ? Fit.unknown : Fit.other;
  }
}
