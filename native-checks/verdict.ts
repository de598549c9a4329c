/** From trials to a verdict. */
import { fisherExact, SIGNIFICANCE } from "./fisher";
import type { Breakdown } from "./trials";
import type { ArmName, FixtureResult, Outcome, Tally, Trial } from "./types";

type Tallies = Omit<Outcome, "verdict">;

function tally(trials: readonly Trial[], arm: ArmName): Tally {
  const own = trials.filter((trial) => trial.arm === arm);
  // The median, because a first trial also loads the kernels.
  const times = own.map((trial) => trial.milliseconds).sort((a, b) => a - b);
  const wrong = own.filter((trial) => trial.wrongValues > 0).length;
  return { wrong, trials: own.length, milliseconds: times[times.length >> 1] ?? 0 };
}

export function tallies(trials: readonly Trial[]): Tallies {
  const control = tally(trials, "control");
  return { hazard: tally(trials, "hazard"), fixed: tally(trials, "fixed"), ...(control.trials > 0 && { control }) };
}

export function judge(
  { hazard, fixed, control }: Tallies,
  breakdown?: Breakdown,
): Pick<FixtureResult, "verdict" | "reason" | "p"> {
  if (breakdown) {
    return {
      verdict: breakdown.arm === "fixed" || fixed.wrong > 0 ? "fix-failed" : "not-reproduced",
      reason: breakdown.reason,
    };
  }
  const p = fisherExact(hazard, fixed);
  const wasWrong = (arm: ArmName, { wrong, trials }: Tally): string =>
    `the ${arm} arm was wrong in ${wrong} of ${trials} trials`;
  if (fixed.wrong > 0) return { verdict: "fix-failed", reason: wasWrong("fixed", fixed), p };
  if (control?.wrong) {
    return { verdict: "not-reproduced", reason: `${wasWrong("control", control)}, so the cause is not isolated`, p };
  }
  const test = `p = ${p.toPrecision(2)}`;
  return p < SIGNIFICANCE
    ? { verdict: "confirmed", reason: `${wasWrong("hazard", hazard)} and the fixed arm in none (${test})`, p }
    : { verdict: "not-reproduced", reason: `${wasWrong("hazard", hazard)}, which is not significant (${test})`, p };
}
