import type { Item } from "../../rules/inspect";
import type { Place, Problem } from "./report";

/** How a finding stands with the user. "off": the configuration switches its rule off there. */
export type Standing = "reported" | "suppressed" | "baselined" | "off";

export interface Flag {
  readonly problem: Problem;
  readonly standing: Standing;
}

export interface InspectedItem extends Omit<Item, "at" | "findings"> {
  readonly place: Place;
  readonly verdict: "flagged" | "safe" | "unknown";
  readonly flags: readonly Flag[];
}

export interface Inspected {
  readonly items: readonly InspectedItem[];
  readonly remarks: readonly string[];
}

const HIDDEN: Readonly<Record<Standing, string>> = {
  reported: "",
  suppressed: ", suppressed by a comment",
  baselined: ", in the baseline",
  off: ", not reported by this configuration",
};

/**
 * The grounds of a verdict as sentences, the same in the terminal and the editor. `name` words a finding's place.
 * A finding that is among the `told` is only named.
 */
export function groundsOf(
  { flags, answers, model }: InspectedItem,
  name: (place: Place) => string,
  told = new Set<string>(),
): string[] {
  if (flags.length > 0)
    return flags.map(({ problem: { severity, rule, place, message }, standing }) => {
      const head = `${severity} at ${name(place)}${HIDDEN[standing]}`;
      const isNew = told.size < told.add(head + message).size;
      return `${head}${isNew ? `: ${message}` : ""} [${rule}]`;
    });
  return [
    ...answers.filter(({ safe }) => !safe).map(({ reason }) => `unknown: ${reason}`),
    ...answers.filter(({ safe }) => safe).map(({ reason }) => `safe: ${reason}`),
    ...(model ? [`correct this guess and add it to "models" in fencelint.json: \`${JSON.stringify(model)}\``] : []),
  ];
}
