import { Baseline } from "../workspace/baseline";
import { formatBaseline, readBaseline } from "../workspace/baseline-file";
import type { Entry } from "../workspace/pairing";
import { isWithin } from "../workspace/paths";
import { isFailure } from "../workspace/report";
import { presentBytes } from "../workspace/write";
import { type CheckedProject, type Outcome, describeSetupError, merge } from "./outcome";
import { save, writing } from "./save";
import { UsageError, complain, plural, shownPath } from "./terminal";

/** Records the errors and warnings. Returns the outcome as a check against the new baseline gives it. */
export async function writeBaseline(path: string, projects: readonly CheckedProject[]): Promise<Outcome> {
  const before = await writing(() => presentBytes(path));
  let kept = before?.length ? oldEntries(path) : [];
  const added: Entry[] = [];
  for (const project of projects) {
    const baseline = new Baseline(path, project.workspace.root, []);
    kept = kept.filter((entry) => !wasChecked(baseline.fileOf(entry), entry.rule, project));
    added.push(...project.report.problems.filter(isFailure).flatMap((problem) => baseline.entriesFor(problem)));
  }
  await save([{ path, before, after: Buffer.from(formatBaseline([...kept, ...added])) }]);
  complain(`wrote ${plural(kept.length + added.length, "finding")} to ${shownPath(path)}`);
  const outcome = merge(projects);
  const problems = outcome.problems.filter((problem) => !isFailure(problem));
  return { ...outcome, problems, stale: 0, baselined: outcome.problems.length - problems.length };
}

/** Refusing a file that is no baseline keeps `--write-baseline src/a.cu` from destroying it. */
function oldEntries(path: string): readonly Entry[] {
  const parsed = readBaseline(path);
  if ("value" in parsed) return parsed.value;
  const advice = `${shownPath(path)} is not a valid baseline, so it was not replaced; delete it to start afresh`;
  throw new UsageError(...parsed.errors.map(describeSetupError), advice);
}

/** A run over some paths or rules must not drop the entries of the others, nor those of a file that it could not read. */
function wasChecked(path: string, rule: string, { workspace, request, report }: CheckedProject): boolean {
  const under = (folders: readonly string[] = []): boolean => folders.some((folder) => isWithin(folder, path));
  const unread = workspace.text(path) === undefined && under(report.skipped.map((skip) => skip.path));
  return request.rules?.includes(rule) !== false && under(request.paths) && !unread;
}
