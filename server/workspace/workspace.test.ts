import { rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { RULES } from "../../rules/index";
import { folderWith, projectWith, put } from "../../test/support/folders";
import { ENCODINGS, LOCK_PER_UNIT, LOCK_PER_VARIANT, lockPerType, unrecordedWait } from "../../test/support/hazards";
import { Workspace } from "./workspace";

const open = (files) => Workspace.open(projectWith(files));
const found = (workspace, request) =>
  workspace
    .check(request)
    .problems.map(
      ({ place, severity }) => `${relative(workspace.root, place.path)}:${place.start.line + 1} ${severity}`,
    );
const paths = (workspace, request) => found(workspace, request).map((line) => line.split(":")[0]);

async function change(workspace, files, removed = []) {
  put(workspace.root, files);
  for (const name of removed) rmSync(join(workspace.root, name), { recursive: true });
  return workspace.changedOnDisk([...Object.keys(files), ...removed].map((name) => join(workspace.root, name)));
}

test.each(Object.entries(ENCODINGS))("%s gives the findings of a clean file", async (_, save) => {
  // With no line between, a comment that swallowed the next line would take the kernel with it.
  const source = unrecordedWait().replaceAll("\n", " ");
  const workspace = await open({ "a.cu": save(source) });
  const starts = workspace.check().problems.map(({ place }) => place.start);
  expect(starts).toEqual([{ line: 1, column: source.indexOf("cudaStreamWaitEvent") }]);
});

test("a rule that fails as a whole is reported for any path, and its suppressions are not called unused", async () => {
  const prepare = vi.spyOn(RULES[0], "prepare").mockReturnValue(() => {
    throw new Error("broken");
  });
  const workspace = await open({ "a.c": `// fencelint-ignore ${RULES[0].id}: known\n` });
  prepare.mockRestore();
  expect(workspace.check({ paths: [join(workspace.root, "a.c")] })).toMatchObject({
    problems: [],
    skipped: [{ path: workspace.root, reason: expect.stringContaining("broken") }],
  });
});

describe("configuration", () => {
  const three = { "a.cpp": lockPerType("a"), "test/b.cpp": lockPerType("b"), "test/deep/c.cpp": lockPerType("c") };

  test("sets severities by rule and folder", async () => {
    const overrides = [
      { files: ["test"], rules: { "duplicated-static": "note" } },
      { files: ["deep"], rules: { "duplicated-static": "off" } },
      { files: ["**"], rules: { "copy-then-launch": "off" } },
    ];
    const workspace = await open({
      ...three,
      "fencelint.json": { rules: { "duplicated-static": "error" }, overrides },
    });
    expect(found(workspace)).toEqual(["a.cpp:4 error", "test/b.cpp:4 note"]);
  });

  test("a rule that is off runs where an override or the request names it", async () => {
    const overrides = [{ files: ["deep"], rules: { "duplicated-static": "error" } }];
    const workspace = await open({ ...three, "fencelint.json": { rules: { "duplicated-static": "off" }, overrides } });
    expect(paths(workspace)).toEqual(["test/deep/c.cpp"]);
    expect(paths(workspace, { rules: ["duplicated-static"] })).toHaveLength(3);
  });

  test("files outside include give context, and excluded ones do not", async () => {
    const files = { ...LOCK_PER_UNIT, "a.cpp": lockPerType() };
    expect(paths(await open({ ...files, "fencelint.json": { include: ["include"] } }))).toEqual(["include/log.h"]);
    expect(paths(await open({ ...files, "fencelint.json": { exclude: ["src"] } }))).toEqual(["a.cpp"]);
  });

  test("models and macros reach the analysis", async () => {
    const workspace = await open({ "a.cu": `#ifdef GPU\n${unrecordedWait("vendorWait")}#endif\n` });
    const rules = () => workspace.check().problems.map(({ rule }) => rule);
    expect(rules()).toEqual(["unordered-streams"]);
    const models = [{ name: "vendorWait", effect: "wait-event", stream: 1, event: 2 }];
    await change(workspace, { "fencelint.json": { models } });
    expect(rules()).toEqual(["unrecorded-event"]);
    await change(workspace, { "fencelint.json": { models, macros: { GPU: false } } });
    expect(paths(workspace)).toEqual([]);
  });

  test("the last good configuration outlives a half-typed one", async () => {
    const workspace = await open({ ...three, "fencelint.json": { exclude: ["test"] } });
    await change(workspace, { "fencelint.json": '{ "exclude": [' });
    expect(workspace.setupErrors()).toHaveLength(1);
    expect(paths(workspace)).toEqual(["a.cpp"]);
    await change(workspace, {}, ["fencelint.json"]);
    expect(workspace.setupErrors()).toEqual([]);
    expect(paths(workspace)).toHaveLength(3);
  });
});

describe("compile_commands.json", () => {
  const failing = (workspace) => found(workspace).flatMap((line) => (line.endsWith("note") ? [] : line.split(":")[0]));
  const files = { ".gitignore": "build*/\nout/\n", "src/solve.c": LOCK_PER_VARIANT, "src/pool.c": "double scratch;\n" };
  const database = JSON.stringify([
    { directory: "/ci/build", file: "../src/solve.c", command: "cc -Dsolve=upper -c ../src/solve.c -o u.o" },
    {
      directory: "C:\\ci\\build",
      file: "C:\\ci\\src\\solve.c",
      arguments: ["cc", "-Dsolve=lower", "-c", "solve.c", "-o", "l.o"],
    },
  ]);

  test("is found in an ignored build folder, when it appears, in UTF-16", async () => {
    const workspace = await open(files);
    expect(failing(workspace)).toEqual([]);
    await change(workspace, { "build-release/compile_commands.json": Buffer.from(`\ufeff${database}`, "utf16le") });
    expect(failing(workspace)).toEqual(["src/solve.c"]);
  });

  test("may be configured, and its absence stops nothing", async () => {
    const workspace = await open({ ...files, "fencelint.json": { compileCommands: "out\\db.json" } });
    expect(workspace.check().skipped).toEqual([
      { path: join(workspace.root, "out/db.json"), reason: "cannot be read: no such file or directory" },
    ]);
    await change(workspace, { "out/db.json": database });
    expect(failing(workspace)).toEqual(["src/solve.c"]);
    expect(workspace.check().skipped).toEqual([]);
  });
});

describe("suppressions", () => {
  const comment = (rule) => `// fencelint-ignore ${rule}: known`;

  test("the offered edit hides its finding", async () => {
    const workspace = await open({ "a.cpp": lockPerType() });
    const edit = workspace.suppression(workspace.check().problems[0], "known");
    expect(edit).toMatchObject({ start: { line: 3, column: 0 }, text: `  ${comment("duplicated-static")}\n` });
    workspace.setOverlay(edit.path, lockPerType("add", { above: edit.text.trim() }));
    expect(workspace.check()).toMatchObject({ problems: [], suppressed: 1 });
    expect([...workspace.steps()].flat()).toEqual([]);
  });

  test.each([
    [comment("copy-then-launch"), "This suppression of copy-then-launch hides no finding."],
    [comment("copy-then-lunch"), 'There is no rule "copy-then-lunch". Did you mean "copy-then-launch"?'],
    ["// fencelint-ignore: all", "This suppression names no rule, so it hides nothing."],
  ])("%s gets a note", async (line, message) => {
    const { problems } = (await open({ "a.c": `int a;\n${line}\n` })).check();
    expect(problems).toMatchObject([
      { rule: "unused-suppression", severity: "note", message, place: { start: { line: 1 } } },
    ]);
  });

  test("no note is given where the rule did not run", async () => {
    const overrides = [{ files: ["a.c"], rules: { "copy-then-launch": "off" } }];
    const workspace = await open({
      "a.c": comment("copy-then-launch"),
      "b.c": comment("copy-then-launch"),
      "fencelint.json": { overrides },
    });
    expect(paths(workspace)).toEqual(["b.c"]);
    expect(paths(workspace, { rules: ["duplicated-static"] })).toEqual([]);
  });
});

describe("changes", () => {
  test("unsaved text hides the file until it is closed, and reaches other files", async () => {
    const workspace = await open(LOCK_PER_UNIT);
    const path = join(workspace.root, "src/write.cpp");
    workspace.setOverlay(path, "");
    await change(workspace, { "src/write.cpp": `${LOCK_PER_UNIT["src/write.cpp"]}\n` });
    expect(paths(workspace)).toEqual([]);
    workspace.closeOverlay(path);
    expect(paths(workspace)).toEqual(["include/log.h"]);
  });

  test("a file that is only unsaved text comes and goes, unless it is excluded", async () => {
    const workspace = await open({ "fencelint.json": { exclude: ["vendor"] } });
    workspace.setOverlay(join(workspace.root, "new.cpp"), lockPerType("a"));
    workspace.setOverlay(join(workspace.root, "vendor/new.cpp"), lockPerType("b"));
    expect(paths(workspace)).toEqual(["new.cpp"]);
    workspace.closeOverlay(join(workspace.root, "new.cpp"));
    expect(workspace.check()).toMatchObject({ files: 0, problems: [] });
  });

  test("follows files, folders and .gitignore on disk", async () => {
    const workspace = await open({ "a.cpp": "" });
    expect(paths(workspace)).toEqual([]);
    await change(workspace, { "a.cpp": lockPerType("a"), "x/y/b.cpp": lockPerType("b"), "c.cpp": lockPerType("c") });
    expect(paths(workspace)).toEqual(["a.cpp", "c.cpp", "x/y/b.cpp"]);
    await change(workspace, {}, ["x"]);
    expect(paths(workspace)).toEqual(["a.cpp", "c.cpp"]);
    await change(workspace, { ".gitignore": "c.cpp" });
    expect(workspace.check()).toMatchObject({ files: 1, skipped: [] });
  });

  test("a build's output does not matter", async () => {
    const workspace = await open({ ".gitignore": "build/", "build/old.c": "" });
    workspace.check();
    expect(await change(workspace, { "build/new.c": "", "a.o": "", ".git/index": "" })).toBe(false);
  });

  test("an abandoned check loses nothing", async () => {
    const fillers = Object.fromEntries(Array.from({ length: 120 }, (_, index) => [`d${index % 4}/${index}.c`, ""]));
    const workspace = await open({ ...fillers, ...LOCK_PER_UNIT });
    for (let round = 0; round < 9; round++) {
      const steps = workspace.steps();
      steps.next();
      steps.return();
    }
    expect(workspace.check().files).toBe(123);
    expect([...workspace.steps()].flat()).toHaveLength(1);
  });

  test("a file that vanishes between the listing and the reading is skipped", async () => {
    const workspace = await Workspace.open(folderWith({ "a.cpp": lockPerType(), "b.cpp": "" }));
    workspace.steps().next();
    rmSync(join(workspace.root, "b.cpp"));
    expect(workspace.check().skipped).toMatchObject([{ reason: "cannot be read: no such file or directory" }]);
    expect(paths(workspace)).toEqual(["a.cpp"]);
  });

  test("a file that is named through a link is the same file", async () => {
    const workspace = await open({ "src/a.cpp": "" });
    symlinkSync("src", join(workspace.root, "link"));
    workspace.setOverlay(join(workspace.root, "link/a.cpp"), lockPerType());
    expect(paths(workspace, { paths: [join(workspace.root, "link")] })).toEqual(["src/a.cpp"]);
  });
});
