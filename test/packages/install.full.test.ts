import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packagePath, ruleDocPath } from "../../server/workspace/assets";
import { RULE_NAMES } from "../../server/workspace/rule-names";
import { folderWith } from "../support/folders";
import { lockPerType } from "../support/hazards";
import { needs, onPath } from "../support/tools";

const SLOW = 600_000;
const SHAKE_LIBRARY = "native-checks/shake/library";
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

/** What both packages read at run time. */
const SHIPPED = [
  "dist/tree-sitter-cpp.wasm",
  "dist/THIRD-PARTY-NOTICES.txt",
  "fixtures/harness.h",
  "schema/fencelint.schema.json",
  ...RULE_NAMES.map((rule) => relative(packagePath(), ruleDocPath(rule))),
  ...readdirSync(packagePath(SHAKE_LIBRARY)).map((name) => `${SHAKE_LIBRARY}/${name}`),
];
const canCompile = needs("g++", onPath("g++"));

function expectWorkingCommand(command) {
  const cwd = folderWith({ "a.cpp": lockPerType(), "fencelint.json": { rules: { "duplicated-static": "error" } } });
  expect(attempt(cwd, command, "check")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^a\.cpp:4:\d+: error/),
  });
}

test("npm start installs, builds and checks the example, or the user's path", { timeout: SLOW }, () => {
  expect(run(clone, "npm", "start")).toMatch(/blur\.cu:\d+.*\[copy-then-launch\]/);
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
  expect(SHIPPED.filter((file) => !existsSync(join(installed, file)))).toEqual([]);
  if (!canCompile) return;
  const results = run(prefix, "bin/fencelint", "fixtures", "run", "lock-per-variant-host", "--format", "json");
  expect(JSON.parse(results).fixtures).toMatchObject([{ verdict: "confirmed" }]);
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
  const needed = [...SHIPPED, "dist/extension.js"];
  expect(needed.filter((name) => !vsix.includes(`extension/${name}`))).toEqual([]);
});

test("the pre-commit hook runs on the files that the command reads", () => {
  const hook = readFileSync(packagePath(".pre-commit-hooks.yaml"), "utf8");
  const kinds = readFileSync(packagePath("analysis/file-kinds.ts"), "utf8").matchAll(
    /(?:UNIT|HEADER) = \/\\\.\((.*)\)\$/g,
  );
  expect(hook).toContain(`files: (?i)\\.(${[...kinds].map((kind) => kind[1]).join("|")})$`);
});
