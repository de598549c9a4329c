/** Whether an access reaches the bytes that a copy uses. */
import { within } from "../../analysis/flow/alias";
import type { Node, NodeOf } from "../../analysis/flow/graph";
import { numberOf } from "../../analysis/flow/operators";
import { paths, type Path, type Value } from "../../analysis/flow/values";

export interface Buffer {
  readonly copy: NodeOf<"copy">;
  readonly value: Value;
  readonly role: "source" | "destination";
}

/** `age` counts how often a variable in the buffer's index has changed since the copy. */
export function overlaps(buffer: Buffer, age: number, access: Value, node: Node): boolean {
  return paths(buffer.value).some((held) => paths(access).some((path) => pathsOverlap(buffer, held, age, path, node)));
}

function pathsOverlap({ copy }: Buffer, held: Path, age: number, path: Path, node: Node): boolean {
  if (path.steps.length < held.steps.length) return within(held, path) !== "no" && isStoredIn(held, path.steps.length);
  const answer = within(path, held);
  if (answer === "no") return false;
  const loop = copy.inside.loops.at(-1);
  // After a loop has sent every slice, any slice is in flight.
  if (loop && !node.inside.loops.includes(loop) && (age > 0 || answer === "maybe")) return true;
  const period = periodOf(held);
  if (age > 0 && (period === undefined || age < period)) return false;
  const slice = indexOf(held);
  const inner = path.steps[held.steps.length - (held.offset ? 1 : 0)];
  const index = inner?.kind === "index" ? inner.index : undefined;
  if (answer === "maybe")
    return (
      held.offset === true &&
      slice !== undefined &&
      slice.kind !== "constant" &&
      (index?.key.includes(slice.key) ?? false)
    );
  return held.offset === true || index === undefined || !isBeyond(index, copy.effect.bytes, path.offset ?? false);
}

/** Whether an index starts where the copied part ends, as `half` does after a copy of `half * sizeof(T)` bytes. */
function isBeyond(index: Value, bytes: Value | undefined, offset: boolean): boolean {
  const [start, size] = [numberOf(index), numberOf(bytes)];
  if (start === 0) return false;
  if (start !== undefined && size !== undefined) return start >= size || offset;
  const terms = index.kind === "computed" && index.op === "+" ? index.operands : [index];
  const factors = bytes?.kind === "computed" && bytes.op === "*" ? bytes.operands : bytes ? [bytes] : [];
  return offset || terms.some((term) => factors.some((factor) => factor.key === term.key && term.key !== "1"));
}

/** Whether a buffer's bytes lie inside an object that it is reached from, rather than behind a pointer there. */
function isStoredIn(held: Path, from: number): boolean {
  return held.steps.slice(from).every((step, position) => {
    if (step.kind === "field")
      return step.fact !== undefined && step.fact.type.pointers === 0 && !step.fact.type.name.endsWith("_ptr");
    return held.offset === true && from + position === held.steps.length - 1;
  });
}

/** Whether a path goes through a pointer field, from one of its steps on. */
export function passesPointer({ steps }: Path, from: number): boolean {
  return steps.slice(from).some((step) => step.kind === "field" && (step.fact?.type.pointers ?? 0) > 0);
}

function indexOf(held: Path): Value | undefined {
  const last = held.steps.at(-1);
  return last?.kind === "index" ? last.index : undefined;
}

/** After how many turns an index such as `i % 2` comes back to the same slot. */
export function periodOf(held: Path): number | undefined {
  const find = (value: Value): number | undefined => {
    if (value.kind !== "computed") return undefined;
    const modulus = numberOf(value.operands[1]);
    if (modulus !== undefined && (value.op === "%" || value.op === "&"))
      return value.op === "%" ? modulus : modulus + 1;
    return value.operands.map(find).find((period) => period !== undefined);
  };
  return held.steps
    .map((step) => (step.kind === "index" ? find(step.index) : undefined))
    .find((period) => period !== undefined);
}
