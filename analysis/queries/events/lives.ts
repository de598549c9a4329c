/** Who can record an event: what the workspace does with it, and whether it gets out of sight. */
import { ARITHMETIC_TYPE } from "../../apis/host";
import { mayBe, same, within } from "../../flow/alias";
import type { ClassFact } from "../../facts/outline";
import { hasPart } from "../../facts/walk";
import { configurations } from "../../flow/branches";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Node, type NodeOf, type Site } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { isEnqueued } from "../../flow/order";
import { perFlow } from "../../flow/per-flow";
import { isIn, passesThrough, storeOf, Stores, type Found, type Store } from "../../flow/stores";
import { describe, nestedItems, options, paths, pathsIn, truncated, type Value } from "../../flow/values";
import { converts } from "../../flow/wrappers";
import { MAX_EVENT_USER_NODES } from "../../limits";
import type { Program } from "../../program/program";

export interface Wait {
  readonly flow: Flow;
  readonly node: NodeOf<"wait">;
  readonly event: Value;
  /** The wait, or the call that hands the event to a helper that waits on it. */
  readonly site: Site;
  /** The event as that call names it: the wrapper object, where there is one. */
  readonly handle: Value;
}

export interface Life {
  readonly creations: readonly Found[];
  readonly records: readonly Found<NodeOf<"record">>[];
  /** Every record is among `records`: the event neither comes from code that cannot be seen nor goes there. */
  readonly closed: boolean;
  readonly store?: Store;
}

export function waitsIn(program: Program, flow: Flow): Wait[] {
  return nodesOf(flow, "wait").flatMap((node) => {
    const { on, target: event } = node.effect;
    if (on !== "event" || !event || paths(event).length === 0) return [];
    let [site, handle]: [Site, Value] = [node, event];
    for (const { frame } of chainOf(node).toReversed()) {
      const passed = frame.args.some(
        (arg) => same(arg, handle) === "yes" || (arg.kind !== "constant" && isElement(handle, arg)),
      );
      const wrapper =
        frame.self && within(handle, frame.self) !== "no" && offersRecord(program, handle) ? frame.self : undefined;
      if (!frame.caller || frame.lambda || !(passed || wrapper)) break;
      [site, handle] = [frame.caller, passed ? handle : (wrapper ?? handle)];
    }
    return [{ flow, node, event, site, handle: handle === event ? wrapperAround(event) : handle }];
  });
}

/** The object that converts to an event, unless the flow starts inside that object. */
function wrapperAround(event: Value): Value {
  const owner = ownerOf(event);
  if (event.kind !== "path" || event.steps.at(-1)?.kind !== "field" || !owner || !converts(owner)) return event;
  return event.root.kind === "this" && event.steps.length === 1 ? event : truncated(event, event.steps.length - 1);
}

function isElement(element: Value, array: Value): boolean {
  const fields = (value: Value): number =>
    Math.max(...paths(value).map(({ steps }) => steps.filter(({ kind }) => kind === "field").length));
  return within(element, array) !== "no" && fields(element) === fields(array);
}

function ownerOf(event: Value): ClassFact | undefined {
  return paths(event).flatMap((path) => storeOf(path)?.fact?.owner ?? [])[0];
}

/** Whether an event is the member of a thin class that converts to it, or has a method that only records it. */
function offersRecord(program: Program, event: Value): boolean {
  const owner = ownerOf(event);
  if (owner && converts(owner)) return true;
  const does = (words: ReadonlySet<string>, ...kinds: string[]): boolean =>
    [...words].some((word) => kinds.includes(program.apis.row(word)?.does ?? word));
  return (owner?.methods ?? []).some(
    (method) =>
      owner &&
      method.name !== owner.name &&
      program.calls.definitions(method, owner).some((fn) => {
        const { all } = program.sources.words(fn);
        return does(all, "record") && !does(all, "copy", "launch", "<<<", "wait");
      }),
  );
}

/** Whether an event is the member of a class whose constructor creates one. */
function createsItself({ apis, calls, sources }: Program, event: Value): boolean {
  const owner = ownerOf(event);
  const constructors =
    owner?.methods.filter(({ name }) => name === owner.name).flatMap((method) => calls.definitions(method, owner)) ??
    [];
  return (
    constructors.length > 0 &&
    constructors.every((fn) => [...sources.words(fn).all].some((word) => apis.row(word)?.does === "create"))
  );
}

