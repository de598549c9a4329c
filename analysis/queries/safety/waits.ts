/** Whether a fix may add a wait, or take one away. */
import { BLOCKS_ON_THREADS } from "../../apis/blocking";
import { hasPart, namesIn, type Code } from "../../facts/walk";
import { mayBe, within } from "../../flow/alias";
import { inContexts } from "../../flow/contexts";
import { deviceAt, deviceKey } from "../../flow/devices";
import { chainOf, guardsOf, is, nodesOf, type Node, type NodeOf } from "../../flow/graph";

import { isLegacy } from "../../flow/streams";
import { paths, type Value } from "../../flow/values";
import { MAX_CALLER_LEVELS } from "../../limits";
import { hasBody } from "../../program/calls";
import { isManaged } from "../../program/device";
import { accessesOf, workIn } from "../accesses";
import { watching, whileRunning, type Work } from "../ordered";
import { Scene } from "../scene";
import { Captures, captureStarts, endsCapture } from "./captures";
import { guardsBeyond, isWithin, lastingFrom, lastsUntil, nodeAfter, offsetIn, type Point } from "./points";

/** What a new call names: a stream, an event, or with neither the whole device. */
export interface Awaited {
  readonly stream?: Value;
  readonly event?: Value;
}

/**
 * Why a new call at a point cannot name a stream or an event that belongs to some work, or nothing if it can: they are
 * alive, on the selected device, and not being captured, here or in any caller. A record or a stream's wait needs this.
 */
export function obstacleToCall(
  scene: Scene,
  point: Point,
  work: Node | undefined,
  { stream, event }: Awaited,
): string | undefined {
  const { flow, program } = scene;
  const callers = chainOf({ frame: point.frame, at: point.frame.fn.at });
  if (
    captureStarts(flow).some((start) => lastsUntil(flow, start, endsCapture, point)) ||
    callers.some(({ frame }) => program.shared(Captures).runs(frame.fn))
  )
    return "a stream may be being captured";
  const named = [stream, event].flatMap((handle) => (handle && handle.kind !== "constant" ? [handle] : []));
  if (named.some((handle) => mayBeDestroyed(scene, point, handle))) return "the stream or event has been destroyed";
  if (!work) return undefined;
  if (named.some((handle) => mayNotExist(scene, point, work, handle))) return "the stream or event may not exist yet";
  const needsDevice = stream ? stream.kind === "constant" : !event;
  return needsDevice && maySwitch(scene, point, work) ? "another GPU is selected" : undefined;
}

function mayBeDestroyed({ flow }: Scene, point: Point, handle: Value): boolean {
  const remakes = (node: Node): boolean => is(node, "create") && mayBe(node.effect.target, handle);
  return nodesOf(flow, "destroy").some(
    (node) => mayBe(node.effect.target, handle) && lastsUntil(flow, node, remakes, point),
  );
}

/** Whether a handle that `work` uses is made later than a point, or only under a condition of that work's. */
function mayNotExist({ flow }: Scene, point: Point, work: Node, handle: Value): boolean {
  const [next, own] = [nodeAfter(flow, point), guardsBeyond(flow, point, work)];
  const made = nodesOf(flow, "create").filter(({ id, effect }) => id < work.id && mayBe(effect.target, handle));
  const isSure = (creation: Node): boolean =>
    creation.id < next.id && !guardsOf(creation).some((guard) => own.includes(guard));
  // `if (context) use(context->stream)`
  const tested = own.flatMap(({ test }) => paths(test.subject));
  const isOptional = paths(handle).some((path) =>
    tested.some((owner) => owner.key !== path.key && within(path, owner) === "yes"),
  );
  return isOptional || (made.length > 0 && !made.some(isSure));
}

/** Whether the GPU that is selected at a point may be another than that of some work. */
function maySwitch({ flow }: Scene, point: Point, work: Node): boolean {
  const own = deviceAt(flow, work)?.effect.device;
  const later = lastingFrom(work, () => false);
  const selects = (node: Node): boolean => is(node, "set-device");
  const isOther = ({ effect: { device }, inside }: NodeOf<"set-device">): boolean =>
    deviceKey(device) !== deviceKey(own) ||
    (device.kind !== "constant" && inside.loops.length > 0 && own?.key === device.key);
  const between = (node: Node): boolean => node === work || selects(node);
  return (
    deviceKey(deviceAt(flow, nodeAfter(flow, point))?.effect.device) !== deviceKey(own) ||
    nodesOf(flow, "set-device").some(
      (node) => later.has(node) && isOther(node) && lastsUntil(flow, node, between, point),
    ) ||
    // After a loop over GPUs, only the last one is selected.
    work.inside.loops.some((loop) => !isWithin(point, loop) && deviceAt(flow, work)?.inside.loops.includes(loop))
  );
}

