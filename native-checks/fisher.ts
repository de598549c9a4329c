import type { Tally } from "./types";

/** A difference counts when its p is below this. */
export const SIGNIFICANCE = 0.001;

type Counts = Pick<Tally, "wrong" | "trials">;

function logChoose(n: number, k: number): number {
  let sum = 0;
  for (let i = 1; i <= k; i++) sum += Math.log((n - k + i) / i);
  return sum;
}

/**
 * Fisher's exact test, one-sided: if both arms went wrong at one rate, the chance that at least this many of all the
 * wrong trials would fall in the first.
 */
export function fisherExact(first: Counts, second: Counts): number {
  const wrong = first.wrong + second.wrong;
  const ways = logChoose(first.trials + second.trials, wrong);
  let p = 0;
  for (let inFirst = first.wrong; inFirst <= Math.min(first.trials, wrong); inFirst++) {
    p += Math.exp(logChoose(first.trials, inFirst) + logChoose(second.trials, wrong - inFirst) - ways);
  }
  return Math.min(p, 1);
}
