import { readFileSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test, vi } from "vitest";
import { folderWith, put } from "../support/folders";
import { ENCODINGS, LOCK_PER_UNIT, LOCK_PER_VARIANT, lockPerType } from "../support/hazards";
import { check, checkJson, commit, git, repositoryWith } from "./run";

const news = async (root, ...args) => (await checkJson(root, "--since", "HEAD", ...args)).places;
const ONE_UNIT = { ...LOCK_PER_UNIT, "src/write.cpp": "" };

test("reports committed, staged, unstaged and untracked findings, and leaves the index alone", async () => {
  const root = repositoryWith({ "old.cpp": lockPerType("old"), "c.cpp": "" });
  put(root, { "a.cpp": lockPerType("a") });
  commit(root);
  put(root, { "b.cpp": lockPerType("b") });
  git(root, "add", "b.cpp");
  put(root, { "c.cpp": lockPerType("c"), "d é.cpp": lockPerType("d") });
  utimesSync(join(root, "old.cpp"), 1e9, 1e9);
  const index = () => [readFileSync(join(root, ".git/index")), statSync(join(root, ".git/index")).mtimeMs];
  const before = index();
  expect(await checkJson(root, "--since", "HEAD~")).toMatchObject({
    status: 1,
    places: ["a.cpp:4", "b.cpp:4", "c.cpp:4", "d é.cpp:4"],
  });
  expect((await check(root, "--since", "HEAD")).stdout).toContain("(2 not new)");
  expect(index()).toEqual(before);
});

test.each([
  ["moved lines", { "a.cpp": `\n\n${lockPerType().replaceAll(" static ", "\tstatic\n")}` }],
  ["another encoding", { "a.cpp": ENCODINGS["UTF-16 LE"](lockPerType()) }],
  ["a move to another file", { "a.cpp": "", "b.cpp": lockPerType() }],
  ["new names", { "a.cpp": lockPerType("sum") }],
])("a finding is not new after %s", async (_, files) => {
  const root = repositoryWith({ "a.cpp": lockPerType() });
  put(root, files);
  expect(await checkJson(root, "--since", "HEAD")).toMatchObject({ status: 0, places: [] });
});

test("a renamed file brings back nothing, not even what the baseline hid", async () => {
  const root = repositoryWith({ "a.cpp": lockPerType() });
  await check(root, "--write-baseline", "known.json");
  renameSync(join(root, "a.cpp"), join(root, "b.cpp"));
  expect(await news(root, "--baseline", "known.json")).toEqual([]);
});

test("a finding is new beside an old one, in place of a repaired one, and when its suppression goes", async () => {
  const quiet = { beside: "// fencelint-ignore duplicated-static: known" };
  const root = repositoryWith({
    "a.cpp": lockPerType("a"),
    "b.cpp": lockPerType("b"),
    "c.cpp": lockPerType("c", quiet),
  });
  put(root, {
    "a.cpp": lockPerType("fresh") + lockPerType("a"),
    "b.cpp": lockPerType("other") + lockPerType("b").replace("static ", "extern "),
    "c.cpp": lockPerType("c"),
  });
  expect(await news(root)).toEqual(["a.cpp:4", "b.cpp:4", "c.cpp:4"]);
});

test("given paths count for what their changes cause anywhere, and may be deleted", async () => {
  const root = repositoryWith({ ...ONE_UNIT, "gone.c": "" });
  put(root, { ...LOCK_PER_UNIT, "scratch.cpp": lockPerType() });
  rmSync(join(root, "gone.c"));
  expect(await news(root, "src/write.cpp", "gone.c")).toEqual(["include/log.h:4"]);
  expect(await news(root, "include")).toEqual(["include/log.h:4"]);
  expect(await checkJson(root, "--since", "HEAD", "gone.c")).toMatchObject({ status: 0, places: [], stderr: "" });
});

test("a change to the build alone can make a finding", async () => {
  const rule = (name) => `${name}.o: solve.c\n\tcc -c -Dsolve=${name} $<\n`;
  const root = repositoryWith({ "solve.c": LOCK_PER_VARIANT, "pool.c": "double scratch;\n", Makefile: rule("upper") });
  put(root, { Makefile: rule("upper") + rule("lower") });
  expect(await checkJson(root, "--since", "HEAD")).toMatchObject({ status: 1, places: ["solve.c:4"] });
});

test("looks into submodules and nested projects, and compares a clone with its own last commit", async () => {
  const library = repositoryWith({ "old.cpp": lockPerType("old") });
  const root = repositoryWith({ "own/fencelint.json": "", "own/old.cpp": lockPerType("old") });
  git(root, "submodule", "add", library, "sub");
  commit(root);
  git(root, "clone", library, "dep");
  put(root, Object.fromEntries(["dep", "own", "sub"].map((name) => [`${name}/new.cpp`, lockPerType(name)])));
  commit(join(root, "sub"));
  expect(await news(root)).toEqual(["dep/new.cpp:4", "own/new.cpp:4", "sub/new.cpp:4"]);
  expect(await news(join(root, "own"))).toEqual(["new.cpp:4"]);
});

test("before the first commit everything is new", async () => {
  const root = folderWith({ "a.cpp": lockPerType() });
  git(root, "init");
  git(root, "add", "a.cpp");
  expect(await news(root)).toEqual(["a.cpp:4"]);
});

test("--fix repairs the new findings alone", async () => {
  const root = repositoryWith({ "old.cpp": lockPerType("old") });
  put(root, { "a.cpp": lockPerType() });
  expect(await news(root, "--fix")).toEqual([]);
  expect((await checkJson(root)).places).toEqual(["old.cpp:4"]);
});

test("says what is wrong with the commit, the clone, the path or git", async () => {
  const root = repositoryWith({ "a.c": "" });
  commit(root);
  const shallow = folderWith();
  git(shallow, "clone", "--depth=1", pathToFileURL(root).href, ".");
  const fails = async (cwd, args, cause) =>
    expect(await check(cwd, ...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  await fails(root, ["--since", "nowhere"], 'git knows no commit "nowhere"');
  await fails(root, ["--since=--all"], 'git knows no commit "--all"');
  await fails(root, ["--since", "HEAD", "typo.c"], 'cannot check "typo.c"');
  await fails(shallow, ["--since", "HEAD~"], "fetch-depth: 0");
  await fails(folderWith(), ["--since", "HEAD"], "cannot use --since: git says");
  vi.stubEnv("PATH", folderWith());
  onTestFinished(() => vi.unstubAllEnvs());
  await fails(root, ["--since", "HEAD"], "cannot run git");
});
