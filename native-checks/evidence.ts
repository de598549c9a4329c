/** Results from real hardware, kept in a file and checked against today's sources. */
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateArms } from "./arms";
import type { CheckerFactory, Evidence, Fixture, FixtureResult, Outcome, Recording, Tally } from "./types";

/** In the fixtures folder. */
const EVIDENCE_FILE = "evidence.json";
const VERSION = 1;

type Unchecked<T> = { readonly [Key in keyof T]?: unknown } | null | undefined;

function isTally(value: unknown): boolean {
  const tally = value as Unchecked<Tally>;
  return [tally?.wrong, tally?.trials, tally?.milliseconds].every((field) => typeof field === "number");
}

function isOutcome(run: Unchecked<Outcome>): boolean {
  return typeof run?.verdict === "string" && [run.hazard, run.fixed, run.control ?? run.fixed].every(isTally);
}

function isRecording(entry: Unchecked<Recording>): entry is Recording {
  const texts = [entry?.id, entry?.hash, entry?.device, entry?.cuda ?? ""];
  const runs: unknown = entry?.runs;
  return texts.every((text) => typeof text === "string") && Array.isArray(runs) && runs.every(isOutcome);
}

/** A missing file holds no recordings. Throws on one that is damaged or has a later format. */
export function readRecordings(path: string): Recording[] {
  let stored: Unchecked<{ version: number; fixtures: Recording[] }>;
  try {
    stored = JSON.parse(readFileSync(path, "utf8")) as typeof stored;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return [];
    throw new Error(`cannot read the evidence in ${path}: ${(error as Error).message}`, { cause: error });
  }
  const fixtures = stored?.fixtures;
  if (stored?.version === VERSION && Array.isArray(fixtures) && fixtures.every(isRecording)) return fixtures;
  throw new Error(`${path} is not a fencelint evidence file of version ${VERSION}`);
}

/**
 * Adds a run for every fixture that was started, whatever its verdict. Earlier runs of that fixture stay if they had
 * the same sources, device and toolkit, and are replaced otherwise.
 */
export function recordResults(path: string, results: readonly FixtureResult[]): void {
  const recordings = new Map(readRecordings(path).map((recording) => [recording.id, recording]));
  for (const { id, hash, device, cuda, verdict, hazard, fixed, control } of results) {
    if (hash === undefined || device === undefined) continue;
    const old = recordings.get(id);
    const earlier = old?.hash === hash && old.device === device && old.cuda === cuda ? old.runs : [];
    recordings.set(id, { id, hash, device, cuda, runs: [...earlier, { verdict, hazard, fixed, control }] });
  }
  const fixtures = [...recordings.values()].sort((a, b) => (a.id < b.id ? -1 : 1));
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, `${JSON.stringify({ version: VERSION, fixtures }, null, 2)}\n`);
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The shipped evidence for those of `fixtures` that have any. It generates their fixed arms, so keep the answer. */
export async function loadEvidence(fixtures: readonly Fixture[], createChecker: CheckerFactory): Promise<Evidence[]> {
  const evidence: Evidence[] = [];
  for (const fixture of fixtures) {
    const recording = readRecordings(join(fixture.folder, EVIDENCE_FILE)).find(({ id }) => id === fixture.id);
    if (!recording) continue;
    const arms = await generateArms(fixture, createChecker).catch(() => undefined);
    evidence.push({ ...recording, stale: arms?.hash !== recording.hash });
  }
  return evidence;
}

/** "WRONG/TRIALS" over all runs. */
export function wrongOfTrials({ runs }: Recording, arm: "hazard" | "fixed"): string {
  const sum = (field: "wrong" | "trials"): number => runs.reduce((total, run) => total + run[arm][field], 0);
  return `${sum("wrong")}/${sum("trials")}`;
}

export function recordedOn({ device, cuda }: Recording): string {
  return cuda ? `${device}, CUDA ${cuda}` : device;
}

/** One sentence of plain text, for a hover or a list. */
export function describeEvidence(evidence: Evidence): string {
  const label = evidence.stale ? " (stale: the fixture or its fix has changed since)" : "";
  const counts = `${wrongOfTrials(evidence, "hazard")} trials wrong, ${wrongOfTrials(evidence, "fixed")} after the fix`;
  return `Recorded on ${recordedOn(evidence)}${label}: ${counts}.`;
}
