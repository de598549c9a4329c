import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answers, createBench, expectAllEnded, HANG, toyChecker } from "../test/support/fixture-bench";

describe("a run", () => {
  test("starts each arm once, interleaves the trials and reports progress", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    const stages = [];
    const [result] = await bench.run({ onProgress: (step) => stages.push(step.trial?.arm ?? step.stage) });
    expect(result).toMatchObject({
      id: "toy/a",
      verdict: "confirmed",
      hazard: { wrong: 8, trials: 8, milliseconds: 1.5 },
      fixed: { wrong: 0, trials: 8, milliseconds: 1.5 },
      device: "Stand-in",
      cuda: "12.8",
    });
    expect(stages).toEqual(["building", "built", "running", ...Array(8).fill(["hazard", "fixed"]).flat(), "done"]);
    expect(bench.lines("pids")).toHaveLength(2);
    expect(bench.lines("compiled").at(-1)).toContain("code=sm_86");
  });

  test("asks the hazard program for the control", async () => {
    const bench = createBench();
    const hazard = answers('$([ "$request" = control ] && echo 0 || echo 1)');
    bench.fixture("a.cpp", { hazard, fields: "// control: one variant\n" });
    expect(await bench.run()).toMatchObject([{ verdict: "confirmed", control: { wrong: 0, trials: 8 } }]);
  });

  test("links the libraries that a fixture names, and does not run it where one is missing", async () => {
    const bench = createBench();
    bench.fixture("a.cu", { fields: "// libraries: cuBLAS\n" });
    bench.fixture("b.cu");
    const nvcc = bench.script("bare", `case "$*" in *-lcublas*) exit 1 ;; esac; exec "$BENCH/toolkit/bin/nvcc" "$@"`);
    expect(await bench.run({ nvcc })).toMatchObject([
      { verdict: "not-run", reason: expect.stringContaining("it needs cuBLAS") },
      { verdict: "confirmed" },
    ]);
    expect(await bench.run()).toMatchObject([{ verdict: "confirmed" }, { verdict: "confirmed" }]);
    expect(bench.lines("compiled").findLast((line) => line.includes("toy/a.cu"))).toContain("-lcublas");
  });

  test("builds again only what changed", async () => {
    const bench = createBench();
    bench.fixture("a.cpp");
    await bench.run();
    await bench.run();
    expect(bench.lines("compiled")).toHaveLength(2);
    bench.write("fixtures/harness.h", "// changed\n");
    await bench.run();
    expect(bench.lines("compiled")).toHaveLength(4);
  });

  test("shares its cache with another run at the same time", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    bench.fixture("b.cu", { hazard: answers(0) });
    const slow = bench.script("slow", `"$BENCH/toolkit/bin/nvcc" "$@"; sleep 0.2`);
    const runs = await Promise.all([bench.run({ nvcc: slow }), bench.run({ nvcc: slow })]);
    for (const results of runs) expect(results.map(({ verdict }) => verdict)).toEqual(["confirmed", "not-reproduced"]);
    expect(readdirSync(join(bench.root, "cache")).filter((name) => name.startsWith("build-"))).toEqual([]);
  });

  test("blames the fix when there is none", async () => {
    const bench = createBench();
    bench.fixture("a.cpp");
    const results = await bench.run({ createChecker: () => toyChecker({ severity: "note" }) });
    expect(results).toMatchObject([{ verdict: "fix-failed", reason: "toy does not flag the fixture" }]);
  });
});

describe.each([
  ["hazard", "not-reproduced", 3],
  ["fixed", "fix-failed", 0],
])("a %s arm that", (arm, verdict, wrong) => {
  const first = `read request; echo "trial 1: ${wrong} wrong in 1 ms"; read request`;
  test.each([
    ["hangs", `${first}; ${HANG}`, /timed out after 2 s/],
    ["hangs and ignores SIGTERM", `trap '' TERM; ${first}; ${HANG}`, /timed out/],
    ["hangs after its last trial", `${answers(wrong)}; ${HANG}`, /timed out/],
    ["crashes", `${first}; echo oops >&2; kill -SEGV $$`, /crashed with SIGSEGV:\noops/],
    ["crashes and leaves a child", `sleep 600 & echo $! >> "$BENCH/pids"; exit 3`, /exited with status 3/],
    [
      "leaves a child in another process group",
      `bash -c 'set -m; sleep 600 & echo $! >> "$BENCH/pids"'; exit 3`,
      /status 3/,
    ],
    ["crashes after its last trial", `${answers(wrong)}; exit 1`, /exited with status 1/],
    ["ends early", first, /ended before its trials did/],
    ["floods its output", "yes", /flooded its output/],
    ["floods its errors, with no line end", "cat /dev/zero >&2", /flooded its output/],
    ["floods answers", `n=0; while :; do n=$((n+1)); echo "trial $n: ${wrong} wrong in 1 ms"; done`, /not asked for/],
  ])("%s is never confirmed, and spoils nothing else", async (_, body, reason) => {
    const bench = createBench();
    bench.fixture("a.cpp", { [arm]: body });
    const timeouts = reason.source.startsWith("timed") ? { trial: 2000 } : {};
    bench.fixture("b.cpp");
    const [broken, next] = await bench.run({ timeouts });
    expect(broken).toMatchObject({ verdict, reason: expect.stringMatching(reason) });
    expect(broken.reason.length).toBeLessThan(2200);
    expect(next.verdict).toBe("confirmed");
    await expectAllEnded(bench);
  });
});

