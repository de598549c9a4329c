/** Cuts a function's tokens into statements, so that a broken one costs only itself. */
import type { Block, Expr, Stmt, Switch } from "../facts/code";
import { DepthGauge, Expressions } from "./expressions";
import { STATEMENT_KEYWORDS } from "./keywords";
import { Locals } from "./locals";
import type { Part } from "./names";
import type { CppParser } from "./parser";
import { ompParts } from "./pragmas";
import type { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

const ASM = wordSet("asm __asm__ __asm");
const COMPILE_TIME = wordSet("static_assert _Static_assert");
const MARKERS = wordSet("if else endif omp");
const STANDALONE_OMP =
  /^(?:barrier|taskwait|taskyield|flush|cancel|threadprivate|declare|target (?:update|enter|exit))/;

export class Statements {
  readonly expressions: Expressions;
  private readonly locals: Locals;
  private readonly gauge = new DepthGauge();
  /** The next token, and the end of the braces around it. */
  private at = 0;
  private end = 0;

  constructor(
    private readonly run: Run,
    parser: CppParser,
  ) {
    this.expressions = new Expressions(run, parser, this.gauge, (open) => this.block(open));
    this.locals = new Locals(run, this.expressions);
  }

  block(open: number): Block {
    const close = this.run.partner(open);
    return {
      kind: "block",
      body: this.within(open + 1, close, () => this.sequence(() => false)),
      scoped: true,
      at: this.run.span(open, close + 1),
    };
  }

  /** A function's body and the handlers of its function-try-block. */
  guardedBlock(open: number): Stmt {
    return this.within(open, this.run.length, () => this.try(open));
  }

  private within<T>(start: number, end: number, read: () => T): T {
    const outer = [this.at, this.end] as const;
    [this.at, this.end] = [start, end];
    const result = read();
    [this.at, this.end] = outer;
    return result;
  }

  private sequence(stops: () => boolean): Stmt[] {
    const body: Stmt[] = [];
    while (this.at < this.end && !stops()) {
      const start = this.at;
      const statement = this.statement();
      if (statement.kind !== "block" || statement.scoped || statement.body.length > 0) body.push(statement);
      if (this.at === start) this.at++;
    }
    return body;
  }

  private group(body: readonly Stmt[], start: number, scoped: boolean = false): Block {
    return { kind: "block", body, scoped, at: this.run.span(start, this.at) };
  }

  private take(text: string): boolean {
    const found = this.at < this.end && this.run.text(this.at) === text;
    if (found) this.at++;
    return found;
  }

  /** The inside of the parentheses that come next; empty if they are missing. */
  private parentheses(): Part {
    const open = this.at;
    if (open >= this.end || this.run.text(open) !== "(") return [open, open];
    this.at = this.run.after(open);
    return [open + 1, this.at - 1];
  }

  private statement(): Stmt {
    const outer = this.gauge.enter();
    const statement = this.at < this.end ? this.anyStatement(this.at) : this.group([], this.at);
    this.gauge.leave(outer, 1);
    return statement;
  }

  private anyStatement(start: number): Stmt {
    const { run } = this;
    const token = run.at(start);
    const next = run.text(start + 1);
    if (token.kind === "if") return this.conditional();
    if (token.kind === "else" || token.kind === "endif") return this.group([], start);
    this.at = run.after(start);
    if (token.kind === "omp") {
      const body = STANDALONE_OMP.test(token.text) ? this.group([], start) : this.statement();
      return { kind: "omp", ...ompParts(token.text), body, at: run.span(start, this.at) };
    }
    if (token.text === "{") return this.block(start);
    if (token.text === ";") return this.group([], start);
    if (token.text === "[" && next === "[") return this.statement();
    if (token.kind !== "word") return this.simple(start);
    switch (token.text) {
      case "if":
        return this.if(start);
      case "for":
        return this.for(start);
      case "while":
      case "do":
        return this.while(start);
      case "switch":
        return this.switch(start);
      case "break":
      case "continue":
        this.take(";");
        return { kind: token.text, at: run.span(start, this.at) };
      case "goto":
        this.rest(start + 1);
        return { kind: "goto", label: next, at: run.span(start, this.at) };
      case "return":
      case "co_return":
      case "throw":
        return next === "=" ? this.simple(start) : this.exit(start);
      case "case":
      case "default":
      case "else":
        // Out of place, or a label inside a nested block.
        if (token.text !== "else") this.label(start);
        return this.group([], start);
      default:
        if (next === "{" && /^(?:__)?try$/.test(token.text)) return this.try(start);
        if (next !== ":") return this.unknownMacro(start) ?? this.simple(start);
        this.at++;
        return { kind: "label", label: token.text, at: run.span(start, this.at) };
    }
  }

  /** The arms of an `#if`, or the definitions of a macro. */
  private conditional(): Stmt {
    const { run } = this;
    const start = this.at++;
    const { test } = run.at(start);
    const atMarker = (): boolean => run.at(this.at).kind === "else" || run.at(this.at).kind === "endif";
    const outer = this.gauge.enter();
    const then = this.group(this.sequence(atMarker), start + 1);
    const marker = this.at < this.end ? run.at(this.at).kind : undefined;
    if (marker === "endif") this.at++;
    const otherwise = marker === "else" ? this.conditional() : undefined;
    this.gauge.leave(outer, 2);
    return test ? { kind: "if", test, then, ...(otherwise && { otherwise }), at: run.span(start, this.at) } : then;
  }

  /** Reads the head of an `if`, `while` or `switch`. What it declares or does first goes into `before`. */
  private condition(before: Stmt[]): Expr {
    const { run } = this;
    const [open, end] = this.parentheses();
    const semicolon = run.find(";", open, end);
    if (semicolon < end) before.push(this.declarationOrExpression(open, semicolon, semicolon + 1));
    const start = semicolon < end ? semicolon + 1 : open;
    const initialised = Math.min(run.find("=", start, end), run.find("{", start, end)) < end;
    const declaration = initialised ? this.locals.declaration(start, end, [start, end]) : undefined;
    const variable = declaration?.kind === "declare" ? declaration.variables[0] : undefined;
    if (!declaration || !variable) return this.expressions.expression(start, end);
    before.push(declaration);
    return { kind: "name", name: variable.name, scope: [], args: [], scopeArgs: [], at: variable.nameAt };
  }

  private hoisted(before: readonly Stmt[], statement: Stmt, start: number): Stmt {
    return before.length > 0 ? this.group([...before, statement], start, true) : statement;
  }

  private if(start: number): Stmt {
    this.take("constexpr");
    const before: Stmt[] = [];
    const test = this.condition(before);
    const then = this.statement();
    const otherwise = this.take("else") ? this.statement() : undefined;
    return this.hoisted(
      before,
      { kind: "if", test, then, ...(otherwise && { otherwise }), at: this.run.span(start, this.at) },
      start,
    );
  }

  private while(start: number): Stmt {
    const testFirst = this.run.text(start) === "while";
    const before: Stmt[] = [];
    const early = testFirst ? undefined : this.statement();
    const test = testFirst || this.take("while") ? this.condition(before) : undefined;
    const body = early ?? this.statement();
    if (!testFirst) this.take(";");
    return this.hoisted(before, { kind: "loop", test, testFirst, body, at: this.run.span(start, this.at) }, start);
  }

  private for(start: number): Stmt {
    const { run, expressions } = this;
    const [open, end] = this.parentheses();
    const first = run.find(";", open, end);
    const second = run.find(";", first + 1, end);
    const init = first > open && first < end ? this.declarationOrExpression(open, first, first + 1) : undefined;
    const from = first < end ? first + 1 : open;
    const colon = second === end ? run.find(":", from, end) : end;
    const variable = colon < end ? this.locals.declarators(from, colon, [from, colon])?.at(-1) : undefined;
    const each = variable && { variable, range: expressions.expression(colon + 1, end) };
    const test = !each && from < second ? expressions.expression(from, second) : undefined;
    const step = second + 1 < end ? expressions.expression(second + 1, end) : undefined;
    const body = this.statement();
    return { kind: "loop", init, test, step, each, testFirst: true, body, at: run.span(start, this.at) };
  }

  private switch(start: number): Stmt {
    const { run } = this;
    const before: Stmt[] = [];
    const value = this.condition(before);
    const open = this.at;
    const braced = open < this.end && run.text(open) === "{";
    const atLabel = (): boolean => run.text(this.at) === "case" || run.text(this.at) === "default";
    const cases: Switch["cases"][number][] = [];
    const readCase = (): void => {
      const label = this.label(this.at);
      const from = this.at;
      const body = this.group(braced ? this.sequence(atLabel) : [this.statement()], from);
      cases.push(label ? { label, body } : { body });
    };
    if (braced) {
      this.at = run.after(open);
      this.within(open + 1, this.at - 1, () => {
        for (const statement of this.sequence(atLabel)) if (statement.kind === "declare") before.push(statement);
        while (this.at < this.end) readCase();
      });
    } else if (this.at < this.end && atLabel()) readCase();
    return this.hoisted(before, { kind: "switch", value, cases, at: run.span(start, this.at) }, start);
  }

  private label(start: number): Expr | undefined {
    const { run } = this;
    let colon = start + 1;
    while (colon < this.end && run.text(colon) !== ":" && run.text(colon) !== ";") colon = run.after(colon);
    this.at = Math.min(colon + 1, this.end);
    return run.text(start) === "case" ? this.expressions.expression(start + 1, colon) : undefined;
  }

  private try(start: number): Stmt {
    const body = this.statement();
    const handlers: Stmt[] = [];
    while (this.take("catch") || this.take("__except")) {
      this.parentheses();
      handlers.push(this.statement());
    }
    return { kind: "try", body, handlers, at: this.run.span(start, this.at) };
  }

  private exit(start: number): Stmt {
    const end = this.rest(start + 1);
    const value = end > start + 1 ? this.expressions.expression(start + 1, end) : undefined;
    const at = this.run.span(start, this.at);
    if (this.run.text(start) !== "throw") return value ? { kind: "return", value, at } : { kind: "return", at };
    return value
      ? this.group(
          [
            { kind: "expr", expr: value, at },
            { kind: "throw", at },
          ],
          start,
        )
      : { kind: "throw", at };
  }

  /** `MACRO` or `MACRO(…)` with no semicolon, whose definition is not in the workspace. */
  private unknownMacro(start: number): Stmt | undefined {
    const { run } = this;
    const name = run.text(start);
    const called = run.text(start + 1) === "(";
    const end = called ? run.after(start + 1) : start + 1;
    const next = run.at(end);
    const opensBlock = next.text === "{" && end < this.end;
    if (!opensBlock && !(next.kind === "word" && next.startsLine)) return undefined;
    if (called ? ASM.has(name) || /^(?:__attribute__|alignas|decltype)$/.test(name) : !isMacroLike(name))
      return undefined;
    const expr = this.expressions.expression(start, (this.at = end));
    if (opensBlock && /for|each|loop|while/i.test(name)) {
      return { kind: "loop", test: expr, testFirst: true, body: this.statement(), at: run.span(start, this.at) };
    }
    return { kind: "expr", expr, at: run.span(start, end) };
  }

  /** Moves past the semicolon, and returns where it is. If it is missing, the next keyword ends the statement. */
  private rest(start: number): number {
    const { run } = this;
    let end = start;
    for (let token; end < this.end && (token = run.at(end)).text !== ";"; end = run.after(end)) {
      if (token.kind === "word" ? STATEMENT_KEYWORDS.has(token.text) : MARKERS.has(token.kind)) break;
    }
    this.at = end = Math.min(end, this.end);
    this.take(";");
    return end;
  }

  private simple(start: number): Stmt {
    const { run } = this;
    const end = this.rest(start);
    if (end === start || COMPILE_TIME.has(run.text(start))) return this.group([], start);
    if (!ASM.has(run.text(start))) return this.declarationOrExpression(start, end, this.at);
    // The operands of inline assembly stand in parentheses after their constraints.
    const open = run.find("(", start, end);
    const parts: Expr[] = [];
    for (let at = open + 1; open < end && at < run.partner(open); at = run.after(at)) {
      if (run.text(at) === "(") parts.push(this.expressions.expression(at + 1, run.partner(at)));
    }
    return { kind: "expr", expr: { kind: "unknown", parts, at: run.span(start, end) }, at: run.span(start, this.at) };
  }

  private declarationOrExpression(start: number, end: number, after: number): Stmt {
    const declaration = this.locals.declaration(start, end, [start, after]);
    return (
      declaration ?? { kind: "expr", expr: this.expressions.expression(start, end), at: this.run.span(start, after) }
    );
  }
}
