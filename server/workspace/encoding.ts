import { isAscii, isUtf8 } from "node:buffer";
import { analyse } from "chardet";
import { binary, gb18030, shiftjis, utf16be, utf16le, utf8 } from "iconv-lite/codecs";

const CODECS = { utf8, utf16le, utf16be, latin1: binary, Shift_JIS: shiftjis, GB18030: gb18030 };
type Encoding = keyof typeof CODECS;

export interface Decoded {
  /** Without the byte order mark. Line ends are as they were. */
  readonly text: string;
  readonly encoding: Encoding;
}

/** As much as git reads to tell text from binary data. */
const SAMPLE = 8000;
const UTF16 = ["utf16le", "utf16be"] as const;
const MARK = "\ufeff";

/** Undefined for binary data. Text in an unknown single-byte encoding is read as Latin-1, which loses nothing. */
export function decode(bytes: Buffer): Decoded | undefined {
  const sample = bytes.subarray(0, SAMPLE);
  const hasZero = sample.includes(0);
  if (!hasZero && isAscii(bytes)) return { text: bytes.toString("latin1"), encoding: "utf8" };
  if (hasZero || UTF16.some((order) => markOf(bytes, order).length > 0)) {
    const encoding = UTF16.find((order) => isUtf16(sample, order));
    return encoding && read(bytes, encoding);
  }
  return isUtf8(bytes) ? read(bytes, "utf8") : (readEastAsian(bytes) ?? read(bytes, "latin1"));
}

/** `text` in the encoding of `original`. Undefined if that would change a byte outside the edits, or lose a letter. */
export function encodeLike(original: Buffer, text: string): Buffer | undefined {
  const old = decode(original);
  if (!old) return undefined;
  const encode = (text: string): Buffer =>
    Buffer.concat([markOf(original, old.encoding), CODECS[old.encoding].encode(text)]);
  // Any other encoding is a guess, which is only sure to spell the letters that the file already has.
  const sure =
    old.encoding.startsWith("utf") ||
    [...new Set(text.match(/\P{ASCII}/gu))].every((letter) => old.text.includes(letter));
  return sure && encode(old.text).equals(original) ? encode(text) : undefined;
}

function read(bytes: Buffer, encoding: Encoding): Decoded {
  const body = bytes.subarray(markOf(bytes, encoding).length);
  return { text: CODECS[encoding].decode(body, { stripBOM: false }), encoding };
}

/** Empty if there is none. A file that tools have mixed may have UTF-8's mark before other text. */
function markOf(bytes: Buffer, encoding: Encoding): Uint8Array {
  const mark = (encoding.startsWith("utf") ? CODECS[encoding] : utf8).encode(MARK);
  return bytes.subarray(0, mark.length).equals(mark) ? mark : new Uint8Array();
}

/** Source code is mostly ASCII, so the right byte order gives mostly ASCII, and binary data gives neither. */
function isUtf16(sample: Buffer, order: Encoding): boolean {
  const { text } = read(sample, order);
  return !text.includes("\0") && (markOf(sample, order).length > 0 || count(text, /[\t-\r -~]/g) > text.length / 2);
}

/** The second byte of a Shift-JIS or GBK character can be a backslash, which as Latin-1 would swallow the next line. */
function readEastAsian(bytes: Buffer): Decoded | undefined {
  const readings = (["Shift_JIS", "GB18030"] as const)
    .map((encoding) => read(bytes, encoding))
    .filter(({ text }) => !text.includes("\ufffd") && comesInRuns(text));
  const guesses = readings.length > 1 ? analyse(bytes) : [];
  const confidence = ({ encoding }: Decoded): number => guesses.find(({ name }) => name === encoding)?.confidence ?? 0;
  // A few letters are too few to tell by. GBK that is misread falls apart into half-width katakana, and so is longer.
  return readings.sort((a, b) => confidence(b) - confidence(a) || a.text.length - b.text.length)[0];
}

/** chardet takes all source code for English. Its accented letters stand alone in words, where East Asian ones do not. */
function comesInRuns(text: string): boolean {
  const inWords = count(text, /[A-Za-z]\P{ASCII}(?!\P{ASCII})|(?<!\P{ASCII})\P{ASCII}[A-Za-z]/gu);
  return count(text, /\P{ASCII}(?=\P{ASCII})/gu) >= inWords;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
