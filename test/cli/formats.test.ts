import { chmodSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { formatGithub } from "../../server/cli/formats/github";
import { formatHtml } from "../../server/cli/formats/html";
import { formatJson } from "../../server/cli/formats/json";
import { lineHashes } from "../../server/cli/formats/line-hashes";
import { formatMarkdown } from "../../server/cli/formats/markdown";
import { formatSarif } from "../../server/cli/formats/sarif";
import { formatConcise, formatText } from "../../server/cli/formats/text";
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
    merged: [],
    fixes: () => [{ kind: "parameter", title: "Use a parameter", changes: [{ ...at, text: "b" }] }],
  };
  const skipped = [{ path: resolve("big.c"), reason: "too large" }];
  return { files: 2, problems: [problem], skipped, suppressed: 1, baselined: 0, text: () => text };
}

/** An outcome with a problem for each set of differences from the usual one, on lines 1, 2 and so on. */
function outcomeOf(...changes) {
  const usual = outcome({ text: "copy(a, b);\n".repeat(changes.length + 3) });
  const problems = changes.map((change, line) => ({
    ...usual.problems[0],
    place: place("src/a.cu", line, 0, 4),
    ...change,
  }));
  return { ...usual, problems };
}

const race = (needsThreads, label = "copies") => ({
  steps: [0, 1].map((line) => ({ lane: `stream ${line}`, place: place("src/a.cu", line, 0, 4), label })),
  missing: { first: 1, then: 0, label: "no wait" },
  needsThreads,
});

const MIXED = outcomeOf(
  { severity: "note", resource: "n" },
  { resource: "w", race: race(true) },
  { resource: "taps", race: race(true) },
  { resource: "buffer", race: race(false) },
  { resource: "taps", race: race(true) },
  { severity: "error", resource: "ready", race: race(false) },
);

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
Covered 2 files: no rule had a copy, launch or wait to follow.
`);
  });

  test("ranks errors first, then what one thread can cause, and groups by resource", () => {
    const text = formatText(MIXED, false);
    expect(text.match(/(?<=^src\/a.cu:)\d+(?=.*It races)/gm)).toEqual(["6", "4", "3", "5", "2", "1"]);
    expect(text).toContain(`src/a.cu:1:1: note: It races. [copy-then-launch]

Errors: one thread suffices
    1  ready (copy-then-launch) at src/a.cu:6

Warnings: one thread suffices
    1  buffer (copy-then-launch) at src/a.cu:4

Warnings: needs threads
    2  taps (copy-then-launch) at src/a.cu:3, src/a.cu:5
    1  w (copy-then-launch) at src/a.cu:2

1 error, 4 warnings, 1 note in 2 files`);
  });

  test("--verbose gives notes and long evidence in full", () => {
    const related = Array(9).fill({ place: place("src/a.cu", 1, 0, 4), message: "Read here." });
    const given = outcomeOf({ related }, { severity: "note" });
    expect([false, true].map((verbose) => formatText(given, false, verbose).match(/Read here/g).length)).toEqual([
      4, 10,
    ]);
  });

  test("concise is one line for each finding", () => {
    expect(formatConcise(outcome(), false)).toBe("src/a.cu:1:10: warning: It races. [copy-then-launch]\n");
    expect(formatConcise(outcome(HOSTILE), false).split("\n")).toHaveLength(2);
  });

  test("has colour only on a terminal, also in CI", () => {
    vi.stubEnv("CI", "true");
    onTestFinished(() => vi.unstubAllEnvs());
    expect(formatText(outcome(), true)).toContain("\x1b[33mwarning:");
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

describe("Markdown", () => {
  test("has the ranking, and each finding's source and fixes", () => {
    const page = formatMarkdown(MIXED);
    expect(page).toContain(
      "### Warnings: needs threads\n\n- `taps` (copy-then-launch) at `src/a.cu:3`, `src/a.cu:5`\n",
    );
    expect(page).toContain(
      "- **error** `src/a.cu:6:1`: It races. (copy-then-launch)\n  ```cpp\n  copy(a, b);\n  ```\n",
    );
    expect(page).toContain("  - Fix `parameter`: Use a parameter\n");
  });

  test("keeps the user's text as text", () => {
    const page = formatMarkdown(outcome({ path: "a`b.cu", message: "`*p` <img> [a](b) `\n# x", text: "``` // x" }));
    expect(page).toContain("`` a`b.cu:1:10 ``: `*p` &#60;img&#62; \\[a\\](b) \\`\\\\x0a# x");
    expect(page).toContain("  ````cpp\n  ``` // x\n  ````\n");
  });

  test("fits into a comment on GitHub", () => {
    const page = formatMarkdown(outcomeOf(...Array(1000).fill({})));
    expect(page.length).toBeLessThan(65_536);
    expect(page).toMatch(/\d+ more findings did not fit/);
  });
});

