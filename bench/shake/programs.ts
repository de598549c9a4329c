/** One small program for each rule, as written and as `fencelint check --fix` leaves it. */
import { execFile } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { packagePath } from "../../server/workspace/assets";

export const RULES = [
  "copy-then-launch",
  "unrecorded-event",
  "inflight-host-buffer",
  "stray-default-stream",
  "unordered-streams",
  "shared-scratch",
  "shared-handle",
];
const ARMS = ["hazard", "fixed"];

export function programPath(name: string): string {
  return packagePath("bench", "shake", "programs", name);
}

function sourceOf(rule: string): string {
  return rule === "unrecorded-event" ? packagePath("examples", "frames", "frames.cu") : programPath(`${rule}.cu`);
}

/** Its standard output, whatever it exits with. */
export function fencelint(cwd: string, ...args: string[]): Promise<string> {
  return new Promise((resolve) => {
    const command = [packagePath("dist", "fencelint.js"), ...args];
    execFile(process.execPath, command, { cwd }, (_, stdout, stderr) => resolve(stdout || stderr));
  });
}

export async function nvcc(cwd: string, ...args: string[]): Promise<void> {
  await promisify(execFile)("nvcc", ["-std=c++17", "-g", "-arch=native", ...args], { cwd });
}

export async function prepare(folder: string): Promise<void> {
  for (const rule of RULES) {
    const source = sourceOf(rule);
    for (const arm of ARMS) {
      const project = join(folder, rule, arm);
      rmSync(project, { recursive: true, force: true });
      for (const file of [source, programPath("common.h")]) cpSync(file, join(project, basename(file)));
      writeFileSync(join(project, "fencelint.json"), "{}\n");
    }
    const project = join(folder, rule, "fixed");
    await fencelint(project, "check", "--fix");
    const changed = readFileSync(source, "utf8") !== readFileSync(join(project, basename(source)), "utf8");
    console.log(`${rule}: ${changed ? "fixed" : "NOT FIXED"}`);
  }
}

export async function compile(folder: string): Promise<void> {
  const one = (rule: string, arm: string): Promise<void> =>
    nvcc(join(folder, rule, arm), "-O2", basename(sourceOf(rule)), "-o", "program");
  await Promise.all(RULES.flatMap((rule) => ARMS.map((arm) => one(rule, arm))));
}
