/** Device scope on an object that another GPU, or the host, updates at the same time. */
import type { MemoryKind } from "../../apis/rows";
import { mayBe, within } from "../../flow/alias";
import { areApart, deviceAt, deviceKey } from "../../flow/devices";
import { Flows } from "../../flow/flows";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import type { Pending } from "../../flow/order";
import { Stores } from "../../flow/stores";
import { allocationOf, dependsOn, paths, pathsIn, type Value } from "../../flow/values";
import { isManaged } from "../../program/device";
import type { Program } from "../../program/program";
import type { Link } from "../answer";
import { concurrent, differsByThread } from "../concurrent";
import { locksAcross } from "../locks";
import { doubtsOn, whileRunning } from "../ordered";
import { Scene } from "../scene";
import { updatesOf, type Update } from "./kernels";
import { isMadeIn, isPickedIn } from "./owned";

export interface DeviceHazard {
  readonly update: Update;
  readonly launch: NodeOf<"launch">;
  /** The host's update, or the call that selects the other GPU. */
  readonly rival: Node;
  readonly memory?: { readonly kind: MemoryKind; readonly node?: Node };
  readonly doubts: readonly Link[];
}

interface State {
  /** The call that switched to another GPU. */
  readonly switched?: Node;
  /** A variable that the GPU's number depends on has changed. */
  readonly moved: boolean;
}

/** `onHost` says that the host may update something atomically, which only a flow that watches it shows. */
export function deviceHazards({ program, flow: plain }: Scene, onHost: boolean): DeviceHazard[] {
  if (!onHost && nodesOf(plain, "set-device").length === 0) return [];
  const narrow = nodesOf(plain, "launch")
    .flatMap((launch) => updatesOf(program, plain, launch))
    .filter(isNarrow);
  if (narrow.length === 0) return [];
  const bases = narrow.map(({ base }) => base);
  const flow = onHost ? program.shared(Flows).watching(plain.fn, bases) : plain;
  const scene = new Scene(program, flow);
  const updates = new Map(nodesOf(flow, "launch").map((launch) => [launch, updatesOf(program, flow, launch)]));
  const hazards: DeviceHazard[] = [];
  const flag = (update: Update, launch: NodeOf<"launch">, rival: Node, doubts: readonly Link[] = []): void => {
    if (isNarrow(update)) hazards.push({ update, launch, rival, doubts, memory: memoryOf(program, flow, update.base) });
  };
  for (const [launch, own] of updates) {
    const device = deviceAt(flow, launch);
    for (const update of own) {
      const rival = threadRival(scene, launch, update, device) ?? otherThreadsDevice(scene, updates, launch, update);
      if (rival) flag(update, launch, rival);
      const last = lastRival(flow, updates, launch, update);
      const inputs = [update.base, ...update.selectors.flatMap(pathsIn)];
      const step = (state: State, node: Node, pending: Pending): State | undefined => {
        const { effect } = node;
        if (node.id > last || (launch.inside.loops.includes(node) && isMadeIn(flow, node, update.object)))
          return undefined;
        if (effect.kind === "allocate" && within(update.base, effect.target) !== "no") return undefined;
        if (effect.kind === "assign" && inputs.some((value) => dependsOn(value, effect.target))) return undefined;
        if (effect.kind === "atomic" && !effect.loads && mayBe(effect.target, update.object))
          flag(update, launch, node, doubtsOn(scene, launch, node, pending, []));
        if (is(node, "launch") && state.switched) {
          for (const other of (updates.get(node) ?? []).filter((candidate) => sameObject(candidate, update))) {
            const doubts = doubtsOn(scene, launch, node, pending, []);
            flag(update, launch, state.switched, doubts);
            flag(other, node, state.switched, doubts);
          }
        }
        if (effect.kind === "assign" && device && dependsOn(device.effect.device, effect.target))
          return { ...state, moved: true };
        if (effect.kind === "set-device")
          return {
            ...state,
            switched: state.moved || deviceKey(effect.device) !== deviceKey(device?.effect.device) ? node : undefined,
          };
        return effect.kind === "wait" && effect.by && effect.target && scene.order.captured(pending, effect.target)
          ? undefined
          : state;
      };
      const key = ({ switched, moved }: State): string => `${switched?.id ?? ""} ${String(moved)}`;
      if (last >= 0)
        whileRunning(scene, launch, { start: { moved: false }, key, step, shares: () => true, failures: true });
    }
  }
  return hazards;
}

