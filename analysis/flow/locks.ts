import type { Memory } from "../facts/memory";
import { mayBe } from "./alias";
import { areAlternatives, configurations } from "./branches";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "./graph";
import { search } from "./search";

export type Lock = NodeOf<"lock">;

/** The locks of one flow. */
export class Locks {
  /** For each node, what the paths to it hold. A recursive mutex is listed again for each call that takes it again. */
  private readonly seen = new Map<Node, (readonly Lock[])[]>();

  constructor(
    private readonly flow: Flow,
    memory: Memory,
  ) {
    if (nodesOf(flow, "lock").length === 0) return;
    search<readonly Lock[]>(flow, memory, {
      start: [],
      key: (held) => held.map(({ effect }) => effect.mutex.key).join(),
      step: (held, node) => {
        if (!this.seen.get(node)?.push(held)) this.seen.set(node, [held]);
        return [heldAfter(held, node)];
      },
    });
  }

  /**
   * Those that are held at a node on every path, by the thread that runs it. A lock that only some build
   * configurations take counts as held: the others are taken to have no threads.
   */
  heldAt(node: Node): Lock[] {
    const states = (this.seen.get(node) ?? []).map(outermost);
    const always = (lock: Lock): boolean => states.every((held) => held.some((other) => isOneMutex(lock, other)));
    const distinct = new Map(states.flat().map((lock) => [lock.effect.mutex.key, lock]));
    return [...distinct.values()].filter(
      (lock) =>
        lock.inside.thread === node.inside.thread &&
        (always(lock) || (configurations(lock).length > 0 && !this.isReleased(lock, node))),
    );
  }

  /** Whether some path from a lock to a node releases it. */
  private isReleased(lock: Lock, node: Node): boolean {
    return nodesOf(this.flow, "unlock").some(
      (unlock) =>
        unlock.id > lock.id && unlock.id < node.id && this.releases(unlock, lock) && !areAlternatives(unlock, node),
    );
  }

  /** Whether a node may leave a lock's mutex free. */
  releases(node: Node, lock: Lock): boolean {
    if (!is(node, "unlock") || !mayBe(node.effect.mutex, lock.effect.mutex)) return false;
    return this.seen.get(node)?.some((held) => !heldAfter(held, node).some((other) => isOneMutex(lock, other))) ?? true;
  }
}

function heldAfter(held: readonly Lock[], node: Node): readonly Lock[] {
  if (is(node, "lock"))
    return held.some((lock) => isOneMutex(lock, node) && lock.frame.key === node.frame.key) ? held : [...held, node];
  if (!is(node, "unlock")) return held;
  const isLast = (lock: Lock): boolean => held.findLast((other) => isOneMutex(lock, other)) === lock;
  return held.filter((lock) => !mayBe(lock.effect.mutex, node.effect.mutex) || !isLast(lock));
}

function outermost(held: readonly Lock[]): Lock[] {
  return held.filter((lock) => held.find((other) => isOneMutex(lock, other)) === lock);
}

export function isOneMutex(a: Lock, b: Lock): boolean {
  return a.effect.mutex.key === b.effect.mutex.key;
}
