import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CAPABILITIES, uriOf } from "../support/lsp-client";
import { BUSY, JOURNAL, PACK } from "./samples";
import { EXTENSION, serverOn } from "./session";

const preferred = (actions) => actions.find(({ isPreferred }) => isPreferred);
const execute = (server, { command, arguments: args }) =>
  server.connection.sendRequest("workspace/executeCommand", { command, arguments: args });

async function packOpen(options) {
  const session = await serverOn({ "pack.cpp": PACK }, options);
  const path = session.at("pack.cpp");
  await session.server.open(path);
  await session.server.checked(path);
  return { ...session, path };
}

describe("code actions", () => {
  test("a quick fix carries the document's version, and ends the finding without touching the disk", async () => {
    const { server, path, findings } = await packOpen();
    await server.replace(path, "2.0", "3.0");
    const fix = preferred(await server.codeActions(path, BUSY));
    expect(fix.kind).toBe("quickfix");
    expect(fix.diagnostics).toEqual(server.diagnostics(path));
    expect(fix.edit.documentChanges).toMatchObject([{ textDocument: { uri: uriOf(path), version: 2 } }]);
    await server.apply(fix.edit);
    expect(await findings()).toEqual([]);
    expect(readFileSync(path, "utf8")).toBe(PACK);
  });

  test("suppressing is a quick fix, and never the preferred one", async () => {
    const { server, path, findings } = await packOpen();
    const action = (await server.codeActions(path, BUSY)).find(({ title }) => title.startsWith("Suppress"));
    expect(action.isPreferred).toBe(false);
    await server.apply(action.edit);
    expect(server.document(path).getText()).toMatch(/\n {4}\/\/ fencelint-ignore duplicated-static: .+\n {4}static/);
    expect(await findings()).toEqual([]);
  });

  test("none are offered away from a finding, or of a kind that was not asked for", async () => {
    const { server, path } = await packOpen();
    const top = { line: 0, character: 0 };
    expect(await server.codeActions(path, { start: top, end: top })).toEqual([]);
    expect(await server.codeActions(path, BUSY, ["refactor"])).toEqual([]);
    expect(await server.codeActions(path, BUSY, ["quickfix"])).not.toEqual([]);
  });

  test("a client without versioned edits gets plain ones", async () => {
    const { server, path, findings } = await packOpen({ capabilities: { textDocument: CAPABILITIES.textDocument } });
    const { edit } = preferred(await server.codeActions(path, BUSY));
    expect(Object.keys(edit)).toEqual(["changes"]);
    await server.apply(edit);
    expect(await findings()).toEqual([]);
  });

  test("a client without code action literals gets commands", async () => {
    const { server, path, findings } = await packOpen({ capabilities: { workspace: { applyEdit: true } } });
    const [command] = await server.codeActions(path, BUSY);
    await execute(server, command);
    expect(await findings()).toEqual([]);
  });

  test("the extension's fix is refused once the text has changed, and a fresh one applies", async () => {
    const { server, path, findings, sent } = await packOpen(EXTENSION);
    const stale = preferred(await server.codeActions(path, BUSY));
    expect(stale.edit).toBeUndefined();
    await server.replace(path, "2.0", "3.0");
    await expect(execute(server, stale.command)).rejects.toThrow("has changed");
    expect(sent("workspace/applyEdit")).toEqual([]);

    await execute(server, preferred(await server.codeActions(path, BUSY)).command);
    expect(await findings()).toEqual([]);
  });

  test("a fix that the user types over while it is worked out again is refused in the same words", async () => {
    const { server, path } = await packOpen(EXTENSION);
    const { command } = preferred(await server.codeActions(path, BUSY));
    const [, refused] = [server.replace(path, "2.0", "3.0"), execute(server, command), server.edit(path, 0, 0, " ")];
    await expect(refused).rejects.toThrow("nothing was edited");
  });

  test("a fix is refused when a closed file that it edits has changed on disk unreported", async () => {
    const { server, write, at, sent } = await serverOn(JOURNAL, EXTENSION);
    await server.settled();
    const stale = preferred(await server.codeActions(at("journal.h"), server.diagnostics(at("journal.h"))[0].range));
    write({ "journal.h": `// A new first line.\n${JOURNAL["journal.h"]}` });
    await expect(execute(server, stale.command)).rejects.toThrow("has changed");
    expect(sent("workspace/applyEdit")).toEqual([]);
  });

  test("a closed file that is not UTF-8 is edited only once the editor has decoded it", async () => {
    const text = `${PACK}// café au lait\n`;
    const { server, at } = await serverOn({ "pack.cpp": Buffer.from(text, "latin1") });
    await server.settled();
    expect((await server.codeActions(at("pack.cpp"), BUSY)).map(({ title }) => title)).toEqual([
      "Run the fixtures of duplicated-static",
    ]);
    await server.open(at("pack.cpp"), text);
    expect(preferred(await server.codeActions(at("pack.cpp"), BUSY)).edit).toBeDefined();
  });

  test("a finding's action runs its rule's fixtures with the client's compilers", async () => {
    const fixtures = { nvcc: "no-such-nvcc", cxx: "no-such-cxx" };
    const { server, path, sent } = await packOpen({ initializationOptions: { fixtures } });
    const { command } = (await server.codeActions(path, BUSY)).at(-1);
    const results = await execute(server, command);
    expect(new Set(results.map(({ rule, verdict }) => `${rule} ${verdict}`))).toEqual(
      new Set(["duplicated-static not-run"]),
    );
    expect(sent("window/showMessage")[0].message).toMatch(/no-such-nvcc[^]*no-such-cxx/);
  });
});

describe("hover", () => {
  test("explains the finding in Markdown, with its evidence, advice and page", async () => {
    const { server, path } = await packOpen();
    const { contents, range } = await server.hover(path, BUSY.start);
    expect(range).toEqual(server.diagnostics(path)[0].range);
    expect(contents.kind).toBe("markdown");
    expect(contents.value).toMatch(
      /^\*\*duplicated-static\*\*[^]*`busy`[^]*\n- pack[^]*\]\(file:.*README\.md\)[^]*What to do/,
    );
    expect(await server.hover(path, { line: 0, character: 0 })).toBeNull();
  });

  test("is plain text for a client that takes no Markdown", async () => {
    const { server, path } = await packOpen({ capabilities: {} });
    const { contents } = await server.hover(path, BUSY.start);
    expect(contents.kind).toBe("plaintext");
    expect(contents.value).toContain(server.diagnostics(path)[0].message);
  });

  test("shows a file's name as text", async () => {
    const name = "![a](b)<img>.cpp";
    const { server, at } = await serverOn({ [name]: PACK });
    await server.settled();
    const { contents } = await server.hover(at(name), BUSY.start);
    expect(contents.value).toContain(String.raw`!\[a\](b)\<img\>`);
    expect(contents.value).not.toContain("<img>");
  });
});

describe("fixture requests", () => {
  const ID = "duplicated-static/lock-per-variant-host";

  test("give a fixture and its generated fix, and name an unknown one", async () => {
    const { server } = await serverOn({});
    const { hazard, fixed } = await server.connection.sendRequest("fencelint/fixtureArms", { id: ID });
    expect(hazard).toContain("static std::mutex busy;");
    expect(fixed).not.toBe(hazard);
    await expect(server.connection.sendRequest("fencelint/fixtureArms", { id: "nope" })).rejects.toThrow('"nope"');
  });
});
