import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { buildId } from "./assets";
import { Baseline } from "./baseline";
import { type Cache, digestOf } from "./cache";
import { type Config, DEFAULT_CONFIG } from "./config";
import type { ConfigFile } from "./config-file";
import { relativePath, upwards } from "./paths";
import type { SetupError } from "./report";
import { CONFIG_FILE } from "./roots";

export interface Setup {
  readonly config: Config;
  readonly baseline?: Baseline;
  /** The files that it was read from, or would be if they existed. */
  readonly inputs: readonly string[];
  readonly errors: readonly SetupError[];
  /** The last fencelint.json that had no errors. */
  readonly lastGood?: ConfigFile;
}

export interface SetupOptions {
  /** A baseline file in place of the configured one, or `false` for none. */
  readonly baseline?: string | false;
  /** Keeps results, and the last good configuration, from one run to the next. */
  readonly cache?: Cache;
}

export const DEFAULT_SETUP: Setup = { config: DEFAULT_CONFIG, inputs: [], errors: [] };

/** Reads fencelint.json and the baseline. Their readers are heavy, and are loaded only where such a file exists. */
export async function loadSetup(root: string, previous: Setup, options: SetupOptions): Promise<Setup> {
  // A nested project with no configuration is governed by the nearest one above it.
  const candidates = [...upwards(root)].map((folder) => join(folder, CONFIG_FILE));
  const nearest = candidates.find((path) => existsSync(path));
  const own: Setup =
    nearest === undefined
      ? { ...DEFAULT_SETUP, inputs: candidates.slice(0, 1) }
      : {
          ...(await loadConfig(nearest, root, previous, options)),
          inputs: candidates.slice(0, candidates.indexOf(nearest) + 1),
        };

  const named = options.baseline ?? own.config.baseline;
  if (!named) return own;
  const path = resolve(nearest === undefined ? root : dirname(nearest), named);
  const inputs = [...own.inputs, path];
  const entries = (await import("./baseline-file")).readBaseline(path);
  if ("errors" in entries) return { ...own, inputs, errors: [...own.errors, ...entries.errors] };
  return { ...own, inputs, baseline: new Baseline(path, root, entries.value) };
}

async function loadConfig(
  path: string,
  root: string,
  previous: Setup,
  { cache }: SetupOptions,
): Promise<Omit<Setup, "inputs">> {
  const { readConfigFile, toConfig } = await import("./config-file");
  const folder = relativePath(dirname(path), root);
  const parsed = readConfigFile(path);
  const key = digestOf([buildId(), path]);
  const kept = cache?.get(key) as ConfigFile | undefined;
  if ("value" in parsed) {
    if (JSON.stringify(kept) !== JSON.stringify(parsed.value)) cache?.set(key, parsed.value);
    return { config: toConfig(parsed.value, folder), errors: [], lastGood: parsed.value };
  }
  const lastGood = previous.lastGood ?? kept;
  return { config: toConfig(lastGood ?? parsed.salvaged ?? {}, folder), errors: parsed.errors, lastGood };
}
