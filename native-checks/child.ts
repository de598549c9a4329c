/** Starts programs without a shell, bounds their output, and ends them with everything that they started. */
import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { StringDecoder } from "node:string_decoder";
import { signalTree } from "./process-tree";
import type { Environment } from "./types";

const MAX_OUTPUT = 1 << 20;
const EXCERPT = 2000;
/** Time for a launcher to cancel its remote job before it is killed. */
const GRACE_MS = 2000;

export interface ChildOptions {
  readonly env: Environment;
  readonly cwd?: string;
  readonly signal?: AbortSignal;
  readonly onLine?: (line: string) => void;
  /** For a program that may print any amount: this is given its standard output, and `output` keeps only the end. */
  readonly onBytes?: (bytes: Buffer) => void;
}

/** Children have their own sessions, so nothing else would end them when this process exits. */
const running = new Set<number>();
process.on("exit", () => running.forEach((pid) => signalTree(pid, "SIGKILL")));

export class Child {
  /** Settles once the program is gone: with what went wrong, or with nothing if it exited with 0. Never rejects. */
  readonly ended: Promise<string | undefined>;
  /** Both streams, as they came. */
  output = "";
  private process?: ChildProcessWithoutNullStreams;
  private failure?: string;
  private killTimer?: NodeJS.Timeout;

  constructor(command: readonly string[], options: ChildOptions) {
    const cancel = (): void => this.stop("was cancelled");
    options.signal?.addEventListener("abort", cancel);
    this.ended = this.start(command, options)
      .catch((error: unknown) => `could not be started (${(error as Error).message})`)
      .finally(() => {
        clearTimeout(this.killTimer);
        this.process = undefined;
        options.signal?.removeEventListener("abort", cancel);
      });
  }

  send(line: string): void {
    this.process?.stdin.write(`${line}\n`);
  }

  closeInput(): void {
    this.process?.stdin.end();
  }

  /** Ends the process tree. `why` completes "the program ...", and the first one given counts. */
  stop(why: string): void {
    this.failure ??= why;
    this.signal("SIGTERM");
  }

  /** Stops the program unless `work` settles in time. */
  async within<T>(milliseconds: number, work: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.stop(`timed out after ${milliseconds / 1000} s`), milliseconds);
    return work.finally(() => clearTimeout(timer));
  }

  private signal(signal: NodeJS.Signals): void {
    const child = this.process;
    if (child?.pid === undefined) return;
    signalTree(child.pid, signal);
    this.killTimer ??= setTimeout(() => {
      this.signal("SIGKILL");
      // A daemon that left the session may hold the pipes open for ever.
      child.stdout.destroy();
      child.stderr.destroy();
    }, GRACE_MS);
  }

  private start([program = "", ...args]: readonly string[], options: ChildOptions): Promise<string | undefined> {
    return new Promise((resolve, reject) => {
      options.signal?.throwIfAborted();
      const detached = process.platform !== "win32";
      const child = spawn(program, args, { cwd: options.cwd, env: options.env, detached, windowsHide: true });
      child.on("error", reject);
      const { pid } = child;
      if (pid === undefined) return;
      this.process = child;
      running.add(pid);

      // A program that has died breaks the pipe, and its exit says more than that.
      child.stdin.on("error", () => undefined);
      let partial = "";
      const keep = (text: string): boolean => (options.onBytes ? this.keepEnd(text) : this.keep(text));
      const decoder = new StringDecoder();
      child.stderr.setEncoding("utf8").on("data", keep);
      child.stdout.on("data", (bytes: Buffer) => {
        options.onBytes?.(bytes);
        const text = decoder.write(bytes);
        if (!keep(text) || !options.onLine) return;
        const lines = (partial + text).split(/\r?\n/);
        partial = lines.pop() ?? "";
        for (const line of lines) options.onLine(line);
      });

      child.on("exit", () => {
        running.delete(pid);
        this.signal("SIGKILL");
      });
      child.on("close", (code, signal) => {
        const exit = signal ? `crashed with ${signal}` : `exited with status ${code ?? 0}`;
        resolve(this.failure ?? (code === 0 ? undefined : exit));
      });
    });
  }

  private keepEnd(text: string): true {
    const output = this.output + text;
    this.output = output.length > EXCERPT ? `... ${output.slice(4 - EXCERPT)}` : output;
    return true;
  }

  private keep(text: string): boolean {
    const room = this.output.length <= MAX_OUTPUT;
    if (room) this.output += text;
    if (this.output.length > MAX_OUTPUT && this.failure === undefined) this.stop("flooded its output");
    return room;
  }
}

/** What a program printed, cut short and with nothing in it that a terminal would act on. */
export function excerpt(output: string): string {
  const text = output
    .slice(0, EXCERPT)
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .trim();
  return output.length > EXCERPT ? `${text} ...` : text;
}

/** "SUBJECT FAILURE", then the start of the output if there is any. */
export function describeFailure(subject: string, failure: string, output: string): string {
  const text = excerpt(output);
  return text ? `${subject} ${failure}:\n${text}` : `${subject} ${failure}`;
}

/** Runs a program to its end and returns its output. Rejects, naming it as `subject`, unless it exits with 0. */
export async function runToEnd(
  subject: string,
  command: readonly string[],
  timeout: number,
  options: ChildOptions,
): Promise<string> {
  const child = new Child(command, options);
  child.closeInput();
  const failure = await child.within(timeout, child.ended);
  if (failure) throw new Error(describeFailure(subject, failure, child.output));
  return child.output;
}
