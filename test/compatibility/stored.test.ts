/**
 * What users stored with the release d03818a still opens. That release wrote stored/baseline.json, for the inputs in
 * stored/reported.json; stored/evidence.json is a part of the one that it shipped. Never write them again.
 */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, relative } from "node:path";
import { describe, expect, it } from "vitest";
import { readRecordings } from "../../native-checks";
import { packagePath } from "../../server/workspace/assets";
import { readBaseline } from "../../server/workspace/baseline-file";
import { isFailure, sitesOf } from "../../server/workspace/report";
import { Workspace } from "../../server/workspace/workspace";
import { loadCases } from "../support/cases";
import { projectWith } from "../support/folders";
import { unrecordedWait } from "../support/hazards";

const storedPath = (name) => packagePath("test", "compatibility", "stored", name);
const stored = (name) => readFileSync(storedPath(name), "utf8");
const placeIn = (root, { path, start }) => `${relative(root, path).replaceAll("\\", "/")}:${start.line + 1}`;

async function check(files, options, request) {
  const root = projectWith(files);
  const workspace = await Workspace.open(root, { once: true, ...options });
  expect(workspace.setupErrors()).toEqual([]);
  return { root, ...workspace.check(request) };
}

describe("a baseline", () => {
  const baseline = JSON.parse(stored("baseline.json"));
  const cases = new Map(loadCases().map(({ id, files }) => [`cases/${id}`, files]));
  const hashOf = (files) =>
    createHash("md5")
      .update(JSON.stringify(Object.entries(files).sort()))
      .digest("hex");

  /** An input's files, unless it is a case or a fixture that has since been changed or removed. */
  function filesOf({ id, hash, files }) {
    if (files) return files;
    const isFixture = id.startsWith("fixtures/") && existsSync(packagePath(id));
    const today = isFixture ? { [basename(id)]: readFileSync(packagePath(id), "utf8") } : cases.get(id);
    if (!today || !hashOf(today).startsWith(hash)) return undefined;
    return isFixture ? { ...today, "harness.h": readFileSync(packagePath("fixtures", "harness.h"), "utf8") } : today;
  }

  const reported = JSON.parse(stored("reported.json"));
  const inputs = reported.map((input) => ({ ...input, files: filesOf(input) })).filter(({ files }) => files);

  it("opens whole, and most of its inputs are still there", () => {
    expect(readBaseline(storedPath("baseline.json")).value).toEqual(baseline.findings);
    expect(inputs.length).toBeGreaterThan(reported.length / 2);
  });

  it.each(inputs.map((input) => [input.id, input]))("goes on hiding %s", async (id, { files, places }) => {
    const findings = baseline.findings
      .filter(({ path }) => path.startsWith(`${id}/`))
      .map((entry) => ({ ...entry, path: entry.path.slice(id.length + 1) }));
    const { root, problems, stale } = await check(
      { ...files, "known.json": { ...baseline, findings } },
      { baseline: "known.json" },
      { rules: [...new Set(findings.map(({ rule }) => rule))] },
    );
    const shown = problems.flatMap((problem) =>
      sitesOf(problem).map(({ place }) => `${problem.rule} ${placeIn(root, place)}`),
    );
    expect(shown.filter((place) => places.includes(place))).toEqual([]);
    // A finding may be withdrawn, or be new. Both at once is one that has moved from under its entry.
    const moved = stale === 0 ? [] : problems.filter(isFailure).map((problem) => problem.identity());
    expect(moved, `the unused entry is among ${JSON.stringify(findings)}`).toEqual([]);
  });
});

it("a configuration with every key opens, and is obeyed", async () => {
  const hazard = `#if USE_CUDA && API_LEVEL == 3\n${unrecordedWait("follow")}#endif\n`;
  const { root, problems, skipped } = await check({
    "fencelint.json": stored("config.jsonc"),
    "known.json": { version: 1, findings: [] },
    "out/compile_commands.json": [],
    ...Object.fromEntries(["src/a.cu", "samples/a.cu", "vendor/a.cu", "a.generated.cu"].map((path) => [path, hazard])),
    "src/opencl.cu": hazard.replace("USE_CUDA", "USE_OPENCL"),
  });
  expect(skipped).toEqual([]);
  expect(
    problems
      .filter(({ rule }) => rule === "unrecorded-event")
      .map(({ place, severity }) => `${severity} ${placeIn(root, place)}`),
  ).toEqual(["note samples/a.cu:8", "warning src/a.cu:8"]);
});

it("fixture evidence opens whole", () => {
  expect(readRecordings(storedPath("evidence.json"))).toEqual(JSON.parse(stored("evidence.json")).fixtures);
});
