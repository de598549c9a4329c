/** Where work may be going into a graph. A wait there breaks the capture. Callers outside the workspace do not capture. */
import type { FunctionFact } from "../../facts/outline";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Node } from "../../flow/graph";
import { MAX_LOCKED_FUNCTIONS } from "../../limits";
import type { Program } from "../../program/program";
import { callersWhile } from "../staging/statics";
import { lastingFrom } from "./points";

export class Captures {
  private readonly captured: (none: undefined) => ReadonlySet<FunctionFact>;

  constructor(program: Program) {
    const { apis, calls, memory } = program;
    this.captured = memory.remember(() => {
      const starters = apis.names((row) => row.does === "capture" && row.begins).flatMap(calls.using);
      const leavesOpen = (flow: Flow): boolean =>
        captureStarts(flow).some((start) => lastingFrom(start, endsCapture).has(flow.exit));
      const found = new Set<FunctionFact>();
      const unfollowed = new Set<FunctionFact>();
      for (const fn of new Set(starters.flatMap((starter) => callersWhile(program, starter, leavesOpen)))) {
        const flow = program.shared(Flows).of(fn);
        for (const start of captureStarts(flow)) {
          const began = chainOf(start).map(({ frame }) => frame);
          for (const node of lastingFrom(start, endsCapture)) {
            for (const { frame } of chainOf(node)) if (!began.includes(frame)) found.add(frame.fn);
            if (is(node, "call") && node.effect.callee) unfollowed.add(node.effect.callee);
          }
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

export function endsCapture(node: Node): boolean {
  return is(node, "capture") && !node.effect.begins;
}

export function captureStarts(flow: Flow): Node[] {
  return nodesOf(flow, "capture").filter(({ effect }) => effect.begins);
}
