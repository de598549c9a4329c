/** Work on two streams that touches the same memory, with nothing to order it. */
import { mayBe, same } from "../flow/alias";
import { nodesOf, type Node } from "../flow/graph";
import type { Pending } from "../flow/order";
import { allocationOf, dependsOn, indexesOf, inputsOf, type Value } from "../flow/values";
import { isDeviceSymbol } from "../program/device";
import { accessesOf, workIn, type Access } from "./accesses";
import { doubtful, type Link } from "./answer";
import { doubtsOn, overtakes, whileRunning, type Work } from "./ordered";
import { isDefaultStream, streamsDiffer } from "./same";
import { Scene } from "./scene";
import { ageAfter, areIndexedAlike } from "./slices";
import { strayLink } from "./strays";

export interface Conflict {
  readonly earlier: Access;
  /** It is enqueued later, which may be on the next turn of a loop, and can run first. */
  readonly later: Access;
  readonly nextTurn: boolean;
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
  const work = workIn(scene).filter(({ effect }) => effect.dialect !== "sycl" && !effect.streamUnknown);
  const switches = nodesOf(scene.flow, "set-device").length > 1;
  const streams = new Set(work.map(({ effect }) => effect.stream.key));
  if (streams.size < 2 && !switches && !work.some(rotates)) return [];
  const byRoot = new Map<string, Access[]>();
  for (const access of work.flatMap((node) => accessesOf(scene, node)))
    if (!byRoot.get(access.place.root.key)?.push(access)) byRoot.set(access.place.root.key, [access]);
  const trusting = new Scene(scene.program, scene.flow);
  return [...byRoot.values()].flatMap((accesses) =>
    accesses.flatMap((earlier) => {
      const rivals = accesses.filter((later) => mayConflict(earlier, later, switches) && !isPolled(later, accesses));
      const quick = rivals.length > 0 ? arrivals(scene, earlier, rivals, new Set()) : [];
      return quick.flatMap(({ later }) => {
        const involvesDefault = [earlier, later].some(({ node }) => isDefaultStream(node.effect.stream));
        return confirm(involvesDefault ? scene : trusting, earlier, later) ?? [];
      });
    }),
  );
}

/** Whether the same words may name another stream on the next turn of a loop. */
function rotates({ effect, inside }: Work): boolean {
  return (
    inside.loops.length > 0 &&
    inputsOf(effect.stream).some((path) => indexesOf(path).some(({ kind }) => kind !== "constant"))
  );
}

function mayConflict(earlier: Access, later: Access, switches: boolean): boolean {
  const [first, second] = [earlier.node, later.node];
  if (earlier.mode === later.mode && earlier.mode !== "write") return false;
  if (earlier.elements && later.elements?.every((element) => !earlier.elements?.includes(element))) return false;
  if (!first.effect.captured !== !second.effect.captured || first.inside.thread !== second.inside.thread) return false;
  if (second.id <= first.id && !first.inside.loops.some((loop) => second.inside.loops.includes(loop))) return false;
  const { stream } = first.effect;
  if (stream.key === second.effect.stream.key) {
    const another = stream.kind === "constant" ? switches : rotates(first) && !areIndexedAlike(stream, earlier.place);
    if (!another) return false;
  }
  // Each GPU has a symbol of its own, and a copy that overwrites one is a matter for its stagings.
  if (isDeviceSymbol(later.place.root.fact) && (switches || (second.effect.kind === "copy" && later.mode === "write")))
    return false;
  const frees = second.effect.kind === "launch" && second.effect.frees === true;
  return (frees ? allocationOf(earlier.place) : [earlier.place]).some((place) => same(place, later.place) === "yes");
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
  const step = (age: number, node: Node, pending: Pending): number | undefined => {
    const later = age === 0 ? rivals.find((rival) => rival.node === node) : undefined;
    if (later && overtakes(scene, pending, node)) {
      if (!found.has(node) || !pending.unseen) found.set(node, { later, pending });
      return undefined;
    }
    return age === 0 && node === earlier.node ? undefined : ageAfter(earlier.place, age, node);
  };
  if (start)
    whileRunning(scene, earlier.node, { start: 0, key: String, step, orders: (node) => skipped.add(node) }, start);
  return [...found.values()];
}

function confirm(scene: Scene, earlier: Access, later: Access): Conflict | undefined {
  const [first, second] = [earlier.node, later.node];
  const streams: readonly [Value, Value] = [first.effect.stream, second.effect.stream];
  const stray = [first, second].filter(({ effect }) => isDefaultStream(effect.stream));
  const other = streams.find((stream) => stream.kind !== "constant");
  const apart = stray[0] && other ? strayLink(scene, stray[0], other) : streamsDiffer(scene, ...streams, second);
  const skipped = new Set<Node>();
  const [arrival] = apart ? arrivals(scene.careful, earlier, [later], skipped) : [];
  if (!apart || !arrival) return undefined;
  const guess = [earlier, later].find(({ guessed }) => guessed);
  const writesIt = (node: Work): boolean =>
    accessesOf(scene, node).some(({ mode, place }) => mode === "write" && place.key === later.place.key);
  const links = [
    apart,
    ...doubtsOn(scene, first, second, arrival.pending, skipped),
    ...(guess ? [doubtful("what the kernel reads and writes is guessed", guess.node.at)] : []),
    ...([first, second].every(writesIt) && mayDivide(scene, first, second)
      ? [doubtful("the kernel's other arguments may give each launch its own part")]
      : []),
  ];
  const nextTurn = second.id <= first.id;
  const idleWaits = nodesOf(scene.flow, "wait").filter(
    ({ id, effect: { on, by, target } }) =>
      on === "event" &&
      (nextTurn || id > first.id) &&
      id < second.id &&
      (!by || mayBe(by, streams[1])) &&
      target &&
      !scene.order.captured(arrival.pending, target),
  );
  return { earlier, later, nextTurn, idleWaits, links };
}

/** Whether two launches of one kernel are told different things, as when each is to work on a part of one buffer. */
function mayDivide({ flow }: Scene, { effect: a, inside }: Work, { effect: b }: Work): boolean {
  if (a.kind !== "launch" || b.kind !== "launch" || a.library !== undefined || a.kernel.key !== b.kernel.key)
    return false;
  const changing = nodesOf(flow, "assign").filter((node) =>
    node.inside.loops.some((loop) => inside.loops.includes(loop)),
  );
  return a.args.some(
    (arg, position) =>
      arg.type?.type.pointers !== 1 &&
      (arg.key !== b.args[position]?.key || (a === b && changing.some(({ effect }) => dependsOn(arg, effect.target)))),
  );
}
