import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../test/support/folders";
import { ENCODINGS } from "../../test/support/hazards";
import { Baseline } from "./baseline";
import { formatBaseline, readBaseline } from "./baseline-file";
import { essence } from "./comments";

const entry = (code, subject = "f") => ({ path: "src/a.cu", rule: "r", subject, code });

const site = (root, code) => ({ place: { path: join(root, "src/a.cu") }, identity: () => entry(code) });

function remaining(entries, codes) {
  const root = folderWith({ ".git/HEAD": "" });
  const problems = codes.map((code) => ({ rule: "r", severity: "warning", merged: [], ...site(root, code) }));
  const { fresh } = new Baseline(join(root, "known.json"), root, entries).compare(problems);
  return fresh.map((problem) => problem.identity().code);
}

test("reports the new one of two findings on one subject, wherever it stands", () => {
  expect(remaining([entry("old")], ["new", "old"])).toEqual(["new"]);
  expect(remaining([entry("old")], ["old", "old"])).toEqual(["old"]);
});

test("still knows a finding whose code was edited, but not one on another subject", () => {
  expect(remaining([entry("old")], ["edited"])).toEqual([]);
  expect(remaining([entry("old", "g")], ["old"])).toEqual(["old"]);
});

test("code is compared without its spacing and comments", () => {
  expect(essence('copy( a, /* to */ \\\r\n\t"//b" ) // c')).toBe('copy(a,"//b")');
});

test("version 1 is written sorted, one finding on a line", () => {
  expect(formatBaseline([entry("b"), entry("a")])).toBe(`{
  "version": 1,
  "findings": [
    {"path":"src/a.cu","rule":"r","subject":"f","code":"a"},
    {"path":"src/a.cu","rule":"r","subject":"f","code":"b"}
  ]
}
`);
});

test.each(Object.entries(ENCODINGS))("reads %s, with Windows paths", (_, save) => {
  const root = folderWith({ b: save(formatBaseline([{ ...entry("a"), path: "src\\a.cu" }])) });
  expect(readBaseline(join(root, "b")).value).toEqual([entry("a")]);
});
