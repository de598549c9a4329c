import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decode } from "../../server/workspace/encoding";
import { planFixes } from "../../server/workspace/fixer";
import { Workspace } from "../../server/workspace/workspace";
import { COMMAND } from "../support/command";
import { folderWith, projectWith, put } from "../support/folders";
import { ENCODINGS, lockPerType } from "../support/hazards";
import { KILL, fixInterrupted } from "./interrupt";
import { check, checkJson } from "./run";

const TWO = { "a.cpp": lockPerType("a"), "b.cpp": lockPerType("b") };
const sources = (root) =>
  Object.fromEntries(
    readdirSync(root)
      .filter((name) => name !== ".git")
      .map((name) => [name, readFileSync(join(root, name), "utf8")]),
  );

async function fixed(files) {
  const root = projectWith(files);
  expect((await check(root, "--fix")).status).toBe(0);
  return sources(root);
}

test("repairs several findings in a file, and a second run changes nothing", async () => {
  const root = projectWith({ "a.cpp": lockPerType("a") + lockPerType("b") });
  expect(await checkJson(root, "--fix")).toMatchObject({
    status: 0,
    places: [],
    stderr: "fencelint: applied 2 fixes to 1 file\n",
  });
  const once = sources(root);
  expect(await checkJson(root, "--fix")).toMatchObject({
    status: 0,
    stderr: "fencelint: applied 0 fixes to 0 files\n",
  });
  expect(sources(root)).toEqual(once);
});

test("leaves alone what is suppressed, baselined, a note or not asked for", async () => {
  const root = projectWith({ "old.cpp": lockPerType("old") });
  await check(root, "--write-baseline", "known.json");
  put(root, {
    ...TWO,
    "quiet.cpp": lockPerType("quiet", { beside: "// fencelint-ignore duplicated-static: known" }),
    "note.cpp": lockPerType("note"),
    "fencelint.json": {
      baseline: "known.json",
      overrides: [{ files: ["note.cpp"], rules: { "duplicated-static": "note" } }],
    },
  });
  const before = sources(root);
  await check(root, "--fix", "a.cpp", "old.cpp", "quiet.cpp", "note.cpp");
  expect(Object.keys(before).filter((name) => sources(root)[name] !== before[name])).toEqual(["a.cpp"]);
});

test("keeps every encoding and line end", async () => {
  const clean = (await fixed({ "a.cpp": lockPerType() }))["a.cpp"];
  // A file with mixed line ends has no one right line end for new lines.
  const encodings = Object.entries(ENCODINGS).filter(([name]) => name !== "mixed line ends");
  const root = folderWith();
  for (const [name, save] of encodings)
    put(root, { [`${name}/fencelint.json`]: "", [`${name}/a.cpp`]: save(lockPerType()) });
  expect((await check(root, "--fix")).status).toBe(0);
  for (const [name, save] of encodings) {
    const bytes = readFileSync(join(root, name, "a.cpp"));
    expect(decode(bytes).text, name).toBe(decode(save(clean)).text);
    expect(bytes, name).toEqual(save(clean));
  }
});

test("--diff writes nothing, and git applies it to the same bytes as --fix", async () => {
  const files = {
    "my é.cpp": ENCODINGS["UTF-8 with a BOM and CRLF"](lockPerType("a")),
    'q"\x1b.cpp': ENCODINGS["Latin-1"](lockPerType("b").trimEnd()),
  };
  const [patched, direct] = [folderWith(files), folderWith(files)];
  const diff = spawnSync(process.execPath, [COMMAND, "check", "--diff"], { cwd: patched });
  expect(diff.status).toBe(1);
  expect(sources(patched)).toEqual(sources(direct));
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched, input: diff.stdout });
  expect((await check(direct, "--fix")).status).toBe(0);
  for (const name of Object.keys(files))
    expect(readFileSync(join(patched, name))).toEqual(readFileSync(join(direct, name)));
});

test("a read-only file keeps its finding, and the others are fixed", async () => {
  const root = projectWith(TWO);
  chmodSync(join(root, "a.cpp"), 0o444);
  expect(await checkJson(root, "--fix")).toMatchObject({
    status: 2,
    places: ["a.cpp:4"],
    stderr: expect.stringContaining("cannot fix a.cpp"),
  });
  expect(sources(root)).toEqual({ ...(await fixed(TWO)), "a.cpp": TWO["a.cpp"] });
});

test("--diff shows the fix of a read-only file", async () => {
  const root = projectWith(TWO);
  const { stdout, stderr, status } = await check(root, "--diff");
  chmodSync(join(root, "a.cpp"), 0o444);
  expect(stdout).toContain("+++ b/a.cpp");
  expect(await check(root, "--diff")).toMatchObject({ stdout, stderr, status });
});

test("refuses a file that was edited during the check", async () => {
  const workspace = await Workspace.open(projectWith(TWO));
  workspace.check();
  put(workspace.root, { "a.cpp": "// edited\n" });
  expect(planFixes(workspace, {})).toMatchObject({
    writes: [{ path: join(workspace.root, "b.cpp") }],
    refused: [{ path: join(workspace.root, "a.cpp"), reason: "it changed on disk after it was read" }],
  });
});

test("changes nothing if a file is edited during the writing", () => {
  const root = projectWith(TWO);
  const run = fixInterrupted(root, "renameSync", 1, 'fs.writeFileSync("b.cpp", "edited")');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("cannot write b.cpp: it changed on disk") });
  expect(sources(root)).toEqual({ ...TWO, "b.cpp": "edited" });
});

test("changes nothing if space runs out", () => {
  const files = { ...TWO, "b.cpp": TWO["b.cpp"] + "// padding\n".repeat(1000) };
  const root = projectWith(files);
  const run = spawnSync("sh", ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, COMMAND, "check", "--fix"], {
    cwd: root,
    encoding: "utf8",
  });
  expect(run).toMatchObject({
    status: 2,
    stderr: "fencelint: cannot write b.cpp: file too large\nfencelint: no file was changed\n",
  });
  expect(sources(root)).toEqual(files);
});

test("Ctrl-C during the check ends it at once", () => {
  const root = projectWith(TWO);
  expect(fixInterrupted(root, "readdirSync", 1, 'process.kill(process.pid, "SIGINT")')).toMatchObject({
    signal: "SIGINT",
    stderr: "",
  });
  expect(sources(root)).toEqual(TWO);
});

test("Ctrl-C between two files waits for the second", async () => {
  const root = projectWith(TWO);
  expect(fixInterrupted(root, "renameSync", 3, 'process.kill(process.pid, "SIGINT")').signal).toBe("SIGINT");
  expect(sources(root)).toEqual(await fixed(TWO));
});

test.each([
  ["fsyncSync", 3],
  ["renameSync", 1],
  ["renameSync", 2],
  ["renameSync", 3],
  ["rmSync", 1],
  ["rmSync", 2],
])("a kill at %s, call %i, leaves each file whole, and the next run finishes", async (name, call) => {
  const root = projectWith(TWO);
  const after = await fixed(TWO);
  expect(fixInterrupted(root, name, call, KILL).signal).toBe("SIGKILL");
  for (const file of Object.keys(TWO)) expect([TWO[file], after[file]]).toContain(sources(root)[file]);
  await check(root, "--fix");
  expect(sources(root)).toMatchObject(after);
});
