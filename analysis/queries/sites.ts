import { chainOf, type Site } from "../flow/graph";

/** A step, or the call that leads to it, in the function that its scene starts in. A lambda is part of that function. */
export function outermost(step: Site): Site {
  return chainOf(step).findLast(({ frame }) => frame.depth === 0) ?? step;
}
