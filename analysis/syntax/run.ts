/** A run of tokens whose brackets are paired, with the spans of its parts. */
import type { Span } from "../facts/span";
import { LimitError, MAX_NESTING, TOO_DEEP } from "../limits";
import { NO_TOKEN, type Token, isOpener, wordSet } from "./token";

const NOT_IN_TEMPLATE_ARGUMENTS = wordSet("; ) ] } += -= return");
/** Far more than real template arguments take, and it keeps a long row of comparisons linear. */
const LONGEST_TEMPLATE_ARGUMENTS = 400;
const DEEPEST_TEMPLATE_ARGUMENTS = 64;

export class Run {
  readonly tokens: Token[] = [];
  private readonly partners: number[] = [];

  /**
   * Closes the brackets that were left open and drops those that close nothing. Also splits `>>` in two, as it may end
   * two lists of template arguments; `isShift` tells the halves from two `>`.
   */
  constructor(
    readonly file: string,
    written: readonly Token[],
  ) {
    const open: number[] = [];
    for (let at = 0; at < written.length; at++) {
      const token = written[at] ?? NO_TOKEN;
      const { text } = token;
      if (token.kind !== "punct") this.append(token);
      else if (isOpener(text)) {
        if (open.push(this.tokens.length) > MAX_NESTING) throw new LimitError(TOO_DEEP);
        this.append(token);
      } else if (text === ")" || text === "]" || text === "}") {
        if (text === "}") while (open.length > 0 && this.innermost(open) !== "{") this.close(open);
        if (text === ")" && this.innermost(open) === "[") this.close(open);
        if (open.length > 0 && closerOf(this.innermost(open)) === text) this.close(open, token);
      } else if (text === ">>") {
        this.append(token.half(0));
        this.append(token.half(1));
      } else {
        // Only the head of a statement has a semicolon between parentheses.
        while (text === ";" && open.length > 0 && this.innermost(open) !== "{" && !this.isHead(open.at(-1) ?? 0))
          this.close(open);
        this.append(token);
      }
    }
    while (open.length > 0) this.close(open);
  }

  /** Adds a token that is no bracket. */
  append(token: Token): void {
    this.partners.push(this.tokens.length);
    this.tokens.push(token);
  }

  private close(open: number[], closer?: Token): void {
    const opener = open.pop() ?? 0;
    this.partners[opener] = this.tokens.length;
    this.partners.push(opener);
    this.tokens.push(closer ?? this.at(this.tokens.length - 1).respelled("punct", closerOf(this.text(opener))));
  }

  private innermost(open: readonly number[]): string {
    return open.length > 0 ? this.text(open[open.length - 1] ?? 0) : "";
  }

  get length(): number {
    return this.tokens.length;
  }

  at(index: number): Token {
    return (index >= 0 && index < this.tokens.length && this.tokens[index]) || NO_TOKEN;
  }

  text(index: number): string {
    return index >= 0 && index < this.tokens.length ? (this.tokens[index]?.text ?? "") : "";
  }

  isWord(index: number): boolean {
    return this.at(index).kind === "word";
  }

  /** The bracket that pairs with this one; any other token is its own partner. */
  partner(index: number): number {
    return this.partners[index] ?? index;
  }

  /** Past this token or, if it opens a bracket, past all of that. */
  after(index: number): number {
    return Math.max(this.partner(index), index) + 1;
  }

  isShift(index: number): boolean {
    return this.text(index) === ">" && this.text(index + 1) === ">" && !this.at(index + 1).spaced;
  }

  /** The tokens of a stretch, with each `>>` whole again. */
  joined(start: number, end: number): Token[] {
    const tokens: Token[] = [];
    for (let at = start; at < end; at++)
      tokens.push(this.isShift(at) ? this.at(at++).respelled("punct", ">>") : this.at(at));
    return tokens;
  }

  /** The first such token outside brackets, or `end`. */
  find(text: string, start: number, end: number): number {
    let at = start;
    while (at < end && this.text(at) !== text) at = this.after(at);
    return Math.min(at, end);
  }

  /** The `>` that would close the `<` at `open` as template arguments, or -1. */
  closingAngle(open: number, end: number): number {
    let depth = 0;
    for (let at = open, steps = 0; at < end && steps < LONGEST_TEMPLATE_ARGUMENTS; at = this.after(at), steps++) {
      const { text, kind } = this.at(at);
      if (depth > DEEPEST_TEMPLATE_ARGUMENTS) break;
      if (text === "<" && (at === open || this.isWord(at - 1))) depth++;
      else if (text === ">" && --depth === 0) return at;
      else if (kind === "braces" ? this.text(at - 1) === ")" : NOT_IN_TEMPLATE_ARGUMENTS.has(text)) break;
    }
    return -1;
  }

  /** Where `>>>(` starts, if `<<<` starts at `open`; otherwise -1. */
  launchEnd(open: number, end: number): number {
    if (this.text(open + 1) !== "<") return -1;
    for (let at = open + 2; at < end && this.text(at) + this.text(at + 1) !== "<<<"; at = this.after(at))
      if (this.text(at + 3) === "(" && [0, 1, 2].every((n) => this.text(at + n) === ">")) return at;
    return -1;
  }

  /** The stretches between commas that stand outside brackets, template arguments and launch configurations. */
  split(start: number, end: number): [start: number, end: number][] {
    const parts: [number, number][] = [];
    let from = start;
    for (let at = start; at < end; at = this.after(at)) {
      const text = this.text(at);
      if (text === "<" && this.isWord(at - 1)) at = Math.max(at, this.closingAngle(at, end));
      else if (text === "<<") at = Math.max(at, this.launchEnd(at, end));
      else if (text === ",") {
        parts.push([from, at]);
        from = at + 1;
      }
    }
    if (from < end) parts.push([from, end]);
    return parts;
  }

  /** Where the tokens from `start` up to `end` were written. */
  span(start: number, end: number): Span {
    const { file } = this;
    const first = this.at(Math.min(start, this.length - 1));
    const last = end > start ? this.at(Math.min(end, this.length) - 1) : first;
    if (!first.site && !last.site) return { file, start: first.start, end: Math.max(first.end, last.end) };
    if (first.site !== last.site) {
      const from = first.site ?? first;
      const to = last.site ?? last;
      return { file, start: Math.min(from.start, to.start), end: Math.max(from.end, to.end) };
    }
    // All from one invocation: an argument keeps its own range, unless the macro's body has a part in it.
    let widest = first;
    let from = first.start;
    let to = first.end;
    for (let at = start + 1; at < end && (from > (first.site?.start ?? 0) || !widest.macro); at++) {
      const token = this.at(at);
      if (token === NO_TOKEN) break;
      from = Math.min(from, token.start);
      to = Math.max(to, token.end);
      if (token.macro && (!widest.macro || token.end - token.start > widest.end - widest.start)) widest = token;
    }
    const { macro } = widest;
    if (!macro || widest.start > from || widest.end < to) return { file, start: from, end: to };
    const spelledTo = last.macro?.name === macro.name && last.macro.file === macro.file ? last.macro.end : 0;
    const whole =
      spelledTo > macro.end ? { file: macro.file, start: macro.start, end: spelledTo, name: macro.name } : macro;
    return { file, start: from, end: to, macro: whole };
  }

  private isHead(open: number): boolean {
    return /^(?:for|if|switch|constexpr)$/.test(this.text(open - 1));
  }
}

function closerOf(opener: string): string {
  return opener === "(" ? ")" : opener === "[" ? "]" : "}";
}
