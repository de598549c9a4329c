/** What once-only code does to shared state when a second copy runs it again. */
import { ARITHMETIC_TYPE } from "../../analysis/apis/host";
import type { Expr } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import { spelling } from "../fixing/style";
import type { Copying } from "./copies";
import { literal } from "./flags";
import { pathOf } from "./paths";
import { Statics } from "./statics";
import { calleeName, partsOf } from "./steps";
import type { Touch } from "./touches";
import { REPLACING_METHOD, REPORTS } from "./vocabulary";

/** Running again is what the flag is for, or changes nothing. It says nothing about threads. */
export function mayRunAgain(program: Program, copying: Copying, touch: Touch, all: readonly Touch[]): boolean {
  if (isMessage(touch) || isLazy(program, touch)) return true;
  return isWorkOfCopy(program, copying, touch, all) && !discards(program, touch, all);
}

/** It throws away what the state held, whatever that was. */
export function discards(program: Program, touch: Touch, all: readonly Touch[]): boolean {
  if (touch.access !== "write" || isLazy(program, touch)) return false;
  const { selectors, user } = pathOf(program, touch);
  if (selectors.some((selector) => selector.kind === "index" && !isCounter(program, touch, selector.index)))
    return false;
  if (user?.kind === "call") return user.callee.kind !== "member" || REPLACING_METHOD.test(calleeName(user));
  if (user?.kind !== "assign") return user?.kind === "delete";
  // `node.next = head; head = &node;` keeps the old value.
  const kept = all
    .slice(0, all.indexOf(touch))
    .some((other) => other.state?.variable === touch.state?.variable && isSaved(other));
  return user.op === "=" && !kept;
}

function isSaved({ step, at }: Touch): boolean {
  return step.expr?.kind === "assign" && step.expr.value.at === at;
}

/** An index that is the same in every run, as opposed to a key that the caller brings. */
function isCounter(program: Program, { fn }: Touch, index: Expr): boolean {
  const { locals, declarations } = program.shared(Statics).steps(fn);
  return partsOf(index).every((part) => {
    if (part.kind !== "name")
      return part.kind === "binary" || (part.kind === "literal" && typeof part.value === "number");
    const [local] = locals.get(part) ?? [];
    return (
      local !== undefined &&
      declarations.has(local) &&
      ARITHMETIC_TYPE.test(local.type.name) &&
      (!local.init || literal(local.init) !== undefined)
    );
  });
}

/** The statement uses a parameter of the copy, or the copy's own state. */
function isWorkOfCopy(program: Program, copying: Copying, { origin }: Touch, all: readonly Touch[]): boolean {
  const words: readonly string[] = program.spelling(spelling(origin.at)).match(/\w+/g) ?? [];
  return (
    copying.parameters.some((name) => words.includes(name)) ||
    all.some((other) => other.step === origin && copying.multiplies(other, all))
  );
}

/** It happens only while a test of the state says that it has not happened yet: `if (!config) config = load();`. */
function isLazy(program: Program, { step, fn, state }: Touch): boolean {
  const statics = program.shared(Statics);
  const { list } = statics.steps(fn);
  const exits = list
    .slice(0, step.index)
    .filter((test) => test.role === "if" && test.end === test.index + 2 && list[test.index + 1]?.role === "return");
  return [...step.tests, ...exits].some((test) => {
    const tested = test.role === "if" ? testedForEmpty(test.expr, !exits.includes(test)) : undefined;
    return statics.reached(tested, fn).some(({ variable }) => variable === state?.variable);
  });
}

/** What is null, zero or empty when a test has the given outcome. */
function testedForEmpty(test: Expr | undefined, outcome: boolean): Expr | undefined {
  if (test?.kind === "unary" && test.op === "!") return testedForEmpty(test.operand, !outcome);
  if (test?.kind === "binary") {
    return test.op === (outcome ? "==" : "!=") && literal(test.right) === 0 ? test.left : undefined;
  }
  if (test?.kind === "call" && test.callee.kind === "member" && test.callee.name === "empty")
    return outcome ? test.callee.object : undefined;
  return outcome ? undefined : test;
}

/** The state is a logger's: the statement hands it a sentence, as code that warns once does. */
function isMessage({ origin: { expr }, via: [first], at }: Touch): boolean {
  const isSentence = (part: Expr): boolean => part.kind === "literal" && /\w \w/.test(String(part.value));
  if (expr?.kind === "binary" && expr.op === "<<") return partsOf(expr).some(isSentence);
  if (expr?.kind !== "call" || !REPORTS.test(calleeName(expr)) || !expr.args.some(isSentence)) return false;
  return !expr.args.flatMap((arg) => partsOf(arg)).some((part) => part === first || part.at === at);
}
