/** Takes back a `--fix` that was killed between two files. Whatever a journal says is checked against the disk. */
import { lstatSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isSource } from "../../analysis/file-kinds";
import { realPathIn } from "./disk";
import { type Journal, type JournalEntry, digest, draftPath, readJournal, stampOf } from "./journal";
import { describeError } from "./read";
import { type Write, blaming, writeAll } from "./write";

/** A run holds its journal for a moment. One that is older than this has a process id that was given out again. */
const LONGEST_WRITING_MS = 10_000;

export interface FileState {
  readonly path: string;
  readonly state: "old" | "new" | "changed";
}

export type Recovery =
  { readonly restored: number } | { readonly refusal: string; readonly files: readonly FileState[] };

interface Examined extends FileState {
  readonly entry: JournalEntry;
  readonly bytes?: Buffer;
}

/** Resolves once the run that wrote a journal can no longer be at work. */
export async function writerGone({ path, pid }: Journal): Promise<void> {
  const age = (): number => Date.now() - (lstatSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0);
  while (pid !== process.pid && isAlive(pid) && Math.abs(age()) < LONGEST_WRITING_MS) await sleep(50);
}

/**
 * Gives the files their old contents, unless all have their new ones, and removes the journal and its drafts. With a
 * refusal nothing was touched. Throws a `WriteError`, after which the journal is still there for another try.
 */
export function recover(journal: Journal): Recovery {
  if (!lstatSync(journal.path, { throwIfNoEntry: false })) return { restored: 0 };
  let files: Examined[] = [];
  let writes: Write[];
  try {
    files = examine(journal);
    if (files.some(({ state }) => state === "changed")) throw new Error("a file has changed since");
    const fixed = files.filter(({ state }) => state === "new");
    writes = fixed.length === files.length ? [] : fixed.map((file) => restoration(file, journal.run));
  } catch (error) {
    return { refusal: describeError(error), files };
  }
  writeAll(writes);
  const drafts = files.flatMap(({ path, entry }) =>
    (["old", "new"] as const).map((kind) => draftPath(path, journal.run, entry.index, kind)),
  );
  for (const path of [journal.path, ...drafts]) blaming(path, () => rmSync(path, { force: true }));
  return { restored: writes.length };
}

function examine(journal: Journal): Examined[] {
  const stats = lstatSync(journal.path);
  if (stats.uid !== (process.geteuid?.() ?? stats.uid)) throw new Error("its journal belongs to another user");
  const entries = stats.isFile() ? readJournal(journal.path) : undefined;
  if (!entries) throw new Error("its journal is not valid");
  const root = dirname(journal.path);
  return entries.map((entry) => {
    if (!isOwnSource(root, entry.path)) throw new Error(`"${entry.path}" is no source file inside the project`);
    const path = join(root, entry.path);
    const bytes = lstatSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path) : undefined;
    const now = bytes && digest(bytes);
    return { path, entry, bytes, state: now === entry.before ? "old" : now === entry.after ? "new" : "changed" };
  });
}

/** Its folder is reached by no link and no `..`. */
function isOwnSource(root: string, path: string): boolean {
  const folder = posix.dirname(`/${path}`).slice(1);
  return isSource(path) && !path.includes("\\") && realPathIn(root, join(root, folder)) === folder;
}

function restoration({ path, entry, bytes }: Examined, run: string): Write {
  const draft = draftPath(path, run, entry.index, "old");
  const genuine = lstatSync(draft, { throwIfNoEntry: false })?.isFile() && stampOf(draft) === entry.stamp;
  const old = genuine ? readFileSync(draft) : undefined;
  if (!old || digest(old) !== entry.before) throw new Error("its drafts are gone, or were not written here");
  return { path, before: bytes, after: old };
}

function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
