import { resolve } from "node:path";
import { type Skipped, isFailure } from "../workspace/report";
import { RULE_NAMES, unknownRule } from "../workspace/rule-names";
import { tuneEngine } from "./engine";
import { mentionInterrupted, undoInterrupted } from "./interrupted";
import { type CheckedProject, type Outcome, checkProjects, merge } from "./outcome";
import { EXIT, UsageError, complain, shownPath, wantsColour } from "./terminal";

const FORMATTERS = {
  text: async (outcome: Outcome) => (await import("./formats/text")).formatText(outcome, wantsColour()),
  json: async (outcome: Outcome) => (await import("./formats/json")).formatJson(outcome),
  sarif: async (outcome: Outcome, refused: readonly Skipped[]) =>
    (await import("./formats/sarif")).formatSarif(outcome, refused),
  github: async (outcome: Outcome) => (await import("./formats/github")).formatGithub(outcome),
};

export interface CheckOptions {
  readonly format: keyof typeof FORMATTERS;
  readonly rule?: readonly string[];
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly baseline?: string;
  readonly writeBaseline?: string;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  const unknown = options.rule?.filter((rule) => !RULE_NAMES.includes(rule)) ?? [];
  if (unknown.length > 0) throw new UsageError(...unknown.map(unknownRule));
  if (options.diff && options.format !== "text") {
    throw new UsageError(`--diff prints a patch, so it cannot be used with --format ${options.format}`);
  }
  if (options.baseline === "" || options.writeBaseline === "")
    throw new UsageError("the baseline's file name is empty");

  tuneEngine("check");
  const baseline = options.writeBaseline === undefined && options.baseline && resolve(options.baseline);
  const once = !options.fix && !options.diff;
  const read = (): Promise<CheckedProject[]> =>
    checkProjects(paths.length > 0 ? paths : ["."], options.rule, { baseline, once });
  let projects = await read();
  if (!options.fix) mentionInterrupted(projects);
  else if (await undoInterrupted(projects)) projects = await read();
  let outcome = merge(projects);
  for (const { path, reason } of outcome.skipped) complain(`skipped ${shownPath(path)}: ${reason}`);
  if (outcome.files === 0 && outcome.skipped.length === 0) complain("found no C, C++, CUDA or HIP files to check");

  let refused: readonly Skipped[] = [];
  if (options.writeBaseline !== undefined) {
    outcome = await (await import("./write-baseline")).writeBaseline(resolve(options.writeBaseline), projects);
  } else if (options.fix) {
    ({ outcome, refused } = await (await import("./fix")).applyFixes(projects));
  }
  if (options.diff) (await import("./fix")).printFixes(projects);
  else process.stdout.write(await FORMATTERS[options.format](outcome, refused));

  if (refused.length > 0) return EXIT.failed;
  return outcome.problems.some(isFailure) ? EXIT.findings : EXIT.clean;
}
