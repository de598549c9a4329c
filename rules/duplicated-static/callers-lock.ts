/** A function that only its own file or class can call may rely on a lock that its callers hold. */
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { isUnit } from "../../analysis/file-kinds";
import { isInternal } from "./copies";
import { holds, Regions } from "./regions";
import { type Reached, Statics } from "./statics";
import { partsOf } from "./steps";

const MOST_CALLERS = 12;

/** The static locks that are held wherever the function is named. */
export function heldByCallers(program: Program, fn: FunctionFact): Reached[] {
  if (fn.access !== "private" && !(isInternal(fn) && isUnit(fn.file))) return [];
  const callers = program.calls.callers(fn);
  if (callers.length > MOST_CALLERS) return [];
  const [first = [], ...others] = callers.flatMap((caller) =>
    program
      .shared(Statics)
      .steps(caller)
      .list.filter(({ expr }) =>
        partsOf(expr).some((part) => (part.kind === "name" || part.kind === "member") && part.name === fn.name),
      )
      .map((step) =>
        program
          .shared(Regions)
          .of(caller)
          .flatMap((region) => (region.kind === "lock" && region.guard && holds(region, step) ? [region.guard] : [])),
      ),
  );
  return first.filter((lock) => others.every((held) => held.some(({ variable }) => variable === lock.variable)));
}
