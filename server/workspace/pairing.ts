/** Tells which of today's problems were known before, for baselines and for `--since`. */
import { type Identity, type Problem, type Site, sitesOf } from "./report";

/** What is remembered of one place of a finding. */
export interface Entry extends Pick<Identity, "subject" | "code"> {
  readonly path: string;
  readonly rule: string;
}

/** One way to recognise an entry: these fields are equal, as is the rule, and `fits` agrees. */
export interface Likeness<E extends Entry> {
  readonly same: readonly (keyof Entry)[];
  fits?(old: E, now: Entry, problem: Problem): boolean;
}

export interface Pairing<E extends Entry> {
  /** The problems that no entry accounts for. */
  readonly fresh: readonly Problem[];
  readonly unused: readonly E[];
}

/**
 * Each entry accounts for one place, and a problem is known if any of its places is. The closest likeness comes first,
 * so that of two findings on one subject it is the new one that remains.
 */
export function pairUp<E extends Entry>(
  entries: readonly E[],
  problems: readonly Problem[],
  entryOf: (rule: string, site: Site) => Entry,
  likenesses: readonly Likeness<E>[],
): Pairing<E> {
  const known = new Set<Problem>();
  const unused = new Set(entries);
  const open = new Set(
    problems.flatMap((problem) => sitesOf(problem).map((site) => ({ problem, now: entryOf(problem.rule, site) }))),
  );
  for (const likeness of likenesses) {
    const keyOf = (entry: Entry): string => [entry.rule, ...likeness.same.map((field) => entry[field])].join("\0");
    const alike = new Map<string, E[]>();
    for (const entry of unused) if (!alike.get(keyOf(entry))?.push(entry)) alike.set(keyOf(entry), [entry]);
    for (const place of [...open].sort((a, b) => Number(known.has(a.problem)) - Number(known.has(b.problem)))) {
      const { problem, now } = place;
      const old = alike.get(keyOf(now))?.find((old) => unused.has(old) && (likeness.fits?.(old, now, problem) ?? true));
      if (!old) continue;
      unused.delete(old);
      open.delete(place);
      known.add(problem);
    }
  }
  return { fresh: problems.filter((problem) => !known.has(problem)), unused: [...unused] };
}
