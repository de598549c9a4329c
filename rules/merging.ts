/** One cause, one finding. The order in which tasks ran makes no difference. */
import { placeOf, tidy } from "./evidence";
import type { Finding, Rule } from "./rule";
import { RANK } from "./severity";

export function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** Ordered by file, offset and rule. */
export function merged(findings: readonly Finding[], rules: readonly Rule[]): Finding[] {
  const evidence = ({ related }: Finding): string => related.map(({ at }) => placeOf(at)).join();
  const sorted = findings.toSorted(
    (a, b) =>
      compare(a.at.file, b.at.file) ||
      a.at.start - b.at.start ||
      compare(a.rule, b.rule) ||
      RANK[a.severity] - RANK[b.severity] ||
      a.related.length - b.related.length ||
      compare(a.message, b.message) ||
      compare(evidence(a), evidence(b)),
  );
  const byPlace = fold(sorted, ({ rule, at }) => `${rule} ${placeOf(at)}`);
  const specific = withoutGeneral(byPlace, rules);
  return fold(specific, ({ rule, at, cause, severity }) =>
    cause === undefined ? undefined : [rule, at.file, cause, severity === "note"].join(),
  );
}

/** The first of the findings with one key stands for them all, with the severity of the worst. */
function fold(findings: readonly Finding[], keyOf: (finding: Finding) => string | undefined): Finding[] {
  const groups = new Map<unknown, [Finding, ...Finding[]]>();
  for (const finding of findings) {
    const key = keyOf(finding) ?? finding;
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()].map(([lead, ...others]) => {
    if (others.length === 0) return lead;
    const places = others.flatMap(({ at, subject, merged = [] }) => [{ at, subject }, ...merged]);
    const all = new Map(
      [lead, ...(lead.merged ?? []), ...places].map(({ at, subject }) => [placeOf(at) + subject, { at, subject }]),
    );
    return {
      ...lead,
      severity: others.some(({ severity }) => severity === "error") ? "error" : lead.severity,
      related: tidy(lead.at, [...lead.related, ...others.map(({ at }) => ({ at, message: "the same happens here" }))]),
      merged: [...all.values()].slice(1),
    };
  });
}

/** Where two rules apply to the same steps, the more specific reports. */
function withoutGeneral(findings: readonly Finding[], rules: readonly Rule[]): Finding[] {
  const generality = new Map(rules.map(({ id, generality = 0 }) => [id, generality]));
  const citing = new Map<string, Set<Finding>>();
  const stepsOf = ({ at, race }: Finding): string[] => (race?.steps ?? [{ at }]).map((step) => placeOf(step.at));
  for (const finding of findings)
    for (const place of [placeOf(finding.at), ...stepsOf(finding)])
      citing.set(place, (citing.get(place) ?? new Set()).add(finding));
  return findings.filter((finding) => {
    const steps = stepsOf(finding);
    const cited = finding.related.map(({ at }) => placeOf(at));
    const explains = (other: Finding): boolean =>
      (generality.get(other.rule) ?? 0) < (generality.get(finding.rule) ?? 0) &&
      (other.severity !== "note" || finding.severity === "note") &&
      (other.resource === finding.resource ||
        cited.includes(placeOf(other.at)) ||
        steps.every((place) => citing.get(place)?.has(other)));
    return ![...steps, ...cited].some((place) => [...(citing.get(place) ?? [])].some(explains));
  });
}
