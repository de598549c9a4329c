import { describe, expect, test } from "vitest";
import { shake } from "./shake";

const siteAt = (line, more = {}) => ({
  call: "cuLaunchKernel",
  kernel: `k${line}`,
  function: "step",
  module: "/app",
  offset: `0x${line}`,
  path: "/src/a.cu",
  line,
  ...more,
});
const lines = (line) => [{ path: "/src/a.cu", line, endLine: line }];
const FAILED = { failure: "exited with status 1", output: "wrong sum" };

/** Shakes a command whose runs `script` decides. It is told which of the sites, numbered from 1, are delayed. */
async function scripted(script, { count = 8, site = siteAt, missingGpu, ...options } = {}) {
  const calls = [];
  const ids = Array.from({ length: count }, (_, index) => index + 1);
  const target = {
    async run(plan, timeout) {
      const delayed = new Set(plan?.rules.map(({ stack }) => Number(stack)));
      const call = { plan, timeout, delayed, number: calls.length };
      calls.push(call);
      const stacks = ids.map((id) => ({ id: String(id), work: true, calls: 10, delayed: delayed.has(id) }));
      const trace = { stacks: plan ? stacks : [] };
      const result = script(call) || {};
      const printed = result.printed ?? "same\n";
      return {
        milliseconds: 100,
        output: "",
        printed,
        digest: printed,
        ...result,
        trace: { ...trace, ...result.trace },
      };
    },
    locate: async (stacks) => stacks.map(({ id }) => site(Number(id))),
    missingGpu: async () => missingGpu,
  };
  return { ...(await shake({ command: ["app"], env: {}, ...options }, async () => target)), calls };
}

const needs =
  (...sites) =>
  ({ delayed }) =>
    sites.every((site) => delayed.has(site)) && FAILED;
const culprits = ({ exposure }) => exposure.sites.map(({ line }) => line).sort((a, b) => a - b);

