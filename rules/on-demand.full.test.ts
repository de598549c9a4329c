/** invariance.full.test.ts compares the two on each case by itself. */
import { expect, it } from "vitest";
import { checkerWith, loadCases, outcomeOf } from "../test/support/cases";

it(
  "parsing on demand equals parsing everything, where all cases share a workspace and reuse each other's names",
  { timeout: 600_000 },
  async () => {
    const cases = loadCases();
    const files = Object.fromEntries(
      cases.flatMap(({ id, files: own }) =>
        Object.entries(own).map(([path, text]) => [`${id.replaceAll(".", "-")}/${path}`, text]),
      ),
    );
    const outcome = async (eager) => outcomeOf(await checkerWith(files, undefined, { eager, once: true }));
    const onDemand = await outcome(false);
    expect(onDemand.findings.length).toBeGreaterThan(cases.length / 4);
    expect(onDemand).toEqual(await outcome(true));
  },
);
