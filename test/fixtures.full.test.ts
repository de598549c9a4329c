/** The shipped fixtures, with real compilers. */
import { describe, expect, test } from "vitest";
import { listFixtures, runFixtures } from "../native-checks";
import { packagePath } from "../server/workspace/assets";
import { checkerWith } from "./support/cases";
import { COMPILE_CACHE } from "./support/compile";
import { needs, onPath } from "./support/tools";

const fixtures = listFixtures(packagePath("fixtures"));
const run = async (fixture) =>
  (await runFixtures([fixture], { createChecker: () => checkerWith({}), cache: COMPILE_CACHE }))[0];

describe.runIf(needs("nvcc", onPath("nvcc")))("nvcc", () => {
  test.for(fixtures.filter(({ gpus }) => gpus > 0).map((fixture) => [fixture.id, fixture]))(
    "compiles both arms of %s",
    async ([, fixture], { skip }) => {
      const { verdict, reason } = await run(fixture);
      // A toolkit may come without its libraries.
      const missing = fixture.libraries?.find((library) => reason?.startsWith(`it needs ${library},`));
      skip(missing !== undefined, `it needs ${missing}`);
      expect(`${verdict}: ${reason}`).toMatch(/^(confirmed|not-run: compiled, not run)/);
    },
  );
});

describe.runIf(needs("c++", onPath("c++")))("c++", () => {
  test("confirms the host-only fixture, and its control is right", async () => {
    const result = await run(fixtures.find(({ gpus }) => gpus === 0));
    expect(result.verdict, result.reason).toBe("confirmed");
    expect(result.control).toMatchObject({ wrong: 0, trials: 30 });
  });
});
