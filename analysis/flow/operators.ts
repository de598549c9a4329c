import { computed, constant, type Value } from "./values";

const FOLD: Readonly<Record<string, (a: number, b: number) => number | boolean>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  // The types are not known, so only a quotient that is whole is the same for all of them.
  "/": (a, b) => (a % b === 0 ? a / b : NaN),
  "%": (a, b) => a % b,
  "|": (a, b) => a | b,
  "&": (a, b) => a & b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a * 2 ** b,
  ">>": (a, b) => Math.floor(a / 2 ** b),
  "==": (a, b) => a === b,
  "<": (a, b) => a < b,
  "&&": (a, b) => a !== 0 && b !== 0,
  "||": (a, b) => a !== 0 || b !== 0,
};

/** A value's number, if it has the same one on every path. */
export function numberOf(value: Value | undefined): number | undefined {
  return value?.kind === "constant" && typeof value.value === "number" && !value.via ? value.value : undefined;
}

/** The number that a template argument spells, if it is a literal. */
export function templateNumber(spelling: string | undefined): number | undefined {
  const number = spelling === "true" ? 1 : spelling === "false" ? 0 : spelling ? Number(spelling) : NaN;
  return Number.isFinite(number) ? number : undefined;
}

export function not(value: Value): Value {
  const number = numberOf(value);
  return number === undefined ? computed("!", [value]) : constant(Number(number === 0));
}

export function operateOn(op: string, operand: Value): Value {
  if (op === "!") return not(operand);
  const number = numberOf(operand);
  return number === undefined || (op !== "-" && op !== "+")
    ? computed(op, [operand])
    : constant(op === "-" ? -number : number);
}

/** Folds constants, and spells every comparison with `==`, `<` and `!`, so that opposite tests are seen as such. */
export function operate(op: string, left: Value, right: Value): Value {
  if (op === "!=") return not(operate("==", left, right));
  if (op === ">") return operate("<", right, left);
  if (op === ">=") return not(operate("<", left, right));
  if (op === "<=") return not(operate("<", right, left));
  const isText = (value: Value): boolean => value.kind === "constant" && typeof value.value === "string" && !value.via;
  if (op === "==" && isText(left) && isText(right)) return constant(Number(left.key === right.key));
  const [a, b] = [numberOf(left), numberOf(right)];
  const folded = a === undefined || b === undefined ? NaN : Number(FOLD[op]?.(a, b));
  if (Number.isFinite(folded)) return constant(folded);
  return computed(op, op === "==" && right.key < left.key ? [right, left] : [left, right]);
}
