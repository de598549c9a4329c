/** `#if` conditions: decided where the macros in them are known, and otherwise kept as a formula. */
import type { Expr } from "../facts/code";
import type { Arm } from "../facts/outline";
import type { Span } from "../facts/span";
import { MAX_NESTING } from "../limits";
import { lex, numberValue } from "./lexer";
import { type Token, spell } from "./token";

export type Formula =
  | string
  | { readonly op: "!"; readonly operand: Formula }
  | { readonly op: "&&" | "||"; readonly left: Formula; readonly right: Formula };
export type Condition = boolean | Formula;

/** A macro's replacement; true if it is set to something unknown, false if it is unset, undefined if unknown. */
export type Known = (name: string) => string | boolean | undefined;

type Operator = readonly [precedence: number, apply: (left: number, right: number) => number | boolean];

const OPERATORS = new Map<string, Operator>([
  ["||", [1, (a, b) => a !== 0 || b !== 0]],
  ["&&", [2, (a, b) => a !== 0 && b !== 0]],
  ["|", [3, (a, b) => a | b]],
  ["^", [4, (a, b) => a ^ b]],
  ["&", [5, (a, b) => a & b]],
  ["==", [6, (a, b) => a === b]],
  ["!=", [6, (a, b) => a !== b]],
  ["<", [7, (a, b) => a < b]],
  [">", [7, (a, b) => a > b]],
  ["<=", [7, (a, b) => a <= b]],
  [">=", [7, (a, b) => a >= b]],
  ["<<", [8, (a, b) => a * 2 ** b]],
  [">>", [8, (a, b) => Math.floor(a / 2 ** b)]],
  ["+", [9, (a, b) => a + b]],
  ["-", [9, (a, b) => a - b]],
  ["*", [10, (a, b) => a * b]],
  ["/", [10, (a, b) => Math.trunc(a / b)]],
  ["%", [10, (a, b) => a % b]],
]);

/** The value of a constant integer expression, if every name in it has one. */
export function evaluate(tokens: readonly Token[], valueOf: (name: string) => number | undefined): number | undefined {
  if (tokens.length > MAX_NESTING) return undefined;
  let at = 0;
  const operand = (): number => {
    const token = tokens[at++];
    if (!token) return NaN;
    if (token.kind === "number" || token.kind === "char") return numberValue(token);
    if (token.kind === "word")
      return token.text === "true" ? 1 : token.text === "false" ? 0 : (valueOf(token.text) ?? NaN);
    const value = token.text === "(" ? choice() : operand();
    if (Number.isNaN(value)) return NaN;
    if (token.text === "(") return tokens[at++]?.text === ")" ? value : NaN;
    return { "-": -value, "+": value, "~": ~value, "!": Number(value === 0) }[token.text] ?? NaN;
  };
  const binary = (minimum: number): number => {
    let left = operand();
    for (let op; (op = OPERATORS.get(tokens[at]?.text ?? "")) && op[0] >= minimum;) {
      at++;
      const right = binary(op[0] + 1);
      left = Number.isNaN(left + right) ? NaN : Number(op[1](left, right));
    }
    return left;
  };
  const choice = (): number => {
    const test = binary(1);
    if (tokens[at]?.text !== "?") return test;
    at++;
    const then = choice();
    const otherwise = tokens[at++]?.text === ":" ? choice() : NaN;
    return Number.isNaN(test) ? NaN : test ? then : otherwise;
  };
  const value = choice();
  return at === tokens.length && Number.isFinite(value) ? value : undefined;
}

export function negate(condition: Condition): Condition {
  if (typeof condition === "boolean") return !condition;
  return typeof condition !== "string" && condition.op === "!" ? condition.operand : { op: "!", operand: condition };
}

export function join(op: "&&" | "||", left: Condition, right: Condition): Condition {
  const decisive = op === "||";
  if (left === decisive || right === decisive) return decisive;
  if (typeof left === "boolean") return right;
  return typeof right === "boolean" ? left : { op, left, right };
}

