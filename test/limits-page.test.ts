import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import * as limits from "../analysis/limits";
import { packagePath } from "../server/workspace/assets";

it("docs/limits.md gives the value of every limit", () => {
  const stated = readFileSync(packagePath("docs", "limits.md"), "utf8").match(/\d+(,\d{3})*( MB)?/g);
  const shown = (name, value) => (name.endsWith("FILE_SIZE") ? `${value / 2 ** 20} MB` : value.toLocaleString("en-US"));
  const unstated = Object.entries(limits).filter(
    ([name, value]) => name.startsWith("MAX_") && !stated.includes(shown(name, value)),
  );
  expect(unstated).toEqual([]);
});
