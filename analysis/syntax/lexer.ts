/** Turns a stretch of text into preprocessing tokens. */
import {
  APOSTROPHE,
  ASCII_WORD,
  BACKSLASH,
  CR,
  LF,
  QUOTE,
  SLASH,
  SPACE,
  commentEnd,
  isDigit,
  isWordChar,
  literalEnd,
  numberEnd,
  spliceEnd,
  wordEnd,
} from "./chars";
import { HASH_FACTOR } from "./keys";
import { Token, type TokenKind } from "./token";
import { wordAt } from "./words";

const LONG_PUNCTUATORS = "<<= >>= <=> ->* ... :: -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## .*".split(
  " ",
);
/** By first character, longest first. */
const PUNCTUATORS = Array.from({ length: 128 }, (_, code) =>
  LONG_PUNCTUATORS.filter((text) => text.charCodeAt(0) === code),
);
/** By character, the punctuators that start no longer one. */
const ALONE = Array.from({ length: 128 }, (_, code) => /[(){}[\],;?~]/.exec(String.fromCharCode(code))?.[0] ?? "");
const LITERAL_PREFIX = /^(?:u8|[uUL])?R?$/;
const SPLICES = /\\[ \t]*(?:\r\n?|\n)/g;

export class Lexer {
  private brokeLine = false;

  constructor(
    private readonly text: string,
    public at: number,
    public end: number,
  ) {}

  next(): Token | undefined {
    const from = this.at;
    const start = this.skipBlanks();
    if (start >= this.end) return undefined;
    const token = this.token(start, start > from);
    token.startsLine = this.brokeLine;
    this.brokeLine = false;
    return token;
  }

  private token(start: number, spaced: boolean): Token {
    const { text } = this;
    const code = text.charCodeAt(start);
    const alone = code < 128 ? ALONE[code] : undefined;
    if (alone) return new Token("punct", alone, start, (this.at = start + 1), spaced);
    if (isDigit(code) || (code === 46 && isDigit(text.charCodeAt(start + 1)))) {
      return this.take("number", start, numberEnd(text, start), spaced);
    }
    if (isWordChar(code)) return this.word(start, spaced);
    if (code === QUOTE || code === APOSTROPHE) return this.literal(start, start, spaced);
    for (const long of PUNCTUATORS[code] ?? []) {
      if (!text.startsWith(long, start) || start + long.length > this.end) continue;
      this.at = start + long.length;
      return new Token("punct", long, start, this.at, spaced);
    }
    return this.take("punct", start, start + 1, spaced);
  }

  private skipBlanks(): number {
    const { text, end } = this;
    let at = this.at;
    while (at < end) {
      const code = text.charCodeAt(at);
      if (code === SPACE) {
        at++;
        continue;
      }
      let next = at;
      if (code === LF || code === CR) this.brokeLine = true;
      if (code <= SPACE || (code > 126 && !isWordChar(code))) next++;
      else if (code === SLASH) next = commentEnd(text, at);
      else if (code === BACKSLASH) next = Math.max(spliceEnd(text, at), at + 1);
      if (next === at) break;
      at = next;
    }
    return (this.at = Math.min(at, end));
  }

  private word(start: number, spaced: boolean): Token {
    const { text } = this;
    let end = start;
    let hash = 0;
    let next = text.charCodeAt(start);
    while (next < 128 && ASCII_WORD[next] === 1) {
      hash = (Math.imul(hash, HASH_FACTOR) + next) | 0;
      next = ++end < this.end ? text.charCodeAt(end) : SPACE;
    }
    if (next < 128 && next !== BACKSLASH && next !== QUOTE && next !== APOSTROPHE)
      return new Token("word", wordAt(text, start, end, hash), start, (this.at = end), spaced);
    return this.unusualWord(start, spaced);
  }

  /** One that is spliced, holds a character outside ASCII, or is the prefix of a literal. */
  private unusualWord(start: number, spaced: boolean): Token {
    const end = Math.min(wordEnd(this.text, start), this.end);
    const word = this.text.slice(start, end);
    const next = this.text.charCodeAt(end);
    if ((next === QUOTE || next === APOSTROPHE) && LITERAL_PREFIX.test(word)) return this.literal(start, end, spaced);
    this.at = end;
    return new Token("word", word.includes("\\") ? word.replace(SPLICES, "") : word, start, end, spaced);
  }

  private literal(start: number, quote: number, spaced: boolean): Token {
    const kind = this.text.charCodeAt(quote) === QUOTE ? "string" : "char";
    return this.take(kind, start, literalEnd(this.text, quote), spaced);
  }

  private take(kind: TokenKind, start: number, end: number, spaced: boolean): Token {
    this.at = Math.min(end, this.end);
    return new Token(kind, this.text.slice(start, this.at), start, this.at, spaced);
  }
}

export function lex(text: string, start: number = 0, end: number = text.length): Token[] {
  const lexer = new Lexer(text, start, end);
  const tokens: Token[] = [];
  for (let token = lexer.next(); token; token = lexer.next()) tokens.push(token);
  return tokens;
}

/** A string literal's contents, with its escapes as written. */
export function stringValue(literal: string): string {
  const raw = /^\w*R"([^(]*)\(([^]*)\)\1"$/.exec(literal);
  return raw?.[2] ?? literal.replace(/^\w*["']|["']$/g, "").replace(SPLICES, "");
}

const ESCAPES: Readonly<Record<string, number>> = { n: 10, t: 9, r: 13, a: 7, b: 8, f: 12, v: 11 };

/** The value of a number or character token; NaN if it is malformed. */
export function numberValue(token: Token): number {
  if (token.kind === "char") {
    const inside = stringValue(token.text);
    if (!inside.startsWith("\\")) return inside.codePointAt(0) ?? 0;
    if (/^\\[0-7]/.test(inside)) return parseInt(inside.slice(1), 8);
    if (/^\\[xuU]/.test(inside)) return parseInt(inside.slice(2), 16);
    return ESCAPES[inside.charAt(1)] ?? inside.charCodeAt(1);
  }
  if (token.text.length === 1) return Number(token.text);
  const digits = token.text.replaceAll("'", "");
  if (/^0x/i.test(digits)) return parseInt(digits, 16);
  if (/^0b/i.test(digits)) return parseInt(digits.slice(2), 2);
  return /^0[0-7]+[ulz]*$/i.test(digits) ? parseInt(digits, 8) : parseFloat(digits);
}
