/** Records that are there in the source and still do not reach the wait. */
import { mayBe, same } from "../../analysis/flow/alias";
import { configurations, opposite } from "../../analysis/flow/branches";
import { guardsOf, is, nodesOf, type Flow, type Guard, type Node, type NodeOf } from "../../analysis/flow/graph";
import { Order, pendingKey, type Pending } from "../../analysis/flow/order";
import { search, searchFrom } from "../../analysis/flow/search";
import { dependsOn } from "../../analysis/flow/values";
import { MAX_REPLACED_RECORDS } from "../../analysis/limits";
import type { Program } from "../../analysis/program/program";
import { recordsIn, type Life, type Wait } from "./events";
import type { Cause } from "./hazard";

function under(node: Node, { test }: Guard): boolean {
  return guardsOf(node).some(
    (guard) => guard.test.subject.key === test.subject.key && guard.test.relation === test.relation,
  );
}

export function compiledOut(program: Program, wait: Wait, { records, creations, closed }: Life): Cause | undefined {
  const [record] = records;
  if (!record || !closed) return undefined;
  // A caller that holds both shows the conditions on both. A wait that comes first is for an earlier call's work.
  const own = recordsIn(wait);
  if (own.length === 0 && records.some(({ flow }) => flow.frames.some(({ fn }) => fn === wait.flow.fn)))
    return undefined;
  if (own.length > 0 && wait.node.inside.loops.length === 0 && own.every(({ id }) => id > wait.node.id))
    return undefined;
  const guard = configurations(record.node).find((candidate) => {
    if (under(wait.node, candidate) || !records.every(({ node }) => under(node, candidate))) return false;
    if (creations.length > 0 && creations.every(({ node }) => under(node, candidate))) return false;
    const replaces = (flow: Flow): boolean =>
      nodesOf(flow, "wait").some(
        (node) => node.effect.on !== "event" && guardsOf(node).some((other) => opposite(other, candidate)),
      );
    return ![wait.flow, ...records.map(({ flow }) => flow)].some(replaces) && reachedWithout(program, wait, candidate);
  });
  return guard && { kind: "compiled-out", record, guard };
}

/** Whether the wait still runs where a condition fails: a flag that is set beside the record may keep it away. */
function reachedWithout(program: Program, { flow, node: wait }: Wait, { test }: Guard): boolean {
  let reached = false;
  search<true>(flow, program.memory, {
    start: true,
    key: String,
    step(state, node) {
      reached ||= node === wait;
      return is(node, "assume") &&
        node.effect.subject.key === test.subject.key &&
        node.effect.relation === test.relation
        ? []
        : [state];
    },
  });
  return reached;
}

/** One event that is recorded on several streams before a single wait keeps only the last record. */
export function replaced(program: Program, wait: Wait): Cause | undefined {
  const { flow } = wait;
  const records = recordsIn(wait);
  if (records.length < 2 && !records.some(({ inside }) => inside.loops.length > 0)) return undefined;
  const order = new Order(program, flow);
  let cause: Cause | undefined;
  const distance = ({ id }: Node): number => Math.abs(id - wait.node.id);
  const nearest = new Set(records.toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_REPLACED_RECORDS));
  for (const first of records.filter((record) => nearest.has(record))) {
    const { event } = first.effect;
    const pending = order.start(first);
    if (!pending) continue;
    searchFrom<{ pending: Pending; second?: NodeOf<"record"> }>(flow, program.memory, first, {
      start: { pending },
      key: (state) => `${pendingKey(state.pending)} ${state.second?.id ?? ""}`,
      step(state, node) {
        const { effect } = node;
        let { second } = state;
        if (node === wait.node && second) {
          const ownStream =
            wait.node.effect.by &&
            state.pending.streams.some(
              ({ value, stale }) =>
                !stale && same(value, order.streams.named(wait.node.effect.by ?? value, node)) === "yes",
            );
          if (!ownStream && !order.captured(state.pending, wait.event)) cause ??= { kind: "replaced", first, second };
        }
        const consumed =
          effect.kind === "wait"
            ? effect.target && mayBe(effect.target, event)
            : effect.kind === "call" && effect.args.some((arg) => mayBe(arg, event));
        const another =
          (effect.kind === "assign" && dependsOn(event, effect.target)) ||
          (effect.kind === "create" && mayBe(effect.target, event));
        if (consumed || (another && !second)) return [];
        let next = order.advance(state.pending, node);
        if (next && is(node, "record") && same(node.effect.event, event) === "yes" && !second) {
          if (order.precedes(state.pending, node) || isAwaited(flow, first, node)) return [];
          second = node;
        }
        if (next && second && next.events.length > 0)
          next = { ...next, events: next.events.filter(({ value }) => value.key !== event.key) };
        return next ? [next === state.pending && second === state.second ? state : { pending: next, second }] : [];
      },
    });
  }
  return cause;
}

/** Whether the source has a wait between two records, even one that some path skips. */
function isAwaited(flow: Flow, first: NodeOf<"record">, second: Node): boolean {
  const loop =
    second.id <= first.id ? first.inside.loops.findLast((turn) => second.inside.loops.includes(turn)) : undefined;
  return nodesOf(flow, "wait").some(
    ({ id, effect, inside }) =>
      effect.target !== undefined &&
      mayBe(effect.target, first.effect.event) &&
      (loop ? inside.loops.includes(loop) : id > first.id && id < second.id),
  );
}
