import { spawnSync } from "node:child_process";
import { packagePath } from "../../server/workspace/assets";

/** The built command. `npm test` builds it first. */
export const COMMAND = packagePath("dist", "fencelint.js");

export function fencelint(cwd, ...args) {
  return spawnSync(process.execPath, [COMMAND, ...args], { cwd, encoding: "utf8", timeout: 100_000 });
}

/** The exit code, the JSON report, and each finding as "path:line". */
export function checkJson(cwd, ...args) {
  const { status, stdout, stderr } = fencelint(cwd, "check", "--format", "json", ...args);
  if (stdout === "") throw new Error(stderr);
  const report = JSON.parse(stdout);
  return { status, stderr, ...report, places: report.findings.map(({ path, line }) => `${path}:${line}`) };
}
