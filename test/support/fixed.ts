import { diffLines } from "diff";
import { finish } from "../../rules/checker";
import { applyEdits, editsByFile } from "../../rules/edits";
import { checkerWith } from "./cases";

/**
 * What the first fix of a rule's first finding does: its kind, and the changed lines as a diff with one line of
 * context before each change. It is `undefined` if there is no fix. Throws if nothing is found or the fix does not repair it.
 */
export async function fixed(rule, files) {
  const checker = await checkerWith(files);
  const [finding] = checker.check({ rules: [rule] }).findings;
  if (!finding) throw new Error(`${rule} finds nothing`);
  const [fix] = finding.fixes();
  if (!fix) return undefined;
  const lines = [...editsByFile(fix.edits)].flatMap(([file, edits]) =>
    diffLines(files[file], applyEdits(files[file], edits)).flatMap(({ added, removed, value }, index, parts) => {
      const own = value.replace(/\n$/, "").split("\n");
      if (added || removed) return own.map((line) => (added ? "+" : "-") + line);
      return index < parts.length - 1 ? [` ${own.at(-1)}`] : [];
    }),
  );
  const result = [fix.kind, ...lines].join("\n");
  if (!finish(checker.trial(finding, fix))) throw new Error(`this does not repair the finding: ${result}`);
  return result;
}
