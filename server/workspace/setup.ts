import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { Baseline } from "./baseline";
import { type Config, DEFAULT_CONFIG } from "./config";
import type { SetupError } from "./report";
import { CONFIG_FILE } from "./roots";

export interface Setup {
  readonly config: Config;
  readonly baseline?: Baseline;
  /** The files that it was read from, or would be if they existed. */
  readonly inputs: readonly string[];
}

export const DEFAULT_SETUP: Setup = { config: DEFAULT_CONFIG, inputs: [] };

/** Reads fencelint.json and the baseline. Their readers are heavy, and are loaded only where such a file exists. */
export async function loadSetup(
  root: string,
  previous: Setup,
  chosenBaseline?: string | false,
): Promise<{ setup: Setup; errors: readonly SetupError[] }> {
  const configPath = join(root, CONFIG_FILE);
  const parsed = existsSync(configPath)
    ? (await import("./config-file")).readConfig(configPath)
    : { value: DEFAULT_CONFIG };
  const config = "value" in parsed ? parsed.value : previous.config;
  const errors = "errors" in parsed ? parsed.errors : [];

  const named = chosenBaseline ?? config.baseline;
  if (!named) return { setup: { config, inputs: [configPath] }, errors };
  const path = resolve(root, named);
  const inputs = [configPath, path];
  const entries = (await import("./baseline-file")).readBaseline(path);
  if ("errors" in entries) return { setup: { config, inputs }, errors: [...errors, ...entries.errors] };
  return { setup: { config, inputs, baseline: new Baseline(path, root, entries.value) }, errors };
}
