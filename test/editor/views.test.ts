// What the server gives the extension's views. The race and the shaken runs are scripted.
import { describe, expect, test, vi } from "vitest";
import { CancellationTokenSource } from "vscode-languageserver/node";
import { uriOf } from "../support/lsp-client";
import { BUSY, COPY, FIR, PACK } from "./samples";
import { EXTENSION, serverOn } from "./session";

const shake = vi.hoisted(() => vi.fn());
vi.mock("../../native-checks/shake/shake", () => ({ shake }));
vi.mock("../../rules/index", async (original) => {
  const { RULES } = await original();
  const race = ({ at }) => ({
    steps: [
      { lane: "thread A", label: "copies", at },
      { lane: "thread B", label: "[overwrites](command:x) <b>", at: { ...at, start: 0, end: 1 } },
    ],
    missing: { first: 0, then: 1, label: "no lock" },
    needsThreads: true,
  });
  const drawn = (finding) => ({ ...finding, race: finding.rule === "copy-then-launch" ? race(finding) : undefined });
  const scripted = (rule) => (program) => {
    const tasks = rule.prepare(program);
    return () => [...tasks()].map((task) => ({ file: task.file, run: () => task.run().map(drawn) }));
  };
  return { RULES: RULES.map((rule) => ({ ...rule, prepare: scripted(rule) })) };
});

const NAME = "100% (a) 'b' #c/fir.cu";
/** VS Code decodes some links twice, which must change nothing. */
const argumentOf = (link) => JSON.parse(decodeURIComponent(decodeURIComponent(link.split("?")[1])))[0];

async function start(options = EXTENSION) {
  const session = await serverOn({ [NAME]: FIR, "pack.cpp": PACK }, options);
  const fir = session.at(NAME);
  await session.server.open(fir);
  await session.server.settled();
  const action = async (command, path = fir, range = COPY) =>
    (await session.server.codeActions(path, range)).find((one) => one.command?.command === command)?.command;
  const request = (...args) => session.server.connection.sendRequest(...args);
  return { ...session, fir, action, request };
}

describe("the picture of a race", () => {
  test("opens from the hover and from a code action, and links each step to its line", async () => {
    const { server, fir, action, request } = await start();
    const [finding] = (await action("fencelint.showPicture")).arguments;
    const { contents } = await server.hover(fir, COPY.start);
    expect(argumentOf(/\]\((command:fencelint\.showPicture[^)]+)\)/.exec(contents.value)[1])).toEqual(finding);

    const { body } = await request("fencelint/picture", finding);
    const links = [...body.matchAll(/href="(command:fencelint\.reveal[^"]+)"/g)].map(([, link]) => argumentOf(link));
    expect(links).toMatchObject([
      { uri: uriOf(fir), range: { start: COPY.start } },
      { uri: uriOf(fir), range: { start: { line: 0 } } },
    ]);
    expect(body).toContain("#include &lt;cuda_runtime.h&gt;");
    expect(body).not.toContain("<b>");
  });

  test("is not offered for a finding with no race", async () => {
    const { server, at, action, request } = await start();
    expect(await action("fencelint.showPicture", at("pack.cpp"), BUSY)).toBeUndefined();
    expect((await server.hover(at("pack.cpp"), BUSY.start)).contents.value).not.toContain("command:");
    expect(await request("fencelint/picture", { uri: uriOf(at("pack.cpp")), range: BUSY })).toBeNull();
  });

  test("is a list of steps in another editor's hover", async () => {
    const { server, fir, action } = await start({});
    expect(await action("fencelint.showPicture")).toBeUndefined();
    expect((await server.hover(fir, COPY.start)).contents.value).toContain(
      "1. thread A, fir.cu:10: copies\n2. thread B, fir.cu:1: \\[overwrites\\](command:x) \\<b\\>",
    );
  });
});

describe("shaking", () => {
  const RUNS = [{ arm: "shaken", milliseconds: 1, failure: "exited with 1" }];

  test("is offered for GPU findings, and only in the extension", async () => {
    const { at, action } = await start();
    expect((await action("fencelint.shake")).title).toBe("Confirm in my program...");
    expect(await action("fencelint.shake", at("pack.cpp"), BUSY)).toBeUndefined();
    expect(await (await start({})).action("fencelint.shake")).toBeUndefined();
  });

  test("takes the command as words, delays the finding's sites first, and links the result", async () => {
    const { root, fir, action, request, sent } = await start();
    const counts = { with: { failed: 5, runs: 5 }, without: { failed: 0, runs: 5 } };
    const site = { call: "cuLaunchKernel", module: "a.out", offset: "0x8f3a", delay: "hold", needed: true, ...counts };
    shake.mockImplementation(async ({ findings, onProgress }) => {
      onProgress({ stage: "running", runs: RUNS, most: 20 });
      const matching = (await findings()).filter(({ chain }) => chain[0].path === fir);
      const sites = [
        { ...site, path: fir, line: 11, findings: matching },
        { ...site, findings: [] },
      ];
      return { verdict: "exposed", runs: RUNS, exposure: { sites } };
    });
    const [finding] = (await action("fencelint.shake")).arguments;
    const tools = { launcher: "srun --gpus=1" };
    const { sites } = await request("fencelint/shake", { command: `./t "a b" ; $HOME`, cwd: root, finding, tools });

    const [options] = shake.mock.lastCall;
    expect(options).toMatchObject({ command: ["./t", "a b", ";", "$HOME"], cwd: root, launcher: ["srun", "--gpus=1"] });
    expect(options.first[0]).toMatchObject({ path: fir, line: 10 });
    expect(sent("fencelint/shakeProgress")).toMatchObject([{ runs: RUNS }]);
    expect(argumentOf(sites[0].place.href)).toMatchObject({ uri: uriOf(fir), range: { start: { line: 10 } } });
    expect(sites).toMatchObject([
      { place: { text: "fir.cu:11" }, confirms: true, findings: [{ place: { text: "fir.cu:10" } }] },
      { place: { text: expect.stringContaining("0x8f3a") }, findings: [] },
    ]);
  });

  test.each([
    ["a cancellation", (source) => source.cancel()],
    ["a shutdown", (_, request) => request("shutdown")],
  ])("is ended by %s", async (_, end) => {
    const { root, request } = await start();
    const source = new CancellationTokenSource();
    shake.mockImplementation(({ signal }) => {
      void end(source, request);
      return new Promise((resolve) => signal.addEventListener("abort", () => resolve({ obstacle: "cancelled" })));
    });
    const { result } = await request("fencelint/shake", { command: "./t", cwd: root }, source.token);
    expect(result.obstacle).toBe("cancelled");
  });
});
