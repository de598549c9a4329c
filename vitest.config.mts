import { configDefaults, defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    name: "quick",
    include: ["**/*.test.ts"],
    exclude: [...configDefaults.exclude, "dist/**", "rules/*/cases/**"],
    // These only catch a hang: speed is the benchmark's job, and CI machines are small and busy.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
