/** Whether a copy or a launch is in order with the other work of its scene, with the host and with the callers. */
import { same, within } from "../../flow/alias";
import { exclusive, inOneLoop } from "../../flow/branches";
import { is, nodesOf, type Node } from "../../flow/graph";
import { footprint } from "../../flow/kernels";
import { isLegacy } from "../../flow/streams";
import { describe, paths, type Value } from "../../flow/values";
import { accessesOf, workIn, type Access } from "../accesses";
import { code } from "../answer";
import { concurrent } from "../concurrent";
import { pendingAfter } from "../conflicts";
import { gapsIn } from "../forks";
import { buffersIn, type Buffer } from "../host/buffers";
import { follow } from "../host/flights";
import { Flights } from "../host/in-flight";
import { ordered, watching, whileRunning, type Work } from "../ordered";
import { isGiven, nameOfStream } from "../same";
import type { Scene } from "../scene";
import { lineOf, safe, unknown, type Answer } from "./sightings";

/** `staged` names the symbols and buffers whose stagings answer for what other calls do with them. */
export function answersOnWork(scene: Scene, work: Work, staged: ReadonlySet<string>): Answer[] {
  const { effect } = work;
  if (effect.kind === "record") return [];
  if (effect.captured) return [unknown("it is added to a graph, and runs wherever that is launched")];
  if (effect.streamUnknown) return [unknown("its stream is chosen in code that is out of sight")];
  const { reads, writes, updates, guessed } = footprint(scene.program, effect);
  if (guessed || (effect.kind === "launch" && effect.prototype))
    return [unknown("the code that it runs is out of sight, so what it reads and writes is guessed")];
  const own = accessesOf(scene, work);
  const vague = [...reads, ...writes, ...updates].some((value) => value.kind !== "path" && value.kind !== "address");
  return [
    ...(vague ? [unknown("an operand could not be traced to one buffer")] : []),
    againstOthers(scene, work, own),
    ...againstHost(scene, work),
    ...againstCallers(
      scene,
      work,
      own.filter(({ place }) => !staged.has(describe(place))),
    ),
  ];
}

/** The steps that put the host, or another stream, behind some work. */
export function endsOf(scene: Scene, work: Work): Node[] {
  const ends = new Set<Node>();
  whileRunning(scene, work, { ...watching(() => true), orders: (node) => ends.add(node) }, pendingAfter(scene, work));
  return [...ends];
}

function againstOthers(scene: Scene, work: Work, own: readonly Access[]): Answer {
  const shared = new Set<string>();
  for (const other of workIn(scene)) {
    const clash = own.find(({ place, mode }) =>
      accessesOf(scene, other).some(
        (theirs) =>
          (mode === "write" || mode !== theirs.mode) &&
          (within(place, theirs.place) !== "no" || within(theirs.place, place) !== "no"),
      ),
    );
    if (!clash) continue;
    const name = code(describe(clash.place));
    const doubt = doubtBetween(scene, work, other) ?? doubtBetween(scene, other, work);
    const rival = other === work ? "its own next run" : `the ${other.effect.kind} ${lineOf(scene, other)}`;
    if (doubt) return unknown(`${rival} also uses ${name}, and ${doubt}`);
    if (other !== work) shared.add(name);
  }
  const here = code(scene.flow.fn.name);
  return safe(
    shared.size > 0
      ? `it is ordered, on every path, with the other work in ${here} on ${[...shared].join(", ")}`
      : `no other work in ${here} conflicts with it`,
  );
}

/** `ordered` takes the answer that orders the work where it cannot tell. That keeps a rule quiet, and proves nothing. */
function doubtBetween(scene: Scene, first: Work, then: Work): string | undefined {
  if (first.inside.thread !== then.inside.thread || concurrent(scene, first, then, false))
    return "they may run on different threads";
  const looped = inOneLoop(first, then);
  const start = pendingAfter(scene, first);
  if (!start || (!looped && (then.id <= first.id || exclusive(first, then)))) return undefined;
  const { is: answer, doubts } = ordered(scene, first, then, start);
  if (answer !== "yes") return `nothing is seen to order the two${doubts[0] ? ` (${doubts[0].reason})` : ""}`;
  const streams = same(first.effect.stream, then.effect.stream);
  if (streams === "yes") return undefined;
  if (streams === "maybe") return "it is not known whether they are on one stream";
  return trusted(scene, first);
}

