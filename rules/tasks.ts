import type { FunctionFact } from "../analysis/facts/outline";
import { MAX_JUDGED_FUNCTIONS } from "../analysis/limits";
import type { Program } from "../analysis/program/program";
import type { Finding, Task } from "./rule";

/**
 * The usual shape of a rule's work: one task for each file that uses one of some words, which judges the functions
 * that do. Each function's findings are remembered until something that they rest on changes.
 */
export function tasksFor(
  program: Program,
  words: () => readonly string[],
  judge: (fn: FunctionFact) => readonly Finding[],
  among: (file: string) => boolean = () => true,
): () => Task[] {
  const { memory, sources } = program;
  const judged = memory.remember((fn: FunctionFact) => {
    sources.words(fn);
    return judge(fn);
  });
  const wordsByFile = memory.remember((): ReadonlyMap<string, readonly string[]> => {
    const files = new Map<string, string[]>();
    for (const word of words())
      for (const file of sources.filesUsing(word).filter(among)) files.set(file, [...(files.get(file) ?? []), word]);
    return files;
  });
  return () =>
    [...wordsByFile(undefined)].map(([file, used]) => ({
      file,
      run() {
        const functions = [...new Set(used.flatMap((word) => sources.functionsUsing(file, word)))];
        const reason = `has more than ${MAX_JUDGED_FUNCTIONS} functions for one rule: the others were not checked`;
        if (functions.length > MAX_JUDGED_FUNCTIONS) memory.skip({ file, reason });
        return functions.slice(0, MAX_JUDGED_FUNCTIONS).flatMap(judged);
      },
    }));
}
