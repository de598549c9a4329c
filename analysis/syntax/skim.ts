/** The braces and `#if` arms around a place, read from the tokens alone: no macro is expanded, no name looked up. */
import { lineEnd } from "./chars";
import { Lexer } from "./lexer";

/** The start of a declaration or a statement. */
export interface Head {
  readonly offset: number;
  /** Where each `#if` arm that is open there began. */
  readonly arms: readonly number[];
  readonly words: string[];
}

/** Braces below this are only counted. */
const DEEPEST = 64;

/** Moves forwards only. */
export class Skim {
  /** What stands before each open brace, outermost first. */
  braces: readonly Head[] = [];
  arms: readonly number[] = [];
  /** The unfinished statement. */
  head: Head | undefined;
  private readonly lexer: Lexer;
  private hidden = 0;
  /** The open braces at each `#if`, which every arm starts from. */
  private readonly saved: (readonly Head[])[] = [];

  constructor(private readonly text: string) {
    this.lexer = new Lexer(text, 0, text.length);
  }

  /** Reads up to and including the token or the directive at `offset`. */
  through(offset: number): void {
    while (this.lexer.at <= offset && this.step(offset) !== undefined);
  }

  /** Reads up to and including the next opening brace; false if there is none. */
  enterBrace(): boolean {
    let token;
    do token = this.step(Infinity);
    while (token !== undefined && token !== "{");
    return token === "{";
  }

  private step(goal: number): string | undefined {
    const token = this.lexer.next();
    if (!token) return undefined;
    const head = (): Head => (this.head ??= { offset: token.start, arms: this.arms, words: [] });
    if (token.text === "#") {
      if (this.directive(token.start) > goal) head();
    } else if (token.text === "{") this.open(head());
    else if (token.text === "}") this.close();
    else head().words.push(token.text);
    if (token.text === "{" || token.text === "}" || token.text === ";") this.head = undefined;
    return token.text;
  }

  private open(head: Head): void {
    if (this.braces.length < DEEPEST) this.braces = [...this.braces, head];
    else this.hidden++;
  }

  private close(): void {
    if (this.hidden > 0) this.hidden--;
    else this.braces = this.braces.slice(0, -1);
  }

  private directive(start: number): number {
    const { text } = this;
    const end = lineEnd(text, start);
    const name = /^#\s*(\w*)/.exec(text.slice(start, end))?.[1] ?? "";
    if (name.startsWith("if")) this.saved.push(this.braces);
    else if (name.startsWith("el")) this.braces = this.saved.at(-1) ?? this.braces;
    else if (name === "endif") this.saved.pop();
    if (/^(el|endif)/.test(name)) this.arms = this.arms.slice(0, -1);
    if (/^(el|if)/.test(name)) this.arms = [...this.arms, start];
    return (this.lexer.at = end);
  }
}

/** The names of a namespace; none for a linkage block. `undefined` for any other brace, an unnamed namespace too. */
export function namespaceNames({ words }: Head): string[] | undefined {
  if (words.at(-2) === "extern" && words.at(-1)?.startsWith('"')) return [];
  const names = words.slice(words.lastIndexOf("namespace") + 1).filter((word) => word !== "::");
  return words.includes("namespace") && names.length > 0 ? names : undefined;
}
