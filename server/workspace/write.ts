import {
  type Stats,
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { type JournalEntry, digest, draftPath, formatJournal, journalPath, newRun, stampOf } from "./journal";
import { relativePath } from "./paths";
import { describeError } from "./read";

/** New contents for a file, which must still hold `before`. Without `before`, the file must not exist. */
export interface Write {
  readonly path: string;
  readonly before?: Buffer;
  readonly after: Buffer;
  /** The project in which to keep a journal, so that a kill between two of its files can be undone. */
  readonly root?: string;
}

interface Staged {
  readonly write: Write;
  readonly target: string;
  readonly entry?: Omit<JournalEntry, "path">;
  verify(): void;
  commit(): void;
  undo(): void;
}

export class WriteError extends Error {
  constructor(
    readonly path: string,
    readonly reason: string,
  ) {
    super(`${path}: ${reason}`);
  }
}

/** The files that were already written could not all be restored. Their drafts and journals are kept. */
export class HalfWritten extends WriteError {}

export const CHANGED_ON_DISK = "it changed on disk after it was read";

/** The `before` of a write to a file that need not exist. Throws a `WriteError` if it cannot be read. */
export function presentBytes(path: string): Buffer | undefined {
  if (!existsSync(path)) return undefined;
  return blaming(path, () => {
    if (!statSync(path).isFile()) throw new Error("not a regular file");
    return readFileSync(path);
  });
}

/** Throws a `WriteError` for a read-only file, which a rename would replace all the same. */
export function assertWritable(path: string): void {
  blaming(path, () => {
    accessSync(path, constants.W_OK);
    if ((statSync(path).mode & 0o222) === 0) throw new Error("it is read-only");
  });
}

/**
 * Writes all of the files or none, or throws a `WriteError`. All that takes space is done first, in drafts beside the
 * files and a journal; what remains is one rename for each, and so is the way back.
 */
export function writeAll(writes: readonly Write[]): void {
  const run = newRun();
  /** Journals come first, so that none outlives its drafts. */
  let leftovers: string[] = [];
  const begun: Staged[] = [];
  const written = new Set<Staged>();
  try {
    const staged = writes.map((write, index) => blaming(write.path, () => stage(write, run, index, leftovers)));
    syncFolders(staged.map(({ target }) => target));
    for (const root of new Set(writes.flatMap(({ root }) => root ?? []))) {
      const own = staged.filter(({ write }) => write.root === root);
      if (own.length > 1) blaming(journalPath(root, run), () => keepJournal(root, run, own, leftovers));
    }
    for (const file of staged) {
      blaming(file.write.path, () => {
        // Checked at the last moment, which also catches two names of one hard-linked file.
        file.verify();
        begun.unshift(file);
        file.commit();
        written.add(file);
      });
    }
  } catch (error) {
    for (const file of begun) {
      try {
        if (written.has(file)) assertUntouched(file);
        file.undo();
      } catch (failure) {
        leftovers = [];
        throw new HalfWritten(file.write.path, describeError(failure));
      }
    }
    throw error;
  } finally {
    syncFolders(begun.map(({ target }) => target));
    for (const path of leftovers) rmSync(path, { force: true });
  }
}

/** Taking a file back must not lose what someone else has written to it since. */
function assertUntouched({ target, write }: Staged): void {
  if (!readFileSync(target).equals(write.after)) throw new Error(CHANGED_ON_DISK);
}

function stage(write: Write, run: string, index: number, leftovers: string[]): Staged {
  const { path, before, after } = write;
  if (before) assertWritable(path);
  const target = before ? realpathSync.native(path) : path;
  const stats = before && statSync(target);
  const verify = (): void => {
    if (before ? !readFileSync(target).equals(before) : existsSync(target)) throw new Error(CHANGED_ON_DISK);
  };

  const next = draftPath(target, run, index, "new");
  const sameOwner = writeDraft(next, after, stats, leftovers);
  const file = { write, target, verify, commit: () => renameSync(next, target) };
  if (!before || !stats) return { ...file, undo: () => rmSync(target, { force: true }) };

  const previous = draftPath(target, run, index, "old");
  writeDraft(previous, before, stats, leftovers);
  const entry = { index, before: digest(before), after: digest(after), stamp: stampOf(previous) };
  // A rename would cut the file off from its other hard links, or give it a new owner.
  if (stats.nlink > 1 || !sameOwner) {
    return { ...file, entry, commit: () => overwrite(target, after), undo: () => overwrite(target, before) };
  }
  const undo = (): void => {
    if (!existsSync(next)) renameSync(previous, target);
  };
  return { ...file, entry, undo };
}

/** False if the draft could not be given the owner and mode of `like`. */
function writeDraft(path: string, bytes: Buffer, like: Stats | undefined, leftovers: string[]): boolean {
  const descriptor = openSync(path, "wx", like ? 0o600 : 0o666);
  leftovers.push(path);
  return closing(descriptor, () => {
    writeFileSync(descriptor, bytes);
    fsyncSync(descriptor);
    return !like || copyOwnerAndMode(descriptor, like);
  });
}

/** It appears whole, by a rename. A root that takes no new files must not stop the fixes in the folders under it. */
function keepJournal(root: string, run: string, files: readonly Staged[], leftovers: string[]): void {
  const real = realpathSync.native(root);
  const entries = files.flatMap(({ target, entry }) => (entry ? { path: relativePath(real, target), ...entry } : []));
  const journal = journalPath(root, run);
  const draft = draftPath(journal, run, 0, "journal");
  try {
    writeDraft(draft, formatJournal(entries), undefined, leftovers);
  } catch (error) {
    if (["EACCES", "EPERM", "EROFS"].includes((error as NodeJS.ErrnoException).code ?? "")) return;
    throw error;
  }
  leftovers.unshift(journal);
  renameSync(draft, journal);
  syncFolders([journal]);
}

/** So that after a power cut the disk has these names before any later ones. */
function syncFolders(paths: readonly string[]): void {
  for (const folder of new Set(paths.map((path) => dirname(path)))) {
    try {
      const descriptor = openSync(folder, "r");
      closing(descriptor, () => fsyncSync(descriptor));
    } catch {
      // Windows and some network file systems cannot.
    }
  }
}

function copyOwnerAndMode(descriptor: number, { uid, gid, mode }: Stats): boolean {
  try {
    fchownSync(descriptor, uid, gid);
    fchmodSync(descriptor, mode & 0o7777);
    return true;
  } catch {
    return false;
  }
}

/** One write that never empties the file. Blanks cover the old tail until it is cut off. */
function overwrite(path: string, bytes: Buffer): void {
  const padding = Buffer.alloc(Math.max(0, statSync(path).size - bytes.length), " ");
  const descriptor = openSync(path, "r+");
  closing(descriptor, () => {
    writeFileSync(descriptor, Buffer.concat([bytes, padding]));
    ftruncateSync(descriptor, bytes.length);
    fsyncSync(descriptor);
  });
}

function closing<T>(descriptor: number, work: () => T): T {
  try {
    return work();
  } finally {
    closeSync(descriptor);
  }
}

export function blaming<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof WriteError ? error : new WriteError(path, describeError(error));
  }
}
