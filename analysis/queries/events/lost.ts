/** Records that are there in the source and still do not reach the wait. */
import { mayBe, same } from "../../flow/alias";
import { configurations, opposite } from "../../flow/branches";
import { guardsOf, is, nodesOf, type Flow, type Guard, type Node, type NodeOf } from "../../flow/graph";
import type { Pending } from "../../flow/order";
import { reaches } from "../../flow/search";
import { dependsOn, isConfiguration } from "../../flow/values";
import { MAX_REPLACED_RECORDS } from "../../limits";
import type { Program } from "../../program/program";
import { whileRunning } from "../ordered";
import { Scene } from "../scene";
import { recordsIn, type Life, type Wait } from "./lives";
import type { Cause } from "./causes";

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
  if (!guard || !isConfiguration(guard.test.subject)) return undefined;
  return {
    kind: "compiled-out",
    record,
    guard,
    condition: guard.test.subject.condition,
    holds: guard.test.relation === "==",
  };
}

/** Whether the wait still runs where a condition fails: a flag that is set beside the record may keep it away. */
function reachedWithout(program: Program, { flow, node: wait }: Wait, { test }: Guard): boolean {
  const passes = ({ effect }: Node): boolean =>
    effect.kind === "assume" && effect.subject.key === test.subject.key && effect.relation === test.relation;
  return reaches(flow, program.memory, [wait], passes);
}

/** One event that is recorded on several streams before a single wait keeps only the last record. */
export function replaced(program: Program, wait: Wait): Cause | undefined {
  const { flow } = wait;
  const records = recordsIn(wait);
  if (records.length < 2 && !records.some(({ inside }) => inside.loops.length > 0)) return undefined;
  const scene = new Scene(program, flow);
  const { order } = scene;
  let cause: Cause | undefined;
  const distance = ({ id }: Node): number => Math.abs(id - wait.node.id);
  const nearest = new Set(records.toSorted((a, b) => distance(a) - distance(b)).slice(0, MAX_REPLACED_RECORDS));
  for (const first of records.filter((record) => nearest.has(record))) {
    const { event } = first.effect;
    const step = (
      holder: { readonly second?: NodeOf<"record"> },
      node: Node,
      pending: Pending,
    ): typeof holder | undefined => {
      const { effect } = node;
      const { second } = holder;
      if (node === wait.node && second) {
        const by = wait.node.effect.by && order.streams.named(wait.node.effect.by, node);
        const ownStream = by && pending.streams.some(({ value, stale }) => !stale && same(value, by) === "yes");
        const relayed = pending.events.some(({ value }) => value.key !== event.key && mayBe(value, wait.event));
        if (!ownStream && !relayed) cause ??= { kind: "replaced", first, second };
      }
      const consumed =
        effect.kind === "wait"
          ? effect.target && mayBe(effect.target, event)
          : effect.kind === "call" && effect.args.some((arg) => mayBe(arg, event));
      const another =
        (effect.kind === "assign" && dependsOn(event, effect.target)) ||
        (effect.kind === "create" && mayBe(effect.target, event));
      if (consumed || (another && !second)) return undefined;
      if (second || !is(node, "record") || same(node.effect.event, event) !== "yes") return holder;
      // A helper's record may be there for its other callers. Only data that is seen to be read shows that it is missed.
      if (node.frame.fn !== first.frame.fn) return undefined;
      return order.precedes(pending, node) || isAwaited(flow, first, node) ? undefined : { second: node };
    };
    whileRunning(scene, first, {
      start: {},
      key: ({ second }) => String(second?.id),
      step,
      shares: () => true,
      failures: true,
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
