/**
 * Masks what tree-sitter-cpp does not know between the statements of a body: `#if` arms become `if`, an OpenMP pragma
 * and a macro that heads a loop become `while`, and missing semicolons are added.
 */
import { ExpressionMask } from "./expression-mask";
import { STATEMENT_KEYWORDS } from "./keywords";
import { startsName } from "./names";
import { type Frame, type Pieces, VALUE } from "./pieces";
import type { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

const MARKERS = wordSet("if else endif omp");
const STANDALONE_OMP =
  /^(?:barrier|taskwait|taskyield|flush|cancel|threadprivate|declare|target (?:update|enter|exit))/;
const CONTINUES = wordSet("else while catch __except __finally");
const NOT_MACROS = wordSet("asm __asm__ __asm __attribute__ alignas decltype");
const STATEMENT: Frame = ["{", "; }"];

export class Mask {
  readonly expressions: ExpressionMask;

  constructor(
    private readonly run: Run,
    private readonly out: Pieces,
  ) {
    this.expressions = new ExpressionMask(run, out, (open) => this.block(open));
  }

  /** This and the methods below return the token after those that they masked. */
  block(open: number): number {
    const { run, out } = this;
    const close = run.partner(open);
    /** The `if`s that an `else` could belong to, and the same outside each open arm. */
    let ifs = 0;
    const outerIfs: number[] = [];
    for (let at = out.add("{", open, open + 1); at < close;) {
      const { kind, text } = run.at(at);
      if (kind === "if" || kind === "else" || kind === "endif") {
        if (kind === "if") outerIfs.push(ifs);
        else if (outerIfs.length > 0) this.closeBraces(at, kind === "endif" ? at + 1 : at);
        if (kind !== "endif" && outerIfs.length > 0) this.arm(at);
        ifs = kind === "endif" ? (outerIfs.pop() ?? 0) : 0;
        at++;
      } else if (text === "else" && ifs === 0) {
        // Its `if` is in an unknown macro. The grammar would take it for a name.
        at++;
      } else {
        ifs += Number(text === "if") - Number(text === "else");
        at = this.next(at, close);
      }
      if ((out.last === ";" || out.last === "}") && !CONTINUES.has(run.text(at))) ifs = 0;
    }
    outerIfs.forEach(() => this.closeBraces(close, close));
    return this.closeBraces(close, close + 1);
  }

  private closeBraces(start: number, end: number): number {
    if (!/^[;{}]$/.test(this.out.last)) this.out.insert(";", start);
    return this.out.add("}", start, end);
  }

  private arm(at: number): void {
    const { kind, test } = this.run.at(at);
    if (kind === "else") this.out.insert("else", at);
    if (test) this.standIn("if ( 0 )", at, at + 1);
    this.out.insert("{", at + 1);
  }

  /** Symbols that all stand for the same tokens. */
  private standIn(symbols: string, start: number, end: number): number {
    for (const symbol of symbols.split(" ")) this.out.add(symbol, start, end);
    return end;
  }

  /** A keyword with its parentheses, a label, or all up to a semicolon. */
  private next(at: number, end: number): number {
    const { run, out } = this;
    const { kind, text } = run.at(at);
    const following = run.text(at + 1);
    if (kind === "omp") return this.standIn(STANDALONE_OMP.test(text) ? "while ( 0 ) ;" : "while ( 0 )", at, at + 1);
    switch (text) {
      case "{":
        return this.block(at);
      case ";":
      case "else":
      case "do":
        return out.add(text, at, at + 1);
      case "if":
      case "for":
      case "while":
      case "switch":
        return this.head(at, following === "constexpr" ? at + 2 : at + 1);
      case "case":
      case "default":
        return this.label(at, end);
      case "break":
      case "continue":
        return this.semicolon(out.add(text, at, at + 1));
      case "goto":
        return this.semicolon(this.standIn("goto x", at, this.stop(at + 1, end)));
      case "return":
      case "co_return":
      case "throw":
        if (text === "throw" && following === "=") break;
        return this.simple(out.add(text === "throw" ? text : "return", at, at + 1), end, ["return", ";"]);
      case "try":
      case "__try":
        if (following !== "{") break;
        return out.add("try", at, at + 1);
      case "catch":
      case "__except":
        if (following !== "(" || out.last !== "}") break;
        return this.standIn("catch ( )", at, run.after(at + 1));
      case "__finally":
        return this.standIn("catch ( ) { }", at, at + 1);
      case "using":
      case "namespace":
      case "static_assert":
      case "_Static_assert":
        if (text.endsWith("assert") || startsName(run, at + 1)) return this.compileTime(at, this.stop(at, end));
    }
    if (text === "[" && following === "[") return run.after(at);
    if (kind === "word" && following === ":") return this.standIn("x : ;", at, at + 2);
    return this.unknownMacro(at, end) ?? this.simple(at, end, STATEMENT);
  }

  private head(at: number, open: number): number {
    const { run, out } = this;
    const keyword = run.text(at);
    const [start, close] = run.text(open) === "(" ? [open + 1, run.partner(open)] : [open, open];
    let after = close > open ? close + 1 : open;
    // The grammar wants braces after `switch`.
    const bare = keyword === "switch" && run.text(after) !== "{";
    out.add(bare ? "while" : keyword, at, open);
    out.add("(", open, start);
    const from = out.all.length;
    for (let part = start; part < close;) {
      const stop = run.find(";", part, close);
      const initialises = part === start && (keyword === "for" || stop < close);
      part = this.expressions.stretch(part, stop, initialises ? "statement" : stop === close ? "condition" : "value");
      if (part < close) part = out.add(";", part, part + 1);
    }
    const mended = !out.confine(from, [`${keyword} (`, ") { }"], start, close);
    if (mended && keyword === "for") out.insert("; ;", close);
    out.add(")", close, after);
    while (bare && /^(?:case|default)$/.test(run.text(after))) after = this.colon(after, run.length) + 1;
    return after;
  }

  private label(at: number, end: number): number {
    const { run, out } = this;
    const colon = this.colon(at, end);
    out.add(run.text(at), at, at + 1);
    if (run.text(at) === "case") this.expressions.confined(at + 1, colon, VALUE);
    return out.add(":", colon, Math.min(colon + 1, end));
  }

  private colon(start: number, end: number): number {
    let at = start;
    while (at < end && !/^[:;}]$/.test(this.run.text(at))) at = this.run.after(at);
    return this.run.text(at) === "}" ? at - 1 : at;
  }

  /** Of these statements only an alias matters. */
  private compileTime(at: number, stop: number): number {
    if (this.run.text(at) === "using" && this.run.text(at + 2) === "=") this.standIn("using x = int", at, stop);
    return this.semicolon(stop);
  }

  /** `MACRO` or `MACRO(…)` with no semicolon, whose definition is not in the workspace. */
  private unknownMacro(start: number, end: number): number | undefined {
    const { run, out } = this;
    const name = run.text(start);
    const called = run.text(start + 1) === "(";
    const stop = called ? run.after(start + 1) : start + 1;
    const next = run.at(stop);
    const opensBlock = next.text === "{" && stop < end;
    if (!run.isWord(start) || (!opensBlock && !(next.kind === "word" && next.startsLine))) return undefined;
    if (called ? NOT_MACROS.has(name) : !isMacroLike(name)) return undefined;
    const loops = opensBlock && /for|each|loop|while/i.test(name);
    if (loops) out.insert("while (", start);
    this.expressions.confined(start, stop, VALUE);
    return out.add(loops ? ")" : ";", stop, stop);
  }

  private simple(start: number, end: number, frame: Frame): number {
    const stop = this.stop(start, end);
    if (stop > start) this.expressions.confined(start, stop, frame, frame === STATEMENT ? "statement" : "value");
    return this.semicolon(stop);
  }

  /** Where the semicolon is. If it is missing, the next keyword ends the statement. */
  private stop(start: number, end: number): number {
    const { run } = this;
    let at = start;
    for (let token; at < end && (token = run.at(at)).text !== ";"; at = run.after(at)) {
      if (token.kind === "word" ? STATEMENT_KEYWORDS.has(token.text) : MARKERS.has(token.kind)) break;
    }
    return Math.min(at, end);
  }

  private semicolon(at: number): number {
    return this.out.add(";", at, this.run.text(at) === ";" ? at + 1 : at);
  }
}
