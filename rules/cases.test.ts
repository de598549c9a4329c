import { describe, expect, it } from "vitest";
import { checkerWith, flagged, loadCases, placeOf } from "../test/support/cases";

describe("cases", () => {
  it.each(loadCases().map((each) => [each.id, each]))("%s", async (_, { files, marks }) => {
    const checker = await checkerWith(files);
    const marked = (kind) =>
      marks
        .filter((mark) => mark.kind === kind)
        .map(({ place }) => place)
        .sort();
    const { findings, skipped } = checker.check();
    expect(skipped).toEqual([]);
    expect(flagged(checker).filter((place) => !marked("allow").includes(place))).toEqual(marked("expect"));
    const notes = findings.filter(({ severity }) => severity === "note").map((note) => placeOf(checker, note));
    expect(notes).toEqual(expect.arrayContaining(marked("note")));
  });
});
