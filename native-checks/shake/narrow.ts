/** From a choice of delays that breaks the command to the fewest sites that still do. */
import { type Attempt, countOf, pValue } from "./comparison";
import type { Experiment, Observation } from "./experiment";
import type { Reached } from "./plan";
import { isWithin } from "./sites";
import { writeToken } from "./token";
import type { Exposure, Suspect } from "./types";

/** A set of sites is given up once this is the chance that it only passed by luck. */
const MISS = 0.05;
const MAX_TRIES = 8;
const MAX_SEARCH_RUNS = 120;
/** Looser than the verdict's: that delays break the command is known by now. */
const NEEDED = 0.01;
const MAX_ROUNDS = 20;
/** More sites than this are reported together, with no runs that leave one out. */
const MAX_SEPARATED = 4;

type Sites = readonly Reached[];
type Trial = (sites: Sites) => Promise<Observation>;

function split(sites: Sites, parts: number): Sites[] {
  const start = (part: number): number => Math.ceil((part * sites.length) / parts);
  return Array.from({ length: parts }, (_, part) => sites.slice(start(part), start(part + 1)));
}

/**
 * Delta debugging. A failure is certain and a pass is not, so the candidates take turns until one fails, and all are
 * given up only after `tries` runs each.
 */
async function minimise(all: Sites, likely: Sites, tries: number, trial: Trial): Promise<Sites> {
  let left = MAX_SEARCH_RUNS;
  const breaking = async (candidates: readonly Sites[]): Promise<Sites | undefined> => {
    for (let round = 0; round < tries; round++) {
      for (const candidate of candidates) {
        if (left-- <= 0) return undefined;
        if ((await trial(candidate)).failure !== undefined) return candidate;
      }
    }
    return undefined;
  };

  let sites = (all.length > 1 && (await breaking(likely.map((site) => [site])))) || all;
  for (let parts = 2; sites.length > 1;) {
    const pieces = split(sites, parts);
    const rests = parts > 2 ? pieces.map((piece) => sites.filter((site) => !piece.includes(site))) : [];
    const smaller = await breaking([...pieces, ...rests]);
    if (!smaller && parts === sites.length) break;
    sites = smaller ?? sites;
    parts = Math.min(sites.length, smaller ? 2 : 2 * parts);
  }
  return sites;
}

export async function narrow(
  experiment: Experiment,
  { choice, runs }: Attempt,
  findings: readonly Suspect[],
  onRun: (sites: number) => void,
): Promise<Exposure | undefined> {
  const hasFailed = ({ failure }: Observation): boolean => failure !== undefined;
  const findingsAt = ({ site }: Reached): Suspect[] => findings.filter(({ chain }) => isWithin(site, chain));
  const trial: Trial = (sites) => experiment.shaken({ ...choice, sites });

  const delayed = new Set(runs.filter(hasFailed).flatMap((run) => run.delayed));
  // Holding any earlier work on a stream does as well as holding the step that races, so later sites are tried first.
  const latestFirst = experiment.reached.filter((site) => delayed.has(site)).reverse();
  const candidates = latestFirst.sort((a, b) => Number(b.work) - Number(a.work));
  const likely = candidates.filter((site) => findingsAt(site).length > 0).slice(0, MAX_TRIES);
  const passRate = (runs.length - countOf(runs).failed + 1) / (runs.length + 2);
  const tries = Math.min(MAX_TRIES, Math.ceil(Math.log(MISS) / Math.log(passRate)));
  const sites = await minimise(candidates, likely, tries, (some) => {
    onRun(some.length);
    return trial(some);
  });

  const withAll: Observation[] = [];
  const arms = sites.map((reached) => ({ reached, without: [] as Observation[] }));
  const isNeeded = ({ without }: (typeof arms)[number]): boolean => pValue(countOf(withAll), countOf(without)) < NEEDED;
  const separated = sites.length > MAX_SEPARATED ? [] : arms;
  do {
    onRun(sites.length);
    withAll.push(await trial(sites));
    for (const { reached, without } of separated) without.push(await trial(sites.filter((site) => site !== reached)));
  } while (withAll.length < MAX_ROUNDS && !separated.every(isNeeded));

  const example = [...withAll, ...runs].find(hasFailed);
  if (example?.failure === undefined || sites.length === 0) return undefined;
  return {
    sites: arms.map((arm) => ({
      ...arm.reached.site,
      delay: choice.kind,
      with: countOf(withAll),
      without: countOf(arm.without),
      needed: isNeeded(arm),
      findings: findingsAt(arm.reached),
    })),
    failure: example.failure,
    output: example.output,
    token: writeToken(
      choice,
      sites.map(({ site }) => site),
    ),
  };
}