/** Whether a node hands a value to code that the flow does not follow, or leaves it where others can find it. */
function leaks(flow: Flow, node: Node, holds: (value: Value) => boolean): boolean {
  if (is(node, "call"))
    return (
      node.effect.args.some(holds) ||
      (node.effect.receiver !== undefined &&
        (!node.effect.callee || node.effect.cut === true) &&
        holds(node.effect.receiver))
    );
  if (is(node, "launch")) return node.effect.args.some(holds);
  if (!is(node, "assign")) return false;
  const { target, value, bound } = node.effect;
  // A field of a local object stays in sight until the object is handed on.
  const handedOn = (): boolean =>
    nodesOf(flow, "call").some(({ effect }) => effect.args.flatMap(paths).some(({ root }) => root === target.root));
  if (bound && (target.steps.length === 0 || !holds(value) || !handedOn())) return false;
  return nestedItems(value).some(holds);
}

/** Whether this flow gives the event, or an object that holds it, to code that may record it. */
export function isHandedOut({ flow, event }: Wait): boolean {
  return handedOut(flow, event);
}

const handedOut = perFlow(keyOf, (flow: Flow, event: Value): boolean => {
  const holds = (value: Value): boolean =>
    [value, ...paths(value).flatMap(({ root }) => root.items ?? [])].some((holder) => within(event, holder) !== "no");
  return flow.nodes.some((node) => {
    const harmless =
      is(node, "call") && node.effect.callee && !node.effect.cut && !node.effect.args.some((arg) => mayBe(arg, event));
    return !harmless && leaks(flow, node, holds);
  });
});

export function recordsIn({ flow, event }: Wait): readonly NodeOf<"record">[] {
  return recordsOf(flow, event);
}

const recordsOf = perFlow(keyOf, (flow: Flow, event: Value) =>
  nodesOf(flow, "record").filter(({ effect }) => mayBe(effect.event, event)),
);

function keyOf({ key }: Value): string {
  return key;
}

export class Lives {
  private readonly stores: Stores;

  constructor(private readonly program: Program) {
    this.stores = program.shared(Stores);
  }

  of(wait: Wait): Life {
    const [path, ...others] = paths(wait.handle);
    const own = { creations: [], records: recordsIn(wait).map((node) => ({ flow: wait.flow, node })), closed: false };
    if (!path || others.length > 0) return own;
    const local =
      path.root.kind === "local" ||
      path.root.kind === "fresh" ||
      (path.root.kind === "static" && !path.root.frame?.caller);
    const creations = nodesOf(wait.flow, "create").filter(
      ({ effect }) => effect.what === "event" && mayBe(effect.target, wait.event),
    );
    if (local && creations.length > 0) {
      const escapes =
        isHandedOut(wait) || within(wait.event, wait.flow.returns) !== "no" || isCaptured(wait.flow, path.root.name);
      return {
        ...own,
        creations: creations.map((node) => ({ flow: wait.flow, node })),
        closed: !escapes && creations.every(({ effect }) => !effect.foreign),
      };
    }
    const store = storeOf(path);
    // The wait inside a wrapper class is judged for each instance, where that is used.
    const generic =
      wait.handle === wait.event &&
      path.root.kind === "this" &&
      truncated(path, 1).key === path.key &&
      offersRecord(this.program, wait.event);
    // Where the flow itself records an event of its own in every build, other functions can add nothing.
    const settled =
      path.root.kind !== "param" &&
      creations.length === 0 &&
      own.records.some(({ node }) => configurations(node).length === 0);
    return !store || generic ? own : settled ? { ...own, store } : this.ofStore(store, wait);
  }

