/** Work on two streams that touches the same memory, with nothing to order it. */
import { spanKey } from "../facts/span";
import { mayBe, same } from "../flow/alias";
import { inOneLoop } from "../flow/branches";
import { is, meeting, nodesOf, type Node } from "../flow/graph";
import type { Pending } from "../flow/order";
import { allocationOf, isStatic, lastField, paths, type Value } from "../flow/values";
import { isDeviceSymbol } from "../program/device";
import { accessesOf, nearestWorkIn, type Access } from "./accesses";
import { doubtful, type Link } from "./answer";
import { isPartOfTurn, mayDivide, overlap, rotates } from "./overlaps";
import { replacedBy } from "./host/replaced";
import { doubtsOn, ordered, overtakes, whileRunning, type Work } from "./ordered";
import { isDefaultStream, streamsDiffer } from "./same";
import { Scene } from "./scene";
import { ageAfter } from "./slices";
import { strayLink } from "./strays";

export interface Conflict {
  readonly earlier: Access;
  /** It is enqueued later, which may be on the next turn of a loop, and can run first. */
  readonly later: Access;
  readonly nextTurn: boolean;
  /** The two are in different functions, which callers may call one after the other. */
  readonly acrossCalls?: boolean;
  /** The waits for an event that the later work's stream passes, none of which covers the earlier work. */
  readonly idleWaits: readonly Node[];
  readonly links: readonly Link[];
}

interface Arrival {
  readonly later: Access;
  readonly pending: Pending;
}

/** The scene must be wary. */
export function conflictsIn(scene: Scene): Conflict[] {
  const work = nearestWorkIn(scene).filter(({ effect }) => effect.dialect !== "sycl" && !effect.streamUnknown);
  const streams = new Set(work.map(({ effect }) => effect.stream.key));
  if (streams.size < 2 && !switchesDevice(scene) && !work.some((node) => rotates(scene, node))) return [];
  const byRoot = new Map<string, Access[]>();
  // Of a step that reads and writes a place, the write says all.
  const isImplied = (access: Access): boolean =>
    access.mode === "read" &&
    accessesOf(scene, access.node).some(({ mode, place }) => mode === "write" && place.key === access.place.key);
  for (const access of work.flatMap((node) => accessesOf(scene, node)).filter((access) => !isImplied(access)))
    if (!byRoot.get(access.place.root.key)?.push(access)) byRoot.set(access.place.root.key, [access]);
  const trusting = new Scene(scene.program, scene.flow);
  const confirmed = new Set<string>();
  const pairOf = (...pair: Access[]): string =>
    pair.map(({ node }) => spanKey(node.at) + node.effect.stream.key).join();
  return [...byRoot.values()].flatMap((accesses) =>
    accesses.flatMap((earlier) => {
      const { stream } = earlier.node.effect;
      const moves = stream.kind === "constant" ? switchesDevice(scene) : rotates(scene, earlier.node, earlier.place);
      const rivals = accesses.filter(
        (later) =>
          (moves || later.node.effect.stream.key !== stream.key) &&
          mayConflict(scene, earlier, later) &&
          !isPolled(later, accesses) &&
          !confirmed.has(pairOf(earlier, later)) &&
          apartness(scene, earlier.node, later.node),
      );
      const quick = rivals.length > 0 ? arrivals(scene, earlier, rivals, new Set()) : [];
      return quick.flatMap(({ later }) => {
        const involvesDefault = [earlier, later].some(({ node }) => isDefaultStream(node.effect.stream));
        const conflict = confirm(scene, involvesDefault ? scene : trusting, earlier, later);
        if (conflict) confirmed.add(pairOf(earlier, later));
        return conflict ?? [];
      });
    }),
  );
}

function switchesDevice({ flow }: Scene): boolean {
  return nodesOf(flow, "set-device").length > 1;
}

function mayConflict(scene: Scene, earlier: Access, later: Access): boolean {
  const [first, second] = [earlier.node, later.node];
  if (earlier.mode === later.mode && earlier.mode !== "write") return false;
  if (areDisjoint(earlier.elements, later.elements) || areDisjoint(earlier.fields, later.fields)) return false;
  if (first.inside.thread !== second.inside.thread) return false;
  if (second.id <= first.id && !inOneLoop(first, second)) return false;
  const switches = switchesDevice(scene);
  // Each GPU has a symbol of its own, and a copy that overwrites one is a matter for its stagings.
  if (isDeviceSymbol(later.place.root.fact) && (switches || (second.effect.kind === "copy" && later.mode === "write")))
    return false;
  return overlap(earlier, later) && areInOneRun(scene, first, second) && !isCalleesAffair(first, second);
}

function areDisjoint<T>(a: readonly T[] | undefined, b: readonly T[] | undefined): boolean {
  return a !== undefined && b !== undefined && !a.some((item) => b.includes(item));
}

/** Captured work runs with its own graph, and with nothing else that is enqueued around it. */
function areInOneRun({ flow }: Scene, a: Work, b: Work): boolean {
  if (!a.effect.captured || !b.effect.captured) return !a.effect.captured && !b.effect.captured;
  return !nodesOf(flow, "capture").some(({ id, effect }) => !effect.begins && id > a.id !== id > b.id);
}

