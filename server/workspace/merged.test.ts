import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { RULES } from "../../rules/index";
import { projectWith } from "../../test/support/folders";
import { selectNew } from "./since";
import { Workspace } from "./workspace";

const rule = RULES[0].id;
const entry = (name) => ({ path: `${name}.c`, rule, subject: name, code: "bad" });

/** A project in which the word `bad` in a.c and in b.c is one finding, whose fix edits both. */
function open(files) {
  const prepare = vi.spyOn(RULES[0], "prepare").mockImplementation(({ sources }) => () => {
    const [first, ...merged] = ["a", "b"]
      .map((subject) => ({ subject, at: { file: `${subject}.c`, start: 0, end: 3 } }))
      .filter(({ at }) => sources.text(at.file).startsWith("bad"));
    const fix = {
      kind: "mend",
      title: "Mend it",
      edits: [first, ...merged].map(({ at }) => ({ ...at, text: "good" })),
    };
    const finding = { rule, severity: "warning", message: "", advice: "", related: [], fixes: () => [fix] };
    return [{ file: "a.c", run: () => [{ ...finding, ...first, merged }] }];
  });
  onTestFinished(() => prepare.mockRestore());
  return Workspace.open(projectWith({ "a.c": "bad;\n", "b.c": "bad;\n", ...files }));
}

test.each([[["a"]], [["b"]], [["a", "b"]]])("baseline entries for %j hide a merged finding", async (names) => {
  const workspace = await open({
    "fencelint.json": { baseline: "known.json" },
    "known.json": { version: 1, findings: names.map(entry) },
  });
  expect(workspace.check()).toMatchObject({ problems: [], baselined: 1, stale: 0 });
});

test.each([[["b.c"]], [["a.c", "b.c"]]])(
  "comments in %j hide a merged finding, and all count as used",
  async (names) => {
    const workspace = await open(
      Object.fromEntries(names.map((name) => [name, `bad; // fencelint-ignore ${rule}: x\n`])),
    );
    expect(workspace.check()).toMatchObject({ problems: [], suppressed: 1 });
  },
);

test("--since knows a finding by a place that was merged into it", async () => {
  const workspace = await open();
  const select = selectNew(workspace, new Map([["a.c", "fine;\n"]]), {});
  expect(workspace.check({ select })).toMatchObject({ problems: [], unselected: 1 });
});

test("a merged finding is reported for any of its files", async () => {
  const workspace = await open({ "c.c": "" });
  const count = (name) => workspace.check({ paths: [join(workspace.root, name)] }).problems.length;
  expect(["a.c", "b.c", "c.c"].map(count)).toEqual([1, 1, 0]);
});

test("a fix's title names the other files that it edits", async () => {
  expect((await open()).check().problems[0].fixes()[0].title).toBe("Mend it (edits b.c)");
});
