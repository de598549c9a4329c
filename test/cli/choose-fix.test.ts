import { expect, test } from "vitest";
import { projectWith } from "../support/folders";
import { lockPerType } from "../support/hazards";
import { check, checkJson } from "./run";

const FILES = { "a.cpp": lockPerType("a") + lockPerType("b"), "c.cpp": lockPerType("c") };

test("--only fixes one finding, and --diff shows just that", async () => {
  const root = projectWith(FILES);
  const { stdout } = await check(root, "--diff", "--only", "a.cpp:13");
  expect(new Set(stdout.match(/(?<=^[-+].*)\b\wLock/gm))).toEqual(new Set(["bLock"]));
  expect(await checkJson(root, "--fix", "--only", "a.cpp:13:3")).toMatchObject({
    status: 1,
    places: ["a.cpp:4", "c.cpp:4"],
  });
});

test("--fix-kind takes the kinds that the JSON lists, and names them after a typo", async () => {
  const root = projectWith(FILES);
  const [{ kind }] = (await checkJson(root)).findings[0].fixes;
  const typo = await checkJson(root, "--fix", "--fix-kind", "other");
  expect(typo).toMatchObject({ status: 1, stderr: expect.stringContaining(`on offer are ${kind}`) });
  expect(typo.places).toHaveLength(3);
  expect((await checkJson(root, "--fix", "--fix-kind", kind)).places).toEqual([]);
});

test.each([
  [["--only", "a.cpp:4"], "needs --fix or --diff"],
  [["--fix-kind", "x"], "needs --fix or --diff"],
  [["--fix", "--only", "a.cpp"], "PATH:LINE"],
  [["--fix", "--only", "a.cpp:2"], "no finding is reported at a.cpp:2"],
  [["--fix", "--only", "a.cpp:4", "--fix-kind", "x"], 'no fix is of the kind "x"'],
])("%j exits 2", async (args, cause) => {
  expect(await check(projectWith(FILES), ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});
