/** Whether the conditions that a path needs can hold together. The search has ruled out those that plainly cannot. */
import { DIAGNOSTIC_BUILD } from "../apis/host";
import { contains } from "../facts/span";
import { mayBe, within } from "../flow/alias";
import { allows, inOneLoop, opposite, testOf } from "../flow/branches";
import { chainOf, guardsOf, isInside, nodesOf, type Frame, type Guard, type Node } from "../flow/graph";
import { not } from "../flow/operators";
import { describe, indexesOf, isConfiguration, isNumber, pathsIn, type Path } from "../flow/values";
import { code, doubtful, type Link } from "./answer";
import type { Scene } from "./scene";

/** A doubt about the path from `first` to `second` that passes none of the `skipped` steps, if there is one. */
export function feasibility(scene: Scene, first: Node, second: Node, skipped: readonly Node[]): Link | undefined {
  const [before, after] = [choicesOf(scene, first), choicesOf(scene, second)];
  const taken = new Set([...before, ...after]);
  const sides = [
    before.filter((guard) => !after.includes(guard)),
    after.filter((guard) => !before.includes(guard)),
    skipped.flatMap((node) => choicesOf(scene, node).filter((guard) => !taken.has(guard))),
  ];
  for (const [index, side] of sides.entries()) {
    const others = sides.slice(index + 1).flat();
    const guard = side.find((one) => others.some((other) => mayExclude(one, other)));
    if (guard) return doubtful("it needs several conditions that may exclude each other", guard.at);
  }
  const setting = sides[2]?.find(isSettingOfPart);
  if (setting) return doubtful(`it needs ${code(describe(setting.test.subject))} to skip a wait`, setting.at);
  const target = skipped.flatMap(chainOf).find(({ frame }) => isOneOfSeveral(scene, frame, first))?.frame;
  if (target)
    return doubtful(`it needs this call to go to a ${code(target.fn.name)} that does not wait`, target.caller?.at);
  const tracked = sides[2]?.find((guard) => tracksWork(scene, guard, first));
  if (tracked)
    return doubtful(
      `it needs ${code(describe(tracked.test.subject))} to skip a wait, and that is set beside the work`,
      tracked.at,
    );
  const flag = sides[2]?.find((guard) => isKernelsFlag(guard, first));
  if (flag)
    return doubtful(`the kernel is given ${code(describe(flag.test.subject))}, which also decides the wait`, flag.at);
  const ended = first.inside.loops.filter((loop) => !second.inside.loops.includes(loop));
  const last = before.find((guard) =>
    ended.some((loop) => contains(loop.at, guard.at) && expectsAnotherTurn(guard, loop)),
  );
  if (last) return doubtful("it needs the loop to end after a turn that expects another", last.at);
  const listed = [...taken].find(({ test: { subject } }) => subject.kind === "computed" && subject.op === "[]");
  if (listed) return doubtful("it needs a list of commands to hold this one", listed.at);
  // Only the turns of a loop lead from one arm of a condition to the other, and then its input decides.
  const [own = [], other = []] = sides;
  const command = own.find((one) => other.some((guard) => opposite(one, guard)) && inputsOf(one).some(isGiven));
  return command && doubtful("it needs the input to take one branch and then the other", command.at);
}

/** The conditions of the statements around a node. An early return that it merely follows chooses nothing. */
function choicesOf({ flow }: Scene, node: Node): Guard[] {
  const chain = chainOf(node);
  return guardsOf(node).filter((guard) => {
    const test = testOf(flow, guard);
    const around = test?.stmt?.at;
    return around && chain.some(({ frame, at }) => frame === test.frame && contains(around, at));
  });
}

/** A flag in an object that another object holds. Whoever made it has set that, out of sight. */
function isSettingOfPart({ test: { subject } }: Guard): boolean {
  return (
    subject.kind === "path" &&
    subject.root.kind === "this" &&
    subject.steps.filter(({ kind }) => kind === "field").length > 1
  );
}

/** Whether a call may also run another body of the same name: an override, a specialisation or an overload. */
function isOneOfSeveral({ flow }: Scene, frame: Frame, work: Node): boolean {
  const { caller, fn } = frame;
  const isRival = (other: Frame): boolean =>
    other.fn !== fn &&
    other.fn.name === fn.name &&
    other.caller?.frame === caller?.frame &&
    other.caller?.at === caller?.at;
  return caller !== undefined && !isInside(work.frame, frame) && flow.frames.some(isRival);
}

/** Whether a wait depends on a mark or a count that the work's loop sets, in a way that the search does not follow. */
function tracksWork({ flow }: Scene, { test }: Guard, work: Node): boolean {
  const { subject } = test;
  if (subject.kind !== "path" || allows(test, 0) || !allows(test, 1)) return false;
  return nodesOf(flow, "assign").some((node) => {
    const { target, value } = node.effect;
    const isFollowed = value.kind === "constant" && (isNumber(value, 0) || indexesOf(target).length === 0);
    return !isFollowed && inOneLoop(node, work) && mayBe(target, subject);
  });
}

function isKernelsFlag({ test: { subject } }: Guard, { effect }: Node): boolean {
  return (
    effect.kind === "launch" && effect.args.some(({ key, type }) => key === subject.key && type?.type.name === "bool")
  );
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
  if ([a, b].every(({ test: { subject } }) => isConfiguration(subject) && !DIAGNOSTIC_BUILD.test(subject.condition)))
    return true;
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
  const keepsZero = subject.kind === "computed" && /^([%&*/]|<<|>>)$/.test(subject.op) && subject.operands[0];
  return keepsZero && keepsZero.key === known.subject.key
    ? known.relation === "==" && known.value === 0 && allows(test, 0)
    : false;
}
