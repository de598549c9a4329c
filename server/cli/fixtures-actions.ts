import { dirname } from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import * as native from "../../native-checks";
import type { CheckerFactory, Fixture, FixtureResult, Progress, RunOptions } from "../../native-checks";
import { createChecker } from "../../rules/checker";
import { loadGrammar, packagePath } from "../workspace/assets";
import { assertWritable } from "../workspace/write";
import { listingText, progressText, resultText, summaryText } from "./fixtures-text";
import { EXIT, UsageError } from "./terminal";

export interface ListFlags {
  readonly format: "text" | "json";
}

export interface RunFlags extends ListFlags, Pick<RunOptions, "trials" | "nvcc" | "cxx" | "cache"> {
  readonly launcher?: string;
  readonly record?: string;
}

const newChecker: CheckerFactory = () => createChecker(loadGrammar());

/** For work whose errors are the user's to mend, and need no stack. */
async function plainly<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

function select(names: readonly string[]): Promise<Fixture[]> {
  return plainly(() => native.selectFixtures(native.listFixtures(packagePath("fixtures")), names));
}

function printJson(fixtures: readonly object[]): void {
  process.stdout.write(`${JSON.stringify({ version: 1, fixtures }, null, 2)}\n`);
}

export async function list(names: readonly string[], { format }: ListFlags): Promise<void> {
  const fixtures = await select(names);
  const recorded = await plainly(() => native.loadEvidence(fixtures, newChecker));
  const listing = fixtures.map(({ id, rule, title, fix, gpus, needs, libraries }) => {
    return { id, rule, title, fix, gpus, needs, libraries, evidence: recorded.find((evidence) => evidence.id === id) };
  });
  if (format === "json") printJson(listing);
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
function checkedOptions({ trials, nvcc, cxx, cache, record, launcher: command = "" }: RunFlags): RunOptions {
  const launcher = native.splitCommand(command);
  for (const program of [nvcc, cxx, launcher[0]]) if (program) native.requireProgram(program, process.env);
  if (record !== undefined) {
    native.readRecordings(record);
    assertWritable(dirname(record));
  }
  return { createChecker: newChecker, trials, nvcc, cxx, cache, launcher };
}

/** A signal first ends the processes that `work` started, and then this one. */
async function cancellable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const controller = new AbortController();
  const cancel = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of signals) process.on(signal, cancel);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) process.off(signal, cancel);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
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
  if (flags.format === "json") printJson(results);
  else process.stdout.write(summaryText(results));
  const { record } = flags;
  if (record !== undefined) await plainly(() => native.recordResults(record, results));
  return exitCode(results);
}
