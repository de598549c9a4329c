import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, test } from "vitest";
import { formatGithub } from "../../server/cli/formats/github";
import { formatJson } from "../../server/cli/formats/json";
import { formatSarif } from "../../server/cli/formats/sarif";
import { formatText } from "../../server/cli/formats/text";
import { fencelint } from "../support/command";
import { projectWith, put } from "../support/folders";
import { lockPerType, unrecordedWait } from "../support/hazards";

const place = (path, line, column, endColumn, endLine = line) => ({
  path: resolve(path),
  start: { line, column },
  end: { line: endLine, column: endColumn },
});

function outcome({
  path = "src/a.cu",
  message = "It races.",
  text = "\tcopy(表, a);\nrun(a,\n  b);\n",
  at = place(path, 0, 9, 10),
} = {}) {
  const problem = {
    rule: "copy-then-launch",
    severity: "warning",
    message,
    advice: "Pass it by value.",
    place: at,
    related: [{ place: place(path, 1, 0, 4, 2), message: "Read here." }],
    identity: () => ({ file: path, subject: "f", code: "a" }),
    fixes: () => [{ title: "Use a parameter", changes: [{ ...at, text: "b" }] }],
  };
  const skipped = [{ path: resolve("big.c"), reason: "too large" }];
  return { files: 2, problems: [problem], skipped, suppressed: 1, baselined: 0, text: () => text };
}

const HOSTILE = {
  path: "a\x1b[2J\n::error,b %.cu",
  message: "x\x1b]0;t\x07\x9b\u202e\n::stop 100%",
  text: "\x1b[31mred\x08 = 1234;",
};
const CONTROLS = /[^\P{Cc}\n]|\u202e/u;

describe("text", () => {
  test("reads like a compiler's, with the caret right after tabs and wide letters", () => {
    expect(formatText(outcome(), false)).toBe(`src/a.cu:1:10: warning: It races. [copy-then-launch]
    1 |     copy(表, a);
      |              ^
src/a.cu:2:1: note: Read here.
    2 | run(a,
      | ^~~~~~
      = help: Pass it by value.
      = fix: Use a parameter

1 warning in 2 files (1 suppressed, 1 skipped).
For a rule's page, run: fencelint explain copy-then-launch
`);
  });

  test("has colour only on a terminal", () => {
    expect(formatText(outcome(), true)).toContain("\x1b[1;33mwarning:");
    expect(fencelint(projectWith({ "a.cpp": lockPerType() }), "check").stdout).toMatch(/^a\.cpp:4:\d+: [\n -~]+$/);
  });

  test("cuts a very long line", () => {
    expect(formatText(outcome({ text: "x".repeat(1e6), at: place("a.cu", 0, 5e5, 9e5) }), false).length).toBeLessThan(
      2000,
    );
  });

  test("spells out control characters, on standard error too", () => {
    const text = formatText(outcome(HOSTILE), false);
    expect(text).not.toMatch(CONTROLS);
    expect(text).toContain("a\\x1b[2J\\x0a::error");
    expect(fencelint(projectWith({ "\x1b[2J.c": "\0\0\0\0" }), "check").stderr).toContain("skipped \\x1b[2J.c");
  });
});

test("JSON keeps to version 1", () => {
  expect(JSON.parse(formatJson(outcome()))).toEqual({
    version: 1,
    files: 2,
    skipped: [{ path: "big.c", reason: "too large" }],
    findings: [
      {
        ...{ rule: "copy-then-launch", severity: "warning", message: "It races.", advice: "Pass it by value." },
        ...{ path: "src/a.cu", line: 1, column: 10, endLine: 1, endColumn: 11 },
        related: [{ path: "src/a.cu", line: 2, column: 1, message: "Read here." }],
        fixes: [{ title: "Use a parameter" }],
      },
    ],
  });
  expect(formatJson(outcome(HOSTILE))).not.toContain("\x9b");
  expect(JSON.parse(formatJson(outcome(HOSTILE))).findings[0].message).toBe(HOSTILE.message);
});

describe("GitHub annotations", () => {
  test("are one command for each finding and skipped file", () => {
    expect(formatGithub(outcome()).split("\n")).toEqual([
      "::warning file=src/a.cu,line=1,endLine=1,col=10,endColumn=11,title=fencelint copy-then-launch::It races.%0Asrc/a.cu:2:1: Read here.%0APass it by value.",
      "::notice file=big.c,title=fencelint skipped this::too large",
      "",
    ]);
  });

  test("cannot be forged by a path or a message", () => {
    const text = formatGithub(outcome(HOSTILE));
    expect(text.split("\n")).toHaveLength(3);
    expect(text).not.toMatch(CONTROLS);
    expect(text).toContain("%0A%3A%3Aerror%2Cb %25.cu,line=1");
    expect(text).toContain("100%25");
  });
});

