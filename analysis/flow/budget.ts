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
  /** A call was cut short for lack of that room. */
  overflowed = false;
  private readonly spent = new Map<FunctionFact, number>();

  spend(): void {
    if (++this.steps > MAX_FUNCTION_STEPS) throw new TooComplex();
  }

  /** Counts the steps since `start` towards a function. */
  charge(fn: FunctionFact, start: number): void {
    this.spent.set(fn, (this.spent.get(fn) ?? 0) + this.steps - start);
  }

  get exhausted(): boolean {
    return this.steps > MAX_FLOW_STEPS;
  }

  /** Whether any call can be followed from a frame. */
  hasRoom({ depth }: Frame): boolean {
    if (this.nesting <= MAX_FLOW_NESTING) return depth === 0 || !this.exhausted;
    this.overflowed = true;
    return false;
  }

  /**
   * Whether a call would add little for its cost: the function has been followed often and at length, or the flow is
   * large already and the call is far from where it started.
   */
  isCrowded({ depth }: Frame, fn: FunctionFact): boolean {
    const far = depth >= NEAR_DEPTH && this.steps > LARGE_FLOW_STEPS * (depth === NEAR_DEPTH ? 3 : 1);
    return far || (this.spent.get(fn) ?? 0) > MAX_STEPS_PER_CALLEE;
  }
}
