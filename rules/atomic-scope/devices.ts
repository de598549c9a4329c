/** Device scope on an object that another GPU, or the host, updates at the same time. */
import type { MemoryKind } from "../../analysis/apis/rows";
import { mayBe, within } from "../../analysis/flow/alias";
import { deviceKey, mayVary } from "../../analysis/flow/devices";
import { Flows } from "../../analysis/flow/flows";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "../../analysis/flow/graph";
import { Order, pendingKey, type Pending } from "../../analysis/flow/order";
import { searchFrom } from "../../analysis/flow/search";
import { Stores } from "../../analysis/flow/stores";
import { allocationOf, dependsOn, paths, pathsIn, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { isManaged, updatesOf, type Update } from "./kernels";
import { isMadeIn, isPickedIn } from "./owned";

export interface DeviceHazard {
  readonly update: Update;
  readonly launch: NodeOf<"launch">;
  /** The host's update, or the call that selects the other GPU. */
  readonly rival: Node;
  readonly memory?: { readonly kind: MemoryKind; readonly node?: Node };
}

interface State {
  readonly pending: Pending;
  /** The call that switched to another GPU. */
  readonly switched?: Node;
  /** A variable that the GPU's number depends on has changed. */
  readonly moved: boolean;
}

export function deviceHazards(program: Program, plain: Flow): DeviceHazard[] {
  const bases = nodesOf(plain, "launch")
    .flatMap((launch) => updatesOf(program, plain, launch))
    .filter(isNarrow)
    .map(({ base }) => base);
  if (bases.length === 0) return [];
  const flow = program.shared(Flows).watching(plain.fn, bases);
  const updates = new Map(nodesOf(flow, "launch").map((launch) => [launch, updatesOf(program, flow, launch)]));
  const order = new Order(program, flow);
  const hazards: DeviceHazard[] = [];
  const flag = (update: Update, launch: NodeOf<"launch">, rival: Node): void => {
    if (isNarrow(update)) hazards.push({ update, launch, rival, memory: memoryOf(program, flow, update.base) });
  };
  for (const [launch, own] of updates) {
    const device = nodesOf(flow, "set-device").findLast(({ id }) => id < launch.id);
    for (const update of own) {
      const rival = threadRival(flow, launch, update, device);
      if (rival) flag(update, launch, rival);
      const pending = order.start(launch);
      const last = lastRival(flow, updates, launch, update);
      if (!pending || last < 0) continue;
      const inputs = [update.base, ...update.selectors.flatMap(pathsIn)];
      searchFrom<State>(flow, program.memory, launch, {
        start: { pending, moved: false },
        key: (state) => `${pendingKey(state.pending)} ${state.switched?.id ?? ""} ${String(state.moved)}`,
        step(state, node) {
          const { effect } = node;
          if (node.id > last || (launch.inside.loops.includes(node) && isMadeIn(flow, node, update.object))) return [];
          if (effect.kind === "allocate" && within(update.base, effect.target) !== "no") return [];
          if (effect.kind === "assign" && inputs.some((value) => dependsOn(value, effect.target))) return [];
          if (effect.kind === "atomic" && !effect.loads && mayBe(effect.target, update.object))
            flag(update, launch, node);
          if (is(node, "launch") && state.switched) {
            for (const other of (updates.get(node) ?? []).filter((candidate) => sameObject(candidate, update))) {
              flag(update, launch, state.switched);
              flag(other, node, state.switched);
            }
          }
          if (effect.kind === "assign" && device && dependsOn(device.effect.device, effect.target))
            return [{ ...state, moved: true }];
          if (effect.kind === "set-device")
            return [
              {
                ...state,
                switched:
                  state.moved || deviceKey(effect.device) !== deviceKey(device?.effect.device) ? node : undefined,
              },
            ];
          // Each GPU has a default stream of its own, so only waits order work across them.
          if (
            is(node, "wait") &&
            node.effect.by &&
            node.effect.target &&
            order.captured(state.pending, node.effect.target)
          )
            return [];
          const next =
            state.switched && (effect.kind === "launch" || effect.kind === "copy")
              ? state.pending
              : order.advance(state.pending, node);
          return !next ? [] : [next === state.pending ? state : { ...state, pending: next }];
        },
      });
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
  flow: Flow,
  launch: Node,
  { base, object, selectors }: Update,
  device: NodeOf<"set-device"> | undefined,
): Node | undefined {
  const { thread } = launch.inside;
  const several = thread && (thread.inside.loops.length > 0 || (is(thread, "spawn") && thread.effect.many));
  if (several && device?.inside.thread === thread && mayVary(device.effect.device)) {
    const own = pathsIn(device.effect.device);
    const shared = ![base, ...selectors.flatMap(pathsIn)].some((value) => own.some((path) => dependsOn(value, path)));
    const allocatedInside = nodesOf(flow, "allocate").some(
      ({ effect, inside }) => inside.thread === thread && within(base, effect.target) !== "no",
    );
    if (
      shared &&
      !allocatedInside &&
      paths(base).every(({ root }) => root.kind !== "result") &&
      !isMadeIn(flow, thread, object) &&
      !isPickedIn(flow, thread, base, object) &&
      !isSerialised(flow, launch)
    )
      return device;
  }
  const joins = nodesOf(flow, "join");
  return nodesOf(flow, "atomic").find(
    ({ id, effect, inside }) =>
      inside.thread &&
      inside.thread !== thread &&
      id < launch.id &&
      !effect.loads &&
      mayBe(effect.target, object) &&
      !joins.some((join) => join.id > id && join.id < launch.id),
  );
}

function isSerialised(flow: Flow, launch: Node): boolean {
  return nodesOf(flow, "lock").some(({ id, inside }) => id < launch.id && inside.thread === launch.inside.thread);
}

function memoryOf(program: Program, flow: Flow, base: Value): DeviceHazard["memory"] {
  if (paths(base).some(isManaged)) return { kind: "managed" };
  const allocations = allocationOf(base)
    .flatMap((path) => program.shared(Stores).origins(flow, path))
    .flatMap(({ node }) => (is(node, "allocate") ? [node] : []));
  const node = allocations.find(({ effect }) => effect.memory === "pinned") ?? allocations[0];
  return node && { kind: node.effect.memory, node };
}
