import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives a run of the tests a cache of its own, so that it neither reads nor fills the user's. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "fencelint-cache-"));
  process.env.XDG_CACHE_HOME = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
