import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { RULE_NAMES } from "../../server/workspace/rule-names";
import { folderWith } from "../support/folders";
import { lockPerType } from "../support/hazards";
import { needs, onPath } from "../support/tools";

const SLOW = 600_000;
// What a user's shell has: nothing of the `npm test` that runs this.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_(?!config_(registry|cache))|INIT_CWD|NODE_ENV|GIT_)/.test(name),
);
const env = { ...Object.fromEntries(inherited), npm_config_prefer_offline: "true", npm_config_audit: "false" };
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const attempt = (cwd, program, ...args) => spawnSync(program, args, { cwd, env, encoding: "utf8" });

/** A repository with the working tree's files, and neither dependencies nor a build. */
const clone = mkdtempSync(join(tmpdir(), "fencelint-clone-"));
beforeAll(() => {
  const files = run(packagePath(), "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files) if (file && existsSync(packagePath(file))) cpSync(packagePath(file), join(clone, file));
  run(clone, "git", "init");
  run(clone, "git", "add", ".");
  run(
    clone,
    "git",
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@localhost",
    "-c",
    "commit.gpgsign=false",
    "commit",
    "-m",
    "Snapshot",
  );
});
afterAll(() => rmSync(clone, { recursive: true, force: true }));

const canCompile = needs("g++", onPath("g++"));

function expectWorkingCommand(command) {
  const cwd = folderWith({ "a.cpp": lockPerType(), "fencelint.json": { rules: { "duplicated-static": "error" } } });
  expect(attempt(cwd, command, "check")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^a\.cpp:4:\d+: error/),
  });
  for (const rule of RULE_NAMES) expect(run(cwd, command, "explain", rule)).toContain(`# ${rule}`);
  if (!canCompile) return;
  const { fixtures } = JSON.parse(run(cwd, command, "fixtures", "run", "lock-per-variant-host", "--format", "json"));
  expect(fixtures).toMatchObject([{ verdict: "confirmed" }]);
}

test("npm start installs, builds and checks the example, or the user's path", { timeout: SLOW }, () => {
  expect(run(clone, "npm", "start")).toMatch(/blur\.cu:\d+.*\[copy-then-launch\][^]*\[unrecorded-event\]/);
  const own = attempt(
    folderWith({ "a.cpp": lockPerType() }),
    "npm",
    "--prefix",
    clone,
    "start",
    "--",
    "check",
    "a.cpp",
  );
  expect(own).toMatchObject({ status: 1, stdout: expect.stringMatching(/^a\.cpp:4:/m) });
  expect(run(clone, "git", "status", "--porcelain")).toBe("");
});

test("the command works when installed from npm pack", { timeout: SLOW }, () => {
  const prefix = folderWith();
  const tarball = run(clone, "npm", "pack", "--silent", "--pack-destination", prefix).trim();
  run(prefix, "npm", "install", "--global", "--prefix", prefix, `./${tarball}`);
  expectWorkingCommand(join(prefix, "bin/fencelint"));
  const installed = join(prefix, "lib/node_modules/fencelint");
  expect(readFileSync(join(installed, "dist/THIRD-PARTY-NOTICES.txt"), "utf8")).toMatch(
    /^tree-sitter-cpp [^]*^web-tree-sitter /m,
  );
  expect(existsSync(join(installed, "rules/duplicated-static/cases"))).toBe(false);
});

test("the command works when installed from a git URL", { timeout: SLOW }, () => {
  const project = folderWith({ "package.json": { private: true } });
  run(project, "npm", "install", `git+${pathToFileURL(clone).href}`);
  expectWorkingCommand(join(project, "node_modules/.bin/fencelint"));
});

test("one command builds a .vsix under 2 MB and hands it to the editor", { timeout: SLOW }, () => {
  expect(run(clone, "npm", "run", "install-extension", "--", "echo")).toContain("--install-extension fencelint.vsix");
  const vsix = readFileSync(join(clone, "fencelint.vsix"));
  expect(vsix.length).toBeLessThan(2e6);
  const needed = [
    "dist/extension.js",
    "dist/tree-sitter-cpp.wasm",
    "dist/THIRD-PARTY-NOTICES.txt",
    "rules/copy-then-launch/README.md",
    "fixtures/harness.h",
    "schema/fencelint.schema.json",
  ];
  expect(needed.filter((name) => !vsix.includes(`extension/${name}`))).toEqual([]);
});

test("the pre-commit hook runs on the files that the command reads", () => {
  const hook = readFileSync(packagePath(".pre-commit-hooks.yaml"), "utf8");
  const kinds = readFileSync(packagePath("analysis/file-kinds.ts"), "utf8").matchAll(
    /(?:UNIT|HEADER) = \/\\\.\((.*)\)\$/g,
  );
  expect(hook).toContain(`files: (?i)\\.(${[...kinds].map((kind) => kind[1]).join("|")})$`);
});
