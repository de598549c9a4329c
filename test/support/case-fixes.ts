/** The fixes that the cases are offered, applied in memory. */
import { finish } from "../../rules/checker";
import { applyEdits, editsByFile } from "../../rules/edits";
import { checkerWith, loadCases } from "./cases";

const MOST_ROUNDS = 20;

export const flaggedCases = loadCases().filter(({ marks }) => marks.some(({ kind }) => kind === "expect"));

export function applied(files, fix) {
  const changed = [...editsByFile(fix.edits)].map(([path, edits]) => [path, applyEdits(files[path], edits)]);
  return { ...files, ...Object.fromEntries(changed) };
}

/** Every fix of every finding, applied by itself. Call `repairs` before `settle`, which gives the last files. */
export async function fixesOf(original) {
  const checker = await checkerWith(original);
  const offered = checker.check().findings.flatMap((finding) =>
    finding.fixes().map((fix) => ({
      title: fix.title,
      rule: finding.severity === "note" ? undefined : finding.rule,
      files: applied(original, fix),
      repairs: () => finish(checker.trial(finding, fix)),
    })),
  );
  return { offered, settle: () => settle(checker, original) };
}

/** The files once no finding has a preferred fix left. */
function settle(checker, original) {
  for (let [files, round] = [original, 0]; round < MOST_ROUNDS; round++) {
    const failing = checker.check().findings.filter(({ severity }) => severity !== "note");
    const [fix] = failing.flatMap((finding) => finding.fixes());
    if (!fix) return files;
    files = applied(files, fix);
    for (const { file } of fix.edits) checker.setFile(file, files[file]);
  }
  throw new Error(`fixes are still offered after ${MOST_ROUNDS} rounds`);
}
