import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { generatedFiles } from "./generated";

test("the schema and the tables in the docs are current", async () => {
  const files = await generatedFiles();
  expect(files.size).toBe(3);
  for (const [path, text] of files) expect(readFileSync(path, "utf8"), `${path}: run npm run generate`).toBe(text);
});
