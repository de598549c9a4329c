import { type FixPlan, planFixes } from "../workspace/fixer";
import { compareText } from "../workspace/paths";
import { isFailure } from "../workspace/report";
import { formatPatch } from "./formats/patch";
import { type CheckedProject, type Outcome, merge } from "./outcome";
import { save } from "./save";
import { complain, plural, printable, shownPath } from "./terminal";

interface Plan extends Omit<FixPlan, "report"> {
  readonly outcome: Outcome;
}

/** Returns what remains, and the files that could not take their fixes. */
export async function applyFixes(projects: readonly CheckedProject[]): Promise<Pick<Plan, "outcome" | "refused">> {
  const { writes, applied, refused, outcome } = plan(projects, false);
  await save(writes);
  complain(`applied ${plural(applied, "fix")} to ${plural(writes.length, "file")}`);
  return { outcome, refused };
}

export function printFixes(projects: readonly CheckedProject[]): void {
  const { writes, applied, outcome } = plan(projects, true);
  const patch = Buffer.concat(writes.map(formatPatch));
  // A pipe gets the exact bytes, for `git apply`.
  process.stdout.write(
    process.stdout.isTTY ? patch.toString().replace(/[^\t\n]+/g, (text) => printable(text.replace(/\r$/, ""))) : patch,
  );
  const left = plural(outcome.problems.filter(isFailure).length, "finding");
  complain(`--fix would apply ${plural(applied, "fix")} to ${plural(writes.length, "file")} and leave ${left}`);
}

function plan(projects: readonly CheckedProject[], preview: boolean): Plan {
  const plans = projects.map((project) => ({ ...project, ...planFixes(project.workspace, project.request, preview) }));
  const refused = plans.flatMap((each) => each.refused);
  for (const { path, reason } of refused) complain(`cannot fix ${shownPath(path)}: ${reason}`);
  return {
    writes: plans.flatMap(({ writes }) => writes).sort((a, b) => compareText(a.path, b.path)),
    applied: plans.reduce((sum, { applied }) => sum + applied, 0),
    refused,
    outcome: merge(plans),
  };
}
