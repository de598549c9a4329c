/** The ways in which a static comes to exist more than once. */
import type { Declared, FunctionFact } from "../../facts/outline";
import { spelling, type Range } from "../../facts/span";
import { chainOf } from "../../flow/graph";
import type { Program } from "../../program/program";
import type { Region } from "./regions";
import type { Static } from "./statics";
import type { Touch } from "./touches";

/** A region that every copy has. */
export const EVERY_COPY = "*";

export interface Reason {
  /** Completes "exists once for each…". */
  readonly each: string;
  readonly related: readonly { readonly at: Range; readonly message: string }[];
  /** The macros that differ from copy to copy. */
  readonly macros?: ReadonlySet<string>;
}

export interface Copying {
  /** The code is stamped out by the preprocessor, so that one function in the source is several in the program. */
  readonly byMacros: boolean;
  /** Each copy belongs to one instance of a class template, so no object of that class sees two. */
  readonly byClass?: boolean;
  /** The template or macro parameters, or the macros, whose values differ from copy to copy. */
  readonly parameters: readonly string[];
  /** Whether the values of these words tell one copy from the others. */
  isFixedBy(words: readonly string[]): boolean;
  /** The evidence that there really are copies. It may be costly, so it is asked for last. */
  reason(): Reason | undefined;
  /** Which copy of the guard a region uses; `undefined` if it does not count. */
  copyOf(region: Region): string | undefined;
  /** Whether each copy of the guard has its own copy of the state. */
  multiplies(touch: Pick<Touch, "state" | "via" | "through" | "arms">, all: readonly Touch[]): boolean;
}

export function isInternal(fact: Declared): boolean {
  return fact.internal || (fact.owner?.internal ?? false);
}

/** The linker keeps one of it, however many units define it. */
export function isMerged({ home }: Static): boolean {
  const inline = home.owner !== undefined || home.specifiers.includes("inline") || (home.template?.length ?? 0) > 0;
  return !isInternal(home) && inline;
}

/** A macro that is expanded twice. State that only one expansion touches is that expansion's own. */
export function byExpansion({ sources }: Program, instances: readonly Static[]): Copying | undefined {
  const [first, second] = instances;
  const macro = first?.variable.at.macro?.name;
  if (!first || !second || macro === undefined) return undefined;
  const functions = instances.flatMap(({ home }): FunctionFact[] => ("params" in home ? [home] : []));
  const related = [first, second].map(({ variable: { at } }) => ({
    at: { file: at.file, start: at.start, end: at.end },
    message: `this expansion of \`${macro}\` makes a copy`,
  }));
  const { file, start } = spelling(first.variable.at);
  const definition = sources.directives(file).macros.find(({ at }) => at.start <= start && start < at.end);
  return {
    parameters: [...(definition?.params ?? []), "__VA_ARGS__"],
    // Each expansion is read with its own arguments in place.
    isFixedBy: () => false,
    byMacros: functions.some((fn) => fn.bodyAt?.macro),
    reason: () => ({ each: `expansion of \`${macro}\``, related }),
    copyOf({ guard, start }) {
      // A macro that only declares a lock makes different locks on purpose.
      const declaresOnly = functions.length === 0 && !chainOf(start).some(({ at }) => at.macro);
      return declaresOnly ? undefined : String(instances.findIndex(({ variable }) => variable === guard?.variable));
    },
    multiplies: ({ state }) => state?.variable.at.macro?.name === macro,
  };
}
