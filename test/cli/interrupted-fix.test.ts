import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { digest, draftPath, formatJournal, journalPath, journalsIn, stampOf } from "../../server/workspace/journal";
import { writeAll } from "../../server/workspace/write";
import { fencelint } from "../support/command";
import { asOrdinaryUser, folderWith, projectWith, put } from "../support/folders";
import { KILL, fixInterrupted, hookedFix } from "./interrupt";

const user = (name) => `#include "count.h"
void ${name}() {
  std::lock_guard<std::mutex> guard(countLock);
  ++counted;
}
`;
/** One fix edits all three. */
const SPANNING = {
  "count.h": "#pragma once\n#include <mutex>\nextern long counted;\nstatic std::mutex countLock;\n",
  "read.cpp": `${user("readBlock")}long counted;\n`,
  "write.cpp": user("writeBlock"),
};
const FIRST = "count.h";

const contents = (root) =>
  Object.fromEntries(
    fs
      .readdirSync(root)
      .filter((name) => name !== ".git")
      .map((name) => [name, fs.readFileSync(join(root, name), "utf8")]),
  );

function whole() {
  const root = projectWith(SPANNING);
  expect(fencelint(root, "check", "--fix").stderr).toBe("fencelint: applied 1 fix to 3 files\n");
  return contents(root);
}

function halfFixed(root = projectWith(SPANNING)) {
  expect(fixInterrupted(root, "renameSync", 3, KILL).signal).toBe("SIGKILL");
  expect(Object.keys(SPANNING).filter((name) => contents(root)[name] !== SPANNING[name])).not.toEqual([]);
  expect(contents(root)["write.cpp"]).toBe(SPANNING["write.cpp"]);
  return root;
}

function expectRefusal(root, reason) {
  const before = contents(root);
  const run = fencelint(root, "check", "--fix");
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect(contents(root)).toEqual(before);
  return run.stderr;
}

describe("after a kill between the files of one fix", () => {
  test("a check and --diff say so, and write nothing", () => {
    const root = halfFixed();
    const before = contents(root);
    for (const flags of [[], ["--diff"]]) {
      expect(fencelint(root, "check", ...flags).stderr).toContain("an interrupted fix is pending");
    }
    expect(contents(root)).toEqual(before);
  });

  test("--fix applies the whole fix, and leaves nothing behind", () => {
    const root = halfFixed();
    expect(fencelint(root, "check", "--fix")).toMatchObject({
      status: 0,
      stderr: "fencelint: undid an interrupted fix in 1 file\nfencelint: applied 1 fix to 3 files\n",
    });
    expect(contents(root)).toEqual(whole());
  });

  test("--fix for another rule takes the half back", () => {
    const root = halfFixed();
    fencelint(root, "check", "--fix", "--rule", "atomic-scope");
    expect(contents(root)).toEqual(SPANNING);
  });

  test("a second kill, during the undoing, loses nothing", () => {
    const root = projectWith(SPANNING);
    fixInterrupted(root, "renameSync", 4, KILL);
    expect(fixInterrupted(root, "renameSync", 2, KILL).signal).toBe("SIGKILL");
    expect(fencelint(root, "check", "--fix").status).toBe(0);
    expect(contents(root)).toMatchObject(whole());
  });

  test("a hard-linked file is restored under both names", () => {
    const [root, twin] = [projectWith(SPANNING), join(folderWith(), "twin")];
    fs.linkSync(join(root, FIRST), twin);
    fencelint(halfFixed(root), "check", "--fix", "--rule", "atomic-scope");
    expect(contents(root)).toEqual(SPANNING);
    expect(fs.readFileSync(twin, "utf8")).toBe(SPANNING[FIRST]);
  });

  test.each([FIRST, "write.cpp"])("an edit to %s stops --fix until the journal is deleted", (name) => {
    const root = halfFixed();
    fs.appendFileSync(join(root, name), "// mine\n");
    expect(expectRefusal(root, `${name} has changed`)).toContain("read.cpp does not have its fixes");
    fs.rmSync(journalsIn(root)[0].path);
    expect(fencelint(root, "check", "--fix").status).not.toBe(2);
  });
});

test("a fix that was killed after its last file is kept", () => {
  const root = projectWith(SPANNING);
  expect(fixInterrupted(root, "rmSync", 1, KILL).signal).toBe("SIGKILL");
  expect(fencelint(root, "check", "--fix").stderr).toBe("fencelint: applied 0 fixes to 0 files\n");
  expect(contents(root)).toEqual(whole());
});

