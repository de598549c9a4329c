/** Runs commands and reads what they cost from Linux's /proc. */
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { packagePath } from "../../server/workspace/assets";

export interface Result {
  readonly measure: string;
  readonly figures: string;
  readonly target: string;
  readonly met: boolean;
}

export interface Cost {
  /** User and system time of all threads. */
  readonly seconds: number;
  readonly megabytes: number;
}

export const ARRAYFIRE = "arrayfire+arrayfire";
const TICKS_PER_SECOND = 100;
const REPORT_PEAK = `data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))`;

/** The CPU seconds of a running process or, with `children`, of those that it has waited for. */
export function cpuSeconds(pid: number | "self", children: boolean = false): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /, "")
    .split(" ");
  const user = children ? 13 : 11;
  return (Number(fields[user]) + Number(fields[user + 1])) / TICKS_PER_SECOND;
}

export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1] ?? NaN;
}

export function timed(
  command: string,
  args: readonly string[],
  cwd: string,
): { seconds: number; status: number | null; signal: string | null; stdout: string; stderr: string } {
  const before = cpuSeconds("self", true);
  const { error, ...outcome } = spawnSync(command, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error) throw new Error(`${command} could not be run (${error.message}); is it on PATH?`);
  return { ...outcome, seconds: cpuSeconds("self", true) - before };
}

export class Bench {
  private readonly checked = new Map<string, Cost & { readonly findings: number }>();

  constructor(
    private readonly clones: string,
    private readonly runs: number,
  ) {}

  clone(name: string): string {
    const path = resolve(this.clones, name);
    if (!existsSync(path)) throw new Error(`${path} does not exist`);
    return path;
  }

  /** It is removed when the benchmark ends. */
  temporaryFolder(): string {
    const folder = mkdtempSync(join(tmpdir(), "fencelint-bench-"));
    process.on("exit", () => rmSync(folder, { recursive: true }));
    return folder;
  }

  /** The run that took the median time. */
  median<T extends { readonly seconds: number }>(run: () => T): T {
    const all = [run(), ...Array.from({ length: this.runs - 1 }, run)].sort((a, b) => a.seconds - b.seconds);
    return all[(all.length - 1) >> 1] as T;
  }

  /** A cold check with every rule. Rows that need the same one share it. */
  check(folder: string): Cost & { readonly findings: number } {
    let cost = this.checked.get(folder);
    if (!cost) this.checked.set(folder, (cost = this.median(() => checkOnce(folder))));
    return cost;
  }
}

function checkOnce(folder: string): Cost & { readonly findings: number } {
  const args = ["--import", REPORT_PEAK, packagePath("dist", "fencelint.js"), "check", ".", "--format", "json"];
  const { seconds, status, stdout, stderr } = timed(process.execPath, args, folder);
  if (status !== 0 && status !== 1) throw new Error(`the check of ${folder} failed: ${stderr.slice(0, 200)}`);
  const { findings } = JSON.parse(stdout) as { findings: unknown[] };
  return { seconds, megabytes: Number(/^peak (\d+)$/m.exec(stderr)?.[1]) / 1024, findings: findings.length };
}