function trusted(scene: Scene, work: Work): string | undefined {
  for (const end of endsOf(scene, work)) {
    if (is(end, "call")) return `${code(end.effect.name)} ${lineOf(scene, end)} is only assumed to wait`;
    const awaited = is(end, "wait") && end.effect.on === "stream" ? end.effect.target : undefined;
    if (
      awaited &&
      awaited.kind !== "constant" &&
      same(awaited, work.effect.stream) !== "yes" &&
      scene.order.streams.mayBeOne(awaited, work.effect.stream, end)
    )
      return `the wait ${lineOf(scene, end)} is only assumed to be for the same stream`;
  }
  return undefined;
}

function againstHost(scene: Scene, work: Work): Answer[] {
  const { touches, early } = scene.program.shared(Flights).of(scene.flow.fn);
  if (early.length > 0) return [unknown("an MPI request in this function is still open when GPU work starts")];
  const touch = touches.find(({ buffer }) => buffer.work.at === work.at);
  if (touch) return [unknown(`the host can touch ${code(touch.name)} ${lineOf(scene, touch.node)} while this runs`)];
  const known = buffersIn(scene).filter((buffer) => buffer.work === work && buffer.kind !== "device");
  const others = hostSides(work).filter(({ role }) => !known.some((buffer) => buffer.role === role));
  return [...known, ...others].map((buffer) => {
    const name = code(describe(buffer.value));
    const isOther = others.includes(buffer);
    if (isOther && buffer.role === "source" && isMadeHere(scene, buffer.value))
      return safe(`${name} is pageable, so it has been read when the call returns`);
    const { arrivals, outlives } = follow(scene, buffer);
    const pinned = isOther ? `; whether ${name} is pinned is not known` : "";
    if (arrivals[0])
      return unknown(`the host can touch ${name} ${lineOf(scene, arrivals[0].node)} while this runs${pinned}`);
    if (outlives) return unknown(`it may still use ${name} when ${code(scene.flow.fn.name)} returns${pinned}`);
    const wait = endsOf(scene, work).find((end) => !is(end, "wait") || !end.effect.by);
    const doubt = wait ? trusted(scene, work) : "no wait for it was found";
    return doubt || !wait
      ? unknown(`it uses the host's ${name}, and ${doubt ?? ""}`)
      : safe(`the host waits ${lineOf(scene, wait)} before it touches ${name}`);
  });
}

/** What an asynchronous copy uses on the host, taken as pinned. */
function hostSides(work: Work): Buffer[] {
  if (!is(work, "copy")) return [];
  const { source, target, direction, blocking, staged } = work.effect;
  if (blocking || direction === "on-device") return [];
  const side = (value: Value, role: Buffer["role"]): Buffer => ({ work, value, role, kind: "host" });
  return [
    ...(source && !staged && direction !== "to-host" ? [side(source, "source")] : []),
    ...(direction === "to-device" ? [] : [side(target, "destination")]),
  ];
}

function againstCallers(scene: Scene, work: Work, accesses: readonly Access[]): Answer[] {
  const { program, flow, order } = scene;
  const { effect } = work;
  const gap = gapsIn(scene).some(({ access }) => access.node === work);
  // A tensor that is made here is the caller's all the same, and has a gap.
  const outside = accesses.filter(({ place }) => gap || !isMadeHere(scene, place));
  const onDevice = outside.filter(
    ({ mode }) => effect.kind !== "copy" || effect.direction !== (mode === "read" ? "to-device" : "to-host"),
  );
  if (onDevice.length === 0 || program.entries.isMain(flow.fn)) return [];
  const names = [...new Set(onDevice.map(({ place }) => code(describe(place))))].join(", ");
  if (program.entries.ownCallers(flow.fn).length > 0)
    return [
      unknown(
        `other work on ${names} is ordered by the callers of ${code(flow.fn.name)}, if at all: inspect a call of it`,
      ),
    ];
  const passed = onDevice.every(({ place }) => place.root.kind === "param");
  const streams = new Set(workIn(scene).map((other) => other.effect.stream.key));
  if (passed && !gap && isGiven(effect.stream) && streams.size === 1)
    return [safe(`it is on the caller's ${nameOfStream(effect.stream)}, in order with the caller's work there`)];
  const stream = isLegacy(order.streamOf(work)) ? "the default stream" : nameOfStream(effect.stream);
  return [unknown(`work on ${names} outside this function is out of sight, and may not be in order with ${stream}`)];
}

/** A local array, or memory that the scene allocates for a local. */
function isMadeHere({ flow }: Scene, value: Value): boolean {
  const allocations = nodesOf(flow, "allocate");
  const held = paths(value);
  return (
    held.length > 0 &&
    held.every(
      (path) =>
        (path.root.kind === "local" || path.root.kind === "fresh") &&
        ((path.root.variable?.type.pointers === 0 && !path.root.variable.type.reference && path.steps.length === 0) ||
          allocations.some(({ effect }) => within(path, effect.target) === "yes")),
    )
  );
}
