import { closeSync, constants, openSync, readSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { MAX_FILE_SIZE } from "../../analysis/limits";
import { decode } from "./encoding";

/** Reused for every file. The system only backs the part that is written to. */
let scratch: Buffer | undefined;

export type Reading = { readonly text: string } | { readonly reason: string };

export function readText(path: string): Reading {
  try {
    return textOf(readIntoScratch(path));
  } catch (error) {
    return { reason: `cannot be read: ${describeError(error)}` };
  }
}

export function textOf(bytes: Buffer): Reading {
  if (bytes.length > MAX_FILE_SIZE) return { reason: `larger than the limit of ${MAX_FILE_SIZE / 2 ** 20} MB` };
  return decode(bytes) ?? { reason: "binary data, not text" };
}

/** Stops just past the size limit, and does not wait if a FIFO has taken the file's place. */
function readIntoScratch(path: string): Buffer {
  scratch ??= Buffer.allocUnsafeSlow(MAX_FILE_SIZE + 1);
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    for (let length = 0; ;) {
      const added = readSync(descriptor, scratch, length, scratch.length - length, null);
      length += added;
      if (added === 0 || length === scratch.length) return scratch.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}

/** "permission denied" in place of "EACCES: permission denied, open '…'". */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? error.message;
}
