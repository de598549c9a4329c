import { expect, test } from "vitest";
import { explore, planFor } from "./plan";

const BUDGET = 1e6;
const reached = (counts) => counts.map((calls, id) => ({ work: true, calls: new Map([[String(id), calls]]) }));

test.each([[[1e6, 1, 1]], [Array(5000).fill(3)], [[10]]])("every choice fits the budget (%#)", (counts) => {
  for (let seed = 0; seed < 6; seed++) {
    const { rules } = planFor(explore(seed, []), reached(counts), BUDGET);
    const spent = rules.reduce((sum, rule, id) => sum + counts[id] * rule.chance * rule.meanLength, 0);
    expect(spent).toBeGreaterThan(0);
    expect(spent).toBeLessThan(BUDGET);
  }
});

test("a rare site is delayed for long, however busy another is", () => {
  const [busy, rare] = planFor(explore(0, []), reached([1e6, 1]), BUDGET).rules;
  expect(rare).toMatchObject({ chance: 0.5, meanLength: 20_000 });
  expect(busy.allowance).toBe(rare.allowance);
});

test("a call that enqueues no work is only paused", () => {
  const sites = [{ ...reached([1])[0], work: false }];
  const ruleCount = (kind) => planFor({ ...explore(0, []), kind }, sites, BUDGET).rules.length;
  expect([ruleCount("hold"), ruleCount("pause")]).toEqual([0, 1]);
});
