import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { COMMAND } from "../../test/support/command";
import { createBench, HANG } from "../../test/support/fixture-bench";
import { packagePath } from "../workspace/assets";
import { resultText } from "./fixtures-text";

const HOST = "lock-per-variant-host";

function start(args, bench = createBench(), env = {}) {
  const child = spawn(process.execPath, [COMMAND, "fixtures", ...args], {
    cwd: packagePath(),
    env: { ...bench.env, XDG_CACHE_HOME: bench.root, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (text) => (output[name] += text));
  return { child, ended: once(child, "close").then(([status, signal]) => ({ status, signal, ...output })) };
}

const fixtures = (...args) => start(...args).ended;

test("list prints text and JSON", async () => {
  expect((await fixtures(["list", "histogram-across-gpus"])).stdout).toContain("2 GPUs with concurrentManagedAccess");
  expect(JSON.parse((await fixtures(["list", "duplicated-static", "--format", "json"])).stdout)).toMatchObject({
    version: 1,
    fixtures: [
      { rule: "duplicated-static", gpus: 1 },
      { id: `duplicated-static/${HOST}`, gpus: 0 },
    ],
  });
});

test("show prints the whole fixture as a diff against its fix", async () => {
  const { stdout } = await fixtures(["show", "block-hand-off"]);
  expect(stdout).toMatch(/^ \/\/ One block hands[^]*^-.*thread_scope_block.*\n\+.*thread_scope_device[^]*^ int main/m);
});

test.each([
  [["run", "nothing"], '"nothing"'],
  [["run", "--trials", "0"], "--trials"],
  [["run", "--format", "xml"], "xml"],
  [["run", "--nvcc", "absent-nvcc"], "absent-nvcc"],
  [["run", "--launcher", "absent-launcher --gpus=1"], "absent-launcher"],
  [["run", "--launcher", "env 'a"], "quote"],
  [["run", "--record", "package.json"], "package.json is not a fencelint evidence file"],
  [["run", "--record", "absent-folder/evidence.json"], "absent-folder"],
])("%j exits 2 and names the cause", async (args, cause) => {
  const { status, stdout, stderr } = await fixtures(args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toContain(cause);
  expect(stderr).not.toContain("internal error");
});

test("with no nvcc it says what to install, and exits 0", async () => {
  const bench = createBench();
  const { status, stdout } = await fixtures(["run", "two-streams"], bench, { PATH: bench.root });
  expect(stdout).toMatch(/two-streams: not-run\n.*install the CUDA Toolkit[^]*1 fixture: 1 not-run/);
  expect(status).toBe(0);
});

test("a failed build exits 1", async () => {
  const bench = createBench();
  const { status, stdout } = await fixtures(["run", HOST, "--cxx", bench.script("broken", "exit 1")], bench);
  expect(stdout).toContain("build-failed");
  expect(status).toBe(1);
});

test.each(["SIGINT", "SIGTERM"])("%s ends the compiler and then the command", async (signal) => {
  const bench = createBench();
  const { child, ended } = start(["run", HOST, "--cxx", bench.script("stuck", HANG)], bench);
  await expect.poll(bench.survivors, { timeout: 60_000 }).toHaveLength(1);
  child.kill(signal);
  expect(await ended).toMatchObject({ signal, stdout: "" });
  await expect.poll(bench.survivors, { timeout: 10_000 }).toEqual([]);
});

test("a result plots each trial, and a terminal obeys nothing in it", () => {
  const trials = [1, 0, 5].flatMap((wrongValues) => [
    { arm: "hazard", wrongValues },
    { arm: "fixed", wrongValues: 0 },
  ]);
  const tally = (wrong) => ({ wrong, trials: 3, milliseconds: 1.5 });
  const result = { id: "r/a", verdict: "not-reproduced", reason: "a\x1b[2J\nb", hazard: tally(2), fixed: tally(0) };
  expect(resultText({ ...result, trials }).split("\n")).toEqual([
    "r/a: not-reproduced",
    "  hazard  x.x  2/3 wrong  1.50 ms a trial",
    "  fixed   ...  0/3 wrong  1.50 ms a trial",
    "  a\\x1b[2J",
    "  b",
    "",
  ]);
});
