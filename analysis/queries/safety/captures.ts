/** Where work may be going into a graph. A wait there breaks the capture. Callers outside the workspace do not capture. */
import type { FunctionFact } from "../../facts/outline";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Node } from "../../flow/graph";
import { MAX_LOCKED_FUNCTIONS } from "../../limits";
import type { Program } from "../../program/program";
import { callersWhile } from "../staging/statics";

export class Captures {
  private readonly captured: (none: undefined) => ReadonlySet<FunctionFact>;

  constructor(program: Program) {
    const { apis, calls, memory } = program;
    this.captured = memory.remember(() => {
      const starters = apis.names((row) => row.does === "capture" && row.begins).flatMap(calls.using);
      const leavesOpen = (flow: Flow): boolean => isCapturing(flow, flow.exit.id);
      const found = new Set<FunctionFact>();
      const unfollowed = new Set<FunctionFact>();
      for (const fn of new Set(starters.flatMap((starter) => callersWhile(program, starter, leavesOpen)))) {
        const flow = program.shared(Flows).of(fn);
        for (const node of flow.nodes.filter(({ id }) => isCapturing(flow, id))) {
          const began = chainOf(lastCapture(flow, node.id) ?? node).map(({ frame }) => frame);
          for (const { frame } of chainOf(node)) if (!began.includes(frame)) found.add(frame.fn);
          if (is(node, "call") && node.effect.callee) unfollowed.add(node.effect.callee);
        }
      }
      for (const fn of unfollowed)
        for (const callee of unfollowed.size < MAX_LOCKED_FUNCTIONS ? calls.callees(fn) : []) unfollowed.add(callee);
      return new Set([...found, ...unfollowed]);
    });
  }

  /** Whether some caller in the workspace runs a function while it captures a stream. */
  runs(fn: FunctionFact): boolean {
    return this.captured(undefined).has(fn);
  }
}

function lastCapture(flow: Flow, before: number): Node | undefined {
  return nodesOf(flow, "capture").findLast(({ id, effect }) => id < before && effect.begins);
}

/** Whether a flow has begun more captures than it has ended, just before a node. */
export function isCapturing(flow: Flow, before: number): boolean {
  const open = (count: number, { id, effect }: Node & { effect: { begins: boolean } }): number =>
    id >= before ? count : Math.max(0, count + (effect.begins ? 1 : -1));
  return nodesOf(flow, "capture").reduce(open, 0) > 0;
}