describe("a broken compiler", () => {
  const afterVersion = (body) => `[ "$1" = --version ] && exit; ${body}`;
  test.each([
    ["fails", afterVersion("printf 'a.cu(3): \\033error\\007' >&2; exit 2"), /status 2:\na\.cu\(3\): error$/],
    ["fails half way", afterVersion("echo half > program; exit 1"), /status 1/],
    ["writes nothing", "exit 0", /wrote no program/],
    ["cannot tell its version", "exit 9", /--version exited with status 9/],
    ["floods", afterVersion("yes"), /flooded/],
  ])("that %s gives build-failed and caches nothing", async (_, body, reason) => {
    const bench = createBench();
    bench.fixture("a.cu");
    bench.fixture("b.cpp");
    const broken = bench.script("broken", body);
    bench.write("cache/.keep", "");
    const failed = { verdict: "build-failed", reason: expect.stringMatching(reason) };
    expect(await bench.run({ nvcc: broken, cxx: broken })).toMatchObject([failed, failed]);
    expect(readdirSync(join(bench.root, "cache"))).toEqual([".keep"]);
  });

  test("that hangs is ended with its children", async () => {
    const bench = createBench();
    bench.fixture("a.cpp");
    const results = await bench.run({ cxx: bench.script("broken", HANG), timeouts: { build: 2000 } });
    expect(results).toMatchObject([{ verdict: "build-failed", reason: expect.stringContaining("timed out") }]);
    await expectAllEnded(bench);
  });

  test("whose output cannot be started is not confirmed", async () => {
    const bench = createBench();
    bench.fixture("a.cpp");
    const [result] = await bench.run({ cxx: bench.script("broken", afterVersion("echo text > program")) });
    expect(result).toMatchObject({
      verdict: "not-reproduced",
      reason: expect.stringContaining("could not be started"),
    });
  });
});

describe("cancelling", () => {
  const cancelled = { verdict: "not-run", reason: "the run was cancelled" };

  test.each(["trial", "build"])("during a %s ends every process and runs nothing more", async (stage) => {
    const bench = createBench();
    bench.fixture("a.cpp", { fixed: `${HANG.replace("; wait", "")}; echo > "$BENCH/stuck"; wait` });
    bench.fixture("b.cpp");
    const stuck = bench.script("stuck-compiler", `${HANG.replace("; wait", "")}; echo > "$BENCH/stuck"; wait`);
    const controller = new AbortController();
    const results = bench.run({ signal: controller.signal, ...(stage === "build" && { cxx: stuck }) });
    await expect.poll(() => bench.lines("stuck"), { timeout: 60_000 }).not.toEqual([]);
    controller.abort();
    expect(await results).toMatchObject([cancelled, { ...cancelled, trials: [] }]);
    await expectAllEnded(bench);
  });

  test("beforehand starts nothing", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    expect(await bench.run({ signal: AbortSignal.abort() })).toMatchObject([cancelled]);
    expect(bench.lines("compiled")).toEqual([]);
  });
});

describe("what is missing", () => {
  test("no compiler: says what to install", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    bench.fixture("b.cpp");
    expect(await bench.run({ nvcc: "", cxx: "", env: { PATH: bench.root } })).toMatchObject([
      { verdict: "not-run", reason: expect.stringContaining("install the CUDA Toolkit") },
      { verdict: "not-run", reason: expect.stringContaining("install g++") },
    ]);
  });

  test.each([
    ["no gpu: no NVIDIA driver is installed", "", "no GPU was found (no NVIDIA driver is installed)"],
    ["gpu: sm_86 [ ] One", "// gpus: 2\n", "it needs 2 GPUs, and found 1"],
    ["gpu: sm_86 [ a ] One", "// needs: a, b\n", "it needs the device attribute b, which One lacks"],
    ["gpu: sm_86 [ a ] One\ngpu: sm_90 [ ] Two", "// needs: a\n// gpus: 2\n", "attribute a, which Two lacks"],
    ["gpu: sm_86 [ exclusive ] One", "", "One is in exclusive compute mode"],
  ])("%j compiles both arms and says why they did not run", async (probe, fields, reason) => {
    const bench = createBench();
    bench.write("probe", `${probe}\n`);
    bench.fixture("a.cu", { fields });
    const [result] = await bench.run();
    expect(result).toMatchObject({ verdict: "not-run", reason: expect.stringContaining(reason), trials: [] });
    expect(result.device).toBeUndefined();
    expect(bench.lines("compiled").filter((line) => line.includes("toy/a.cu"))).toHaveLength(2);
  });

  test("a cache that cannot be made is named", async () => {
    const bench = createBench();
    bench.fixture("a.cpp");
    const cache = bench.write("a-file", "");
    expect(await bench.run({ cache })).toMatchObject([
      { verdict: "build-failed", reason: expect.stringContaining(cache) },
    ]);
  });
});
