import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { RULE_NAMES } from "../../server/workspace/rule-names";
import { COMMAND, fencelint } from "../support/command";
import { folderWith, projectWith, put } from "../support/folders";
import { LOCK_PER_UNIT, lockPerType, unrecordedWait } from "../support/hazards";
import { check, checkJson } from "./run";

describe("exit codes", () => {
  test("0 for clean code and for notes, 1 for findings", async () => {
    const root = projectWith({
      "ok.c": "int a;\n",
      "note.c": "// fencelint-ignore copy-then-launch: old\n",
      "a.cpp": lockPerType(),
    });
    expect(await check(root, "ok.c")).toMatchObject({
      status: 0,
      stdout: "No findings in 1 file.\nCovered 1 file: no rule had a copy, launch or wait to follow.\n",
      stderr: "",
    });
    expect(await checkJson(root, "note.c")).toMatchObject({ status: 0, places: ["note.c:1"] });
    expect(fencelint(root, "check").status).toBe(1);
  });

  test.each([
    [["check", "nowhere.cu"], 'cannot check "nowhere.cu": no such file'],
    [["check", "--fromat"], "--fromat"],
    [["check", "--format", "xml"], "xml"],
    [["check", "--rule", "copy-launch"], 'no rule "copy-launch". Did you mean "copy-then-launch"?'],
    [["check", "--fix", "--diff"], "--diff"],
    [["check", "--diff", "--format", "json"], "--diff"],
    [["check", "--baseline", "a", "--write-baseline", "b"], "--write-baseline"],
    [["check", "--baseline", "gone.json"], "gone.json:1:1: This baseline does not exist. Create it with"],
    [["check", "--write-baseline", "no/folder.json"], "cannot write no/folder.json: no such file"],
    [["check", "bad"], 'bad/fencelint.json:2:3: Unknown key "exlude". Did you mean "exclude"?'],
    [["explain", "../docs"], 'no rule "../docs"'],
    [["chekc"], "chekc"],
    [[], "Usage: fencelint"],
  ])("2 for %j", (args, cause) => {
    const root = projectWith(args.includes("bad") ? { "bad/fencelint.json": { exlude: [] } } : {});
    expect(fencelint(root, ...args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  });

  test("0 for --help and --version", () => {
    expect(fencelint(".", "--help")).toMatchObject({ status: 0, stdout: expect.stringContaining("fixtures") });
    expect(fencelint(".", "--version")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^\d+\.\d+\.\d+\n$/),
    });
  });
});

test.each(RULE_NAMES)("explain prints the page of %s", (rule) => {
  expect(fencelint(".", "explain", rule)).toMatchObject({ status: 0, stdout: expect.stringContaining(`# ${rule}`) });
});

describe("paths", () => {
  test("one file gets the findings of the whole check, from any folder", async () => {
    const root = projectWith({ ...LOCK_PER_UNIT, "a.cpp": lockPerType() });
    const whole = await checkJson(root);
    expect(whole.places).toEqual(["a.cpp:4", "include/log.h:4"]);
    expect(await checkJson(root, "include/log.h", "include")).toMatchObject({
      files: 1,
      findings: [whole.findings[1]],
    });
    expect((await checkJson(join(root, "src"), "../include/log.h")).places).toEqual(["../include/log.h:4"]);
    expect(await checkJson(join(root, "src"))).toMatchObject({ status: 0, files: 2 });
  });

  test("outside a project the paths themselves are the context", async () => {
    const root = folderWith(LOCK_PER_UNIT);
    expect((await checkJson(root, "include/log.h")).places).toEqual([]);
    expect((await checkJson(root, "src", "include/log.h")).places).toEqual(["include/log.h:4"]);
  });

  test("each project has its own configuration, and is checked once", async () => {
    const root = folderWith({
      "one/.git/HEAD": "",
      "one/a.cpp": lockPerType(),
      "one/inner/fencelint.json": { rules: { "duplicated-static": "note" } },
      "one/inner/a.cpp": lockPerType(),
      "two/fencelint.json": { rules: { "duplicated-static": "off" } },
      "two/a.cpp": lockPerType(),
    });
    const whole = await checkJson(root);
    expect(whole).toMatchObject({ files: 3, places: ["one/a.cpp:4", "one/inner/a.cpp:4"] });
    expect(whole.findings[1].severity).toBe("note");
    expect(await checkJson(root, "two", "one/inner/a.cpp", "one")).toEqual(whole);
  });

  test("a project that is named in two ways loses none of its paths", async () => {
    const root = folderWith({
      "real/fencelint.json": "",
      "real/a.cpp": lockPerType("a"),
      "real/b.cpp": lockPerType("b"),
    });
    symlinkSync("real", join(root, "link"));
    expect((await checkJson(root, "link/a.cpp", "real/b.cpp")).places).toEqual(["link/a.cpp:4", "real/b.cpp:4"]);
  });

  test("--rule picks rules", async () => {
    const root = projectWith({ "a.cpp": lockPerType(), "b.cu": unrecordedWait() });
    expect((await checkJson(root, "--rule", "unrecorded-event")).places).toEqual(["b.cu:7"]);
    expect((await checkJson(root, "--rule", "unrecorded-event", "--rule", "duplicated-static")).places).toHaveLength(2);
  });

  test("a named path that is not checked says why", async () => {
    const root = projectWith({
      "fencelint.json": { exclude: ["vendor"] },
      "vendor/a.cpp": lockPerType(),
      "notes.md": "",
    });
    expect(await checkJson(root, "vendor/a.cpp", "notes.md")).toMatchObject({
      status: 0,
      skipped: [
        { path: "notes.md", reason: "not a C, C++, CUDA or HIP file" },
        { path: "vendor/a.cpp", reason: "excluded by fencelint.json" },
      ],
    });
    expect((await check(root)).stderr).toContain("found no C, C++, CUDA or HIP files");
  });

  test("bad files do not hide the others' findings, under a 512 MB heap", () => {
    const root = projectWith({
      "a.cpp": lockPerType(),
      "huge.c": Buffer.alloc(100e6, "int a;\n"),
      "object.c": "\x7fELF\0\0\0\0",
    });
    spawnSync("mkfifo", [join(root, "pipe.c")]);
    const run = spawnSync(process.execPath, ["--max-old-space-size=512", COMMAND, "check"], {
      cwd: root,
      encoding: "utf8",
    });
    expect(run).toMatchObject({ status: 1, stdout: expect.stringContaining("in 1 file (3 skipped)") });
    expect(run.stderr.split("\n")).toEqual([
      "fencelint: skipped huge.c: larger than the limit of 32 MB",
      "fencelint: skipped object.c: binary data, not text",
      "fencelint: skipped pipe.c: not a regular file",
      "",
    ]);
  });
});

