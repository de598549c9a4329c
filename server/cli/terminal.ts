import { resolve } from "node:path";
import { isatty } from "node:tty";
import { spelledFrom } from "../workspace/disk";
import { relativePath } from "../workspace/paths";
import type { Place } from "../workspace/report";

export const EXIT = { clean: 0, findings: 1, failed: 2 } as const;

/** The command cannot do its job, for reasons that the user can mend. */
export class UsageError extends Error {
  readonly lines: readonly string[];

  constructor(...lines: string[]) {
    super(lines.join("\n"));
    this.lines = lines;
  }
}

/** Spells out what a terminal would obey: control characters, line ends and marks that reorder text. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

/** One line on standard error. */
export function complain(line: string): void {
  process.stderr.write(`fencelint: ${printable(line)}\n`);
}

/** A path from the command line, made absolute. The working folder has no link in its name, and the shell's may. */
export function givenPath(path: string): string {
  return spelledFrom(process.cwd(), resolve(path));
}

/** How every format names a file: from the working folder, with forward slashes. */
export function shownPath(path: string): string {
  return relativePath(process.cwd(), path) || ".";
}

export function shownPlace({ path, start }: Place): string {
  return `${shownPath(path)}:${start.line + 1}:${start.column + 1}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : noun.endsWith("x") ? "es" : "s"}`;
}

export function wantsColour(): boolean {
  // On a pipe `isTTY` is undefined, which would leave picocolors to decide, and it colours wherever `CI` is set.
  return isatty(1) && process.stdout.hasColors();
}

/** A reader that has seen enough, such as `head`, is no failure. Output that is lost in any other way is one. */
export function guardOutput(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    complain(`cannot write the output: ${error.message}`);
    process.exit(EXIT.failed);
  });
}

/** Holds back Ctrl-C and its kin until `work` is done. At any other time they end the process at once. */
export async function uninterrupted(work: () => void): Promise<void> {
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
  let held: NodeJS.Signals | undefined;
  const hold = (signal: NodeJS.Signals): void => void (held = signal);
  for (const signal of signals) process.on(signal, hold);
  try {
    work();
  } finally {
    // Signals are delivered when the event loop polls, which it is sure to do between two of these.
    await new Promise((done) => setImmediate(() => setImmediate(done)));
    for (const signal of signals) process.off(signal, hold);
    if (held) process.kill(process.pid, held);
  }
}
