/** What counts as a repair: its finding goes, and no new one appears. */
import type { Finding, Rule } from "./rule";

/** Names a finding from one check to the next. */
export function identity({ rule, at, subject }: Finding): string {
  return [rule, at.file, subject].join("\n");
}

/** Errors and warnings count. Notes count only where a note is what is being repaired. */
export function counted(findings: readonly Finding[], repaired: readonly Finding[]): Finding[] {
  const notes = new Set(repaired.filter(({ severity }) => severity === "note").map(identity));
  return findings.filter((finding) => finding.severity !== "note" || notes.has(identity(finding)));
}

/** The findings of which there are more than among `others`. */
export function surplus(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const counts = new Map<string, number>();
  for (const key of others.map(identity)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const left = counts.get(identity(finding)) ?? 0;
    counts.set(identity(finding), left - 1);
    return left <= 0;
  });
}

/** The identities of the findings of general rules for which a more specific one stands. */
export function maskedAmong(found: readonly Finding[], reported: readonly Finding[], rules: readonly Rule[]): string[] {
  const isGeneral = ({ rule }: Finding): boolean => rules.some(({ id, generality }) => id === rule && !!generality);
  const own = new Set(reported.map(identity));
  return [...new Set(found.filter(isGeneral).map(identity))].filter((key) => !own.has(key)).sort();
}

/** The new findings. A warning that another finding had masked is uncovered by a repair, not caused by it. */
export function arisen(after: readonly Finding[], before: readonly Finding[], masked: readonly string[]): Finding[] {
  return surplus(after, before).filter((each) => each.severity !== "warning" || !masked.includes(identity(each)));
}
