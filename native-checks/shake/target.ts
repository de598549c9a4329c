/** The user's command, as a process that can be run with or without the library. */
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { build } from "../build";
import { readSource } from "../catalog";
import { Child } from "../child";
import type { Context } from "../context";
import { findGpus } from "../machine";
import { type Compiler, findNvcc, libraryFlags } from "../toolchain";
import type { Plan } from "./plan";
import { locate } from "./sites";
import { readTrace, type Stack, type Trace, writePlan } from "./trace";
import type { ShakeOptions, Site } from "./types";

const LIBRARY = "native-checks/shake/library";
const ENTRY = "inject.cpp";
/** How much standard output is kept, in bytes, to show where it differs. */
const KEPT = 1 << 20;
/** The most that a timer takes, in milliseconds. */
const FOREVER = 2 ** 31 - 1;

export interface Execution {
  /** Completes "the command ...". */
  readonly failure?: string;
  readonly milliseconds: number;
  /** The end of both streams. */
  readonly output: string;
  /** The start of standard output, and a digest of it all. */
  readonly printed: string;
  readonly digest: string;
  readonly trace: Trace;
}

export interface Target {
  /** With no plan, the library is not loaded. `timeout` is in milliseconds. */
  run(plan: Plan | undefined, timeout: number): Promise<Execution>;
  locate(stacks: readonly Stack[]): Promise<Site[]>;
  /** Why there is no GPU, if there is none. */
  missingGpu(): Promise<string | undefined>;
}

type Setting = Context & ShakeOptions;

export async function buildLibrary(packageRoot: string, compiler: Compiler, context: Context): Promise<string> {
  const folder = join(packageRoot, LIBRARY);
  const names = [ENTRY, ...readdirSync(folder).filter((name) => name.endsWith(".h"))];
  const files = names.map((name) => [name, readSource(folder, name)] as const);
  const cupti = await libraryFlags(compiler, "CUPTI", context);
  const flags = ["-shared", "-cudart=none", "-Xcompiler=-fPIC,-fvisibility=hidden", ...cupti, "-ldl", "-lpthread"];
  return build({ subject: "the library that adds the delays", compiler, files, flags }, context);
}

async function execute(
  variables: Readonly<Record<string, string>>,
  timeout: number,
  { command, cwd, env, launcher, signal }: Setting,
): Promise<Omit<Execution, "trace">> {
  const hash = createHash("sha256");
  const kept: Buffer[] = [];
  let size = 0;
  const onBytes = (bytes: Buffer): void => {
    hash.update(bytes);
    if (size < KEPT) kept.push(bytes);
    size += bytes.length;
  };
  // Not every launcher passes its environment on.
  const assignments = Object.entries(variables).map((pair) => pair.join("="));
  const started = performance.now();
  const child =
    launcher.length > 0
      ? new Child([...launcher, "env", ...assignments, ...command], { env, cwd, signal, onBytes })
      : new Child(command, { env: { ...env, ...variables }, cwd, signal, onBytes });
  child.closeInput();
  const failure = await child.within(Math.min(Math.round(timeout), FOREVER), child.ended);
  const milliseconds = Math.round(performance.now() - started);
  return {
    failure,
    milliseconds,
    output: child.output,
    printed: String(Buffer.concat(kept)),
    digest: hash.digest("hex"),
  };
}

export async function openTarget(setting: Setting): Promise<Target> {
  const { packageRoot, cache } = setting;
  const nvcc = await findNvcc(setting);
  const library = await buildLibrary(packageRoot, nvcc, setting);
  return {
    async run(plan, timeout) {
      if (!plan) return { ...(await execute({}, timeout, setting)), trace: { stacks: [] } };
      // In the cache, which a launcher's node sees too.
      const folder = await mkdtemp(join(cache, "shake-"));
      try {
        writePlan(folder, plan);
        const variables = { CUDA_INJECTION64_PATH: library, FENCELINT_SHAKE: folder };
        const loading = plan.eager ? { CUDA_MODULE_LOADING: "EAGER" } : undefined;
        const execution = await execute({ ...variables, ...loading }, timeout, setting);
        return { ...execution, trace: readTrace(folder) };
      } finally {
        await rm(folder, { recursive: true, force: true, maxRetries: 3 });
      }
    },
    locate: (stacks) => locate(stacks, setting),
    async missingGpu() {
      const gpus = await findGpus(join(packageRoot, "fixtures"), nvcc, setting);
      return typeof gpus === "string" ? gpus : undefined;
    },
  };
}
