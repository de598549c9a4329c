import { HalfWritten, type Write, WriteError, writeAll } from "../workspace/write";
import { UsageError, shownPath, uninterrupted } from "./terminal";

/** Writes all of the files or none, even if Ctrl-C comes in between. */
export function save(writes: readonly Write[]): Promise<void> {
  return writing(() => uninterrupted(() => writeAll(writes)));
}

/** Puts a `WriteError` from `work` into words for the user. */
export async function writing<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    const fault = `${shownPath(error.path)}: ${error.reason}`;
    if (!(error instanceof HalfWritten)) throw new UsageError(`cannot write ${fault}`, "no file was changed");
    throw new UsageError(`a write failed, and so did restoring ${fault}`, "run the command again once that is mended");
  }
}
