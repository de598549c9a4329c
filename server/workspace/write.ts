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
import { dirname, join } from "node:path";
import { describeError } from "./read";

/** New contents for a file, which must still hold `before`. Without `before`, the file must not exist. */
export interface Write {
  readonly path: string;
  readonly before?: Buffer;
  readonly after: Buffer;
}

interface Staged {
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
 * files; what remains is one rename for each, and so is the way back.
 */
export function writeAll(writes: readonly Write[]): void {
  const drafts: string[] = [];
  const begun: Staged[] = [];
  try {
    const staged = writes.map((write) => ({ path: write.path, file: blaming(write.path, () => stage(write, drafts)) }));
    for (const { path, file } of staged) {
      blaming(path, () => {
        // Checked at the last moment, which also catches two names of one hard-linked file.
        file.verify();
        begun.unshift(file);
        file.commit();
      });
    }
  } catch (error) {
    for (const file of begun) file.undo();
    throw error;
  } finally {
    for (const draft of drafts) rmSync(draft, { force: true });
  }
}

function stage({ path, before, after }: Write, drafts: string[]): Staged {
  if (before) assertWritable(path);
  const target = before ? realpathSync(path) : path;
  const stats = before && statSync(target);
  const draft = (bytes: Buffer): { name: string; sameOwner: boolean } => {
    const name = join(dirname(target), `.fencelint-${process.pid}-${drafts.length}.tmp`);
    const descriptor = openSync(name, "wx", stats ? 0o600 : 0o666);
    drafts.push(name);
    return closing(descriptor, () => {
      writeFileSync(descriptor, bytes);
      fsyncSync(descriptor);
      return { name, sameOwner: !stats || copyOwnerAndMode(descriptor, stats) };
    });
  };
  const verify = (): void => {
    if (before ? !readFileSync(target).equals(before) : existsSync(target)) throw new Error(CHANGED_ON_DISK);
  };

  const next = draft(after);
  const replace = (): void => renameSync(next.name, target);
  if (!before || !stats) return { verify, commit: replace, undo: () => rmSync(target, { force: true }) };
  // A rename would cut the file off from its other hard links, or give it a new owner.
  if (stats.nlink > 1 || !next.sameOwner) {
    return { verify, commit: () => overwrite(target, after), undo: () => overwrite(target, before) };
  }
  const previous = draft(before);
  const undo = (): void => {
    if (!existsSync(next.name)) renameSync(previous.name, target);
  };
  return { verify, commit: replace, undo };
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
