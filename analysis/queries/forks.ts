/** A caller's work on the stream that it hands over is out of sight, and still has to be waited for. */
import { STREAM_TYPE } from "../apis/gpu";
import type { Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Range } from "../facts/span";
import { mayBe, within } from "../flow/alias";
import { nodesOf, type Node } from "../flow/graph";
import { operandsOf } from "../flow/operands";
import { pendingOn, type Pending } from "../flow/order";
import { storeOf, Stores } from "../flow/stores";
import { currentStreamOf, isCurrentStream } from "../flow/torch";
import { paths, type Path, type Root } from "../flow/values";
import { isTest } from "../program/folders";
import { contextOf } from "../program/types";
import { accessesOf, nearestWorkIn, workIn, type Access } from "./accesses";
import { doubtful, likely, type Link } from "./answer";
import { pendingAfter } from "./conflicts";
import { doubtsOn, fromEntry, overtakes, watching, whileRunning, type Work } from "./ordered";
import { isDefaultStream, isGiven, nameOfStream, streamsDiffer } from "./same";
import type { Scene } from "./scene";
import { carriedBy, parameterOf } from "./siblings";
import { isOpenToCallers, strayLink } from "./strays";

/** Work on the caller's memory, on another stream than the caller's, that is not ordered after it or before it. */
export interface Gap {
  readonly missing: "fork" | "join";
  readonly access: Access;
  readonly given: Path;
  readonly links: readonly Link[];
}

/** In the order of the source. The scene must be wary. */
export function gapsIn(scene: Scene): Gap[] {
  const [given = ignoredStream(scene), second] = givenStreams(scene);
  if (!given) return [];
  const accesses = nearestWorkIn(scene).flatMap((node) => {
    const { stream, streamUnknown, dialect, captured } = node.effect;
    // Of two streams that are handed over, either may be the one that the caller works on.
    if (
      streamUnknown ||
      dialect === "sycl" ||
      isGiven(stream) ||
      stream.key === given.key ||
      (captured && !isCapturing(scene, given)) ||
      (second && !isDefaultStream(stream))
    )
      return [];
    const own = accessesOf(scene, node).filter((access) => isCallers(scene, access, given));
    return own
      .toSorted((a, b) => Number(a.place.root.kind === "result") - Number(b.place.root.kind === "result"))
      .slice(0, 1);
  });
  if (accesses.length === 0) return [];
  const early = unforked(scene, given, accesses);
  return accesses.flatMap((access): Gap[] => {
    const { node } = access;
    const { stream } = node.effect;
    const apart = isDefaultStream(stream) ? strayLink(scene, node, given) : streamsDiffer(scene, given, stream, node);
    if (!apart) return [];
    const links = [apart, likely(`the caller's work is on ${nameOfStream(given)}`, sourceOfGiven(scene, given))];
    if (isTest(scene.flow.fn.file)) links.push(doubtful("only tests call it, and they choose the stream"));
    if (access.guessed && !isDefaultStream(stream)) links.push(doubtful("what the kernel touches is guessed"));
    const [before, after] = [early.get(node), unjoined(scene, given, access)];
    return [
      ...(before ? [{ missing: "fork" as const, access, given, links: [...links, ...before] }] : []),
      ...(after ? [{ missing: "join" as const, access, given, links: [...links, ...after] }] : []),
    ];
  });
}

/** Where a function gets its caller's stream. The current one comes with the call itself. */
function sourceOfGiven({ flow }: Scene, given: Path): Range | undefined {
  return isCurrentStream(given) ? flow.fn.nameAt : given.root.variable?.nameAt;
}

function isCapturing({ flow }: Scene, stream: Path): boolean {
  return nodesOf(flow, "capture").some(({ effect }) => mayBe(effect.stream, stream));
}

/** The stream of a context that an entry is given, if all that it does is to launch work on the default stream. */
function ignoredStream(scene: Scene): Path | undefined {
  const { program, flow } = scene;
  const isStray = ({ effect }: Work): boolean =>
    isDefaultStream(effect.stream) && (effect.kind !== "copy" || !effect.blocking);
  if (nodesOf(flow, "wait").length > 0 || !workIn(scene).every(isStray) || !isOpenToCallers(program, flow.fn))
    return undefined;
  const [stream, another] = flow.fn.params.flatMap((param) => carriedBy(scene, parameterOf(scene, param)) ?? []);
  return another ? undefined : stream;
}

function givenStreams(scene: Scene): Path[] {
  const { program, flow } = scene;
  const used = [...nodesOf(flow, "copy"), ...nodesOf(flow, "launch"), ...nodesOf(flow, "record")].map(
    ({ effect }) => effect.stream,
  );
  const declared = flow.fn.params.flatMap((variable): Path[] => {
    const { name, type } = variable;
    const resolved = program.types.resolve({ type, context: contextOf(flow.fn) });
    if (name === "" || !STREAM_TYPE.test(resolved.name) || resolved.indirect) return [];
    return [parameterOf(scene, variable)];
  });
  const current = currentStreamOf(program, flow);
  const all = [...declared, ...used.filter(isGiven).filter(({ steps }) => steps.length === 0)];
  const explicit = all.filter((stream) => !isCurrentStream(stream));
  return [
    ...new Map(
      (explicit.length > 0 ? explicit : current ? paths(current) : all).map((stream) => [stream.key, stream]),
    ).values(),
  ];
}

