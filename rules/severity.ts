/** A finding is as strong as its weakest link. This is the only place that decides a severity. */
import type { Link } from "../analysis/queries";
import { tidy } from "./evidence";
import type { Finding, Related, Severity } from "./rule";

export const RANK: Readonly<Record<Severity, number>> = { error: 0, warning: 1, note: 2 };

export function severityOf(links: readonly Link[]): Severity {
  if (links.some(({ strength }) => strength === "doubtful")) return "note";
  return links.some(({ strength }) => strength === "likely") ? "warning" : "error";
}

export type Draft = Omit<Finding, "severity" | "related"> & {
  readonly links: readonly Link[];
  readonly related: readonly (Related | undefined)[];
};

/** The links become evidence, and a note says which of them is unknown. */
export function findingOf({ links, related, message, ...rest }: Draft): Finding {
  const doubt = links.find(({ strength }) => strength === "doubtful");
  return {
    ...rest,
    severity: severityOf(links),
    message: doubt ? `${message} (only a note: ${doubt.reason})` : message,
    related: tidy(rest.at, [...related, ...links.map(({ at, reason }) => at && { at, message: reason })]),
  };
}
