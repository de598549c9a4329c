import { ruleDoc } from "../workspace/assets";
import { RULE_NAMES, RULE_SUMMARIES, unknownRule } from "../workspace/rule-names";
import { UsageError } from "./terminal";

export function explain(rule: string | undefined): void {
  if (rule === undefined) {
    const width = Math.max(...RULE_NAMES.map((name) => name.length));
    process.stdout.write([...RULE_SUMMARIES].map(([name, summary]) => `${name.padEnd(width)}  ${summary}\n`).join(""));
    return;
  }
  if (!RULE_NAMES.includes(rule)) throw new UsageError(unknownRule(rule));
  const page = ruleDoc(rule);
  if (page === undefined) throw new UsageError(`the page of ${rule} is missing from this installation`);
  process.stdout.write(page);
}
