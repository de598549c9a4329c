/** A function body as a list of expressions in source order, with its local names resolved. */
import type { Call, Expr, Local, Name, Stmt } from "../../analysis/facts/code";
import type { Arm } from "../../analysis/facts/outline";
import type { Body } from "../../analysis/facts/sources";
import type { Span } from "../../analysis/facts/span";
import { children, type Code } from "../../analysis/facts/walk";

export interface Step {
  readonly index: number;
  readonly role: "run" | "declare" | "return" | "if" | "loop";
  /** The expression, initialiser, result or test. */
  readonly expr?: Expr;
  readonly local?: Local;
  readonly at: Span;
  readonly arms: readonly Arm[];
  /** The tests that decide whether it runs. */
  readonly tests: readonly Step[];
  /** The block that it stands in. `end` is the index after that block's last step. */
  readonly scope: { readonly end: number };
  /** The index after the steps that belong to it: its branches, its loop body or its lambdas. */
  end: number;
  /** For an `if`, the index after its first branch. */
  otherwise?: number;
  /** It stands in an OpenMP `critical` or `atomic` construct, which is one for the whole program. */
  readonly exclusive: boolean;
}

export interface Steps {
  readonly list: readonly Step[];
  /** A name has several declarations when `#if` arms each have their own. */
  readonly locals: ReadonlyMap<Name, readonly Local[]>;
  readonly declarations: ReadonlyMap<Local, Step>;
  /** What the variable of each range `for` runs over. */
  readonly ranges: ReadonlyMap<Local, Expr>;
}

interface Surroundings extends Pick<Step, "arms" | "tests" | "exclusive"> {
  readonly scope: { end: number };
  readonly names: Map<string, Local[]>;
  readonly outer?: Surroundings;
}

/** An expression and all that is inside it, except the bodies of lambdas, which are steps of their own. */
export function partsOf(expr: Code | undefined, found: Expr[] = []): Expr[] {
  if (!expr || expr.kind === "block") return found;
  found.push(expr as Expr);
  for (const child of children(expr)) partsOf(child, found);
  return found;
}

export function calleeName({ callee }: Call): string {
  return callee.kind === "name" || callee.kind === "member" ? callee.name : "";
}

export function excludes(a: readonly Arm[], b: readonly Arm[]): boolean {
  return a.some((arm) => b.some((other) => other.condition === arm.condition && other.holds !== arm.holds));
}

export function listSteps(body: Body): Steps {
  const list: Step[] = [];
  const locals = new Map<Name, readonly Local[]>();
  const declarations = new Map<Local, Step>();
  const ranges = new Map<Local, Expr>();

  const scoped = (
    outer: Surroundings | undefined,
    params: readonly Local[],
    run: (inner: Surroundings) => void,
  ): void => {
    const names = new Map(params.map((param) => [param.name, [param]]));
    const { arms = [], tests = [], exclusive = false } = outer ?? {};
    const inner = { arms, tests, exclusive, scope: { end: 0 }, names, outer };
    run(inner);
    inner.scope.end = list.length;
  };

  const add = (role: Step["role"], expr: Expr | undefined, at: Span, around: Surroundings, local?: Local): Step => {
    const { arms, tests, scope, exclusive } = around;
    const step = {
      index: list.length,
      role,
      expr,
      local,
      at,
      arms,
      tests,
      scope,
      exclusive,
      end: 0,
      otherwise: undefined,
    };
    list.push(step);
    for (const part of partsOf(expr)) {
      if (part.kind === "name" && part.scope.length === 0) resolve(part, around);
      else if (part.kind === "statements") visit(part.body, around);
      else if (part.kind === "lambda") {
        scoped(around, [...part.params, ...part.captures], (inner) => visit(part.body, inner));
      }
    }
    step.end = list.length;
    return step;
  };

  const resolve = (name: Name, around: Surroundings): void => {
    for (let level: Surroundings | undefined = around; level && !locals.has(name); level = level.outer) {
      const found = level.names
        .get(name.name)
        ?.filter((local) => !excludes(declarations.get(local)?.arms ?? [], around.arms));
      if (found?.length) locals.set(name, found);
    }
  };

  const visit = (stmt: Stmt | undefined, around: Surroundings): void => {
    switch (stmt?.kind) {
      case "block": {
        const all = (inner: Surroundings): void => stmt.body.forEach((child) => visit(child, inner));
        if (stmt.scoped) scoped(around, [], all);
        else all(around);
        break;
      }
      case "declare":
        for (const local of stmt.variables) {
          declarations.set(local, add("declare", local.init, local.at, around, local));
          around.names.set(local.name, [...(around.names.get(local.name) ?? []), local]);
        }
        break;
      case "expr":
        add("run", stmt.expr, stmt.at, around);
        break;
      case "return":
        add("return", stmt.value, stmt.at, around);
        break;
      case "if":
        if (partsOf(stmt.test).some((part) => part.kind === "config")) {
          visit(stmt.then, { ...around, arms: [...around.arms, armOf(stmt.test, true)] });
          visit(stmt.otherwise, { ...around, arms: [...around.arms, armOf(stmt.test, false)] });
        } else {
          const test = add("if", stmt.test, stmt.test.at, around);
          governed(test, [stmt.then], around);
          test.otherwise = list.length;
          governed(test, [stmt.otherwise], around);
        }
        break;
      case "loop":
        if (stmt.each) ranges.set(stmt.each.variable, stmt.each.range);
        scoped(around, stmt.each ? [stmt.each.variable] : [], (inner) => {
          visit(stmt.init, inner);
          governed(add("loop", stmt.test ?? stmt.each?.range, stmt.test?.at ?? stmt.at, inner), [stmt.body], inner);
          if (stmt.step) add("run", stmt.step, stmt.step.at, inner);
        });
        break;
      case "switch":
        governed(
          add("if", stmt.value, stmt.value.at, around),
          stmt.cases.map((arm) => arm.body),
          around,
        );
        break;
      case "try":
        for (const part of [stmt.body, ...stmt.handlers]) visit(part, around);
        break;
      case "omp":
        visit(stmt.body, /^(critical|atomic)\b/.test(stmt.directive) ? { ...around, exclusive: true } : around);
        break;
      default:
    }
  };

  const governed = (test: Step, parts: readonly (Stmt | undefined)[], around: Surroundings): void => {
    for (const part of parts) visit(part, { ...around, tests: [...around.tests, test] });
    test.end = list.length;
  };

  scoped(undefined, body.params, (around) => {
    for (const { value } of body.initialisers) add("run", value, value.at, around);
    visit(body.block, around);
  });
  return { list, locals, declarations, ranges };
}

function armOf(test: Expr, holds: boolean): Arm {
  return test.kind === "unary" ? armOf(test.operand, !holds) : { condition: conditionText(test), holds };
}

function conditionText(test: Expr): string {
  if (test.kind === "config") return test.condition;
  if (test.kind === "unary") return `${test.op}(${conditionText(test.operand)})`;
  if (test.kind === "binary") return `(${conditionText(test.left)} ${test.op} ${conditionText(test.right)})`;
  return test.kind === "literal" ? String(test.value) : "1";
}
