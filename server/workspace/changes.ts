import type { Position } from "../../analysis/facts/lines";
import type { Change } from "./report";

/**
 * A repair's changes by file, in the order of the text. Those that touch are joined, so that every reader applies them
 * as `--fix` does, whatever it makes of two changes at one place.
 */
export function changesByFile(changes: readonly Change[]): Map<string, Change[]> {
  const files = new Map<string, Change[]>(changes.map(({ path }) => [path, []]));
  for (const change of changes.toSorted((a, b) => compare(a.start, b.start) || compare(a.end, b.end))) {
    const own = files.get(change.path) ?? [];
    const last = own.at(-1);
    if (!last || compare(last.end, change.start) !== 0) own.push(change);
    else own[own.length - 1] = { ...last, end: change.end, text: last.text + change.text };
  }
  return files;
}

function compare(a: Position, b: Position): number {
  return a.line - b.line || a.column - b.column;
}
