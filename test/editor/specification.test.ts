// What LSP 3.17 asks of a server, beyond the features themselves.
import { symlinkSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { ErrorCodes } from "vscode-languageserver/node";
import { folderWith } from "../support/folders";
import { CAPABILITIES, ServerProcess, uriOf } from "../support/lsp-client";
import { BUSY, FIR, PACK } from "./samples";
import { serverOn, startServer } from "./session";

const refused = (request, code) => expect(request).rejects.toMatchObject({ code });

describe("the life cycle", () => {
  test("before initialize, every request is refused and every notification dropped", async () => {
    const server = new ServerProcess();
    onTestFinished(() => server.stop());
    await server.connection.sendNotification("textDocument/didOpen", {});
    for (const method of ["textDocument/definition", "shutdown"]) {
      await refused(server.connection.sendRequest(method), ErrorCodes.ServerNotInitialized);
    }
    expect(server.received).toEqual([]);
    await server.connection.sendNotification("exit");
    expect(await server.exitCode).toBe(1);
  });

  test("initialize and initialized count once", async () => {
    const { server, sent, findings, root } = await serverOn({ "pack.cpp": PACK });
    await refused(server.initialize({ capabilities: {} }), ErrorCodes.InvalidRequest);
    await server.connection.sendNotification("initialized", {});
    expect(await findings()).toHaveLength(1);
    expect(sent("client/registerCapability")).toHaveLength(1);
    const event = { added: [], removed: [{ uri: uriOf(root), name: "" }] };
    await server.connection.sendNotification("workspace/didChangeWorkspaceFolders", { event });
    expect(await findings()).toEqual([]);
  });

  test("after shutdown, every request is invalid", async () => {
    const { server } = await serverOn({});
    await refused(server.connection.sendRequest("textDocument/definition"), ErrorCodes.MethodNotFound);
    await server.connection.sendRequest("shutdown");
    await refused(server.connection.sendRequest("textDocument/definition"), ErrorCodes.InvalidRequest);
    await refused(server.connection.sendRequest("shutdown"), ErrorCodes.InvalidRequest);
    await refused(server.initialize(), ErrorCodes.InvalidRequest);
  });

  test("requests that wait for a check are answered at shutdown", { timeout: 30_000 }, async () => {
    const { server, at } = await serverOn({ "pack.cpp": PACK });
    await server.settled();
    await Promise.allSettled([
      server.connection.sendRequest("fencelint/check", { reload: true }),
      server.codeActions(at("pack.cpp"), BUSY),
      server.connection.sendRequest("shutdown"),
    ]);
  });

  test("malformed parameters are invalid parameters", async () => {
    const { server, at } = await serverOn({});
    const textDocument = { uri: uriOf(at("a.cu")) };
    for (const [method, params] of [
      ["textDocument/hover", { textDocument }],
      ["textDocument/hover", { position: BUSY.start }],
      ["textDocument/codeAction", { textDocument, range: BUSY }],
    ]) {
      await refused(server.connection.sendRequest(method, params), ErrorCodes.InvalidParams);
    }
  });
});

describe("a client's capabilities", () => {
  async function packWith(capabilities, options) {
    const session = await serverOn({ "pack.cpp": PACK }, { capabilities, ...options });
    await session.server.settled();
    return { ...session, path: session.at("pack.cpp") };
  }

  test.each([
    [{}, ["relatedInformation", "codeDescription"]],
    [{ codeDescriptionSupport: false }, ["relatedInformation"]],
    [{ relatedInformation: false }, ["codeDescription"]],
  ])("%j decide what a diagnostic holds", async (publishDiagnostics, extras) => {
    const { server, path } = await packWith({ textDocument: { publishDiagnostics } });
    const always = ["range", "severity", "source", "code", "message"];
    expect(Object.keys(server.diagnostics(path)[0]).sort()).toEqual([...always, ...extras].sort());
  });

  test("without literals or applyEdit there are only commands that edit nothing", async () => {
    const { server, path } = await packWith({ textDocument: { codeAction: {} } });
    expect((await server.codeActions(path, BUSY)).map(({ command }) => command)).toEqual([
      "fencelint.server.runFixtures",
    ]);
  });

  test("the hover takes the format that the client prefers", async () => {
    const { server, path } = await packWith({ textDocument: { hover: { contentFormat: ["plaintext", "markdown"] } } });
    expect((await server.hover(path, BUSY.start)).contents.kind).toBe("plaintext");
  });

  test("a client that refuses a progress token gets its fixtures run, and no progress", async () => {
    const initializationOptions = { fixtures: { nvcc: "no-such-nvcc", cxx: "no-such-cxx" } };
    const { server, sent } = await packWith(CAPABILITIES, { initializationOptions });
    await server.until(() => sent("$/progress").some(({ value }) => value.kind === "end"));
    server.received.length = 0;
    server.connection.onRequest("window/workDoneProgress/create", () => Promise.reject(new Error("no")));
    const params = { command: "fencelint.server.runFixtures", arguments: ["lock-per-variant-host"] };
    expect(await server.connection.sendRequest("workspace/executeCommand", params)).toHaveLength(1);
    expect(sent("$/progress")).toEqual([]);
  });
});

describe("positions", () => {
  test("a character past the end of its line is the end of that line", async () => {
    const { server, at } = await serverOn({ "fir.cu": FIR.replace("stream);\n    fir", "stream)\r\n;    fir") });
    await server.settled();
    const { end } = server.diagnostics(at("fir.cu"))[0].range;
    expect(await server.hover(at("fir.cu"), { line: end.line, character: 2 ** 31 - 1 })).not.toBeNull();
  });

  test("an edit that brings CR and LF together makes one line end of them", async () => {
    const { server, at } = await serverOn({ "pack.cpp": "" });
    const path = at("pack.cpp");
    await server.open(path, `//\rX\n${PACK}`);
    const deletion = (line, from, to) => ({
      range: { start: { line, character: from }, end: { line, character: to } },
      text: "",
    });
    await server.connection.sendNotification("textDocument/didChange", {
      textDocument: { uri: uriOf(path), version: 2 },
      contentChanges: [deletion(1, 0, 1), deletion(4, 0, 4)],
    });
    await server.settled();
    expect(server.diagnostics(path)[0].range.start).toEqual({ line: 4, character: 18 });
  });
});

describe("URIs", () => {
  test.each(["file://localhost", "FILE://"])("%s names a local file", async (prefix) => {
    const { server, at, findings } = await serverOn({ "pack.cpp": PACK });
    expect(await findings()).toHaveLength(1);
    const params = { textDocument: { uri: uriOf(at("pack.cpp")).replace("file://", prefix) }, position: BUSY.start };
    expect(await server.connection.sendRequest("textDocument/hover", params)).not.toBeNull();
  });

  test("a closed file answers through a link, as an open one does", async () => {
    const root = folderWith({ "src/pack.cpp": PACK });
    symlinkSync("src/pack.cpp", `${root}/link.cpp`);
    const server = await startServer({ folders: [root] });
    await server.settled();
    expect(await server.hover(`${root}/link.cpp`, BUSY.start)).not.toBeNull();
  });
});
