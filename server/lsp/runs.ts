import type { CancellationToken } from "vscode-languageserver/node";
import { type RunOptions, splitCommand } from "../../native-checks/index";
import type { Tools } from "./protocol";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Editors pass settings on as the user typed them, whatever their declared type. */
export function toolsOf(tools: { readonly [Key in keyof Tools]: unknown }): Pick<RunOptions, keyof Tools> {
  const program = (name: "nvcc" | "cxx"): string | undefined => {
    const value = tools[name] ?? undefined;
    if (value === undefined || typeof value === "string") return value;
    throw new Error(`The setting "${name}" must be a program's name or path, not ${JSON.stringify(value)}.`);
  };
  const launcher = typeof tools.launcher === "string" ? splitCommand(tools.launcher) : (tools.launcher ?? []);
  if (!Array.isArray(launcher) || !launcher.every((word) => typeof word === "string")) {
    throw new Error(`The setting "launcher" must be a command or a list of strings, not ${JSON.stringify(launcher)}.`);
  }
  return { nvcc: program("nvcc"), cxx: program("cxx"), launcher };
}

/** Work that starts other programs. None of them outlives its request or the server. */
export class Runs {
  private readonly active = new Set<AbortController>();

  async start<T>(tokens: readonly CancellationToken[], work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const run = new AbortController();
    this.active.add(run);
    const listeners = tokens.map((token) => token.onCancellationRequested(() => run.abort()));
    // The runner ends its processes on an exit, which a signal would bypass. At other times a signal must kill at once.
    const exit = (): never => process.exit(1);
    for (const signal of SIGNALS) process.on(signal, exit);
    try {
      return await work(run.signal);
    } finally {
      this.active.delete(run);
      for (const signal of SIGNALS) process.off(signal, exit);
      for (const listener of listeners) listener.dispose();
    }
  }

  abortAll(): void {
    for (const run of this.active) run.abort();
  }
}
