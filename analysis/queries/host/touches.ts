/** The ways in which the host can touch a buffer. */
import { GPU_LIBRARY_CALL } from "../../apis/gpu";
import { KEEPS_POINTER } from "../../apis/host";
import { mayBe, same, within } from "../../flow/alias";
import type { Effect, OpaqueCall } from "../../flow/effects";
import { nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { storeOf } from "../../flow/stores";
import { allocationOf, inputsOf, paths, type Value } from "../../flow/values";
import type { Program } from "../../program/program";
import { isMacroLike } from "../../syntax/token";
import type { Scene } from "../scene";
import { revisits } from "../slices";
import type { Buffer } from "./buffers";
import { overlaps } from "./overlap";
import { Pools } from "./pools";

export type Touch = "write" | "read" | "free" | "scope" | "pool" | "send" | "receive" | "unknown";

/** "safe" is a release that waits by itself, which also ends the buffer. */
export function touchOf({ program, flow }: Scene, buffer: Buffer, age: number, node: Node): Touch | "safe" | undefined {
  const { effect } = node;
  if (!mayTouch(effect)) return undefined;
  const { kind, role } = buffer;
  const hits = (value: Value): boolean => overlaps(flow, buffer, age, value, node);
  if (effect.kind === "message") {
    // A part of an array on the device may be a halo that the kernel leaves alone.
    const named = (value: Value): boolean =>
      hits(value) &&
      (kind !== "device" || same(value, buffer.value) === "yes" || revisits(buffer.work, buffer.value, node, value));
    if (effect.writes.some(named) && kind !== "pageable") return "receive";
    return role === "destination" && effect.reads.some(named) ? "send" : undefined;
  }
  if (kind === "device") return undefined;
  const touch = plainTouch(program, flow, buffer, age, node, hits);
  return kind !== "pageable" || touch === "read" ? touch : touch && touch !== "unknown" ? "safe" : undefined;
}

/** Most steps are tests, and assignments to a function's own variables. */
function mayTouch(effect: Effect): boolean {
  if (effect.kind === "assign") return !effect.bound && effect.target.root.kind !== "local";
  return effect.kind === "call" ? !effect.callee : effect.kind !== "assume" && effect.kind !== "pass";
}

function plainTouch(
  program: Program,
  flow: Flow,
  buffer: Buffer,
  age: number,
  node: Node,
  hits: (value: Value) => boolean,
): Touch | "safe" | undefined {
  const { effect } = node;
  const onHost = buffer.kind !== "either";
  switch (effect.kind) {
    case "write":
      return hits(effect.target) ? "write" : undefined;
    case "read":
      return buffer.role === "destination" && hits(effect.target) ? "read" : undefined;
    case "release":
      if (!hits(effect.target) || (effect.how === "usm" && !onHost)) return undefined;
      // Only its own allocator can give back pinned or managed memory, whatever the code calls.
      if ((effect.how !== "free" || buffer.shared?.memory === "managed") && outlastsOwner(flow, buffer)) return "safe";
      return effect.how === "scope" ? "scope" : "free";
    case "assign": {
      const owns = allocationOf(buffer.value).some((whole) => within(whole, effect.value) !== "no") && age === 0;
      const store = owns ? storeOf(effect.target) : undefined;
      return store?.fact && program.shared(Pools).holds(store, onHost) ? "pool" : undefined;
    }
    case "call":
      return onHost ? byUnknownCode(program, buffer, effect, node, hits) : undefined;
    default:
      return undefined;
  }
}

/** The runtime's own free waits. A pool's does not, unless the library that owns it knows of the copy or the owner was shared. */
function outlastsOwner(flow: Flow, { shared, work, value }: Buffer): boolean {
  if (!shared || shared.registered || work.effect.dialect === "sycl") return false;
  const handedOn = ({ effect }: NodeOf<"assign">): boolean =>
    !effect.bound &&
    effect.target.root.kind !== "local" &&
    allocationOf(value).some((whole) => same(whole, effect.value) === "yes");
  return !shared.pooled || work.effect.library !== undefined || nodesOf(flow, "assign").some(handedOn);
}

/** A function outside the workspace is judged by its prototype. One that also gets the stream, or a policy made of it, works in its order. */
function byUnknownCode(
  program: Program,
  { work, role }: Buffer,
  { name, args }: OpaqueCall,
  node: Node,
  hits: (value: Value) => boolean,
): Touch | undefined {
  const position = args.findIndex((arg) => paths(arg).length > 0 && hits(arg) && arg.type?.type.pointers !== 0);
  const holdsStream = (arg: Value): boolean =>
    !hits(arg) && [arg, ...inputsOf(arg)].some((part) => part.kind !== "constant" && mayBe(part, work.effect.stream));
  if (position < 0 || GPU_LIBRARY_CALL.test(name) || args.some(holdsStream)) return undefined;
  const type = program.names.declaration(name, node.frame.fn.file)?.params[position]?.type;
  if (!type && KEEPS_POINTER.test(name)) return undefined;
  // Memory that kernels use is as likely to be given to another.
  if (!type && work.effect.kind === "launch") return undefined;
  if (role === "destination" && (type ?? !isMacroLike(name))) return "read";
  return !type ? "unknown" : type.constant ? undefined : "write";
}