/** Whether one call leads to both, and has chosen their streams itself. Its own scene then shows all that matters. */
function isCalleesAffair(first: Work, second: Work): boolean {
  const { frame } = meeting(first, second)[0];
  const repeats = second.id <= first.id && first.inside.loops.some((loop) => loop.frame.depth < frame.depth);
  if (frame.depth === 0 || frame.lambda || repeats) return false;
  const isHanded = (stream: Value): boolean =>
    frame.args.some((arg) => arg.kind !== "constant" && mayBe(arg, stream)) ||
    paths(stream).some((path) => !isStatic(path.root) && !lastField(path));
  return (
    first.effect.stream.kind !== "constant" &&
    second.effect.stream.kind !== "constant" &&
    ![first, second].some(({ effect }) => isHanded(effect.stream))
  );
}

/** Why the streams of two pieces of work do not wait for each other. Nothing if they may. */
function apartness(scene: Scene, first: Work, second: Work): Link | undefined {
  const streams = [first.effect.stream, second.effect.stream] as const;
  const stray = [first, second].find(({ effect }) => isDefaultStream(effect.stream));
  const other = streams.find((stream) => stream.kind !== "constant");
  const link = stray && other ? strayLink(scene, stray, other) : streamsDiffer(scene, ...streams, second);
  // Two streams that nothing tells apart are more often one than not.
  return link?.strength === "doubtful" && meeting(first, second)[0].frame.depth > 0 ? undefined : link;
}

/** A flag that a kernel polls is meant to be written while that runs. */
function isPolled({ place }: Access, accesses: readonly Access[]): boolean {
  return accesses.some((other) => other.mode === "poll" && same(other.place, place) !== "no");
}

/** A copy within the device returns at once, also in the form without `Async`. */
export function pendingAfter({ order }: Scene, node: Work): Pending | undefined {
  const { effect } = node;
  const returnsAtOnce = effect.kind === "copy" && effect.direction === "on-device";
  return order.start(returnsAtOnce ? { ...node, effect: { ...effect, blocking: false } } : node);
}

/** The first rival on each path that can start while an access is still running. */
function arrivals(scene: Scene, earlier: Access, rivals: readonly Access[], skipped: Set<Node>): Arrival[] {
  const found = new Map<Node, Arrival>();
  const start = pendingAfter(scene, earlier.node);
  // Whatever slice comes next, work on the whole buffer meets this one.
  const [whole = earlier.place] = allocationOf(earlier.place);
  const followed = rivals.every(({ place }) => place.key === whole.key) ? whole : earlier.place;
  const step = (age: number, node: Node, pending: Pending): number | undefined => {
    const later = age === 0 ? rivals.find((rival) => rival.node === node) : undefined;
    if (later && overtakes(scene, pending, node)) {
      if (!found.has(node) || !pending.unseen) found.set(node, { later, pending });
      return undefined;
    }
    return age === 0 && node === earlier.node ? undefined : ageAfter(followed, age, node);
  };
  if (start)
    whileRunning(scene, earlier.node, { start: 0, key: String, step, orders: (node) => skipped.add(node) }, start);
  return [...found.values()];
}

/** `judge` is the scene whose searches count. */
function confirm(scene: Scene, judge: Scene, earlier: Access, later: Access): Conflict | undefined {
  const [first, second] = [earlier.node, later.node];
  const apart = apartness(scene, first, second);
  const takesTurns = second.id <= first.id && first.effect.stream.key === second.effect.stream.key;
  const divided =
    earlier.mode === "write" &&
    later.mode === "write" &&
    (mayDivide(scene, first, second) || (takesTurns && isPartOfTurn(later)));
  const skipped = new Set<Node>();
  const [arrival] = apart && !divided ? arrivals(judge.careful, earlier, [later], skipped) : [];
  if (!apart || !arrival) return undefined;
  // A kernel at least reads what it is given, so a guess about it matters only if nothing else writes.
  const guess = [earlier, later].some(({ guessed, mode }) => !guessed && mode === "write")
    ? undefined
    : [earlier, later].find(({ guessed }) => guessed);
  const links = [
    apart,
    ...doubtsOn(scene, first, second, arrival.pending, skipped),
    ...replacementOf(scene, earlier, later),
    ...(guess ? [doubtful("what the kernel reads and writes is guessed", guess.node.at)] : []),
  ];
  if (links.filter(({ strength }) => strength === "doubtful").length > 1) return undefined;
  const nextTurn = second.id <= first.id;
  const idleWaits = nodesOf(scene.flow, "wait").filter(
    ({ id, effect: { on, by, target } }) =>
      on === "event" &&
      (nextTurn || id > first.id) &&
      id < second.id &&
      (!by || mayBe(by, second.effect.stream)) &&
      target &&
      !isOfAnotherObject(target, earlier) &&
      !scene.order.captured(arrival.pending, target),
  );
  return { earlier, later, nextTurn, idleWaits, links };
}

/** A race spoils only what a copy in it writes, if the other side writes nothing else from it. That may be replaced. */
function replacementOf(scene: Scene, earlier: Access, later: Access): Link[] {
  const [torn, other] = earlier.mode === "read" ? [earlier, later] : [later, earlier];
  const copy = torn.node;
  const replacing =
    is(copy, "copy") && (torn.mode === "read" || other.node.effect.kind === "copy")
      ? replacedBy(scene, copy)
      : undefined;
  const isLast = replacing && (torn.mode === "read" || ordered(scene, other.node, replacing).is === "yes");
  return isLast ? [doubtful("the same stream writes it again before anything reads it", replacing.at)] : [];
}

/** An event in an argument that holds neither the memory nor the stream of some work was never meant to cover it. */
function isOfAnotherObject(event: Value, { place, node }: Access): boolean {
  const owners = [place, ...paths(node.effect.stream)].map(({ root }) => root.key);
  return paths(event).some((path) => path.root.kind === "param" && lastField(path) && !owners.includes(path.root.key));
}
