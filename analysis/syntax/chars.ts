/** Steps over the stretches of text that are not code: comments, literals, line splices. */

const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const QUOTE = 34;
export const HASH = 35;
export const APOSTROPHE = 39;
const STAR = 42;
export const SLASH = 47;
export const BACKSLASH = 92;
export const OPEN_BRACE = 123;
export const CLOSE_BRACE = 125;

export const ASCII_WORD = new Uint8Array(128).map((_, code) => (/[\w$]/.test(String.fromCharCode(code)) ? 1 : 0));

/** Outside ASCII, everything but the spaces that editors leave behind may be part of a name. */
export function isWordChar(code: number): boolean {
  return code < 128 ? ASCII_WORD[code] === 1 : code > 0xa0 && code !== 0xfeff && code !== 0x3000 && code !== 0x200b;
}

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

/** Past the backslash at `at` and its line end; `at` itself if it splices nothing. */
export function spliceEnd(text: string, at: number): number {
  let next = at + 1;
  while (text.charCodeAt(next) === SPACE || text.charCodeAt(next) === TAB) next++;
  const code = text.charCodeAt(next);
  if (code === CR) return text.charCodeAt(next + 1) === LF ? next + 2 : next + 1;
  return code === LF ? next + 1 : at;
}

const REST_OF_LINE = /[^\r\n\\]*/y;

/** The line end that closes the logical line. */
export function lineEnd(text: string, from: number): number {
  for (let at = from; ;) {
    REST_OF_LINE.lastIndex = at;
    if (!REST_OF_LINE.test(text)) return text.length;
    at = REST_OF_LINE.lastIndex;
    if (text.charCodeAt(at) !== BACKSLASH) return at;
    at = Math.max(spliceEnd(text, at), at + 1);
  }
}

/** Past the comment that starts with the slash at `at`; `at` itself if none does. */
export function commentEnd(text: string, at: number): number {
  const next = text.charCodeAt(at + 1);
  if (next === SLASH) return lineEnd(text, at + 2);
  if (next !== STAR) return at;
  const close = text.indexOf("*/", at + 2);
  return close < 0 ? text.length : close + 2;
}

const RAW_OPENING = /(?<=(?:^|[^\w$])(?:u8|[uUL])?R)"([^\s()\\]{0,16})\(/y;

/** Past the string or character literal whose quote is at `at`. One that is never closed ends with its line. */
export function literalEnd(text: string, at: number): number {
  const quote = text.charCodeAt(at);
  if (quote === QUOTE && text.charCodeAt(at - 1) === 82) {
    RAW_OPENING.lastIndex = at;
    const delimiter = RAW_OPENING.exec(text)?.[1];
    if (delimiter !== undefined) {
      const close = text.indexOf(`)${delimiter}"`, at);
      return close < 0 ? text.length : close + delimiter.length + 2;
    }
  }
  for (let next = at + 1; next < text.length;) {
    const code = text.charCodeAt(next);
    if (code === quote) return next + 1;
    if (code === LF || code === CR) return next;
    next = code === BACKSLASH ? Math.max(spliceEnd(text, next), next + 2) : next + 1;
  }
  return text.length;
}

/** Past the number that starts at `at`, with its digit separators, exponent and suffix. */
export function numberEnd(text: string, at: number): number {
  let next = at + 1;
  for (; next < text.length; next++) {
    const code = text.charCodeAt(next);
    if (isWordChar(code) || code === 46) continue;
    if (code === APOSTROPHE && isWordChar(text.charCodeAt(next + 1))) continue;
    const previous = text.charCodeAt(next - 1) | 32;
    if ((code !== 43 && code !== 45) || (previous !== 101 && previous !== 112)) break;
  }
  return next;
}

/** Past the name that starts at `at`, which may be spliced over several lines. */
export function wordEnd(text: string, at: number): number {
  for (let next = at; ;) {
    for (; next < text.length; next++) {
      const code = text.charCodeAt(next);
      if (code < 128 ? ASCII_WORD[code] !== 1 : !isWordChar(code)) break;
    }
    if (text.charCodeAt(next) !== BACKSLASH) return next;
    const resumed = spliceEnd(text, next);
    if (!isWordChar(text.charCodeAt(resumed))) return next;
    next = resumed;
  }
}

export function lineStart(text: string, at: number): number {
  let start = at;
  while (start > 0 && text.charCodeAt(start - 1) !== LF && text.charCodeAt(start - 1) !== CR) start--;
  return start;
}

/** Where each whole occurrence of a name in a text ends. */
export function wordEnds(text: string, name: string, most: number = Infinity): number[] {
  const ends: number[] = [];
  for (
    let at = name ? text.indexOf(name) : -1;
    at >= 0 && ends.length < most;
    at = text.indexOf(name, at + name.length)
  ) {
    const end = at + name.length;
    if (!(at > 0 && isWordChar(text.charCodeAt(at - 1))) && !(end < text.length && isWordChar(text.charCodeAt(end))))
      ends.push(end);
  }
  return ends;
}

/** Tries a sticky pattern at one place. A fixed one at each of `wordEnds` is cheaper than compiling one for a name. */
export function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
