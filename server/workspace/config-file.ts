import { DEFAULT_SETTINGS, type Settings } from "../../analysis/settings";
import { type Config, DEFAULT_CONFIG, type Levels } from "./config";
import { CONFIG_SCHEMA } from "./config-schema";
import { pathSet } from "./globs";
import { type Parsed, readJsonFile } from "./json-file";

interface ConfigFile extends Partial<Omit<Settings, "macros">> {
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly rules?: Levels;
  readonly overrides?: readonly { readonly files: readonly string[]; readonly rules: Levels }[];
  readonly macros?: Readonly<Record<string, boolean | number | string>>;
  readonly compileCommands?: string;
  readonly baseline?: string;
}

export function readConfig(path: string): Parsed<Config> {
  const parsed = readJsonFile<ConfigFile>(path, CONFIG_SCHEMA);
  if ("errors" in parsed) return parsed;
  const file = parsed.value;
  const macros = Object.entries(file.macros ?? {}).map(([name, value]) => [name, macroValue(value)] as const);
  const settings: Settings = {
    concurrentExports: file.concurrentExports ?? DEFAULT_SETTINGS.concurrentExports,
    macros: Object.fromEntries(macros),
    perThreadDefaultStream: file.perThreadDefaultStream,
    models: file.models ?? DEFAULT_SETTINGS.models,
  };
  const value: Config = {
    settings,
    included: file.include ? pathSet(file.include) : DEFAULT_CONFIG.included,
    excluded: pathSet(file.exclude ?? []),
    rules: file.rules ?? {},
    overrides: (file.overrides ?? []).map(({ files, rules }) => ({ files: pathSet(files), rules })),
    compileCommands: file.compileCommands?.replaceAll("\\", "/"),
    baseline: file.baseline?.replaceAll("\\", "/"),
  };
  return { value };
}

function macroValue(value: boolean | number | string): string | false {
  return value === true ? "1" : value !== false && String(value);
}
