import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { Workspace } from "../../server/workspace/workspace";
import { folderWith, projectWith, put } from "../support/folders";
import { lockPerType } from "../support/hazards";
import { check, checkJson, git, repositoryWith } from "./run";

const places = async (...args) => (await checkJson(...args)).places;

test("links to a folder and into it lose no file, under any of its names", async () => {
  const top = folderWith({
    "app/.git/HEAD": "",
    "lib/a.cpp": lockPerType("a"),
    "lib/sub/b.cpp": lockPerType("b"),
    "x/c.cpp": lockPerType("c"),
  });
  const root = join(top, "app");
  for (const [name, target] of Object.entries({ inner: "../lib/sub", lib: "../lib", up: ".." }))
    symlinkSync(target, join(root, name));
  expect(await places(root)).toEqual(["lib/a.cpp:4", "lib/sub/b.cpp:4"]);
  expect(await places(root, "lib/a.cpp")).toEqual(["lib/a.cpp:4"]);
  expect(await places(root, "inner")).toEqual(["lib/sub/b.cpp:4"]);
  expect(await places(root, "up/x/c.cpp")).toEqual(["up/x/c.cpp:4"]);
});

test("a path through a link to the working folder is shown from that folder", async () => {
  const top = folderWith({ "real/.git/HEAD": "", "real/src/a.cpp": lockPerType() });
  const [root, via] = [join(top, "real"), join(top, "via")];
  symlinkSync("real", via);
  expect((await check(root, "--format", "github", via)).stdout).toContain("file=src/a.cpp,");
  expect(await places(join(root, "src"), via)).toEqual(["a.cpp:4"]);
  await check(root, "--write-baseline", join(via, "known.json"));
  expect(await places(root, "--baseline", "known.json", join(via, "src"))).toEqual([]);
});

test("a tracked file is read although .gitignore matches it, and its untracked neighbours are not", async () => {
  const root = repositoryWith({ "src/build/a.cpp": lockPerType("a"), "b.gen.cpp": lockPerType("b") });
  put(root, {
    ".gitignore": "build/\n*.gen.cpp\n",
    "src/.gitignore": "!*.cpp\n",
    "src/build/c.cpp": lockPerType("c"),
    "build/d.cpp": lockPerType("d"),
  });
  expect(await places(root)).toEqual(["b.gen.cpp:4", "src/build/a.cpp:4"]);
});

test("a linked worktree honours info/exclude, and notices an edit to it", async () => {
  const main = repositoryWith({});
  const root = folderWith();
  git(main, "worktree", "add", "--detach", root);
  put(root, { "mine.cpp": lockPerType() });
  const workspace = await Workspace.open(root);
  expect(workspace.check().files).toBe(1);
  put(main, { ".git/info/exclude": "mine.cpp\n" });
  const exclude = join(main, ".git/info/exclude");
  expect(workspace.inputs()).toContain(exclude);
  expect(await workspace.changedOnDisk([exclude])).toBe(true);
  expect(workspace.check().files).toBe(0);
});

test("the outer configuration governs a nested clone that has none", async () => {
  const root = projectWith({ "vendor/dep/.git/HEAD": "", "vendor/dep/src/a.cpp": lockPerType() });
  const severities = async (config, cwd = root) => {
    put(root, { "fencelint.json": config });
    return (await checkJson(cwd)).findings.map(({ severity }) => severity);
  };
  await check(root, "--write-baseline", "known.json");
  expect(await severities({ baseline: "known.json" })).toEqual([]);
  expect((await check(root)).stdout).toContain("(1 in the baseline)");
  expect(await severities({ baseline: "known.json" }, join(root, "vendor/dep"))).toEqual([]);
  expect(await severities({ include: ["**", "!vendor"] })).toEqual([]);
  expect(await severities({ include: ["vendor/dep/src"] })).toHaveLength(1);
  expect(await severities({ exclude: ["vendor/dep/src"] })).toEqual([]);
  expect(
    await severities({ overrides: [{ files: ["vendor/*/src"], rules: { "duplicated-static": "note" } }] }),
  ).toEqual(["note"]);
});

test("a response file is read under any name and in an ignored folder, and follows edits", async () => {
  const database = [
    { directory: "/ci/build", file: "../a.cu", command: "nvcc --options-file k.dir/flags.txt -c ../a.cu" },
  ];
  const root = projectWith({
    ".gitignore": "build\n",
    "a.cu": "",
    "build/compile_commands.json": database,
    "build/k.dir/flags.txt": "-O2",
  });
  const path = join(root, "build/k.dir/flags.txt");
  const workspace = await Workspace.open(root);
  expect(workspace.check()).toMatchObject({ files: 1, skipped: [] });
  expect(workspace.text(path)).toBe("-O2");
  put(root, { "build/k.dir/flags.txt": "-O3" });
  await workspace.changedOnDisk([path]);
  workspace.check();
  expect(workspace.text(path)).toBe("-O3");
});

test("stale baseline entries are counted, among the files and rules that were checked", async () => {
  const root = projectWith({ "a.cpp": lockPerType("a"), "b.cpp": lockPerType("b") });
  await check(root, "--write-baseline", "known.json");
  put(root, { "a.cpp": "", "fencelint.json": { baseline: "known.json" } });
  expect(await check(root)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("1 in the baseline, 1 stale baseline entry"),
  });
  expect((await checkJson(root)).staleBaselineEntries).toBe(1);
  for (const args of [["b.cpp"], ["--rule", "copy-then-launch"]])
    expect((await check(root, ...args)).stdout).not.toContain("stale");
});

test("a per-thread flag in any kind of build file reaches the rules", async () => {
  const source = readFileSync(packagePath("rules/copy-then-launch/cases/cmake-per-thread-stream/hash.cu"), "utf8");
  const flag = "--default-stream per-thread";
  const cites = async (name, files) => {
    const { findings } = await checkJson(projectWith({ "hash.cu": source, ...files }));
    expect(findings[0].related.map(({ path }) => path)).toContain(name);
  };
  for (const name of ["setup.py", "BUILD", "CMakePresets.json", "hash.vcxproj", "flags.rsp"]) {
    await cites(name, { [name]: `["${flag}"]` });
  }
  await cites("nvcc.opts", { "build.mk": "NVCCFLAGS = @nvcc.opts", "nvcc.opts": flag });
});
