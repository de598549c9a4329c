/** Comments, and all that can hide the start of one: raw strings, numbers with separators, strings and characters. */
const COMMENT_OR_LITERAL =
  /\/\/(?:[^\\\r\n]+|\\(?:\r\n|[^])?)*|\/\*[^]*?(?:\*\/|$)|R"([^\s()\\]{0,16})\([^]*?(?:\)\1"|$)|\b\d[\w.']*|"(?:[^"\\\r\n]+|\\(?:\r\n|[^]))*"?|'(?:[^'\\\r\n]+|\\(?:\r\n|[^]))*'?/g;

export interface Comment {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

export function* commentsIn(text: string): Generator<Comment> {
  for (const { 0: token, index } of text.matchAll(COMMENT_OR_LITERAL)) {
    if (token.startsWith("/")) yield { start: index, end: index + token.length, text: token };
  }
}

/** Code without its comments, spacing and line splices: what a formatter leaves alone. */
export function essence(code: string): string {
  return code.replace(COMMENT_OR_LITERAL, (token) => (token.startsWith("/") ? "" : token)).replace(/\\?\s+/g, "");
}
