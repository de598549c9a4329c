/** What keeps a touch of a buffer in flight from being a sure fault. */
import { mayBe, same, within } from "../../flow/alias";
import { areAlternatives } from "../../flow/branches";
import { chainOf, is, meeting, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { isFailure, operandsOf } from "../../flow/operands";
import { numberOf } from "../../flow/operators";
import type { Pending } from "../../flow/order";
import { searchFrom } from "../../flow/search";
import { Stores } from "../../flow/stores";
import { describe, lastField, mentions, paths, type Value } from "../../flow/values";
import { accessesOf } from "../accesses";
import { code, doubtful, likely, type Link } from "../answer";
import { doubtsOn } from "../ordered";
import { nameOfStream } from "../same";
import type { Scene } from "../scene";
import { ageAfter } from "../slices";
import type { Arrival, Flight } from "./flights";
import { SharedMemory } from "./memory";

export function linksOf(scene: Scene, flight: Flight, arrival: Arrival): Link[] {
  const { buffer, touch, nextCall } = arrival;
  const { work, value, kind, shared, guessed } = buffer;
  const doubts: readonly (() => Link | false | undefined)[] = [
    () => touch === "unknown" && doubtful("what that code does with it is not known"),
    () => kind === "pageable" && doubtful("a copy to pageable memory has always been seen to block"),
    () => guessed === true && doubtful("what the kernel reads and writes is guessed", work.at),
    () => aboutPath(scene, flight, arrival),
    () => isUndecided(scene, arrival) && doubtful("the helper may choose a safe way at run time"),
    () => mayHaveWaited(scene, flight, arrival),
    () => replacement(scene, arrival),
    () =>
      shared !== undefined &&
      work.effect.dialect !== "sycl" &&
      scene.program.shared(SharedMemory).isMixed(scene.flow, value) &&
      doubtful(`${code(describe(value))} is ${shared.memory} only for some objects`),
    () => nextCall && likely(`callers may call ${code(scene.flow.fn.name)} again at once`, scene.flow.fn.nameAt),
  ];
  // One doubt decides, and the later ones are costly.
  for (const doubt of doubts) {
    const link = doubt();
    if (link) return [link];
  }
  return [];
}

/** Unseen code that is given the stream may wait, unless the author waits after it elsewhere. Two calls share no conditions. */
function aboutPath(
  scene: Scene,
  { skipped }: Flight,
  { buffer: { work }, node, pending, nextCall }: Arrival,
): Link | undefined {
  const [first] = pending;
  const isNeedless = ({ unseen }: Pending): boolean => !unseen || [...skipped].some(({ id }) => id > unseen.id);
  const path = first && pending.some(isNeedless) ? { ...first, unseen: undefined } : first;
  return path && doubtsOn(scene, nextCall ? node : work, node, path, nextCall ? [] : skipped)[0];
}

/** Whether the call that touches the buffer may instead copy to it in order, or free it with a wait, for all that is known. */
function isUndecided({ flow, order }: Scene, { buffer, node, pending }: Arrival): boolean {
  const [, site] = meeting(buffer.work, node);
  if (site.frame === node.frame) return false;
  const isAlternative = (other: Node): boolean =>
    chainOf(other).some(({ frame, at }) => frame === site.frame && at.start === site.at.start) &&
    areAlternatives(other, node);
  const copies = nodesOf(flow, "copy").filter(
    (copy) => mayBe(copy.effect.target, buffer.value) && pending.every((state) => order.precedes(state, copy)),
  );
  const releases = nodesOf(flow, "release").filter(({ effect, id, at }) => {
    const before = flow.nodes[id - 1];
    return before && is(before, "wait") && before.at.start === at.start && mayBe(effect.target, buffer.value);
  });
  return [...copies, ...releases].some(isAlternative);
}

/** The host has waited for a stream that another object was handed, which may be the work's own. */
function mayHaveWaited(
  { program, flow }: Scene,
  { passed, skipped }: Flight,
  { buffer: { work }, node }: Arrival,
): Link | undefined {
  const ownerOf = (stream: Value): unknown => paths(stream).map(lastField)[0]?.fact?.owner;
  const { stream } = work.effect;
  for (const wait of passed) {
    const other = is(wait, "wait") && wait.effect.on === "stream" ? wait.effect.target : undefined;
    if (!other || skipped.has(wait) || wait.id > node.id || stream.kind === "constant") continue;
    if (!ownerOf(other) || ownerOf(other) === ownerOf(stream)) continue;
    if (
      program
        .shared(Stores)
        .origins(flow, other)
        .some(
          (origin) =>
            is(origin.node, "assign") && paths(origin.node.effect.value).some(({ root }) => root.kind === "param"),
        )
    )
      return doubtful(
        `${nameOfStream(stream)} and ${nameOfStream(other)}, which is waited for, may be one stream`,
        wait.at,
      );
  }
  return undefined;
}

/** A torn upload does no harm if its stream replaces all of it before anything reads it. */
function replacement(
  scene: Scene,
  { buffer: { work, role }, node: touched, touch, nextCall }: Arrival,
): Link | undefined {
  const [target] = is(work, "copy") ? paths(work.effect.target) : [];
  if (!target || !is(work, "copy") || role !== "source" || touch !== "write" || nextCall) return undefined;
  const isTarget = (value: Value): boolean => within(value, target) !== "no" || within(target, value) !== "no";
  const reads = (node: Node): boolean =>
    is(node, "copy") || is(node, "launch")
      ? accessesOf(scene, node).some(({ place, mode }) => mode !== "write" && isTarget(place))
      : (is(node, "message") || (is(node, "call") && !node.effect.callee)) && operandsOf(node.effect).some(isTarget);
  const seen = { replacing: undefined as Node | undefined, read: false, left: false, used: false };
  searchFrom<"sent" | "read" | "torn" | "replaced">(scene.flow, scene.program.memory, work, {
    start: "sent",
    key: String,
    step(state, node) {
      if (isFailure(node) || returnsError(node)) return [];
      if (state === "replaced") {
        seen.used ||= reads(node);
        return seen.used ? [] : [state];
      }
      if (node === touched) return state === "read" ? ((seen.read = true), []) : ["torn"];
      if (reads(node)) return state === "torn" ? ((seen.read = true), []) : ["read"];
      if (is(node, "copy") && covers(node, work))
        return state === "torn" ? ((seen.replacing = node), ["replaced"]) : [];
      if (ageAfter(target, 0, node) !== 0) return state === "torn" ? ((seen.read = true), []) : ["read"];
      seen.left ||= state === "torn" && node === scene.flow.exit;
      return [state];
    },
  });
  // A loop that fills and sends is meant to feed somebody. A path that ends with the torn data leaves it to the caller.
  const feeds = seen.replacing === work && meeting(work, touched)[0].frame.depth === 0;
  const harmless = seen.replacing && !seen.read && (seen.used || !(seen.left || feeds));
  return harmless
    ? doubtful("the same stream uploads it again before anything reads it", seen.replacing?.at)
    : undefined;
}

function returnsError({ effect, stmt, guard }: Node): boolean {
  return (
    stmt?.kind === "return" && guard !== undefined && effect.kind === "assign" && (numberOf(effect.value) ?? 0) < 0
  );
}

function covers({ effect: later }: NodeOf<"copy">, { effect: earlier }: NodeOf<"copy">): boolean {
  if (same(later.target, earlier.target) !== "yes" || same(later.stream, earlier.stream) !== "yes") return false;
  const [mine, theirs] = [factorsOf(later.bytes), factorsOf(earlier.bytes)];
  const product = (factors: readonly Value[]): number =>
    factors.reduce((all, factor) => all * (numberOf(factor) ?? 1), 1);
  const [own, other] = [mine, theirs].map((factors) =>
    factors.filter((factor) => factor.kind !== "constant" && !(factor.kind === "computed" && factor.op === "size")),
  );
  // A count that is worked out from the first, or that has another name, is a part of it.
  const alike =
    own?.length === other?.length &&
    own?.every((factor) =>
      other?.some(
        (it) =>
          it.key === factor.key || (describe(it) === describe(factor) && it.kind === "path" && !mentions(factor, it)),
      ),
    );
  return alike === true && product(mine) >= product(theirs);
}

function factorsOf(bytes: Value | undefined): Value[] {
  return bytes?.kind === "computed" && bytes.op === "*" ? bytes.operands.flatMap(factorsOf) : bytes ? [bytes] : [];
}