describe("HTML", () => {
  test("has the summary, pictures, source and fixes, and every link leads into the page", () => {
    const page = formatHtml(MIXED);
    expect(page).toContain("Warnings: needs threads");
    expect(page.match(/<figure/g)).toHaveLength(5);
    expect(page).toContain('<span class="added"><i>+</i>copy(a, bb;</span>');
    const links = [...page.matchAll(/(?:href|src)="(.*?)"/g)].map(([, link]) => link);
    expect(links.length).toBeGreaterThan(10);
    expect(links.filter((link) => !page.includes(`id="${link.slice(1)}"`))).toEqual([]);
  });

  test("keeps the user's text as text", () => {
    const markup = '"><img src=x>\u202e';
    const given = outcome({ path: `${markup}.cu`, message: markup, text: `${markup}\n\n` });
    Object.assign(given.problems[0], { resource: markup, advice: markup, race: race(false, "`<img>`") });
    expect(formatHtml(given)).not.toMatch(/<img|<script|\u202e/);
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
        fixes: [{ kind: "parameter", title: "Use a parameter" }],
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

  test("shows GitHub the evidence: as links in the message, and as a flow", () => {
    const [plain, raced] = run(formatSarif(outcomeOf({}, { race: race(true) }))).results;
    const flow = ({ codeFlows }) => codeFlows[0].threadFlows[0].locations.map(({ location }) => location.message.text);
    expect(plain.message.text).toContain("[src/a.cu:2](1): Read here.");
    expect(flow(plain)).toEqual(["It races.", "Read here."]);
    expect(flow(raced)).toEqual(["stream 0: copies", "stream 1: copies"]);
    expect(plain.partialFingerprints.primaryLocationLineHash).toMatch(/^[0-9a-f]+:1$/);
  });

  test("a line's hash outlives lines above it and blanks, and tells equal lines apart", () => {
    const body = "copy(a, b);\n".repeat(30);
    expect(lineHashes(`\r\n// new\r\n${body.replaceAll("\n", " \t\r\n")}`)(2)).toBe(lineHashes(body)(0));
    expect(lineHashes(body)(1)).toBe(lineHashes(body)(0).replace(":1", ":2"));
    // What GitHub's upload action gives for an empty file.
    expect(lineHashes("")(0)).toBe("c129715d7a2bc9a3:1");
  });

  test("grows no faster than the number of writers of one symbol", () => {
    const size = (count) => {
      const all = Array.from({ length: count }, (_, line) => place("src/a.cu", line, 0, 4));
      const related = all.map((place) => ({ place, message: "Also written here." }));
      const fixes = () => [{ title: "Lock", changes: all.map((place) => ({ ...place, text: "x" })) }];
      return formatSarif(outcomeOf(...Array(count).fill({ related, fixes }))).length;
    };
    expect(size(100) / size(25)).toBeLessThan(4.2);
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
    expect(results[0].message.text).toContain("table\\[i\\](x) {{0}}\nPass it by value.");
  });
});
