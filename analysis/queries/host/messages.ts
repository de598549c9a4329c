/** GPU work on a buffer that an MPI request still uses. MPI knows nothing of streams, so only the host's wait helps. */
import { same, within } from "../../flow/alias";
import { is, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { searchFrom } from "../../flow/search";
import { allocationOf, paths, type Path, type Value } from "../../flow/values";
import { accessesOf, type Access } from "../accesses";
import { doubtful, type Link } from "../answer";
import { feasibility } from "../feasible";
import type { Scene } from "../scene";
import { ageAfter, revisits } from "../slices";

export interface EarlyWork {
  readonly message: NodeOf<"message">;
  readonly receives: boolean;
  readonly access: Access;
  readonly links: readonly Link[];
}

/** The age of a buffer whose loop has moved on: a later loop over the same array meets it again. */
const EVERY_SLOT = -1;

export function earlyWorkIn(scene: Scene): EarlyWork[] {
  const messages = nodesOf(scene.flow, "message");
  const all = messages.flatMap(({ effect }) => operandsOf(effect)).flatMap(paths);
  // Where halos are exchanged in place, a kernel that is given the whole array works on its interior.
  const isWhole = (place: Path): boolean =>
    !all.some((other) => other.offset && !place.offset && within(place, allocationOf(other)[0] ?? other) === "yes");
  return messages.flatMap((message) => {
    const { request, writes } = message.effect;
    const places = request ? operandsOf(message.effect).flatMap(paths).filter(isWhole) : [];
    return places.flatMap((place) =>
      request
        ? follow(
            scene,
            message,
            request,
            place,
            writes.some((it) => same(it, place) === "yes"),
          )
        : [],
    );
  });
}

function follow(scene: Scene, message: NodeOf<"message">, request: Value, place: Path, receives: boolean): EarlyWork[] {
  const found = new Map<Node, Access>();
  const skipped = new Set<Node>();
  const loop = message.inside.loops.at(-1);
  const isPosted = ({ node, place: other }: Access, age: number): boolean =>
    age === EVERY_SLOT ? revisits(message, place, node, other) : same(other, place) === "yes";
  searchFrom<number>(scene.careful.flow, scene.program.memory, message, {
    start: 0,
    key: String,
    step(age, node) {
      if (completes(node, request)) return (skipped.add(node), []);
      const accesses =
        age <= 0 && (is(node, "copy") || is(node, "launch")) && !node.effect.captured ? accessesOf(scene, node) : [];
      const access = accesses.find((it) => isPosted(it, age) && it.mode !== "poll" && (receives || it.mode !== "read"));
      if (access) found.set(node, access);
      if (access) return [];
      const next = age === EVERY_SLOT ? age : ageAfter(place, age, node);
      return next !== undefined ? [next] : loop && node.stmt === loop.stmt ? [EVERY_SLOT] : [];
    },
  });
  return [...found.values()].map((access) => {
    const guess = access.guessed ? doubtful("what the kernel reads and writes is guessed") : undefined;
    const doubt = guess ?? feasibility(scene, message, access.node, [...skipped]);
    return { message, receives, access, links: doubt ? [doubt] : [] };
  });
}

/** A request that cannot be told from another may be that one. Unseen code may wait for what it is given. */
function completes({ effect }: Node, request: Value): boolean {
  const wholes = allocationOf(request);
  const related = (value: Value): boolean =>
    wholes.some((whole) => within(whole, value) !== "no" || within(value, whole) !== "no");
  if (effect.kind === "call") return effect.cut === true || operandsOf(effect).some(related);
  if (effect.kind === "assign") return related(effect.value);
  if (effect.kind !== "complete") return false;
  const named = [request, effect.requests].every((value) => value.kind === "path" && value.root.variable !== undefined);
  return !named || (effect.all ? related(effect.requests) : same(effect.requests, request) !== "no");
}
