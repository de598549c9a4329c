import { expect, test } from "vitest";
import { createBench, toyChecker } from "../test/support/fixture-bench";
import { generateArms } from "./arms";

function arms(text, options) {
  const bench = createBench();
  bench.write("fixtures/toy/a.cu", `// Title.\n${text}`);
  return generateArms(bench.fixtures()[0], () => toyChecker(options));
}

test("the named fix is applied until the rule is silent", async () => {
  const { hazard, fixed } = await arms("// fix: mend\nBUG BUG");
  expect(hazard.source).toMatch(/BUG BUG$/);
  expect(fixed.source).toMatch(/MENDED MENDED$/);
});

test.each([
  ["// fix: mend\nfine", {}, "does not flag"],
  ["// fix: absent\nBUG", {}, 'offers no "absent" fix'],
  ["// fix: mend\nBUG", { replacement: "BUG BUG" }, "still reports"],
  ["// fix: mend\nBUG", { skipped: [{ file: "toy/a.cu", reason: "too deep" }] }, "not analysed: too deep"],
])("there is no fixed arm for %j with %j", async (text, options, message) => {
  await expect(arms(text, options)).rejects.toThrow(message);
});
