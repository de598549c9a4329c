import { nodesOf } from "../../analysis/flow/graph";
import { indexOfFlow } from "../../analysis/flow/per-flow";

/** A kernel's assignments, by the key of their target's root. */
export const assignmentsByRoot = indexOfFlow(
  (flow) => nodesOf(flow, "assign"),
  ({ effect }) => [effect.target.root.key],
);
