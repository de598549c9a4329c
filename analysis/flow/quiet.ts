/**
 * Loggers and profilers take locks and reach the GPU somewhere, so their words make them look worth following. Once
 * a call has shown that a function keeps to itself, a large flow does not follow its like again.
 */
import { WAITS_FOR_OPERAND } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import { SMALL_FLOW_STEPS } from "../limits";
import type { TypeRef } from "../program/types";
import { isInside, type Frame, type Node } from "./graph";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { isStatic, isThreadLocal, paths, type Path, type Target, type Value } from "./values";

export class QuietCalls {
  /** The numbers and types that each function was given, which may have kept it from doing more. */
  private readonly seen = new Map<FunctionFact, Set<string>>();

  has(lowering: Lowering, target: Target, invocation: Invocation): boolean {
    return lowering.steps > SMALL_FLOW_STEPS && (this.seen.get(target.fn)?.has(selectors(target, invocation)) ?? false);
  }

  /** Judges a call that has just been followed, and whose nodes start at `first`. */
  learn(lowering: Lowering, target: Target, invocation: Invocation, callee: Frame, first: number, result: Value): void {
    const isOwn = (value: Value): boolean =>
      paths(value).every(
        ({ root }) => root.kind !== "static" && (root.kind === "result" || isInside(root.frame, callee)),
      );
    const returnsObject = !lowering.isNumeric(result.type) && paths(result).length > 0;
    // A call that is not followed gives a new object each time, so the result must be one here too.
    const isNew = ({ root }: Path): boolean => root.kind !== "fresh" && (root.frame !== undefined || !returnsObject);
    if (!isOwn(result) || !paths(result).every(isNew)) return;
    const wraps = ({ effect }: Node): boolean =>
      effect.kind === "assign" && !lowering.isNumeric(effect.target.type) && !isOwn(effect.value);
    const { nodes } = lowering.graph;
    const own = nodes.slice(first);
    if (own.some((node) => !keepsToItself(lowering, node, isOwn) || (returnsObject && wraps(node)))) return;
    if (!balancesLocks(own)) return;
    this.seen.set(callee.fn, (this.seen.get(callee.fn) ?? new Set()).add(selectors(target, invocation)));
  }
}

function selectors({ bindings }: Target, { args, self, written = [] }: Invocation): string {
  const describe = (value: Value | undefined): string =>
    value?.kind === "constant" && typeof value.value === "number" ? value.key : spelled(value?.type);
  return `${describe(self)} ${args.map(({ value }) => describe(value)).join()} ${[...written, ...bindings.values()].map(spelled).join()}`;
}

function spelled(ref: TypeRef | undefined): string {
  const bound = ref?.context.bindings.get(ref.type.name);
  return bound ? spelled(bound) : (ref?.type.name ?? "");
}

function keepsToItself(lowering: Lowering, { effect, inside }: Node, isOwn: (value: Value) => boolean): boolean {
  const isGlobal = (value: Value): boolean => paths(value).every(({ root }) => isStatic(root) || isThreadLocal(root));
  if (inside.once) return true;
  switch (effect.kind) {
    case "assume":
    case "pass":
    case "turn":
    case "lock":
    case "unlock":
      return true;
    case "call":
      return !effect.cut && (effect.callee !== undefined || !WAITS_FOR_OPERAND.test(effect.name));
    case "assign":
      return isOwn(effect.target) || (lowering.isNumeric(effect.target.type) && effect.value.kind === "computed");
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

/** Whether every path releases the locks that it takes, and no others. The nodes' last successors are not made yet. */
function balancesLocks(nodes: readonly Node[]): boolean {
  if (!nodes.some(({ effect }) => effect.kind === "lock" || effect.kind === "unlock")) return true;
  const heldAt = new Map<Node, number>();
  return nodes.every((node) => {
    const { kind } = node.effect;
    const held = (heldAt.get(node) ?? 0) + Number(kind === "lock") - Number(kind === "unlock");
    if (held < 0 || (held > 0 && node.next.length === 0)) return false;
    return node.next.every((next) => (heldAt.get(next) ?? heldAt.set(next, held).get(next)) === held);
  });
}
