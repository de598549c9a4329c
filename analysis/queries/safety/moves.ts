/** Whether a fix may take work off the default stream, and what has to go with it. */
import { mayBe, same } from "../../flow/alias";
import { deviceAt, deviceKey } from "../../flow/devices";
import { is, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { pendingOn, type Pending } from "../../flow/order";
import type { Value } from "../../flow/values";
import { accessesOf, workIn } from "../accesses";
import { pendingAfter } from "../conflicts";
import { watching, whileRunning, type Work } from "../ordered";
import type { Scene } from "../scene";
import { hasPolling } from "./waits";

export interface Move {
  /** Copies, launches, and the records that time them. In the order of the source. */
  readonly steps: readonly Work[];
  /** The host's waits for the default stream, which have to wait for the other one too. */
  readonly waits: readonly NodeOf<"wait">[];
}

/** The steps that can be reached while some work is running. */
function reached(scene: Scene, work: Work, pending: Pending | undefined): Set<Node> {
  const found = new Set<Node>();
  const watch = watching((node) => found.add(node).size > 0);
  if (pending) whileRunning(scene, work, watch, pending);
  return found;
}

function mayShareMemory(scene: Scene, a: Work, b: Work): boolean {
  const [mine, theirs] = [accessesOf(scene, a), accessesOf(scene, b)];
  if (mine.length === 0 || theirs.length === 0) return true;
  return mine.some((one) =>
    theirs.some(
      (other) =>
        (one.mode !== "read" || other.mode !== "read" || one.guessed || other.guessed) &&
        (one.place.root.key === other.place.root.key || same(one.place, other.place) !== "no"),
    ),
  );
}

function blocks({ effect }: Work): boolean {
  return effect.kind !== "record" && effect.blocking === true;
}

/**
 * The default stream orders its steps with each other, with blocking streams and with the host. All that such an order
 * ties to `strays` moves with them. Nothing, if some order would be lost all the same.
 */
export function moveOf(scene: Scene, strays: readonly Work[], stream: Value, beside?: Node): Move | undefined {
  const { flow, order } = scene;
  const others = workIn(scene).filter(({ effect }) => effect.stream.key !== stream.key);
  const running = new Map(others.map((node) => [node, reached(scene, node, pendingAfter(scene, node))]));
  const handleOf = (node: Node): string | undefined =>
    nodesOf(flow, "use").find(({ id }) => id === node.id - 1)?.effect.object.key;
  const steps = new Set(strays);
  const later = new Set<Node>();
  for (const step of steps) {
    const after = reached(scene, step, blocks(step) ? undefined : pendingOn(stream));
    for (const node of after) later.add(node);
    for (const other of others) {
      const shares = mayShareMemory(scene, step, other);
      const tied =
        (running.get(other)?.has(step) === true && (shares || blocks(step))) ||
        (after.has(other) && (shares || blocks(other))) ||
        (handleOf(step) !== undefined && handleOf(step) === handleOf(other));
      if (!tied) continue;
      if (other.effect.stream.kind === "constant") steps.add(other);
      else if (order.streams.isBlocking(other.effect.stream) !== false) return undefined;
    }
  }
  const device = (node: Node): string => deviceKey(deviceAt(flow, node)?.effect.device);
  if (hasPolling(scene) || [...steps].some((step) => device(step) !== device(beside ?? flow.nodes[0] ?? step)))
    return undefined;
  const records = timing(scene, stream, later);
  const waits = nodesOf(flow, "wait").filter((node) => later.has(node) && node.effect.target?.kind === "constant");
  if (!records || waits.some(({ effect }) => effect.poll) || isHeldBack(scene, stream)) return undefined;
  return { steps: [...steps, ...records].sort((a, b) => a.id - b.id), waits };
}

/** The records on the default stream that time the work. Nothing, if one tells somebody else that it is done. */
function timing({ flow, program }: Scene, stream: Value, later: ReadonlySet<Node>): Work[] | undefined {
  const records = nodesOf(flow, "record").filter(({ effect }) => effect.stream.kind === "constant");
  const waiters = ({ effect: { event } }: NodeOf<"record">): (Value | undefined)[] =>
    nodesOf(flow, "wait").flatMap(({ effect: { target, by } }) => (target && mayBe(target, event) ? [by] : []));
  const onlyJoins = (record: NodeOf<"record">): boolean =>
    waiters(record).length > 0 && waiters(record).every((by) => by?.key === stream.key);
  const times = (record: NodeOf<"record">): boolean =>
    waiters(record).every((by) => !by) &&
    [...program.sources.words(record.frame.fn).called].some((word) => word.includes("EventElapsedTime"));
  const needed = records.filter((record) => later.has(record) && !onlyJoins(record));
  return !needed.every(times) ? undefined : needed.length > 0 ? records.filter(times) : [];
}

/** Whether the default stream waits for an event that does not come from `stream`. */
function isHeldBack({ flow }: Scene, stream: Value): boolean {
  return nodesOf(flow, "wait").some(({ effect: { by, target } }) => {
    if (by?.kind !== "constant" || !target) return false;
    const records = flow.nodes.filter((node) => is(node, "record")).filter(({ effect }) => mayBe(effect.event, target));
    return records.length === 0 || records.some(({ effect }) => effect.stream.key !== stream.key);
  });
}