/** A fixed sequence of numbers from 0 up to 1. */
function dice(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

describe("the verdict", () => {
  test("is exposed as soon as alternating runs differ significantly", async () => {
    const stages = new Set();
    const result = await scripted(needs(3), { onProgress: ({ stage }) => stages.add(stage) });
    expect(result).toMatchObject({ verdict: "exposed", plain: { failed: 0, runs: 7 }, shaken: { failed: 7, runs: 7 } });
    expect(result.runs.map(({ arm }) => arm)).toEqual(Array(7).fill(["plain", "shaken"]).flat());
    expect([...stages]).toEqual(["running", "surveying", "narrowing"]);
  });

  test("is not-exposed after all runs pass, and says that this is no proof", async () => {
    const result = await scripted(() => false, { runs: 12 });
    expect(result).toMatchObject({ verdict: "not-exposed", shaken: { failed: 0, runs: 12 }, sitesDelayed: 8 });
    expect(result.reason).toMatch(/8 of 8 call sites delayed.*no proof/);
  });

  test("keeps the one seed that fails", async () => {
    const result = await scripted(({ plan, delayed }) => plan?.seed === 4 && delayed.has(2) && FAILED);
    expect(result).toMatchObject({ verdict: "exposed", exposure: { sites: [{ line: 2, delay: "pause" }] } });
  });

  test.each([
    ["is quick", {}, {}, true],
    ["is slow", { milliseconds: 5000 }, {}, false],
    ["fails", FAILED, {}, false],
    ["is turned off", {}, { CUDA_MODULE_LOADING: "LAZY" }, false],
  ])("says whether kernels were loaded lazily, when eager loading %s", async (_, outcome, env, eager) => {
    const { verdict, reason, calls } = await scripted(({ plan }) => plan?.eager && outcome, { env });
    expect([verdict, calls.at(-1).plan.eager, reason.includes("lazily")]).toEqual(["not-exposed", eager, !eager]);
  });

  const isSurvey = ({ plan }) => plan?.rules.length === 0;
  const noStacks = { trace: { stacks: [] } };
  test.each([
    ["not-significant", ({ number }) => number === 3 && FAILED, /1 of 20 shaken[^]*wrong sum/],
    ["fails-by-itself", () => FAILED, /with no delays[^]*wrong sum/],
    ["fails-by-itself", ({ plan, number }) => (plan ? number > 2 : number > 8) && FAILED, /with no delays/],
    ["fails-without-delay", ({ plan }) => plan && FAILED, /library loaded/],
    ["fails-without-delay", ({ number }) => number === 1 && FAILED, /library loaded/],
    ["no-cuda-call", () => noStacks, /no CUDA launch/],
    ["other-profiler", (call) => isSurvey(call) && { trace: { taken: "busy" } }, /another profiler/],
    ["cannot-start", () => ({ trace: { stacks: [], error: "CUPTI is too old" } }), /too old/],
    ["cannot-start", () => ({ failure: "could not be started (ENOENT)" }), /ENOENT/],
  ])("is none for %s (%#)", async (obstacle, script, reason) => {
    expect(await scripted(script)).toMatchObject({ verdict: "none", obstacle, reason: expect.stringMatching(reason) });
  });

  test("is none if no stream could be held", async () => {
    const trace = { stacks: [{ id: "1", work: true, calls: 1 }], error: "holding a stream failed" };
    const result = await scripted(({ plan }) => plan?.kind === "hold" && { trace });
    expect(result).toMatchObject({ verdict: "none", reason: "holding a stream failed" });
  });

  test("blames a missing GPU for a command that fails, and only then", async () => {
    const missingGpu = "no GPU was found";
    expect(await scripted(() => FAILED, { missingGpu })).toMatchObject({ obstacle: "no-gpu" });
    expect(await scripted(needs(1), { missingGpu })).toMatchObject({ verdict: "exposed" });
  });

  test("counts other output only when asked to, and only if plain runs agree", async () => {
    const script = ({ delayed }) => delayed.has(5) && { printed: "same\nmore\n" };
    expect(await scripted(script)).toMatchObject({ verdict: "not-exposed" });
    const { exposure } = await scripted(script, { sameOutput: true });
    expect(exposure).toMatchObject({ sites: [{ line: 5 }], output: expect.stringMatching(/line 2 is: +more/) });
    const varying = await scripted(({ number }) => ({ printed: `${number}` }), { sameOutput: true });
    expect(varying).toMatchObject({ verdict: "none", obstacle: "varies-by-itself" });
  });

  test("counts a timeout that exceeds the delays, and goes away when they have no length", async () => {
    const hung = { failure: "timed out after 7 s" };
    const result = await scripted(({ plan, delayed }) => delayed.has(4) && !plan.zeroLength && hung, { timeout: 5 });
    expect(result).toMatchObject({ verdict: "exposed", exposure: { ...hung, sites: [{ line: 4 }] } });
    const { plan, timeout } = result.calls[3];
    expect(timeout).toBeGreaterThan(5000 + plan.budget / 1000);
    expect(await scripted(({ delayed }) => delayed.size > 0 && hung)).toMatchObject({
      obstacle: "fails-without-delay",
    });
  });

  test("is none if cancelled, unless it had been reached", async () => {
    const cancelledAt = (last) => {
      const controller = new AbortController();
      const script = (call) => (call.number === last ? (controller.abort(), FAILED) : needs(1)(call));
      return scripted(script, { signal: controller.signal });
    };
    expect(await cancelledAt(5)).toMatchObject({ verdict: "none", obstacle: "cancelled", shaken: { runs: 1 } });
    expect(await cancelledAt(17)).toMatchObject({ verdict: "exposed", reason: expect.stringMatching(/cancelled/) });
  });
});

describe("the place", () => {
  test("is one site among many, found in few runs, with its counts and output", async () => {
    const result = await scripted(needs(77), { count: 200 });
    const counts = { with: { failed: 5, runs: 5 }, without: { failed: 0, runs: 5 }, needed: true };
    expect(result.exposure).toMatchObject({ sites: [{ ...siteAt(77), ...counts, findings: [] }], ...FAILED });
    expect(result.calls.length).toBeLessThan(45);
  });

  test("is both sites where one is not enough", async () => {
    const result = await scripted(needs(2, 13), { count: 16 });
    expect(culprits(result)).toEqual([2, 13]);
    expect(result.exposure.sites.map(({ needed }) => needed)).toEqual([true, true]);
  });

  test("is found although the failure is not certain", async () => {
    const found = [];
    for (let seed = 1; seed <= 30; seed++) {
      const roll = dice(seed * 7919);
      const result = await scripted((call) => roll() < 0.7 && needs(11)(call), { count: 30, runs: 40 });
      found.push(culprits(result));
    }
    for (const sites of found) expect(sites).toContain(11);
    expect(found.filter((sites) => sites.length === 1).length).toBeGreaterThan(26);
  });

  test("is the site in a finding's chain, where several would do", async () => {
    const [near, far] = [2, 40].map((line) => ({ rule: "r", message: "m", chain: lines(line) }));
    const script = ({ delayed }) => [1, 2, 3].some((site) => delayed.has(site)) && FAILED;
    expect(culprits(await scripted(script))).toEqual([3]);
    const { exposure } = await scripted(script, { findings: async () => [near, far] });
    expect(exposure.sites).toMatchObject([{ line: 2, needed: true, findings: [near] }]);
  });

  test("is looked for first where the caller says, and then everywhere", async () => {
    const result = await scripted(needs(6), { first: lines(2) });
    expect([...result.calls[3].delayed]).toEqual([2]);
    expect(culprits(result)).toEqual([6]);
  });
});

test("a token finds its site after a rebuild, and a replay that reaches none has no verdict", async () => {
  const replay = (await scripted(needs(3))).exposure.token;
  const moved = (id) => siteAt(id, { line: id + 9, offset: "0x0", function: "ns::step<int>" });
  expect(culprits(await scripted(needs(3), { replay, site: moved }))).toEqual([12]);
  expect(await scripted(needs(4), { replay, site: moved })).toMatchObject({ verdict: "not-exposed", sitesDelayed: 1 });
  const renamed = (id) => siteAt(id, { function: "other" });
  expect(await scripted(needs(3), { replay, site: renamed })).toMatchObject({ obstacle: "replay-not-reached" });
  expect(await scripted(needs(3), { replay: "x" })).toMatchObject({ reason: expect.stringContaining("not a replay") });
});
