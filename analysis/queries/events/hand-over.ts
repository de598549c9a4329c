/** An event in an object that the caller supplies, recorded only on the path where the library fills that object. */
import type { FunctionFact } from "../../facts/outline";
import { spanKey } from "../../facts/span";
import { contradicts } from "../../flow/branches";
import { inContexts } from "../../flow/contexts";
import { Flows } from "../../flow/flows";
import { guardsOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { changed, footprint } from "../../flow/kernels";
import { isFailure } from "../../flow/operands";
import { search } from "../../flow/search";
import { isIn, storeOf, type Found, type Store } from "../../flow/stores";
import { isConfiguration, paths, pathsIn, type Value } from "../../flow/values";
import { MAX_CALLER_LEVELS } from "../../limits";
import type { Program } from "../../program/program";
import type { Life, Wait } from "./lives";
import type { Cause } from "./causes";

function isSupplied(value: Value): boolean {
  return paths(value).some(({ root }) => root.kind === "param");
}

/** The functions in `except` are taken to order the caller's work. */
export function handOver(
  program: Program,
  wait: Wait,
  { store, records, creations }: Life,
  except?: ReadonlySet<FunctionFact>,
): Cause | undefined {
  const own = records.filter(({ node }) => node.frame.depth === 0);
  const [record] = own;
  if (!store?.field || !record || creations.length === 0 || !isSupplied(wait.event)) return undefined;
  const spans = new Set(own.map(({ node }) => spanKey(node.at)));
  if (!records.every(({ node }) => spans.has(spanKey(node.at))) || !own.every((found) => fills(program, found)))
    return undefined;
  const flags = own.flatMap(({ flow }) =>
    nodesOf(flow, "assign").flatMap(({ effect }) =>
      effect.target.root.kind === "local" ? [] : (storeOf(effect.target) ?? []),
    ),
  );
  if (isFlagged(wait.node, flags)) return undefined;
  const waitsOn = (flow: Flow): NodeOf<"wait">[] =>
    nodesOf(flow, "wait").filter(({ effect }) => effect.target && isIn(store, effect.target));
  const flows = program.shared(Flows);
  const waiters = new Set<FunctionFact>();
  let bypass: Found | undefined;
  const look = (flow: Flow): boolean => {
    const top = program.entries.isExported(flow.fn) && !program.entries.isMain(flow.fn);
    const recorded = nodesOf(flow, "record").filter(({ effect }) => isIn(store, effect.event));
    if (top && !except?.has(flow.fn) && !recorded.some((node) => isFlagged(node, flags)))
      bypass ??= bypassIn(program, flow, store, waitsOn(flow));
    return !bypass;
  };
  // First the functions that can both fill and wait, then the other ways to the same waits.
  inContexts(program, record.flow.fn, MAX_CALLER_LEVELS, (fn) => {
    const flow = flows.of(fn);
    for (const { frame } of waitsOn(flow)) waiters.add(frame.fn);
    return waitsOn(flow).length === 0 || look(flow);
  });
  for (const waiter of waiters) {
    if (!bypass)
      inContexts(
        program,
        waiter,
        MAX_CALLER_LEVELS,
        (fn) => !program.entries.entry(fn) || program.entries.hasCaller(fn) || look(flows.of(fn)),
      );
  }
  return bypass && { kind: "hand-over", record, bypass };
}

/** Whether the record follows work that writes into the object that holds the event. */
function fills(program: Program, { flow, node }: Found<NodeOf<"record">>): boolean {
  const owners = paths(node.effect.event)
    .filter(({ root }) => root.kind === "param")
    .map(({ root }) => root.key);
  return [...nodesOf(flow, "copy"), ...nodesOf(flow, "launch")].some(
    ({ id, effect }) =>
      id < node.id &&
      changed(footprint(program, effect))
        .flatMap(paths)
        .some(({ root }) => owners.includes(root.key)),
  );
}

/** Whether a node depends on state that the filling function sets, such as an `uploaded` flag. */
function isFlagged(node: Node, flags: readonly Store[]): boolean {
  return guardsOf(node).some(({ test }) =>
    pathsIn(test.subject).some((path) => flags.some((flag) => isIn(flag, path))),
  );
}

/** The branch at which a path to one of the waits leaves the record aside. */
function bypassIn(program: Program, flow: Flow, store: Store, waits: readonly NodeOf<"wait">[]): Found | undefined {
  const targets = new Set<Node>(waits.filter(({ effect }) => effect.target && isSupplied(effect.target)));
  const isBarrier = (node: Node): boolean => is(node, "wait") && node.effect.on === "device" && !node.effect.incidental;
  const contexts = nodesOf(flow, "set-device").map(({ effect }) => effect.device.key);
  // Where a barrier is skipped for want of a context, or in a build that cannot fill the object either, no GPU is in use.
  const fills = nodesOf(flow, "record")
    .filter(({ effect }) => isIn(store, effect.event))
    .flatMap(guardsOf);
  const usesGpu = flow.nodes
    .filter((node) => node.frame.depth === 0 && isBarrier(node))
    .flatMap(guardsOf)
    .filter(
      (guard) =>
        contexts.includes(guard.test.subject.key) || (isConfiguration(guard.test.subject) && fills.includes(guard)),
    );
  let reached: Node | undefined;
  search<true>(flow, program.memory, {
    start: true,
    key: String,
    step(state, node) {
      if (targets.has(node)) reached ??= node;
      const barrier = isBarrier(node) || contradicts(node, usesGpu);
      const recorded = is(node, "record") && isIn(store, node.effect.event);
      const synced =
        is(node, "wait") &&
        node.effect.on === "stream" &&
        !node.effect.poll &&
        node.effect.target !== undefined &&
        paths(node.effect.target).some(({ root, steps }) => root.kind === "param" && steps.length === 0);
      return barrier || recorded || synced || isFailure(node) ? [] : [state];
    },
  });
  const record = nodesOf(flow, "record").find(({ effect }) => isIn(store, effect.event));
  const shared = reached ? guardsOf(reached) : [];
  const own = record ? guardsOf(record).filter((guard) => !shared.includes(guard)) : [];
  const fork = own.findLast(({ test }) => !isConfiguration(test.subject)) ?? own.at(-1);
  const node = flow.nodes.find(({ effect }) => effect === fork?.test) ?? flow.nodes[0];
  return reached && node && { flow, node };
}
