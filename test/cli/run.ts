import { execFileSync } from "node:child_process";
import { Command } from "commander";
import { vi } from "vitest";
import { registerCheck } from "../../server/cli/check-command";
import { registerInspect } from "../../server/cli/inspect-command";
import { UsageError } from "../../server/cli/terminal";
import { folderWith } from "../support/folders";

/** Commands, run in this process. */
export const check = (cwd, ...args) => command(registerCheck, cwd, args);
export const inspect = (cwd, ...args) => command(registerInspect, cwd, args);

async function command(register, cwd, args) {
  const run = { stdout: "", stderr: "", status: undefined };
  const spies = [
    vi.spyOn(process, "cwd").mockReturnValue(cwd),
    ...["stdout", "stderr"].map((name) =>
      vi.spyOn(process[name], "write").mockImplementation((text) => (run[name] += text)),
    ),
  ];
  try {
    await register(new Command().exitOverride()).parseAsync(args, { from: "user" });
    return { ...run, status: process.exitCode };
  } catch (error) {
    if (!(error instanceof UsageError) && !error.code?.startsWith("commander.")) throw error;
    return { ...run, status: 2, stderr: run.stderr + error.message };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** The exit code, the JSON report, and each finding as "path:line". */
export async function checkJson(cwd, ...args) {
  const { status, stdout, stderr } = await check(cwd, "--format", "json", ...args);
  if (stdout === "") throw new Error(stderr);
  const report = JSON.parse(stdout);
  return { status, stderr, ...report, places: report.findings.map(({ path, line }) => `${path}:${line}`) };
}

export const GIT_SETTINGS = [
  "user.name=Test",
  "user.email=test@example.invalid",
  "commit.gpgsign=false",
  "protocol.file.allow=always",
].flatMap((setting) => ["-c", setting]);

export function git(cwd, ...args) {
  return execFileSync("git", [...GIT_SETTINGS, ...args], { cwd, encoding: "utf8", stdio: "pipe" });
}

export function commit(root) {
  git(root, "add", "--all");
  git(root, "commit", "--allow-empty", "--message=Change");
}

/** A real repository whose one commit holds these files. */
export function repositoryWith(files) {
  const root = folderWith(files);
  git(root, "init");
  commit(root);
  return root;
}
