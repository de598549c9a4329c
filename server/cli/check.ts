import { userCache } from "../workspace/cache";
import { isWithin } from "../workspace/paths";
import { type Skipped, isFailure } from "../workspace/report";
import { RULE_NAMES, unknownRule } from "../workspace/rule-names";
import { mentionInterrupted, undoInterrupted } from "./interrupted";
import { type CheckedProject, type Outcome, checkProjects, merge } from "./outcome";
import { EXIT, UsageError, complain, givenPath, shownPath, wantsColour } from "./terminal";

/** A line of a file, as the user gave it. */
export interface Spot {
  readonly path: string;
  readonly line: number;
}

export interface CheckOptions {
  readonly format: "text" | "concise" | "json" | "sarif" | "github" | "markdown" | "html";
  readonly verbose?: boolean;
  readonly rule?: readonly string[];
  readonly since?: string;
  readonly fix?: boolean;
  readonly diff?: boolean;
  readonly only?: Spot;
  readonly fixKind?: string;
  readonly baseline?: string;
  readonly writeBaseline?: string;
  readonly cache: boolean;
}

/** Returns the exit code. */
export async function check(paths: readonly string[], options: CheckOptions): Promise<number> {
  validate(options);
  const { only, since, writeBaseline } = options;
  const outside = only && !isWithin(process.cwd(), givenPath(only.path));
  const read = (): Promise<CheckedProject[]> =>
    checkProjects(paths.length > 0 ? paths : [outside ? only.path : "."], options.rule, {
      baseline: writeBaseline === undefined && options.baseline && givenPath(options.baseline),
      once: !options.fix && !options.diff,
      // Fixes are tried on a live analysis, so they have a use for the cache only on the side of `--since`.
      cache: options.cache && (since !== undefined || !(options.fix ?? options.diff)) ? userCache() : undefined,
      since,
      withoutFixes: options.format === "concise" || options.format === "github",
    });
  let projects = await read();
  if (!options.fix) mentionInterrupted(projects);
  else if (await undoInterrupted(projects)) projects = await read();
  let outcome = merge(projects);
  for (const { path, reason } of outcome.skipped) complain(`skipped ${shownPath(path)}: ${reason}`);
  if (outcome.files + outcome.skipped.length === 0 && since === undefined)
    complain("found no C, C++, CUDA or HIP files to check");

  let refused: readonly Skipped[] = [];
  if (writeBaseline !== undefined) {
    outcome = await (await import("./write-baseline")).writeBaseline(givenPath(writeBaseline), projects);
  } else if (options.fix) {
    ({ outcome, refused } = await (await import("./fix")).applyFixes(projects, options));
  }
  if (options.diff) await (await import("./fix")).printFixes(projects, options);
  else process.stdout.write(await format(outcome, refused, options));

  if (refused.length > 0) return EXIT.failed;
  return outcome.problems.some(isFailure) ? EXIT.findings : EXIT.clean;
}

function validate({ rule = [], fix, diff, only, fixKind, format, since, baseline, writeBaseline }: CheckOptions): void {
  const unknown = rule.filter((name) => !RULE_NAMES.includes(name));
  if (unknown.length > 0) throw new UsageError(...unknown.map(unknownRule));
  if (diff && format !== "text")
    throw new UsageError(`--diff prints a patch, so it cannot be used with --format ${format}`);
  if ((only ?? fixKind) !== undefined && !fix && !diff) {
    throw new UsageError(`${only ? "--only" : "--fix-kind"} chooses among fixes, so it needs --fix or --diff`);
  }
  if (baseline === "" || writeBaseline === "") throw new UsageError("the baseline's file name is empty");
  if (since === "") throw new UsageError("the commit after --since is empty");
}

async function format(
  outcome: Outcome,
  refused: readonly Skipped[],
  { format, verbose }: CheckOptions,
): Promise<string> {
  switch (format) {
    case "text":
      return (await import("./formats/text")).formatText(outcome, wantsColour(), verbose);
    case "concise":
      return (await import("./formats/text")).formatConcise(outcome, wantsColour());
    case "json":
      return (await import("./formats/json")).formatJson(outcome);
    case "sarif":
      return (await import("./formats/sarif")).formatSarif(outcome, refused);
    case "github":
      return (await import("./formats/github")).formatGithub(outcome);
    case "markdown":
      return (await import("./formats/markdown")).formatMarkdown(outcome);
    case "html":
      return (await import("./formats/html")).formatHtml(outcome);
  }
}
