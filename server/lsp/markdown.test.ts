import { expect, test } from "vitest";
import { escapeMarkdown } from "./markdown";

test.each([
  ["`a<T>*` and *b*", "`a<T>*` and \\*b\\*"],
  ["[x](command:y)", "\\[x\\](command:y)"],
  ["a.cu:3, x://y and www.z", "a.cu:3, x\\://y and www\\.z"],
  ["one\n\n# two", "one \\# two"],
  ["``<b>`", "\\`\\`\\<b\\>\\`"],
  ["`a``<b>`", "\\`a\\`\\`\\<b\\>\\`"],
  ["\\`<b>`", "\\\\`<b>`"],
])("%j stays text", (text, markdown) => {
  expect(escapeMarkdown(text)).toBe(markdown);
});
