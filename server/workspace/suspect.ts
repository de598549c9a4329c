import type { Suspect } from "../../native-checks";
import { type Problem, sitesOf } from "./report";

/** A finding as `shake` takes it. */
export function suspectOf(problem: Problem): Suspect {
  const steps = [...sitesOf(problem), ...problem.related, ...(problem.race?.steps ?? [])];
  const chain = steps.map(({ place: { path, start, end } }) => ({ path, line: start.line + 1, endLine: end.line + 1 }));
  return { rule: problem.rule, message: problem.message, chain };
}
