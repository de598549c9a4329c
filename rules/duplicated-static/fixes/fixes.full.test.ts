import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { fixesOf } from "../../../test/support/case-fixes";
import { needs, onPath } from "../../../test/support/tools";
import { GATES } from "../../../test/support/gates";

/** Builds a project and runs it. It exits with 1 if two threads were in the pool at once, and is stopped if it hangs. */
function run(files) {
  const folder = mkdtempSync(join(tmpdir(), "fencelint-gate-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  execFileSync("make", ["-s"], { cwd: folder });
  const { status, signal } = spawnSync(join(folder, "app"), { timeout: 20_000 });
  return signal ?? status;
}

describe.runIf(["make", "cc", "c++"].map((tool) => needs(tool, onPath(tool))).every(Boolean))("a shared lock", () => {
  it("is needed: the variants overlap without it", () => {
    expect(run(Object.values(GATES)[0].files)).toBe(1);
  });

  it.each(Object.entries(GATES))(
    "keeps the variants apart and does not hang, with %s",
    async (_, { files }) => {
      const settled = (await fixesOf(files)).settle();
      expect(settled).not.toEqual(files);
      expect(run(settled)).toBe(0);
    },
    120_000,
  );
});
