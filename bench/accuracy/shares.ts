export interface Trial {
  readonly rule: string;
  readonly good: boolean;
}

/** A Markdown table of the share of good trials, for each rule and overall. */
export function shareTable(headings: readonly [string, string, string], trials: readonly Trial[]): string {
  const row = (name: string, own: readonly Trial[]): string => {
    const good = own.filter((trial) => trial.good).length;
    const share = own.length > 0 ? `${((100 * good) / own.length).toFixed(1)}%` : "-";
    return `| ${name} | ${own.length} | ${good} | ${share} |`;
  };
  const ofRule = (rule: string): Trial[] => trials.filter((trial) => trial.rule === rule);
  const rules = [...new Set(trials.map(({ rule }) => rule))].sort();
  return [
    `| Rule | ${headings.join(" | ")} |`,
    "|---|---|---|---|",
    ...rules.map((rule) => row(rule, ofRule(rule))),
    row("overall", trials),
  ].join("\n");
}
