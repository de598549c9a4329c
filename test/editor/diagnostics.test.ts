import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { fencelint } from "../support/command";
import { uriOf } from "../support/lsp-client";
import { FIR, JOURNAL, OWN_WORKSPACE, PACK } from "./samples";
import { serverOn, startServer } from "./session";

const IN_PACK = "pack.cpp:4 duplicated-static";
const IN_JOURNAL = "journal.h:4 duplicated-static";

describe("pushed diagnostics", () => {
  test("cover closed files, with evidence and an offline page, for a client with no capabilities", async () => {
    const { server, at } = await serverOn({ "fir.cu": FIR }, { capabilities: {} });
    const [diagnostic] = await server.until(() => server.allDiagnostics().get(at("fir.cu")));

    expect(diagnostic).toMatchObject({ source: "fencelint", code: "copy-then-launch", severity: 2 });
    expect(diagnostic.range.start).toEqual({ line: 9, character: 4 });
    expect(diagnostic.relatedInformation.map(({ location }) => location.range.start.line)).toContain(10);
    expect(readFileSync(fileURLToPath(diagnostic.codeDescription.href), "utf8")).toContain("copy-then-launch");
  });

  test("follow unsaved text, name its version, and return to the disk's on close", async () => {
    const { server, at, findings } = await serverOn({ "pack.cpp": PACK });
    await server.open(at("pack.cpp"));
    expect(await server.checked(at("pack.cpp"))).toHaveLength(1);
    await server.replace(at("pack.cpp"), ...OWN_WORKSPACE);
    expect(await server.checked(at("pack.cpp"))).toEqual([]);
    await server.close(at("pack.cpp"));
    expect(await findings()).toEqual([IN_PACK]);
  });

  test("change in another file, and are not sent again for files that an edit leaves alone", async () => {
    const { server, at, findings, sent } = await serverOn({ ...JOURNAL, "pack.cpp": PACK });
    expect(await findings()).toEqual([IN_JOURNAL, IN_PACK]);
    await server.open(at("writer.cpp"), "void writeAll() {}\n");
    expect(await findings()).toEqual([IN_PACK]);
    expect(sent("textDocument/publishDiagnostics").filter(({ uri }) => uri.endsWith("pack.cpp"))).toHaveLength(1);
  });

  test("come with progress that begins and ends while the workspace is indexed", async () => {
    const { server, sent } = await serverOn({ "pack.cpp": PACK });
    await server.until(() => sent("$/progress").some(({ value }) => value.kind === "end"));
    const [{ token }] = sent("window/workDoneProgress/create");
    expect(sent("$/progress")).toMatchObject([
      { token, value: { kind: "begin", title: "fencelint" } },
      { token, value: { kind: "end" } },
    ]);
  });

  test("reach an open file before the rest of a large workspace", async () => {
    const copies = Array.from({ length: 300 }, (_, i) => [
      `f${1000 + i}.cu`,
      FIR.replace(/taps|fir|filter/g, `$&${i}`),
    ]);
    const { server, at, sent } = await serverOn({ ...Object.fromEntries(copies), "z.cu": FIR });
    await server.open(at("z.cu"));
    expect((await server.settled()).findings).toBe(301);
    expect(sent("textDocument/publishDiagnostics")[0].uri).toBe(uriOf(at("z.cu")));
  });

  test("say which file was skipped, and why", async () => {
    const { server, at, findings, sent } = await serverOn({ "blob.cu": Buffer.alloc(64), "pack.cpp": PACK });
    expect(await findings()).toEqual([IN_PACK]);
    const reason = expect.stringContaining("binary");
    expect((await server.settled()).skipped).toEqual([{ uri: uriOf(at("blob.cu")), reason }]);
    await server.until(() => sent("window/logMessage").some(({ message }) => /blob\.cu.*binary/.test(message)));
  });
});