describe("SARIF", () => {
  const schema = createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
  const validate = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);
  function run(text) {
    const log = JSON.parse(text);
    expect(validate(log) || validate.errors).toBe(true);
    return log.runs[0];
  }
  const check = (cwd, ...paths) => run(fencelint(cwd, "check", "--format", "sarif", ...paths).stdout);

  test("is valid, with help, related locations, fixes and skipped files", () => {
    const root = projectWith({ "my [é] #1/a.cpp": lockPerType(), "b.cu": unrecordedWait(), "src/c.c": "\0\0\0\0" });
    const { tool, results, invocations } = check(root);
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual([
      "unrecorded-event",
      "duplicated-static",
    ]);
    expect(tool.driver.rules[results[1].ruleIndex].help.markdown).toContain("# duplicated-static");
    expect(results[1].locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "my%20%5B%C3%A9%5D%20%231/a.cpp" },
      region: { startLine: 4 },
    });
    expect(results[1].relatedLocations.length).toBeGreaterThan(0);
    expect(results[1].fixes[0].artifactChanges[0].replacements.length).toBeGreaterThan(0);
    expect(invocations[0].toolExecutionNotifications).toHaveLength(1);
    expect(check(join(root, "src"), "..").results[1].locations[0].physicalLocation.artifactLocation.uri).toMatch(
      /^file:/,
    );
  });

  test("fingerprints differ between findings and survive reformatting", () => {
    const source = lockPerType("a") + lockPerType("b");
    const root = projectWith({ "a.cpp": source });
    const prints = () => check(root).results.map((result) => result.partialFingerprints["fencelint/v1"]);
    const before = prints();
    expect(new Set(before).size).toBe(2);
    put(root, { "a.cpp": `// new\n${source.replaceAll("static ", "static\n   ")}` });
    expect(prints()).toEqual(before);
  });

  test("a rule's page has no HTML and no single braces, and its plain form no Markdown", () => {
    for (const { help } of run(formatSarif(outcome())).tool.driver.rules) {
      for (const page of [help.text, help.markdown]) expect(page.replace(/\{\{|\}\}/g, "")).not.toMatch(/[{}]|<!--/);
      expect(help.text).not.toMatch(/^(#+ |```)/m);
    }
  });

  test("the folder above the base is not relative to it", () => {
    const skipped = [{ path: resolve(".."), reason: "a rule failed" }];
    const [{ locations }] = run(formatSarif({ ...outcome(), skipped })).invocations[0].toolExecutionNotifications;
    expect(locations[0].physicalLocation.artifactLocation).toEqual({ uri: expect.stringMatching(/^file:/) });
  });

  function replacements(text, ...changes) {
    const given = outcome({ text });
    given.problems[0].fixes = () => [{ title: "Fix", changes }];
    return run(formatSarif(given)).results[0].fixes[0].artifactChanges[0].replacements;
  }

  test("replacements at one place become one, so that their order cannot be mistaken", () => {
    const change = (from, to, text) => ({ ...place("a.cu", 0, from, to), text });
    expect(
      replacements("abcdef", change(5, 6, "!"), change(1, 3, "c"), change(1, 1, "a"), change(1, 1, "b")),
    ).toMatchObject([
      { deletedRegion: { startColumn: 2, endColumn: 4 }, insertedContent: { text: "abc" } },
      { deletedRegion: { startColumn: 6, endColumn: 7 }, insertedContent: { text: "!" } },
    ]);
  });

  test("the end of a file is on its last line, past the line end", () => {
    const [{ deletedRegion }] = replacements("abcd\r\nlmn\r\n", { ...place("a.cu", 2, 0, 0), text: "x" });
    expect(deletedRegion).toEqual({ startLine: 2, startColumn: 6, endLine: 2, endColumn: 6 });
  });

  test("a run that could not write a fix is not successful", () => {
    const root = projectWith({ "a.cpp": lockPerType() });
    chmodSync(join(root, "a.cpp"), 0o444);
    expect(check(root, "--fix").invocations).toMatchObject([
      { executionSuccessful: false, toolExecutionNotifications: [{ level: "error" }] },
    ]);
  });

  test("code in a message is neither a link nor a placeholder", () => {
    const { results } = run(formatSarif(outcome({ ...HOSTILE, message: "table[i](x) {0}" })));
    expect(results[0].message.text).toBe("table\\[i\\](x) {{0}}\nPass it by value.");
  });
});
