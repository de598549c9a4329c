import { RULES } from "../../rules/index";
import { ruleDocPath } from "../workspace/assets";
import { RULE_SUMMARIES } from "../workspace/rule-names";
import { fileUri } from "./documents";
import type { RulePage } from "./protocol";

const uris = new Map<string, string | undefined>();

/** The page that ships with the product, so that it opens offline. */
export function rulePageUri(rule: string): string | undefined {
  if (!uris.has(rule)) {
    const path = ruleDocPath(rule);
    uris.set(rule, path && fileUri(path));
  }
  return uris.get(rule);
}

export function ruleSummary(rule: string): string {
  return RULE_SUMMARIES.get(rule) ?? "";
}

export function rulePages(only?: string): RulePage[] {
  return (only === undefined ? RULES.map(({ id }) => id) : [only]).flatMap((id) => {
    const uri = rulePageUri(id);
    return uri === undefined ? [] : [{ id, summary: ruleSummary(id), uri }];
  });
}