export function isDefined(name: string, known: Known): Condition {
  const value = known(name);
  return value === undefined ? `defined(${name})` : value !== false;
}

export function readCondition(tokens: readonly Token[], known: Known): Condition {
  if (tokens.length > MAX_NESTING * 4) return spell(tokens);
  for (const [op, word] of [
    ["||", "or"],
    ["&&", "and"],
  ] as const) {
    const parts = split(tokens, op, word);
    if (parts.length > 1) return parts.map((part) => readCondition(part, known)).reduce((a, b) => join(op, a, b));
  }
  const [first, second, third] = tokens;
  if ((first?.text === "!" || first?.text === "not") && isPrimary(tokens.slice(1))) {
    return negate(readCondition(tokens.slice(1), known));
  }
  if (first?.text === "(" && isPrimary(tokens)) return readCondition(tokens.slice(1, -1), known);
  if (first?.text === "defined" && isPrimary(tokens)) return isDefined((third ?? second)?.text ?? "", known);
  if (tokens.length === 1 && first?.text === "__cplusplus") return isDefined(first.text, known);
  let lookups = 0;
  const valueOf = (name: string): number | undefined => {
    const value = lookups++ < 64 ? known(name) : undefined;
    return typeof value === "string" ? evaluate(lex(value), valueOf) : value === false ? 0 : undefined;
  };
  const value = evaluate(tokens, valueOf);
  return value === undefined ? spell(tokens) : value !== 0;
}

/** The operands of a logical operator outside parentheses. A `?:` binds more loosely, so it is left whole. */
function split(tokens: readonly Token[], op: string, word: string): (readonly Token[])[] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    if (token.text === "(") depth++;
    else if (token.text === ")") depth--;
    if (depth === 0 && token.text === "?") return [tokens];
    if (depth === 0 && (token.text === op || token.text === word)) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

/** A name, `defined X`, `f(…)` or `(…)`, perhaps negated. */
function isPrimary(tokens: readonly Token[]): boolean {
  let at = 0;
  while (tokens[at]?.text === "!") at++;
  if (tokens[at]?.text === "defined" && tokens[at + 1]?.kind === "word") at++;
  if (tokens[at]?.kind !== "punct") at++;
  if (at === tokens.length) return true;
  if (tokens[at]?.text !== "(") return false;
  for (let depth = 0; at < tokens.length; at++) {
    if (tokens[at]?.text === "(") depth++;
    else if (tokens[at]?.text === ")" && --depth === 0) break;
  }
  return at === tokens.length - 1;
}

/** What is known to hold where the condition does. */
export function armsOf(condition: Condition, holds: boolean = true): Arm[] {
  if (typeof condition === "boolean") return [];
  if (typeof condition === "string") return [{ condition, holds }];
  if (condition.op === "!") return armsOf(condition.operand, !holds);
  if ((condition.op === "&&") === holds) return [...armsOf(condition.left, holds), ...armsOf(condition.right, holds)];
  return [{ condition: formulaText(condition), holds }];
}

function formulaText(formula: Formula, within?: string): string {
  if (typeof formula === "string") return within === "!" && /[^\w()]/.test(formula) ? `(${formula})` : formula;
  if (formula.op === "!") return `!${formulaText(formula.operand, "!")}`;
  const text = `${formulaText(formula.left, formula.op)} ${formula.op} ${formulaText(formula.right, formula.op)}`;
  return within && within !== formula.op ? `(${text})` : text;
}

export function conditionExpr(condition: Condition, at: Span): Expr {
  if (typeof condition === "boolean") return { kind: "literal", value: Number(condition), at };
  if (typeof condition === "string") return { kind: "config", condition, at };
  if (condition.op === "!") return { kind: "unary", op: "!", operand: conditionExpr(condition.operand, at), at };
  const [left, right] = [conditionExpr(condition.left, at), conditionExpr(condition.right, at)];
  return { kind: "binary", op: condition.op, left, right, at };
}