  private ofStore(store: Store, wait: Wait): Life {
    const users = this.stores.users(store);
    let room = MAX_EVENT_USER_NODES;
    const fits = users?.every((fn) => (room -= this.program.shared(Flows).sizeOf(fn)) > 0);
    if (!users || !fits) return { creations: [], records: [], closed: false };
    const inside = (value: Value): boolean => passesThrough(store, value);
    const holds = (value: Value): boolean =>
      isIn(store, value) ||
      (wait.handle !== wait.event &&
        inside(value) &&
        paths(value).some((path) => storeOf(path)?.name === describe(wait.event)));
    const creations: Found[] = [];
    const records: Found<NodeOf<"record">>[] = [];
    let closed = !wait.flow.nodes.some(
      (node) =>
        is(node, "call") && !node.effect.callee && node.effect.args.some((arg) => within(wait.event, arg) !== "no"),
    );
    let assigned = false;
    // With a broken chain of includes, even the waiting function may not count as a user.
    for (const fn of new Set([...users, ...(recordsIn(wait).length > 0 ? [wait.flow.fn] : [])])) {
      // Once it is out of sight, its records matter only if a caller supplies it.
      const isLost = !closed && paths(wait.event).every(({ root }) => root.kind !== "param");
      if (isLost && fn !== wait.flow.fn) continue;
      const flow = fn === wait.flow.fn ? wait.flow : this.program.shared(Flows).of(fn);
      const sources = nodesOf(flow, "assign").filter(
        ({ effect }) => inside(effect.target) && holds(effect.target) && effect.value.kind !== "constant",
      );
      const given = sources.flatMap(({ effect }) => nestedItems(effect.value));
      const isEvent = (value: Value): boolean => inside(value) || given.some((item) => mayBe(item, value));
      for (const node of flow.nodes) {
        if (is(node, "record") && isEvent(node.effect.event)) records.push({ flow, node });
        if (is(node, "create") && node.effect.what === "event" && isEvent(node.effect.target)) {
          creations.push({ flow, node });
          closed &&= !node.effect.foreign;
        }
        closed &&= !leaks(flow, node, holds);
      }
      closed &&= !isCaptured(flow, store.name);
      assigned ||= sources.length > 0;
      // Whoever gave the event still has it.
      closed &&= !given
        .flatMap(paths)
        .some(
          ({ root, type }) => /^(param|global|this)$/.test(root.kind) && !ARITHMETIC_TYPE.test(type?.type.name ?? ""),
        );
      // Whoever takes it out of a pair does not name it, and so is no user.
      const isPacked = flow.returns.kind === "computed" && nestedItems(flow.returns).some(holds);
      closed &&= !isPacked && !(holds(flow.returns) && this.program.entries.entry(flow.fn));
    }
    const hidden =
      store.fact && (store.fact.access !== "public" || (store.fact.owner?.access ?? "public") !== "public");
    const fromHere =
      creations.length > 0 ||
      (hidden === true && assigned) ||
      (wait.handle !== wait.event && createsItself(this.program, wait.event));
    return {
      creations,
      records: records.filter((record) => !isPriming(record, creations)),
      closed: closed && fromHere,
      store,
    };
  }
}

/** A lambda that names the event and gets out of the flow may be run by someone else. */
const isCaptured = perFlow(String, (flow: Flow, name: string): boolean => {
  const stored = flow.nodes.flatMap(({ effect }) =>
    effect.kind === "assign" && effect.bound ? [] : operandsOf(effect),
  );
  const inside = (value: Value): readonly Value[] => (value.kind === "computed" ? value.operands : options(value));
  return [...stored, ...flow.frames.flatMap(({ args }) => args), flow.returns]
    .flatMap(inside)
    .some(
      (value) =>
        value.kind === "closure" &&
        !flow.frames.some(({ lambda }) => lambda === value.lambda) &&
        hasPart(value.lambda.body, (part) => (part.kind === "name" || part.kind === "member") && part.name === name),
    );
});

/** A record straight after creation, on a new stream with no work on it, captures nothing. */
function isPriming({ flow, node }: Found<NodeOf<"record">>, creations: readonly Found[]): boolean {
  const { stream } = node.effect;
  const before = flow.nodes.filter(({ id }) => id < node.id);
  return (
    creations.some((creation) => creation.flow === flow && creation.node.id < node.id) &&
    before.some((other) => is(other, "create") && other.effect.target.key === stream.key) &&
    !before.some(
      (other) =>
        (isEnqueued(other) && mayBe(other.effect.stream, stream)) ||
        (is(other, "call") && other.effect.args.flatMap(pathsIn).some((arg) => mayBe(arg, stream))),
    )
  );
}
