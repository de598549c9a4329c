/** State that exists once, but of which each copy uses its own part. */
import type { Expr } from "../../facts/code";
import { partsOf } from "../../facts/walk";
import { guardsOf } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { isConfiguration, startsWith, type Path } from "../../flow/values";
import type { Program } from "../../program/program";
import type { Copying } from "./copying";
import { localsOf } from "./statics";
import { templatesAround } from "./template-copies";
import type { Guarded, Touch } from "./touches";
import { leaves } from "./type-text";

/** Whether two touches of one variable may reach the same memory. */
export function mayOverlap(a: Touch, b: Touch): boolean {
  const [first, second] = [fixedSteps(a.place), fixedSteps(b.place)];
  return first.every((key, index) => key === (second[index] ?? key));
}

function fixedSteps(place: Path | undefined): (string | number | undefined)[] {
  const keys = (place?.steps ?? []).map((step) =>
    step.kind === "field" ? step.name : isArray(place) ? numberOf(step.index) : undefined,
  );
  return keys.includes(undefined) ? keys.slice(0, keys.indexOf(undefined)) : keys;
}

/** An element of an array is an object of its own. One of a map is not: adding it changes the map. */
function isArray(place: Path | undefined): boolean {
  const type = place?.root.variable?.type;
  return type !== undefined && (type.array || type.name === "array");
}

/** The copy's own parameters choose it. */
export function isSelected(program: Program, copying: Copying, { region, touches }: Guarded, touch: Touch): boolean {
  if (!touch.state || copying.parameters.length === 0) return false;
  const same = touches.filter(({ state }) => state?.variable === touch.state?.variable);
  // `queues[Level]`, `totals[Traits<T>::index]`
  const indexes = [...(isArray(touch.place) ? region.trace.namings.values() : [])].filter(
    ({ place, expr }) => expr.kind === "index" && place.root === touch.place?.root,
  );
  const chosen = indexes.filter(
    ({ node, place }) => node.stmt === touch.step.stmt || (touch.place && startsWith(touch.place, place)),
  );
  const byIndex =
    isArray(touch.place) &&
    copying.isFixedBy(chosen.flatMap(({ expr }) => (expr.kind === "index" ? keyWords(expr.index) : [])));
  return byIndex || byBranch(program, copying, touch, same) || byOverload(program, copying, touch, same);
}

function keyWords(key: Expr): string[] {
  if (key.kind === "cast") return keyWords(key.operand);
  const named = key.kind === "name" || key.kind === "literal" || key.kind === "choice";
  return (named && key.at.macro ? [key.at.macro.name] : []).concat(
    key.kind === "name" ? [key.name, ...key.scope, ...[...key.args, ...key.scopeArgs].flatMap(leaves)] : [],
  );
}

/** One branch of `if constexpr (std::is_same_v<T, float>)` or `if (Level == 0)`. */
function byBranch(program: Program, copying: Copying, { step, origin }: Touch, same: readonly Touch[]): boolean {
  return guardsOf(step).some((guard) => {
    const words: readonly string[] = program.spelling(guard.at).match(/\w+/g) ?? [];
    if (!words.some((word) => copying.parameters.includes(word))) return false;
    if (isConfiguration(guard.test.subject) || !same.every((other) => guardsOf(other.step).includes(guard)))
      return false;
    const test = partsOf(program.sources.body(origin.frame.fn).block).flatMap((part) =>
      part.kind === "if" && part.test.at === guard.at ? [part.test] : [],
    )[0];
    return test && copying.isFixedBy(comparedWords(test));
  });
}

function comparedWords(test: Expr): string[] {
  if (test.kind === "binary")
    return test.op === "==" && /literal|name/.test(test.right.kind) ? keyWords(test.left) : [];
  if (test.kind !== "name") return [];
  return [test.name, ...test.scope].some((word) => /^(is_same(_v)?|same_as)$/.test(word))
    ? keyWords(test)
    : [test.name];
}

/** The template's argument picks one of several overloads or specialisations, and no other has this state. */
function byOverload(program: Program, copying: Copying, { origin, through }: Touch, same: readonly Touch[]): boolean {
  const [callee] = through;
  const { call, frame } = origin;
  if (copying.byMacros || !callee || !call || templatesAround(program, callee).length > 0) return false;
  if (through.length > 1 || same.some((other) => other.through[0] !== callee)) return false;
  const rivals = program.sources
    .outline(callee.file)
    .functions.filter(
      ({ name, params, bodyAt }) => bodyAt && name === callee.name && params.length === callee.params.length,
    );
  const given = [...frame.fn.params, ...localsOf(program, frame.fn).keys()].filter(({ name }) =>
    call.args.some((arg) => arg.kind === "name" && arg.name === name),
  );
  return (
    rivals.length > 1 && copying.isFixedBy([...keyWords(call.callee), ...given.flatMap(({ type }) => leaves(type))])
  );
}
