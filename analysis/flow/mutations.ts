import type { Expr } from "../facts/code";
import { walk, type Code } from "../facts/walk";

export interface Mutations {
  /** Variables that are given another value, by `=`, `swap` or `tie`. */
  readonly replaced: ReadonlySet<string>;
  /** Variables that are moved on, by `++` or `+=`. */
  readonly advanced: ReadonlySet<string>;
  /** Both kinds, and variables whose address is taken. */
  readonly all: ReadonlySet<string>;
  readonly labels: ReadonlySet<string>;
}

const known = new WeakMap<Code, Mutations>();

/** The variables that a piece of code changes, by name. */
export function mutationsIn(code: Code): Mutations {
  const found = known.get(code);
  if (found) return found;
  const [replaced, advanced, all, labels] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
  ];
  const add = (expr: Expr, kind?: Set<string>): void => {
    if (expr.kind !== "name") return;
    kind?.add(expr.name);
    all.add(expr.name);
  };
  walk(code, (part) => {
    if (part.kind === "assign") add(part.target, part.op === "=" ? replaced : advanced);
    else if (part.kind === "unary" && (part.op === "++" || part.op === "--")) add(part.operand, advanced);
    else if (part.kind === "unary" && part.op === "&") add(part.operand);
    else if (part.kind === "label") labels.add(part.label);
    else if (part.kind === "call" && part.callee.kind === "name" && /^(swap|tie)$/.test(part.callee.name)) {
      for (const arg of part.args) add(arg, replaced);
    }
  });
  const mutations = { replaced, advanced, all, labels };
  known.set(code, mutations);
  return mutations;
}
