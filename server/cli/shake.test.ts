import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMAND, fencelint } from "../../test/support/command";
import { createBench, HANG } from "../../test/support/fixture-bench";
import { shakeText } from "./shake-text";

const standIns = (bench) => ["--nvcc", bench.compiler, "--cache", join(bench.root, "cache")];

test.each([
  [[], "command"],
  [["--runs", "0", "--", "true"], "--runs"],
  [["--timeout", "soon", "--", "true"], "--timeout"],
  [["--launcher", "absent-launcher", "--", "true"], "absent-launcher"],
  [["--replay", "nonsense", "--", "true"], '"nonsense" is not a replay token'],
])("%j exits 2 and names the cause", (args, cause) => {
  const { status, stdout, stderr } = fencelint(".", "shake", ...args);
  expect(status).toBe(2);
  expect(stdout + stderr).toContain(cause);
});

function start(bench, ...args) {
  const child = spawn(process.execPath, [COMMAND, "shake", ...standIns(bench), ...args], { env: bench.env });
  let stdout = "";
  child.stdout.on("data", (text) => (stdout += text));
  return { child, ended: once(child, "close").then(([status, signal]) => ({ status, signal, stdout })) };
}

test("the words after -- are the command's, and one that fails by itself has no verdict", async () => {
  const bench = createBench();
  const command = [bench.script("app", 'echo "$@"; exit 3'), "--runs", "--version"];
  const { status, stdout } = await start(bench, "--format=json", "--", ...command).ended;
  const reason = expect.stringContaining("status 3:\n--runs --version");
  expect(JSON.parse(stdout)).toMatchObject({ version: 1, verdict: "none", obstacle: "fails-by-itself", reason });
  expect(status).toBe(2);
});

test("Ctrl-C ends the whole process tree, and then the command", async () => {
  const bench = createBench();
  const { child, ended } = start(bench, "--", bench.script("app", HANG));
  await expect.poll(bench.survivors, { timeout: 60_000 }).toHaveLength(1);
  child.kill("SIGINT");
  expect(await ended).toMatchObject({ signal: "SIGINT", stdout: "" });
  await expect.poll(bench.survivors, { timeout: 10_000 }).toEqual([]);
});

test("the text names each site, its findings and the replay, and a terminal obeys nothing in it", () => {
  const [all, none] = [5, 0].map((failed) => ({ failed, runs: 5 }));
  const site = {
    call: "cuMemsetD8",
    module: "app",
    offset: "0x1f",
    delay: "hold",
    with: all,
    without: none,
    needed: true,
  };
  const finding = { rule: "r", message: "m", chain: [{ path: "a.cu", line: 9 }] };
  const sites = [
    { ...site, kernel: "fir", function: "filter", path: "a.cu", line: 7, findings: [finding] },
    { ...site, path: "a.cu", line: 8, findings: [] },
    { ...site, findings: [] },
  ].map((culprit) => ({ ...culprit, path: culprit.path && join(process.cwd(), culprit.path) }));
  const exposure = { sites, failure: "crashed", output: "a\x1b[2J", token: "hold1-00000000" };
  const runs = [{ arm: "plain" }, { arm: "shaken", failure: "crashed" }];
  const result = { verdict: "exposed", reason: "why", runs, plain: none, shaken: all, exposure };
  const text = shakeText(result, ["./app", "it's"], { sameOutput: true });
  expect(text).toMatch(/^exposed\n {2}plain +\. .*\n {2}shaken +x .*\n {2}why\n.*floating-point/);
  expect(text).toMatch(
    /^a\.cu:7\n.*launch of fir in filter: 5 of 5.*0 of 5.*\n {2}This confirms the r finding at .*:9/m,
  );
  expect(text).toMatch(/^a\.cu:8\n.*cuMemsetD8.*\n {2}No finding/m);
  expect(text).toMatch(/app\+0x1f\n.*\n.*-g/);
  expect(text).toContain("a\\x1b[2J");
  expect(text).toContain("fencelint shake --same-output --replay hold1-00000000 -- ./app 'it'\\''s'");
});
