/** The values of `const` and `constexpr` variables outside functions. */
import { GPU_CONSTANTS } from "../apis/gpu";
import type { Expr, Local, Name } from "../facts/code";
import type { VariableFact } from "../facts/outline";
import { MAX_CONSTANT_STEPS } from "../limits";
import type { Program } from "../program/program";
import { contextOf, type Context, type Resolved } from "../program/types";
import type { Lowering } from "./lowering";
import { numberOf, operate, operateOn } from "./operators";
import { constant, UNKNOWN, type Value } from "./values";

/** The one expression that a variable which never changes stands for, in every build and every instantiation. */
export function fixedInitialiser({ names, sources }: Program, fact: VariableFact): Expr | undefined {
  const { initAt, type, specifiers } = fact;
  const fixed = type.reference || specifiers.includes("constexpr") || (type.constant && pointsToText(fact));
  if (!initAt || !fixed || specifiers.some((word) => word.startsWith("__"))) return undefined;
  if (type.array && type.name !== "char") return undefined;
  const rivals = names.inFile("variable", fact.name, fact.file).filter((other) => other !== fact && other.initAt);
  if (rivals.some(({ scope }) => scope.join() === fact.scope.join())) return undefined;
  const init = sources.initialiser(fact);
  return init?.kind === "list" && init.items.length === 1 ? init.items[0]?.value : init;
}

/** `const T* p` may be given another address, but a named string hardly ever is. */
function pointsToText({ type }: VariableFact): boolean {
  return type.pointers === 0 || type.name === "char";
}

/** What a template argument stands for, if it names a constant that is given another name, as `constexpr auto s = scope::block` is. */
export function nameBehind(
  { program, scope }: Lowering,
  { name, scope: qualifiers }: Resolved,
  context: Context,
): string | undefined {
  const local: Local | undefined = scope.find(name)?.own.root.variable;
  const global = local ? undefined : program.names.variable(name, qualifiers, context);
  const init = local?.type.constant ? local.init : global && fixedInitialiser(program, global);
  return init?.kind === "name" ? init.name : undefined;
}

/** The number or the string that an initialiser of a variable comes to, if it needs no call. */
export function folded(program: Program, init: Expr, fact: VariableFact): Value | undefined {
  const { names } = program;
  let steps = 0;
  const named = ({ name, scope }: Name, context: Context): Value => {
    const known = GPU_CONSTANTS.get(name);
    if (known !== undefined) return constant(known);
    if (context.bindings.has(scope[0] ?? name)) return UNKNOWN;
    const sibling = scope.length === 0 ? context.owner?.fields.find((field) => field.name === name) : undefined;
    const variable = sibling ?? names.variable(name, scope, context);
    if (variable) return fold(fixedInitialiser(program, variable), contextOf(variable));
    const [enumerator] = names.lookup("enumerator", name, scope, context);
    return enumerator?.value === undefined ? UNKNOWN : constant(enumerator.value);
  };
  const fold = (expr: Expr | undefined, context: Context): Value => {
    if (++steps > MAX_CONSTANT_STEPS) return UNKNOWN;
    switch (expr?.kind) {
      case "literal":
        return constant(expr.value);
      case "name":
        return named(expr, context);
      case "cast":
        return fold(expr.operand, context);
      case "unary":
        return operateOn(expr.op, fold(expr.operand, context));
      case "binary":
        return operate(expr.op, fold(expr.left, context), fold(expr.right, context));
      case "choice": {
        const test = numberOf(fold(expr.test, context));
        return test === undefined ? UNKNOWN : fold(test === 0 ? expr.otherwise : expr.then, context);
      }
      default:
        return UNKNOWN;
    }
  };
  const value = fold(init, contextOf(fact));
  return value.kind === "constant" ? value : undefined;
}
