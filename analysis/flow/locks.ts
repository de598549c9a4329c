import type { Memory } from "../facts/memory";
import { mayBe } from "./alias";
import { areAlternatives, configurations } from "./branches";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "./graph";
import { search } from "./search";

export type Lock = NodeOf<"lock">;

/**
 * The locks that are held at each node on every path, by the thread that runs it. A lock that only some build
 * configurations take counts as held: the others are taken to have no threads.
 */
export function locksHeld(flow: Flow, memory: Memory): (node: Node) => readonly Lock[] {
  const seen = new Map<Node, (readonly Lock[])[]>();
  if (flow.nodes.some((node) => is(node, "lock"))) {
    search<readonly Lock[]>(flow, memory, {
      start: [],
      key: (held) => held.map(({ effect }) => effect.mutex.key).join(),
      step(held, node) {
        seen.set(node, [...(seen.get(node) ?? []), held]);
        if (is(node, "lock"))
          return [held.some(({ effect }) => effect.mutex.key === node.effect.mutex.key) ? held : [...held, node]];
        return [is(node, "unlock") ? held.filter(({ effect }) => !mayBe(effect.mutex, node.effect.mutex)) : held];
      },
    });
  }
  return (node) => {
    const states = seen.get(node) ?? [];
    const always = (lock: Lock): boolean =>
      states.every((held) => held.some(({ effect }) => effect.mutex.key === lock.effect.mutex.key));
    const distinct = new Map(states.flat().map((lock) => [lock.effect.mutex.key, lock]));
    return [...distinct.values()].filter(
      (lock) =>
        lock.inside.thread === node.inside.thread &&
        (always(lock) || (configurations(lock).length > 0 && !isReleased(flow, lock, node))),
    );
  };
}

/** Whether some path from a lock to a node releases it. */
function isReleased(flow: Flow, lock: Lock, node: Node): boolean {
  return nodesOf(flow, "unlock").some(
    (unlock) =>
      unlock.id > lock.id &&
      unlock.id < node.id &&
      unlock.effect.mutex.key === lock.effect.mutex.key &&
      !areAlternatives(unlock, node),
  );
}
