import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createBench, toyChecker } from "../test/support/fixture-bench";
import { describeEvidence, loadEvidence, readRecordings, recordResults } from "./evidence";
import { withEvidence } from "./evidence-docs";

async function recorded() {
  const bench = createBench();
  const source = bench.fixture("a.cu");
  bench.fixture("b.cu", { fields: "// gpus: 2\n" });
  const results = await bench.run();
  const file = join(bench.folder, "evidence.json");
  recordResults(file, results);
  const load = (options) => loadEvidence(bench.fixtures(), () => toyChecker(options));
  return { ...bench, source: readFileSync(source, "utf8"), results, file, load };
}

test("runs add up, and what did not run is left out", async () => {
  const { file, results, load } = await recorded();
  recordResults(file, results);
  expect((await load()).map(describeEvidence)).toEqual([
    "Recorded on Stand-in, CUDA 12.8: 16/16 trials wrong, 0/16 after the fix.",
  ]);
});

test("a failed run is recorded too", async () => {
  const { file, results } = await recorded();
  recordResults(file, [{ ...results[0], verdict: "fix-failed" }]);
  expect(readRecordings(file)[0].runs.map(({ verdict }) => verdict)).toEqual(["confirmed", "fix-failed"]);
});

test.each(["hash", "device", "cuda"])("a run with another %s replaces that fixture's earlier ones", async (field) => {
  const { file, results } = await recorded();
  recordResults(file, [{ ...results[0], id: "toy/z" }]);
  recordResults(file, [{ ...results[0], [field]: "other" }]);
  expect(readRecordings(file)).toMatchObject([{ [field]: "other", runs: { length: 1 } }, { id: "toy/z" }]);
});

describe("evidence", () => {
  test("stays fresh in a checkout with CRLF", async () => {
    const { write, source, load } = await recorded();
    write("fixtures/toy/a.cu", source.replaceAll("\n", "\r\n"));
    write("fixtures/harness.h", "// harness\r\n");
    expect(await load()).toMatchObject([{ stale: false }]);
  });

  test.each(["toy/a.cu", "harness.h"])("goes stale when %s changes", async (path) => {
    const { write, source, load } = await recorded();
    write(`fixtures/${path}`, `${source}\n`);
    expect(describeEvidence((await load())[0])).toContain("stale");
  });

  test("goes stale when the fix changes or vanishes", async () => {
    const { load } = await recorded();
    expect(await load({ replacement: "OTHERWISE" })).toMatchObject([{ stale: true }]);
    expect(await load({ severity: "note" })).toMatchObject([{ stale: true }]);
  });
});

test.each(["{", "null", '{"version":2,"fixtures":[]}', '{"version":1,"fixtures":[{"id":"a"}]}'])(
  "a file that holds %s is named, and never overwritten",
  (text) => {
    const file = createBench().write("other.json", text);
    expect(() => recordResults(file, [])).toThrow(file);
    expect(readFileSync(file, "utf8")).toBe(text);
  },
);

test("a page's marked section is rewritten, and nothing else", async () => {
  const { fixtures, load } = await recorded();
  const page = "before\n<!-- evidence -->old<!-- /evidence -->\nafter\n";
  const text = withEvidence(page, fixtures(), await load());
  expect(text).toMatch(/^before\n<!-- evidence -->\n\nRecorded[^]*<!-- \/evidence -->\nafter\n$/);
  expect(text).toContain("| `toy/a` | mend | 8/8 | 0/8 | 1.5 / 1.5 | 1 of 1 runs | Stand-in, CUDA 12.8 |");
  expect(text).toContain("compiled, not run: needs 2 GPUs");
  expect(withEvidence(text, fixtures(), await load())).toBe(text);
  expect(withEvidence(page, fixtures(), await load({ severity: "note" }))).toContain("(stale)");
  expect(() => withEvidence("no markers", [], [])).toThrow("markers");
});
