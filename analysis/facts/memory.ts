/** Remembers computed answers, and forgets each one when something that it read changes. */
import { NONE } from "../lists";
import type { Skip } from "./span";

const FEW_READERS = 8;
/** How many times its budget a store of large answers may hold while one piece of work runs. */
const OVERDRAFT = 2;

export interface Watched<V> {
  readonly value: V;
  readonly skips: readonly Skip[];
}

/** Something that computations can depend on. */
export class Cell {
  skips: Skip[] | undefined = undefined;
  /** The number of the last computation that read it, so that reading it again costs nothing. */
  readBy = 0;
  private forgotten = false;
  /** Forgotten ones stay until the list has doubled: that is far cheaper than a set. */
  private readers: Cell[] | undefined = undefined;
  private sweepAt = FEW_READERS;

  get hasReaders(): boolean {
    return this.readers?.some((reader) => !reader.forgotten) ?? false;
  }

  addReader(reader: Cell): void {
    if (!this.readers) this.readers = [reader];
    else if (this.readers[this.readers.length - 1] !== reader && this.readers.push(reader) > this.sweepAt) {
      this.readers = this.readers.filter((other) => !other.forgotten);
      this.sweepAt = 2 * this.readers.length + FEW_READERS;
    }
  }

  /** Forgets the answers that read it, and adds them to `stale`. */
  forgetReaders(stale: Cell[]): void {
    for (const reader of this.readers ?? []) {
      if (reader.forgotten) continue;
      reader.forgotten = true;
      reader.drop?.();
      stale.push(reader);
    }
    this.readers = undefined;
  }

  protected drop?(): void;
}

class Answer<K, V> extends Cell {
  value: V | undefined = undefined;

  constructor(
    private key: K | undefined,
    private readonly remove: (key: K) => void,
  ) {
    super();
  }

  /** Lists of readers may still hold it, so it lets go of its contents. */
  protected override drop(): void {
    this.remove(this.key as K);
    this.key = this.value = this.skips = undefined;
  }
}

export class Memory {
  /** The inputs will never change again, so nothing needs to note what it reads. */
  frozen = false;
  private readonly trimmers: (() => void)[] = [];
  private current: Cell | undefined;
  private running = 0;
  private started = 0;
  /** What the running computations have read, outermost first. */
  private readonly reads: Cell[] = [];

  /** Makes the running computation depend on an input. */
  read(cell: Cell): void {
    if (this.frozen || cell.readBy === this.running || !this.current) return;
    cell.readBy = this.running;
    this.reads.push(cell);
  }

  /** Forgets every answer that depended on an input, directly or not. */
  changed(input: Cell): void {
    const stale = [input];
    for (let cell = stale.pop(); cell; cell = stale.pop()) cell.forgetReaders(stale);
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
    const answers = new Map<K, Answer<K, V>>();
    /** The answers that can no longer be forgotten and left nothing out need no cell. */
    let final: Map<K, V> | undefined;
    const remove = (key: K): void => {
      if (answers.delete(key)) forgotten?.(key);
    };
    return (key: K): V => {
      const value = final?.get(key);
      if (value !== undefined) return value;
      let answer = answers.get(key);
      if (!answer) {
        answer = new Answer<K, V>(key, remove);
        answer.value = this.within(answer, compute, key, true);
        if (this.frozen && !answer.skips && answer.value !== undefined) (final ??= new Map()).set(key, answer.value);
        else answers.set(key, answer);
      }
      this.read(answer);
      if (answer.skips) for (const skip of answer.skips) this.skip(skip);
      return answer.value as V;
    };
  }

  /** The same for two keys, without joining them into a string. The first should be one of few, such as a file. */
  rememberPairs<K, V>(compute: (first: string, second: K) => V): (first: string, second: K) => V {
    const tables = new Map<string, (second: K) => V>();
    return (first: string, second: K): V => {
      let table = tables.get(first);
      if (!table) tables.set(first, (table = this.remember((key: K) => compute(first, key))));
      return table(second);
    };
  }

  /**
   * For large answers. When a piece of work ends with more than `most` in store, by `size`, or passes that
   * several times over, those that were used longest ago are let go, and computed again if they are asked for.
   */
  rememberSome<K, V>(compute: (key: K) => V, size: (value: V) => number, most: number): (key: K) => V {
    const held = new Map<K, V>();
    let total = 0;
    const hold = (key: K, value: V): V => {
      held.set(key, value);
      total += size(value);
      return value;
    };
    const release = (key: K): V | undefined => {
      const value = held.get(key);
      if (value !== undefined) total -= size(value);
      held.delete(key);
      return value;
    };
    const depend = this.remember((key: K): void => void hold(key, compute(key)), release);
    const trim = (): void => {
      for (const key of held.keys()) {
        if (total <= most) break;
        release(key);
      }
    };
    this.trimmers.push(trim);
    return (key: K): V => {
      if (total > OVERDRAFT * most) trim();
      depend(key);
      return hold(key, release(key) ?? compute(key));
    };
  }

  /** Runs `compute` without remembering it, and returns what it and the answers that it used left out. */
  watch<V>(compute: () => V): Watched<V> {
    const cell = new Cell();
    const value = this.within(cell, compute, undefined, false);
    if (!this.current) for (const trim of this.trimmers) trim();
    return { value, skips: cell.skips ?? NONE };
  }

  /** After a failure the reads stay: a caller that survives it still depends on whatever led to it. */
  private within<K, V>(cell: Cell, compute: (key: K) => V, key: K, depends: boolean): V {
    const { current, running, reads } = this;
    const first = reads.length;
    this.current = cell;
    this.running = ++this.started;
    try {
      const value = compute(key);
      while (reads.length > first) {
        const read = reads.pop();
        if (depends) read?.addReader(cell);
      }
      return value;
    } finally {
      this.current = current;
      this.running = running;
      if (!current) reads.length = 0;
    }
  }
}
