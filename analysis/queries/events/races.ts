/** Data that is read after a wait which does not cover its write. */
import { mayBe, same, within } from "../../flow/alias";
import { exclusive, inOneLoop } from "../../flow/branches";
import { Flows } from "../../flow/flows";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { isEnqueued, type Enqueued, type Order, type Pending } from "../../flow/order";
import { dependsOn, paths, type Value } from "../../flow/values";
import { MAX_LATE_USERS, MAX_SUSPECT_WAITS } from "../../limits";
import { accessesOf } from "../accesses";
import { doubtsOn, whileRunning, type Work } from "../ordered";
import { Scene } from "../scene";
import type { UncoveredRead } from "./causes";
import { recordsIn, waitsIn, type Wait } from "./lives";

/** For each wait that fails to order a write before a read, one such pair. The keys are the waits' `waitKey`. */
export function uncoveredReads(plain: Scene): Map<string, UncoveredRead> {
  const { program, flow } = plain;
  const first = explore(plain);
  const scene =
    first.downloads.length === 0 ? plain : new Scene(program, program.shared(Flows).watching(flow.fn, first.downloads));
  const { races } = scene === plain ? first : explore(scene);
  if (races.size === 0) return races;
  const confirmed = explore(scene.careful).races;
  return new Map([...races].filter(([wait]) => confirmed.has(wait)));
}

export function waitKey({ node }: Wait): string {
  return `${node.frame.key} ${node.at.start}`;
}

function explore(scene: Scene): { races: Map<string, UncoveredRead>; downloads: Value[] } {
  const { program, flow, order } = scene;
  const waits = waitsIn(program, flow);
  const sharesData = sharing(flow, waits);
  const waitAt = new Map<Node, Wait>(waits.map((wait) => [wait.node, wait]));
  const useful = new Set<Wait>();
  const downloads: Value[] = [];
  const found: (readonly [UncoveredRead, readonly Wait[]])[] = [];
  const last = Math.max(
    ...waits.map(({ node }) => (node.inside.loops.length > 0 ? Infinity : node.id)),
    ...nodesOf(flow, "record").map(({ id }) => id),
  );
  for (const producer of [...nodesOf(flow, "copy"), ...nodesOf(flow, "launch")]) {
    if (producer.id >= last || !sharesData(producer)) continue;
    let written: Value[] | undefined;
    const writes = (): Value[] =>
      (written ??= accessesOf(scene, producer).flatMap(({ mode, place }) =>
        mode === "write" || mode === "update" ? place : [],
      ));
    const isDownload =
      is(producer, "copy") && producer.effect.direction !== "to-device" && producer.effect.direction !== "on-device";
    /** The state is the waits that were passed and did not cover the work. */
    const step = (before: readonly Wait[], node: Node, pending: Pending): readonly Wait[] | undefined => {
      if (
        is(node, "assign") &&
        producer.inside.loops.length > 0 &&
        writes().some((data) => dependsOn(data, node.effect.target))
      )
        return undefined;
      const wait = waitAt.get(node);
      const covers = wait && order.captured(pending, wait.event);
      if (covers) useful.add(wait);
      // A record that comes after the wait was meant for it.
      const idle =
        is(node, "record") && order.precedes(pending, node)
          ? earlyWait(waits, producer, node)
          : covers
            ? undefined
            : wait;
      const passed = idle && !before.includes(idle) ? [...before, idle].slice(-MAX_SUSPECT_WAITS) : before;
      if (wait && !wait.node.effect.by && passed.includes(wait) && isDownload) downloads.push(producer.effect.target);
      const suspects = passed.filter(
        ({ node: { effect } }) =>
          !effect.by ||
          (isEnqueued(node) && same(order.streams.named(effect.by, node), order.streamOf(node)) === "yes"),
      );
      const data = suspects.length > 0 ? readsUnordered(scene, pending, node, producer, writes) : undefined;
      if (!data) return passed;
      const doubts = doubtsOn(scene, producer, node, pending, []);
      found.push([{ producer, consumer: node, data, doubts }, suspects]);
      return undefined;
    };
    whileRunning<readonly Wait[]>(scene, producer, {
      start: [],
      key: (passed) => passed.map(({ node }) => node.id).join(),
      step,
    });
  }
  const races = new Map<string, UncoveredRead>();
  for (const [race, suspects] of found) {
    const blamed = blame(order, race.producer, suspects, useful);
    if (blamed && !races.has(waitKey(blamed))) races.set(waitKey(blamed), race);
  }
  return { races, downloads };
}

