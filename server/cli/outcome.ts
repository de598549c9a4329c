import { join } from "node:path";
import { total as totalCovered } from "../../analysis/flow/coverage";
import { realPath, whyMissing } from "../workspace/disk";
import { GitError } from "../workspace/git";
import { type OldTexts, textsAt, textsOfNested } from "../workspace/history";
import { compareText, isWithin, relativePath } from "../workspace/paths";
import { type Target, groupByProject } from "../workspace/projects";
import type { Report, SetupError } from "../workspace/report";
import { selectNew } from "../workspace/since";
import { type OpenOptions, type Request, Workspace } from "../workspace/workspace";
import { type Progress, withProgress } from "./progress";
import { UsageError, givenPath, shownPath, shownPlace } from "./terminal";

export interface CheckedProject {
  readonly workspace: Workspace;
  readonly request: Request;
  readonly report: Report;
}

/** The reports of all the projects in one run. */
export interface Outcome extends Omit<Report, "nestedProjects"> {
  text(path: string): string | undefined;
}

export interface RunOptions extends Pick<OpenOptions, "baseline" | "once" | "cache"> {
  /** A git commit whose findings are left out. */
  readonly since?: string;
  /** Nothing will ask for the problems' fixes. */
  readonly withoutFixes?: boolean;
}

interface Queued extends Target {
  /** How a nested project was, as the one around it has it. */
  readonly old?: OldTexts;
}

/** Checks each project that the paths lie in or hold. */
export function checkProjects(
  paths: readonly string[],
  rules: readonly string[] | undefined,
  options: RunOptions,
): Promise<CheckedProject[]> {
  const { since } = options;
  const absolute = paths.map(givenPath);
  demand(paths.filter((path) => since === undefined || path === ""));
  // A folder sorts before what it holds, so a nested project is found before its own turn comes.
  const queue: Queued[] = groupByProject(absolute).sort((a, b) => compareText(a.root, b.root));
  return withProgress(async (progress) => {
    const checked: CheckedProject[] = [];
    const whole = new Set<string>();
    for (let target; (target = queue.shift());) {
      const { root } = target;
      const real = realPath(root) ?? root;
      if (whole.has(real)) continue;
      if (target.paths.includes(root)) whole.add(real);
      const old = target.old ?? (since === undefined ? undefined : asking(() => textsAt(root, since)));
      const project = await checkProject({ ...target, old }, rules, options, progress);
      checked.push(project);
      const nested = project.report.nestedProjects.map((inner) => ({
        root: inner,
        paths: [inner],
        old: old && asking(() => textsOfNested(old, root, relativePath(root, inner))),
      }));
      queue.unshift(...nested);
    }
    return checked;
  });
}

export async function checkProject(
  { root, only, paths, old }: Queued,
  rules: readonly string[] | undefined,
  { baseline, cache, once, withoutFixes }: RunOptions,
  progress: Progress,
): Promise<CheckedProject> {
  const named = paths.filter((path) => whyMissing(path) === undefined);
  const deleted = (path: string): boolean => [...(old?.keys() ?? [])].some((file) => isWithin(path, join(root, file)));
  demand(paths.filter((path) => !named.includes(path) && !deleted(path)).map(shownPath));

  const workspace = await Workspace.open(root, { only, named, baseline, cache, once: once && !old });
  const errors = workspace.setupErrors();
  if (errors.length > 0) throw new UsageError(...errors.map(describeSetupError));
  const request = { rules, paths: named, select: old && selectNew(workspace, old, { rules, paths, progress }) };
  const report = once
    ? workspace.checkOrRecall({ ...request, progress }, !withoutFixes)
    : workspace.check({ ...request, progress });
  return { workspace, request, report };
}

export function describeSetupError({ place, message }: SetupError): string {
  return `${shownPlace(place)}: ${message}`;
}

export function merge(projects: readonly CheckedProject[]): Outcome {
  const reports = projects.map(({ report }) => report);
  const total = (key: "files" | "suppressed" | "baselined" | "stale" | "unselected"): number =>
    reports.reduce((sum, report) => sum + (report[key] ?? 0), 0);
  return {
    files: total("files"),
    covered: totalCovered(reports.flatMap(({ covered }) => covered ?? [])),
    suppressed: total("suppressed"),
    baselined: total("baselined"),
    stale: total("stale"),
    unselected: total("unselected"),
    problems: reports.flatMap(({ problems }) => problems).sort((a, b) => compareText(a.place.path, b.place.path)),
    skipped: reports.flatMap(({ skipped }) => skipped).sort((a, b) => compareText(a.path, b.path)),
    text: (path) => projects.map(({ workspace }) => workspace.text(path)).find((text) => text !== undefined),
  };
}

function demand(paths: readonly string[]): void {
  const missing = paths.flatMap((path) => {
    const reason = whyMissing(path && givenPath(path));
    return reason === undefined ? [] : [`cannot check "${path}": ${reason}`];
  });
  if (missing.length > 0) throw new UsageError(...missing);
}

function asking<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof GitError ? new UsageError(`cannot use --since: ${error.message}`) : error;
  }
}
