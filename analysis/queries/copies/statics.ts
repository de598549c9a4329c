/** Variables with static storage, and where they are declared. */
import { LOCK_TYPE, ONCE_TYPE } from "../../apis/guards";
import type { Expr, Lambda, Local, Name, Variable } from "../../facts/code";
import type { Arm, Declared, FunctionFact, VariableFact } from "../../facts/outline";
import { contains, spelling, type Range, type Span } from "../../facts/span";
import { children, declared, partsOf, type Code } from "../../facts/walk";
import type { Root } from "../../flow/values";
import type { Program } from "../../program/program";
import { contextOf, type Resolved } from "../../program/types";

/** Two are the same when their `variable` is. */
export interface Static {
  readonly variable: Variable;
  /** The function that declares a local one, or else the variable itself. */
  readonly home: FunctionFact | VariableFact;
}

/** A static, with the names that led to it: accessors first, its own last. */
export interface Reached extends Static {
  readonly via: readonly Name[];
}

export function isFunction(fact: Declared): fact is FunctionFact {
  return "params" in fact;
}

/** Where a name is typed; for one that a macro pastes together, with all its pieces. */
export function typedName({ sources }: Program, span: Span): Range {
  const at = spelling(span);
  const text = sources.text(at.file) ?? "";
  if (!span.macro) return at;
  const before = /(\w+ *## *)+$/.exec(text.slice(Math.max(0, at.start - 100), at.start))?.[0] ?? "";
  const after = /^( *## *\w+)+/.exec(text.slice(at.end, at.end + 100))?.[0] ?? "";
  return { file: at.file, start: at.start - before.length, end: at.end + after.length };
}

/** The macro that a declaration comes out of, also where its semicolon follows the invocation. */
export function declaringMacro({ at, nameAt, type }: Variable): Span["macro"] {
  return at.macro ?? (type.at && contains(type.at, nameAt) ? type.at.macro : undefined);
}

/** `DEFINE_LOCK(name);` at namespace scope only spells a declaration: each use is a variable of its own. */
export function isDeclaredByName({ sources }: Program, { home, variable: { at, nameAt } }: Static): boolean {
  if (isFunction(home) || home.owner || !at.macro || nameAt.macro) return false;
  const { name, file } = at.macro;
  return sources.directives(file).macros.every((macro) => macro.name !== name || !/\)\s*\{/.test(macro.body));
}

/** What a flow's root stands for, if it is a variable that the workspace declares. */
export function declarationOf({ kind, variable, fact, frame }: Root): Static | undefined {
  if (fact) return { variable: fact, home: fact };
  return variable && frame && (kind === "static" || kind === "local") ? { variable, home: frame.fn } : undefined;
}

/** Whether a root is a variable, or the object that was allocated for it. */
export function isRootOf({ variable, home }: Static, root: Root): boolean {
  return (
    root.variable === variable || (root.kind === "fresh" && root.label === variable.name && root.frame?.fn === home)
  );
}

export function typeOf({ types }: Program, { variable, home }: Static): Resolved {
  return types.resolve({ type: variable.type, context: contextOf(home) });
}

export function isGuardType(program: Program, item: Static): boolean {
  const names = [typeOf(program, item).name, item.variable.type.args[0]?.name ?? ""];
  return names.some((name) => LOCK_TYPE.test(name) || ONCE_TYPE.test(name));
}

export function initialiserOf({ sources }: Program, { variable, home }: Static): Expr | undefined {
  return isFunction(home) ? (variable as Local).init : sources.initialiser(home);
}

/** It only refers to an object that lives elsewhere. */
export function isAlias(program: Program, item: Static): boolean {
  const parts = partsOf(initialiserOf(program, item));
  const allocates = (part: Code): boolean =>
    part.kind === "new" || (part.kind === "name" && /^(make_shared|make_unique|malloc|calloc)$/.test(part.name));
  if (parts.some(allocates)) return false;
  const { type } = item.variable;
  const refers = type.pointers > 0 || /^(shared_ptr|reference_wrapper)$/.test(type.name);
  if (type.name === "auto" && parts[0]?.kind === "unary") return true;
  return type.reference || (refers && parts.some((part) => part.kind === "name"));
}

/** The `#if` arms and the lambdas that a piece of code stands in, within its function. */
export interface Around {
  readonly arms: readonly Arm[];
  readonly lambdas: readonly Lambda[];
}

export function walkAround(
  code: Code | undefined,
  visit: (code: Code, around: Around) => void,
  around: Around = { arms: [], lambdas: [] },
): void {
  if (!code) return;
  visit(code, around);
  if (code.kind === "if" && partsOf(code.test).some(({ kind }) => kind === "config")) {
    walkAround(code.then, visit, { ...around, arms: [...around.arms, armOf(code.test, true)] });
    walkAround(code.otherwise, visit, { ...around, arms: [...around.arms, armOf(code.test, false)] });
    return;
  }
  const inner = code.kind === "lambda" ? { ...around, lambdas: [...around.lambdas, code] } : around;
  for (const child of children(code)) walkAround(child, visit, inner);
}

const knownLocals = new WeakMap<Code, Map<Local, Around>>();

export function localsOf({ sources }: Program, fn: FunctionFact): ReadonlyMap<Local, Around> {
  const { block } = sources.body(fn);
  const known = knownLocals.get(block);
  if (known) return known;
  const locals = new Map<Local, Around>();
  walkAround(block, (code, around) => declared(code).forEach((local) => locals.set(local, around)));
  knownLocals.set(block, locals);
  return locals;
}

export function armsAround(program: Program, { home, variable }: Static): Arm[] {
  return [...home.arms, ...((isFunction(home) ? localsOf(program, home).get(variable)?.arms : undefined) ?? [])];
}

export function excludes(a: readonly Arm[], b: readonly Arm[]): boolean {
  return a.some((arm) => b.some((other) => other.condition === arm.condition && other.holds !== arm.holds));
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
