/** Answers that disturb their readers only when they really change. */
import { Cell, type Memory, type Watched } from "./memory";

export function sameItems<T>(left: readonly T[], right: readonly T[]): boolean {
  return left.length === right.length && left.every((item, index) => item === right[index]);
}

/**
 * `Memory` forgets whatever read a changed input, directly or not. A steady answer stops that: after an edit it is
 * computed again, and its readers are forgotten only if it differs.
 */
export class Steady {
  /** By kind of answer, in the order in which the kinds were made: later ones may read earlier ones. */
  private readonly kinds: (() => boolean)[] = [];

  constructor(private readonly memory: Memory) {}

  answers<K, V>(compute: (key: K) => V, same: (old: V, fresh: V) => boolean = Object.is): (key: K) => V {
    const { memory } = this;
    const held = new Map<K, Watched<V> & { readonly cell: Cell }>();
    const doubtful = new Set<K>();
    const remembered = memory.remember(compute, (key) => doubtful.add(key));
    const fresh = (key: K): Watched<V> => memory.watch(() => remembered(key));
    const holds = (key: K, old: Watched<V>): boolean => {
      try {
        const { value, skips } = fresh(key);
        return same(old.value, value) && JSON.stringify(skips) === JSON.stringify(old.skips);
      } catch {
        // Its readers ask again, and meet the failure in their own task.
        return false;
      }
    };
    this.kinds.push((): boolean => {
      const any = doubtful.size > 0;
      for (const key of doubtful) {
        doubtful.delete(key);
        const answer = held.get(key);
        if (!answer || (answer.cell.hasReaders && holds(key, answer))) continue;
        held.delete(key);
        memory.changed(answer.cell);
      }
      return any;
    });
    return (key: K): V => {
      if (memory.frozen) return remembered(key);
      let answer = held.get(key);
      if (!answer) {
        const { value, skips } = fresh(key);
        held.set(key, (answer = { value, skips, cell: new Cell() }));
      }
      memory.read(answer.cell);
      for (const skip of answer.skips) memory.skip(skip);
      return answer.value;
    };
  }

  /** To be called after inputs have changed. */
  settle(): void {
    while (this.kinds.some((recheck) => recheck()));
  }
}

/** Input cells that exist only while something has read them. */
export class Inputs<K> {
  private readonly cells = new Map<K, Cell>();

  constructor(private readonly memory: Memory) {}

  get watched(): boolean {
    return this.cells.size > 0;
  }

  read(key: K): void {
    if (this.memory.frozen) return;
    let cell = this.cells.get(key);
    if (!cell) this.cells.set(key, (cell = new Cell()));
    this.memory.read(cell);
  }

  changed(key: K): void {
    const cell = this.cells.get(key);
    if (!cell) return;
    this.cells.delete(key);
    this.memory.changed(cell);
  }

  has(key: K): boolean {
    return this.cells.has(key);
  }

  /** Drops the cells whose readers have all been forgotten. */
  sweep(): void {
    for (const [key, cell] of this.cells) if (!cell.hasReaders) this.cells.delete(key);
  }
}
