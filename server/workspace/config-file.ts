import { DEFAULT_SETTINGS, type Settings } from "../../analysis/settings";
import { type Config, DEFAULT_CONFIG, type Levels, type PathSet } from "./config";
import { CONFIG_SCHEMA } from "./config-schema";
import { pathSet } from "./globs";
import { type Parsed, readJsonFile } from "./json-file";

export interface ConfigFile extends Partial<Omit<Settings, "macros">> {
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly rules?: Levels;
  readonly overrides?: readonly { readonly files: readonly string[]; readonly rules: Levels }[];
  readonly macros?: Readonly<Record<string, boolean | number | string>>;
  readonly compileCommands?: string;
  readonly baseline?: string;
}

export function readConfigFile(path: string): Parsed<ConfigFile> {
  return readJsonFile<ConfigFile>(path, CONFIG_SCHEMA);
}

/** `folder` leads from the file to the root of the project that it governs. */
export function toConfig(file: ConfigFile, folder: string): Config {
  const paths = (globs: readonly string[]): PathSet => pathSet(globs, folder);
  const macros = Object.entries(file.macros ?? {}).map(([name, value]) => [name, macroValue(value)] as const);
  const settings: Settings = {
    concurrentExports: file.concurrentExports,
    macros: Object.fromEntries(macros),
    perThreadDefaultStream: file.perThreadDefaultStream,
    models: file.models ?? DEFAULT_SETTINGS.models,
  };
  return {
    settings,
    included: file.include ? paths(file.include) : DEFAULT_CONFIG.included,
    excluded: paths(file.exclude ?? []),
    rules: file.rules ?? {},
    overrides: (file.overrides ?? []).map(({ files, rules }) => ({ files: paths(files), rules })),
    // The outer project's entries would be taken for files of the same name in this one.
    compileCommands: folder === "" ? file.compileCommands?.replaceAll("\\", "/") : undefined,
    baseline: file.baseline?.replaceAll("\\", "/"),
  };
}

function macroValue(value: boolean | number | string): string | false {
  return value === true ? "1" : value !== false && String(value);
}
