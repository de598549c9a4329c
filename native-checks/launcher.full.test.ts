import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answers, createBench, expectAllEnded, HANG } from "../test/support/fixture-bench";
import { needs, onPath } from "../test/support/tools";

describe.runIf(needs("c++", onPath("c++")))("a launcher", () => {
  test("runs both arms as one job, with its arguments untouched by any shell", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    bench.fixture("host.cpp");
    const launch = bench.script("launch", 'echo "$1" >> "$BENCH/jobs"; shift; echo queued; "$@" | sed -u "s/^/0: /"');
    const argument = "$(echo a); `b` * | c";
    const results = await bench.run({ launcher: [launch, argument] });
    expect(results).toMatchObject([{ verdict: "confirmed", device: "Stand-in" }, { verdict: "confirmed" }]);
    expect(bench.lines("jobs")).toEqual([argument, argument]);
    await expectAllEnded(bench);
  });

  test.each([
    ["crashes", "read request; kill -SEGV $$"],
    ["crashes after its last trial", `${answers(0)}; kill -SEGV $$`],
  ])("passes on that an arm %s", async (_, fixed) => {
    const bench = createBench();
    bench.fixture("a.cu", { fixed });
    const results = await bench.run({ launcher: ["env"] });
    expect(results).toMatchObject([{ verdict: "fix-failed", reason: expect.stringContaining("status 139") }]);
    await expectAllEnded(bench);
  });

  test("is given the chance to cancel its job", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    const launch = bench.script("launch", `trap 'echo cancelled > "$BENCH/jobs"; exit 1' TERM; ${HANG}`);
    const results = await bench.run({ launcher: [launch], timeouts: { start: 2000 } });
    expect(results).toMatchObject([{ verdict: "not-run", reason: expect.stringMatching(/launcher .* timed out/) }]);
    expect(bench.lines("jobs")).toEqual(["cancelled"]);
  });

  test("that is not there is named", async () => {
    const bench = createBench();
    bench.fixture("a.cu");
    const [result] = await bench.run({ launcher: [join(bench.root, "absent")] });
    expect(result).toMatchObject({ verdict: "not-run", reason: expect.stringMatching(/absent could not be started/) });
  });
});
