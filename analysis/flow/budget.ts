import type { FunctionFact } from "../facts/outline";
import {
  LARGE_FLOW_STEPS,
  MAX_FLOW_NESTING,
  MAX_FLOW_STEPS,
  MAX_FUNCTION_STEPS,
  MAX_STEPS_PER_CALLEE,
  NEAR_DEPTH,
} from "../limits";
import type { Frame } from "./graph";

export class TooComplex extends Error {}

/** The work that one flow has taken. Calls that call one another twice over would have it double with each level. */
export class Budget {
  /** Statements and expressions. */
  steps = 0;
  /** Statements inside one another, across calls. Each takes room on the stack. */
  nesting = 0;
  /** The steps of the calls that have returned. */
  finished = 0;
  private readonly spent = new Map<FunctionFact, number>();

  spend(): void {
    if (++this.steps > MAX_FUNCTION_STEPS) throw new TooComplex();
  }

  /** Counts a call that has returned, given `steps` and `finished` as it found them. */
  charge(fn: FunctionFact, steps: number, finished: number): void {
    this.spent.set(fn, (this.spent.get(fn) ?? 0) + this.steps - steps);
    this.finished = finished + this.steps - steps;
  }

  get exhausted(): boolean {
    return this.steps > MAX_FLOW_STEPS;
  }

  /** Whether any call can be followed from a frame. */
  hasRoom({ depth }: Frame): boolean {
    return depth === 0 || !this.exhausted;
  }

  get isStackFull(): boolean {
    return this.nesting > MAX_FLOW_NESTING;
  }

  /**
   * Whether a call would add little for its cost: the function has been followed often and at length, or the flow is
   * large already and the call is far from where it started.
   */
  isCrowded({ depth }: Frame, fn: FunctionFact): boolean {
    const far = depth >= NEAR_DEPTH && this.finished > LARGE_FLOW_STEPS * (depth === NEAR_DEPTH ? 3 : 1);
    return far || (this.spent.get(fn) ?? 0) > MAX_STEPS_PER_CALLEE;
  }
}