/** The id of the last node that could meet an update, by the order of the source alone; -1 if there is none. */
function lastRival(flow: Flow, updates: ReadonlyMap<Node, readonly Update[]>, launch: Node, update: Update): number {
  // A loop, or a `goto`, may lead back to what stands before the launch.
  const turnsBack = launch.inside.loops.length > 0 || nodesOf(flow, "pass").some(({ stmt }) => stmt?.kind === "label");
  const follows = ({ id }: Node): boolean => turnsBack || id > launch.id;
  const onHost = (isNarrow(update) ? nodesOf(flow, "atomic") : []).filter(
    (node) => follows(node) && !node.effect.loads && mayBe(node.effect.target, update.object),
  );
  const meets = (other: Update): boolean => (isNarrow(update) || isNarrow(other)) && sameObject(other, update);
  const launches = nodesOf(flow, "set-device").some(follows)
    ? [...updates].filter(([node, others]) => follows(node) && others.some(meets)).map(([node]) => node)
    : [];
  const rivals = [...onHost, ...launches];
  if (rivals.length > 0 && (turnsBack || rivals.some(({ inside }) => inside.loops.length > 0))) return Infinity;
  return rivals.reduce((last, { id }) => Math.max(last, id), -1);
}

function isNarrow({ atomic }: Update): boolean {
  return atomic.effect.scope === "device";
}

function sameObject(a: Update, b: Update): boolean {
  const keys = ({ selectors }: Update): string => selectors.map(({ key }) => key).join();
  return a.base.key === b.base.key && keys(a) === keys(b) && mayBe(a.object, b.object);
}

/** A thread for each GPU that shares the object, or a host thread that was started earlier and is still updating it. */
function threadRival(
  scene: Scene,
  launch: Node,
  { base, object, selectors }: Update,
  device: NodeOf<"set-device"> | undefined,
): Node | undefined {
  const { flow } = scene;
  const { thread } = launch.inside;
  if (
    thread &&
    device &&
    concurrent(scene, launch, launch, false) &&
    differsByThread(flow, device.effect.device, thread)
  ) {
    const own = pathsIn(device.effect.device);
    const shared = ![base, ...selectors.flatMap(pathsIn)].some((value) => own.some((path) => dependsOn(value, path)));
    const allocatedInside = nodesOf(flow, "allocate").some(
      ({ effect, inside }) => inside.thread === thread && within(base, effect.target) !== "no",
    );
    const isOwn =
      allocatedInside ||
      paths(base).some(({ root }) => root.kind === "result") ||
      isMadeIn(flow, thread, object) ||
      isPickedIn(flow, thread, base, object);
    const { locks, flawed } = locksAcross(scene, launch, []);
    if (shared && !isOwn && locks.length === 0 && !flawed) return device;
  }
  return nodesOf(flow, "atomic").find(
    (node) =>
      node.id < launch.id &&
      !node.effect.loads &&
      mayBe(node.effect.target, object) &&
      node.inside.thread !== thread &&
      concurrent(scene, node, launch, false),
  );
}

/** Where another thread, which updates the same object meanwhile, selects a GPU that is surely not this launch's. */
function otherThreadsDevice(
  scene: Scene,
  updates: ReadonlyMap<Node, readonly Update[]>,
  launch: Node,
  update: Update,
): Node | undefined {
  const mine = deviceAt(scene.flow, launch);
  for (const [node, others] of mine && launch.inside.thread ? updates : []) {
    const theirs = node.inside.thread === launch.inside.thread ? undefined : deviceAt(scene.flow, node);
    if (!mine || !theirs || !areApart(mine.effect.device, theirs.effect.device)) continue;
    const meets = others.some((other) => sameObject(other, update)) && concurrent(scene, node, launch, false);
    if (meets && locksAcross(scene, launch, []).locks.length === 0) return theirs;
  }
  return undefined;
}

function memoryOf(program: Program, flow: Flow, base: Value): DeviceHazard["memory"] {
  if (paths(base).some(({ root }) => isManaged(root.fact))) return { kind: "managed" };
  const allocations = allocationOf(base)
    .flatMap((path) => program.shared(Stores).origins(flow, path))
    .flatMap(({ node }) => (is(node, "allocate") ? [node] : []));
  const node = allocations.find(({ effect }) => effect.memory === "pinned") ?? allocations[0];
  return node && { kind: node.effect.memory, node };
}
