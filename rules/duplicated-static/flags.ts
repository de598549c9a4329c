/** Hand-made flags: which variables can be one, and which expressions set them. */
import type { Expr, Name } from "../../analysis/facts/code";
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
  const counted =
    expr.kind === "binary" && expr.op === "==" && literal(expr.right) === 0
      ? expr.left
      : expr.kind === "unary" && expr.op === "!"
        ? expr.operand
        : undefined;
  if (counted?.kind === "unary" && counted.op === "++") return [counted.operand, 1];
  if (expr.kind !== "call") return [];
  const name = calleeName(expr);
  const [target, value] = expr.callee.kind === "member" ? [expr.callee.object, expr.args[0]] : expr.args;
  if (TAKES_FLAG.test(name)) return [target, 1];
  return STORES_FLAG.test(name) ? [target, literal(value)] : [];
}
