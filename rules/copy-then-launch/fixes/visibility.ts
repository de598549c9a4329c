/** What a piece of code can name. */
import type { FunctionFact } from "../../../analysis/facts/outline";
import type { Range } from "../../../analysis/facts/span";
import { declared } from "../../../analysis/facts/walk";
import type { Program } from "../../../analysis/program/program";
import { find } from "./regions";

export function isDeclaredBefore({ sources }: Program, declaration: Range, use: Range): boolean {
  if (declaration.file === use.file) return declaration.end <= use.start;
  return sources
    .directives(use.file)
    .includes.some(
      ({ at, target, arms }) =>
        at.end <= use.start && arms.length === 0 && target && sources.visibleFrom(target).has(declaration.file),
    );
}

/** The parameters and locals of a function. */
export function localNames({ sources }: Program, fn: FunctionFact): string[] {
  const locals = find([sources.body(fn).block], (part) => declared(part).length > 0).flatMap(declared);
  return [...fn.params, ...locals].map(({ name }) => name);
}
