import { existsSync, readFileSync, rmSync } from "node:fs";
import { relative } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { Workspace } from "../../server/workspace/workspace";
import { folderWith } from "../support/folders";
import { FIR, JOURNAL, PACK } from "./samples";
import { serverOn } from "./session";

const sample = (path) => readFileSync(packagePath("rules", path), "utf8");
const cases = (folder, ...names) => names.map((name) => [name, sample(`${folder}/${name}`)]);
const FILES = {
  ...JOURNAL,
  "pack.cpp": PACK,
  "fir.cu": FIR,
  ...Object.fromEntries([
    ...cases("copy-then-launch/cases/driver-wrappers", "program.cpp", "program.hpp", "smooth.cpp", "smooth.cuh"),
    ...cases("unrecorded-event/cases/caller-fills-the-buffer", "api.c", "energy.c", "frame.c", "frame.h"),
    ...cases("duplicated-static/cases/compiled-per-variant", "Makefile", "pool.c", "solve.c"),
  ]),
};
const NAMES = Object.keys(FILES);
const TYPED = [
  "\n",
  "{",
  "}",
  "/*",
  "// ",
  "#if 0\n",
  "#define static\n",
  "#define taps other\n",
  "cudaDeviceSynchronize();",
];

const step = fc.record({
  name: fc.constantFrom(...NAMES),
  kind: fc.constantFrom("type", "type", "cut", "cut", "restore", "restore", "save", "close", "delete", "fix"),
  line: fc.nat(40),
  text: fc.constantFrom(...TYPED),
  // Without a wait, the next change lands in the middle of a check.
  wait: fc.boolean(),
});

async function perform({ server, write, at }, { name, kind, line, text }) {
  const path = at(name);
  if (kind === "close" || kind === "delete") {
    if (server.isOpen(path)) await server.close(path);
    if (kind === "delete") rmSync(path, { force: true });
    return kind === "delete" && server.changedOnDisk([path], 3);
  }
  if (!existsSync(path)) await server.changedOnDisk(write({ [name]: FILES[name] }), 1);
  if (!server.isOpen(path)) await server.open(path);
  const document = server.document(path);
  const [start, end] = [0, 1].map((more) =>
    document.offsetAt({ line: (line % document.lineCount) + more, character: 0 }),
  );
  if (kind === "type") return server.edit(path, start, start, text);
  if (kind === "cut") return server.edit(path, start, end, "");
  if (kind === "restore") return server.edit(path, 0, document.getText().length, FILES[name]);
  if (kind === "save") return server.changedOnDisk(write({ [name]: document.getText() }));
  // Asking makes the server try every fix on its texts, which must leave no trace.
  await server.settled();
  const everywhere = { start: document.positionAt(0), end: document.positionAt(Infinity) };
  const [action] = await server.codeActions(path, everywhere);
  return action?.edit && line % 2 === 0 && server.apply(action.edit);
}

function inEditor({ server, root }) {
  const findings = [...server.allDiagnostics()].flatMap(([path, all]) =>
    all
      .filter(({ code }) => code)
      .map(({ code, message, range: { start }, relatedInformation }) =>
        [
          relative(root, path),
          start.line + 1,
          start.character + 1,
          code,
          message,
          ...relatedInformation.map((r) => r.message),
        ].join("|"),
      ),
  );
  return findings.sort();
}

async function fromScratch({ server, at }) {
  const texts = NAMES.filter((name) => existsSync(at(name))).map((name) => [
    name,
    server.isOpen(at(name)) ? server.document(at(name)).getText() : readFileSync(at(name)),
  ]);
  const root = folderWith(Object.fromEntries(texts));
  return (await Workspace.open(root, { once: true }))
    .check()
    .problems.map(({ place: { path, start }, rule, message, related }) =>
      [relative(root, path), start.line + 1, start.column + 1, rule, message, ...related.map((r) => r.message)].join(
        "|",
      ),
    )
    .sort();
}

test.each([1, 2, 3])("after any sequence of edits the findings equal a fresh check's (seed %i)", async (seed) => {
  const session = await serverOn(FILES);
  const seen = new Set();
  for (const burst of fc.sample(fc.array(step, { minLength: 4, maxLength: 10 }), { seed, numRuns: 8 })) {
    for (const change of burst) {
      await perform(session, change);
      if (change.wait) await session.server.settled();
    }
    await session.server.settled();
    expect(inEditor(session), JSON.stringify(burst)).toEqual(await fromScratch(session));
    seen.add(inEditor(session).join());
  }
  expect(seen.size, "the edits must change the findings").toBeGreaterThan(2);
});
