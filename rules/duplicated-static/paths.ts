/** Which part of a variable a touch reaches, and what it does there. */
import type { Expr } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import { isEnumerator } from "./flags";
import { Statics } from "./statics";
import { partsOf } from "./steps";
import type { Touch } from "./touches";

export type Selector = Extract<Expr, { kind: "member" | "index" }>;

/** The members and elements on the way from the variable to the place, and the expression that acts on the place. */
export function pathOf(program: Program, { step, fn, at }: Touch): { selectors: Selector[]; user?: Expr } {
  const parts = partsOf(step.expr);
  const { locals } = program.shared(Statics).steps(fn);
  let place = parts.find((part) => part.at === at);
  const [alias] = (place?.kind === "name" && locals.get(place)) || [];
  const selectors = alias && !alias.specifiers.includes("static") ? selectorsIn(alias.init) : [];
  for (;;) {
    const outer = parts.find((part) => place !== undefined && subjectOf(part) === place);
    if (outer?.kind === "member") {
      const call = parts.find((part) => part.kind === "call" && part.callee === outer);
      if (call) return { selectors, user: call };
    }
    if (outer?.kind === "member" || outer?.kind === "index") selectors.push(outer);
    else if (outer?.kind !== "unary" || !/^[&*]$/.test(outer.op)) {
      return {
        selectors,
        user: outer ?? parts.find((part) => part.kind === "call" && part.args.some((arg) => arg === place)),
      };
    }
    place = outer;
  }
}

/** An element of an array is an object of its own. One of a map is not: adding it changes the map. */
export function isArrayElement({ state }: Touch, selectors: readonly Selector[], selector: Selector): boolean {
  const type = state?.variable.type;
  const direct = selectors.slice(0, selectors.indexOf(selector) + 1).every(({ kind }) => kind === "index");
  return direct && type !== undefined && (type.name === "array" ? selector === selectors[0] : type.array);
}

/** Whether two touches of one variable may reach the same memory. */
export function mayOverlap(program: Program, a: Touch, b: Touch): boolean {
  const [first, second] = [constantPath(program, a), constantPath(program, b)];
  return first.every((key, index) => key === (second[index] ?? key));
}

function constantPath(program: Program, touch: Touch): string[] {
  const { selectors } = pathOf(program, touch);
  const keys: string[] = [];
  for (const selector of selectors) {
    if (selector.kind === "member") keys.push(selector.name);
    else if (!isArrayElement(touch, selectors, selector)) break;
    else if (selector.index.kind === "literal") keys.push(String(selector.index.value));
    else if (selector.index.kind === "name" && isEnumerator(program, selector.index)) keys.push(selector.index.name);
    else break;
  }
  return keys;
}

function selectorsIn(expr: Expr | undefined): Selector[] {
  if (expr?.kind === "unary") return selectorsIn(expr.operand);
  return expr?.kind === "member" || expr?.kind === "index" ? [...selectorsIn(expr.object), expr] : [];
}

function subjectOf(expr: Expr): Expr | undefined {
  if (expr.kind === "member" || expr.kind === "index") return expr.object;
  if (expr.kind === "unary" || expr.kind === "delete") return expr.operand;
  return expr.kind === "assign" ? expr.target : undefined;
}
