/** Most copies are waited for before anything comes near their buffers. Their flows need not be lowered again. */
import { within } from "../../analysis/flow/alias";
import type { Flow, Node } from "../../analysis/flow/graph";
import { operandsOf } from "../../analysis/flow/operands";
import { isEnqueued, Order, pendingKey } from "../../analysis/flow/order";
import { searchFrom } from "../../analysis/flow/search";
import { allocationOf, paths, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import type { Buffer } from "./overlap";

/** Whether every path from a copy waits for it before it turns back, returns, or names the buffer or what holds it. */
export function isSettled(program: Program, flow: Flow, { copy, value }: Buffer): boolean {
  const order = new Order(program, flow);
  const start = order.start(copy);
  const wholes = allocationOf(value);
  const concerns = (other: Value): boolean =>
    paths(other).some((path) => wholes.some((whole) => within(path, whole) !== "no" || within(whole, path) !== "no"));
  const isNamedAfter = (node: Node): boolean => flow.namedAfter.get(node)?.some(concerns) ?? false;
  let settled = !isNamedAfter(copy);
  if (!start || !settled) return settled;
  searchFrom(flow, program.memory, copy, {
    start,
    key: pendingKey,
    step(pending, node) {
      if (node === flow.exit || node.id <= copy.id || node.inside.thread !== copy.inside.thread) settled = false;
      if (!isEnqueued(node) && operandsOf(node.effect).some(concerns)) settled = false;
      const next = settled ? order.advance(pending, node) : undefined;
      if (next && isNamedAfter(node)) settled = false;
      return next && settled ? [next] : [];
    },
  });
  return settled;
}
