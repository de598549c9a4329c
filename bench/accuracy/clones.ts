/** Reads git clones that are named OWNER+NAME, without changing them. */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isBuildFile, isSource } from "../../analysis/file-kinds";
import { decode } from "../../server/workspace/encoding";

export interface Revision {
  /** OWNER/NAME. */
  readonly repository: string;
  readonly commit: string;
}

function git(clone: string, args: readonly string[], input?: string): Buffer {
  const { error, status, stdout, stderr } = spawnSync("git", ["-C", clone, ...args], { input, maxBuffer: 2 ** 30 });
  if (error || status !== 0) throw new Error(`git failed in ${clone}: ${error?.message ?? stderr.toString().trim()}`);
  return stdout;
}

/** A checkout, a bare clone, or a folder that holds either as `repo`. */
function findClone(clones: string, repository: string): string {
  const base = resolve(clones, repository.replace("/", "+"));
  const isClone = (path: string): boolean => [".git", "HEAD"].some((name) => existsSync(join(path, name)));
  const clone = [base, join(base, "repo")].find(isClone);
  if (clone === undefined) throw new Error(`there is no git clone at ${base}`);
  return clone;
}

/** The folder in which the revision is checked out. */
export function findCheckout(clones: string, { repository, commit }: Revision): string {
  const clone = findClone(clones, repository);
  if (!existsSync(join(clone, ".git"))) throw new Error(`${clone} is a bare clone, not a checkout`);
  const head = git(clone, ["rev-parse", "HEAD"]).toString().trim();
  if (head !== commit) throw new Error(`${clone} is at commit ${head}, not ${commit}`);
  return clone;
}

/** The source and build files under `folders` at the revision, whatever is checked out. */
export function readFiles(clones: string, revision: Revision, folders: readonly string[]): Map<string, string> {
  const clone = findClone(clones, revision.repository);
  const listing = git(clone, ["ls-tree", "-rz", revision.commit, "--", ...folders]).toString();
  const entries = listing.split("\0").flatMap((row) => {
    const [, id, path] = /^100\d+ blob (\w+)\t(.*)$/s.exec(row) ?? [];
    return id && path && (isSource(path) || isBuildFile(path)) ? [{ id, path }] : [];
  });
  const blobs = git(clone, ["cat-file", "--batch"], entries.map(({ id }) => `${id}\n`).join(""));
  const files = new Map<string, string>();
  let offset = 0;
  for (const { path } of entries) {
    const start = blobs.indexOf("\n", offset) + 1;
    const size = /^\w+ blob (\d+)/.exec(blobs.toString("latin1", offset, start))?.[1];
    if (size === undefined) throw new Error(`${clone} lacks the contents of ${path}`);
    const decoded = decode(blobs.subarray(start, start + Number(size)));
    if (decoded) files.set(path, decoded.text);
    offset = start + Number(size) + 1;
  }
  return files;
}
