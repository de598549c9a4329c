import type { FunctionFact } from "../facts/outline";
import { MAX_CALLING_FILES, MAX_CONTEXT_NODES, MAX_CONTEXTS, MAX_LISTED_CONTEXTS } from "../limits";
import type { Program } from "../program/program";
import { Flows } from "./flows";

/**
 * Visits a function and then, for as long as `visit` returns true, its callers, whose flows show where its arguments
 * come from and what happens after it returns. `worth` picks the callers that are lowered at all. Many functions share
 * their callers, and large flows are not kept, so `visit` should remember its verdict rather than ask for a flow again.
 */
export function inContexts(
  program: Program,
  fn: FunctionFact,
  depth: number,
  visit: (fn: FunctionFact) => boolean,
  worth: (caller: FunctionFact) => boolean = () => true,
): void {
  const flows = program.shared(Flows);
  const levels = new Map([[fn, 0]]);
  let lowered = 0;
  let nodes = 0;
  for (const [current, level] of levels) {
    if (lowered >= MAX_CONTEXTS || nodes >= MAX_CONTEXT_NODES) return;
    if (worth(current)) {
      nodes += flows.sizeOf(current);
      lowered++;
      if (!visit(current)) continue;
    }
    if (level >= depth || isPopular(program, current)) continue;
    for (const caller of program.entries.ownCallers(current))
      if (!levels.has(caller) && levels.size < MAX_LISTED_CONTEXTS) levels.set(caller, level + 1);
  }
}

/** Whether so many files may call a function that reading them all would mean reading the project. */
export function isPopular({ sources, types }: Program, fn: FunctionFact): boolean {
  const files = sources.filesMentioning(/^\w+$/.test(fn.name) ? fn.name : (fn.scope.at(-1) ?? ""));
  if (files.length <= MAX_CALLING_FILES) return false;
  const home = fn.internal ? fn.file : types.ownerOf(fn)?.file;
  return home === undefined || files.filter((file) => sources.visibleFrom(file).has(home)).length > MAX_CALLING_FILES;
}
