/** Closes the loop on the shipped fixtures, with the real rules, fixes and compilers. */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { isBuildFile, isSource } from "../analysis/file-kinds";
import { generateArms, listFixtures, loadEvidence, runFixtures } from "../native-checks";
import { RULES } from "../rules";
import { createChecker } from "../rules/checker";
import { packagePath } from "../server/workspace/assets";
import { grammar } from "./support/grammar";
import { needs, onPath } from "./support/tools";

const fixtures = listFixtures(packagePath("fixtures"));
const each = (list) => list.map((fixture) => [fixture.id, fixture]);
const newChecker = () => createChecker(grammar);
const read = (...path) => readFileSync(join(...path), "utf8");

async function findings(files) {
  const checker = await newChecker();
  for (const [path, text] of files) checker.setFile(path, text);
  return checker.check().findings;
}

describe.each(each(fixtures))("%s", (_, fixture) => {
  const places = async (source, harness) => {
    const found = await findings([
      [fixture.file, source],
      ["harness.h", harness],
    ]);
    return [
      ...new Set(found.filter(({ severity }) => severity !== "note").map(({ rule, at }) => `${rule} ${at.file}`)),
    ];
  };

  test("is flagged by its rule alone, and the harness is not", async () => {
    const found = await places(read(fixture.folder, fixture.file), read(fixture.folder, "harness.h"));
    expect(found).toEqual([`${fixture.rule} ${fixture.file}`]);
  });

  test("is silent for every rule after its fix, which leaves the harness alone", async () => {
    const { hazard, fixed } = await generateArms(fixture, newChecker);
    expect(fixed.harness).toBe(hazard.harness);
    expect(await places(fixed.source, fixed.harness)).toEqual([]);
  });
});

test.each(RULES.map(({ id }) => id))("every kind of fix that %s offers on its cases has a fixture", async (rule) => {
  const cases = packagePath("rules", rule, "cases");
  const offered = new Set();
  for (const name of readdirSync(cases)) {
    const inside = statSync(join(cases, name)).isDirectory()
      ? readdirSync(join(cases, name), { recursive: true })
      : [""];
    const paths = inside.map((path) => join(name, path)).filter((path) => isSource(path) || isBuildFile(path));
    for (const finding of await findings(paths.map((path) => [path, read(cases, path)]))) {
      if (finding.rule === rule) for (const fix of finding.fixes()) offered.add(fix.kind);
    }
  }
  // Only a fixture that one GPU can run has evidence behind it.
  const proved = fixtures.filter((fixture) => fixture.rule === rule && fixture.gpus <= 1).map(({ fix }) => fix);
  expect(offered).toEqual(new Set(proved));
  expect(offered.size).toBeGreaterThan(0);
});

describe("with real compilers", () => {
  const cache = mkdtempSync(join(tmpdir(), "fencelint-fixtures-"));
  afterAll(() => rmSync(cache, { recursive: true, force: true }));
  const run = async (fixture) => (await runFixtures([fixture], { createChecker: newChecker, cache }))[0];

  describe.runIf(needs("nvcc", onPath("nvcc")))("nvcc", () => {
    test.each(each(fixtures.filter(({ gpus }) => gpus > 0)))("compiles both arms of %s", async (_, fixture) => {
      const { verdict, reason } = await run(fixture);
      expect(`${verdict}: ${reason}`).toMatch(/^(confirmed|not-run: compiled, not run)/);
    });
  });

  describe.runIf(needs("c++", onPath("c++")))("c++", () => {
    test("confirms the host-only fixture, and its control is right", async () => {
      const result = await run(fixtures.find(({ gpus }) => gpus === 0));
      expect(result.verdict, result.reason).toBe("confirmed");
      expect(result.control).toMatchObject({ wrong: 0, trials: 30 });
    });
  });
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
