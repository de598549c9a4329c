/** What `fixtures` and `shake` both do around their work. */
import { requireProgram, splitCommand, type ToolOptions } from "../../native-checks";
import type { BuildFlags } from "./native-options";
import { UsageError } from "./terminal";

/** For work whose errors are the user's to mend, and need no stack. */
export async function plainly<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw new UsageError((error as Error).message);
  }
}

/** Throws if a program that the flags name is not there. */
export function toolOptions({ nvcc, cache, launcher: command = "" }: BuildFlags): ToolOptions {
  const launcher = splitCommand(command);
  for (const program of [nvcc, launcher[0]]) if (program) requireProgram(program, process.env);
  return { nvcc, cache, launcher };
}

/** A signal first ends the processes that `work` started, and then this one. */
export async function cancellable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  const controller = new AbortController();
  const cancel = (signal: NodeJS.Signals): void => controller.abort(signal);
  for (const signal of signals) process.on(signal, cancel);
  try {
    return await work(controller.signal);
  } finally {
    for (const signal of signals) process.off(signal, cancel);
    if (controller.signal.aborted) process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
  }
}

export function printJson(fields: object): void {
  process.stdout.write(`${JSON.stringify({ version: 1, ...fields }, null, 2)}\n`);
}
