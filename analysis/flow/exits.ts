/**
 * A function that returns on every error would have its destructors lowered again at each `return`. Once that has
 * become costly, later returns share one run of each destructor, at the function's end.
 */
import type { Span } from "../facts/span";
import { MAX_UNWINDING_STEPS } from "../limits";
import type { Branch } from "./builder";
import type { Lowering } from "./lowering";
import type { Cleanup } from "./scope";

/** Runs one cleanup, and goes on to those of the objects that were declared before. */
interface Pad {
  readonly cleanup: Cleanup;
  readonly next: Pad | undefined;
  readonly arrivals: Branch[];
}

export class Exits {
  private readonly ends: Branch[] = [];
  /** Each stands after its `next`. */
  private readonly pads: Pad[] = [];
  private readonly states = new Map<Cleanup, string>();
  private spent = 0;

  /** Leaves the function from the current branch, ending these lives, the last one first. */
  leave(lowering: Lowering, cleanups: readonly Cleanup[], at: Span): void {
    if (this.spent > MAX_UNWINDING_STEPS && this.agrees(lowering, cleanups)) {
      (this.padFor(cleanups)?.arrivals ?? this.ends).push(lowering.graph.leave());
      return;
    }
    const before = lowering.budget.steps;
    for (const cleanup of cleanups.toReversed()) cleanup.run(at);
    this.spent += lowering.budget.steps - before;
    this.ends.push(lowering.graph.leave());
  }

  /** Continues from every way out. */
  join(lowering: Lowering, end: Span): void {
    const { graph } = lowering;
    for (let pad = this.pads.pop(); pad; pad = this.pads.pop()) {
      graph.join(pad.arrivals);
      if (graph.alive) pad.cleanup.run(end);
      (pad.next?.arrivals ?? this.ends).push(graph.leave());
    }
    graph.join(this.ends);
  }

  /** Whether the objects hold what they did at the other returns that share their destructors. */
  private agrees({ graph }: Lowering, cleanups: readonly Cleanup[]): boolean {
    const fields = [...graph.branch.holds.values()].filter(({ path }) => path.steps.length > 0);
    return cleanups.every((cleanup) => {
      const state = fields
        .filter(({ path }) => path.root === cleanup.root)
        .map(({ path, value }) => `${path.key}=${value.key}`)
        .join();
      if (!this.states.has(cleanup)) this.states.set(cleanup, state);
      return this.states.get(cleanup) === state;
    });
  }

  private padFor(cleanups: readonly Cleanup[]): Pad | undefined {
    let next: Pad | undefined;
    for (const cleanup of cleanups) {
      let pad = this.pads.findLast((known) => known.cleanup === cleanup && known.next === next);
      if (!pad) this.pads.push((pad = { cleanup, next, arrivals: [] }));
      next = pad;
    }
    return next;
  }
}
