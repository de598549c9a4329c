import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { folderWith, put } from "../support/folders";
import { LOCK_PER_UNIT, lockPerType } from "../support/hazards";
import { needs, onPath } from "../support/tools";
import { GIT_SETTINGS, commit, git, repositoryWith } from "./run";

/** The real hook and the built command. With no dependencies to install, pre-commit needs no network. */
function hookRepository() {
  const { name, version, bin } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const root = repositoryWith({ "package.json": { name, version, bin } });
  for (const path of ["dist", ".pre-commit-hooks.yaml"])
    cpSync(packagePath(path), join(root, path), { recursive: true });
  commit(root);
  return { repo: root, rev: git(root, "rev-parse", "HEAD").trim() };
}

test.runIf(needs("pre-commit", onPath("pre-commit")))(
  "the hook stops a commit that breaks another file, and no other",
  () => {
    const root = repositoryWith({
      ...LOCK_PER_UNIT,
      "src/write.cpp": "",
      "old.cpp": lockPerType(),
      "gone.c": "",
      ".pre-commit-config.yaml": {
        repos: [{ ...hookRepository(), hooks: [{ id: "fencelint", language_version: "system" }] }],
      },
    });
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"));
    const env = { ...Object.fromEntries(inherited), PRE_COMMIT_HOME: folderWith(), npm_config_offline: "true" };
    const options = { cwd: root, env, encoding: "utf8" };
    const commitAll = () => spawnSync("git", [...GIT_SETTINGS, "commit", "--all", "--message=Change"], options);
    execFileSync("pre-commit", ["install"], options);

    put(root, { "old.cpp": `// moved\n${lockPerType()}` });
    git(root, "rm", "gone.c");
    expect(commitAll()).toMatchObject({ status: 0, stderr: expect.stringContaining("Passed") });

    put(root, LOCK_PER_UNIT);
    const { status, stderr } = commitAll();
    expect(status).toBe(1);
    expect(stderr).toMatch(/^include\/log\.h:4:/m);
    expect(stderr).not.toContain("old.cpp");
  },
);
