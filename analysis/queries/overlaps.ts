/** Whether two accesses meet in memory, and whether one line of code meets several streams. */
import { ARITHMETIC_TYPE } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import { children, walk, type Code } from "../facts/walk";
import { same, within } from "../flow/alias";
import { inOneLoop } from "../flow/branches";
import type { Launch } from "../flow/effects";
import { nodesOf } from "../flow/graph";
import { kernelsOf } from "../flow/kernels";
import { numberOf } from "../flow/operators";
import {
  allocationOf,
  dependsOn,
  indexesOf,
  inputsOf,
  lastField,
  startsWith,
  UNKNOWN,
  type Path,
  type Value,
} from "../flow/values";
import type { Program } from "../program/program";
import type { Access } from "./accesses";
import type { Work } from "./ordered";
import { isDefaultStream } from "./same";
import type { Scene } from "./scene";

/** Slices whose offsets cannot be compared are taken to be apart. */
export function overlap(earlier: Access, later: Access): boolean {
  return same(earlier.place, later.place) === "yes" || covers(earlier, later) || covers(later, earlier);
}

/** Whether an access is to all of a buffer or an object, and another to a part of it. */
function covers({ node: { effect }, place, guessed }: Access, part: Access): boolean {
  if (guessed && isOnlyPointer(part.place, place)) return true;
  const moves = indexesOf(part.place)
    .slice(-1)
    .some((index) => numberOf(index) === undefined);
  const isWhole = effect.kind === "launch" ? effect.frees === true : moves && isDefaultStream(effect.stream);
  return isWhole && allocationOf(part.place).some((buffer) => same(buffer, place) === "yes");
}

/** An unseen kernel that is given a descriptor of one buffer uses that buffer. */
function isOnlyPointer(place: Path, object: Path): boolean {
  const fields = lastField(place)?.fact?.owner?.fields ?? [];
  const pointers = fields.filter(({ type }) => type.pointers > 0 || /deviceptr/i.test(type.name));
  return pointers.length === 1 && place.steps.length === object.steps.length + 1 && within(place, object) === "yes";
}

/**
 * Whether the same words name another stream on a later turn of a loop. With a place, on a turn that comes back to
 * that place: not so for `streams[2 * i]` and `buffers[i]`.
 */
export function rotates({ flow }: Scene, { effect, inside }: Work, place?: Path): boolean {
  if (inside.loops.length === 0) return false;
  const counts = (value: Value): boolean =>
    nodesOf(flow, "assign").some(
      ({ effect: { target, value: next }, inside: { loops } }) =>
        loops.some((loop) => inside.loops.includes(loop)) &&
        dependsOn(value, target) &&
        (dependsOn(next, target) || next.key === UNKNOWN.key),
    );
  const own = place ? indexesOf(place) : [];
  const moves = (pick: Value): boolean =>
    !own.some((index) => holds(index, pick) || turnsWith(index, pick)) &&
    (pick.kind === "computed" ? pick.operands.some(moves) : counts(pick));
  return inputsOf(effect.stream).flatMap(indexesOf).some(moves);
}

/** `buffers[(i + 1) % 2]` comes round exactly when `streams[i % 2]` does. */
function turnsWith(index: Value, pick: Value): boolean {
  const [period, other] = [index, pick].map((value) =>
    value.kind === "computed" && value.op === "%" ? value.operands[1]?.key : undefined,
  );
  return period !== undefined && period === other && inputsOf(pick).every((input) => dependsOn(index, input));
}

function holds(whole: Value, part: Value): boolean {
  return (
    whole.key === part.key ||
    (whole.kind === "computed" && whole.op !== "%" && whole.operands.some((operand) => holds(operand, part)))
  );
}

/** Whether two launches are told different things, as when each is to work on a part of one buffer. */
export function mayDivide({ program, flow }: Scene, { effect: a, inside }: Work, { effect: b }: Work): boolean {
  if (a.kind !== "launch" || b.kind !== "launch" || a.library !== undefined) return false;
  if (a.kernel.key !== b.kernel.key) {
    const [mine, theirs] = [listsOf(program, a), listsOf(program, b)];
    return mine.length > 0 && theirs.length > 0 && !mine.some((list) => theirs.includes(list));
  }
  const changed = nodesOf(flow, "assign")
    .filter((node) => a === b && inOneLoop(node, { inside }))
    .map(({ effect }) => effect.target);
  const varies = (arg: Value): boolean =>
    changed.some((target) => dependsOn(arg, target) || (arg.kind === "path" && startsWith(target, arg)));
  const [kernel] = kernelsOf(program, a);
  const picks = (arg: Value, position: number): boolean =>
    arg.type?.type.pointers === 1
      ? kernel !== undefined && listsIndexes(program, kernel, position)
      : !(kernel && isOnlyData(program, kernel, position));
  return (
    numbersOf(a.kernel) !== numbersOf(b.kernel) ||
    a.args.some((arg, position) => (arg.key !== b.args[position]?.key || varies(arg)) && picks(arg, position))
  );
}

/** The keys of the arrays from which a launch takes the indexes of its stores. */
function listsOf(program: Program, launch: Launch): string[] {
  const [kernel] = kernelsOf(program, launch);
  return launch.args.flatMap(({ key, type }, position) =>
    kernel && type?.type.pointers === 1 && listsIndexes(program, kernel, position) ? [key] : [],
  );
}

/** The numbers and enumerators among a kernel's template arguments. */
function numbersOf(kernel: Value): string {
  const written = kernel.kind === "functions" ? kernel.args.map(({ type }) => type.name) : [];
  return written.filter((name) => !ARITHMETIC_TYPE.test(name)).join();
}

/** Whether a kernel takes the index of a store from an array that it is given, itself or through variables. */
function listsIndexes({ sources }: Program, kernel: FunctionFact, position: number): boolean {
  const names = new Set([kernel.params[position]?.name]);
  const uses = (code: Code | undefined): boolean =>
    code?.kind === "name" ? names.has(code.name) : code !== undefined && children(code).some(uses);
  let found = false;
  walk(sources.body(kernel).block, (code) => {
    if (code.kind === "declare") for (const { name, init } of code.variables) if (uses(init)) names.add(name);
    found ||= code.kind === "assign" && code.target.kind === "index" && uses(code.target.index);
  });
  return found;
}

/** Whether a kernel's parameter picks no element: it is no integer, or is only stored. */
function isOnlyData({ sources }: Program, kernel: FunctionFact, position: number): boolean {
  const { name, type } = kernel.params[position] ?? {};
  const isStore = (code: Code): boolean => code.kind === "assign" && code.target.kind === "index";
  const steers = (code: Code | undefined, stored: boolean): boolean =>
    code?.kind === "name"
      ? code.name === name && !stored
      : code !== undefined &&
        children(code).some((child) => steers(child, code.kind !== "index" && (stored || isStore(code))));
  return (
    /^(float|double)$/.test(type?.name ?? "") || (name !== undefined && !steers(sources.body(kernel).block, false))
  );
}

/** Whether each turn of a loop may be given a part of its own, by a number that a call works out. */
export function isPartOfTurn({ node: { effect }, place }: Access): boolean {
  const args = effect.kind === "launch" ? effect.args.filter(({ type }) => !type?.type.pointers) : [];
  return [...indexesOf(place), ...args]
    .flatMap(inputsOf)
    .some((input) => input.root.kind === "result" || (input.root.kind === "local" && lastField(input) !== undefined));
}
