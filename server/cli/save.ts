import { type Write, WriteError, writeAll } from "../workspace/write";
import { UsageError, shownPath, uninterrupted } from "./terminal";

/** Writes all of the files or none, even if Ctrl-C comes in between. */
export async function save(writes: readonly Write[]): Promise<void> {
  try {
    await uninterrupted(() => writeAll(writes));
  } catch (error) {
    if (!(error instanceof WriteError)) throw error;
    throw new UsageError(`cannot write ${shownPath(error.path)}: ${error.reason}`, "no file was changed");
  }
}
