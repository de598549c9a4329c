/** The record that `--fix` keeps in a project's root while it replaces files, and the names of its drafts. */
import { createHash, randomBytes } from "node:crypto";
import { lstatSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "./read";

const NAME = /^\.fencelint-((\d+)-[0-9a-f]{8})\.journal$/;

export interface JournalEntry {
  /** From the root, with links resolved. */
  readonly path: string;
  /** Numbers the file's drafts. */
  readonly index: number;
  /** Digests of the old and the new contents. */
  readonly before: string;
  readonly after: string;
  /** The `stampOf` the draft that holds the old contents. */
  readonly stamp: string;
}

export interface Journal {
  readonly path: string;
  readonly run: string;
  readonly pid: number;
}

/** Names one writing. A process id alone would repeat from one container to the next. */
export function newRun(): string {
  return `${process.pid}-${randomBytes(4).toString("hex")}`;
}

export function journalPath(root: string, run: string): string {
  return join(root, `.fencelint-${run}.journal`);
}

export function draftPath(target: string, run: string, index: number, kind: "old" | "new" | "journal"): string {
  return join(dirname(target), `.fencelint-${run}-${index}-${kind}.tmp`);
}

export function digest(bytes: Buffer): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** What the system alone sets, so that no clone, archive or copy can bring a file with a stamp of its choice. */
export function stampOf(path: string): string {
  const { ino, ctimeNs } = lstatSync(path, { bigint: true });
  return `${ino.toString()}:${ctimeNs.toString()}`;
}

export function formatJournal(files: readonly JournalEntry[]): Buffer {
  return Buffer.from(`${JSON.stringify({ version: 1, files }, undefined, 2)}\n`);
}

export function journalsIn(root: string): Journal[] {
  try {
    return readdirSync(root).flatMap((name) => {
      const [, run, pid] = NAME.exec(name) ?? [];
      return run === undefined ? [] : [{ path: join(root, name), run, pid: Number(pid) }];
    });
  } catch {
    return [];
  }
}

/** Undefined for anything but a journal of this version. The entries are still untrusted. */
export function readJournal(path: string): JournalEntry[] | undefined {
  const file = readText(path);
  try {
    const { version, files } = JSON.parse("text" in file ? file.text : "") as Record<string, unknown>;
    return version === 1 && Array.isArray(files) && files.every(isEntry) ? files : undefined;
  } catch {
    return undefined;
  }
}

function isEntry(value: unknown): value is JournalEntry {
  const { path, index, before, after, stamp } = Object(value) as Record<string, unknown>;
  return Number.isSafeInteger(index) && [path, before, after, stamp].every((field) => typeof field === "string");
}
