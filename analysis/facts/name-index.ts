/** Which files hold which names, in typed arrays: a chain for each name, to which each scan is appended. */
import { type Role, keyOf, slotOf } from "../syntax/keys";
import type { Memory } from "./memory";
import { Inputs } from "./steady";

const TABLE_BITS = 14;
/** An entry is a key, a detail, the number of its scan, and the next entry of its chain. */
const FIELDS = 4;
/** Entries live in pages, so that growing copies nothing. */
const PAGE_BITS = 14;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
const NO_PAGE = new Int32Array(0);

interface Scanned {
  readonly number: number;
  readonly first: number;
  readonly count: number;
}

export class NameIndex {
  /** An open table of pairs: a key, and its latest entry plus one. */
  private heads = new Int32Array(2 << TABLE_BITS);
  private bits = TABLE_BITS;
  private keys = 0;
  private pages: Int32Array[] = [];
  private size = 0;
  /** Entries of scans that have been replaced. They are dropped once they outnumber the others. */
  private stale = 0;
  private paths: (string | undefined)[] = [];
  private readonly scans = new Map<string, Scanned>();
  private readonly inputs: Inputs<number>;

  constructor(memory: Memory) {
    this.inputs = new Inputs(memory);
  }

  /** Replaces a file's pairs of key and detail. */
  set(path: string, pairs: Int32Array): void {
    const old = this.scans.get(path);
    const changed = this.inputs.watched ? this.differing(old ? this.pairsOf(old) : NO_PAGE, pairs) : [];
    if (old) {
      this.paths[old.number] = undefined;
      this.stale += old.count + 1;
      this.scans.delete(path);
    }
    if (pairs.length > 0) this.append(path, pairs);
    if (this.stale > this.size / 2 + PAGE_MASK) this.compact();
    for (const key of changed) this.inputs.changed(key);
  }

  /** Calls `visit` for each file that holds a name in a role, until it returns true. Returns whether it did. */
  some(role: Role, hash: number, visit: (path: string, detail: number) => unknown): boolean {
    const key = keyOf(role, hash);
    this.inputs.read(key);
    for (let entry = (this.heads[this.slotFor(key) + 1] ?? 0) - 1; entry >= 0;) {
      const page = this.pages[entry >> PAGE_BITS] ?? NO_PAGE;
      const at = (entry & PAGE_MASK) * FIELDS;
      const path = this.paths[page[at + 2] ?? 0];
      if (path !== undefined && visit(path, page[at + 1] ?? 0) === true) return true;
      entry = page[at + 3] ?? -1;
    }
    return false;
  }

  has(role: Role, hash: number): boolean {
    if (this.stale > 0) return this.some(role, hash, () => true);
    const key = keyOf(role, hash);
    this.inputs.read(key);
    return this.heads[this.slotFor(key) + 1] !== 0;
  }

  /** In no particular order. */
  files(role: Role, hash: number): string[] {
    const paths: string[] = [];
    this.some(role, hash, (path) => void paths.push(path));
    return paths;
  }

  /** The keys that something has asked about and whose pairs differ. */
  private differing(before: Int32Array, after: Int32Array): number[] {
    const unmatched = new Map<string, number>();
    for (const pairs of [before, after]) {
      for (let at = 0; at < pairs.length; at += 2) {
        const key = pairs[at] ?? 0;
        if (!this.inputs.has(key)) continue;
        const pair = `${key} ${pairs[at + 1]}`;
        if (!unmatched.delete(pair)) unmatched.set(pair, key);
      }
    }
    return [...unmatched.values()];
  }

  private append(path: string, pairs: Int32Array): void {
    const number = this.paths.push(path) - 1;
    this.scans.set(path, { number, first: this.size, count: pairs.length / 2 });
    for (let from = 0; from < pairs.length; from += 2) {
      const page = (this.pages[this.size >> PAGE_BITS] ??= new Int32Array(FIELDS << PAGE_BITS));
      const at = (this.size & PAGE_MASK) * FIELDS;
      const key = pairs[from] ?? 0;
      const slot = this.slotFor(key);
      page[at] = key;
      page[at + 1] = pairs[from + 1] ?? 0;
      page[at + 2] = number;
      const latest = this.heads[slot + 1] ?? 0;
      page[at + 3] = latest - 1;
      this.heads[slot] = key;
      this.heads[slot + 1] = ++this.size;
      if (latest === 0 && ++this.keys * 4 > this.heads.length) this.grow();
    }
  }

  /** Where a key is in `heads`, or would be. */
  private slotFor(key: number): number {
    const { heads } = this;
    let slot = slotOf(key, this.bits) * 2;
    while (heads[slot + 1] !== 0 && heads[slot] !== key) slot = (slot + 2) & (heads.length - 1);
    return slot;
  }

  private grow(): void {
    const old = this.heads;
    this.heads = new Int32Array(2 << ++this.bits);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      const slot = this.slotFor(old[from] ?? 0);
      this.heads[slot] = old[from] ?? 0;
      this.heads[slot + 1] = old[from + 1] ?? 0;
    }
  }

  private pairsOf({ first, count }: Scanned, pages: readonly Int32Array[] = this.pages): Int32Array {
    const pairs = new Int32Array(count * 2);
    for (let index = 0; index < count; index++) {
      const page = pages[(first + index) >> PAGE_BITS] ?? NO_PAGE;
      const at = ((first + index) & PAGE_MASK) * FIELDS;
      pairs[index * 2] = page[at] ?? 0;
      pairs[index * 2 + 1] = page[at + 1] ?? 0;
    }
    return pairs;
  }

  private compact(): void {
    const { pages } = this;
    this.pages = [];
    this.paths = [];
    this.size = this.stale = this.keys = 0;
    this.heads.fill(0);
    for (const [path, scanned] of this.scans) this.append(path, this.pairsOf(scanned, pages));
    this.inputs.sweep();
  }
}
