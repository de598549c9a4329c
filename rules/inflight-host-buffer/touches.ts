/** The ways in which the host can touch a buffer. */
import { GPU_LIBRARY_CALL } from "../../analysis/apis/gpu";
import { KEEPS_POINTER } from "../../analysis/apis/host";
import { same, within } from "../../analysis/flow/alias";
import type { OpaqueCall } from "../../analysis/flow/effects";
import { nodesOf, type Node } from "../../analysis/flow/graph";
import { isIn, storeOf, Stores, type Store } from "../../analysis/flow/stores";
import { allocationOf, paths, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { isMacroLike } from "../../analysis/syntax/token";
import { overlaps, type Buffer } from "./overlap";

export type Touch = "write" | "read" | "free" | "scope" | "pool" | "unknown";

export function touchOf(program: Program, buffer: Buffer, age: number, node: Node, onHost: boolean): Touch | undefined {
  const { effect } = node;
  const hits = (value: Value): boolean => overlaps(buffer, age, value, node);
  switch (effect.kind) {
    case "write":
      return hits(effect.target) ? "write" : undefined;
    case "read":
      return buffer.role === "destination" && hits(effect.target) ? "read" : undefined;
    case "release":
      if (!hits(effect.target) || (effect.how === "usm" && !onHost)) return undefined;
      return effect.how === "scope" ? "scope" : "free";
    case "assign": {
      const owns = allocationOf(buffer.value).some((whole) => within(whole, effect.value) !== "no") && age === 0;
      const store = owns && !effect.bound && effect.target.root.kind !== "local" ? storeOf(effect.target) : undefined;
      return store && isPool(program, store, onHost) ? "pool" : undefined;
    }
    case "call":
      return effect.callee || !onHost ? undefined : byUnknownCode(program, buffer, effect, node, hits);
    default:
      return undefined;
  }
}

/** A store is a pool if some function takes an entry out of it and hands that on without waiting. */
function isPool(program: Program, store: Store, onHost: boolean): boolean {
  const users = [...program.shared(Stores).flowsUsing(store)];
  // Device memory may go back to its pool at once: its next user is on the same queue.
  if (!onHost && users.some((flow) => nodesOf(flow, "allocate").some(({ effect }) => effect.memory === "device")))
    return false;
  return users.some((flow) => {
    const takes =
      isIn(store, flow.returns) ||
      nodesOf(flow, "assign").some(
        ({ effect }) => ["param", "this"].includes(effect.target.root.kind) && isIn(store, effect.value),
      );
    const removes =
      nodesOf(flow, "call").some(({ effect }) => /^(pop|erase)/.test(effect.name)) ||
      nodesOf(flow, "assign").some(({ effect }) => effect.target.root.kind !== "local");
    return takes && removes && nodesOf(flow, "wait").length === 0;
  });
}

/** A function outside the workspace is judged by its prototype. One that also gets the stream works in its order. */
function byUnknownCode(
  program: Program,
  { copy, role }: Buffer,
  { name, args }: OpaqueCall,
  node: Node,
  hits: (value: Value) => boolean,
): Touch | undefined {
  const position = args.findIndex((arg) => paths(arg).length > 0 && hits(arg) && arg.type?.type.pointers !== 0);
  if (
    position < 0 ||
    GPU_LIBRARY_CALL.test(name) ||
    args.some((arg) => arg.kind !== "constant" && same(arg, copy.effect.stream) === "yes")
  )
    return undefined;
  const type = program.names.declaration(name, node.frame.fn.file)?.params[position]?.type;
  if (!type && KEEPS_POINTER.test(name)) return undefined;
  if (role === "destination" && (type ?? !isMacroLike(name))) return "read";
  return !type ? "unknown" : type.constant ? undefined : "write";
}
