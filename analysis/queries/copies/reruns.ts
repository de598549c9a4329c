/** What once-only code does to shared state when a second copy runs it again. */
import { REPLACING_METHOD, REPORTS } from "../../apis/guards";
import { spelling } from "../../facts/span";
import { partsOf, type Code } from "../../facts/walk";
import { guardsOf, is } from "../../flow/graph";
import { indexesOf, mentions, pathsIn, type Value } from "../../flow/values";
import type { Program } from "../../program/program";
import type { Copying } from "./copying";
import type { Touch } from "./touches";

/** Running again is what the flag is for, or changes nothing. It says nothing about threads. */
export function mayRunAgain(program: Program, copying: Copying, touch: Touch, all: readonly Touch[]): boolean {
  if (isMessage(touch) || isLazy(touch)) return true;
  return isWorkOfCopy(program, copying, touch, all) && !discards(touch, all);
}

/** It throws away what the state held, whatever that was. */
export function discards(touch: Touch, all: readonly Touch[]): boolean {
  const { step, place } = touch;
  if (touch.access !== "write" || isLazy(touch)) return false;
  // An index that the caller brings, or the copy, names a part of its own.
  const isKey = (index: Value): boolean =>
    index.kind !== "constant" &&
    (pathsIn(index).length === 0 || pathsIn(index).some(({ root }) => root.kind !== "local"));
  if (place && indexesOf(place).some(isKey)) return false;
  const { callee } = step.call ?? {};
  if (callee?.kind === "member") return REPLACING_METHOD.test(callee.name);
  if (!place || is(step, "release") || is(step, "call")) return true;
  // `node.next = head; head = &node;` keeps the old value, as `count += 1` does.
  const keeps = ({ step: other }: Touch): boolean =>
    other.id <= step.id && is(other, "assign") && mentions(other.effect.value, place);
  return !all.some(keeps);
}

/** The statement uses a parameter of the copy, or the copy's own state. */
function isWorkOfCopy(program: Program, copying: Copying, { origin }: Touch, all: readonly Touch[]): boolean {
  const words: readonly string[] = program.spelling(spelling((origin.stmt ?? origin).at)).match(/\w+/g) ?? [];
  return (
    copying.parameters.some((name) => words.includes(name)) ||
    all.some((other) => other.step.stmt === origin.stmt && copying.multiplies(other, all))
  );
}

/** It happens only while a test of the state says that it has not happened yet: `if (!config) config = load();`. */
function isLazy({ step, place }: Touch): boolean {
  const isOfState = (subject: Value): boolean => pathsIn(subject).some(({ root }) => root.key === place?.root.key);
  const { stmt, next } = step;
  // The test itself only reads.
  if (stmt?.kind === "if" && next.some((other) => is(other, "assume") && isOfState(other.effect.subject))) return true;
  return guardsOf(step).some(({ test: { subject, relation, value } }) => {
    const empty = subject.kind === "computed" && subject.op === "empty";
    return value === 0 && relation === (empty ? "!=" : "==") && isOfState(subject);
  });
}

/** The state is a logger's: the statement hands it a sentence, as code that warns once does. */
function isMessage({ origin: { stmt }, via: [first], at }: Touch): boolean {
  const expr = stmt?.kind === "expr" ? stmt.expr : undefined;
  const isSentence = (part: Code): boolean => part.kind === "literal" && /\w \w/.test(String(part.value));
  if (expr?.kind === "binary" && expr.op === "<<") return partsOf(expr).some(isSentence);
  if (expr?.kind !== "call" || !("name" in expr.callee) || !REPORTS.test(expr.callee.name)) return false;
  return expr.args.some(isSentence) && !expr.args.flatMap(partsOf).some((part) => part === first || part.at === at);
}
