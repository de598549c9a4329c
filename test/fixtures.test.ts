/** Closes the loop on the shipped fixtures, with the real rules and fixes. */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generateArms, listFixtures, loadEvidence } from "../native-checks";
import { RULES } from "../rules";
import { createChecker } from "../rules/checker";
import { packagePath } from "../server/workspace/assets";
import { checkerWith, loadCases } from "./support/cases";
import { grammar } from "./support/grammar";

const fixtures = listFixtures(packagePath("fixtures"));
const each = (list) => list.map((fixture) => [fixture.id, fixture]);
const newChecker = () => createChecker(grammar);
const read = (...path) => readFileSync(join(...path), "utf8");

/** What follows from a fixture's hazard, and goes with its fix: here, the buffer that the copies of a lock leave open. */
const CONSEQUENCES = { "duplicated-static/lock-per-variant": ["shared-scratch"] };

const findings = async (files) => (await checkerWith(files, undefined, { once: true })).check().findings;

describe.each(each(fixtures))("%s", (_, fixture) => {
  const places = async (source, harness) => {
    const found = await findings({ [fixture.file]: source, "harness.h": harness });
    return [
      ...new Set(found.filter(({ severity }) => severity !== "note").map(({ rule, at }) => `${rule} ${at.file}`)),
    ];
  };

  test("is flagged by its rule alone, and the harness is not", async () => {
    const found = await places(read(fixture.folder, fixture.file), read(fixture.folder, "harness.h"));
    const rules = [fixture.rule, ...(CONSEQUENCES[fixture.id] ?? [])];
    expect(found).toEqual(rules.map((rule) => `${rule} ${fixture.file}`));
  });

  test("is silent for every rule after its fix, which leaves the harness alone", async () => {
    const { hazard, fixed } = await generateArms(fixture, newChecker);
    expect(fixed.harness).toBe(hazard.harness);
    expect(await places(fixed.source, fixed.harness)).toEqual([]);
  });
});

test.each(RULES.map(({ id }) => id))("every kind of fix that %s offers on its cases has a fixture", async (rule) => {
  const offered = new Set();
  for (const { files } of loadCases().filter((one) => one.rule === rule)) {
    for (const finding of await findings(files)) {
      if (finding.rule === rule) for (const fix of finding.fixes()) offered.add(fix.kind);
    }
  }
  // Only a fixture that one GPU can run has evidence behind it.
  const proved = fixtures.filter((fixture) => fixture.rule === rule && fixture.gpus <= 1).map(({ fix }) => fix);
  expect(offered).toEqual(new Set(proved));
  expect(offered.size).toBeGreaterThan(0);
});

describe("the shipped evidence", () => {
  test.each(each(fixtures.filter(({ gpus }) => gpus <= 1)))("confirms today's %s three times", async (_, fixture) => {
    const confirmed = { verdict: "confirmed" };
    expect(await loadEvidence([fixture], newChecker)).toMatchObject([
      { stale: false, runs: [confirmed, confirmed, confirmed] },
    ]);
  });

  test("is what the docs show", () => {
    const args = ["--import", "tsx", "scripts/evidence-docs.ts", "--check"];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: packagePath(), encoding: "utf8" });
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  });
});
