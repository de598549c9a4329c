import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkFacts, checkTokens, macroText, roughText } from "../../test/fuzz/properties";
import { parser, show, storeOf } from "../../test/support/sources";
import { MAX_FILE_SIZE } from "../limits";

const CLEAN = `#define GO(x) \\
  run(x)
// note
namespace n { struct S { int a = 1; }; }
void f(int n) {
#ifdef A
  GO(1000);
#endif
  k<T><<<1, n>>>("}", [&] { return n; });
}
`;

function read(text) {
  const { store, memory } = storeOf(text);
  const { value, skips } = memory.watch(() => store.outline("a.cu").functions.map((fn) => show(store.body(fn).block)));
  return { bodies: value, reasons: [...store.skippedFiles(), ...skips].map((skip) => skip.reason).join() };
}

describe("ordinary files", () => {
  it.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["lone CR", CLEAN.replaceAll("\n", "\r")],
    ["BOM", `\ufeff${CLEAN}`],
    ["form feeds", CLEAN.replaceAll("\n#", "\n\f#")],
    ["emoji and a spliced comment", CLEAN.replace("note", "😀 it's \\\n {")],
    ["a spliced name", CLEAN.replace("GO(1", "G\\\nO(1")],
    ["digit separators", CLEAN.replace("1000", "1'000")],
    ["raw strings", CLEAN.replace('"}"', 'R"a(})a"')],
    ["no last newline", CLEAN.trimEnd()],
  ])("%s", (_, text) => {
    expect(read(text)).toEqual({
      bodies: ['{ if (#defined(A)) [ run(1000); ] k<T><<<1, n>>>("}", []() { return n; }); }'],
      reasons: "",
    });
  });
});

describe("limits", () => {
  const doubling = (body) => Array.from({ length: 60 }, (_, n) => `#define M${n + 1}${body(n)}\n`).join("");
  const twice = `#define M0 x;\n${doubling((n) => ` M${n} M${n}`)}`;
  const wrappers = Array.from({ length: 300 }, (_, n) => `#define W${n + 1} I(W${n})\n`).join("");
  it.each([
    ["size", " ".repeat(MAX_FILE_SIZE + 1), /larger than 32 MB/],
    ["binary", "int\0", /binary/],
    ["braces", `void f() ${"{".repeat(50_000)}`, /^nested more than/],
    ["conditionals", "#if A\n".repeat(50_000), /nested more than/],
  ])("skips a file for its %s", (_, text, reason) => expect(read(text).reasons).toMatch(reason));

  it.each([
    ["parentheses", `void f() { x = ${"(".repeat(50_000)}1${")".repeat(50_000)}; }`, /nested more than/],
    ["operators", `void f() { x = 1${" + a".repeat(20_000)}; }`, /chained more than/],
    ["else if", `void f() { ${"if (a) b(); else ".repeat(5_000)}; }`, /chained more than/],
    ["doubling macros", `${twice}void f() { M60 }`, /macro M60 expands/],
    ["doubling macros outside functions", `${twice.replace("x;", "x")}M60;`, /macro M60 expands/],
    ["macro arguments", `#define I(x) x\n${wrappers}void f() { W300; }`, /macro arguments are nested/],
    [
      "uses of a large macro",
      `${twice}#define N(x)\n#define DROP(x) N(x)\nvoid f() { ${"DROP(M13);".repeat(200)} }`,
      /macros expand to more/,
    ],
    ["tokens", `void f() { ${"x++;".repeat(170_000)} }`, /tokens in one function/],

    ["doubling arguments", `#define M0(x) x\n${doubling((n) => `(x) M${n}(x x)`)}void f() { M60(a); }`, /expands/],
  ])("skips only the function with too many %s", (_, text, reason) => {
    const { bodies, reasons } = read(`${text}\nvoid g() { h(); }`);
    expect(reasons).toMatch(reason);
    expect(bodies.at(-1)).toBe("{ h(); }");
  });

  it("reads 500 branches in a row", () => {
    expect(read(`void f() { ${"if (a) b(); else ".repeat(500)}; }`).reasons).toBe("");
  });
});

describe("properties", () => {
  it("cutting a file anywhere throws nothing", () => {
    for (let cut = 0; cut < CLEAN.length; cut++)
      for (const part of [CLEAN.slice(0, cut), CLEAN.slice(cut)]) checkFacts(part, parser);
  });

  it("makes no operator's name of a pragma", () => {
    checkFacts("void f() {\n[ operator \n#pragma omp parallel\n( ", parser);
  });

  it.each([
    ["rough text", roughText],
    ["macros", macroText],
  ])("masking keeps every offset in %s", (_, texts) => {
    const keepsOffsets = fc.property(texts, (text) => {
      checkTokens(text);
      checkFacts(text, parser);
    });
    fc.assert(keepsOffsets, { seed: 7, numRuns: 300 });
  });
});