describe("baselines", () => {
  test("hide old findings after a reformat, and show a new one beside them", async () => {
    const root = projectWith({ "src/a.cpp": lockPerType() });
    expect((await check(root, "--write-baseline", "known.json")).status).toBe(0);
    put(root, { "src/a.cpp": `\n\n${lockPerType().replaceAll(" static ", "\tstatic\n")}` });
    expect(await checkJson(join(root, "src"), "--baseline", "../known.json")).toMatchObject({ status: 0, places: [] });
    put(root, { "src/a.cpp": lockPerType("fresh") + lockPerType(), "fencelint.json": { baseline: "known.json" } });
    expect(await checkJson(root)).toMatchObject({ status: 1, places: ["src/a.cpp:4"] });
  });

  test("work from outside the project, in another checkout, and over nested projects", async () => {
    const outside = join(folderWith(), "known.json");
    await check(projectWith({ "a.cpp": lockPerType() }), "--write-baseline", outside);
    const root = projectWith({ "a.cpp": lockPerType(), "inner/fencelint.json": "", "inner/a.cpp": lockPerType() });
    expect((await checkJson(root, "a.cpp", "--baseline", outside)).places).toEqual([]);
    await check(root, "a.cpp", "--write-baseline", "known.json");
    expect((await checkJson(root, "--baseline", "known.json")).places).toEqual(["inner/a.cpp:4"]);
  });

  test("a run over some files keeps the others' entries, and drops what was repaired", async () => {
    const root = projectWith({
      "a.cpp": lockPerType("a"),
      "b.cpp": lockPerType("b"),
      "fencelint.json": { baseline: "known.json" },
    });
    const write = async (...args) => {
      await check(root, ...args, "--write-baseline", "known.json");
      return JSON.parse(readFileSync(join(root, "known.json"), "utf8")).findings.map(({ path }) => path);
    };
    expect(await write()).toEqual(["a.cpp", "b.cpp"]);
    expect(await write("--rule", "copy-then-launch")).toEqual(["a.cpp", "b.cpp"]);
    put(root, { "a.cpp": "" });
    expect(await write("a.cpp")).toEqual(["b.cpp"]);
  });

  test("--write-baseline does not overwrite a file that is no baseline", async () => {
    const root = projectWith({ "a.cpp": lockPerType() });
    expect((await check(root, "--write-baseline", "a.cpp")).status).toBe(2);
    expect(readFileSync(join(root, "a.cpp"), "utf8")).toBe(lockPerType());
  });
});

describe("output that goes nowhere", () => {
  test("a closed pipe is quiet, and keeps the exit code", async () => {
    const child = spawn(process.execPath, [COMMAND, "check"], { cwd: projectWith({ "a.cpp": lockPerType() }) });
    child.stdout.destroy();
    const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, "close")]);
    expect({ stderr: stderr.join(""), status }).toEqual({ stderr: "", status: 1 });
  });

  test.runIf(process.platform === "linux")("a full disk exits 2", () => {
    const stdio = ["ignore", openSync("/dev/full", "w"), "pipe"];
    const run = spawnSync(process.execPath, [COMMAND, "check"], {
      cwd: projectWith({ "a.c": "" }),
      stdio,
      encoding: "utf8",
    });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/^fencelint: cannot write the output.*\n$/) });
  });
});

test("pictures the calls in the user's function, not the inside of the helpers that they lead to", async () => {
  const root = folderWith({
    "a.cu": `__constant__ float taps[4];
__global__ void fir(float* out) { out[0] = taps[0]; }
static void upload(const float* w) { cudaMemcpyToSymbol(taps, w, 16); }
static void start(float* out) { fir<<<1, 1>>>(out); }
void filter(const float* w, float* out) {
  upload(w);
  start(out);
}`,
  });
  const [figure] = /<figure[^]*<\/figure>/.exec((await check(root, "--format", "html")).stdout);
  expect(figure.match(/(?<=>)a\.cu:\d+/g)).toEqual(["a.cu:6", "a.cu:6", "a.cu:7"]);
});
