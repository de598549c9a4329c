/** What keeps a touch of a buffer in flight from being a sure fault. */
import { contains } from "../../facts/span";
import { mayBe, within } from "../../flow/alias";
import { areAlternatives } from "../../flow/branches";
import { chainOf, guardsOf, is, meeting, nodesOf, type Guard, type Node } from "../../flow/graph";
import type { Pending } from "../../flow/order";
import { Stores } from "../../flow/stores";
import { describe, indexesOf, isConfiguration, lastField, paths, pathsIn, type Value } from "../../flow/values";
import { code, doubtful, likely, type Link } from "../answer";
import { doubtsOn } from "../ordered";
import { outsideProduct } from "../product";
import { nameOfStream } from "../same";
import type { Scene } from "../scene";
import type { Arrival, Flight } from "./flights";
import { SharedMemory } from "./memory";
import { replacement } from "./replaced";

export function linksOf(scene: Scene, flight: Flight, arrival: Arrival): Link[] {
  const { buffer, touch, nextCall } = arrival;
  const { work, value, kind, shared, guessed } = buffer;
  const doubts: readonly (() => Link | false | undefined)[] = [
    () => touch === "unknown" && doubtful("what that code does with it is not known"),
    () => kind === "pageable" && doubtful("a copy to pageable memory has always been seen to block"),
    () => guessed === true && doubtful("what the kernel reads and writes is guessed", work.at),
    () => arrival.retries && doubtful("it needs the loop to go on after an error"),
    () => aboutPath(scene, flight, arrival),
    () => switchedOff(scene, arrival),
    () => outsideProduct(arrival.node) ?? outsideProduct(work),
    () => commandOf(arrival),
    () => isUndecided(scene, arrival) && doubtful("the helper may choose a safe way at run time"),
    () => mayHaveWaited(scene, flight, arrival),
    () => replacement(scene, arrival),
    () =>
      shared !== undefined &&
      work.effect.dialect !== "sycl" &&
      scene.program.shared(SharedMemory).isMixed(scene.flow, value) &&
      doubtful(`${code(describe(value))} is ${shared.memory} only for some objects`),
    () => storesTheSame(scene, arrival) && doubtful("it stores the value that is there already"),
    () => nextCall && likely(`callers may call ${code(scene.flow.fn.name)} again at once`, scene.flow.fn.nameAt),
    () => is(arrival.node, "call") && likely(`${code(arrival.node.effect.name)} is given it, and its code is not seen`),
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

/** Whether a store puts the same number where the last one before the work did. */
function storesTheSame({ flow }: Scene, { buffer: { work, role }, node }: Arrival): boolean {
  if (role !== "source" || !is(node, "write") || node.effect.data.kind !== "constant") return false;
  const { target, data } = node.effect;
  const fills = (other: Node): boolean =>
    (is(other, "write") || is(other, "copy")) && other.id < work.id && within(target, other.effect.target) !== "no";
  const last = flow.nodes.findLast(fills);
  return (
    last !== undefined &&
    is(last, "write") &&
    last.effect.target.key === target.key &&
    last.effect.data.key === data.key &&
    paths(target)
      .flatMap(indexesOf)
      .every(({ kind }) => kind === "constant") &&
    guardsOf(last).every((guard) => guardsOf(work).includes(guard))
  );
}

/** The touch is compiled only with a macro whose definition has been commented out. */
function switchedOff({ program: { sources } }: Scene, { node }: Arrival): Link | undefined {
  for (const { test, at } of guardsOf(node)) {
    const macro =
      isConfiguration(test.subject) && test.relation === "!="
        ? /^defined\((\w+)\)$/.exec(test.subject.condition)?.[1]
        : undefined;
    if (
      macro &&
      sources.filesDefining("macro", macro).length === 0 &&
      sources.text(at.file)?.includes(`#define ${macro}`)
    )
      return doubtful(`it is compiled only with ${code(macro)}, whose definition is commented out`, at);
  }
  return undefined;
}

/** A helper that goes through a list of commands starts the work only if its caller's list holds that one. */
function commandOf({ buffer: { work }, node }: Arrival): Link | undefined {
  const lists = work.inside.loops.filter(({ stmt, frame }) => stmt?.kind === "loop" && stmt.each && frame.depth > 0);
  const isCommand = ({ test: { subject }, at }: Guard): boolean =>
    lists.some((loop) => contains(loop.at, at)) &&
    pathsIn(subject).every((path) => !lastField(path)) &&
    pathsIn(subject).some(({ root }) => root.kind === "local" && !root.variable);
  const guard = guardsOf(work).find((own) => isCommand(own) && !guardsOf(node).includes(own));
  return guard && doubtful("it needs the caller's list to hold this command", guard.at);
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