test("a disk that fails, and fails the way back too, leaves the journal for the next --fix", () => {
  const root = projectWith(SPANNING);
  const run = fixInterrupted(root, "renameSync", 3, '--calls; throw new Error("input/output error")');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining("so did restoring count.h") });
  expect(fencelint(root, "check", "--fix").status).toBe(0);
  expect(contents(root)).toEqual(whole());
});

test("a fix that is still being written is waited for", async () => {
  const [root, signals] = [projectWith(SPANNING), folderWith()];
  const [paused, go] = ["paused", "go"].map((name) => JSON.stringify(join(signals, name)));
  const pause = `fs.writeFileSync(${paused}, "");
    while (!fs.existsSync(${go})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);`;
  const first = spawn(process.execPath, hookedFix("renameSync", 3, pause), { cwd: root });
  const exit = once(first, "exit");
  await vi.waitUntil(() => fs.existsSync(join(signals, "paused")), 60_000);
  // The first goes on once the second has found it alive.
  const release = `const kill = process.kill; process.kill = (...args) => (fs.writeFileSync(${go}, ""), kill(...args));`;
  const second = spawnSync(process.execPath, hookedFix("readdirSync", 1, release), { cwd: root, encoding: "utf8" });
  put(signals, { go: "" });
  expect(second.stderr).toBe("fencelint: applied 0 fixes to 0 files\n");
  expect((await exit)[0]).toBe(0);
  expect(contents(root)).toEqual(whole());
});

test("a root that takes no journal does not stop the writing", () => {
  const root = folderWith({ "src/a.c": "old", "src/b.c": "old" });
  const paths = ["src/a.c", "src/b.c"].map((name) => join(root, name));
  for (const path of [join(root, "src"), ...paths]) fs.chmodSync(path, 0o777);
  fs.chmodSync(root, 0o555);
  try {
    asOrdinaryUser(() =>
      writeAll(paths.map((path) => ({ path, root, before: Buffer.from("old"), after: Buffer.from("new") }))),
    );
  } finally {
    fs.chmodSync(root, 0o755);
  }
  expect(contents(join(root, "src"))).toEqual({ "a.c": "new", "b.c": "new" });
});

describe("a journal that fencelint did not write here", () => {
  const RUN = "0-00000000";
  const [PRESENT, PLANTED] = ["int present;\n", "int planted;\n"];

  /** Right in every other way, it says that `path` was fixed and held `PLANTED` before. */
  function plant(root, path, wrong = {}) {
    const draft = draftPath(join(root, path), RUN, 0, "old");
    fs.writeFileSync(draft, PLANTED);
    put(root, { "other.c": PLANTED });
    const entry = { before: digest(Buffer.from(PLANTED)), after: digest(Buffer.from(PRESENT)), stamp: stampOf(draft) };
    const files = [
      { ...entry, path, index: 0, ...wrong },
      { ...entry, path: "other.c", index: 1 },
    ];
    fs.writeFileSync(journalPath(root, RUN), formatJournal(files));
  }

  test("restores nothing in a copy of the project", () => {
    const copy = folderWith();
    fs.cpSync(halfFixed(), copy, { recursive: true, preserveTimestamps: true });
    expectRefusal(copy, "were not written here");
  });

  test.each([
    ["lies above the root", (root, outside) => `${relative(root, outside)}/a.c`],
    ["lies behind a linked folder", (root, outside) => (fs.symlinkSync(outside, join(root, "lib")), "lib/a.c")],
    ["is a link", (root, outside) => (fs.symlinkSync(join(outside, "a.c"), join(root, "a.c")), "a.c")],
    ["is no source", (root) => (put(root, { ".git/config": PRESENT }), ".git/config")],
  ])("cannot write a file that %s", (_, prepare) => {
    const root = projectWith();
    const path = prepare(root, folderWith({ "a.c": PRESENT }));
    plant(root, path);
    expect(fencelint(root, "check", "--fix").status).toBe(2);
    expect(fs.readFileSync(join(root, path), "utf8")).toBe(PRESENT);
  });

  test.runIf(process.getuid() === 0)("is refused if another user owns it", () => {
    const root = projectWith({ "a.c": PRESENT });
    plant(root, "a.c");
    fs.chownSync(journalPath(root, RUN), 1234, 1234);
    expectRefusal(root, "another user");
  });

  test("is refused if it is malformed", () => {
    const root = projectWith({ "a.c": PRESENT });
    plant(root, "a.c", { index: "/../x" });
    expectRefusal(root, "not valid");
    fs.writeFileSync(journalPath(root, RUN), "null");
    expectRefusal(root, "not valid");
  });
});
