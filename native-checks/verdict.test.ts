import { describe, expect, test } from "vitest";
import { fisherExact } from "./fisher";
import { judge, tallies } from "./verdict";

const of = (wrong, trials) => ({ wrong, trials, milliseconds: 1 });

describe("Fisher's exact test", () => {
  test.each([
    [of(4, 4), of(0, 4), 1 / 70],
    [of(3, 4), of(1, 4), 17 / 70],
    [of(10, 10), of(0, 10), 1 / 184756],
    [of(2, 3), of(0, 7), 3 / 45],
    [of(0, 30), of(0, 30), 1],
    [of(0, 5), of(5, 5), 1],
    [of(0, 0), of(0, 0), 1],
  ])("%j against %j", (first, second, p) => {
    expect(fisherExact(first, second) / p).toBeCloseTo(1, 10);
  });

  test("does not overflow on long runs", () => {
    expect(fisherExact(of(5000, 10_000), of(5000, 10_000))).toBeCloseTo(0.5056, 3);
  });
});

describe("the verdict", () => {
  test.each([
    ["confirmed", { hazard: of(7, 7), fixed: of(0, 7) }],
    ["not-reproduced", { hazard: of(6, 6), fixed: of(0, 6) }],
    ["confirmed", { hazard: of(9, 30), fixed: of(0, 30) }],
    ["not-reproduced", { hazard: of(8, 30), fixed: of(0, 30) }],
    ["not-reproduced", { hazard: of(0, 30), fixed: of(0, 30) }],
    ["fix-failed", { hazard: of(30, 30), fixed: of(1, 30) }],
    ["confirmed", { hazard: of(30, 30), fixed: of(0, 30), control: of(0, 30) }],
    ["not-reproduced", { hazard: of(30, 30), fixed: of(0, 30), control: of(1, 30) }],
  ])("is %s for %j", (verdict, counts) => {
    expect(judge(counts).verdict).toBe(verdict);
  });

  test("ignores convincing counts after a breakdown, but not a wrong fixed arm", () => {
    const breakdown = { arm: "hazard", reason: "crashed" };
    expect(judge({ hazard: of(29, 29), fixed: of(0, 29) }, breakdown).verdict).toBe("not-reproduced");
    expect(judge({ hazard: of(29, 29), fixed: of(1, 29) }, breakdown).verdict).toBe("fix-failed");
  });
});

test("a tally counts wrong trials, and a slow first trial does not move its time", () => {
  const trial = (wrongValues, milliseconds) => ({ arm: "hazard", wrongValues, milliseconds });
  expect(tallies([trial(0, 900), trial(7, 2), trial(1, 10)])).toEqual({
    hazard: { wrong: 2, trials: 3, milliseconds: 10 },
    fixed: { wrong: 0, trials: 0, milliseconds: 0 },
  });
});
