/** The two builds that the benchmark compares. Each function returns the path of the command. */
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { packagePath } from "../../server/workspace/assets";

export const RELEASE = "d03818a";

export function buildTree(root: string): string {
  execFileSync(process.execPath, ["--import", "tsx", "scripts/build.ts"], { cwd: root });
  return join(root, "dist", "fencelint.js");
}

/** From the history, into an empty folder, with the working tree's dependencies. */
export function buildRelease(folder: string): string {
  const archive = join(folder, "release.tar");
  execFileSync("git", ["archive", "--output", archive, RELEASE], { cwd: packagePath() });
  execFileSync("tar", ["-xf", archive], { cwd: folder });
  symlinkSync(packagePath("node_modules"), join(folder, "node_modules"));
  return buildTree(folder);
}
