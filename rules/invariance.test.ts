import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkerWith, flagged, loadCases } from "../test/support/cases";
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

describe.each(cases.map((each) => [each.id, each]))("%s", (_, { files }) => {
  it("has the same findings under other names", async () => {
    const other = renamed(files);
    expect(other.count).toBeGreaterThan(0);
    expect(flagged(await checkerWith(other.files))).toEqual(flagged(await checkerWith(files)));
  });

  it("has the same findings in every ordinary form, and in any order of files", async () => {
    const expected = flagged(await checkerWith(files));
    for (const [form, change] of Object.entries(FORMS)) {
      expect(flagged(await checkerWith(mapSources(files, change))), form).toEqual(expected);
    }
    expect(flagged(await checkerWith(Object.fromEntries(Object.entries(files).reverse())))).toEqual(expected);
  });
});

describe("any case", () => {
  const anyCase = fc.constantFrom(...cases);

  it("keeps its findings when comments and spaces are added", async () => {
    const noise = fc.constantFrom(" ", "\t  ", " /* a.b(c); */ ", "/**/");
    await fc.assert(
      fc.asyncProperty(anyCase, noise, fc.infiniteStream(fc.boolean()), async ({ id, files }, text, coins) => {
        const noisy = mapSources(files, (source) => sprinkle(source, text, () => coins.next().value));
        expect(flagged(await checkerWith(noisy)), id).toEqual(flagged(await checkerWith(files)));
      }),
      { seed: SEED, numRuns: 300 },
    );
  });

  it("can be cut anywhere without a rule or a fix failing", async () => {
    await fc.assert(
      fc.asyncProperty(anyCase, fc.nat(), fc.nat(40), async ({ id, files }, at, length) => {
        const cut = (text) =>
          text.slice(0, at % text.length) + (length % 2 ? "" : text.slice((at % text.length) + length));
        const { findings, skipped } = (await checkerWith(mapSources(files, cut))).check();
        expect(skipped, id).toEqual([]);
        for (const { edits } of findings.flatMap((finding) => finding.fixes())) expect(edits).not.toEqual([]);
      }),
      { seed: SEED, numRuns: 600 },
    );
  });
});
