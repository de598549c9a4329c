import type { FunctionFact } from "../facts/outline";
import {
  FAR_DEPTH,
  LARGE_FLOW_STEPS,
  MAX_FLOW_NESTING,
  MAX_FLOW_STEPS,
  MAX_FUNCTION_STEPS,
  MAX_STEPS_PER_CALLEE,
  NEAR_ALLOWANCE,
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
   * How little a call would add for its cost; above 1 the flow is crowded. It grows as the function is followed again
   * and again, and as the flow gets large while the call is far from where it started.
   */
  pressure({ depth }: Frame, fn: FunctionFact): number {
    const size = this.finished / LARGE_FLOW_STEPS;
    const far = depth === 0 ? 0 : size / NEAR_ALLOWANCE ** Math.max(FAR_DEPTH - depth, 0);
    const often = (this.spent.get(fn) ?? 0) / MAX_STEPS_PER_CALLEE / (depth === 0 ? NEAR_ALLOWANCE ** FAR_DEPTH : 1);
    return Math.min(size, Math.max(far, often));
  }
}
