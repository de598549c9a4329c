/** What the queries answer, and how far an answer can be trusted. */
import type { Range } from "../facts/span";

export type Truth = "yes" | "no" | "unknown";

/**
 * "certain": the source shows it. "likely": it holds once callers use the code as the project invites them to.
 * "doubtful": it is guessed, or needs a use that the project gives no sign of.
 */
export type Strength = "certain" | "likely" | "doubtful";

/** One thing that a conclusion rests on. `reason` is a clause for the user. */
export interface Link {
  readonly strength: Strength;
  readonly reason: string;
  readonly at?: Range;
}

export function certain(reason: string, at?: Range): Link {
  return { strength: "certain", reason, at };
}

export function likely(reason: string, at?: Range): Link {
  return { strength: "likely", reason, at };
}

export function doubtful(reason: string, at?: Range): Link {
  return { strength: "doubtful", reason, at };
}

/** A name from the user's code, in a reason or a message. */
export function code(name: string): string {
  return `\`${name}\``;
}
