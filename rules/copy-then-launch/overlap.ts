/** Overlaps that one flow shows by itself: two threads, two streams, two objects. */
import { THREAD_IDENTITY } from "../../analysis/apis/host";
import { same } from "../../analysis/flow/alias";
import { exclusive } from "../../analysis/flow/branches";
import { deviceKey, mayVary } from "../../analysis/flow/devices";
import { chainOf, guardsOf, is, nodesOf, type Node } from "../../analysis/flow/graph";
import { pendingKey, type Enqueued } from "../../analysis/flow/order";
import { searchFrom } from "../../analysis/flow/search";
import { paths, type Value } from "../../analysis/flow/values";
import type { Entry } from "../../analysis/program/entries";
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Scene } from "./protection";
import type { Write } from "./symbols";

export type Overlap =
  | { readonly kind: "entry"; readonly fn: FunctionFact; readonly entry: Entry }
  | { readonly kind: "threads"; readonly spawn: Node }
  /** The copy overtakes, or replaces the data of, this launch, which an earlier copy was meant for. */
  | { readonly kind: "streams" | "objects"; readonly launch: Node<Enqueued>; readonly earlier: Write };

export function threadOverlap({ flow }: Scene, { node }: Write, others: readonly Write[]): Overlap | undefined {
  const joins = nodesOf(flow, "join");
  const devices = nodesOf(flow, "set-device");
  const deviceOf = (copy: Node): Value | undefined =>
    devices.findLast(({ id, inside }) => id < copy.id && inside.thread === copy.inside.thread)?.effect.device;
  const device = deviceOf(node);
  // A thread for each GPU has a symbol of its own.
  if (node.inside.thread && device && mayVary(device)) return undefined;
  for (let spawn = node.inside.thread; spawn; spawn = spawn.inside.thread) {
    const loop = spawn.inside.loops.at(-1);
    const repeated = loop && !joins.some(({ inside }) => inside.loops.at(-1) === loop);
    if (repeated || (is(spawn, "spawn") && spawn.effect.many && !inOneThread(node))) return { kind: "threads", spawn };
  }
  for (const { node: other } of others) {
    const [first, second] = other.id < node.id ? [other, node] : [node, other];
    const spawn = first.inside.thread;
    const apart = device && deviceOf(other) && deviceKey(device) !== deviceKey(deviceOf(other));
    if (!spawn || spawn === second.inside.thread || apart || exclusive(first, second)) continue;
    if (!joins.some(({ id }) => id > first.id && id < second.id)) return { kind: "threads", spawn };
  }
  return undefined;
}

/** Whether a test such as `omp_get_thread_num() == 0` leaves a node to one thread of a team. */
function inOneThread(node: Node): boolean {
  return guardsOf(node).some(
    ({ test: { subject, relation } }) =>
      relation === "==" && subject.kind === "path" && THREAD_IDENTITY.test(subject.root.name),
  );
}

/** The copies that can start while a launch that an earlier copy fed is still running on another stream. */
export function overtakers({ program, flow, order }: Scene, launch: Node<Enqueued>, writes: readonly Write[]): Write[] {
  const start = order.start(launch);
  const found = new Set<Write>();
  if (!start) return [];
  searchFrom(flow, program.memory, launch, {
    start,
    key: pendingKey,
    step(pending, node) {
      const write = is(node, "copy") ? writes.find((candidate) => candidate.node === node) : undefined;
      if (write && node.inside.thread === launch.inside.thread && !order.precedes(pending, write.node))
        found.add(write);
      const next =
        write || is(node, "set-device") || node.inside.thread !== launch.inside.thread
          ? undefined
          : order.advance(pending, node);
      return next ? [next] : [];
    },
  });
  return [...found];
}

/** The object whose method a node runs in. */
function objectOf(node: Node): Value | undefined {
  const self = chainOf(node)
    .slice(1)
    .find(({ frame }) => frame.self && !frame.lambda)?.frame.self;
  return self && paths(self).length > 0 ? self : undefined;
}

/** Whether a launch on one object finds the data of another, which was set up later. */
export function replaces(later: Write, earlier: Write, launch: Node): boolean {
  if (earlier.node.id >= later.node.id || launch.frame.depth === 0) return false;
  const [owner, first, second] = [launch, earlier.node, later.node].map(objectOf);
  if (!owner || !first || !second || exclusive(earlier.node, later.node)) return false;
  return same(owner, first) === "yes" && same(owner, second) === "no";
}
