/** A place between two statements, where a fix wants to add one, as the flow has it. */
import { contains, type Range } from "../../facts/span";
import { contradicts, testOf } from "../../flow/branches";
import { chainOf, guardsOf, type Flow, type Frame, type Guard, type Node } from "../../flow/graph";

/** An offset in the text of a frame's function. */
export interface Point {
  readonly frame: Frame;
  readonly offset: number;
  /** The statement that it stands beside. */
  readonly beside?: Range;
}

/** Where a node stands in the text of a frame, if it runs inside that frame. */
export function offsetIn(frame: Frame, node: Node): number | undefined {
  return chainOf(node).find((link) => link.frame === frame)?.at.start;
}

/** The first node that is written after a point. */
export function nodeAfter(flow: Flow, { frame, offset }: Point): Node {
  const own = flow.nodes.filter((node) => offsetIn(frame, node) !== undefined);
  const next = own.find((node) => (offsetIn(frame, node) ?? 0) >= offset);
  return next ?? flow.nodes[(own.at(-1)?.id ?? flow.exit.id) + 1] ?? flow.exit;
}

/** Whether a point is in an arm or the body of the statement that a node belongs to. */
export function isWithin({ frame, offset, beside }: Point, node: Node): boolean {
  const at = beside ?? { file: frame.fn.file, start: offset - 1, end: offset + 1 };
  const whole = node.stmt?.at ?? node.at;
  return chainOf({ frame, at }).some(
    (link) => link.frame === node.frame && contains(whole, link.at) && whole.start < link.at.start,
  );
}

/** The conditions that a node is under and a point is not, but for those of loops. */
export function guardsBeyond(flow: Flow, point: Point, node: Node): Guard[] {
  const passed = guardsOf(nodeAfter(flow, point));
  return guardsOf(node).filter((guard) => {
    const test = testOf(flow, guard);
    return !passed.includes(guard) && test?.stmt?.kind !== "loop" && !(test && isWithin(point, test));
  });
}

/** A node and those that can follow it, up to the ones that `ends` picks. A test that it has passed gives the same again. */
export function lastingFrom(start: Node, ends: (node: Node) => boolean): Set<Node> {
  const passed = start.inside.loops.length > 0 ? [] : guardsOf(start);

  const found = new Set([start]);
  for (const node of found)
    for (const next of node.next) if (!ends(next) && !contradicts(next, passed)) found.add(next);
  return found;
}

/** Whether what `start` does may still hold when the thread comes to a point. */
export function lastsUntil(flow: Flow, start: Node, ends: (node: Node) => boolean, point: Point): boolean {
  const [lasting, next] = [lastingFrom(start, ends), nodeAfter(flow, point)];
  const previous = flow.nodes[next.id - 1];
  // At the end of a branch that returns, the next node is not where the thread goes.
  const inBranch = previous !== undefined && guardsBeyond(flow, point, previous).length === 0;
  return [...lasting].some((node) => node.next.includes(next) || (inBranch && node === previous));
}