/** Device memory that the caller passes in, or a tensor. What the side stream's own object holds is that object's affair. */
function isCallers({ flow }: Scene, { node: { effect }, place, mode }: Access, given: Path): boolean {
  if (effect.kind === "copy") {
    const onHost = effect.direction === (mode === "write" ? "to-host" : "to-device");
    if (onHost || (effect.blocking && effect.direction !== "to-host" && effect.direction !== "on-device")) return false;
  }
  const made = nodesOf(flow, "allocate").find((node) => within(place, node.effect.target) !== "no");
  if (made)
    return isCurrentStream(given) && made.effect.memory === "device" && made.effect.target.type?.type.name === "Tensor";
  if (isCurrentStream(given) && isPrivateStorage(place)) return false;
  const owners = ownersOf(place);
  const holders = [...paths(effect.stream), ...(isGiven(given) || isPassedByValue(given) ? [] : [given])].flatMap(
    ownersOf,
  );
  if (holders.some(({ key }) => owners.some((owner) => owner.key === key))) return false;
  return owners.some(({ kind }) => kind === "param") || (isCurrentStream(given) && place.root.kind === "result");
}

/** A block of parameters, as opposed to a handle that lives on. */
function isPassedByValue({ root: { variable } }: Path): boolean {
  return variable?.type.pointers === 0 && !variable.type.reference && !/(handle|_t|ptr)$/i.test(variable.type.name);
}

/** Memory that an object keeps to itself, and not in a tensor. PyTorch's operations never get at it. */
function isPrivateStorage(place: Path): boolean {
  const fields = viewsOf(place).flatMap(({ steps }) =>
    steps.flatMap((step) => (step.kind === "field" ? (step.fact ?? []) : [])),
  );
  const holdsTensor = ({ name, args }: Type): boolean => name.includes("Tensor") || args.some(holdsTensor);
  return fields.some(({ access }) => access !== "public") && !fields.some(({ type }) => holdsTensor(type));
}

/** A place, what that is a view of, and so on. */
function viewsOf(place: Path): Path[] {
  const { root } = place;
  const viewed = root.kind === "result" && !root.frame ? root.args?.flatMap(paths).at(-1) : undefined;
  return viewed ? [place, ...viewsOf(viewed)] : [place];
}

/** What a place is part of, or a view of. */
function ownersOf(place: Path): Root[] {
  return viewsOf(place)
    .slice(-1)
    .map(({ root }) => root);
}

function unforked(scene: Scene, given: Path, accesses: readonly Access[]): Map<Node, Link[]> {
  const found = new Map<Node, Link[]>();
  const skipped = new Set<Node>();
  const arrivals = new Map<Node, Pending>();
  const watch = watching((node, pending) => {
    if (accesses.some((access) => access.node === node) && overtakes(scene, pending, node)) arrivals.set(node, pending);
    return true;
  });
  fromEntry(scene.careful, pendingOn(given), { ...watch, orders: (node) => skipped.add(node) });
  for (const [node, pending] of arrivals) {
    const { stream } = accesses.find((access) => access.node === node)?.node.effect ?? {};
    // An event that this function does not record may stand for the caller's work.
    const relayed = nodesOf(scene.flow, "wait").find(
      ({ id, effect: { by, target } }) =>
        id < node.id &&
        by &&
        stream &&
        target &&
        mayBe(by, stream) &&
        !nodesOf(scene.flow, "record").some(({ effect }) => mayBe(effect.event, target)),
    );
    found.set(node, [
      ...doubtsOn(
        scene,
        scene.flow.nodes[0] ?? node,
        node,
        pending,
        [...skipped].filter(({ id }) => id < node.id),
      ),
      ...(relayed ? [doubtful("this wait may be for the caller's work", relayed.at)] : []),
    ]);
  }
  return found;
}

function unjoined(scene: Scene, given: Path, { node: work }: Access): Link[] | undefined {
  const { flow, order } = scene;
  const skipped = new Set<Node>();
  const left: Pending[] = [];
  const watch = watching((node, pending) => {
    const joined = order.covers(pending, given);
    if (node === flow.exit && !joined) left.push(pending);
    return !joined;
  });
  const start = pendingAfter(scene, work);
  if (start) whileRunning(scene.careful, work, { ...watch, orders: (node) => skipped.add(node) }, start);
  const [pending] = left;
  if (!pending) return undefined;
  const kept = left.every(({ events }) =>
    events.some(({ value }) => paths(value).some((event) => mayBeAwaited(scene, event))),
  );
  const fails = skipped.size > 0 && flow.fn.returns.name !== "void";
  const handedOut = flow.nodes.some(
    ({ effect }) =>
      effect.kind === "assign" &&
      !effect.bound &&
      operandsOf(effect).some((value) => mayBe(value, work.effect.stream) && value.kind !== "constant"),
  );
  return [
    ...doubtsOn(scene, work, flow.exit, pending, skipped),
    ...(kept || handedOut ? [doubtful("a later call may join it")] : []),
    ...(fails ? [doubtful("only an early return skips the join, which may be a failure")] : []),
  ];
}

/** Whether other code can get at an event: all but a local one, and a private one that no other method waits for. */
function mayBeAwaited({ program, flow }: Scene, event: Path): boolean {
  const store = storeOf(event);
  if (event.root.kind === "local" || store?.fact?.access !== "private") return event.root.kind !== "local";
  const onlyKeeps = (fn: FunctionFact): boolean =>
    fn === flow.fn || fn.name.replace("~", "") === store.fact?.owner?.name;
  return (
    !(program.shared(Stores).users(store)?.every(onlyKeeps) ?? false) ||
    nodesOf(flow, "wait").some(({ effect }) => effect.target && mayBe(effect.target, event))
  );
}
