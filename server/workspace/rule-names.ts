import { closest } from "fastest-levenshtein";
import { RULES } from "../../rules/index";

export const UNUSED_SUPPRESSION = "unused-suppression";

/** Everything that a finding's `rule` can be. */
export const RULE_SUMMARIES: ReadonlyMap<string, string> = new Map([
  ...RULES.map(({ id, summary }) => [id, summary] as const),
  [UNUSED_SUPPRESSION, "A suppression comment that hides no finding."],
]);

export const RULE_NAMES: readonly string[] = [...RULE_SUMMARIES.keys()];

export function didYouMean(name: string, valid: readonly string[]): string {
  return `Did you mean "${closest(name, valid)}"?`;
}

export function unknownRule(name: string): string {
  return `There is no rule "${name}". ${didYouMean(name, RULE_NAMES)}`;
}
