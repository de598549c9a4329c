/** Runs the two builds and reads what they cost. It needs Linux's /proc. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { packagePath } from "../../server/workspace/assets";
import { buildRelease, buildTree } from "./builds";

/** One line of the table. */
export interface Result {
  readonly measure: string;
  readonly figure: string;
  readonly against?: string;
  readonly ratio?: number;
  readonly target?: { readonly text: string; readonly met: boolean };
}

export interface Cost {
  /** User and system time of all threads. */
  readonly seconds: number;
  readonly megabytes: number;
}

export interface Check extends Cost {
  readonly findings: number;
}

export interface Options {
  readonly clones?: string;
  readonly runs: number;
  /** Seconds of wall time after which a check is stopped. */
  readonly limit: number;
}

export class TooSlow extends Error {}

export const ARRAYFIRE = "arrayfire+arrayfire";
const TICKS_PER_SECOND = 100;
const REPORT_USAGE = `data:text/javascript,process.on("exit",()=>console.error("usage",JSON.stringify(process.resourceUsage())))`;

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

export function atMost(most: number, ratio: number): Pick<Result, "ratio" | "target"> {
  return { ratio, target: { text: `at most ${most}x`, met: ratio <= most } };
}

function showCost({ seconds, megabytes }: Cost): string {
  return `${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB`;
}

export function compared(measure: string, own: Cost, other: Cost, most: number): Result {
  return { measure, figure: showCost(own), against: showCost(other), ...atMost(most, own.seconds / other.seconds) };
}

export class Bench {
  /** The paths of the two commands. */
  readonly today: string = buildTree(packagePath());
  readonly release: string;
  /** The working tree's peak memory in MB, by what it ran on. */
  readonly peaks = new Map<string, number>();
  private readonly scratch = mkdtempSync(join(tmpdir(), "fencelint-bench-"));
  private readonly pairs = new Map<string, Promise<readonly [Check, Check]>>();

  constructor(private readonly options: Options) {
    process.on("exit", () => rmSync(this.scratch, { recursive: true }));
    this.release = buildRelease(this.temporaryFolder());
  }

  clone(name: string): string {
    if (this.options.clones === undefined) throw new Error("it needs --clones");
    const path = resolve(this.options.clones, name);
    if (!existsSync(path)) throw new Error(`${path} does not exist`);
    return path;
  }

  /** It is removed when the benchmark ends. */
  temporaryFolder(): string {
    return mkdtempSync(join(this.scratch, "part-"));
  }

  /** An environment in which fencelint has cached nothing. */
  coldEnvironment(): NodeJS.ProcessEnv {
    return { ...process.env, XDG_CACHE_HOME: this.temporaryFolder() };
  }

  /** Of the repetitions, the one with the median `key`. */
  async median<T>(run: () => T | Promise<T>, key: (result: T) => number): Promise<T> {
    const all: T[] = [];
    while (all.length < this.options.runs) all.push(await run());
    return all.sort((a, b) => key(a) - key(b))[(all.length - 1) >> 1] as T;
  }

  /** Repeats two measurements, and keeps the pair with the median ratio. */
  medianPair<T extends Cost>(run: () => Promise<readonly [T, T]>): Promise<readonly [T, T]> {
    return this.median(run, ([a, b]) => a.seconds / b.seconds);
  }

  /** The working tree and the release run at once, so that whatever slows the machine slows both. */
  sideBySide<T extends Cost>(name: string, run: (command: string) => Promise<T>): Promise<readonly [T, T]> {
    return this.medianPair(async () => {
      const both = [run(this.today), run(this.release)] as const;
      // If one fails, the other must not run on into the next row.
      await Promise.allSettled(both);
      const pair = await Promise.all(both);
      this.notePeak(name, pair[0]);
      return pair;
    });
  }

  /** Cold checks of a repository by the working tree and the release. Rows that need the same ones share them. */
  coldPair(name: string): Promise<readonly [Check, Check]> {
    const pair = this.pairs.get(name) ?? this.sideBySide(name, (command) => this.check(this.clone(name), command));
    this.pairs.set(name, pair);
    return pair;
  }

  notePeak(name: string, { megabytes }: Cost): void {
    this.peaks.set(name, Math.max(megabytes, this.peaks.get(name) ?? 0));
  }

  /** One check with every rule. */
  async check(
    folder: string,
    command: string = this.today,
    env: NodeJS.ProcessEnv = this.coldEnvironment(),
  ): Promise<Check> {
    const { limit } = this.options;
    const args = ["--import", REPORT_USAGE, command, "check", ".", "--format", "json"];
    const child = spawn(process.execPath, args, { cwd: folder, env, timeout: 1000 * limit, killSignal: "SIGKILL" });
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    const who = command === this.today ? "the check" : "the release's check";
    if (child.killed) throw new TooSlow(`${who} did not end in ${limit} s`);
    if (child.exitCode !== 0 && child.exitCode !== 1) throw new Error(`${who} failed: ${stderr.slice(-200)}`);
    const usage = JSON.parse(/^usage (.*)$/m.exec(stderr)?.[1] ?? "") as NodeJS.ResourceUsage;
    const { findings } = JSON.parse(stdout) as { findings: unknown[] };
    const seconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
    return { seconds, megabytes: usage.maxRSS / 1024, findings: findings.length };
  }
}
