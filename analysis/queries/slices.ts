/** Which part of a buffer a name stands for, as the variables in it change. */
import { mayBe, within } from "../flow/alias";
import type { Assign } from "../flow/effects";
import type { Node } from "../flow/graph";
import { numberOf } from "../flow/operators";
import { dependsOn, indexesOf, startsWith, type Path, type Value } from "../flow/values";
import { MAX_RING } from "../limits";

/** After how many turns an index such as `i % 2` comes back to the same slot. `unknown` stands for `n` in `i % n`. */
export function periodOf(place: Path, unknown = 2): number | undefined {
  const find = (value: Value): number | undefined => {
    if (value.kind !== "computed") return undefined;
    const modulus = numberOf(value.operands[1]);
    if (value.op === "%") return modulus ?? unknown;
    if (value.op === "&" && modulus !== undefined) return modulus + 1;
    return value.operands.map(find).find((period) => period !== undefined);
  };
  return indexesOf(place)
    .map(find)
    .find((period) => period !== undefined);
}

/** Whether a later loop goes through the same array of buffers as one that has ended. */
export function revisits(first: Node, buffer: Value, later: Node, other: Value): boolean {
  const loop = first.inside.loops.at(-1);
  const isEach = (place: Value): place is Path =>
    place.kind === "path" && !place.offset && indexesOf(place).some(({ kind }) => kind !== "constant");
  return (
    loop !== undefined &&
    later.inside.loops.length > 0 &&
    !later.inside.loops.includes(loop) &&
    isEach(buffer) &&
    isEach(other) &&
    buffer.steps.length === other.steps.length &&
    mayBe(buffer, other)
  );
}

/** After how many such assignments an index that toggles or wraps, as by `slot ^= 1`, has its old value again. */
export function cycleOf(place: Path, { target, value }: Assign, unknown = 2): number | undefined {
  if (value.kind !== "computed" || !dependsOn(value, target) || !indexesOf(place).some(({ key }) => key === target.key))
    return undefined;
  const [left, right] = value.operands.map(numberOf);
  if (value.op === "%") return right ?? unknown;
  return value.op === "!" || (value.op === "-" && left === 1) || (/^[&^]$/.test(value.op) && right === 1)
    ? 2
    : undefined;
}

/**
 * How many slots the name of a place has moved on after a step; 0 when it names the same memory again. `undefined`
 * if it will never do so: the pointer is replaced, or its index does not come round.
 */
export function ageAfter(place: Path, age: number, { effect, inside }: Node): number | undefined {
  if (effect.kind === "allocate") return within(place, effect.target) === "no" ? age : undefined;
  if (effect.kind !== "assign") return age;
  const { target, bound } = effect;
  if (startsWith(place, target)) return bound && inside.loops.length === 0 ? age : undefined;
  if (!dependsOn(place, target)) return age;
  const period = endsInOneRound(place, target, inside.loops) ? undefined : (periodOf(place) ?? cycleOf(place, effect));
  return period === undefined ? undefined : (age + 1) % Math.min(Math.max(period, 1), MAX_RING);
}

/** As `(i + 1) % n` does in a loop that runs while `i < n`. */
function endsInOneRound(place: Path, counter: Path, loops: readonly Node[]): boolean {
  const wrapsAt = (bound: Value | undefined): boolean =>
    indexesOf(place).some(
      (index) => index.kind === "computed" && index.op === "%" && index.operands[1]?.key === bound?.key,
    );
  return loops.some(({ effect }) => {
    const test = effect.kind === "turn" ? effect.test : undefined;
    return (
      test?.kind === "computed" && test.op === "<" && test.operands[0]?.key === counter.key && wrapsAt(test.operands[1])
    );
  });
}
