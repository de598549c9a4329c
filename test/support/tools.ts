import { test } from "vitest";
import { findProgram } from "../../native-checks/toolchain";

/**
 * Whether tests that need a tool can run: `describe.runIf(needs("nvcc", onPath("nvcc")))`. A missing tool shows as a
 * skipped test, or as a failed one when FENCELINT_REQUIRE_TOOLS=1. Call it while tests are being collected.
 */
export function needs(name: string, found: unknown): boolean {
  if (found) return true;
  test.runIf(process.env.FENCELINT_REQUIRE_TOOLS === "1")(`${name} is installed`, () => {
    throw new Error(`${name} was not found, and FENCELINT_REQUIRE_TOOLS=1 allows no skip`);
  });
  return false;
}

/** The full path of a program on PATH. */
export function onPath(program: string): string | undefined {
  return findProgram(program, process.env);
}