describe("changes on disk", () => {
  test("are watched, and followed through creation, change, renaming and deletion", async () => {
    const { server, write, at, findings, sent } = await serverOn({ "empty.c": "" });
    expect(await findings()).toEqual([]);
    expect(sent("client/registerCapability")[0].registrations[0].method).toBe("workspace/didChangeWatchedFiles");

    await server.changedOnDisk(write({ "old/pack.cpp": PACK }), 1);
    await server.until(() => server.diagnostics(at("old/pack.cpp")).length === 1);
    await server.changedOnDisk(write({ "old/pack.cpp": `\n${PACK}` }));
    expect(await findings()).toEqual(["old/pack.cpp:5 duplicated-static"]);
    renameSync(at("old"), at("new"));
    await server.changedOnDisk([at("old"), at("new")]);
    expect(await findings()).toEqual(["new/pack.cpp:5 duplicated-static"]);
    rmSync(at("new"), { recursive: true });
    await server.changedOnDisk([at("new")], 3);
    expect(await findings()).toEqual([]);
  });

  test("that nobody reported are found by the command that checks the workspace", async () => {
    const { server, write, findings } = await serverOn({ "empty.c": "" });
    await server.settled();
    write({ "pack.cpp": PACK });
    expect(await findings()).toEqual([]);
    await server.connection.sendRequest("workspace/executeCommand", { command: "fencelint.server.checkWorkspace" });
    expect(await findings()).toEqual([IN_PACK]);
  });

  test("to the configuration apply, and an error in it is a diagnostic that keeps the last good one", async () => {
    const { server, write, at } = await serverOn({ "pack.cpp": PACK });
    const configure = async (text) => {
      await server.changedOnDisk(write({ "fencelint.json": text }));
      await server.settled();
    };
    await configure(`{ "rules": { "duplicated-static": "note" } }`);
    expect(server.diagnostics(at("pack.cpp"))).toMatchObject([{ severity: 3 }]);

    await configure(`{\n  "exlude": []\n}`);
    expect(server.diagnostics(at("fencelint.json"))).toMatchObject([
      { severity: 1, message: expect.stringContaining('"exclude"'), range: { start: { line: 1, character: 2 } } },
    ]);
    expect(server.diagnostics(at("pack.cpp"))).toMatchObject([{ severity: 3 }]);

    await configure(`{ "exclude": ["pack.cpp"] }`);
    expect(server.allDiagnostics().size).toBe(0);
  });

  test.each([
    [`{ "rules": { "duplicated-static": "off" }, "exlude": [] }`],
    [`{ "rulez": { "duplicated-static": "off" } }`],
    [`{ "rules": { "duplicated-statik": "off" } }`],
  ])("that put a typo in the configuration leave a rule off, also for a new server: %s", async (typo) => {
    const files = { "pack.cpp": PACK, "fir.cu": FIR, "fencelint.json": { rules: { "duplicated-static": "off" } } };
    const { server, root, write, at } = await serverOn(files);
    await server.settled();
    write({ "fencelint.json": typo });
    const next = await startServer({ folders: [root] });
    expect(await next.settled()).toMatchObject({ findings: 1, setupErrors: 1 });
    expect(next.diagnostics(at("fencelint.json"))).toHaveLength(1);
  });

  test("to git's list of excluded files apply, and are watched where a linked work tree has it", async () => {
    const { server, at, write, findings, sent } = await serverOn(
      {
        "main/.git/worktrees/linked/commondir": "../..\n",
        "main/.git/worktrees/linked/HEAD": "ref: refs/heads/linked\n",
        "main/.git/objects/none": "",
        "main/.git/refs/none": "",
        "linked/.git": "gitdir: ../main/.git/worktrees/linked\n",
        "linked/pack.cpp": PACK,
      },
      { folders: ["linked"] },
    );
    expect(await findings()).toEqual([`linked/${IN_PACK}`]);
    expect(JSON.stringify(sent("client/registerCapability"))).toContain(`"${uriOf(at("main/.git/info"))}"`);
    await server.changedOnDisk(write({ "main/.git/info/exclude": "pack.cpp\n" }));
    expect(await findings()).toEqual([]);
  });

  test("to the baseline hide old findings and leave new ones", async () => {
    const { server, root, write, at, findings } = await serverOn({ "pack.cpp": PACK });
    expect(await findings()).toEqual([IN_PACK]);
    fencelint(root, "check", "--write-baseline", "known.json");
    await server.changedOnDisk(write({ "fencelint.json": `{ "baseline": "known.json" }`, ...JOURNAL }));
    expect(await findings()).toEqual([IN_JOURNAL]);

    await server.changedOnDisk(write({ "known.json": `{ "version": 1, "findings": [] }` }));
    expect(await findings()).toEqual([IN_JOURNAL, IN_PACK]);
    expect(server.diagnostics(at("known.json"))).toEqual([]);
  });
});

