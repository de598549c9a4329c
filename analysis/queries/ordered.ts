/** Whether one piece of enqueued work ends before another step starts. */
import type { Node } from "../flow/graph";
import { isFailure } from "../flow/operands";
import { isEnqueued, pendingKey, type Enqueued, type Pending } from "../flow/order";
import { search, searchFrom, type Question } from "../flow/search";
import { code, doubtful, type Link, type Truth } from "./answer";
import { feasibility } from "./feasible";
import type { Scene } from "./scene";

export type Work = Node<Enqueued>;

/** What a question notes along a path, while some work may still be running. */
export interface Watch<S> {
  readonly start: S;
  /** States with equal keys are the same state. */
  key(state: S): string;
  /** The state after a step, or `undefined` to leave the path. `pending` is as the step finds it. */
  step(state: S, node: Node, pending: Pending): S | undefined;
  /** Also follow the paths on which a GPU call has failed. */
  readonly failures?: boolean;
  /** Whether a step of another thread counts. None does without this. */
  shares?(node: Node): boolean;
  /** Told of each step that puts another stream, or the host, behind the work. */
  orders?(node: Node): void;
}

/** A watch that needs no state: `visit` returns whether to go on. */
export function watching(visit: (node: Node, pending: Pending) => boolean): Watch<true> {
  return { start: true, key: () => "", step: (_, node, pending) => visit(node, pending) || undefined };
}

/** Follows every path from some work until the host has waited for it. All questions of order go through here. */
export function whileRunning<S>(scene: Scene, work: Work, watch: Watch<S>, pending = scene.order.start(work)): void {
  if (pending) searchFrom(scene.flow, scene.program.memory, work, question(scene, pending, watch, work.inside.thread));
}

/** The same from the function's start, for work that its caller, or its last call, has left running. */
export function fromEntry<S>(scene: Scene, pending: Pending, watch: Watch<S>): void {
  search(scene.flow, scene.program.memory, question(scene, pending, watch, undefined));
}

function question<S>(
  { order }: Scene,
  start: Pending,
  watch: Watch<S>,
  thread: Node | undefined,
): Question<readonly [Pending, S]> {
  return {
    start: [start, watch.start],
    key: ([pending, state]) => `${pendingKey(pending)} ${watch.key(state)}`,
    step(before, node) {
      const [pending, state] = before;
      if (node.inside.thread !== thread && !watch.shares?.(node)) return [before];
      if (!watch.failures && isFailure(node)) return [];
      const noted = watch.step(state, node, pending);
      if (noted === undefined) return [];
      const next = order.advance(pending, node);
      if (!next || next.streams.length > pending.streams.length) watch.orders?.(node);
      return !next ? [] : [next === pending && noted === state ? before : [next, noted]];
    },
  };
}

/** Whether a step can start while the pending work is running. The host waits for nothing by itself. */
export function overtakes({ order }: Scene, pending: Pending, node: Node): boolean {
  return !isEnqueued(node) || !order.precedes(pending, node);
}

/** What is not known about a path on which `later` overtakes `work`, and which leaves the steps in `skipped` aside. */
export function doubtsOn(scene: Scene, work: Node, later: Node, pending: Pending, skipped: Iterable<Node>): Link[] {
  const { unseen } = pending;
  const hidden = unseen && doubtful(`${code(unseen.effect.name)} is not in the workspace, and may wait`, unseen.at);
  const hears = ({ id, effect, stmt }: Node): boolean =>
    id > work.id &&
    id < later.id &&
    (effect.kind === "lock" || (effect.kind === "turn" && stmt?.kind === "loop" && !stmt.init && !stmt.each));
  const listener = pending.announced ? scene.flow.nodes.find(hears) : undefined;
  const told = listener && doubtful("this may wait for the host function that follows the work", listener.at);
  return [hidden, told, feasibility(scene, work, later, [...skipped])].filter((link) => link !== undefined);
}

export interface Ordering {
  /** "no" if there is a path on which the second step can start first; "unknown" if only a doubtful one. */
  readonly is: Truth;
  readonly doubts: readonly Link[];
}

/** Whether `work` ends before `later` starts, on every path. */
export function ordered(scene: Scene, work: Work, later: Node, start = scene.order.start(work)): Ordering {
  const arrivals: Pending[] = [];
  const skipped = new Set<Node>();
  const watch = watching((node, pending) => {
    if (node === later && overtakes(scene, pending, node)) arrivals.push(pending);
    return node !== later;
  });
  if (start) whileRunning(scene, work, { ...watch, orders: (node) => skipped.add(node) }, start);
  const pending = arrivals.find(({ unseen }) => !unseen) ?? arrivals[0];
  const doubts = pending ? doubtsOn(scene, work, later, pending, skipped) : [];
  return { is: !pending ? "yes" : doubts.length > 0 ? "unknown" : "no", doubts };
}
