/** Reads the live code of a file, stepping over its directives. */
import { APOSTROPHE, CLOSE_BRACE, OPEN_BRACE, QUOTE, SLASH } from "./chars";
import { commentEnd, isDigit, isWordChar, lineStart, literalEnd, numberEnd } from "./chars";
import { type Directive, type Group, type Layout, isBalanced } from "./layout";
import { Lexer } from "./lexer";
import { DirectiveKind } from "./scan";
import type { Token } from "./token";

/** Hears of each live directive, and returns false to leave out the arm that it opens. */
export type DirectiveListener = (directive: Directive) => boolean;

export class Reader {
  private readonly lexer: Lexer;
  private index = 0;

  constructor(
    private readonly layout: Layout,
    start: number,
    private readonly end: number,
    private readonly listener: DirectiveListener,
  ) {
    this.lexer = new Lexer(layout.text, start, end);
    this.seek(start);
  }

  seek(offset: number): void {
    this.index = this.layout.indexAt(offset);
    this.resume(offset);
  }

  next(): Token | undefined {
    for (;;) {
      const token = this.lexer.next();
      if (token || !this.passDirective()) return token;
    }
  }

  /** Past the brace that closes the one just read, without making tokens; undefined if there is none. */
  closingBrace(): number | undefined {
    const { text } = this.layout;
    let depth = 1;
    do {
      for (let at = this.lexer.at, end = this.lexer.end; at < end;) {
        const code = text.charCodeAt(at);
        if (code > 57) {
          if (code === OPEN_BRACE) depth++;
          else if (code === CLOSE_BRACE && --depth === 0) return at + 1;
          at++;
        } else if (code === SLASH) at = Math.max(commentEnd(text, at), at + 1);
        else if (code === QUOTE || code === APOSTROPHE) at = literalEnd(text, at);
        else at = isDigit(code) && !isWordChar(text.charCodeAt(at - 1)) ? numberEnd(text, at) : at + 1;
      }
    } while (this.passDirective());
    return undefined;
  }

  /** Moves to the next stretch of live code. False at the end. */
  private passDirective(): boolean {
    const { directives } = this.layout;
    /** The conditional whose arm is being left out. */
    let leaving: Group | undefined;
    for (let directive; (directive = directives[this.index]) && directive.start < this.end;) {
      this.index++;
      if (leaving && directive.group !== leaving) continue;
      if (directive.live && this.listener(directive)) {
        this.resume(directive.end);
        return true;
      }
      leaving = directive.group;
    }
    this.resume(this.end);
    return false;
  }

  private resume(offset: number): void {
    this.lexer.at = offset;
    this.lexer.end = Math.min(this.layout.directives[this.index]?.start ?? this.end, this.end);
  }
}

/** Takes every arm of a conditional between declarations, and the first arm of one that splits a declaration. */
export function wholeArms({ kind, group, branch }: Directive): boolean {
  if (kind !== DirectiveKind.else || !group || branch === group.branches[0]) return true;
  if (!isBalanced(group)) return false;
  return group.branches.some((each) => each.complete);
}

/** A line that starts a definition: words, a parenthesis, and no semicolon. */
const DEFINITION =
  /(?!(?:if|else|for|while|switch|do|case|return|catch)\b)(?:template\b|namespace\b|[\w:<>,*&~ \t]{3,200}\([^;\r\n]*(?:[\r\n]|\{))/y;
const LINE = /(?:\r\n?|\n)([ \t]*)(?=\S)/g;

/**
 * Where the braces that open at `open` end. In a file whose braces do not pair up, indentation decides, so that one
 * broken function does not swallow the others. `head` is where their declaration starts.
 */
export function bracesEnd(layout: Layout, head: number, open: number): number {
  const { text } = layout;
  const counted = (limit: number): number | undefined =>
    new Reader(layout, open + 1, limit, (directive) => firstArm(directive, open)).closingBrace();
  if (layout.balanced) {
    const end = counted(text.length);
    if (end !== undefined) return end;
  }
  const indent = /^[ \t]*/.exec(text.slice(lineStart(text, head), head))?.[0].length ?? 0;
  let limit = text.length;
  LINE.lastIndex = open;
  for (let line; (line = LINE.exec(text));) {
    if ((line[1]?.length ?? 0) > indent) continue;
    DEFINITION.lastIndex = LINE.lastIndex;
    if (text.charCodeAt(LINE.lastIndex) === CLOSE_BRACE) limit = LINE.lastIndex + 1;
    else if (DEFINITION.test(text)) limit = line.index;
    else continue;
    break;
  }
  const end = counted(limit);
  if (end === undefined) return limit;
  // A closing brace too many is followed by more of the same body.
  LINE.lastIndex = end;
  const following = LINE.exec(text);
  const goesOn =
    following && LINE.lastIndex < limit && ((following[1]?.length ?? 0) > indent || LINE.lastIndex === limit - 1);
  return goesOn && text.charCodeAt(limit - 1) === CLOSE_BRACE && /[\r\n]/.test(text.slice(open, end)) ? limit : end;
}

/** Takes one arm of each conditional: the first, or the one that the place is in. */
function firstArm({ kind, group, branch }: Directive, place: number): boolean {
  return kind !== DirectiveKind.else || !group || (group.start > place && branch === group.branches[0]);
}
