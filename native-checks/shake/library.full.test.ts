import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { COMPILE_CACHE } from "../../test/support/compile";
import { createBench } from "../../test/support/fixture-bench";
import { needs, onPath } from "../../test/support/tools";
import { build } from "../build";
import { readSource } from "../catalog";
import { createContext } from "../context";
import { findNvcc, libraryFlags } from "../toolchain";
import { locate } from "./sites";
import { buildLibrary } from "./target";
import { readTrace, writePlan } from "./trace";

/** Uses the library's stacks, plan and log, with no driver. It prints each delay that is due. */
const CALLER = `#include "stacks.h"
static shake::Plan* plan;
static shake::Stacks* stacks;
#line 1 "/usr/include/vendor.h"
__attribute__((noipa)) void cudaLaunchAnything(const char* kernel) {
    static const shake::Call call{"cuLaunchKernel", [](const void*) { return CU_STREAM_LEGACY; }, true};
    shake::Stack& stack = stacks->current(call, kernel);
    const uint64_t number = ++stack.calls;
    if (const auto length = stack.rule ? plan->due(*stack.rule, number) : std::nullopt) printf("%ld\\n", *length);
}
#line 50 "/src/caller.cpp"
__attribute__((noipa)) void endsInLaunch() { cudaLaunchAnything("last"); }
__attribute__((noipa)) void endsInThat() { endsInLaunch(); }
int main(int, char** arguments) {
    shake::Log log(arguments[1]);
    stacks = new shake::Stacks(log, *(plan = new shake::Plan(arguments[1])));
    for (int turn = 0; turn < 1000; ++turn) {
#line 100
        cudaLaunchAnything("_Z5scaleIfEvPT_");
        cudaLaunchAnything("_Z5scaleIfEvPT_");
        cudaLaunchAnything(turn % 2 ? "odd" : "even");
        endsInThat();
    }
}`;

describe.runIf(needs("nvcc", onPath("nvcc")))("the library", () => {
  const context = createContext({ cache: COMPILE_CACHE });

  test("builds, finds CUPTI when it is loaded, and exports what the driver calls", async () => {
    const library = await buildLibrary(packagePath(), await findNvcc(context), context);
    expect(String(execFileSync("nm", ["--dynamic", library]))).toContain(" T InitializeInjection\n");
    expect(String(execFileSync("ldd", ["-r", library]))).toMatch(/^(?![^]*(undefined|not found))[^]*libcupti.* => \//);
  });

  test("tells call sites apart, names their lines, and delays by the seed and within the budget", async () => {
    const compiler = await findNvcc(context);
    const folder = packagePath("native-checks/shake/library");
    const headers = readdirSync(folder).map((name) => [name, readSource(folder, name)]);
    const flags = ["-g", "-cudart=none", ...(await libraryFlags(compiler, "CUPTI", context))];
    const files = [["caller.cpp", CALLER], ...headers];
    const program = await build({ subject: "a caller", compiler, files, flags }, context);
    const run = (plan) => {
      const root = createBench().root;
      writePlan(root, { kind: "pause", seed: 1, budget: 1e6, rules: [], ...plan });
      const delays = String(execFileSync(program, [root]))
        .split("\n")
        .slice(0, -1)
        .map(Number);
      return { delays, total: delays.reduce((sum, length) => sum + length, 0), ...readTrace(root) };
    };

    const { stacks } = run({});
    expect(await locate(stacks, context)).toMatchObject([
      { kernel: "scale<float>", function: "main", path: "/src/caller.cpp", line: 100 },
      { kernel: "scale<float>", line: 101 },
      { kernel: "even", line: 102 },
      { kernel: "last", function: "endsInLaunch", line: 50 },
      { kernel: "odd", line: 102 },
    ]);

    const rule = { stack: stacks[1].id, chance: 0.25, meanLength: 100, allowance: 1e6 };
    const { delays } = run({ rules: [rule] });
    expect(delays.length).toBeGreaterThan(200);
    expect(delays.length).toBeLessThan(300);
    expect(run({ rules: [rule] }).delays).toEqual(delays);
    expect(run({ rules: [rule], seed: 2 }).delays).not.toEqual(delays);
    expect(run({ rules: [rule], zeroLength: true }).delays).toEqual(delays.map(() => 0));
    expect(run({ rules: [rule], budget: 5000 }).total).toBe(5000);
    expect(run({ rules: [{ ...rule, allowance: 1000 }] }).total).toBeLessThan(1200);
  });
});
