import { join, relative } from "node:path";
import { onTestFinished } from "vitest";
import { folderWith, put } from "../support/folders";
import { ServerProcess } from "../support/lsp-client";

/** The built server on a new folder, for the length of one test. `folders` are relative to that folder. */
export async function serverOn(files, { folders = ["."], ...options } = {}) {
  const root = folderWith(files);
  const at = (name) => join(root, name);
  const server = await ServerProcess.start({ folders: folders.map(at), ...options });
  onTestFinished(() => server.stop());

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
