/** What a compiler knows from declarations, guessed from spelling: whether `<` compares, and whether `(a)` casts. */
import type { Type } from "../facts/code";
import { NO_TYPE, readDeclarator } from "./declarator";
import { BUILTIN_TYPES, CLASS_KEYS, TYPE_OF } from "./keywords";
import { readName, startsName } from "./names";
import type { Run } from "./run";
import { wordSet } from "./token";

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

/** In C, `delete` is an ordinary name. */
export function deletes(run: Run, at: number): boolean {
  const next = run.text(at + 1);
  if (next === "[") return run.text(at + 2) === "]";
  return run.isWord(at + 1) || (/^[*(]$/.test(next) && !/\.c$/i.test(run.file));
}

/** Whether the parenthesis after a name opens a declarator, as in `T (*f)(int) = g`, and not the arguments of a call. */
export function opensDeclarator(run: Run, open: number): boolean {
  if (run.text(open + 1) !== "*" && run.text(open + 1) !== "&") return false;
  const suffix = run.after(open);
  return run.text(suffix) === "(" ? run.text(run.after(suffix)) === "=" : /^[A-Z]\w?$|_t$/.test(run.text(open - 1));
}

/** Whether a name is followed by what follows a type. */
export function startsType(run: Run, at: number): boolean {
  const { end } = readName(run, at, run.length);
  return run.isWord(end) || run.text(end) === "*" || run.text(end) === "&";
}
