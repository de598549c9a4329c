/** Tokens, each of which knows where the user wrote it. */
import type { Expr } from "../facts/code";
import type { Range, Span } from "../facts/span";

/**
 * "braces" stands for a `{…}` that has not been read yet. "if", "else" and "endif" mark the arms of a conditional,
 * "omp" is an OpenMP pragma, and "config" is a preprocessor condition in the place of an expression.
 */
export type TokenKind =
  "word" | "number" | "string" | "char" | "punct" | "braces" | "if" | "else" | "endif" | "omp" | "config";

export class Token {
  /** Where it is spelled, if that is in a macro's body. `start` and `end` are then those of the invocation. */
  macro: Span["macro"] = undefined;
  /** The outermost invocation that it came out of, as part of a body or of an argument. */
  site: Pick<Range, "start" | "end"> | undefined = undefined;
  /** A macro's name met inside its own expansion, which is never expanded again. */
  frozen = false;
  /** Written first on its line. */
  startsLine = false;
  /** The condition of a "config", "if" or "else" token. A plain `#else` has none. */
  test: Expr | undefined = undefined;
  /** The contents of "braces" that came out of a macro, the braces included. */
  inner: readonly Token[] | undefined = undefined;

  constructor(
    readonly kind: TokenKind,
    readonly text: string,
    readonly start: number,
    readonly end: number,
    /** White space comes before it. */
    readonly spaced: boolean,
  ) {}

  /** A token in the same place. */
  respelled(kind: TokenKind, text: string): Token {
    const token = new Token(kind, text, this.start, this.end, this.spaced);
    token.macro = this.macro;
    token.site = this.site;
    return token;
  }

  /** One of the two characters of `>>`. */
  half(which: 0 | 1): Token {
    const [start, end] = this.macro ? [this.start, this.end] : [this.start + which, this.start + which + 1];
    const token = new Token("punct", ">", start, end, which === 0 && this.spaced);
    token.macro = this.macro;
    token.site = this.site;
    return token;
  }

  copy(): Token {
    const token = this.respelled(this.kind, this.text);
    token.frozen = this.frozen;
    token.test = this.test;
    token.inner = this.inner;
    return token;
  }
}

/** What lies beyond either end of a run, so that looking ahead needs no bounds check. */
export const NO_TOKEN = new Token("punct", "", 0, 0, false);

export function isOpener(text: string): boolean {
  return text === "(" || text === "{" || text === "[";
}

export function isCloser(text: string): boolean {
  return text === ")" || text === "}" || text === "]";
}

/** A set of names, written with spaces between them. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

/** Tokens as text, with a space only between words. */
export function spell(tokens: readonly Token[]): string {
  let text = "";
  let wordy = false;
  for (const token of tokens) {
    const next = token.kind !== "punct";
    text += wordy && next ? ` ${token.text}` : token.text;
    wordy = next;
  }
  return text;
}

/** Spelled as macros are, so that it is probably one whose definition is not in the workspace. */
export function isMacroLike(word: string): boolean {
  return (
    word.length > 2 &&
    word.charCodeAt(0) < 97 &&
    /^(?:[A-Z_][A-Z\d_]{2,}|__\w+__|_[A-Z]\w+_|[A-Z][a-z]+(?:_[A-Z]{2,}){2,})$/.test(word)
  );
}
