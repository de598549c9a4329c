/** Reads the operands of an expression: names, literals, lists, lambdas and whatever else holds a type. */
import type { Block, Expr, List, Local, Name, Type } from "../facts/code";
import { NO_TYPE, readDeclarator, readParameters, readType, readTypes, withInit } from "./declarator";
import { BUILTIN_TYPES, CLASS_KEYS, TYPE_OF } from "./keywords";
import { numberValue, stringValue } from "./lexer";
import { NO_SCOPE, type QualifiedName, readName, startsName } from "./names";
import type { Run } from "./run";
import { isMacroLike, wordSet } from "./token";

export interface Operand {
  readonly expr: Expr;
  readonly end: number;
}

/** Reads what an operand has inside it. */
export interface CodeReader {
  expression(start: number, end: number): Expr;
  block(open: number): Block;
}

const CONSTANTS = new Map(Object.entries({ true: 1, false: 0, NULL: 0, nullptr: 0 }));
const NAMED_CASTS = wordSet("static_cast reinterpret_cast const_cast dynamic_cast");
const UNEVALUATED = wordSet("sizeof alignof _Alignof __alignof__ __alignof typeid noexcept offsetof");
const AFTER_TEMPLATE = wordSet("( { :: ) , ; ] } << ... ? : == != && || = .");
const ONLY_IN_TYPES = wordSet("const volatile enum typename");
const TYPE_NAME = /_t$|^CU[a-z]|^u?int\d*$|^u(?:char|short|long)$/;

/** Whether `<` and `>` in an expression enclose template arguments. */
export function isTemplateAt(run: Run, open: number, close: number, end: number): boolean {
  if (close + 1 < end && !AFTER_TEMPLATE.has(run.text(close + 1))) return false;
  if (run.text(close + 1) !== "(") return true;
  // `i < n && j > (m)`
  for (let at = open + 1; at < close; at = run.after(at)) {
    if (run.text(at) === "<" || run.text(at) === "::") return true;
    if (/^(?:&&|\|\|)$/.test(run.text(at)) && !/^[>,.]/.test(run.text(at + 1))) return false;
  }
  return true;
}

