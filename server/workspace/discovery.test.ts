import { execFileSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { asOrdinaryUser, folderWith } from "../../test/support/folders";
import { chooseDatabase } from "./database";
import { Discovery } from "./discovery";
import { pathSet } from "./globs";
import { findProjectRoot } from "./roots";

const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

function discover(root, { exclude = [], named = [] } = {}) {
  const found = new Discovery(root, pathSet(exclude));
  Array.from(found.walk(["", ...named]));
  return found;
}
const files = (...args) => [...discover(...args).files].sort();

test("finds sources and build files under any folder name", () => {
  const wanted = ["A.CU", "Makefile", "my [v2] (é)/k.hip", "sub/CMakeLists.txt"];
  expect(files(folderWith(empty(...wanted, "notes.txt", ".git/x.c")))).toEqual(wanted);
});

test("honours nested .gitignore files, negation and .git/info/exclude", () => {
  const root = folderWith({
    ".gitignore": "\ufeffbuild/\r\n*.gen.c\r\n/top.c\r\n",
    ".git/info/exclude": "mine.c\n",
    "src/.gitignore": "!kept.gen.c\nlocal.c\n",
    ...empty(
      "build/a.c",
      "a.gen.c",
      "top.c",
      "mine.c",
      "local.c",
      "Build/a.c",
      "src/top.c",
      "src/kept.gen.c",
      "src/local.c",
    ),
  });
  expect(files(root)).toEqual(["Build/a.c", "local.c", "src/kept.gen.c", "src/top.c"]);
});

test("a named path overrides .gitignore, but not exclude", () => {
  const root = folderWith({ ".gitignore": "out\n", ...empty("out/a/x.c", "out/b/x.c", "vendor/x.c") });
  expect(files(root, { exclude: ["vendor"], named: ["out/a", "vendor/x.c"] })).toEqual(["out/a/x.c"]);
});

test.each([
  [["vendor"], ["a.c", "src/b.cu"]],
  [["/vendor/"], ["a.c", "src/b.cu", "src/vendor/c.c"]],
  [
    ["src\\vendor", "./a.c"],
    ["src/b.cu", "vendor/d.c"],
  ],
  [["*.{c,cu}", "!src/vendor"], ["src/vendor/c.c"]],
  [
    ["src", "!*.cu"],
    ["a.c", "src/b.cu", "vendor/d.c"],
  ],
])("exclude %j", (exclude, left) => {
  expect(files(folderWith(empty("a.c", "src/b.cu", "src/vendor/c.c", "vendor/d.c")), { exclude })).toEqual(left);
});

test("reads each file once, whatever links lead to it", () => {
  const outside = folderWith(empty("lib/x.c"));
  const root = folderWith(empty("src/a.c"));
  const links = {
    "alias.c": "src/a.c",
    again: "src",
    "src/loop": ".",
    "src/up": "../..",
    ext: join(outside, "lib"),
    ext2: "ext",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
  symlinkSync(".", join(outside, "lib/self"));
  symlinkSync(root, join(outside, "lib/back"));
  expect(files(root)).toEqual(["ext/x.c", "src/a.c"]);
});

test("says why it skips FIFOs, devices, broken links and closed folders", () => {
  const root = folderWith(empty("ok.c", "closed/a.c"));
  execFileSync("mkfifo", [join(root, "pipe.c")]);
  for (const [name, target] of [
    ["zero.c", "/dev/zero"],
    ["gone.c", "nowhere"],
    ["self.c", "self.c"],
  ])
    symlinkSync(target, join(root, name));
  chmodSync(root, 0o755);
  chmodSync(join(root, "closed"), 0);
  const found = asOrdinaryUser(() => discover(root));
  chmodSync(join(root, "closed"), 0o755);
  expect([...found.files]).toEqual(["ok.c"]);
  expect(Object.fromEntries(found.skipped)).toEqual({
    "pipe.c": "not a regular file",
    "zero.c": "not a regular file",
    "gone.c": "cannot be read: no such file or directory",
    "self.c": "cannot be read: too many symbolic links encountered",
    closed: "cannot be read: permission denied",
  });
});

test("a submodule is part of its project, and other nested roots are not", () => {
  const root = folderWith({
    "sub/.git": "gitdir: ../.git/modules/sub\n",
    "tree/.git": "gitdir: /elsewhere/.git/worktrees/tree\n",
    ...empty(".git/HEAD", "sub/a.c", "tree/a.c", "own/fencelint.json", "own/a.c"),
  });
  expect(files(root)).toEqual(["sub/a.c"]);
  expect(discover(root).nestedProjects).toEqual(["own", "tree"]);
  expect(findProjectRoot(join(root, "sub/a.c"))).toBe(root);
  expect(findProjectRoot(join(root, "own/a.c"))).toBe(join(root, "own"));
});

test.each([
  [["compile_commands.json", "build/compile_commands.json"], undefined, "compile_commands.json"],
  [["build-b/compile_commands.json", "build-a/compile_commands.json"], undefined, "build-a/compile_commands.json"],
  [["lib/compile_commands.json"], undefined, "lib/compile_commands.json"],
  [["compile_commands.json"], "out/x", "out/x/compile_commands.json"],
  [[], "../db.json", "../db.json"],
  [[], undefined, undefined],
])("of the databases %j, with %s configured, takes %s", (names, configured, chosen) => {
  const root = folderWith({ ".gitignore": "build*\n", ...empty(...names) });
  expect(chooseDatabase(root, configured, discover(root))).toBe(chosen);
});
