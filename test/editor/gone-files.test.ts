// Tabs that outlive their files: after `mv`, `rm` or a branch switch.
import { renameSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { uriOf } from "../support/lsp-client";
import { BUSY, JOURNAL, PACK } from "./samples";
import { serverOn } from "./session";

const found = (name, line = 4) => `${name}:${line} duplicated-static`;
const edits = (actions) => actions.filter(({ edit }) => edit);

async function withTab(onDisk = PACK, options = {}) {
  const session = await serverOn({ "src/pack.cpp": onDisk }, options);
  const path = session.at("src/pack.cpp");
  await session.server.open(path, PACK);
  await session.server.checked(path);
  async function remove() {
    rmSync(path);
    await session.server.changedOnDisk([path], 3);
  }
  return { ...session, path, remove };
}

describe("a tab with no unsaved edits", () => {
  test("leaves the program when its folder is moved, and returns with it", async () => {
    const { server, at, findings } = await withTab();
    for (const [from, to] of [
      ["src", "lib"],
      ["lib", "src"],
    ]) {
      renameSync(at(from), at(to));
      await server.changedOnDisk([at(from), at(to)]);
      expect(await findings()).toEqual([found(`${to}/pack.cpp`)]);
    }
  });

  test("leaves when the workspace is checked again, if nobody reported the deletion", async () => {
    const { server, path } = await withTab();
    rmSync(path);
    expect(await server.connection.sendRequest("fencelint/check", { reload: true })).toMatchObject({ files: 0 });
    expect(server.diagnostics(path)).toEqual([]);
  });

  test.each([
    ["CRLF and a BOM", `\ufeff${PACK.replaceAll("\n", "\r\n")}`],
    ["UTF-16", Buffer.from(`\ufeff${PACK}`, "utf16le")],
  ])("is known as such with %s on disk", async (_, bytes) => {
    const { remove, findings } = await withTab(bytes);
    await remove();
    expect(await findings()).toEqual([]);
  });

  test("is still one after the editor has reloaded it", async () => {
    const { server, path, write, remove, findings } = await withTab();
    write({ "src/pack.cpp": `\n${PACK}` });
    await server.edit(path, 0, 0, "\n");
    await server.checked(path);
    await remove();
    expect(await findings()).toEqual([]);
  });

  test("leaves a new server too, once the client says that it is saved", async () => {
    const { server, at, findings } = await serverOn({});
    await server.open(at("pack.cpp"), PACK);
    expect(await findings()).toEqual([found("pack.cpp")]);
    await server.connection.sendNotification("textDocument/didSave", { textDocument: { uri: uriOf(at("pack.cpp")) } });
    expect(await findings()).toEqual([]);
  });

  test("outside every folder is watched, and leaves", async () => {
    const { path, remove, findings, sent } = await withTab(PACK, { folders: [] });
    expect(JSON.stringify(sent("client/registerCapability"))).toContain(`"baseUri":"${uriOf(dirname(path))}"`);
    await remove();
    expect(await findings()).toEqual([]);
  });
});

describe("a tab with unsaved edits", () => {
  test("stays in the program, until they are undone", async () => {
    const { server, path, remove, findings } = await withTab();
    await server.edit(path, 0, 0, "\n");
    await remove();
    expect(await findings()).toEqual([found("src/pack.cpp", 5)]);
    await server.edit(path, 0, 1, "");
    expect(await findings()).toEqual([]);
    await server.edit(path, 0, 0, "\n\n");
    expect(await findings()).toEqual([found("src/pack.cpp", 6)]);
  });

  test("is edited by no fix once its file is gone, reported or not", async () => {
    const { server, path } = await withTab();
    await server.replace(path, "2.0", "3.0");
    expect(edits(await server.codeActions(path, BUSY))).not.toEqual([]);
    rmSync(path);
    expect(edits(await server.codeActions(path, BUSY))).toEqual([]);
  });
});

test("a new document with no file yet gets the fixes of its own findings", async () => {
  const { server, at } = await serverOn({ "reader.cpp": JOURNAL["reader.cpp"], "writer.cpp": JOURNAL["writer.cpp"] });
  await server.open(at("journal.h"), JOURNAL["journal.h"]);
  const [{ range }] = await server.checked(at("journal.h"));
  expect(edits(await server.codeActions(at("journal.h"), range)).some(({ isPreferred }) => isPreferred)).toBe(true);
});
