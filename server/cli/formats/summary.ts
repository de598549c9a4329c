/** What the formats for people share: the order of the findings, and the totals. */
import { Lines } from "../../../analysis/facts/lines";
import { NO_CALLS } from "../../../analysis/flow/coverage";
import type { Severity } from "../../../rules/rule";
import type { Problem } from "../../workspace/report";
import type { Outcome } from "../outcome";
import { plural, shownPath } from "../terminal";

/** One rule's findings on one symbol, lock, event or buffer. */
export interface Group {
  readonly rule: string;
  readonly resource: string;
  readonly problems: readonly Problem[];
}

export interface Tier {
  readonly title: string;
  readonly severity: Severity;
  /** The largest first. */
  readonly groups: readonly Group[];
}

const TIERS: readonly { title: string; severity: Severity; needsThreads?: boolean }[] = [
  { title: "Errors: one thread suffices", severity: "error", needsThreads: false },
  { title: "Errors: needs threads", severity: "error", needsThreads: true },
  { title: "Errors", severity: "error" },
  { title: "Warnings: one thread suffices", severity: "warning", needsThreads: false },
  { title: "Warnings: needs threads", severity: "warning", needsThreads: true },
  { title: "Warnings", severity: "warning" },
  { title: "Notes", severity: "note" },
];
const PLACES_IN_A_ROW = 3;
/** How a reason for skipping names a limit. */
const LIMIT = /(?:limit of|more than|stopped after|larger than) (\d[^:]*)/;

/** The tiers that have findings, the most urgent first. */
export function rank(problems: readonly Problem[]): Tier[] {
  return TIERS.flatMap(({ title, severity, needsThreads }) => {
    const groups = new Map<string, Group & { problems: Problem[] }>();
    for (const problem of problems) {
      if (problem.severity !== severity || (severity !== "note" && problem.race?.needsThreads !== needsThreads))
        continue;
      const { rule, resource = problem.identity().subject } = problem;
      const key = `${rule} ${resource}`;
      if (!groups.get(key)?.problems.push(problem)) groups.set(key, { rule, resource, problems: [problem] });
    }
    const sorted = [...groups.values()].sort((a, b) => b.problems.length - a.problems.length);
    return sorted.length > 0 ? { title, severity, groups: sorted } : [];
  });
}

export function problemsOf({ groups }: Tier): Problem[] {
  return groups.flatMap(({ problems }) => problems);
}

/** The first few of a group's places, each put into words by `show`. */
export function placesOf({ problems }: Group, show: (text: string, problem: Problem) => string): string {
  const shown = problems
    .slice(0, PLACES_IN_A_ROW)
    .map((problem) => show(`${shownPath(problem.place.path)}:${problem.place.start.line + 1}`, problem));
  return shown.join(", ") + (problems.length > shown.length ? ` and ${problems.length - shown.length} more` : "");
}

/** Such as "2 warnings in 30 files (1 suppressed)." */
export function totals({
  problems,
  files,
  skipped,
  suppressed,
  baselined,
  stale = 0,
  unselected = 0,
}: Outcome): string {
  const counts = (["error", "warning", "note"] as const).flatMap((severity) => {
    const count = problems.filter((problem) => problem.severity === severity).length;
    return count > 0 ? [plural(count, severity)] : [];
  });
  const asides = Object.entries({
    suppressed,
    "not new": unselected,
    "in the baseline": baselined,
    [`stale baseline ${stale === 1 ? "entry" : "entries"}`]: stale,
    skipped: skipped.length,
  }).flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []));
  return `${counts.join(", ") || "No findings"} in ${plural(files, "file")}${asides.length > 0 ? ` (${asides.join(", ")})` : ""}.`;
}

/** What the totals rest on, in one line. */
export function coverage({ files, covered = NO_CALLS, skipped }: Outcome): string {
  const listed = (counts: readonly (readonly [number, string, string])[]): string =>
    counts.flatMap(([count, one, many]) => (count > 0 ? `${count} ${count === 1 ? one : many}` : [])).join(", ");
  const followed = listed([
    [covered.copies, "copy", "copies"],
    [covered.launches + covered.unseenKernels, "launch", "launches"],
    [covered.waits, "wait", "waits"],
  ]);
  const unseen = listed([
    [covered.unseenKernels, "launch's kernel", "launches' kernels"],
    [covered.unseenCalls, "call that takes a stream", "calls that take a stream"],
  ]);
  const limits = new Set(skipped.flatMap(({ reason }) => LIMIT.exec(reason)?.[1] ?? []));
  return (
    [
      `Covered ${plural(files, "file")}: ${followed ? `the rules followed ${followed}` : "no rule had a copy, launch or wait to follow"}`,
      ...(unseen ? [`not seen into: ${unseen}`] : []),
      ...(limits.size > 0 ? [`limits reached: ${[...limits].join(", ")}`] : []),
    ].join("; ") + "."
  );
}

/** The lines of each file that was checked, found once. */
export function linesOf(outcome: Outcome): (path: string) => Lines {
  const files = new Map<string, Lines>();
  return (path) => {
    const lines = files.get(path) ?? new Lines(outcome.text(path) ?? "");
    files.set(path, lines);
    return lines;
  };
}
