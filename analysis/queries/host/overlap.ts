/** Whether an access reaches the bytes that a copy or a kernel uses. */
import { within } from "../../flow/alias";
import { nodesOf, type Flow, type Node } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { assignmentsTo } from "../../flow/per-flow";
import { constant, mentions, paths, type Path, type Value } from "../../flow/values";
import { cycleOf, periodOf } from "../slices";
import type { Buffer } from "./buffers";

/** `age` counts how often a variable in the buffer's index has changed since the work was enqueued. */
export function overlaps(flow: Flow, buffer: Buffer, age: number, access: Value, node: Node): boolean {
  return paths(buffer.value).some((held) =>
    paths(access).some((path) => pathsOverlap(flow, buffer, held, age, path, node)),
  );
}

function pathsOverlap(
  flow: Flow,
  { work, elements }: Buffer,
  held: Path,
  age: number,
  path: Path,
  node: Node,
): boolean {
  if (path.steps.length < held.steps.length) return within(held, path) !== "no" && isStoredIn(held, path.steps.length);
  const answer = within(path, held);
  if (answer === "no" || passesPointer({ steps: path.steps.slice(0, -1) }, held.steps.length)) return false;
  const loop = work.inside.loops.at(-1);
  // After a loop has sent every slice, any slice is in flight.
  if (loop && !node.inside.loops.includes(loop) && (age > 0 || answer === "maybe")) return true;
  if (age > 0 && age < ringOf(flow, work, held)) return false;
  const slice = indexOf(held);
  const inner = path.steps[held.steps.length - (held.offset ? 1 : 0)];
  const index = inner?.kind === "index" ? inner.index : undefined;
  if (answer === "maybe")
    return (
      held.offset === true &&
      slice !== undefined &&
      slice.kind !== "constant" &&
      index !== undefined &&
      mentions(index, slice)
    );
  if (held.offset === true || index === undefined) return true;
  if (elements) return elements.includes(numberOf(index) ?? -1) || numberOf(index) === undefined;
  // Any number that a kernel is given may be the end of its part.
  const { effect } = work;
  const ends =
    effect.kind === "copy" ? [effect.bytes] : [undefined, ...effect.args.filter((arg) => arg.kind !== "constant")];
  const start = assignmentsTo(flow, index).find(
    (first) => first.effect.value.kind !== "constant" && first.stmt?.kind === "declare",
  );
  return !ends.some((end) => isBeyond(start?.effect.value ?? index, inElements(end, path), path.offset ?? false));
}

/** After how many turns a buffer's name comes round. A ring of unknown size is trusted if its loop waits at all. */
export function ringOf(flow: Flow, work: Node, held: Path): number {
  const loop = work.inside.loops.at(-1);
  const waits = !loop || nodesOf(flow, "wait").some(({ inside }) => inside.loops.includes(loop));
  const unknown = waits ? Infinity : 2;
  const cycles = loop ? nodesOf(flow, "assign").map(({ effect }) => cycleOf(held, effect, unknown)) : [];
  return periodOf(held, unknown) ?? cycles.find((cycle) => cycle !== undefined) ?? Infinity;
}

/** A size such as `2 * sizeof(T)`, as a number of the elements that are accessed. Any other stays as it is. */
function inElements(bytes: Value | undefined, { type }: Path): Value | undefined {
  const isOne = ({ key }: Value): boolean => key === `size(${type?.type.name ?? ""})`;
  if (bytes && isOne(bytes)) return constant(1);
  const factors = bytes?.kind === "computed" && bytes.op === "*" ? bytes.operands : [];
  return (factors.some(isOne) ? factors.find((factor) => numberOf(factor) !== undefined) : undefined) ?? bytes;
}

/** Whether an index starts where the copied part ends, as `half` does after a copy of `half * sizeof(T)` bytes. */
function isBeyond(index: Value, bytes: Value | undefined, offset: boolean): boolean {
  const [start, size] = [numberOf(index), numberOf(bytes)];
  if (start === 0) return false;
  if (start !== undefined && size !== undefined) return start >= size || offset;
  const terms = index.kind === "computed" && index.op === "+" ? index.operands : [index];
  const factors = bytes?.kind === "computed" && bytes.op === "*" ? bytes.operands : bytes ? [bytes] : [];
  return offset || terms.some((term) => factors.some((factor) => factor.key === term.key && numberOf(term) !== 1));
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
export function passesPointer({ steps }: Pick<Path, "steps">, from: number): boolean {
  return steps.slice(from).some((step) => step.kind === "field" && (step.fact?.type.pointers ?? 0) > 0);
}

function indexOf(held: Path): Value | undefined {
  const last = held.steps.at(-1);
  return last?.kind === "index" ? last.index : undefined;
}
