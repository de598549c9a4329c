/** The rule's main test: data that is read after a wait which does not cover its write. */
import { mayBe, same, within } from "../../analysis/flow/alias";
import { exclusive } from "../../analysis/flow/branches";
import { Flows } from "../../analysis/flow/flows";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "../../analysis/flow/graph";
import { changed, consumed, footprint } from "../../analysis/flow/kernels";
import { isFailure, operandsOf } from "../../analysis/flow/operands";
import { isEnqueued, Order, pendingKey, type Enqueued, type Pending } from "../../analysis/flow/order";
import { carefully, searchFrom } from "../../analysis/flow/search";
import { dependsOn, paths, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { recordsIn, waitsIn, type Wait } from "./events";
import type { Race } from "./hazard";

interface State {
  readonly pending: Pending;
  /** The waits that were passed and did not cover the work. */
  readonly passed: readonly Wait[];
}

/** Waits that one state remembers; earlier ones are forgotten. */
const MOST_SUSPECTS = 3;

/** For each wait that fails to order a write before a read, one such pair. The keys are the waits' `waitKey`. */
export function racesIn(program: Program, plain: Flow): Map<string, Race> {
  const first = explore(program, plain);
  const flow = first.downloads.length === 0 ? plain : program.shared(Flows).watching(plain.fn, first.downloads);
  const { races } = flow === plain ? first : explore(program, flow);
  if (races.size === 0) return races;
  const confirmed = explore(program, carefully(flow)).races;
  return new Map([...races].filter(([wait]) => confirmed.has(wait)));
}

export function waitKey({ node }: Wait): string {
  return `${node.frame.key} ${node.at.start}`;
}

function explore(program: Program, flow: Flow): { races: Map<string, Race>; downloads: Value[] } {
  const order = new Order(program, flow);
  const waits = waitsIn(program, flow);
  const sharesData = sharing(flow, waits);
  const waitAt = new Map<Node, Wait>(waits.map((wait) => [wait.node, wait]));
  const useful = new Set<Wait>();
  const downloads: Value[] = [];
  const found: (readonly [Race, readonly Wait[]])[] = [];
  const last = Math.max(
    ...waits.map(({ node }) => (node.inside.loops.length > 0 ? Infinity : node.id)),
    ...nodesOf(flow, "record").map(({ id }) => id),
  );
  for (const producer of [...nodesOf(flow, "copy"), ...nodesOf(flow, "launch")]) {
    const pending = producer.id < last && sharesData(producer) ? order.start(producer) : undefined;
    if (!pending) continue;
    let written: readonly Value[] | undefined;
    const writes = (): readonly Value[] => (written ??= changed(footprint(program, producer.effect)));
    searchFrom<State>(flow, program.memory, producer, {
      start: { pending, passed: [] },
      key: (state) => `${pendingKey(state.pending)} ${state.passed.map(({ node }) => node.id).join()}`,
      step(state, node) {
        if (isFailure(node) || node.inside.thread !== producer.inside.thread) return isFailure(node) ? [] : [state];
        if (
          is(node, "assign") &&
          producer.inside.loops.length > 0 &&
          writes().some((data) => dependsOn(data, node.effect.target))
        )
          return [];
        let { passed } = state;
        const wait = is(node, "wait") ? waitAt.get(node) : undefined;
        if (wait && order.captured(state.pending, wait.event)) useful.add(wait);
        else if (wait && !passed.includes(wait)) passed = [...passed, wait].slice(-MOST_SUSPECTS);
        // A record that comes after the wait was meant for it.
        if (is(node, "record") && order.precedes(state.pending, node)) {
          const early = waits.findLast(
            (other) =>
              other.node.id < producer.id &&
              other.node.inside.loops.length === producer.inside.loops.length &&
              same(other.event, node.effect.event) === "yes" &&
              !exclusive(other.node, producer),
          );
          if (early && !passed.includes(early)) passed = [...passed, early].slice(-MOST_SUSPECTS);
        }
        if (
          wait &&
          !wait.node.effect.by &&
          passed.includes(wait) &&
          is(producer, "copy") &&
          producer.effect.direction !== "to-device" &&
          producer.effect.direction !== "on-device"
        )
          downloads.push(producer.effect.target);
        const suspects = passed.filter(
          ({ node: { effect } }) =>
            !effect.by ||
            (isEnqueued(node) && same(order.streams.named(effect.by, node), order.streamOf(node)) === "yes"),
        );
        const data = suspects.length > 0 ? readsUnordered(program, order, state.pending, node, writes) : undefined;
        if (data) {
          found.push([{ producer, consumer: node, data }, suspects]);
          return [];
        }
        const next = order.advance(state.pending, node);
        return !next ? [] : next === state.pending && passed === state.passed ? [state] : [{ pending: next, passed }];
      },
    });
  }
  const races = new Map<string, Race>();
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
        users.set(key, [...(users.get(key) ?? []).slice(-8), node]);
    }
  }
  return (producer) => {
    const { effect } = producer;
    if (host && effect.kind === "copy" && effect.direction !== "to-device" && effect.direction !== "on-device")
      return true;
    const later = (node: Node): boolean =>
      node.id > producer.id || node.inside.loops.some((loop) => producer.inside.loops.includes(loop));
    const elsewhere = (node: Node): boolean => !isEnqueued(node) || node.effect.stream.key !== effect.stream.key;
    return (effect.kind === "copy" ? [effect.target] : effect.args)
      .flatMap(paths)
      .some(({ key }) => users.get(key)?.some((node) => later(node) && elsewhere(node)));
  };
}

function readsUnordered(
  program: Program,
  order: Order,
  pending: Pending,
  node: Node,
  writes: () => readonly Value[],
): Value | undefined {
  const { effect } = node;
  const reads =
    effect.kind === "read"
      ? [effect.target]
      : effect.kind === "call"
        ? effect.args
        : (is(node, "copy") || is(node, "launch")) && !order.precedes(pending, node)
          ? consumed(footprint(program, node.effect))
          : [];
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