describe("what is checked together", () => {
  const SPLIT = {
    "a/journal.h": JOURNAL["journal.h"],
    "a/reader.cpp": JOURNAL["reader.cpp"],
    "b/writer.cpp": JOURNAL["writer.cpp"],
    "b/pack.cpp": PACK,
  };
  const changeFolders = (server, added, removed) => {
    const folders = (paths) => paths.map((path) => ({ uri: uriOf(path), name: path }));
    const event = { added: folders(added), removed: folders(removed) };
    return server.connection.sendNotification("workspace/didChangeWorkspaceFolders", { event });
  };

  test("folders share no symbols, and may come and go", async () => {
    const { server, root, at, findings } = await serverOn(SPLIT, { folders: ["a", "b"] });
    expect(await findings()).toEqual([`b/${IN_PACK}`]);
    await changeFolders(server, [], [at("b")]);
    expect(await findings()).toEqual([]);
    await changeFolders(server, [root], [at("a")]);
    expect(await findings()).toEqual([`a/${IN_JOURNAL}`, `b/${IN_PACK}`]);
  });

  test("a folder becomes a project of its own when it gets a configuration", async () => {
    const { server, write, at, findings } = await serverOn(SPLIT);
    await server.open(at("b/pack.cpp"), `\n${PACK}`);
    expect(await findings()).toEqual([`a/${IN_JOURNAL}`, "b/pack.cpp:5 duplicated-static"]);
    await server.changedOnDisk(write({ "b/fencelint.json": "{}" }), 1);
    expect(await findings()).toEqual(["b/pack.cpp:5 duplicated-static"]);
    await server.close(at("b/pack.cpp"));
    expect(await findings()).toEqual([`b/${IN_PACK}`]);
  });

  test("part of a project takes the rest as context, watches it, and shows it only when open", async () => {
    const { server, root, at, findings, sent } = await serverOn(
      { ...SPLIT, "fencelint.json": "{}" },
      { folders: ["a"] },
    );
    expect(await findings()).toEqual([`a/${IN_JOURNAL}`]);
    expect(JSON.stringify(sent("client/registerCapability"))).toContain(`"baseUri":"${uriOf(root)}"`);
    await server.open(at("b/pack.cpp"));
    expect(await findings()).toEqual([`a/${IN_JOURNAL}`, `b/${IN_PACK}`]);
  });

  test("a nested clone is governed by the configuration above it, which is where its baseline belongs", async () => {
    const { server, at } = await serverOn({ "fencelint.json": "{}", "dep/.git/HEAD": "" }, { folders: ["dep"] });
    expect(await server.connection.sendRequest("fencelint/roots", {})).toEqual([
      { root: at("dep"), config: at("fencelint.json") },
    ]);
  });

  test("a lone file is checked without its neighbours, until it is closed", async () => {
    const { server, at, findings } = await serverOn({ "pack.cpp": PACK, "fir.cu": FIR }, { folders: [] });
    await server.open(at("pack.cpp"));
    expect(await findings()).toEqual([IN_PACK]);
    await server.close(at("pack.cpp"));
    expect(await findings()).toEqual([]);
  });

  test("a document with no file is checked too", async () => {
    const { server } = await serverOn({});
    await server.open("untitled:Untitled-1", FIR, "untitled:Untitled-1");
    const diagnostics = await server.checked("untitled:Untitled-1");
    expect(diagnostics).toMatchObject([{ code: "copy-then-launch" }]);
    expect(diagnostics[0].relatedInformation[0].location.uri).toBe("untitled:Untitled-1");
    expect((await server.settled()).skipped).toEqual([]);
  });
});

describe("names and positions", () => {
  test("an open file keeps the client's spelling of its URI, and is one file with the one on disk", async () => {
    const name = "c++ [é] 100%#/pack.cpp";
    const { server, root, at, findings, sent } = await serverOn({ [name]: PACK });
    expect(await findings()).toEqual([`${name}:4 duplicated-static`]);
    const spelling = `${uriOf(root)}/c++%20%5b%c3%a9%5d%20100%25%23/%70ack.cpp`;
    await server.open(at(name), `\n${PACK}`, spelling);
    expect(await findings()).toEqual([`${name}:5 duplicated-static`]);
    expect(sent("textDocument/publishDiagnostics").at(-1).uri).toBe(spelling);
  });

  test("a file that is opened through a link gets its findings there", async () => {
    const { server, at, findings } = await serverOn({ "src/pack.cpp": PACK });
    symlinkSync("src", at("link"));
    await server.open(at("link/pack.cpp"));
    expect(await findings()).toEqual([`link/${IN_PACK}`]);
  });

  test.each(["\n", "\r\n", "\r"])(
    "columns count UTF-16 units, on disk and after edits, with %j line ends",
    async (end) => {
      const text = FIR.replace("    cudaMemcpy", "/* é漢😀 */ cudaMemcpy").replaceAll("\n", end);
      const { server, at } = await serverOn({ "fir.cu": `\ufeff${text}` });
      await server.settled();
      expect(server.diagnostics(at("fir.cu"))[0].range.start).toEqual({ line: 9, character: 11 });
      await server.open(at("fir.cu"), text);
      await server.replace(at("fir.cu"), " */ cuda", "😀 */ cuda");
      expect((await server.checked(at("fir.cu")))[0].range.start).toEqual({ line: 9, character: 13 });
    },
  );
});
