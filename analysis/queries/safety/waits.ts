/** Whether a fix may add a wait, or take one away. */
import { contains } from "../../facts/span";
import { mayBe, within } from "../../flow/alias";
import { deviceAt, deviceKey } from "../../flow/devices";
import { chainOf, guardsOf, is, nodesOf, type Frame, type Guard, type Node } from "../../flow/graph";
import { isLegacy } from "../../flow/streams";
import { paths, type Value } from "../../flow/values";
import { accessesOf, workIn } from "../accesses";
import { watching, whileRunning, type Work } from "../ordered";
import type { Scene } from "../scene";
import { Captures, isCapturing } from "./captures";

/** A place between two statements: an offset in the text of a frame's function. */
export interface Point {
  readonly frame: Frame;
  readonly offset: number;
}

/** What a new call names: a stream, an event, or with neither the whole device. */
export interface Awaited {
  readonly stream?: Value;
  readonly event?: Value;
}

/** Where a node stands in the text of a frame, if it runs inside that frame. */
function offsetIn(frame: Frame, node: Node): number | undefined {
  return chainOf(node).find((link) => link.frame === frame)?.at.start;
}

/** The first node that runs after a point. */
function nodeAfter({ flow }: Scene, { frame, offset }: Point): Node {
  const own = flow.nodes.filter((node) => offsetIn(frame, node) !== undefined);
  const last = own.findLast((node) => (offsetIn(frame, node) ?? 0) < offset);
  return (last ? flow.nodes[last.id + 1] : own[0]) ?? flow.exit;
}

/**
 * Why a new call at a point cannot name a stream or an event that belongs to some work, or nothing if it can: they are
 * alive, on the selected device, and not being captured, here or in any caller. A record or a stream's wait needs this.
 */
export function obstacleToCall(scene: Scene, point: Point, work: Node, { stream, event }: Awaited): string | undefined {
  const { flow, program } = scene;
  const next = nodeAfter(scene, point);
  if (
    isCapturing(flow, next.id) ||
    chainOf({ frame: point.frame, at: next.at }).some(({ frame }) => program.shared(Captures).runs(frame.fn))
  )
    return "a stream may be being captured";
  const named = [stream, event].filter((handle) => handle !== undefined);
  const isNamed = (value: Value): boolean => named.some((handle) => handle.kind !== "constant" && mayBe(handle, value));
  const last = flow.nodes.findLast(
    (node) => node.id < next.id && (is(node, "destroy") || is(node, "create")) && isNamed(node.effect.target),
  );
  if (last && is(last, "destroy")) return "the stream or event has been destroyed";
  if (named.some((handle) => mayNotExist(scene, next, work, handle))) return "the stream or event may not exist yet";
  if (event ?? (stream && stream.kind !== "constant")) return undefined;
  const [here, there] = [deviceAt(flow, next), deviceAt(flow, work)];
  const turns =
    here !== undefined && here.inside.loops.some((loop) => !next.inside.loops.includes(loop) || next.id <= work.id);
  return turns || deviceKey(here?.effect.device) !== deviceKey(there?.effect.device)
    ? "another GPU is selected"
    : undefined;
}

/** Whether a handle that `work` uses is made later than a node, or only under a condition of that work's. */
function mayNotExist({ flow }: Scene, node: Node, work: Node, handle: Value): boolean {
  const passed = guardsOf(node);
  const own = guardsOf(work).filter((guard) => !passed.includes(guard) && !isLoopTest(work, guard));
  const made = nodesOf(flow, "create").filter(
    ({ effect }) => handle.kind !== "constant" && mayBe(effect.target, handle),
  );
  const isSure = (creation: Node): boolean => !guardsOf(creation).some((guard) => own.includes(guard));
  if (made.some(({ id }) => id < work.id) && !made.some((creation) => creation.id < node.id && isSure(creation)))
    return true;
  // `if (context) use(context->stream)`
  const tested = own.flatMap(({ test }) => paths(test.subject));
  return paths(handle).some((path) => tested.some((owner) => owner.key !== path.key && within(path, owner) === "yes"));
}

function isLoopTest({ inside }: Node, { at }: Guard): boolean {
  return inside.loops.some(
    ({ stmt }) => stmt?.kind === "loop" && stmt.test !== undefined && contains(stmt.test.at, at),
  );
}

/** The same for a call that blocks the host. It must cover no work that waits for the host, and not repeat for nothing. */
export function obstacleToWait(scene: Scene, point: Point, work: Node, awaited: Awaited): string | undefined {
  const { flow, order } = scene;
  const { stream, event } = awaited;
  const next = nodeAfter(scene, point);
  const until = event
    ? (nodesOf(flow, "record").findLast(({ id, effect }) => id < next.id && mayBe(effect.event, event)) ?? next)
    : next;
  const own =
    is(until, "record") && until !== next ? order.streamOf(until) : stream && order.streams.named(stream, work);
  const covered = workIn(scene).filter(
    (node) =>
      (node.id < until.id || node.inside.loops.some((loop) => until.inside.loops.includes(loop))) &&
      (!own ||
        isLegacy(own) ||
        mayBe(order.streamOf(node), own) ||
        nodesOf(flow, "wait").some(({ effect }) => effect.by && mayBe(effect.by, own))),
  );
  if (covered.some((node) => waitsForHost(scene, node))) return "it would cover work that waits for the host";
  const inside = (loop: Node): boolean =>
    chainOf({ frame: point.frame, at: { ...loop.at, start: point.offset, end: point.offset } }).some(
      ({ frame, at }) =>
        frame === loop.frame &&
        contains(loop.at, at) &&
        (frame !== point.frame || (loop.at.start < at.start && at.end < loop.at.end)),
    );
  const repeats = nodesOf(flow, "turn").some((loop) => inside(loop) && !work.inside.loops.includes(loop));
  const inLambda = point.frame.lambda !== undefined && offsetIn(point.frame, work) === undefined;
  return repeats || inLambda
    ? "it would stand in a loop that does not hold the work"
    : obstacleToCall(scene, point, work, awaited);
}

/** Whether some work waits for a flag, so that any new order may leave it waiting for ever. */
export function hasPolling(scene: Scene): boolean {
  return workIn(scene).some((node) => waitsForHost(scene, node));
}

function waitsForHost(scene: Scene, node: Work): boolean {
  return accessesOf(scene, node).some(({ mode }) => mode === "poll");
}

/**
 * Whether a blocking step is also what other work is waited for by: a copy of host memory, a kernel on managed memory,
 * or anything on another stream than `stream`, which takes over the step's place.
 */
export function alsoWaits(scene: Scene, step: Work, stream: Value): boolean {
  const { flow, order } = scene;
  const managed = nodesOf(flow, "allocate").filter(
    ({ effect }) => effect.memory === "managed" || effect.memory === "pinned",
  );
  const isSeenByHost = (node: Work): boolean =>
    is(node, "copy")
      ? node.effect.direction !== "on-device"
      : accessesOf(scene, node).some(
          ({ place }) =>
            place.root.fact?.specifiers.includes("__managed__") === true ||
            managed.some(({ effect }) => mayBe(effect.target, place)),
        );
  return workIn(scene).some((node) => {
    if (node === step || (order.streamOf(node).key === order.streams.named(stream, step).key && !isSeenByHost(node)))
      return false;
    let ended = false;
    const reaches = watching((other, pending) => !(other === step && (ended ||= !order.advance(pending, other))));
    whileRunning(scene, node, reaches);
    return ended;
  });
}
