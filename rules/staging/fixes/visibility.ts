/** What a piece of code can name. */
import type { Declared, FunctionFact } from "../../../analysis/facts/outline";
import { contains, type Range } from "../../../analysis/facts/span";
import { declared } from "../../../analysis/facts/walk";
import type { Program } from "../../../analysis/program/program";
import { find } from "./regions";

/** An `#include` under an `#if` counts only for a use that is under the same one. */
export function isDeclaredBefore({ sources }: Program, declaration: Range, use: Range): boolean {
  if (declaration.file === use.file) return declaration.end <= use.start;
  const { functions, classes } = sources.outline(use.file);
  const user = [...functions, ...classes].find(({ at }) => contains(at, use));
  return sources
    .directives(use.file)
    .includes.some(
      (include) =>
        include.at.end <= use.start &&
        isUnder(user ?? { arms: [] }, include) &&
        include.target !== undefined &&
        sources.visibleFrom(include.target).has(declaration.file),
    );
}

/** Whether every build that has `inner` has `outer` too. */
export function isUnder(inner: Pick<Declared, "arms">, outer: Pick<Declared, "arms">): boolean {
  return outer.arms.every((arm) => inner.arms.some((it) => it.condition === arm.condition && it.holds === arm.holds));
}

/** The parameters and locals of a function. */
export function localNames({ sources }: Program, fn: FunctionFact): string[] {
  const locals = find([sources.body(fn).block], (part) => declared(part).length > 0).flatMap(declared);
  return [...fn.params, ...locals].map(({ name }) => name);
}
