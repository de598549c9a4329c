/** Each block draws a ticket when it is done, and only the one whose ticket equals the grid's size goes on. */
import { guardsOf, type Flow } from "../../flow/graph";
import { pathsIn, type Root, type Value } from "../../flow/values";
import { valuesOf } from "./assignments";
import type { Atomic } from "./kernels";

const DRAWS_TICKET = /^(atomic(Inc|Add)(_system)?|fetch_add)$/;

/** With a counter for each row or tile there are as many last blocks, which only a slot for each keeps apart. */
export function isInLastBlock(flow: Flow, atomic: Atomic, hasSlots: boolean): boolean {
  return guardsOf(atomic).some(({ test: { subject, relation } }) => {
    if (relation !== "!=") return false;
    const sources = new Map([[subject.key, subject]]);
    for (const source of sources.values())
      for (const { root } of source.kind === "path" ? pathsIn(source) : [])
        for (const value of valuesOf(flow, root)) sources.set(value.key, value);
    return [...sources.values()].some((value) => comparesTicket(flow, value, hasSlots));
  });
}

function comparesTicket(flow: Flow, value: Value, hasSlots: boolean): boolean {
  if (value.kind !== "computed" || value.op !== "==") return false;
  const inputs = inputsOf(flow, value);
  return (
    inputs.some(({ name }) => name === "gridDim") &&
    inputs.some(({ name }) => DRAWS_TICKET.test(name)) &&
    (hasSlots || !inputs.some(({ name }) => name === "blockIdx"))
  );
}

function inputsOf(flow: Flow, value: Value): Root[] {
  const roots = new Set(pathsIn(value).map(({ root }) => root));
  for (const root of roots) for (const input of valuesOf(flow, root).flatMap(pathsIn)) roots.add(input.root);
  return [...roots];
}
