/** Chooses the delays of a run, and shares a time budget among the sites. */
import type { DelayKind, Site } from "./types";

/** In microseconds: well above the time that a launch takes, and short enough that a small program stays quick. */
const SHORTEST = 300;
const LONGEST = 20_000;
/** The part of the budget that a plan means to spend. The rest allows for chance, and for counts that are rough. */
const AIM = 0.5;

/** A site that some run has reached. */
export interface Reached {
  readonly site: Site;
  /** Whether it enqueues work, so that its stream can be held. */
  readonly work: boolean;
  /** About how many calls a run makes from each of the stacks that lead here, by the stack's id. */
  readonly calls: Map<string, number>;
}

export interface Shape {
  readonly kind: DelayKind;
  /** Makes delays this many times longer, and as much rarer where the budget is short. */
  readonly stretch: number;
  /** Of a delay before each call, at most. */
  readonly chance: number;
}

/** Runs with one choice delay the same calls for the same time. */
export interface Choice extends Shape {
  readonly seed: number;
  /** Absent: all that have been reached. */
  readonly sites?: readonly Reached[];
}

/** For one stack. Times are in microseconds. */
export interface Rule {
  readonly stack: string;
  readonly chance: number;
  readonly meanLength: number;
  readonly allowance: number;
}

/** What the library is told. */
export interface Plan extends Pick<Choice, "kind" | "seed"> {
  /** In microseconds, for all processes together. */
  readonly budget: number;
  /** Every delay is made, but with no length. */
  readonly zeroLength?: boolean;
  /** CUDA loads all kernels at the start. */
  readonly eager?: boolean;
  readonly rules: readonly Rule[];
}

export const NO_DELAY: Plan = { kind: "hold", seed: 0, budget: 0, rules: [] };

/** A race needs one step late and another on time, so some calls are always let through. Most races need a hold. */
const SHAPES: readonly Shape[] = [
  { kind: "hold", stretch: 1, chance: 0.5 },
  { kind: "pause", stretch: 1, chance: 0.5 },
  { kind: "hold", stretch: 8, chance: 0.25 },
  { kind: "hold", stretch: 1, chance: 0.25 },
  { kind: "pause", stretch: 8, chance: 0.25 },
  { kind: "hold", stretch: 8, chance: 0.5 },
];
/** How many choices delay only the sites that were asked for first. */
const FOCUSED = 3;

/** The `seed`th thing to try, from 0. */
export function explore(seed: number, first: readonly Reached[]): Choice {
  const shape = SHAPES[seed % SHAPES.length] as Shape;
  return { ...shape, seed, ...(seed < FOCUSED && first.length > 0 && { sites: first }) };
}

export function planFor(choice: Choice, reached: readonly Reached[], budget: number): Plan {
  const { kind, seed, stretch } = choice;
  const sites = (choice.sites ?? reached).filter(({ work }) => work || kind === "pause");
  // A lone site has no other to overtake it, and its own calls are delayed by different lengths.
  const most = choice.sites?.length === 1 ? 1 : choice.chance;
  const rules = sites.flatMap((site) =>
    [...site.calls].map(([stack, calls]): Rule => {
      const share = (AIM * budget) / sites.length / site.calls.size;
      const usual = Math.min(Math.max(share / (calls * most), SHORTEST), LONGEST);
      const meanLength = Math.round(Math.min(usual * stretch, Math.max(2 * share, SHORTEST)));
      const chance = Math.min(most, share / (calls * meanLength));
      return { stack, chance, meanLength, allowance: Math.ceil(share / AIM) };
    }),
  );
  return { kind, seed, budget: Math.round(budget), rules };
}
