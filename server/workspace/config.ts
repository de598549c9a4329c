import { DEFAULT_SETTINGS, type Settings } from "../../analysis/settings";
import type { Severity } from "../../rules/rule";

export const LEVELS = ["error", "warning", "note", "off"] as const;
export type Level = Severity | "off";
export type Levels = Readonly<Record<string, Level>>;

/** The paths, relative to the root, that a list of globs matches. */
export interface PathSet {
  has(path: string): boolean;
  hasAllUnder(folder: string): boolean;
}

/** fencelint.json, ready to use. */
export interface Config {
  readonly settings: Settings;
  /** Findings elsewhere are dropped, but the files there still give context. */
  readonly included: PathSet;
  /** Not read at all. */
  readonly excluded: PathSet;
  readonly rules: Levels;
  readonly overrides: readonly { readonly files: PathSet; readonly rules: Levels }[];
  readonly compileCommands?: string;
  readonly baseline?: string;
}

export const DEFAULT_CONFIG: Config = {
  settings: DEFAULT_SETTINGS,
  included: { has: () => true, hasAllUnder: () => true },
  excluded: { has: () => false, hasAllUnder: () => false },
  rules: {},
  overrides: [],
};

/** What the configuration says of a rule in a file, if anything. The last override that names both wins. */
export function levelOf(config: Config, rule: string, path: string): Level | undefined {
  const override = config.overrides.findLast(({ files, rules }) => rule in rules && files.has(path));
  return (override ?? config).rules[rule];
}

export function isOffEverywhere(config: Config, rule: string): boolean {
  return config.rules[rule] === "off" && config.overrides.every(({ rules }) => (rules[rule] ?? "off") === "off");
}
