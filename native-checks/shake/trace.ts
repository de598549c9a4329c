/** The files through which the library is told what to delay, and tells what it saw. Its side is in library/. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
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

export function writePlan(folder: string, { kind, seed, budget, zeroLength, rules }: Plan): void {
  const lines = rules.map(({ stack, chance, meanLength, allowance }) => [stack, chance, meanLength, allowance]);
  const text = [[kind, seed, budget, zeroLength ? 0 : 1], ...lines].map((line) => `${line.join(" ")}\n`).join("");
  writeFileSync(join(folder, "plan"), text);
  writeFileSync(join(folder, "shared"), Buffer.alloc(SHARED_BYTES));
}

function readStack(id: string, [kind, call = "", kernel = "", ...places]: readonly string[]): Stack {
  const frames = places.flatMap((module, index) =>
    index % 2 === 1 ? [{ module, offset: `0x${Number(places[index - 1]).toString(16)}` }] : [],
  );
  return { id, work: kind === "work", call, kernel, frames, calls: 0, delayed: false };
}

export function readTrace(folder: string): Trace {
  const stacks = new Map<string, Stack>();
  const complaints: { taken?: string; error?: string } = {};
  const logs = readdirSync(folder).filter((name) => name.startsWith("log-"));
  const texts = logs.map((name) => readFileSync(join(folder, name), "utf8"));
  // A process that was killed may have left half a line.
  const records = texts.flatMap((text) => text.split("\n").slice(0, -1)).map((line) => line.split("\t"));
  // One thread may count a call while another still describes its stack.
  for (const [tag, id = "", ...fields] of records) if (tag === "stack") stacks.set(id, readStack(id, fields));
  for (const [tag, subject = "", count] of records) {
    const stack = stacks.get(subject);
    if (tag === "taken" || tag === "error") complaints[tag] = subject;
    else if (tag === "delayed" && stack) stack.delayed = true;
    // A process reports its calls 1, 2, 4 ... n. This sums to about 1.5 n, midway to the report that never came.
    else if (tag === "calls" && stack) stack.calls += Math.max(1, 0.75 * Number(count));
  }
  return { stacks: [...stacks.values()], ...complaints };
}
