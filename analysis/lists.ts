/** `Array.prototype.flatMap` for hot code: V8's own takes ten times as long. */
export function flatMapped<T, U>(items: readonly T[], parts: (item: T) => readonly U[]): U[] {
  const all: U[] = [];
  for (const item of items) for (const part of parts(item)) all.push(part);
  return all;
}

export const NONE: readonly never[] = [];
