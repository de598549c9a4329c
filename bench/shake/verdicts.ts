/** What the command says about each program. Whole results are kept beside the programs. */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Culprit, ShakeResult } from "../../native-checks";
import { fencelint, programPath, RULES } from "./programs";

function siteText({ path, line = 0, module, kernel, findings, needed, ...counts }: Culprit): string {
  const code = path !== undefined && existsSync(path) ? readFileSync(path, "utf8").split("\n")[line - 1] : kernel;
  const tally = `${counts.with.failed}/${counts.with.runs} with, ${counts.without.failed}/${counts.without.runs} without`;
  const confirmed = findings.map(({ rule }) => (needed ? `, confirms ${rule}` : "")).join("");
  return `${counts.delay} ${basename(path ?? module)}:${line} \`${code?.trim().slice(0, 70) ?? ""}\` (${tally}${confirmed})`;
}

async function row(name: string, cwd: string, command: readonly string[], ...flags: string[]): Promise<ShakeResult> {
  const started = performance.now();
  const json = await fencelint(cwd, "shake", "--format=json", ...flags, "--", ...command);
  const seconds = ((performance.now() - started) / 1000).toFixed(0);
  writeFileSync(join(cwd, `${name.replace(/\W+/g, "-")}.result`), json);
  const result = JSON.parse(json) as ShakeResult;
  const arms = (["plain", "shaken"] as const).map((arm) => {
    const slowest = Math.max(...result.runs.filter((run) => run.arm === arm).map((run) => run.milliseconds));
    return `${result[arm].failed}/${result[arm].runs} ${arm}, at most ${slowest} ms`;
  });
  const outcome = result.exposure?.sites.map(siteText).join("; ") ?? result.reason;
  console.log(`| ${[name, result.verdict, ...arms, `${seconds} s`, outcome].join(" | ")} |`);
  return result;
}

/** One at a time, on an idle GPU. */
export async function hazards(folder: string): Promise<void> {
  for (const rule of RULES) await row(rule, join(folder, rule, "hazard"), ["./program"]);
}

/** All at once: contention can only make a program that is still wrong fail sooner. */
export async function fixed(folder: string): Promise<void> {
  await Promise.all(RULES.map((rule) => row(`${rule}, fixed`, join(folder, rule, "fixed"), ["./program"])));
}

/** The example as a child process, slowed to a second or more. Then its token, before and after the fix. */
export async function slow(folder: string): Promise<void> {
  const project = (arm: string): string => join(folder, "unrecorded-event", arm);
  const { exposure } = await row("one second", project("hazard"), ["sh", "-c", "sleep 0.8 && ./program && true"]);
  for (const arm of exposure ? ["hazard", "fixed"] : []) {
    await row(`replay, ${arm}`, project(arm), ["./program"], `--replay=${exposure?.token}`);
  }
}

export async function pytorch(folder: string): Promise<void> {
  await row("PyTorch", folder, ["python3", programPath("missing_wait_stream.py")]);
}
