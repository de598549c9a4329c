import fc from "fast-check";
import { expect, test } from "vitest";
import { ENCODINGS } from "../../test/support/hazards";
import { decode, encodeLike } from "./encoding";

const bytes = (text) => Buffer.from(text, "latin1");

test.each(Object.entries(ENCODINGS))("%s is read, and an edit changes no other byte", (_, save) => {
  const original = save("int a;\nint z;\n");
  const { text } = decode(original);
  expect(text).toMatch(/^\/\/ [^\\\n]*\nint a;\r?\nint z;/);
  expect(encodeLike(original, text.replace("int a", "long b"))).toEqual(save("long b;\nint z;\n"));
});

test.each([
  ["Shift-JIS", "テスト可能"],
  ["GBK", "中文誠"],
  ["Latin-1", "größe für café"],
])("%s is told from the others", (name, words) => {
  expect(decode(ENCODINGS[name]("")).text).toBe(`// ${words}\n`);
});

test("Latin-1 that is also valid GBK keeps its backslashes", () => {
  expect(decode(bytes('puts("f\xfcr caf\xe9\\"");')).text).toBe('puts("für café\\"");');
});

test("binary data and UTF-32 are not text", () => {
  expect(decode(bytes("\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0"))).toBeUndefined();
  expect(decode(bytes("\xff\xfe\0\0a\0\0\0"))).toBeUndefined();
  expect(decode(bytes("\x01\0\x02\0\x03\0\x90\0"))).toBeUndefined();
});

test("a letter that the encoding lacks is refused", () => {
  expect(encodeLike(ENCODINGS["Latin-1"](""), "// 表")).toBeUndefined();
  expect(encodeLike(ENCODINGS.GBK(""), "// é")).toBeUndefined();
});

test("a file that would not come back byte for byte is refused", () => {
  // Shift-JIS spells ≒ in two ways.
  const twoSpellings = bytes("// \x81\xe0\x87\x90\n");
  expect(decode(twoSpellings).text).toBe("// ≒≒\n");
  expect(encodeLike(twoSpellings, "// ≒≒\nint a;\n")).toBeUndefined();
  expect(encodeLike(bytes("\xff\xfea\0b"), "a")).toBeUndefined();
});

test("any bytes come back as they were, or are refused", () => {
  const property = fc.property(fc.uint8Array({ maxLength: 12 }), (data) => {
    const original = Buffer.from(data);
    const decoded = decode(original);
    expect((decoded && encodeLike(original, decoded.text)) ?? original).toEqual(original);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
