import { join, relative } from "node:path";
import { PassThrough } from "node:stream";
import { onTestFinished, vi } from "vitest";
import {
  StreamMessageReader,
  StreamMessageWriter,
  createConnection,
  createMessageConnection,
} from "vscode-languageserver/node";
import { serve } from "../../server/lsp/server";
import { folderWith, put } from "../support/folders";
import { LspClient, ServerProcess } from "../support/lsp-client";

export const EXTENSION = { initializationOptions: { extension: true } };

/** A server in this process, for the length of one test. */
export async function startServer(options) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  serve((strategy) => createConnection(new StreamMessageReader(up), new StreamMessageWriter(down), strategy));
  const server = new LspClient(createMessageConnection(down, up));
  // The test may have shut it down already.
  onTestFinished(() => server.connection.sendRequest("shutdown").catch(() => undefined));
  // With a process id the server would watch it for as long as this worker lives.
  await server.initialize({ ...options, processId: null });
  return server;
}

/** The built server, for tests of its process. */
export async function startProcess(options) {
  const server = await ServerProcess.start(options);
  onTestFinished(() => server.stop());
  return server;
}

/** A server on a new folder, with an empty cache. `folders` are relative to that folder. */
export async function serverOn(files, { folders = ["."], start = startServer, ...options } = {}) {
  const root = folderWith(files);
  vi.stubEnv("XDG_CACHE_HOME", folderWith());
  onTestFinished(() => void vi.unstubAllEnvs());
  const at = (name) => join(root, name);
  const server = await start({ folders: folders.map(at), ...options });

  /** "FILE:LINE RULE" for every diagnostic, once the server has caught up. */
  async function findings() {
    await server.settled();
    return [...server.allDiagnostics()]
      .flatMap(([path, all]) => all.map(({ range, code }) => `${relative(root, path)}:${range.start.line + 1} ${code}`))
      .sort();
  }
  const sent = (method) => server.received.filter((message) => message.method === method).map(({ params }) => params);
  /** Writes files without telling the server, and returns their paths. */
  function write(changed) {
    put(root, changed);
    return Object.keys(changed).map(at);
  }
  return { write, root, at, server, findings, sent };
}
