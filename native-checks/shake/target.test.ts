import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { createBench, HANG } from "../../test/support/fixture-bench";
import { createContext } from "../context";
import { shake } from "./shake";
import { openTarget } from "./target";

const PLAN = { kind: "hold", seed: 1, budget: 0, rules: [] };

function setting(bench, body, args = [], more = {}) {
  const command = [bench.script("command", body), ...args];
  const tools = { nvcc: bench.compiler, cache: join(bench.root, "cache"), env: bench.env };
  return createContext({ ...tools, packageRoot: packagePath(), command, ...more });
}

test.each([[[]], [["env", "-u", "FENCELINT_SHAKE"]]])(
  "through %j, only a run with a plan has the library",
  async (launcher) => {
    const bench = createBench();
    const body = 'echo "$1 ${CUDA_INJECTION64_PATH:+loaded}"; [ -z "$FENCELINT_SHAKE" ] || cat "$FENCELINT_SHAKE/plan"';
    const target = await openTarget(setting(bench, body, ["$(false); *"], { launcher }));
    expect((await target.run(undefined, Infinity)).printed).toBe("$(false); * \n");
    expect((await target.run(PLAN, Infinity)).printed).toBe("$(false); * loaded\nhold 1 0 1\n");
    expect(readdirSync(join(bench.root, "cache"))).toHaveLength(1);
  },
);

test("a command may print any amount, and every byte counts", async () => {
  const bench = createBench();
  const target = await openTarget(setting(bench, 'head -c 3000000 /dev/zero; cat "$BENCH/byte"; echo end'));
  const runs = [];
  for (const byte of [0xfe, 0xff]) {
    bench.write("byte", Buffer.from([byte]));
    runs.push(await target.run(undefined, Infinity));
  }
  expect(runs[0]).toMatchObject({ failure: undefined, output: expect.stringMatching(/^[^]{1,2000}$/) });
  expect(runs[0].output).toMatch(/end\n$/);
  expect(runs[0].digest).not.toBe(runs[1].digest);
});

test("a timeout ends the whole process tree", async () => {
  const bench = createBench();
  const target = await openTarget(setting(bench, HANG));
  expect((await target.run(PLAN, 500)).failure).toBe("timed out after 0.5 s");
  await expect.poll(bench.survivors, { timeout: 10_000 }).toEqual([]);
});

test("a profiler that is already injected is left alone", async () => {
  const bench = createBench();
  const env = { ...bench.env, CUDA_INJECTION64_PATH: "/tool.so" };
  expect(await shake(setting(bench, "", [], { env }))).toMatchObject({ verdict: "none", obstacle: "other-profiler" });
});
