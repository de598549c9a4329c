/** Wording and related locations that all rules share. */
import type { FunctionFact } from "../analysis/facts/outline";
import { spanKey } from "../analysis/facts/span";
import { chainOf, type Site } from "../analysis/flow/graph";
import type { Related } from "./rule";

export function code(name: string): string {
  return `\`${name}\``;
}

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
  const seen = new Set([spanKey({ file: own.file, start: own.start, end: own.end })]);
  return related.flatMap((item) => {
    if (!item) return [];
    const at = { file: item.at.file, start: item.at.start, end: item.at.end };
    if (seen.has(spanKey(at))) return [];
    seen.add(spanKey(at));
    return [{ at, message: item.message }];
  });
}
