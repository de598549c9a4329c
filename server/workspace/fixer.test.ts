import { basename } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { RULES } from "../../rules/index";
import { projectWith } from "../../test/support/folders";
import { lockPerType } from "../../test/support/hazards";
import { planFixes } from "./fixer";
import { Workspace } from "./workspace";

const many = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}.cpp`, text(index)]));

async function plan(files, options) {
  const workspace = await Workspace.open(projectWith(files));
  const checks = vi.spyOn(workspace, "check");
  const { writes, applied } = planFixes(workspace, {}, options);
  const texts = Object.fromEntries(writes.map(({ path, after }) => [basename(path), after.toString()]));
  return { texts, applied, checks: checks.mock.calls.length };
}

/** Makes the word `bad` a finding. `repairs` gives the texts that may replace it, by kind; `also` further files to flag. */
function ruleWith(repairs, also = () => []) {
  const prepare = vi.spyOn(RULES[0], "prepare").mockImplementation(({ sources }) => () => {
    const all = sources
      .paths()
      .map((file) => sources.text(file))
      .join("\n");
    const flagged = [...sources.paths().filter((file) => sources.text(file).startsWith("bad")), ...also(all)];
    const finding = (file) => {
      const at = { file, start: 0, end: 3 };
      const fixes = Object.entries(repairs(file, all)).map(([kind, text]) => ({
        kind,
        title: kind,
        edits: [{ ...at, text }],
      }));
      return {
        rule: RULES[0].id,
        severity: "warning",
        message: "",
        advice: "",
        subject: "",
        related: [],
        at,
        fixes: () => fixes,
      };
    };
    return flagged.map((file) => ({ file, run: () => [finding(file)] }));
  });
  onTestFinished(() => prepare.mockRestore());
}

test("the number of checks does not grow with the number of independent files", async () => {
  const few = await plan(many(4, (index) => lockPerType(`add${index}`)));
  expect(await plan(many(40, (index) => lockPerType(`add${index}`)))).toMatchObject({
    applied: 40,
    checks: few.checks,
  });
});

test("nor does it when every preferred fix fails, and the next one is taken", async () => {
  ruleWith(() => ({ useless: "bad ", sound: "0" }));
  const few = await plan(many(4, () => "bad;"));
  expect(await plan(many(40, () => "bad;"))).toMatchObject({
    applied: 40,
    checks: few.checks,
    texts: { "f0.cpp": "0;" },
  });
});

test("a fix that makes a finding in an unrelated file is found and left out", async () => {
  ruleWith(
    (file) => (file === "far.c" ? {} : { mend: file === "f5.cpp" ? "13" : "0" }),
    (all) => (all.includes("13") ? ["far.c"] : []),
  );
  const { texts, applied } = await plan({ ...many(8, () => "bad;"), "far.c": "int a;" });
  expect([applied, texts["f5.cpp"]]).toEqual([7, undefined]);
});

test("two fixes do not both take a name that each found free, unless it is private to their files", async () => {
  let prefix = "int";
  ruleWith((_, all) => ({ mend: `${prefix} ${all.includes("lock") ? "other" : "lock"};` }));
  const files = { ...many(2, () => "bad"), "types.h": "static int a;" };
  expect(Object.values((await plan(files)).texts)).toEqual(["int lock;", "int other;"]);
  prefix = "static int";
  expect(Object.values((await plan(files)).texts)).toEqual(["static int lock;", "static int lock;"]);
});

test("a kind picks among a finding's fixes", async () => {
  ruleWith(() => ({ first: "1", second: "2" }));
  expect((await plan({ "a.c": "bad;" }, { kind: "second" })).texts).toEqual({ "a.c": "2;" });
});
