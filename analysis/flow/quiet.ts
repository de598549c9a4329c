/**
 * Loggers and profilers take locks and reach the GPU somewhere, so their words make them look worth following. Once
 * a call has shown that a function keeps to itself, a large flow does not follow its like again.
 */
import type { FunctionFact } from "../facts/outline";
import { SMALL_FLOW_STEPS } from "../limits";
import { isInside, type Frame, type Node } from "./graph";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { isStatic, isThreadLocal, paths, type Target, type Value } from "./values";

export class QuietCalls {
  /** The numbers and types that each function was given, which may have kept it from doing more. */
  private readonly seen = new Map<FunctionFact, Set<string>>();

  has(lowering: Lowering, { fn }: Target, invocation: Invocation): boolean {
    return lowering.steps > SMALL_FLOW_STEPS && (this.seen.get(fn)?.has(selectors(invocation)) ?? false);
  }

  /** Judges a call that has just been followed, and whose nodes start at `first`. */
  learn(lowering: Lowering, invocation: Invocation, callee: Frame, first: number, result: Value): void {
    const isOwn = (value: Value): boolean =>
      paths(value).every(({ root }) => root.kind === "result" || isInside(root.frame, callee));
    const returnsObject = !lowering.isNumeric(result.type) && paths(result).length > 0;
    if (returnsObject && (!isOwn(result) || paths(result).some(({ root }) => root.kind === "fresh"))) return;
    const wraps = ({ effect }: Node): boolean =>
      effect.kind === "assign" && !lowering.isNumeric(effect.target.type) && !isOwn(effect.value);
    const { nodes } = lowering.graph;
    const held = new Set<string>();
    for (let id = first; id < nodes.length; id++) {
      const node = nodes[id];
      if (node?.effect.kind === "lock") held.add(node.effect.mutex.key);
      else if (node?.effect.kind === "unlock") held.delete(node.effect.mutex.key);
      else if (node && (!keepsToItself(lowering, node, isOwn) || (returnsObject && wraps(node)))) return;
    }
    // One that only unlocks is the other half of a wrapper.
    const locks = nodes.slice(first).find(({ effect }) => effect.kind === "lock" || effect.kind === "unlock");
    if (held.size > 0 || locks?.effect.kind === "unlock") return;
    this.seen.set(callee.fn, (this.seen.get(callee.fn) ?? new Set()).add(selectors(invocation)));
  }
}

function selectors({ args, self, written = [] }: Invocation): string {
  const describe = (value: Value | undefined): string =>
    value?.kind === "constant" && typeof value.value === "number" ? value.key : (value?.type?.type.name ?? "");
  return `${describe(self)} ${args.map(({ value }) => describe(value)).join()} ${written.map(({ type }) => type.name).join()}`;
}

function keepsToItself(lowering: Lowering, { effect, inside }: Node, isOwn: (value: Value) => boolean): boolean {
  const isGlobal = (value: Value): boolean => paths(value).every(({ root }) => isStatic(root) || isThreadLocal(root));
  if (inside.once) return true;
  switch (effect.kind) {
    case "assume":
    case "pass":
    case "turn":
      return true;
    case "call":
      return !effect.cut && (effect.callee !== undefined || !/sync|wait|finish/i.test(effect.name));
    case "assign":
      return isOwn(effect.target) || (lowering.isNumeric(effect.target.type) && (isGlobal(effect.target) || effect.value.kind !== "constant"));
    case "write":
      return !lowering.watches(effect.target) && (isOwn(effect.target) || isGlobal(effect.target));
    case "allocate":
      return effect.memory === "heap" && isOwn(effect.target);
    case "release":
      return !lowering.watches(effect.target) && isOwn(effect.target);
    default:
      return false;
  }
}
