/**
 * Masks expressions and declarations so that tree-sitter-cpp reads them in only one way. A name with its qualifiers and
 * template arguments is `x`, or `this` where the grammar might take it for a type; a type is `int`, a literal is `0`,
 * and the brackets of a launch are parentheses. So CUDA's words, unknown macros and C's use of C++ keywords do no harm.
 */
import { castType, deletes, isTemplateAt, opensDeclarator, startsType } from "./ambiguities";
import { readClassHead } from "./heads";
import { ASSEMBLY, ATTRIBUTES, BUILTIN_TYPES, CLASS_KEYS, SPECIFIERS, TYPE_OF, UNEVALUATED } from "./keywords";
import { type QualifiedName, readName, startsName } from "./names";
import { type Frame, type Pieces, VALUE } from "./pieces";
import type { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

export const SPELLED_OUT = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", xor: "^", bitand: "&", bitor: "|", compl: "~", not_eq: "!=" }),
);
/** No token of the grammar, so the text around it is read as separate operands. */
const BREAK = "@";
/** Each stand-in binds as tightly as the operator, or nearly, and can be nothing else. */
const STAND_INS = new Map(Object.entries({ "<": "<=", ">": ">=", ".*": "/", "->*": "/", "#": BREAK, "##": BREAK }));
const IGNORED = wordSet("__extension__ co_yield throw __real__ __imag__");
const TYPE_WORDS = new Set([...BUILTIN_TYPES, ...SPECIFIERS, ...CLASS_KEYS, "const", "enum", "typename"]);
const ENDS_VALUE = wordSet(") , ( [ * & && ...");
const OPERAND: Frame = ["(", ") ;"];
const ITEM: Frame = ["return {", "} ;"];
const CAPTURE: Frame = ["[", "] { } ;"];

/** Where a stretch stands. A condition declares only with an initialiser, and a value never does. */
type Position = "statement" | "condition" | "value";

export class ExpressionMask {
  private afterOperand = false;

  constructor(
    private readonly run: Run,
    private readonly out: Pieces,
    private readonly block: (open: number) => number,
  ) {}

  confined(start: number, end: number, frame: Frame, position: Position = "value"): void {
    const from = this.out.all.length;
    this.stretch(start, end, position);
    this.out.confine(from, frame, start, end);
  }

  /** This and the methods below return the token after those that they masked. */
  stretch(start: number, end: number, position: Position): number {
    this.afterOperand = false;
    const declares = position === "statement" || (position === "condition" && this.isInitialised(start, end));
    let at = declares && start < end ? this.declaration(start, end) : start;
    while (at < end) at = this.piece(at, end);
    return end;
  }

  private isInitialised(start: number, end: number): boolean {
    return ["=", "{", ":"].some((text) => this.run.find(text, start, end) < this.run.find("?", start, end));
  }

  /** Brackets and the items between them. */
  group(open: number, frame: Frame = this.run.text(open) === "{" ? ITEM : VALUE): number {
    const { run } = this;
    const close = run.partner(open);
    this.items(this.out.add(run.text(open), open, open + 1), close, frame);
    return this.operand(run.text(close), close, close + 1);
  }

