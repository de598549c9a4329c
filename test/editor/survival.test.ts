import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CancellationTokenSource, ErrorCodes, LSPErrorCodes } from "vscode-languageserver/node";
import { ServerProcess, uriOf } from "../support/lsp-client";
import { BUSY, FIR, PACK } from "./samples";
import { serverOn, startProcess } from "./session";

const processOn = (files, options) => serverOn(files, { start: startProcess, ...options });

describe("the server survives", () => {
  test("a file that is typed one character at a time", async () => {
    const { server, at, findings, sent } = await serverOn({ "fir.cu": "" });
    await server.open(at("fir.cu"));
    for (const [offset, character] of [...FIR].entries()) {
      await server.edit(at("fir.cu"), offset, offset, character);
      await server.checked(at("fir.cu"));
    }
    expect(await findings()).toEqual(["fir.cu:10 copy-then-launch"]);
    expect(sent("window/logMessage").filter(({ type }) => type <= 2)).toEqual([]);
  });

  test("a storm of edits and cancelled requests, and answers every request", async () => {
    const { server, at, findings } = await serverOn({ "pack.cpp": PACK });
    const path = at("pack.cpp");
    await server.open(path);
    await server.checked(path);
    const answers = [];
    for (let i = 0; i < 1000; i++) {
      void server.edit(path, 0, i % 2, i % 2 ? "" : " ");
      const source = new CancellationTokenSource();
      const params = { textDocument: { uri: uriOf(path) }, range: BUSY, position: BUSY.start, context: {} };
      const method = i % 3 ? "textDocument/hover" : "textDocument/codeAction";
      answers.push(server.connection.sendRequest(method, params, source.token));
      if (i % 5) source.cancel();
    }
    const refusals = (await Promise.allSettled(answers)).flatMap(({ reason }) => reason?.code ?? []);
    expect(new Set(refusals)).toEqual(new Set([LSPErrorCodes.RequestCancelled, LSPErrorCodes.ContentModified]));
    expect(await findings()).toEqual(["pack.cpp:4 duplicated-static"]);
  });

  test("5,000 files that change at once, reported together or one by one", async () => {
    const tree = (hazardAt) =>
      Object.fromEntries(
        Array.from({ length: 5000 }, (_, i) => [
          `d${i % 50}/f${i}.cpp`,
          i === hazardAt ? PACK : `int v${i} = ${hazardAt};\n`,
        ]),
      );
    const { server, write, findings } = await serverOn({});
    await server.settled();
    await server.changedOnDisk(write(tree(7)), 1);
    expect(await findings()).toEqual(["d7/f7.cpp:4 duplicated-static"]);
    await Promise.all(write(tree(4999)).map((path) => server.changedOnDisk([path])));
    expect(await findings()).toEqual(["d49/f4999.cpp:4 duplicated-static"]);
    expect((await server.settled()).files).toBe(5000);
  });

  test("messages about documents that it does not know, and malformed ones", async () => {
    const { server, at, findings } = await serverOn({ "pack.cpp": PACK });
    const textDocument = { uri: uriOf(at("gone.cu")), version: 3 };
    await server.connection.sendNotification("textDocument/didChange", {
      textDocument,
      contentChanges: [{ text: "" }],
    });
    await server.connection.sendNotification("textDocument/didClose", { textDocument });
    await server.connection.sendNotification("textDocument/didOpen", {});
    await expect(server.connection.sendRequest("textDocument/hover", {})).rejects.toThrow();
    await expect(server.connection.sendRequest("workspace/executeCommand", { command: "x" })).rejects.toThrow(
      "unknown",
    );
    expect(await findings()).toEqual(["pack.cpp:4 duplicated-static"]);
  });
});

describe("the life cycle", () => {
  test("refuses requests before initialize and after shutdown, then exits with 0", async () => {
    const server = new ServerProcess();
    onTestFinished(() => server.stop());
    await expect(server.hover("/a.cu", BUSY.start)).rejects.toMatchObject({ code: ErrorCodes.ServerNotInitialized });
    expect((await server.initialize()).capabilities.positionEncoding).toBe("utf-16");
    expect(await server.connection.sendRequest("shutdown")).toBeNull();
    await expect(server.hover("/a.cu", BUSY.start)).rejects.toMatchObject({ code: ErrorCodes.InvalidRequest });
    await server.connection.sendNotification("exit");
    expect(await server.exitCode).toBe(0);
  });

  test("ends with 1 on an exit without shutdown", async () => {
    const { server } = await processOn({});
    await server.connection.sendNotification("exit");
    expect(await server.exitCode).toBe(1);
  });

  test("ends when the client closes the pipe", async () => {
    const { server } = await processOn({ "pack.cpp": PACK });
    await server.settled();
    server.child.stdin.end();
    expect(await server.exitCode).toBe(1);
  });

  test("ends when the client's process dies and the pipe stays open", async () => {
    const editor = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
    const { server } = await processOn({}, { processId: editor.pid });
    await server.settled();
    editor.kill();
    await once(editor, "exit");
    expect(await server.exitCode).toBe(1);
  });
});

describe.runIf(process.platform === "linux")("a fixture's hung compiler", () => {
  async function hungRun() {
    const { server, at } = await processOn({ cxx: `#!/bin/sh\necho $$ > "$0.pid"\nexec sleep 600\n` });
    chmodSync(at("cxx"), 0o755);
    const source = new CancellationTokenSource();
    const params = { names: ["lock-per-variant-host"], tools: { cxx: at("cxx") } };
    const run = server.connection.sendRequest("fencelint/runFixtures", params, source.token);
    const pid = await vi.waitUntil(() => existsSync(at("cxx.pid")) && Number(readFileSync(at("cxx.pid"))), 60_000);
    // An ended process that nobody has reaped has an empty command line.
    const alive = () => existsSync(`/proc/${pid}`) && readFileSync(`/proc/${pid}/cmdline`).length > 0;
    return { server, source, run, ended: () => vi.waitUntil(() => !alive(), 60_000) };
  }

  test("ends when the run is cancelled", async () => {
    const { source, run, ended } = await hungRun();
    source.cancel();
    expect((await run).results).toMatchObject([{ verdict: "not-run" }]);
    await ended();
  });

  test.each([
    ["closes the pipe", (child) => child.stdin.end()],
    ["sends SIGTERM", (child) => child.kill()],
  ])("ends with the server, when the client %s", async (_, leave) => {
    const { server, run, ended } = await hungRun();
    leave(server.child);
    await expect(run).rejects.toThrow();
    await ended();
  });
});
