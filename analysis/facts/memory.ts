/** Remembers computed answers, and forgets each one when something that it read changes. */
import type { Skip } from "./span";

/** Something that computations can depend on. */
export class Cell {
  readonly readers = new Set<Cell>();
  reads: Cell[] = [];
  skips: Skip[] | undefined;

  constructor(readonly forget?: () => void) {}
}

export class Memory {
  private current: Cell | undefined;

  /** Makes the running computation depend on an input. */
  read(cell: Cell): void {
    if (!this.current || cell.readers.has(this.current)) return;
    cell.readers.add(this.current);
    this.current.reads.push(cell);
  }

  /** Forgets every answer that depended on an input, directly or not. */
  changed(input: Cell): void {
    const stale = [...input.readers];
    for (let cell = stale.pop(); cell; cell = stale.pop()) {
      cell.forget?.();
      detach(cell);
      for (const reader of cell.readers) stale.push(reader);
      cell.readers.clear();
    }
  }

  /** Says that the running computation left something out. Whatever uses its answer inherits the remark. */
  skip(skip: Skip): void {
    if (!this.current) return;
    const skips = (this.current.skips ??= []);
    if (!skips.some((known) => known.file === skip.file && known.reason === skip.reason)) skips.push(skip);
  }

  /**
   * A remembering version of `compute`, which must not ask for its own answer. An answer keyed by an object has to
   * read an input that changes when that object goes out of use, or it is kept for ever. `forgotten` is told of each
   * answer that is dropped.
   */
  remember<K, V>(compute: (key: K) => V, forgotten?: (key: K) => void): (key: K) => V {
    const answers = new Map<K, { readonly value: V; readonly cell: Cell }>();
    return (key: K): V => {
      let answer = answers.get(key);
      if (!answer) {
        const cell = new Cell(() => {
          if (answers.delete(key)) forgotten?.(key);
        });
        answer = { value: this.within(cell, () => compute(key)), cell };
        answers.set(key, answer);
      }
      this.read(answer.cell);
      if (answer.cell.skips) for (const skip of answer.cell.skips) this.skip(skip);
      return answer.value;
    };
  }

  /** Runs `compute` without remembering it, and returns what it and the answers that it used left out. */
  watch<V>(compute: () => V): { readonly value: V; readonly skips: readonly Skip[] } {
    const cell = new Cell();
    const value = this.within(cell, compute);
    detach(cell);
    return { value, skips: cell.skips ?? [] };
  }

  private within<V>(cell: Cell, compute: () => V): V {
    const outer = this.current;
    this.current = cell;
    try {
      return compute();
    } catch (error) {
      // A caller that survives the failure still depends on whatever led to it.
      this.current = outer;
      for (const read of cell.reads) this.read(read);
      detach(cell);
      throw error;
    } finally {
      this.current = outer;
    }
  }
}

function detach(cell: Cell): void {
  for (const read of cell.reads) read.readers.delete(cell);
  cell.reads = [];
}
