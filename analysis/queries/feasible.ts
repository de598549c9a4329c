/** Whether the conditions that a path needs can hold together. The search has ruled out those that plainly cannot. */
import { contains } from "../facts/span";
import { within } from "../flow/alias";
import { allows, choicesOf, opposite } from "../flow/branches";
import type { Guard, Node } from "../flow/graph";
import { not } from "../flow/operators";
import { pathsIn, type Path } from "../flow/values";
import { doubtful, type Link } from "./answer";
import type { Scene } from "./scene";
import { doubtOnSkipping } from "./skipping";

/** A doubt about the path from `first` to `second` that passes none of the `skipped` steps, if there is one. */
export function feasibility({ flow }: Scene, first: Node, second: Node, skipped: readonly Node[]): Link | undefined {
  const [before, after] = [choicesOf(flow, first), choicesOf(flow, second)];
  const taken = new Set([...before, ...after]);
  const own = before.filter((guard) => !after.includes(guard));
  const other = after.filter((guard) => !before.includes(guard));
  const avoided = skipped.flatMap((node) => choicesOf(flow, node).filter((guard) => !taken.has(guard)));
  const clash =
    own.find((one) => [...other, ...avoided].some((guard) => mayExclude(one, guard))) ??
    other.find((one) => avoided.some((guard) => mayExclude(one, guard)));
  if (clash) return doubtful("it needs several conditions that may exclude each other", clash.at);
  const skipping = doubtOnSkipping({ flow, work: first, own, waits: skipped, avoided });
  if (skipping) return skipping;
  const ended = first.inside.loops.filter((loop) => !second.inside.loops.includes(loop));
  const last = before.find((guard) =>
    ended.some((loop) => contains(loop.at, guard.at) && expectsAnotherTurn(guard, loop)),
  );
  if (last) return doubtful("it needs the loop to end after a turn that expects another", last.at);
  const listed = [...taken].find(({ test: { subject } }) => subject.kind === "computed" && subject.op === "[]");
  if (listed) return doubtful("it needs a list of commands to hold this one", listed.at);
  // Only the turns of a loop lead from one arm of a condition to the other, and then its input decides.
  const command = own.find((one) => other.some((guard) => opposite(one, guard)) && inputsOf(one).some(isGiven));
  return command && doubtful("it needs the input to take one branch and then the other", command.at);
}

/** Whether a condition repeats that of a loop around it, as `if (!done)` in `while (!done)`. */
function expectsAnotherTurn({ test: { subject, relation, value } }: Guard, { effect }: Node): boolean {
  const repeated = value !== 0 ? undefined : relation === "==" ? not(subject) : relation === "!=" && subject;
  return effect.kind === "turn" && repeated ? effect.test?.key === repeated.key : false;
}

function inputsOf({ test }: Guard): Path[] {
  return pathsIn(test.subject);
}

function isGiven({ root }: Path): boolean {
  return root.kind === "param" || root.kind === "this";
}

/** Two tests of one number are compared exactly. Two that are worked out from one input, or by unseen code, are not. */
function mayExclude(a: Guard, b: Guard): boolean {
  if (a.test.subject.key === b.test.subject.key || followsFromZero(a, b) || followsFromZero(b, a)) return false;
  const [left, right] = [inputsOf(a), inputsOf(b)];
  const isUnseen = ([whole]: readonly Path[]): boolean =>
    whole?.root.kind === "result" || (whole?.root.kind === "global" && !whole.root.fact);
  return (
    (isUnseen(left) && isUnseen(right)) ||
    left.some(({ key }) => right.some((input) => input.key === key)) ||
    asksAbout(left, right) ||
    asksAbout(right, left)
  );
}

/** As `config.onGpu()` may ask about `config.device`. */
function asksAbout([call]: readonly Path[], inputs: readonly Path[]): boolean {
  const objects = call?.root.kind === "result" ? (call.root.args ?? []) : [];
  return objects.some((object) => inputs.some((input) => within(input, object) === "yes"));
}

/** As `step % n == 0` does from `step == 0`. */
function followsFromZero({ test: known }: Guard, { test }: Guard): boolean {
  const { subject } = test;
  const keepsZero = subject.kind === "computed" && /^([%&*/]|<<|>>)$/.test(subject.op);
  const isZero = known.relation === "==" && known.value === 0;
  return isZero && keepsZero && subject.operands[0]?.key === known.subject.key && allows(test, 0);
}
