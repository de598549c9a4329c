import { type FixOptions, type FixPlan, planFixes } from "../workspace/fixer";
import { compareText } from "../workspace/paths";
import { type Problem, isFailure, sitesOf } from "../workspace/report";
import type { CheckOptions } from "./check";
import { formatPatch } from "./formats/patch";
import { type CheckedProject, type Outcome, merge } from "./outcome";
import { withProgress } from "./progress";
import { save } from "./save";
import { UsageError, complain, givenPath, plural, printable, shownPath } from "./terminal";

interface Plan extends Omit<FixPlan, "report"> {
  readonly outcome: Outcome;
}

type Choice = Pick<CheckOptions, "only" | "fixKind" | "diff">;

/** Returns what remains, and the files that could not take their fixes. */
export async function applyFixes(
  projects: readonly CheckedProject[],
  choice: Choice,
): Promise<Pick<Plan, "outcome" | "refused">> {
  const { writes, applied, refused, outcome } = await plan(projects, choice);
  await save(writes);
  complain(`applied ${plural(applied, "fix")} to ${plural(writes.length, "file")}`);
  return { outcome, refused };
}

export async function printFixes(projects: readonly CheckedProject[], choice: Choice): Promise<void> {
  const { writes, applied, outcome } = await plan(projects, choice);
  const patch = Buffer.concat(writes.map(formatPatch));
  // A pipe gets the exact bytes, for `git apply`.
  process.stdout.write(
    process.stdout.isTTY ? patch.toString().replace(/[^\t\n]+/g, (text) => printable(text.replace(/\r$/, ""))) : patch,
  );
  const left = plural(outcome.problems.filter(isFailure).length, "finding");
  complain(`--fix would apply ${plural(applied, "fix")} to ${plural(writes.length, "file")} and leave ${left}`);
}

async function plan(projects: readonly CheckedProject[], choice: Choice): Promise<Plan> {
  const { only, fixKind: kind, diff: preview } = choice;
  explainChoice(projects, choice);
  const plans = await withProgress((show) =>
    projects.map((project) => {
      const progress: FixOptions["progress"] = (done, total) => show("fixing", done, total);
      const options = { preview, kind, progress, only: picker(project, choice) };
      return { ...project, ...planFixes(project.workspace, project.request, options) };
    }),
  );
  const refused = plans.flatMap((each) => each.refused);
  for (const { path, reason } of refused) complain(`cannot fix ${shownPath(path)}: ${reason}`);
  const applied = plans.reduce((sum, each) => sum + each.applied, 0);
  if (only && applied + refused.length === 0) {
    throw new UsageError(`no fix removes the finding at ${only.path}:${only.line} without making another`);
  }
  const writes = plans.flatMap((each) => each.writes).sort((a, b) => compareText(a.path, b.path));
  return { writes, applied, refused, outcome: merge(plans) };
}

function picker({ workspace }: CheckedProject, { only }: Choice): FixOptions["only"] {
  if (!only) return undefined;
  const path = workspace.heldAt(givenPath(only.path));
  const line = only.line - 1;
  return (problem) =>
    sitesOf(problem).some(({ place }) => place.path === path && place.start.line <= line && line <= place.end.line);
}

/** Says why a choice leaves nothing to apply. With `--only` that is a failure. */
function explainChoice(projects: readonly CheckedProject[], choice: Choice): void {
  const { only, fixKind } = choice;
  if (!only && fixKind === undefined) return;
  const problems: Problem[] = projects.flatMap((project) =>
    project.report.problems.filter(picker(project, choice) ?? isFailure),
  );
  const kinds = [...new Set(problems.flatMap((problem) => problem.fixes().map(({ kind }) => kind)))];
  if (kinds.some((kind) => kind === (fixKind ?? kind))) return;
  const wrongKind = `no fix is of the kind "${fixKind ?? ""}"; the kinds on offer are ${kinds.join(", ")}`;
  if (!only) {
    if (kinds.length > 0) complain(wrongKind);
    return;
  }
  const spot = `${only.path}:${only.line}`;
  if (!problems[0]) throw new UsageError(`no finding is reported at ${spot}`);
  throw new UsageError(
    kinds.length > 0 ? `at ${spot} ${wrongKind}` : `the finding at ${spot} has no fix. ${problems[0].advice}`,
  );
}
