/** Lambdas that a variable names, seen as functions, and the template parameters that `auto` stands for. */
import type { Expr, Lambda, Variable } from "../../facts/code";
import type { Declared, FunctionFact, TemplateParameter } from "../../facts/outline";
import type { Program } from "../../program/program";

export interface LambdaFact extends FunctionFact {
  readonly lambda: Lambda;
  /** The function in which it is a local. */
  readonly enclosing?: FunctionFact;
}

/** Text that makes a function or a lambda a template without that keyword. */
export const GENERIC = /(?:[(,/]|\bconst)\s*auto\b[\s&*.]*\w*\s*[,)]|\]\s*<\s*(?:class|typename)\b/;

/** Facts are compared by identity, so a lambda keeps one for as long as its parse lives. */
const facts = new WeakMap<Lambda, LambdaFact>();

export function isLambda(fact: Declared): fact is LambdaFact {
  return "lambda" in fact;
}

/** `home` is the variable itself, or the function in which it is a local. */
export function lambdaNamed(
  program: Program,
  { name, nameAt, type }: Variable,
  lambda: Expr | undefined,
  home: Declared | FunctionFact,
): LambdaFact | undefined {
  if (lambda?.kind !== "lambda") return undefined;
  const head = /^\[[^\]]*\]\s*<([^>]*)>/.exec(program.spelling(lambda.at))?.[1] ?? "";
  const enclosing = "params" in home ? home : undefined;
  const fact = facts.get(lambda) ?? {
    ...home,
    ...(enclosing && { access: "private" as const, owner: undefined }),
    name,
    nameAt,
    template: [...head.matchAll(/(\w+)\s*(?:,|$)/g)].map(([, word = ""]) => ({ name: word })),
    returns: type,
    params: lambda.params,
    paramsAt: nameAt,
    specifiers: "specifiers" in home ? home.specifiers : [],
    bodyAt: lambda.body.at,
    lambda,
    enclosing,
  };
  facts.set(lambda, fact);
  return fact;
}

/** Those that are written, then one named "auto" for each function parameter of that type. */
export function templateParameters(fact: Declared | FunctionFact): readonly TemplateParameter[] {
  const invented = "params" in fact ? fact.params.filter(({ type }) => type.name === "auto") : [];
  return [...(fact.template ?? []), ...invented.map(() => ({ name: "auto" }))];
}
