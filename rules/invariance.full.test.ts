import { createHash } from "node:crypto";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkerWith, flagged, loadCases, outcomeOf } from "../test/support/cases";
import { mapSources, renamed } from "../test/support/rewrite";

const cases = loadCases();
const SEED = 20261225;

/** Puts noise after some of the punctuation of each line of code, never in a directive, a string or a comment. */
function sprinkle(text, noise, random) {
  let continued = false;
  return text
    .split("\n")
    .map((line) => {
      const fixed = continued || /^\s*#|["']|\/[/*]|\*\//.test(line);
      continued = line.endsWith("\\");
      return fixed ? line : line.replace(/[(,;{]/g, (mark) => (random() ? mark + noise : mark));
    })
    .join("\n");
}

const FORMS = {
  "CRLF line ends": (text) => text.replaceAll("\n", "\r\n"),
  "mixed line ends": (text) => text.replace(/;\n/g, ";\r\n"),
  "tabs and form feeds": (text) => text.replace(/^ {4}/gm, "\t").replace(/^$(?=\n)/gm, "\f"),
  "long comments that look like code": (text) =>
    sprinkle(text, `/* ${"static int y = f(z); {} ".repeat(20)}*/`, () => true),
  "no last newline": (text) => text.trimEnd(),
  "spaced chevrons": (text) => text.replaceAll("<<<", "<< <").replace(/>>>\(/g, ">> >("),
  "raw strings, separators and emoji": (text) => `${text}\nconst char* odd = R"x(" */ { 🚀)x"; long big = 1'000'000;\n`,
  "half-typed code at the end": (text) => `${text}\nstatic void unfinished(int a) {\n    if (a < \n`,
  "a merge conflict at the end": (text) =>
    `${text}\n<<<<<<< ours\nstatic int left() { return 1; }\n=======\nstatic int left() { return 2; }\n>>>>>>> theirs\n`,
};

/** The forms take turns. A case's name picks its own, so that a new case changes no other test. */
function formOf(id) {
  const forms = Object.entries(FORMS);
  return forms[createHash("md5").update(id).digest().readUInt32LE() % forms.length];
}

/** As the command line checks, which is cheaper than noting what each answer rests on. */
const checkOnce = (files, options) => checkerWith(files, undefined, { once: true, ...options });

describe("findings are the same with all files parsed, under other names, in another form and in any order of files", () => {
  it.each(cases.map((each) => [each.id, each]))("%s", async (id, { files }) => {
    const plain = await checkOnce(files);
    expect(outcomeOf(await checkOnce(files, { eager: true })), "all files parsed").toEqual(outcomeOf(plain));

    const other = renamed(files);
    expect(other.count).toBeGreaterThan(0);
    const [form, change] = formOf(id);
    const versions = { "other names": other.files, [form]: mapSources(files, change) };
    const entries = Object.entries(files);
    if (entries.length > 1) versions["files in reverse"] = Object.fromEntries(entries.reverse());
    const expected = flagged(plain);
    for (const [name, version] of Object.entries(versions))
      expect(flagged(await checkOnce(version)), name).toEqual(expected);
  });
});

describe("any case", () => {
  const anyCase = fc.constantFrom(...cases);

  it("keeps its findings when comments and spaces are added", async () => {
    const noise = fc.constantFrom(" ", "\t  ", " /* a.b(c); */ ", "/**/");
    await fc.assert(
      fc.asyncProperty(anyCase, noise, fc.infiniteStream(fc.boolean()), async (each, text, coins) => {
        const noisy = mapSources(each.files, (source) => sprinkle(source, text, () => coins.next().value));
        expect(flagged(await checkOnce(noisy)), each.id).toEqual(flagged(await checkOnce(each.files)));
      }),
      { seed: SEED, numRuns: 300 },
    );
  });

  it("can be cut anywhere without a rule or a fix failing", async () => {
    await fc.assert(
      fc.asyncProperty(anyCase, fc.nat(), fc.nat(40), async ({ id, files }, at, length) => {
        const cut = (text) =>
          text.slice(0, at % text.length) + (length % 2 ? "" : text.slice((at % text.length) + length));
        const { findings, skipped } = (await checkOnce(mapSources(files, cut))).check();
        expect(skipped, id).toEqual([]);
        for (const { edits } of findings.flatMap((finding) => finding.fixes())) expect(edits).not.toEqual([]);
      }),
      { seed: SEED, numRuns: 600 },
    );
  });
});
