import { expect, it } from "vitest";
import { checkerWith } from "../test/support/cases";
import { finish } from "./checker";

/** Each `?` is a note and each `!` a warning, all on one subject. */
const marks = {
  id: "marks",
  summary: "",
  prepare: (program) => () => [
    {
      file: "a.c",
      run: () =>
        [...program.sources.text("a.c").matchAll(/[?!]/g)].map(({ 0: mark, index }) => ({
          rule: "marks",
          severity: mark === "?" ? "note" : "warning",
          at: { file: "a.c", start: index, end: index + 1 },
          subject: "mark",
          message: "",
          related: [],
        })),
    },
  ],
};

it.each([
  ["?", "x", true],
  ["??", "x", true],
  ["?!", "x", true],
  ["!?", "x", true],
  ["??", "?", false],
  ["?", "!", false],
  ["!!", "!", false],
])("in %s, replacing the first mark by %s is a repair: %s", async (source, text, repaired) => {
  const checker = await checkerWith({ "a.c": source }, undefined, { rules: [marks] });
  const [finding] = checker.check().findings;
  expect(finish(checker.trial(finding, { kind: "", title: "", edits: [{ ...finding.at, text }] }))).toBe(repaired);
  expect(checker.text("a.c")).toBe(source);
});
