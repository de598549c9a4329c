import { expect, it } from "vitest";
import { Uncommented, uncommented } from "./uncommented";

it.each([
  ["a /* b; */ c // d\ne", "a   c  \ne"],
  ['f("/* kept */", \'"\'); /* gone */', 'f("/* kept */", \'"\');  '],
  ["n = 1'000; /* it's */ c = L'/'; // x", "n = 1'000;   c = L'/';  "],
  ['R"x(" // )x" /* never closed', 'R"x(" // )x"  '],
])("takes the comments out of %j", (text, expected) => {
  expect(uncommented(text)).toBe(expected);
});

it("leads each offset back to the original", () => {
  const original = "/* x */a/**/b // y\n c";
  const code = new Uncommented(original);
  for (const letter of "abc") expect(code.origin(code.text.indexOf(letter))).toBe(original.indexOf(letter));
});
