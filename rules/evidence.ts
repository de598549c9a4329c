/** Wording and related locations that all rules share. */
import { chainOf, code, type FunctionFact, type Site } from "../analysis/queries";
import type { Related } from "./rule";

export { code };

export function qualified(fn: FunctionFact): string {
  return [...fn.scope, fn.name].join("::");
}

/** The calls that lead from a reported place down to the effect itself. */
export function trail(from: Site, effect: Site, message: string): Related[] {
  const chain = chainOf(effect);
  const calls = chain
    .slice(chain.findIndex(({ frame }) => frame === from.frame) + 1, -1)
    .filter(({ frame }) => !frame.lambda);
  return [
    ...calls.map(({ at, frame }) => ({ at, message: `through ${code(frame.fn.name)}` })),
    { at: effect.at, message },
  ];
}

/** Drops repeats, and anything at the finding's own place. */
export function tidy(own: Related["at"], related: readonly (Related | undefined)[]): Related[] {
  const seen = new Set([placeOf(own)]);
  return related.flatMap((item) => {
    if (!item) return [];
    const at = { file: item.at.file, start: item.at.start, end: item.at.end };
    if (seen.has(placeOf(at))) return [];
    seen.add(placeOf(at));
    return [{ at, message: item.message }];
  });
}

export function placeOf({ file, start }: Related["at"]): string {
  return `${file}:${start}`;
}
