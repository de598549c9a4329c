/** The locks that are held throughout, and whether they exclude anybody. */
import { mayBe } from "../flow/alias";
import { is, type Node } from "../flow/graph";
import type { Lock } from "../flow/locks";
import { searchFrom } from "../flow/search";
import { instances, type Instances } from "./instances";
import type { Scene } from "./scene";

export interface Locking {
  /** Locks that exist once and are held from the first step until after the last. */
  readonly locks: readonly Lock[];
  /** A lock that looks like protection and is none, with the reason. */
  readonly flawed?: { readonly lock: Lock; readonly flaw: string };
}

const FLAWS: Partial<Record<Instances, string>> = {
  thread: "exists once for each thread",
  call: "is created anew by each call",
  object: "exists once for each object",
  argument: "is whichever one the caller passes",
  copy: "exists once for each instantiation",
};

export function locksAcross(scene: Scene, first: Node, later: readonly Node[]): Locking {
  const judged = scene.held(first).map((lock) => ({ lock, flaw: flawOf(scene, lock, first, later) }));
  const [flawed] = judged.flatMap(({ lock, flaw }) => (flaw === undefined ? [] : [{ lock, flaw }]));
  return { locks: judged.filter(({ flaw }) => flaw === undefined).map(({ lock }) => lock), flawed };
}

export function shareLock(a: Locking, b: Locking): boolean {
  return a.locks.some(({ effect }) => b.locks.some((lock) => lock.effect.mutex.key === effect.mutex.key));
}

function flawOf(scene: Scene, lock: Lock, first: Node, later: readonly Node[]): string | undefined {
  if (lock.effect.shared) return "is only held shared, which excludes no other reader";
  const flaw = FLAWS[instances(scene, lock.effect.mutex, lock)];
  return flaw ?? (spans(scene, lock, first, later) ? undefined : "is released too early");
}

function spans({ program, flow }: Scene, lock: Lock, first: Node, later: readonly Node[]): boolean {
  let broken = false;
  searchFrom<boolean>(flow, program.memory, first, {
    start: true,
    key: String,
    step(held, node) {
      if (node === first) return [];
      broken ||= !held && later.includes(node);
      return [held && !(is(node, "unlock") && mayBe(node.effect.mutex, lock.effect.mutex))];
    },
  });
  return !broken;
}
