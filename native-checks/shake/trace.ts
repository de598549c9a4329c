/** The files through which the library is told what to delay, and tells what it saw. Its side is in library/. */
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Plan } from "./plan";

/** The size of `Plan::Shared`. */
const SHARED_BYTES = 16;

export interface Frame {
  /** Absolute. */
  readonly module: string;
  readonly offset: string;
}

export interface Stack {
  readonly id: string;
  readonly work: boolean;
  readonly call: string;
  /** Demangled. Empty unless the call launches one. */
  readonly kernel: string;
  /** The innermost comes first. */
  readonly frames: readonly Frame[];
  /** An estimate, over all processes. */
  calls: number;
  delayed: boolean;
}

export interface Trace {
  readonly stacks: readonly Stack[];
  /** CUPTI serves one tool at a time, and another had it. */
  readonly taken?: string;
  readonly error?: string;
}

export async function writePlan(folder: string, { kind, seed, budget, zeroLength, rules }: Plan): Promise<void> {
  const lines = rules.map(({ stack, chance, meanLength, allowance }) => [stack, chance, meanLength, allowance]);
  const text = [[kind, seed, budget, zeroLength ? 0 : 1], ...lines].map((line) => `${line.join(" ")}\n`).join("");
  await writeFile(join(folder, "plan"), text);
  await writeFile(join(folder, "shared"), Buffer.alloc(SHARED_BYTES));
}

function readStack(id: string, [kind, call = "", kernel = "", ...places]: readonly string[]): Stack {
  const frames = places.flatMap((module, index) =>
    index % 2 === 1 ? [{ module, offset: `0x${Number(places[index - 1]).toString(16)}` }] : [],
  );
  return { id, work: kind === "work", call, kernel, frames, calls: 0, delayed: false };
}

export async function readTrace(folder: string): Promise<Trace> {
  const stacks = new Map<string, Stack>();
  const complaints: { taken?: string; error?: string } = {};
  for (const name of (await readdir(folder)).filter((name) => name.startsWith("log-"))) {
    // A process that was killed may have left half a line.
    for (const line of (await readFile(join(folder, name), "utf8")).split("\n").slice(0, -1)) {
      const [tag, subject = "", ...fields] = line.split("\t");
      const stack = stacks.get(subject);
      if (tag === "taken" || tag === "error") complaints[tag] = subject;
      else if (tag === "stack" && !stack) stacks.set(subject, readStack(subject, fields));
      else if (tag === "delayed" && stack) stack.delayed = true;
      // A process reports its calls 1, 2, 4 ... n. This sums to about 1.5 n, midway to the report that never came.
      else if (tag === "calls" && stack) stack.calls += Math.max(1, 0.75 * Number(fields[0]));
    }
  }
  return { stacks: [...stacks.values()], ...complaints };
}
