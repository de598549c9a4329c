/** The locks that are held throughout, and whether they exclude anybody. */
import type { Node } from "../flow/graph";
import { isOneMutex, type Lock } from "../flow/locks";
import { searchFrom } from "../flow/search";
import { paths, type Path, type Value } from "../flow/values";
import { instances, type Instances } from "./instances";
import type { Scene } from "./scene";

export interface Locking {
  /** Locks that exist once and are held from the first step until after the last. */
  readonly locks: readonly Lock[];
  /** A lock that looks like protection and is none, with the reason. */
  readonly flawed?: { readonly lock: Lock; readonly flaw: string };
}

/** What a lock is meant to guard. */
export interface Guarded {
  /** Each instantiation of a template has its own, so each may have its own lock too. */
  readonly perCopy?: boolean;
  /** It may come from a table, whose entry may hold its lock too. */
  readonly entry?: Value;
}

const FLAWS: Partial<Record<Instances, string>> = {
  thread: "exists once for each thread",
  call: "is created anew by each call",
  object: "exists once for each object",
  argument: "is whichever one the caller passes",
  copy: "exists once for each instantiation",
};

export function locksAcross(scene: Scene, first: Node, later: readonly Node[], guarded: Guarded = {}): Locking {
  const judged = scene.locks.heldAt(first).map((lock) => ({ lock, flaw: flawOf(scene, lock, first, later, guarded) }));
  const [flawed] = judged.flatMap(({ lock, flaw }) => (flaw === undefined ? [] : [{ lock, flaw }]));
  return { locks: judged.filter(({ flaw }) => flaw === undefined).map(({ lock }) => lock), flawed };
}

export function shareLock(a: Locking, b: Locking): boolean {
  return a.locks.some((lock) => b.locks.some((other) => isOneMutex(lock, other)));
}

function flawOf(
  scene: Scene,
  lock: Lock,
  first: Node,
  later: readonly Node[],
  { perCopy, entry }: Guarded,
): string | undefined {
  const { mutex, shared } = lock.effect;
  if (shared) return "is only held shared, which excludes no other reader";
  // A local pointer whose value was not traced may point to any lock.
  const untraced = paths(mutex).some(({ root }) => root.kind === "local" && (root.variable?.type.pointers ?? 0) > 0);
  const count = untraced ? "unknown" : instances(scene, mutex, lock);
  const isLookUp = ({ root }: Path): boolean => root.kind === "result" && root.name === "find";
  const beside = ({ root }: Path): boolean =>
    entry === undefined || paths(entry).some((own) => own.root.key === root.key);
  if (paths(mutex).some((path) => isLookUp(path) && !beside(path)))
    return "exists once for each entry of another table";
  const flaw = count === "copy" && perCopy ? undefined : FLAWS[count];
  return flaw ?? (spans(scene, lock, first, later) ? undefined : "is released too early");
}

function spans({ program, flow, locks }: Scene, lock: Lock, first: Node, later: readonly Node[]): boolean {
  let broken = false;
  searchFrom<boolean>(flow, program.memory, first, {
    start: true,
    key: String,
    step(held, node) {
      if (node === first) return [];
      broken ||= !held && later.includes(node);
      return [held && !locks.releases(node, lock)];
    },
  });
  return !broken;
}
