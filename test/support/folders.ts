import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A new folder with these files, removed when the test ends. */
export function folderWith(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "fencelint-test-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  put(root, files);
  return root;
}

/** The same, as a git repository's root. */
export function projectWith(files = {}) {
  return folderWith({ ".git/HEAD": "", ...files });
}

export function put(root, files) {
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    const isData = typeof contents === "string" || contents instanceof Uint8Array;
    writeFileSync(join(root, name), isData ? contents : JSON.stringify(contents, undefined, 2));
  }
}

/** Runs `work` with file permissions in force, which they are not for root. */
export function asOrdinaryUser(work) {
  if (process.geteuid() !== 0) return work();
  process.seteuid(65534);
  try {
    return work();
  } finally {
    process.seteuid(0);
  }
}
