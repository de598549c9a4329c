/** Reads compile_commands.json, which may have been written on another machine. */
import type { Compilation } from "./builds";
import { outputOf, readFlags, shellCommands } from "./command-line";
import { nameOf, resolve } from "../paths";
import { append, type Reading } from "./reading";
import type { Tree } from "./tree";

interface Entry {
  readonly file: string;
  readonly directory?: unknown;
  readonly command?: unknown;
  readonly arguments?: unknown;
  readonly output?: unknown;
}

export function readDatabase(tree: Tree, file: string): Reading {
  const text = tree.sources.text(file) ?? "";
  const entries = parseEntries(text);
  const byName = new Map<string, number[]>();
  if (typeof entries === "string") {
    tree.memory.skip({ file, reason: `not a compilation database: ${entries}` });
    return { open: false, compilations: () => [] };
  }
  entries.forEach((entry, index) => {
    if (isEntry(entry)) append(byName, nameOf(slashed(entry.file)).toLowerCase(), index);
  });
  if (byName.size === 0 && entries.length > 0) {
    tree.memory.skip({ file, reason: 'not a compilation database: no entry has a "file"' });
  }
  const starts = entryStarts(text);

  const compilations = (path: string): Compilation[] => {
    // A database that several runs appended to lists one object more than once.
    const byObject = new Map<string, Compilation>();
    for (const index of byName.get(nameOf(path).toLowerCase()) ?? []) {
      const entry = entries[index];
      if (!isEntry(entry)) continue;
      const folder = typeof entry.directory === "string" ? slashed(entry.directory) : "";
      if (!names(tree, resolve(folder, slashed(entry.file)), path)) continue;
      const words = wordsOf(entry);
      const output = typeof entry.output === "string" ? entry.output : outputOf(words);
      const start = starts[index] ?? 0;
      const compilation = { ...readFlags(words), targets: [], at: { file, start, end: start + 1 } };
      byObject.set(output ? resolve(folder, slashed(output)) : words.join(" "), compilation);
    }
    return [...byObject.values()];
  };
  return { open: false, compilations };
}

/** The entries, or what is wrong. */
function parseEntries(text: string): readonly unknown[] | string {
  try {
    const value: unknown = JSON.parse(text.replace(/^\uFEFF/, ""));
    return Array.isArray(value) ? value : "it is not a JSON array";
  } catch (error) {
    return error instanceof Error ? error.message : String(error);
  }
}

function isEntry(value: unknown): value is Entry {
  return typeof value === "object" && value !== null && "file" in value && typeof value.file === "string";
}

/** Where each element of a valid JSON array starts. */
function entryStarts(text: string): number[] {
  const starts: number[] = [];
  let depth = 0;
  let quoted = false;
  let index = 0;
  for (const mark of text.matchAll(/\\.|["[\]{},]/g)) {
    if (mark[0] === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (mark[0] === ",") index += depth === 1 ? 1 : 0;
    else if (mark[0] === "]" || mark[0] === "}") depth--;
    else if (depth++ === 1) starts[index] = mark.index;
  }
  return starts;
}

function wordsOf(entry: Entry): string[] {
  if (Array.isArray(entry.arguments)) return entry.arguments.filter((word) => typeof word === "string");
  return typeof entry.command === "string" ? shellCommands(entry.command).flat() : [];
}

function slashed(path: string): string {
  return path.replaceAll("\\", "/").replace(/^[a-z]:\//i, "/");
}

/** Whether `path` is the workspace file that agrees with the longest end of a path from the database. */
function names(tree: Tree, written: string, path: string): boolean {
  const parts = written.toLowerCase().split("/").reverse();
  const agreement = (candidate: string): number => {
    const own = candidate.toLowerCase().split("/").reverse();
    const differs = own.findIndex((part, index) => part !== parts[index]);
    if (differs < 0) return own.length + 0.5;
    // A relative path may leave out leading folders, but must not name other ones.
    return [undefined, ".."].includes(parts[differs]) ? differs : 0;
  };
  const score = agreement(path);
  return score > 0 && tree.named(nameOf(path)).every((other) => other === path || agreement(other) < score);
}
