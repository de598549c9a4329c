import { dirname } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import * as native from "../../native-checks";
import type { CheckerFactory, Fixture, FixtureResult, Progress, RunOptions } from "../../native-checks";
import { createChecker } from "../../rules/checker";
import { loadGrammar, packagePath } from "../workspace/assets";
import { assertWritable } from "../workspace/write";
import { listingText, progressText, resultText, summaryText } from "./fixtures-text";
import type { BuildFlags, FormatFlags } from "./native-options";
import { cancellable, plainly, printJson, toolOptions } from "./native-run";
import { EXIT } from "./terminal";

export interface RunFlags extends FormatFlags, BuildFlags, Pick<RunOptions, "trials" | "cxx"> {
  readonly record?: string;
}

const newChecker: CheckerFactory = () => createChecker(loadGrammar());

function select(names: readonly string[]): Promise<Fixture[]> {
  return plainly(() => native.selectFixtures(native.listFixtures(packagePath("fixtures")), names));
}

export async function list(names: readonly string[], { format }: FormatFlags): Promise<void> {
  const fixtures = await select(names);
  const recorded = await plainly(() => native.loadEvidence(fixtures, newChecker));
  const listing = fixtures.map(({ id, rule, title, fix, gpus, needs, libraries }) => {
    return { id, rule, title, fix, gpus, needs, libraries, evidence: recorded.find((evidence) => evidence.id === id) };
  });
  if (format === "json") printJson({ fixtures: listing });
  else process.stdout.write(listing.map((entry) => listingText(entry, entry.evidence)).join("\n"));
}

export async function show(names: readonly string[]): Promise<void> {
  for (const fixture of await select(names)) {
    const { hazard, fixed } = await plainly(() => native.generateArms(fixture, newChecker));
    const whole = { context: hazard.source.length, headerOptions: FILE_HEADERS_ONLY };
    const [from, to] = [`hazard/${fixture.file}`, `fixed/${fixture.file}`];
    process.stdout.write(createTwoFilesPatch(from, to, hazard.source, fixed.source, undefined, undefined, whole));
  }
}

/** Fails now on what would otherwise fail after minutes of building. */
function checkedOptions(flags: RunFlags): RunOptions {
  const { trials, cxx, record } = flags;
  if (cxx) native.requireProgram(cxx, process.env);
  if (record !== undefined) {
    native.readRecordings(record);
    assertWritable(dirname(record));
  }
  return { createChecker: newChecker, trials, cxx, ...toolOptions(flags) };
}

function exitCode(results: readonly FixtureResult[]): number {
  return results.every(({ verdict }) => verdict === "confirmed" || verdict === "not-run") ? EXIT.clean : EXIT.findings;
}

export async function run(names: readonly string[], flags: RunFlags): Promise<number> {
  const fixtures = await select(names);
  const options = await plainly(() => checkedOptions(flags));
  const results = await cancellable((signal) => {
    const onProgress = (progress: Progress): void => {
      if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${signal.aborted ? "" : progressText(progress)}`);
      if (progress.stage !== "done" || flags.format !== "text" || signal.aborted) return;
      process.stdout.write(`${resultText(progress.result)}\n`);
    };
    return native.runFixtures(fixtures, { ...options, signal, onProgress });
  });
  if (flags.format === "json") printJson({ fixtures: results });
  else process.stdout.write(summaryText(results));
  const { record } = flags;
  if (record !== undefined) await plainly(() => native.recordResults(record, results));
  return exitCode(results);
}
