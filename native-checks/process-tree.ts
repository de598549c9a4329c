/** Signals a program that was started in a session of its own, and everything that it started. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** Processes come and go while they are listed and signalled. */
function unlessGone<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Wrappers such as `timeout` move into a process group of their own, but stay in the session. Linux only. */
function groupsInSession(session: number): number[] {
  const pids = unlessGone(() => readdirSync("/proc"))?.filter((name) => /^\d+$/.test(name)) ?? [];
  return pids.flatMap((pid) => {
    const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "latin1")) ?? "";
    // After the program's name come its state, parent, group and session.
    const [, , group, itsSession] = stat.slice(stat.lastIndexOf(") ") + 2).split(" ");
    return Number(itsSession) === session ? [Number(group)] : [];
  });
}

export function signalTree(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  else for (const group of new Set([pid, ...groupsInSession(pid)])) unlessGone(() => process.kill(-group, signal));
}
