import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import * as limits from "../analysis/limits";
import { packagePath } from "../server/workspace/assets";

/** The limits that a user is told about when they are passed. */
const REPORTED = [
  "MAX_FILE_SIZE",
  "MAX_DIRECTIVES",
  "MAX_NAMES",
  "MAX_DECLARATIONS",
  "MAX_JUDGED_FUNCTIONS",
  "MAX_NESTING",
  "MAX_TREE_DEPTH",
  "MAX_MACRO_TOKENS",
  "MAX_EXPANDED_TOKENS",
  "MAX_BODY_TOKENS",
  "MAX_FLOW_STEPS",
  "MAX_FUNCTION_STEPS",
  "MAX_ORDERING_CALLS",
  "MAX_SEARCH_STEPS",
];

it.each(REPORTED)("docs/limits.md gives the value of %s", (name) => {
  const stated = readFileSync(packagePath("docs", "limits.md"), "utf8").match(/\d+(,\d{3})*( MB)?/g);
  const value = limits[name];
  expect(stated).toContain(name.endsWith("FILE_SIZE") ? `${value / 2 ** 20} MB` : value.toLocaleString("en-US"));
});
