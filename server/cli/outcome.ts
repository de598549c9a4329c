import { resolve } from "node:path";
import { realFolder, whyMissing } from "../workspace/disk";
import { compareText } from "../workspace/paths";
import { type Target, groupByProject } from "../workspace/projects";
import type { Report, SetupError } from "../workspace/report";
import { type OpenOptions, type Request, Workspace } from "../workspace/workspace";
import { paceCollector } from "./engine";
import { UsageError, shownPlace } from "./terminal";

export interface CheckedProject {
  readonly workspace: Workspace;
  readonly request: Request;
  readonly report: Report;
}

/** The reports of all the projects in one run. */
export interface Outcome extends Omit<Report, "nestedProjects"> {
  text(path: string): string | undefined;
}

/** Checks each project that the paths lie in or hold. */
export async function checkProjects(
  paths: readonly string[],
  rules: readonly string[] | undefined,
  options: Pick<OpenOptions, "baseline" | "once">,
): Promise<CheckedProject[]> {
  const checked: CheckedProject[] = [];
  // A folder sorts before what it holds, so a nested project is found before its own turn comes.
  const queue: Target[] = groupByProject(existing(paths)).sort((a, b) => compareText(a.root, b.root));
  const whole = new Set<string>();
  for (let target; (target = queue.shift());) {
    const real = realFolder(target.root);
    if (whole.has(real)) continue;
    if (target.paths.includes(target.root)) whole.add(real);
    const workspace = await Workspace.open(target.root, { only: target.only, named: target.paths, ...options });
    const errors = workspace.setupErrors();
    if (errors.length > 0) throw new UsageError(...errors.map(describeSetupError));
    const request = { rules, paths: target.paths };
    const report = workspace.check(request, paceCollector);
    checked.push({ workspace, request, report });
    queue.unshift(...report.nestedProjects.map((root) => ({ root, paths: [root] })));
  }
  return checked;
}

export function describeSetupError({ place, message }: SetupError): string {
  return `${shownPlace(place)}: ${message}`;
}

export function merge(projects: readonly CheckedProject[]): Outcome {
  const reports = projects.map(({ report }) => report);
  const total = (key: "files" | "suppressed" | "baselined"): number =>
    reports.reduce((sum, report) => sum + report[key], 0);
  return {
    files: total("files"),
    suppressed: total("suppressed"),
    baselined: total("baselined"),
    problems: reports.flatMap(({ problems }) => problems).sort((a, b) => compareText(a.place.path, b.place.path)),
    skipped: reports.flatMap(({ skipped }) => skipped).sort((a, b) => compareText(a.path, b.path)),
    text: (path) => projects.map(({ workspace }) => workspace.text(path)).find((text) => text !== undefined),
  };
}

function existing(paths: readonly string[]): string[] {
  const missing = paths.flatMap((path) => {
    const reason = whyMissing(path);
    return reason === undefined ? [] : [`cannot check "${path}": ${reason}`];
  });
  if (missing.length > 0) throw new UsageError(...missing);
  return paths.map((path) => resolve(path));
}
