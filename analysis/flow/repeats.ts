/** Accessors such as `currentStream()` are called again and again. One that only returned a value is followed once. */
import { WAITS_FOR_OPERAND } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import { MAX_REPEATED_CALLS } from "../limits";
import type { Branch, Load } from "./builder";
import { isInside, type Frame, type Node } from "./graph";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { operandsOf } from "./operands";
import { inputsOf, paths, type Target, type Value } from "./values";

interface Earlier {
  readonly target: Target;
  readonly invocation: Invocation;
  /** What it read from its callers' objects. */
  readonly loads: readonly Load[];
  readonly result: Value;
}

/** How a flow stood when a call began. */
interface Start {
  readonly holds: Branch["holds"];
  readonly nodes: number;
  readonly frames: number;
  readonly loads: number;
  readonly temporaries: number;
  readonly thrown: number | undefined;
}

export class Repeats {
  private readonly earlier = new Map<FunctionFact, Earlier[]>();

  /** The result of an equal call that did nothing. */
  resultOf({ graph, isMuted }: Lowering, target: Target, invocation: Invocation): Value | undefined {
    const holds = ({ path, key }: Load): boolean => graph.load(path).key === key;
    const known = graph.inside.once || isMuted ? undefined : this.earlier.get(target.fn);
    return known?.find((call) => isSameCall(call, target, invocation) && call.loads.every(holds))?.result;
  }

  start({ graph, frames, temporaries, handlers }: Lowering): Start {
    return {
      holds: graph.branch.holds,
      nodes: graph.nodes.length,
      frames: frames.length,
      loads: graph.loads.length,
      temporaries: temporaries.length,
      thrown: handlers.at(-1)?.arrivals.length,
    };
  }

  /** Judges a call that has just been followed. */
  learn(lowering: Lowering, target: Target, invocation: Invocation, start: Start, result: Value): void {
    const { graph } = lowering;
    const own = lowering.frames[start.frames];
    if (!own || !graph.alive || graph.inside.once || lowering.isMuted || result.via || result.kind === "closure")
      return;
    if (lowering.temporaries.length > start.temporaries || lowering.handlers.at(-1)?.arrivals.length !== start.thrown)
      return;
    for (let id = start.nodes; id < graph.nodes.length; id++) if (!isIdle(graph.nodes[id], own)) return;
    if (!graph.holdsAgain(start.holds, own)) return;
    if (inputsOf(result).some(({ root }) => root.kind !== "static" && isInside(root.frame, own))) return;
    const loads = graph.loads.slice(start.loads).filter(({ path }) => !isInside(path.root.frame, own));
    const known = this.earlier.get(target.fn) ?? [];
    this.earlier.set(target.fn, [{ target, invocation, loads, result }, ...known.slice(0, MAX_REPEATED_CALLS)]);
  }
}

function isSameCall({ target, invocation }: Earlier, other: Target, { self, args, written = [] }: Invocation): boolean {
  return (
    invocation.self?.key === self?.key &&
    target.bindings === other.bindings &&
    invocation.args.length === args.length &&
    invocation.args.every(({ value }, index) => isSameValue(value, args[index]?.value)) &&
    (invocation.written ?? []).length === written.length &&
    written.every((ref, index) => ref === invocation.written?.[index])
  );
}

function isSameValue(a: Value, b: Value | undefined): boolean {
  return a.key === b?.key && !a.via && !b.via;
}

/** Whether a node of a callee changes nothing that its caller, or a second call, could see. */
function isIdle(node: Node | undefined, callee: Frame): boolean {
  if (!node || node.inside.once) return true;
  const { effect } = node;
  const isOwn = (value: Value): boolean =>
    paths(value).every(({ root }) => root.kind === "local" && isInside(root.frame, callee));
  switch (effect.kind) {
    case "assume":
    case "pass":
    case "turn":
      return true;
    case "assign":
      return isOwn(effect.target);
    case "call":
      if (effect.callee) return !effect.cut;
      return !WAITS_FOR_OPERAND.test(effect.name) && operandsOf(effect).every(isOwn);
    default:
      return false;
  }
}
