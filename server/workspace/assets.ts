import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Grammar } from "../../rules/checker-api";
import { digestOf } from "./cache";

const HERE = dirname(fileURLToPath(import.meta.url));
const BUNDLED = basename(HERE) === "dist";

/** Where the parser's files are under node_modules. The build copies them beside the bundle. */
export const GRAMMAR_FILES = {
  runtime: "web-tree-sitter/web-tree-sitter.wasm",
  language: "tree-sitter-cpp/tree-sitter-cpp.wasm",
} as const;

/** A file or folder that ships with the product, such as `packagePath("fixtures")`. */
export function packagePath(...parts: string[]): string {
  return join(HERE, BUNDLED ? ".." : "../..", ...parts);
}

export function productVersion(): string {
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}

export function loadGrammar(): Grammar {
  const read = (file: string): Uint8Array =>
    readFileSync(BUNDLED ? join(HERE, basename(file)) : packagePath("node_modules", file));
  return { runtime: read(GRAMMAR_FILES.runtime), language: read(GRAMMAR_FILES.language) };
}

let build: string | undefined;

/** Tells this build from every other. Run from its sources, fencelint is a new build each time. */
export function buildId(): string {
  if (build !== undefined) return build;
  const { runtime, language } = loadGrammar();
  return (build = BUNDLED ? digestOf([readFileSync(fileURLToPath(import.meta.url)), runtime, language]) : randomUUID());
}

/** The Markdown page of a rule, or of the note on unused suppressions. Undefined for any other name. */
export function ruleDocPath(rule: string): string | undefined {
  if (!/^[a-z-]+$/.test(rule)) return undefined;
  return [packagePath("rules", rule, "README.md"), packagePath("docs", "notes", `${rule}.md`)].find(existsSync);
}

export function ruleDoc(rule: string): string | undefined {
  const path = ruleDocPath(rule);
  return path === undefined ? undefined : readFileSync(path, "utf8");
}
