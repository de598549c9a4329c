import { expect, test } from "vitest";
import { createBench } from "../test/support/fixture-bench";
import { describeNeeds, selectFixtures } from "./catalog";

test("a fixture describes itself in its opening comment alone", () => {
  const bench = createBench();
  bench.write(
    "fixtures/r/a.cu",
    "// Two GPUs.\r\n//\r\n// fix: k\r\n// needs: x, y\r\n// gpus: 2\r\n\r\n// control: no\r\n",
  );
  bench.write("fixtures/r/b.cpp", "// Host.\n// fix: k\n// control: one variant\n");
  bench.write("fixtures/r/notes.md", "");
  const fixtures = bench.fixtures();
  const common = { rule: "r", fix: "k", folder: bench.folder };
  expect(fixtures).toEqual([
    { ...common, id: "r/a", file: "r/a.cu", title: "Two GPUs", gpus: 2, needs: ["x", "y"] },
    { ...common, id: "r/b", file: "r/b.cpp", title: "Host", gpus: 0, needs: [], control: "one variant" },
  ]);
  expect(fixtures.map(describeNeeds)).toEqual(["2 GPUs with x and y", "only a C++ compiler"]);
});

test.each(["// Title.\n", "// Title.\n// fix: k\n// gpus: many\n"])("a bad comment %j names its file", (text) => {
  const bench = createBench();
  bench.write("fixtures/r/a.cu", text);
  expect(bench.fixtures).toThrow(/a\.cu/);
});

test("fixtures are selected by rule, id or name, each once", () => {
  const all = ["r/a", "r/b", "s/c"].map((id) => ({ id, rule: id[0] }));
  const ids = (...names) => selectFixtures(all, names).map(({ id }) => id);
  expect(ids()).toEqual(["r/a", "r/b", "s/c"]);
  expect(ids("r", "r/a")).toEqual(["r/a", "r/b"]);
  expect(ids("c", "r/b")).toEqual(["r/b", "s/c"]);
  expect(() => ids("r", "d")).toThrow('"d"');
});
