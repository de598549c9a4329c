import { describe, expect, it } from "vitest";
import { fixesOf, flaggedCases as cases } from "../test/support/case-fixes";

const results = new Map();
function resultOf({ id, files }) {
  const tryAll = async () => {
    const { offered, settle } = await fixesOf(files);
    return {
      versions: offered.map((fix) => fix.files),
      failed: offered.filter(({ repairs }) => !repairs()).map(({ title }) => title),
      settled: settle(),
    };
  };
  if (!results.has(id)) results.set(id, tryAll());
  return results.get(id);
}

const withCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll("\n", "\r\n")]));

describe("each fix removes its finding, adds none, converges and keeps CRLF", () => {
  it.each(cases.map((each) => [each.id, each]))("%s", async (_, each) => {
    const { versions, failed, settled } = await resultOf(each);
    expect(failed).toEqual([]);
    const { offered } = await fixesOf(withCrlf(each.files));
    expect(offered.map(({ files }) => files)).toEqual(versions.map(withCrlf));
    expect(offered.every(({ repairs }) => repairs())).toBe(true);
    expect((await fixesOf(settled)).settle()).toEqual(settled);
  });
});
