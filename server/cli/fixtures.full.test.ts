import { join } from "node:path";
import { expect, test } from "vitest";
import { readRecordings } from "../../native-checks";
import { fencelint } from "../../test/support/command";
import { COMPILE_CACHE } from "../../test/support/compile";
import { createBench } from "../../test/support/fixture-bench";
import { needs, onPath } from "../../test/support/tools";

test.runIf(needs("c++", onPath("c++")))("run prints JSON and records the run", () => {
  const { root } = createBench();
  const flags = ["--format=json", "--trials=20", "--record=evidence.json", `--cache=${COMPILE_CACHE}`];
  const { status, stdout } = fencelint(root, "fixtures", "run", "lock-per-variant-host", ...flags);
  const outcome = { verdict: "confirmed", hazard: { trials: 20 }, fixed: { wrong: 0, trials: 20 } };
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, fixtures: [{ rule: "duplicated-static", ...outcome }] });
  expect(readRecordings(join(root, "evidence.json"))).toMatchObject([{ device: "CPU", runs: [outcome] }]);
  expect(status).toBe(0);
});
