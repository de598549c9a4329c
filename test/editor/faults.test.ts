// The layers under the server are made to fail.
import { cpSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { Scheduler } from "../../server/lsp/scheduler";
import { packagePath } from "../../server/workspace/assets";
import { Workspace } from "../../server/workspace/workspace";
import { generateArms, listFixtures, selectFixtures } from "../../native-checks/index";
import { createChecker } from "../../rules/checker";
import { folderWith, put } from "../support/folders";
import { grammar } from "../support/grammar";
import { BUSY, FIR, PACK } from "./samples";
import { EXTENSION, serverOn, startServer } from "./session";

const faults = vi.hoisted(() => ({ rule: false, uselessFixes: false, fixtures: undefined }));

vi.mock("../../rules/index", async (original) => {
  const { RULES } = await original();
  const useless = (finding) => ({
    ...finding,
    fixes: () => [{ kind: "none", title: "Add a space", edits: [{ ...finding.at, end: finding.at.start, text: " " }] }],
  });
  const faulty = (task) => ({
    file: task.file,
    run() {
      if (faults.rule) throw new Error("rule on fire");
      return faults.uselessFixes ? task.run().map(useless) : task.run();
    },
  });
  const wrap = (rule) => (program) => {
    const tasks = rule.prepare(program);
    return () => [...tasks()].map(faulty);
  };
  return { RULES: RULES.map((rule) => (rule.id === "duplicated-static" ? { ...rule, prepare: wrap(rule) } : rule)) };
});
vi.mock("../../server/workspace/assets", async (original) => {
  const assets = await original();
  const packagePath = (...parts) => (parts[0] === "fixtures" && faults.fixtures) || assets.packagePath(...parts);
  return { ...assets, packagePath };
});

afterEach(() => {
  Object.assign(faults, { rule: false, uselessFixes: false, fixtures: undefined });
  vi.restoreAllMocks();
});

async function start(options) {
  const { server: client, at } = await serverOn({ "pack.cpp": PACK, "fir.cu": FIR }, options);
  await client.open(at("pack.cpp"));
  return { client, pack: at("pack.cpp"), fir: at("fir.cu") };
}

test("a failing rule is named in its file, and the other rules still report", async () => {
  faults.rule = true;
  const { client, pack, fir } = await start();
  await client.settled();
  expect(client.diagnostics(pack)).toMatchObject([{ severity: 3, message: expect.stringContaining("rule on fire") }]);
  expect(client.diagnostics(fir)).toMatchObject([{ code: "copy-then-launch" }]);
});

test("a failure of the parser costs one function, until it changes", async () => {
  const { Parser } = await import("web-tree-sitter");
  const { parse } = Parser.prototype;
  const broken = vi.spyOn(Parser.prototype, "parse").mockImplementation(function (text, ...rest) {
    if (text.includes("%")) throw new Error("parser on fire");
    return parse.call(this, text, ...rest);
  });
  const { client, pack, fir } = await start();
  await client.replace(pack, "= value", "= value % 7");
  expect(JSON.stringify((await client.settled()).skipped)).toContain("parser on fire");
  expect(client.diagnostics(fir)).toMatchObject([{ code: "copy-then-launch" }]);

  broken.mockRestore();
  await client.replace(pack, "% 7", "% 77");
  expect(await client.checked(pack)).toMatchObject([{ code: "duplicated-static" }]);
});

test("a failure of the whole check is reported, and the next edit tries again", async () => {
  const steps = vi.spyOn(Workspace.prototype, "steps").mockImplementation(() => {
    throw new Error("check on fire");
  });
  const { client, pack } = await start();
  expect((await client.settled()).skipped).toMatchObject([{ reason: "the check failed: check on fire" }]);
  steps.mockRestore();
  await client.replace(pack, "2.0", "3.0");
  expect(await client.checked(pack)).toMatchObject([{ code: "duplicated-static" }]);
});

test("a project that cannot be opened is reported, and opens when the workspace is checked again", async () => {
  vi.spyOn(Workspace, "open").mockRejectedValueOnce(new Error("no grammar"));
  const { client } = await start();
  expect((await client.settled()).skipped).toMatchObject([{ reason: "the check failed: no grammar" }]);
  expect(await client.connection.sendRequest("fencelint/check", { reload: true })).toMatchObject({
    findings: 2,
    skipped: [],
  });
});

test("a check that never ends blocks no request, an edit abandons it, and then nothing runs", async () => {
  let taken = 0;
  const endless = vi.spyOn(Workspace.prototype, "steps").mockImplementation(function* () {
    for (;;) yield (taken++, []);
  });
  const { client, pack } = await start();
  await vi.waitUntil(() => taken > 0, 60_000);
  expect(await client.hover(pack, BUSY.start)).toBeNull();

  endless.mockRestore();
  await client.replace(pack, "2.0", "3.0");
  expect(await client.checked(pack)).toHaveLength(1);
  await client.until(() => client.received.some(({ params }) => params.value?.kind === "end"));

  const turns = vi.spyOn(Scheduler.prototype, "turn");
  for (let i = 0; i < 50; i++) await client.settled();
  expect(turns).not.toHaveBeenCalled();
});

test("a new server shows and explains the cached findings before its own check ends", async () => {
  const { server, root, at, write } = await serverOn({ "fir.cu": FIR });
  await server.settled();
  await server.changedOnDisk(write({ "pack.cpp": PACK }), 1);
  await server.settled();
  vi.spyOn(Workspace.prototype, "steps").mockImplementation(function* () {
    for (;;) yield [];
  });
  const next = await startServer({ folders: [root] });
  await next.until(() => next.allDiagnostics().size === 2);
  expect(next.allDiagnostics()).toEqual(server.allDiagnostics());
  await next.open(at("pack.cpp"));
  await next.checked(at("pack.cpp"));
  expect((await next.hover(at("pack.cpp"), BUSY.start)).contents.value).toContain("What to do");
});

test("the status says indexing for the first check alone", async () => {
  const { client, pack } = await start(EXTENSION);
  const busy = () => client.received.filter(({ params }) => params?.checking).map(({ params }) => params.indexing);
  await client.settled();
  await client.until(() => client.received.some(({ params }) => params?.checking === false));
  expect(busy()).toEqual([true]);
  vi.spyOn(Workspace.prototype, "steps").mockImplementation(function* () {
    for (;;) yield [];
  });
  await client.replace(pack, "2.0", "3.0");
  await client.until(() => busy().length > 1);
  expect(busy()).toEqual([true, false]);
});

test("trying a fix blocks no request, and an edit takes the tried text back", async () => {
  const { client, pack } = await start();
  await client.checked(pack);
  const { proof } = Workspace.prototype;
  let stalled = false;
  const endless = vi.spyOn(Workspace.prototype, "proof").mockImplementation(function* (problem) {
    const steps = proof.call(this, problem);
    try {
      while (this.checker.store.text("pack.cpp") === PACK) yield steps.next();
      for (;;) yield (stalled = true);
    } finally {
      steps.return();
    }
  });
  const actions = client.codeActions(pack, BUSY);
  await vi.waitUntil(() => stalled, 60_000);
  expect((await client.hover(pack, BUSY.start)).contents.value).toContain("duplicated-static");

  endless.mockRestore();
  await client.open(pack.replace("pack.cpp", "fir.cu"));
  expect((await actions).some(({ isPreferred }) => isPreferred)).toBe(true);
  expect(await client.checked(pack)).toHaveLength(1);
});

test("a finding's fixes are tried once, until a file changes", async () => {
  const { client, pack } = await start();
  await client.checked(pack);
  const proof = vi.spyOn(Workspace.prototype, "proof");
  await Promise.all([client.codeActions(pack, BUSY), client.codeActions(pack, BUSY)]);
  await client.codeActions(pack, BUSY);
  expect(proof).toHaveBeenCalledTimes(1);
  await client.replace(pack, "2.0", "3.0");
  await client.codeActions(pack, BUSY);
  expect(proof).toHaveBeenCalledTimes(2);
});

test("a fix that leaves its finding is not offered", async () => {
  faults.uselessFixes = true;
  const { client, pack } = await start();
  await client.checked(pack);
  const titles = (await client.codeActions(pack, BUSY)).map(({ title }) => title);
  expect(titles).toEqual(["Suppress duplicated-static on this line", "Run the fixtures of duplicated-static"]);
});

test.each([
  ["as recorded", (hash) => hash, /Recorded on Test CPU: 57\/60 trials wrong, 0\/60 after the fix/],
  ["as stale once the sources differ", () => "other", /Recorded on Test CPU \(stale/],
  ["as missing for the fixtures that have none", (hash) => hash, /\n- `[\w-]+`: Never recorded/],
])("the hover cites fixture evidence %s", async (_, stored, expected) => {
  const folder = folderWith();
  cpSync(packagePath("fixtures"), folder, { recursive: true });
  faults.fixtures = folder;
  const [fixture] = selectFixtures(listFixtures(folder), ["lock-per-variant-host"]);
  const { hash } = await generateArms(fixture, () => createChecker(grammar));
  const tally = (wrong) => ({ wrong, trials: 60, milliseconds: 1 });
  const runs = [{ verdict: "confirmed", hazard: tally(57), fixed: tally(0) }];
  const recording = { id: fixture.id, hash: stored(hash), device: "Test CPU", runs };
  put(folder, { "evidence.json": { version: 1, fixtures: [recording] } });

  const { client, pack } = await start();
  await client.checked(pack);
  expect((await client.hover(pack, BUSY.start)).contents.value).toMatch(expected);
});
