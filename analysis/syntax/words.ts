/**
 * One string for each spelling of a name. V8 then hashes it once, and compares it with keywords and with the keys of
 * maps by address, which the readers do several times for every token.
 */
import { slotOf } from "./keys";

/** A spelling takes the place of an earlier one with the same slot, so the table never grows. */
const BITS = 16;
const LONGEST_KEPT = 64;
const table = new Array<string>(1 << BITS).fill("");
const lastHash = new Int32Array(1 << BITS);

export function wordAt(text: string, start: number, end: number, hash: number): string {
  const slot = slotOf(hash, BITS);
  const known = table[slot] ?? "";
  let same = known.length === end - start;
  for (let at = start; same && at < end; at++) same = known.charCodeAt(at - start) === text.charCodeAt(at);
  if (same) return known;
  const word = text.slice(start, end);
  // Interning is slow, and a generated file may hold a million names that each come once.
  const again = lastHash[slot] === hash;
  lastHash[slot] = hash;
  return again && word.length <= LONGEST_KEPT ? (table[slot] = interned(word)) : word;
}

/** The names of properties are interned. An object with no prototype is a dictionary, so this makes no hidden class. */
function interned(word: string): string {
  const holder = Object.create(null) as Record<string, true>;
  holder[word] = true;
  return Object.keys(holder)[0] ?? word;
}
