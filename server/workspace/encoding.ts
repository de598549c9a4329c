import { isAscii, isUtf8 } from "node:buffer";

export type Encoding = "utf8" | "latin1" | "utf16le" | "utf16be" | "shift_jis" | "gb18030";

export interface Decoded {
  /** Without the byte order mark. Line ends are as they were. */
  readonly text: string;
  readonly encoding: Encoding;
  readonly markLength: number;
}

/** As much as git reads to tell text from binary data. */
const SAMPLE = 8000;

/** Undefined for binary data. Text in an unknown single-byte encoding is read as Latin-1, which loses nothing. */
export function decode(bytes: Buffer): Decoded | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decodeUtf16(bytes, "utf16le", 2);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decodeUtf16(bytes, "utf16be", 2);
  const zero = bytes.indexOf(0);
  if (zero >= 0 && zero < SAMPLE) return decodeUnmarkedUtf16(bytes);
  if (isAscii(bytes)) return { text: bytes.toString("latin1"), encoding: "utf8", markLength: 0 };

  const markLength = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
  const body = bytes.subarray(markLength);
  if (isUtf8(body)) return { text: body.toString("utf8"), encoding: "utf8", markLength };
  return { markLength, ...(decodeEastAsian(body) ?? { text: body.toString("latin1"), encoding: "latin1" }) };
}

/** `text` in the encoding of `original`. Undefined if that would change a byte outside the edits, or lose a letter. */
export function encodeLike(original: Buffer, text: string): Buffer | undefined {
  const decoded = decode(original);
  if (!decoded) return undefined;
  const mark = original.subarray(0, decoded.markLength);
  const body = original.subarray(decoded.markLength);
  const encode = encoder(decoded.encoding, body);
  const result = encode(text);
  return result && encode(decoded.text)?.equals(body) ? Buffer.concat([mark, result]) : undefined;
}

function decodeUtf16(bytes: Buffer, encoding: "utf16le" | "utf16be", markLength: number): Decoded | undefined {
  const units = bytes.subarray(markLength, bytes.length - (bytes.length % 2));
  const text = (encoding === "utf16be" ? Buffer.from(units).swap16() : units).toString("utf16le");
  return text.slice(0, SAMPLE).includes("\0") ? undefined : { text, encoding, markLength };
}

/** Source code is mostly ASCII, so the right byte order gives mostly ASCII, and binary data gives neither. */
function decodeUnmarkedUtf16(bytes: Buffer): Decoded | undefined {
  const encoding = (["utf16le", "utf16be"] as const).find((order) => {
    const sample = decodeUtf16(bytes.subarray(0, SAMPLE), order, 0)?.text ?? "";
    return count(sample, /[\t-\r -~]/g) > sample.length / 2;
  });
  return encoding && decodeUtf16(bytes, encoding, 0);
}

/** The second byte of a Shift-JIS or GBK character can be a backslash, which as Latin-1 would swallow the next line. */
function decodeEastAsian(bytes: Buffer): Pick<Decoded, "text" | "encoding"> | undefined {
  const readings = (["shift_jis", "gb18030"] as const).flatMap((encoding) => {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      return looksEastAsian(text) ? [{ text, encoding }] : [];
    } catch {
      return [];
    }
  });
  // GBK is often valid Shift-JIS too, and then reads as half-width katakana.
  return readings.find(({ text }) => count(text, /[\uff61-\uff9f]/g) * 3 < count(text, /\P{ASCII}/gu)) ?? readings[0];
}

/** Accented Latin letters stand alone inside words; Chinese and Japanese characters come in runs. */
function looksEastAsian(text: string): boolean {
  const inRuns = count(text, /\P{ASCII}(?=\P{ASCII})/gu);
  const inWords = count(text, /[A-Za-z]\P{ASCII}(?!\P{ASCII})|(?<!\P{ASCII})\P{ASCII}[A-Za-z]/gu);
  return inRuns >= inWords;
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function encoder(encoding: Encoding, sample: Buffer): (text: string) => Buffer | undefined {
  if (encoding === "utf16be") return (text) => Buffer.from(text, "utf16le").swap16();
  if (encoding === "utf8" || encoding === "utf16le") return (text) => Buffer.from(text, encoding);
  const spellings = encoding === "latin1" ? undefined : spellingsIn(sample, encoding);
  return (text) => {
    // A letter with no known spelling becomes one that no byte can hold.
    const bytes = spellings ? text.replace(/[^\t-\r -~]/gu, (letter) => spellings.get(letter) ?? "\ufffd") : text;
    return /[\u0100-\uffff]/.test(bytes) ? undefined : Buffer.from(bytes, "latin1");
  };
}

/** Node has no encoder for these, but a fix only adds ASCII and text that it moves: the file itself is the table. */
function spellingsIn(bytes: Buffer, encoding: Encoding): Map<string, string> {
  const spellings = new Map<string, string>();
  const decoder = new TextDecoder(encoding);
  for (let start = 0, end = 1; end <= bytes.length; end++) {
    const letter = decoder.decode(bytes.subarray(end - 1, end), { stream: true });
    if (letter === "") continue;
    spellings.set(letter, bytes.toString("latin1", start, end));
    start = end;
  }
  return spellings;
}
