import { describe, expect, it } from "vitest";
import { checkerWith, loadCases } from "../test/support/cases";

const cases = loadCases();

async function outcome(files, eager) {
  const { findings, skipped } = (await checkerWith(files, undefined, { eager })).check();
  return { findings: findings.map((finding) => ({ ...finding, fixes: undefined })), skipped };
}

describe("parsing on demand equals parsing everything", () => {
  it.each(cases)("in $id", async ({ files }) => {
    expect(await outcome(files, false)).toEqual(await outcome(files, true));
  });

  it("with all cases in one workspace, where they reuse each other's names", { timeout: 600_000 }, async () => {
    const files = Object.fromEntries(
      cases.flatMap(({ id, files: own }) =>
        Object.entries(own).map(([path, text]) => [`${id.replaceAll(".", "-")}/${path}`, text]),
      ),
    );
    const onDemand = await outcome(files, false);
    expect(onDemand.findings.length).toBeGreaterThan(cases.length / 4);
    expect(onDemand).toEqual(await outcome(files, true));
  });
});