  private items(start: number, end: number, frame: Frame): void {
    const { run, out } = this;
    for (const [from, to] of run.split(start, end)) {
      if (from > start) out.add(",", from - 1, from);
      // The grammar takes `(a = b, c)` for the start of a fold.
      const wrapped = frame === OPERAND && (from > start || to < end) && run.text(from) !== "...";
      if (wrapped) out.insert("(", from);
      // The grammar knows only the capture `a = b`, and not `a{b}` or `a(b)`.
      const init = frame === CAPTURE ? from + (run.text(from) === "&" ? 2 : 1) : to;
      const isDirect = init + 2 < to && /^[({]$/.test(run.text(init));
      this.confined(from, isDirect ? init : to, frame);
      if (isDirect) this.confined(this.operator("=", init), to - 1, VALUE);
      if (wrapped) out.insert(")", to);
    }
  }

  private operand(symbol: string, start: number, end: number, name?: QualifiedName): number {
    this.afterOperand = true;
    return this.out.add(symbol, start, end, name);
  }

  private operator(symbol: string, start: number, end: number = start + 1): number {
    this.afterOperand = false;
    return this.out.add(symbol, start, end);
  }

  private piece(at: number, end: number): number {
    const { run, afterOperand } = this;
    const { text, kind } = run.at(at);
    const next = at + 1 < end ? run.text(at + 1) : "";
    if (kind === "word") return this.keyword(at, end, next) ?? this.name(at, end);
    if (kind === "string") return this.strings(at, end);
    if (kind !== "punct") return /^(?:if|else|endif|omp)$/.test(kind) ? at + 1 : this.operand("0", at, at + 1);
    switch (text) {
      case "(":
        return afterOperand || this.out.last === "new" ? this.group(at) : this.parentheses(at, end);
      case "[":
        if (next === "[") return run.after(at);
        return afterOperand ? this.group(at) : this.lambda(at, end);
      case "{":
        if (run.find(";", at + 1, run.partner(at)) === run.partner(at)) return this.group(at);
        // An unknown macro takes the block as its argument, or makes a lambda of it.
        if (afterOperand) this.out.insert(BREAK, at);
        return this.body(at);
      case ".":
      case "->":
        if (!run.isWord(at + 1) && next !== "~") break;
        return this.member(at, end);
      case "::":
        if (next === "new" || next === "delete") return at + 1;
        return run.isWord(at + 1) ? this.name(at, end) : this.operator(BREAK, at);
      case "<<":
        return this.launch(at, end) ?? this.operator(text, at);
      case ">":
        return run.isShift(at) ? this.operator(">>", at, at + 2) : this.operator(">=", at);
      case "*":
      case "&":
        // A type among the arguments of an unknown macro.
        if (afterOperand && (next === "" || (next === "*" && at + 2 === end))) return end;
        break;
      case "++":
      case "--":
      case "...":
        return this.out.add(text, at, at + 1);
    }
    return this.operator(STAND_INS.get(text) ?? text, at);
  }

  /** Undefined where the word is a name, as most of these may be in C. */
  private keyword(at: number, end: number, next: string): number | undefined {
    const { run, afterOperand } = this;
    const text = run.text(at);
    if (next === "") return undefined;
    const spelled = SPELLED_OUT.get(text);
    if (spelled && afterOperand !== /^[!~]$/.test(spelled)) return this.operator(spelled, at);
    if (run.at(at + 1).kind === "string" && isMacroLike(text)) return this.strings(at, end);
    if (afterOperand || next === "=") return undefined;
    if (IGNORED.has(text)) return at + 1;
    if (text === "co_await") return this.operator(text, at);
    if (text === "delete" && deletes(run, at)) return this.operator(text, at, next === "[" ? at + 3 : at + 1);
    if (text === "new") return this.creation(at, end);
    if (ASSEMBLY.has(text)) return this.assembly(at, end);
    if (!UNEVALUATED.has(text)) return undefined;
    const open = next === "..." ? at + 2 : at + 1;
    return run.text(open) === "(" ? this.operand("0", at, run.after(open)) : this.operator("sizeof", at);
  }

  private nameAt(at: number, end: number): QualifiedName {
    const { run } = this;
    const isCast = run.text(at).endsWith("_cast");
    return readName(run, at, end, (open, close) => isCast || isTemplateAt(run, open, close, end));
  }

  private member(at: number, end: number): number {
    const designates = !this.afterOperand;
    const name = this.nameAt(this.operator(this.run.text(at), at), end);
    this.operand("x", at + 1, name.end, name);
    return designates && this.run.text(name.end) === "{" ? this.operator("=", name.end, name.end) : name.end;
  }

  /** Words in a row are one operand, which is the last name among them: the others are attributes or its type. */
  private name(start: number, end: number): number {
    const { run } = this;
    const { stop, names, name } = this.words(start, end, false);
    if (names === 0 && (!name || (run.text(stop) === "*" && this.out.last === "*"))) return stop;
    const isValue = this.out.last === "(" && ENDS_VALUE.has(run.text(stop));
    return this.operand(isValue || name?.name === "this" ? "this" : "x", start, stop, name);
  }

  /** `names` counts those that may be a type or a variable, with all the built-in words of a type as one. */
  private words(start: number, end: number, inType: boolean): { stop: number; names: number; name?: QualifiedName } {
    const { run } = this;
    let name: QualifiedName | undefined;
    let [at, names, builtin] = [start, 0, 0];
    while (at < end && startsName(run, at)) {
      const { text, startsLine } = run.at(at);
      if (at > start && (SPELLED_OUT.has(text) || (startsLine && !inType && names > 0))) break;
      const after = run.text(at + 1) === "(" ? run.after(at + 1) : at;
      // `ALIGN(16) T x`, `T ALIGN(16) x`, `T x ALIGN(16) = 0`
      const decorates =
        after > at &&
        (run.isWord(after)
          ? names + builtin > 0 || startsType(run, after)
          : names + builtin > 1 && run.text(after) === "=");
      if (after > at && (TYPE_OF.has(text) || text === "_Atomic")) {
        at = run.text(after) === "::" ? readName(run, after, end).end : after;
        builtin = 1;
      } else if (after > at && (ATTRIBUTES.has(text) || (inType && decorates && isMacroLike(text)))) at = after;
      else {
        // `static ::a::T x`
        const limit = TYPE_WORDS.has(text) ? at + 1 : end;
        name = inType ? readName(run, at, limit) : this.nameAt(at, limit);
        at = name.end;
        if (BUILTIN_TYPES.has(text)) builtin = 1;
        else if (!TYPE_WORDS.has(text)) names++;
      }
    }
    return { stop: at, names: names + builtin, name };
  }

  /** The words that a statement or a condition starts with. */
  private declaration(start: number, end: number): number {
    const { run, out } = this;
    const first = run.text(start);
    if (!startsName(run, start) || (first === "::" && /^(?:new|delete)$/.test(run.text(start + 1)))) return start;
    const operator = this.keyword(start, end, start + 1 < end ? run.text(start + 1) : "");
    if (operator !== undefined) return operator;
    const { stop, names, name } = this.words(start, end, true);
    if (names === 0 && !name) return stop;
    const braces = TYPE_WORDS.has(first) ? run.find("{", start, end) : end;
    if (braces < end && readClassHead(run, start, braces)) return out.add("int", start, run.after(braces));
    const next = stop < end ? run.text(stop) : "";
    const pointer = next === "*" || next === "&" || next === "&&";
    const typed = name?.start !== start || name.end < stop || BUILTIN_TYPES.has(first);
    if (
      next === "(" &&
      names < 2 &&
      /^[([]$/.test(run.text(run.after(stop))) &&
      (typed || opensDeclarator(run, stop))
    ) {
      out.add("int", start, stop);
      return this.operand("x", stop, run.after(run.after(stop)));
    }
    // The grammar takes `T* p(…)` for a function, whatever its arguments are.
    let declared = stop;
    while (pointer && /^(?:[*&]|const)$/.test(run.text(declared))) declared++;
    if (declared > stop && run.isWord(declared) && run.text(declared + 1) === "(" && run.after(declared + 1) === end)
      return out.add("int", start, declared);
    if (typed && (pointer || (next === "[" && names < 2))) return out.add("int", start, stop);
    if (names > 1 || (typed && name && name.start > start && next !== "(" && next !== "{")) {
      out.add("int", start, name?.start ?? stop);
      return this.operand("x", name?.start ?? stop, stop, name);
    }
    // `done && report(x)`
    const isValue =
      next === "&&" ? run.text(stop + 2) !== "=" && run.text(stop + 2) !== ":" : next === "(" || next === "[";
    return this.operand(isValue ? "this" : "x", start, stop, name);
  }

  /** Adjacent literals, and unknown macros such as `PRIu64` between them. */
  private strings(start: number, end: number): number {
    const { run } = this;
    let at = start;
    while (at < end && (run.at(at).kind === "string" || (run.isWord(at) && !SPELLED_OUT.has(run.text(at)))))
      at = run.isWord(at) && run.text(at + 1) === "(" ? run.after(at + 1) : at + 1;
    return this.operand("0", start, at);
  }

  private parentheses(open: number, end: number): number {
    const { run, out } = this;
    const close = run.partner(open);
    const type = castType(run, open, end);
    const holdsBlock = run.text(open + 1) === "{" && run.partner(open + 1) === close - 1;
    if (!type && !holdsBlock) return this.group(open, OPERAND);
    out.add("(", open, open + 1);
    if (!type) return this.operand(")", this.block(open + 1), close + 1);
    out.add("int", open + 1, close, undefined, type);
    return this.operator(")", close);
  }

  private body(open: number): number {
    const after = this.block(open);
    this.afterOperand = true;
    return after;
  }

  /** What stands between the captures and the body is read as a function's head is. Other brackets designate or bind. */
  private lambda(open: number, end: number): number {
    const { run } = this;
    const body = /^[=:.]$/.test(run.text(run.after(open))) ? end : run.find("{", open, end);
    if (body === end || this.out.last === "int") return this.group(open);
    this.group(open, CAPTURE);
    return this.body(body);
  }

  private launch(open: number, end: number): number | undefined {
    const { run } = this;
    const close = run.launchEnd(open, end);
    if (close < 0) return undefined;
    this.items(this.out.add("(", open, open + 2), close, VALUE);
    return this.operand(")", close, close + 3);
  }

  private creation(at: number, end: number): number | undefined {
    const { run } = this;
    const type = run.text(at + 1) === "(" ? run.after(at + 1) : at + 1;
    if (type >= end || !startsName(run, type)) return undefined;
    this.operator("new", at);
    if (type > at + 1) this.group(at + 1);
    let stop = type;
    while (stop < end && (startsName(run, stop) || /^[*[]$/.test(run.text(stop)))) {
      stop = startsName(run, stop) ? readName(run, stop, end).end : run.after(stop);
      if (TYPE_OF.has(run.text(stop - 1))) stop = run.after(stop);
    }
    return this.operand("int", type, stop);
  }

  /** A call of the operands, which stand in parentheses after their constraints. */
  private assembly(start: number, end: number): number {
    const { run, out } = this;
    const open = run.find("(", start, end);
    const close = open < end ? run.partner(open) : end;
    out.add("this", start, start + 1);
    out.insert("(", open);
    for (let at = open + 1; at < close; at = run.after(at)) {
      if (run.text(at) !== "(") continue;
      if (out.last !== "(") out.insert(",", at);
      this.group(at);
    }
    return this.operand(")", close, Math.min(close + 1, end));
  }
}
