/** Asks git, with commands that write nothing: neither the index nor the work tree. */
import { spawnSync } from "node:child_process";
import { describeError } from "./read";

/** A git hook is started with these, and they would turn a question about a submodule to the outer repository. */
const REDIRECTIONS = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/;

/** Its message is for the user. */
export class GitError extends Error {}

export function git(folder: string, args: readonly string[], input?: string): Buffer {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTIONS.test(name)));
  // A repository's own configuration may name a program as its monitor.
  const safely = ["--no-optional-locks", "-c", "core.fsmonitor=false", "-C", folder];
  const { error, status, stdout, stderr } = spawnSync("git", [...safely, ...args], { env, input, maxBuffer: Infinity });
  if (error) throw new GitError(`cannot run git: ${describeError(error)}`);
  if (status !== 0) throw new GitError(`git says: ${stderr.toString().split("\n", 1)[0] ?? ""}`);
  return stdout;
}

/** The fields that a command prints with `-z`. */
export function gitList(folder: string, args: readonly string[]): string[] {
  return git(folder, args).toString().split("\0").slice(0, -1);
}

/** Undefined if git is missing or says no. */
export function askGit(folder: string, args: readonly string[]): string | undefined {
  try {
    return git(folder, args).toString().replace(/\n$/, "");
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
