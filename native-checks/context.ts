/** The options of one run, with the defaults filled in. */
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import type { Environment, Timeouts, ToolOptions } from "./types";

const MINUTE = 60_000;

export interface Context extends ToolOptions {
  readonly launcher: readonly string[];
  readonly cache: string;
  readonly timeouts: Timeouts;
  readonly env: Environment;
}

/** Under the home folder rather than in /tmp, because a cluster's nodes share the one and not the other. */
export function cacheFolder(env: Environment): string {
  const named = process.platform === "win32" ? env.LOCALAPPDATA : env.XDG_CACHE_HOME;
  return join(named && isAbsolute(named) ? named : join(homedir(), ".cache"), "fencelint");
}

export function createContext<Options extends ToolOptions>(options: Options): Options & Context {
  const { launcher = [], env = process.env } = options;
  const start = (launcher.length > 0 ? 15 : 1) * MINUTE;
  const timeouts = { build: 5 * MINUTE, start, trial: MINUTE / 2, ...options.timeouts };
  return { ...options, launcher, env, timeouts, cache: resolve(options.cache || cacheFolder(env)) };
}
