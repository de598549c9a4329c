import { expect, test } from "vitest";
import { toolsOf } from "./runs";

test.each([
  [`srun --comment="a b"`, ["srun", "--comment=a b"]],
  [
    ["srun", "a b"],
    ["srun", "a b"],
  ],
  ["", []],
  [null, []],
])("the launcher %j is the words %j", (launcher, words) => {
  expect(toolsOf({ launcher }).launcher).toEqual(words);
});

test.each([
  [{ launcher: 3 }, /"launcher".* not 3/],
  [{ launcher: ["srun", 1] }, /"launcher".* list of strings/],
  [{ nvcc: ["nvcc"] }, /"nvcc".* not \["nvcc"\]/],
])("%j is refused by the setting's name", (tools, message) => {
  expect(() => toolsOf(tools)).toThrow(message);
});