/** The same for a call that blocks the host. It must cover no work that waits for the host, and not repeat for nothing. */
export function obstacleToWait(
  scene: Scene,
  point: Point,
  work: Node | undefined,
  awaited: Awaited,
): string | undefined {
  const { flow, order } = scene;
  const { stream, event } = awaited;
  const next = nodeAfter(flow, point);
  const loops: Node[] = nodesOf(flow, "turn").filter((loop) => isWithin(point, loop));
  const record =
    event && nodesOf(flow, "record").findLast(({ id, effect }) => id < next.id && mayBe(effect.event, event));
  const own = record ? order.streamOf(record) : stream && order.streams.named(stream, work ?? next);
  const isBefore = (node: Node): boolean =>
    node.id < (record ?? next).id || node.inside.loops.some((loop) => loops.includes(loop));
  const isAhead = (node: Work): boolean =>
    !own ||
    [own, order.streamOf(node)].some(isLegacy) ||
    mayBe(order.streamOf(node), own) ||
    nodesOf(flow, "wait").some(({ effect }) => effect.by && mayBe(effect.by, own));
  if (
    workIn(scene).some((node) => isBefore(node) && isAhead(node) && waitsForHost(scene, node)) ||
    (!event && callerPolls(scene))
  )
    return "it would cover work that waits for the host";
  const inLambda = work && point.frame.lambda !== undefined && offsetIn(point.frame, work) === undefined;
  return work && (loops.some((loop) => !work.inside.loops.includes(loop)) || inLambda)
    ? "it would stand in a loop that does not hold the work"
    : obstacleToCall(scene, point, work, awaited);
}

/** Whether some work waits for a flag, so that any new order may leave it waiting for ever. */
export function hasPolling(scene: Scene): boolean {
  return workIn(scene).some((node) => waitsForHost(scene, node));
}

/** Whether a caller starts such work, and then calls the scene's function. */
function callerPolls({ program, flow: { fn } }: Scene): boolean {
  let found = false;
  inContexts(program, fn, MAX_CALLER_LEVELS, (caller) => {
    const scene = Scene.of(program, caller);
    const isOwn = (node: Node): boolean => chainOf(node).some(({ frame }) => frame.fn === fn);
    const last = scene.flow.nodes.findLast(isOwn)?.id ?? 0;
    found ||= workIn(scene).some((node) => node.id < last && !isOwn(node) && waitsForHost(scene, node));
    return !found;
  });
  return found;
}

/** A kernel that polls, or a host function that loops, locks or waits. */
function waitsForHost(scene: Scene, node: Work): boolean {
  const { program } = scene;
  const { effect } = node;
  if (effect.kind !== "launch" || !effect.onHost) return accessesOf(scene, node).some(({ mode }) => mode === "poll");
  const bodies = (node.call?.args ?? []).flatMap((arg): Code[] => {
    const callable = arg.kind === "unary" || arg.kind === "cast" ? arg.operand : arg;
    if (callable.kind !== "name") return callable.kind === "lambda" ? [callable.body] : [];
    return program.names
      .nearest("function", callable.name, node.frame.fn.file, hasBody)
      .map((fn) => program.sources.body(fn).block);
  });
  const spins = (code: Code): boolean =>
    code.kind === "loop" && !code.step && !code.each && !(code.test?.kind === "literal" && code.test.value === 0);
  const blocks = (name: string): boolean => /(^|_)lock(_guard)?$/.test(name) || BLOCKS_ON_THREADS.test(name);
  return bodies.some((body) => hasPart(body, (code) => spins(code) || namesIn(code).some(blocks)));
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
          ({ place }) => isManaged(place.root.fact) || managed.some(({ effect }) => mayBe(effect.target, place)),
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
