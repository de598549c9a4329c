/** Hand-made flags: which variables can be one, and which expressions set them. */
import type { Call, Expr, Name } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import type { Static } from "./statics";
import { calleeName } from "./steps";
import { STORES_FLAG, TAKES_FLAG } from "./vocabulary";

export function isAtomicWord({ variable: { type, specifiers } }: Static): boolean {
  return specifiers.includes("volatile") || type.name.startsWith("atomic");
}

export function isFlag({ variable: { type } }: Static): boolean {
  return type.pointers === 0 && !type.array && (type.args.length === 0 || type.name === "atomic");
}

export function isEnumerator({ sources, names }: Program, { name }: Name): boolean {
  return sources.filesDefining("enumerator", name).some((file) => names.inFile("enumerator", name, file).length > 0);
}

export function literal(expr: Expr | undefined): number | undefined {
  if (expr?.kind === "list") return expr.items.length === 0 ? 0 : literal(expr.items[0]?.value);
  if (expr?.kind === "name" && /^(TRUE|FALSE)$/.test(expr.name)) return Number(expr.name === "TRUE");
  return expr?.kind === "literal" && typeof expr.value === "number" ? expr.value : undefined;
}

/** The target and the constant of a plain or an atomic store. */
export function storeOf(expr: Expr): readonly [Expr?, number?] {
  if (expr.kind === "assign")
    return expr.op === "=" && expr.target.kind !== "member" ? [expr.target, literal(expr.value)] : [];
  // `calls++ == 0` and `!calls++` hold only the first time.
  // So do `++calls == 1` and `calls.fetch_add(1) == 0`.
  const counted =
    expr.kind === "binary" && expr.op === "==" && literal(expr.right) === Number(isPrefix(expr.left))
      ? expr.left
      : expr.kind === "unary" && expr.op === "!"
        ? expr.operand
        : undefined;
  if (counted?.kind === "unary" && counted.op === "++") return [counted.operand, 1];
  if (counted?.kind === "call" && calleeName(counted).includes("fetch_add")) return [operandsOf(counted)[0], 1];
  if (expr.kind !== "call") return [];
  const name = calleeName(expr);
  const [target, value] = operandsOf(expr);
  if (TAKES_FLAG.test(name)) return [target, swapsInZero(expr) ? 0 : 1];
  return STORES_FLAG.test(name) ? [target, literal(value)] : [];
}

/** An exchange or a compare-and-swap whose new value is zero. */
export function swapsInZero(call: Call): boolean {
  const name = calleeName(call);
  const position = /compare_(exchange|and_swap)/.test(name) ? 2 : 1;
  return TAKES_FLAG.test(name) && !name.includes("test_and_set") && literal(operandsOf(call)[position]) === 0;
}

/** The object first, whether the operation is a method or a function. */
function operandsOf({ callee, args }: Call): readonly (Expr | undefined)[] {
  return callee.kind === "member" ? [callee.object, ...args] : args;
}

function isPrefix(expr: Expr): boolean {
  if (expr.kind !== "unary") return false;
  return (expr.at.macro ?? expr.at).start !== (expr.operand.at.macro ?? expr.operand.at).start;
}
