/** Names as 32-bit keys, so that scanning a file makes no strings. A collision only adds a file to a lookup. */

/** The ways in which a file can hold a name. */
export const Role = {
  mentioned: 0,
  function: 1,
  class: 2,
  alias: 3,
  variable: 4,
  enumerator: 5,
  macro: 6,
  /** Stands outside functions and parentheses. */
  declaring: 7,
  /** Stands in parentheses outside any function. The detail is the name before the parentheses. */
  argument: 8,
  /** Stands in a macro's body. The detail is the macro's name. */
  replacement: 9,
  /** The last part of an included path; "" for a computed include. */
  included: 10,
  /** One of the traits below. */
  trait: 11,
} as const;
export type Role = (typeof Role)[keyof typeof Role];

export const HASH_FACTOR = 0x01000193;

export function mixHash(hash: number, code: number): number {
  return (Math.imul(hash, HASH_FACTOR) + code) | 0;
}

export function hashOf(text: string, start: number = 0, end: number = text.length): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = mixHash(hash, text.charCodeAt(at));
  return hash;
}

export function keyOf(role: Role, hash: number): number {
  return (hash + Math.imul(role, 0x3c6ef372)) | 0;
}

/** Spreads keys over a table of `2 ** bits` slots. */
export function slotOf(key: number, bits: number): number {
  return Math.imul(key, 0x9e3779b1) >>> (32 - bits);
}

export const PASTES_TOKENS = hashOf("pastes tokens");
export const INCLUDES_IN_BODY = hashOf("includes in a body");

/** Collects one file's distinct pairs of key and detail. It is reused, so that a scan allocates almost nothing. */
export class KeyCollector {
  private pairs = new Int32Array(1 << 12);
  private size = 0;
  private bits = 12;
  /** Positions in `pairs`, plus one. */
  private table = new Int32Array(1 << this.bits);

  add(role: Role, hash: number, detail: number): void {
    const key = keyOf(role, hash);
    const { table, pairs } = this;
    let slot = slotOf(key ^ detail, this.bits);
    for (let held = table[slot] ?? 0; held !== 0; held = table[slot] ?? 0) {
      if (pairs[held - 1] === key && pairs[held] === detail) return;
      slot = (slot + 1) & (table.length - 1);
    }
    table[slot] = this.size + 1;
    pairs[this.size++] = key;
    pairs[this.size++] = detail;
    if (this.size === pairs.length) this.grow();
  }

  get count(): number {
    return this.size / 2;
  }

  /** The pairs so far, valid until the next `add`. */
  take(): Int32Array {
    const pairs = this.pairs.subarray(0, this.size);
    if (this.bits > 13) {
      this.bits = 12;
      this.pairs = new Int32Array(1 << this.bits);
      this.table = new Int32Array(1 << this.bits);
    } else this.table.fill(0);
    this.size = 0;
    return pairs;
  }

  private grow(): void {
    const old = this.pairs;
    this.bits++;
    this.pairs = new Int32Array(1 << this.bits);
    this.table = new Int32Array(1 << this.bits);
    this.size = 0;
    for (let at = 0; at < old.length; at += 2) this.add(Role.mentioned, old[at] ?? 0, old[at + 1] ?? 0);
  }
}
