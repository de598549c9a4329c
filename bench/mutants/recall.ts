/** Breaks correct code in memory, one mutant at a time, and counts how often the analysis notices. */
import { Lines } from "../../analysis/facts/lines";
import { createChecker } from "../../rules/checker";
import type { Checker } from "../../rules/checker-api";
import { loadGrammar } from "../../server/workspace/assets";
import { describeError } from "../../server/workspace/read";
import { readFiles, type Revision } from "../accuracy/clones";
import { shareTable, type Trial } from "../accuracy/shares";
import { type Edit, mutate } from "./operations";

export interface Mutant {
  readonly rule: string;
  readonly reason: string;
  /** The first is the mutation. Any others keep the code compiling. */
  readonly edits: readonly Edit[];
}

/** Folders and files of a repository that are checked together. */
export interface Project extends Revision {
  readonly folders: readonly string[];
  readonly mutants: readonly Mutant[];
}

export const RECALL_TARGET = 0.8;

function failingLines(checker: Checker, rule: string): string[] {
  return checker
    .check({ rules: [rule] })
    .findings.filter(({ severity }) => severity !== "note")
    .map(({ at }) => `${at.file}:${new Lines(checker.text(at.file) ?? "").position(at.start).line}`);
}

/** Whether an error or warning of the mutant's rule appears on a line that had none. The texts are restored. */
function isFlagged(checker: Checker, { rule, edits }: Mutant): boolean {
  const before = new Set(failingLines(checker, rule));
  const originals = new Map<string, string>();
  try {
    for (const edit of edits) {
      const text = checker.text(edit.path);
      if (text === undefined) throw new Error(`${edit.path} is not among the checked files`);
      if (!originals.has(edit.path)) originals.set(edit.path, text);
      checker.setFile(edit.path, mutate(text, edit));
    }
    return failingLines(checker, rule).some((line) => !before.has(line));
  } finally {
    for (const [path, text] of originals) checker.setFile(path, text);
  }
}

/** Prints the misses and the share that is flagged, and returns the exit code. */
export async function measureRecall(clones: string, projects: readonly Project[]): Promise<number> {
  const grammar = loadGrammar();
  const trials: Trial[] = [];
  for (const project of projects) {
    const name = `${project.repository}@${project.commit.slice(0, 10)}`;
    try {
      const checker = await createChecker(grammar);
      for (const [path, text] of readFiles(clones, project, project.folders)) checker.setFile(path, text);
      for (const mutant of project.mutants) {
        const good = isFlagged(checker, mutant);
        trials.push({ rule: mutant.rule, good });
        const edits = mutant.edits.map(({ operation, path, line }) => `${operation} ${path}:${line}`).join(", ");
        if (!good) console.log(`missed ${mutant.rule} in ${name}: ${edits}\n  ${mutant.reason}`);
      }
    } catch (error) {
      console.log(`${name}: not checked: ${describeError(error)}`);
    }
  }
  const total = projects.flatMap(({ mutants }) => mutants).length;
  console.log(`\n${trials.length} of ${total} mutants checked.\n`);
  console.log(shareTable(["Mutants", "Flagged", "Share"], trials));
  return trials.length < total ? 2 : Number(trials.filter(({ good }) => good).length < RECALL_TARGET * total);
}
