import type { Expr, Local, Stmt } from "./code";

export type Code = Expr | Stmt;

/** Calls `visit` on a statement or expression and on everything inside it, lambdas too, parents first. */
export function walk(code: Code | undefined, visit: (code: Code) => void): void {
  if (!code) return;
  visit(code);
  if (code.kind === "name" || code.kind === "literal") return;
  for (const child of children(code)) walk(child, visit);
}

/** The same, as a list. */
export function partsOf(code: Code | undefined): Code[] {
  const parts: Code[] = [];
  walk(code, (part) => parts.push(part));
  return parts;
}

export function children(code: Code): readonly (Code | undefined)[] {
  switch (code.kind) {
    case "call":
      return code.launch ? [code.callee, ...code.launch, ...code.args] : [code.callee].concat(code.args);
    case "list":
      return code.items.map((item) => item.value);
    case "lambda":
      return [...code.captures.map((capture) => capture.init), code.body];
    case "member":
      return [code.object];
    case "index":
      return [code.object, code.index];
    case "unary":
    case "cast":
    case "delete":
      return [code.operand];
    case "binary":
      return [code.left, code.right];
    case "assign":
      return [code.target, code.value];
    case "choice":
    case "if":
      return [code.test, code.then, code.otherwise];
    case "new":
      return [code.place, code.value];
    case "return":
      return [code.value];
    case "statements":
    case "omp":
      return [code.body];
    case "unknown":
      return code.parts;
    case "block":
      return code.body;
    case "loop":
      return [code.init, code.each?.range, code.test, code.body, code.step];
    case "switch":
      return [code.value, ...code.cases.map((arm) => arm.body)];
    case "expr":
      return [code.expr];
    case "declare":
      return code.variables.map((variable) => variable.init);
    case "try":
      return [code.body, ...code.handlers];
    default:
      return [];
  }
}

/** The variables that a piece of code declares itself. */
export function declared(code: Code): readonly Local[] {
  if (code.kind === "declare") return code.variables;
  if (code.kind === "lambda") return [...code.params, ...code.captures];
  return code.kind === "loop" && code.each ? [code.each.variable] : [];
}

/** Whether a piece of code, or anything inside it, passes a test. */
export function hasPart(code: Code | undefined, test: (part: Code) => boolean): boolean {
  return code !== undefined && (test(code) || children(code).some((child) => hasPart(child, test)));
}

/** The names that a piece of code writes itself: of a value, a member, a type or a template argument. */
export function namesIn(code: Code): string[] {
  const own = code.kind === "name" || code.kind === "member" ? [code.name] : [];
  const types =
    code.kind === "name"
      ? code.args
      : "type" in code && code.type
        ? [code.type]
        : declared(code).map(({ type }) => type);
  return [...own, ...types.flatMap((type) => [type.name, ...type.args.map(({ name }) => name)])];
}
