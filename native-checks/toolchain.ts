/** Finds the compilers. */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { runToEnd } from "./child";
import type { Context } from "./context";
import type { Environment } from "./types";

export interface Compiler {
  readonly path: string;
  /** What `--version` prints. */
  readonly version: string;
}

export class MissingTool extends Error {}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** A bare name is looked up on PATH, but never in the working folder, which may be someone else's repository. */
export function findProgram(name: string, env: Environment): string | undefined {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  const paths = basename(name) === name ? folders.map((folder) => join(folder, name)) : [resolve(name)];
  return paths.flatMap((path) => (process.platform === "win32" ? [`${path}.exe`, path] : [path])).find(isProgram);
}

/** For a program that the user named. Throws if it is not there, rather than fall back on another. */
export function requireProgram(name: string, env: Environment): string {
  const path = findProgram(name, env);
  if (!path) throw new MissingTool(`"${name}" was not found, or is not a program`);
  return path;
}

function locate(named: string | undefined, usual: readonly string[], advice: string, env: Environment): string {
  if (named) return requireProgram(named, env);
  const path = usual.map((name) => findProgram(name, env)).find(Boolean);
  if (!path) throw new MissingTool(advice);
  return path;
}

async function identify(path: string, { env, signal, timeouts }: Context): Promise<Compiler> {
  return { path, version: await runToEnd(`${path} --version`, [path, "--version"], timeouts.build, { env, signal }) };
}

export async function findNvcc(context: Context): Promise<Compiler> {
  const { env } = context;
  const toolkits = [env.CUDA_PATH, env.CUDA_HOME].flatMap((root) => (root ? [join(root, "bin", "nvcc")] : []));
  const advice = "nvcc was not found: install the CUDA Toolkit, then put nvcc on PATH or set CUDA_PATH";
  return identify(locate(context.nvcc, [...toolkits, "nvcc"], advice, env), context);
}

export async function findCxx(context: Context): Promise<Compiler> {
  const advice = "no C++ compiler was found: install g++ or clang++ and put it on PATH";
  return identify(locate(context.cxx, ["c++", "g++", "clang++"], advice, context.env), context);
}

/** nvcc's flags for a library that comes with its toolkit, so that the program also finds it when it starts. */
export async function libraryFlags(nvcc: Compiler, library: string, context: Context): Promise<string[]> {
  const { env, signal, timeouts } = context;
  // nvcc may be a link or a wrapper, so only it knows where the toolkit is.
  const command = [nvcc.path, "--dryrun", "-c", "any.cu"];
  const settings = await runToEnd(`${nvcc.path} --dryrun`, command, timeouts.build, { env, signal });
  const top = /^#\$ TOP=(.+)$/m.exec(settings)?.[1];
  const present = (folders: readonly string[]): string[] =>
    top === undefined ? [] : folders.map((folder) => join(top, folder)).filter(existsSync);
  return [
    ...present([`extras/${library}/include`]).map((folder) => `-I${folder}`),
    ...present([`extras/${library}/lib64`, "lib64", "lib"]).flatMap((folder) =>
      process.platform === "linux" ? [`-L${folder}`, `-Xlinker=-rpath=${folder}`] : [],
    ),
    `-l${library.toLowerCase()}`,
  ];
}

export function cudaVersion(nvcc: Compiler): string | undefined {
  return /release (\d+\.\d+)/.exec(nvcc.version)?.[1];
}
