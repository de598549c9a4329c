/** State that exists once, but that only one copy uses: the copy's own parameters choose it. */
import type { Expr } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import type { Copying } from "./copies";
import { isEnumerator } from "./flags";
import { isArrayElement, pathOf } from "./paths";
import { Statics } from "./statics";
import { partsOf, type Step } from "./steps";
import { templatesAround } from "./template-copies";
import type { Touch } from "./touches";
import { leaves } from "./type-text";
import type { Region } from "./regions";

export function isSelected(
  program: Program,
  copying: Copying,
  region: Region,
  touch: Touch,
  all: readonly Touch[],
): boolean {
  if (!touch.state || copying.parameters.length === 0) return false;
  const same = all.filter(({ state }) => state?.variable === touch.state?.variable);
  return (
    byIndex(program, copying, touch) ||
    byBranch(program, copying, touch, same) ||
    byOverload(program, copying, region, touch, same)
  );
}

/** `queues[Level]`, `totals[Traits<T>::index]` */
function byIndex(program: Program, copying: Copying, touch: Touch): boolean {
  const { selectors } = pathOf(program, touch);
  const words = selectors.flatMap((selector) =>
    selector.kind === "index" && isArrayElement(touch, selectors, selector) ? keyWords(program, selector.index) : [],
  );
  return copying.isFixedBy(words);
}

function keyWords(program: Program, key: Expr): string[] {
  if (key.kind === "cast") return keyWords(program, key.operand);
  const named = key.kind === "name" || key.kind === "literal" || key.kind === "choice";
  return (named && key.at.macro ? [key.at.macro.name] : []).concat(
    key.kind === "name" ? [key.name, ...key.scope, ...[...key.args, ...key.scopeArgs].flatMap(leaves)] : [],
  );
}

/** One branch of `if constexpr (std::is_same_v<T, float>)` or `if (Level == 0)`. */
function byBranch(program: Program, copying: Copying, { origin }: Touch, same: readonly Touch[]): boolean {
  const branchOf = (step: Step, test: Step): boolean | undefined =>
    step.tests.includes(test) ? step.index < (test.otherwise ?? 0) : undefined;
  return origin.tests.some(
    (test) =>
      test.expr !== undefined &&
      test.otherwise !== undefined &&
      copying.isFixedBy(comparedWords(program, test.expr)) &&
      same.every((other) => branchOf(other.origin, test) === branchOf(origin, test)),
  );
}

function comparedWords(program: Program, test: Expr): string[] {
  if (test.kind === "binary") {
    const constant = test.right.kind === "literal" || (test.right.kind === "name" && isEnumerator(program, test.right));
    return test.op === "==" && constant ? keyWords(program, test.left) : [];
  }
  if (test.kind !== "name") return [];
  return [test.name, ...test.scope].some((word) => /^(is_same(_v)?|same_as)$/.test(word))
    ? keyWords(program, test)
    : [test.name];
}

/** The template's argument picks one of several overloads or specialisations, and no other has this state. */
function byOverload(
  program: Program,
  copying: Copying,
  { fn }: Region,
  { origin, through }: Touch,
  same: readonly Touch[],
): boolean {
  const [callee] = through;
  if (copying.byMacros || !callee || templatesAround(program, callee).length > 0) return false;
  if (through.length > 1 || same.some((other) => other.through[0] !== callee)) return false;
  const statics = program.shared(Statics);
  const { locals } = statics.steps(fn);
  return partsOf(origin.expr).some((call) => {
    if (call.kind !== "call") return false;
    const rivals = statics.callees(call, fn).filter(({ params }) => params.length === callee.params.length);
    if (rivals.length < 2 || !rivals.includes(callee)) return false;
    const types = call.args.flatMap((arg) => (arg.kind === "name" && locals.get(arg)) || []).map(({ type }) => type);
    return copying.isFixedBy([...keyWords(program, call.callee), ...types.flatMap(leaves)]);
  });
}
