/** Helpers that serve host and GPU memory alike, and choose between them at run time. */
import { mayBe } from "../../analysis/flow/alias";
import { areAlternatives } from "../../analysis/flow/branches";
import { chainOf, is, meeting, nodesOf, type Node } from "../../analysis/flow/graph";
import { Order } from "../../analysis/flow/order";
import type { Program } from "../../analysis/program/program";
import type { Hazard } from "./flights";

/** Whether the call that touches the buffer may instead copy to it in order, or free it with a wait, for all that is known. */
export function isUndecided(program: Program, { flow, buffer, node, pending }: Hazard): boolean {
  const [, site] = meeting(buffer.copy, node);
  if (site.frame === node.frame) return false;
  const isAlternative = (other: Node): boolean =>
    chainOf(other).some(({ frame, at }) => frame === site.frame && at.start === site.at.start) &&
    areAlternatives(other, node);
  const order = new Order(program, flow);
  const copies = nodesOf(flow, "copy").filter(
    (copy) => mayBe(copy.effect.target, buffer.value) && pending.every((state) => order.precedes(state, copy)),
  );
  const releases = nodesOf(flow, "release").filter(({ effect, id, at }) => {
    const before = flow.nodes[id - 1];
    return before && is(before, "wait") && before.at.start === at.start && mayBe(effect.target, buffer.value);
  });
  return [...copies, ...releases].some(isAlternative);
}