/** Whether the waiting side names one of a producer's operands. It saves reading kernels and searching for nothing. */
function sharing(flow: Flow, waits: readonly Wait[]): (producer: NodeOf<"copy"> | NodeOf<"launch">) => boolean {
  const host = waits.some(({ node }) => !node.effect.by);
  const users = new Map<string, Node[]>();
  for (const node of flow.nodes) {
    const waiting = (stream: Value): boolean =>
      waits.some(({ node: { effect } }) => effect.by && mayBe(effect.by, stream));
    if (
      is(node, "call")
        ? host && !node.effect.callee
        : (is(node, "copy") || is(node, "launch")) && (host || waiting(node.effect.stream))
    ) {
      for (const { key } of operandsOf(node.effect).flatMap(paths))
        users.set(key, [...(users.get(key) ?? []), node].slice(-MAX_LATE_USERS));
    }
  }
  return (producer) => {
    const { effect } = producer;
    if (host && effect.kind === "copy" && effect.direction !== "to-device" && effect.direction !== "on-device")
      return true;
    const later = (node: Node): boolean => node.id > producer.id || inOneLoop(node, producer);
    const elsewhere = (node: Node): boolean => !isEnqueued(node) || node.effect.stream.key !== effect.stream.key;
    return (
      effect.kind === "copy"
        ? [effect.target]
        : [...effect.args, ...(effect.touches?.writes ?? []), ...(effect.parts?.values() ?? [])]
    )
      .flatMap(paths)
      .some(({ key }) => users.get(key)?.some((node) => later(node) && elsewhere(node)));
  };
}

function earlyWait(waits: readonly Wait[], producer: Node, record: NodeOf<"record">): Wait | undefined {
  return waits.findLast(
    ({ node, event }) =>
      node.id < producer.id &&
      node.inside.loops.length === producer.inside.loops.length &&
      same(event, record.effect.event) === "yes" &&
      !exclusive(node, producer),
  );
}

function readsUnordered(
  scene: Scene,
  pending: Pending,
  node: Node,
  producer: Work,
  writes: () => readonly Value[],
): Value | undefined {
  const { effect } = node;
  // Atomic updates on both sides need no order.
  const isAdded = (place: Value): boolean =>
    accessesOf(scene, producer).every((access) => access.mode !== "write" || !mayBe(access.place, place));
  const onDevice = isEnqueued(node) && !scene.order.precedes(pending, node) ? accessesOf(scene, node) : [];
  const reads =
    effect.kind === "read"
      ? [effect.target]
      : effect.kind === "call"
        ? effect.args
        : onDevice.flatMap(({ mode, place }) =>
            mode === "read" || (mode === "update" && !isAdded(place)) ? place : [],
          );
  return reads.length === 0
    ? undefined
    : writes().find((data) =>
        reads.some((read) => (effect.kind === "read" ? within(read, data) : same(read, data)) === "yes"),
      );
}

/** A wait that covers other work on another stream is doing its own job; then a wait is missing, not empty. */
function blame(
  order: Order,
  producer: Node<Enqueued>,
  suspects: readonly Wait[],
  useful: ReadonlySet<Wait>,
): Wait | undefined {
  const meant = (wait: Wait): boolean =>
    recordsIn(wait).some((record) => mayBe(order.streamOf(record), order.streamOf(producer)));
  const skipped = (wait: Wait): boolean => recordsIn(wait).every((record) => exclusive(record, producer));
  return suspects.findLast(meant) ?? suspects.findLast((wait) => !useful.has(wait) || skipped(wait));
}
