import { expect, it } from "vitest";
import { EXAMPLES, fixesOf } from "../../../test/support/symbol-fixes";

it.each(Object.entries(EXAMPLES))("%s", async (_, [source, expected]) => {
  const fixes = await fixesOf(source);
  expect(fixes.map(({ kind }) => kind)).toEqual(Object.keys(expected));
  for (const { kind, files, repairs } of fixes) {
    expect(Object.values(files).join("\n")).toContain(expected[kind]);
    expect(repairs, kind).toBe(true);
  }
});
