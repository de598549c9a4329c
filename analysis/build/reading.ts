/** What the readers of the different build systems share. */
import type { Memory } from "../facts/memory";
import type { Compilation } from "./builds";

/** What one configuration of one build system does. */
export interface Reading {
  compilations(path: string): readonly Compilation[];
  /** It met a condition that depends on an option or on the machine. */
  readonly open: boolean;
}

/**
 * How a reader settles the conditions that the build files leave open: as if no option were given, or by entering
 * the first arm. Either way one arm is read, so the arms of a conditional never add up.
 */
export type Options = "default" | "enabled";

const MAX_WORK = 20_000_000;
const MAX_DEPTH = 100;
/** The work of one command or expansion, in the unit of one character handled. */
export const STEP = 50;

class Exhausted extends Error {}

/** Build files are programs, and may loop or double a value for ever. */
export class Budget {
  private work = 0;
  private depth = 0;

  spend(work: number): void {
    this.work += work;
    if (this.work > MAX_WORK) throw new Exhausted("it takes too many steps to evaluate");
  }

  nested<T>(compute: () => T): T {
    this.spend(STEP);
    if (this.depth >= MAX_DEPTH) throw new Exhausted(`it nests more than ${MAX_DEPTH} levels deep`);
    this.depth++;
    try {
      return compute();
    } finally {
      this.depth--;
    }
  }

  /** `parts.join(separator)`, paid for before the string is made. */
  join(parts: readonly string[], separator: string): string {
    this.spend(parts.reduce((sum, part) => sum + part.length + separator.length + 1, 0));
    return parts.join(separator);
  }

  /** Runs `read` with a full budget. If that runs out, what it did so far stands and the file is listed as skipped. */
  attempt(memory: Memory, file: string, read: () => void): void {
    this.work = 0;
    try {
      read();
    } catch (error) {
      if (!(error instanceof Exhausted)) throw error;
      memory.skip({ file, reason: `build file read only in part: ${error.message}` });
    }
  }
}

export function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