/** The type in the parentheses at `open`, if they are a cast. */
export function castType(run: Run, open: number, end: number): Type | undefined {
  const close = run.partner(open);
  const next = run.at(close + 1);
  if (close + 1 >= end || !startsName(run, open + 1)) return undefined;
  const operandFollows = next.kind !== "punct" ? !/^(?:and|or|xor)$/.test(next.text) : /^(?:[{!~]|::)$/.test(next.text);
  if (!operandFollows && !/^(?:[-+*&(]|\+\+|--)$/.test(next.text)) return undefined;
  const { name, type, parens, end: stopped } = readDeclarator(run, open + 1, close);
  if (name || parens >= 0 || stopped < close || type === NO_TYPE) return undefined;
  if (operandFollows) return type;
  if (type.array) return undefined;
  const first = run.text(open + 1);
  const isType = BUILTIN_TYPES.has(first) || ONLY_IN_TYPES.has(first) || CLASS_KEYS.has(first) || TYPE_OF.has(first);
  if (isType || type.pointers > 0 || type.reference || TYPE_NAME.test(type.name)) return type;
  if (next.text === "(") {
    // `(T)(x)` or `(f)(x)`: a call unless it has one argument and the name is spelled as types are.
    return run.split(close + 2, run.partner(close + 1)).length === 1 && /^[A-Z]|[a-z_][tT]ype$/.test(type.name)
      ? type
      : undefined;
  }
  // `(T)-1` or `(a) - 1`. Parentheses that a macro put around its argument hold a value.
  const wrapsArgument = run.at(open).macro !== undefined && run.at(open + 1).macro?.name !== run.at(open).macro?.name;
  const hugsOperand = !run.at(close + 2).spaced && run.text(close + 2) !== "(" && close + 2 < end;
  return hugsOperand && !wrapsArgument && (next.spaced || next.text === "&" || /^[A-Z]/.test(type.name))
    ? type
    : undefined;
}

export class Operands {
  /** A broken expression is masked more than once, and its operands should not be read again. */
  private readonly known = new Map<number, Operand>();

  constructor(
    private readonly run: Run,
    private readonly code: CodeReader,
  ) {}

  expression(start: number, end: number): Expr {
    return this.code.expression(start, end);
  }

  read(at: number, end: number): Operand {
    const known = this.known.get(at);
    if (known && known.end <= end) return known;
    const operand = this.readNew(at, end);
    if (operand.end > at + 1) this.known.set(at, operand);
    return operand;
  }

  /** In C, `delete` is an ordinary name. */
  deletes(at: number, end: number): boolean {
    const { run } = this;
    const next = run.text(at + 1);
    if (at + 1 >= end) return false;
    return (
      run.isWord(at + 1) || (next === "[" ? run.text(at + 2) === "]" : /^[*(]$/.test(next) && !/\.c$/i.test(run.file))
    );
  }

  /** The items between a brace or parenthesis and its partner. */
  list(open: number, type?: Type, start: number = open): List {
    const { run } = this;
    const items = run.split(open + 1, run.partner(open)).map(([from, end]) => {
      const first = run.text(from);
      if (run.isWord(from) && run.text(from + 1) === ":")
        return { field: first, value: this.expression(from + 2, end) };
      if (first !== "." && first !== "[") return { value: this.expression(from, end) };
      let after = from;
      while (after < end && (/^[.[]$/.test(run.text(after)) || run.text(after - 1) === ".")) after = run.after(after);
      const assigned = run.text(after) === "=";
      if (first === "[" && !assigned) return { value: this.expression(from, end) };
      const value = this.expression(after + Number(assigned), end);
      return run.isWord(after - 1) ? { field: run.text(after - 1), value } : { value };
    });
    return { kind: "list", ...(type && { type }), items, at: run.span(start, run.after(open)) };
  }

  parameters(open: number): Local[] {
    return readParameters(this.run, open).map(({ variable, fallback }) =>
      fallback ? withInit(variable, this.expression(...fallback)) : variable,
    );
  }

  private readNew(at: number, end: number): Operand {
    const { run } = this;
    const token = run.at(at);
    if (token.kind === "string" || (run.at(at + 1).kind === "string" && at + 1 < end && isMacroLike(token.text))) {
      return this.strings(at, end);
    }
    if (startsName(run, at)) return this.named(at, end);
    const after = run.after(at);
    if (token.text === "{") {
      // An unknown macro may take a block as its argument.
      if (run.find(";", at + 1, after - 1) === after - 1) return { expr: this.list(at), end: after };
      return { expr: { kind: "statements", body: this.code.block(at), at: run.span(at, after) }, end: after };
    }
    if (token.text === "[") return this.lambda(at, end);
    if (token.text === "(") return this.parenthesised(at, end);
    const span = run.span(at, after);
    const isNumber = token.kind === "number" || token.kind === "char";
    const expr: Expr = isNumber
      ? { kind: "literal", value: numberValue(token), at: span }
      : (token.test ?? { kind: "unknown", parts: [], at: span });
    return { expr, end: after };
  }

  /** Adjacent literals, and unknown macros such as `PRIu64` between them. */
  private strings(start: number, end: number): Operand {
    const { run } = this;
    let value = "";
    let at = start;
    for (; at < end && (run.at(at).kind === "string" || (run.isWord(at) && !/^(?:and|or)$/.test(run.text(at)))); at++) {
      if (!run.isWord(at)) value += stringValue(run.text(at));
      else if (run.text(at + 1) === "(") at = run.partner(at + 1);
    }
    return { expr: { kind: "literal", value, at: run.span(start, at) }, end: at };
  }

  private parenthesised(open: number, end: number): Operand {
    const { run } = this;
    const close = run.partner(open);
    if (close + 1 < end && run.text(close + 1) === "{") {
      return { expr: this.list(close + 1, readType(run, open + 1, close), open), end: run.after(close + 1) };
    }
    const isStatements = run.text(open + 1) === "{" && run.partner(open + 1) === close - 1;
    const expr: Expr = isStatements
      ? { kind: "statements", body: this.code.block(open + 1), at: run.span(open, close + 1) }
      : this.expression(open + 1, close);
    return { expr, end: close + 1 };
  }

  private named(at: number, end: number): Operand {
    const { run } = this;
    const text = run.text(at);
    const constant = CONSTANTS.get(text);
    if (constant !== undefined)
      return { expr: { kind: "literal", value: constant, at: run.span(at, at + 1) }, end: at + 1 };
    if ((UNEVALUATED.has(text) || TYPE_OF.has(text)) && at + 1 < end) return this.unevaluated(at, end);
    const created = text === "new" || (text === "::" && run.text(at + 1) === "new") ? this.created(at, end) : undefined;
    if (created) return created;
    const isCast = NAMED_CASTS.has(text);
    const name = readName(run, at, end, (open, close) => isCast || isTemplateAt(run, open, close, end));
    const next = name.end < end ? run.text(name.end) : "";
    const after = run.after(name.end);
    if (isCast && name.args && next === "(") {
      const [type, operand] = [readType(run, ...name.args), this.expression(name.end + 1, after - 1)];
      return { expr: { kind: "cast", type, operand, at: run.span(at, after) }, end: after };
    }
    if (next === "{") return { expr: this.list(name.end, readType(run, at, name.end), at), end: after };
    return { expr: this.name(name), end: name.end };
  }

  private name({ name, scope, args, scopeArgs, start, end }: QualifiedName): Name {
    const { run } = this;
    return {
      kind: "name",
      name,
      scope,
      args: readTypes(run, args),
      scopeArgs: readTypes(run, scopeArgs),
      at: run.span(start, end),
    };
  }

  private unevaluated(start: number, end: number): Operand {
    const { run } = this;
    let stop = start + 1;
    while (/^(?:\.\.\.|\*|&)$/.test(run.text(stop))) stop++;
    const bracketed = run.text(stop) === "(" && run.text(stop - 1) !== "*";
    stop = run.after(stop);
    while (!bracketed && stop < end && /^(?:[.[(]|->|::)$/.test(run.text(stop)))
      stop = run.after(stop) + Number(run.partner(stop) === stop);
    if (run.text(stop) === "::" && run.isWord(stop + 1)) stop = readName(run, stop, end).end;
    stop = Math.min(stop, end);
    const names: Name[] = [];
    for (let at = start + 1; at < stop; at++) {
      if (!run.isWord(at) || /^(?:\.|->)$/.test(run.text(at - 1))) continue;
      const name = readName(run, at, stop, () => false);
      names.push(this.name(name));
      at = name.end - 1;
    }
    if (TYPE_OF.has(run.text(start)) && stop < end && run.text(stop) === "{") {
      return { expr: this.list(stop, { ...NO_TYPE, name: "auto" }, start), end: run.after(stop) };
    }
    return { expr: { kind: "size", names, at: run.span(start, stop) }, end: stop };
  }

  /** Undefined where `new` is a name, as it may be in C. */
  private created(start: number, end: number): Operand | undefined {
    const { run } = this;
    let from = start + (run.text(start) === "::" ? 2 : 1);
    const open = from;
    if (run.text(open) === "(") from = run.after(open);
    if (from >= end || !startsName(run, from)) return undefined;
    const placed = from > open + 2 && run.text(from - 2) !== "nothrow" && run.split(open + 1, from - 1).length === 1;
    const place = placed ? this.expression(open + 1, from - 1) : undefined;
    let stop = from;
    while (stop < end && (startsName(run, stop) || run.text(stop) === "*" || run.text(stop) === "[")) {
      stop = startsName(run, stop) ? readName(run, stop, end).end : run.after(stop);
      if (TYPE_OF.has(run.text(stop - 1))) stop = run.after(stop);
    }
    const type = readType(run, from, stop);
    const hasArguments = stop < end && /^[({]$/.test(run.text(stop));
    const value: List = hasArguments
      ? this.list(stop, type, from)
      : { kind: "list", type, items: [], at: run.span(from, stop) };
    if (hasArguments) stop = run.after(stop);
    return { expr: { kind: "new", value, place, at: run.span(start, stop) }, end: stop };
  }

  private lambda(start: number, end: number): Operand {
    const { run } = this;
    const body = run.find("{", start, end);
    if (body === end) return { expr: this.list(start), end: run.after(start) };
    const captures = run.split(start + 1, run.partner(start)).flatMap(([from, to]): Local[] => {
      const equals = run.find("=", from, to);
      if (equals === to || !run.isWord(equals - 1)) return [];
      const type = { ...NO_TYPE, name: "auto", scope: NO_SCOPE, reference: run.text(from) === "&" };
      const [at, nameAt] = [run.span(from, to), run.span(equals - 1, equals)];
      return [{ name: run.text(equals - 1), type, specifiers: [], at, nameAt, init: this.expression(equals + 1, to) }];
    });
    let open = run.find("(", start, body);
    while (open < body && run.text(open - 1) === "__attribute__") open = run.find("(", run.after(open), body);
    const params = open < run.find("->", start, body) ? this.parameters(open) : [];
    const device = run.find("__device__", start, body) < body;
    const deviceOnly = device && run.find("__host__", start, body) === body;
    const stop = run.after(body);
    const at = run.span(start, stop);
    return {
      expr: { kind: "lambda", params, captures, device, deviceOnly, body: this.code.block(body), at },
      end: stop,
    };
  }
}
