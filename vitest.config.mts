import { configDefaults, defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const NO_TESTS = [...configDefaults.exclude, "dist/**", "rules/*/cases/**"];
/** These need nvcc, g++, packaging or an editor, or are too slow for every run. */
const FULL = ["**/*.full.test.ts"];
/** A file that calls `vi.mock` must be listed here, since it needs modules of its own. */
const MOCKING = ["server/workspace/write.test.ts", "test/editor/{faults,views}.test.ts"];

/** Short files that run every case or fixture. Vitest would start them last, and leave a core idle meanwhile. */
const LONGEST = /\/(rules\/fixes|test\/fixtures)\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => Number(!LONGEST.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

const COMMON = {
  setupFiles: "test/support/engine.ts",
  // These only catch a hang: speed is the benchmark's job, and CI machines are small and busy.
  testTimeout: 120_000,
  hookTimeout: 300_000,
};

export default defineConfig({
  test: {
    maxWorkers: "100%",
    sequence: { sequencer: LongestFirst },
    globalSetup: "test/support/cache-home.ts",
    projects: [
      // A worker loads the analyser and the grammar once, and keeps them warm for all of its files.
      { test: { ...COMMON, name: "quick", isolate: false, exclude: [...NO_TESTS, ...FULL, ...MOCKING] } },
      { test: { ...COMMON, name: "quick-mocking", include: MOCKING } },
      { test: { ...COMMON, name: "full", exclude: NO_TESTS, include: FULL } },
    ],
  },
});
