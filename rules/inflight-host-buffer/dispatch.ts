/** Helpers that serve host and GPU memory alike, and choose between them at run time. */
import { mayBe } from "../../analysis/flow/alias";
import { areAlternatives } from "../../analysis/flow/branches";
import { chainOf, is, meeting, nodesOf, type Node } from "../../analysis/flow/graph";
import type { Hazard } from "./flights";

/** Whether the call that touches the buffer may instead copy it on the GPU or free it with a wait, for all that is known. */
export function isUndecided({ flow, buffer, node }: Hazard): boolean {
  const [, site] = meeting(buffer.copy, node);
  if (site.frame === node.frame) return false;
  const isAlternative = (other: Node): boolean =>
    chainOf(other).some(({ frame, at }) => frame === site.frame && at.start === site.at.start) &&
    areAlternatives(other, node);
  const copies = nodesOf(flow, "copy").filter(({ effect }) => mayBe(effect.target, buffer.value));
  const releases = nodesOf(flow, "release").filter(({ effect, id, at }) => {
    const before = flow.nodes[id - 1];
    return before && is(before, "wait") && before.at.start === at.start && mayBe(effect.target, buffer.value);
  });
  return [...copies, ...releases].some(isAlternative);
}
