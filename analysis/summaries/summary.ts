/** What one function does, read from its graph with its calls left as calls. */
import type { FunctionFact } from "../facts/outline";
import { guardsOf, nodesOf, type Flow, type Guard, type Node } from "../flow/graph";
import type { Constants } from "../flow/lowering";
import { inputsOf, options, paths, type Value } from "../flow/values";

export interface Callee {
  readonly fn: FunctionFact;
  readonly constants: Constants;
  /** The conditions that the call stands under. */
  readonly guard: Guard | undefined;
}

export interface Summary {
  /** It does something on the GPU itself, or could not be read. */
  readonly acts: boolean;
  readonly calls: readonly (Omit<Callee, "guard"> & {
    /** It lies on the way to the function's last statement, not in a branch beside that way. */
    readonly central: boolean;
  })[];
  /** The positions of the parameters that its conditions test. */
  readonly tests: readonly number[];
  /** It returns an object that was there before, a callable, or new memory that it leaves as it is. */
  readonly finds: boolean;
  /** It leaves one of its parameters in an object, or gives it to a base class. */
  readonly keeps: boolean;
  readonly loops: boolean;
}

/** `isObject` is false of numbers. */
export function summarise(flow: Flow, callees: readonly Callee[], isObject: (value: Value) => boolean): Summary {
  const last = flow.nodes.at(-2);
  const way = new Set(last && guardsOf(last));
  const stores = nodesOf(flow, "assign").filter(({ effect }) => effect.target.steps.length > 0);
  const isGiven = (value: Value): boolean => isObject(value) && paths(value).some(({ root }) => root.kind === "param");
  const isFound = (value: Value): boolean =>
    value.kind === "closure" ||
    value.kind === "functions" ||
    paths(value).some(({ root }) => root.kind !== "fresh" || stores.length === 0);
  const tested = new Set(
    nodesOf(flow, "assume").flatMap(({ effect }) =>
      inputsOf(effect.subject).map(({ root }) => (root.kind === "param" ? root.name : undefined)),
    ),
  );
  return {
    acts: flow.frames.length === 0 || flow.nodes.some(isOnGpu),
    calls: callees.map(({ fn, constants, guard }) => ({ fn, constants, central: !guard || way.has(guard) })),
    tests: flow.fn.params.flatMap(({ name }, position) => (tested.has(name) ? [position] : [])),
    finds: options(flow.returns).some(isFound),
    keeps:
      stores.some(({ effect }) => effect.target.root.kind !== "local" && inputsOf(effect.value).some(isGiven)) ||
      nodesOf(flow, "call").some(({ effect, stmt }) => !stmt && effect.args.some(isGiven)),
    loops: nodesOf(flow, "turn").length > 0,
  };
}

function isOnGpu({ effect }: Node): boolean {
  switch (effect.kind) {
    case "call":
      return effect.cut === true;
    case "allocate":
      return effect.memory !== "heap";
    case "release":
      return effect.how === "usm";
    default:
      return !/^(assume|assign|pass|turn|lock|unlock|read|write|atomic|spawn|join)$/.test(effect.kind);
  }
}

/** Whether every path releases the locks that it takes, and no others. */
export function balancesLocks({ nodes, exit }: Flow): boolean {
  const heldAt = new Map<Node, number>();
  return nodes.every((node) => {
    const { kind } = node.effect;
    const held = (heldAt.get(node) ?? 0) + Number(kind === "lock") - Number(kind === "unlock");
    if (held < 0 || (held > 0 && node === exit)) return false;
    return node.next.every((next) => (heldAt.get(next) ?? heldAt.set(next, held).get(next)) === held);
  });
}
