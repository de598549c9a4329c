/** Runs the host's side of programs that were given a lock. The GPU calls do nothing: this says nothing about a GPU. */
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { applied } from "../../test/support/case-fixes";
import { checkerWith } from "../../test/support/cases";
import { compilers } from "../../test/support/compile";
import { folderWith } from "../../test/support/folders";
import { needs } from "../../test/support/tools";

const STUBS = `#include <thread>
#define __constant__
#define __global__
#define cudaMemcpyToSymbol(...) std::this_thread::yield()
struct { int x; } threadIdx;
`;
const MAIN = `int main() {
    static float data[2048];
    std::thread threads[4];
    for (int t = 0; t < 4; ++t) threads[t] = std::thread([t] { for (int i = 0; i < 200; ++i) run(data, t + i); });
    for (auto& thread : threads) thread.join();
}
`;
const symbol = (name) =>
  `__constant__ float ${name}[2048];\n__global__ void ${name}Kernel(float* o) { *o = ${name}[threadIdx.x]; }\n`;
const stage = (name) => `    cudaMemcpyToSymbol(${name}, v, sizeof(${name}));\n    ${name}Kernel<<<1, 1>>>(v);\n`;
const AGAIN = "    if (n % 4) run(v, n - 1);\n";

const PROGRAMS = {
  "recursion after the launch": `${symbol("taps")}void run(float* v, int n) {\n${stage("taps")}${AGAIN}}\n`,
  "a callback after the launch": `${symbol("taps")}void filter(float* v, void (*done)(float*)) {\n${stage("taps")}    if (done) done(v);\n}
void run(float* v, int) { filter(v, [](float* v) { filter(v, nullptr); }); }\n`,
  "two symbols in both orders": `${symbol("taps")}${symbol("gain")}void forth(float* v) {\n${stage("taps")}${stage("gain")}}
void back(float* v) {\n${stage("gain")}${stage("taps")}}\nvoid run(float* v, int n) { n % 2 ? forth(v) : back(v); }\n`,
  "a return between the copy and the launch": `${symbol("taps")}void run(float* v, int n) {
${stage("taps").replace("\n", "\n    if (n % 2) return;\n")}}\n`,
};

async function withLocks(text) {
  const fixes = (await checkerWith({ "a.cu": text })).check().findings.flatMap((finding) => finding.fixes());
  const lock = fixes.find(({ kind }) => kind === "lock");
  return lock ? withLocks(applied({ "a.cu": text }, lock)["a.cu"]) : text;
}

function outcome(text, timeout) {
  const cwd = folderWith({ "a.cpp": STUBS + text.replace(/(\w+)<<<.*?>>>/g, "(void)") + MAIN });
  const built = spawnSync(compilers["g++"], ["-std=c++17", "-pthread", "a.cpp"], { cwd, encoding: "utf8" });
  expect(built.stderr).toBe("");
  const { error, status } = spawnSync(join(cwd, "a.out"), { timeout });
  return error?.code ?? status;
}

describe.runIf(needs("g++", compilers["g++"]))("four threads", { timeout: 120_000 }, () => {
  it.each(Object.entries(PROGRAMS))("come through %s", async (_, original) => {
    const text = await withLocks(original);
    expect(text).toContain("std::mutex");
    expect(outcome(text, 30_000)).toBe(0);
  });

  it("hang on a lock that is held over the recursion", () => {
    const text = `#include <mutex>\nstd::mutex busy;\nvoid run(float* v, int n) {\n    std::lock_guard<std::mutex> lock(busy);\n${AGAIN}}\n`;
    expect(outcome(text, 500)).toBe("ETIMEDOUT");
  });
});
