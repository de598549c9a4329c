import { expect, test } from "vitest";
import { Lines } from "../../analysis/facts/lines";
import { findSuppressions, hiddenBy, suppressionEdit } from "./suppressions";

/** A finding of the rule "r" on each `bad…` word. */
const findingsIn = (text) =>
  [...text.matchAll(/bad\d(\([^)]*\))?/g)].map(({ 0: code, index }) => ({
    rule: "r",
    subject: code.slice(0, 4),
    at: { file: "a.c", start: index, end: index + code.length },
  }));
const hidden = (text) =>
  findSuppressions("a.c", text).flatMap((suppression) =>
    hiddenBy(suppression, findingsIn(text)).map(({ subject }) => subject),
  );

test.each([
  ["the line below", "// fencelint-ignore r: why\nbad1;\nbad2;"],
  ["its own line alone", "bad1; // fencelint-ignore r: why\nbad2;"],
  ["the line below other code", "if (x) { // fencelint-ignore r: why\nbad1;"],
  ["from a block comment", "/* fencelint-ignore r: why */ bad1;\nbad2;"],
  ["from a comment of several lines", "/*\n * Some words.\n * fencelint-ignore r: why\n */\nbad1;"],
  ["inside a macro", "#define M \\\n  /* fencelint-ignore r: why */ \\\n  bad1; \\\n  bad2;"],
  ["from the last line of a long call", "bad1(a,\n     b); // fencelint-ignore r: why\nbad2;"],
  ["past a wrapped reason", "// fencelint-ignore r: a long\n// reason\n// fencelint-ignore q: why\nbad1;\nbad2;"],
  ["one of several rules", "//fencelint-ignore q, r : why\r\nbad1;"],
  ["after a digit separator and a quote", "n = 1'000 + '\"'; // fencelint-ignore r\nbad1;"],
])("hides %s", (_, text) => {
  expect(hidden(text)).toEqual(["bad1"]);
});

test.each([
  ["for another rule", "// fencelint-ignore rr: why\nbad1;"],
  ["across a blank line", "// fencelint-ignore r: why\n\nbad1;"],
  ["from below", "bad1;\n// fencelint-ignore r: why\n"],
  ["from a string", 's = "\\" // fencelint-ignore r: why";\nbad1;'],
  ["from a raw string", 's = R"x(\n)" // fencelint-ignore r: why)x";\nbad1;'],
  ["from prose", "// do not use fencelint-ignore r here\nbad1;"],
])("hides nothing %s", (_, text) => {
  expect(hidden(text)).toEqual([]);
});

test("hides code that comes out of a macro, from the macro's body", () => {
  const text = "#define M bad1 /* fencelint-ignore r: why */\n\nM;";
  const finding = { rule: "r", at: { file: "b.c", start: 0, end: 1, macro: findingsIn(text)[0].at } };
  expect(hiddenBy(findSuppressions("a.c", text)[0], [finding])).toEqual([finding]);
});

test.each([
  ["bad1;", "// fencelint-ignore r: why\nbad1;"],
  ["{\r\n\tbad1;", "{\r\n\t// fencelint-ignore r: why\r\n\tbad1;"],
  ["#define M \\\n  bad1;", "#define M \\\n  /* fencelint-ignore r: why */ \\\n  bad1;"],
  ["/* a\n b */ bad1;", "/* a\n b */ /* fencelint-ignore r: why */ bad1;"],
])("writes a comment that works into %j", (text, expected) => {
  const edit = suppressionEdit(text, findingsIn(text)[0], "why */\n\\");
  const offset = new Lines(text).start(edit.start.line) + edit.start.column;
  expect(text.slice(0, offset) + edit.text + text.slice(offset)).toBe(expected);
  expect(hidden(expected)).toEqual(["bad1"]);
});
