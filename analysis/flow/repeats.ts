/**
 * Accessors such as `currentStream()` are called again and again. One that only returned a value is followed once.
 * Each call that leaves its caller's variables alone is also shown to `QuietCalls`.
 */
import { WAITS_FOR_OPERAND } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import type { Load } from "./builder";
import { isInside, type Frame, type Node } from "./graph";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { operandsOf } from "./operands";
import { paths, type Target, type Value } from "./values";

interface Earlier {
  readonly target: Target;
  readonly invocation: Invocation;
  /** What it read from its callers' objects. */
  readonly loads: readonly Load[];
  readonly result: Value;
}

const CALLS_KEPT = 16;

export class Repeats {
  private readonly earlier = new Map<FunctionFact, Earlier[]>();

  /** The result of an equal call that did nothing, or else of `follow`. */
  call(lowering: Lowering, target: Target, invocation: Invocation, follow: () => Value): Value {
    const { graph } = lowering;
    if (graph.inside.once || lowering.isMuted) return follow();
    const known = this.earlier.get(target.fn);
    for (const call of known ?? []) {
      if (isSameCall(call, target, invocation) && call.loads.every(({ path, key }) => graph.load(path).key === key))
        return call.result;
    }
    const { holds } = graph.branch;
    const [nodes, frames, loaded] = [graph.nodes.length, lowering.frames.length, graph.loads.length];
    const [living, thrown] = [lowering.temporaries.length, lowering.handlers.at(-1)?.arrivals.length];
    const result = follow();
    const own = lowering.frames[frames];
    if (!own || !graph.alive || lowering.temporaries.length > living) return result;
    if (lowering.handlers.at(-1)?.arrivals.length !== thrown || !graph.holdsAgain(holds, own)) return result;
    const loads = graph.loads.slice(loaded).filter(({ path }) => !isInside(path.root.frame, own));
    if (loads.every(({ path, key }) => key === path.key || path.steps.length === 0))
      lowering.quiet.learn(lowering, target, invocation, own, nodes, result);
    if (result.via) return result;
    for (let id = nodes; id < graph.nodes.length; id++) if (!isIdle(graph.nodes[id], own)) return result;
    if (result.kind === "closure" || lowering.frames.slice(frames).some(({ key }) => result.key.includes(`@${key}`)))
      return result;
    this.earlier.set(target.fn, [{ target, invocation, loads, result }, ...(known ?? []).slice(0, CALLS_KEPT)]);
    return result;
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
