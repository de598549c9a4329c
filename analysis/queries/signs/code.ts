/** What the signs ask of a body. */
import type { Expr } from "../../facts/code";
import type { Code } from "../../facts/walk";
import { auxiliaryPart, vendoredPart } from "../../program/folders";

/** Signs count only in the project's own product. */
export function isOwn({ file }: { readonly file: string }): boolean {
  return vendoredPart(file) === undefined && auxiliaryPart(file) === undefined;
}

/** The variable that an expression starts from. */
export function rootOf(expr: Expr | undefined): string {
  if (expr?.kind === "member" || expr?.kind === "index") return rootOf(expr.object);
  if (expr?.kind === "unary" || expr?.kind === "cast") return rootOf(expr.operand);
  return expr?.kind === "name" ? expr.name : "";
}

/** The name of the function that some code calls, or "". */
export function calleeOf(code: Code): string {
  return code.kind === "call" && code.callee.kind === "name" ? code.callee.name : "";
}
