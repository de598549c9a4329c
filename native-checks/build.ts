/** Compiles programs into a cache that several runs can share. */
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { hashOf } from "./arms";
import { HARNESS, readSource, RUNNER_FOLDER } from "./catalog";
import { runToEnd } from "./child";
import type { Context } from "./context";
import { type Compiler, libraryFlags, MissingTool } from "./toolchain";
import type { Arm, Fixture } from "./types";

/** The oldest architecture that current toolkits accept, for when there is no GPU to build for. */
const FALLBACK_ARCHITECTURE = "sm_75";
const SUFFIX = process.platform === "win32" ? ".exe" : "";

interface Job {
  readonly subject: string;
  readonly compiler: Compiler;
  /** The first file is the one to compile. */
  readonly files: readonly (readonly [path: string, text: string])[];
  readonly flags: readonly string[];
}

/** Each build has a private folder and ends with a rename, so no run ever sees half a program. */
export async function build({ subject, compiler, files, flags }: Job, context: Context): Promise<string> {
  const args = ["-std=c++17", "-O2", files[0]?.[0] ?? "", ...flags, "-o", `program${SUFFIX}`];
  const key = hashOf([compiler.path, compiler.version, ...args, ...files.flat()]);
  const program = join(context.cache, key.slice(0, 32) + SUFFIX);
  if (existsSync(program)) return program;

  await mkdir(context.cache, { recursive: true });
  const cwd = await mkdtemp(join(context.cache, "build-"));
  try {
    for (const [path, text] of files) {
      await mkdir(dirname(join(cwd, path)), { recursive: true });
      await writeFile(join(cwd, path), text);
    }
    // Every path is relative, since nvcc passes them on through a shell. A killed compiler's files go with the folder.
    const options = { cwd, env: { ...context.env, TMPDIR: "." }, signal: context.signal };
    const name = `${basename(compiler.path)}, compiling ${subject},`;
    await runToEnd(name, [compiler.path, ...args], context.timeouts.build, options);
    const built = join(cwd, `program${SUFFIX}`);
    if (!existsSync(built)) throw new Error(`${name} wrote no program`);
    await rename(built, program);
    return program;
  } finally {
    await rm(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** With no GPU to build for, a CUDA arm is compiled but not linked: the driver's library may be missing too. */
function flagsFor(fixture: Fixture, arm: Arm, architectures: readonly string[]): string[] {
  if (fixture.gpus === 0) return ["-pthread"];
  if (architectures.length === 0) return [`-arch=${FALLBACK_ARCHITECTURE}`, "-c"];
  const targets = architectures.map((name) => `-gencode=arch=${name.replace("sm", "compute")},code=${name}`);
  return arm.source.includes("#include <cuda.h>") ? [...targets, "-lcuda"] : targets;
}

/** The flags that link `library`, such as "cuBLAS". Rejects unless an empty program builds with it. */
async function requireLibrary(library: string, compiler: Compiler, context: Context): Promise<string[]> {
  const flags = await libraryFlags(compiler, library, context);
  const files = [["empty.cpp", `#include <${library.toLowerCase()}.h>\nint main() {}\n`]] as const;
  await build({ subject: "an empty program", compiler, files, flags }, context).catch((cause: unknown) => {
    throw new MissingTool(`it needs ${library}, which this toolkit lacks: ${(cause as Error).message}`, { cause });
  });
  return flags;
}

export interface Target {
  readonly compiler: Compiler;
  /** Such as "sm_90". */
  readonly architectures: readonly string[];
}

export async function buildArm(
  fixture: Fixture,
  name: string,
  arm: Arm,
  target: Target,
  context: Context,
): Promise<string> {
  const files = [
    [fixture.file, arm.source],
    [HARNESS, arm.harness],
  ] as const;
  const flags = flagsFor(fixture, arm, target.architectures);
  for (const library of fixture.libraries ?? [])
    flags.push(...(await requireLibrary(library, target.compiler, context)));
  return build({ subject: `the ${name} arm`, compiler: target.compiler, files, flags }, context);
}

/** One of the runner's own programs. */
export function buildSupport(folder: string, file: string, compiler: Compiler, context: Context): Promise<string> {
  const files = [[file, readSource(folder, `${RUNNER_FOLDER}/${file}`)]] as const;
  return build({ subject: file, compiler, files, flags: [] }, context);
}
