/** What a kernel assigns to its variables. */
import { nodesOf, type Flow } from "../../flow/graph";
import { indexOfFlow } from "../../flow/per-flow";
import type { Root, Value } from "../../flow/values";

const assignmentsByRoot = indexOfFlow(
  (flow) => nodesOf(flow, "assign"),
  ({ effect }) => [effect.target.root.key],
);

export function valuesOf(flow: Flow, { key }: Root): Value[] {
  return (assignmentsByRoot(flow).get(key) ?? []).map(({ effect }) => effect.value);
}
