import type { FunctionFact, VariableFact } from "../facts/outline";
import { walk } from "../facts/walk";
import { MAX_CREATION_NODES, MAX_ORIGIN_DEPTH, MAX_STORE_NAMERS, MAX_STORE_USERS } from "../limits";
import { flatMapped } from "../lists";
import { isDeviceOnly } from "../program/calls";
import type { Program } from "../program/program";
import { contextOf } from "../program/types";
import { mayBe } from "./alias";
import type { Create } from "./effects";
import { Flows } from "./flows";
import { nodesOf, type Flow, type Node, type NodeOf } from "./graph";
import { indexOfFlow } from "./per-flow";
import { lastField, paths, type Path, type Value } from "./values";

/** A field or a global: somewhere a value can be left for other functions. */
export interface Store {
  readonly name: string;
  readonly fact?: VariableFact;
  readonly field: boolean;
}

export interface Found<N extends Node = Node> {
  readonly flow: Flow;
  readonly node: N;
}

export type Origin = Found<NodeOf<"create"> | NodeOf<"allocate"> | NodeOf<"assign">>;

export type Creation = Pick<Create, "nonBlocking" | "inOrder"> | undefined;

interface Stored {
  readonly origins: readonly Origin[];
  readonly complete: boolean;
}

interface Tracing<T> {
  readonly seen: Set<Node>;
  readonly end: (origin: Origin) => T;
  /** How many more nodes of other flows may be looked through. */
  room: number;
  /** Answers for a store, in place of following it. */
  readonly stored?: (store: Store) => readonly T[];
}

export function storeOf(path: Path): Store | undefined {
  const field = lastField(path);
  if (field) return { name: field.name, fact: field.fact, field: true };
  return path.root.kind === "global" ? { name: path.root.name, fact: path.root.fact, field: false } : undefined;
}

/** A member is an object, not a name: two of one name are the same only if the class of one is unknown. */
export function sameStore(a: Store, b: Store | undefined): boolean {
  if (a.name !== b?.name || a.field !== b.field) return false;
  return !a.fact || !b.fact || (a.fact.file === b.fact.file && a.fact.owner === b.fact.owner);
}

export function isIn(store: Store, value: Value): boolean {
  return paths(value).some((path) => sameStore(store, storeOf(path)));
}

/** Whether a value is in a store, or is part of an object that is. */
export function passesThrough(store: Store, value: Value): boolean {
  return paths(value).some(({ root, steps }) =>
    store.field
      ? steps.some(
          (step) => step.kind === "field" && sameStore(store, { name: step.name, fact: step.fact, field: true }),
        )
      : root.kind === "global" && sameStore(store, { name: root.name, fact: root.fact, field: false }),
  );
}

/** A remembering version of `compute`, for stores that each flow describes anew. */
export function byStore<T>({ memory, sources }: Program, compute: (store: Store) => T): (store: Store) => T {
  const table = (field: boolean): ((name: string, fact: Store["fact"]) => T) =>
    memory.rememberPairs((name: string, fact: Store["fact"]) => {
      // It must be forgotten with the fact.
      if (fact) sources.outline(fact.file);
      return compute({ name, fact, field });
    });
  const [fields, globals] = [table(true), table(false)];
  return ({ name, fact, field }) => (field ? fields : globals)(name, fact);
}

/** Follows values through fields and globals, from the function that uses them to those that set them. */
export class Stores {
  private readonly flows: Flows;
  private readonly stored: (store: Store) => Stored;

  constructor(private readonly program: Program) {
    this.flows = program.shared(Flows);
    this.stored = byStore(program, (store) => {
      const tracing = { seen: new Set<Node>(), end: (origin: Origin) => origin, room: MAX_CREATION_NODES };
      const origins = this.onwards(this.setters(store, tracing), 0, tracing);
      return { origins, complete: tracing.room > 0 };
    });
  }

  /** The flows of a store's `users`. Each is lowered when it is reached, since together they can be very large. */
  *flowsUsing(store: Store, wanted?: (fn: FunctionFact) => boolean): Generator<Flow> {
    for (const fn of this.users(store, wanted) ?? []) yield this.flows.of(fn);
  }

  /**
   * The host functions that name a store or call an accessor of it, or `undefined` if there are too many. `wanted`
   * picks among the former.
   */
  users(store: Store, wanted?: (fn: FunctionFact) => boolean): FunctionFact[] | undefined {
    const { calls, sources } = this.program;
    const home = store.fact && (store.field || store.fact.internal) ? store.fact.file : undefined;
    // A name that is pasted together inside its class escapes the scan.
    const pasted = store.fact?.nameAt.macro
      ? (store.fact.owner?.methods ?? []).filter((fn) => sources.words(fn).all.has(store.name))
      : [];
    const named = [
      ...(home !== undefined
        ? calls.usersOf(store.name, home)
        : store.fact
          ? calls.usersOfGlobal(store.fact)
          : calls.using(store.name)),
      ...pasted,
    ].filter((fn) => !isDeviceOnly(fn));
    if (named.length > (wanted ? MAX_STORE_NAMERS : MAX_STORE_USERS)) return undefined;
    const found = new Set<FunctionFact>(wanted ? named.filter(wanted) : named);
    if (found.size > MAX_STORE_USERS) return undefined;
    for (const fn of found) if (store.field && this.namesOnlyParameter(fn, store.name)) found.delete(fn);
    for (const fn of found) {
      if (found.size > MAX_STORE_USERS) return undefined;
      if (this.returnsObject(fn) && passesThrough(store, this.flows.resultOf(fn)))
        for (const caller of calls.callers(fn)) found.add(caller);
    }
    return [...found];
  }

  /** Whether a function holds a field's name only because it has a parameter of that name. */
  private namesOnlyParameter(fn: FunctionFact, name: string): boolean {
    if (!fn.params.some((param) => param.name === name)) return false;
    const { block, initialisers, skipped } = this.program.sources.body(fn);
    let names = skipped !== undefined || initialisers.length > 0;
    walk(block, (code) => {
      if (code.kind === "list") names ||= code.items.some(({ field }) => field === name);
      else if (code.kind === "member" || (code.kind === "name" && code.scope.length > 0)) names ||= code.name === name;
    });
    return !names;
  }

  private returnsObject(fn: FunctionFact): boolean {
    // A body after an unknown macro, such as a test's, has no return type to go by.
    const { all } = this.program.sources.words(fn);
    if (!all.has("return") && !all.has("co_return")) return false;
    const type = this.program.types.resolve({ type: fn.returns, context: contextOf(fn) });
    const isCode = type.classes.length === 0 && /(result|status|error)(_t)?$/i.test(type.name);
    return type.indirect || !(type.name === "void" || type.arithmetic || isCode);
  }

  /** Where a value was created or allocated, through assignments; and the assignments that lead no further. */
  origins(flow: Flow, value: Value): Origin[] {
    return this.trace(flow, value, 0, { seen: new Set(), end: (origin) => origin, room: Infinity });
  }

  /** The same for a stream. What fields and globals hold is remembered, and a search that was cut short proves no creation. */
  streamOrigins(flow: Flow, value: Value): Origin[] {
    const stored = (store: Store): readonly Origin[] => {
      const { origins, complete } = this.stored(store);
      return complete ? origins : origins.filter(({ node }) => node.effect.kind === "assign");
    };
    return this.trace(flow, value, 0, { seen: new Set(), end: (origin) => origin, stored, room: Infinity });
  }

  /** How each of those made a stream, or `undefined` if it made none. */
  creations(flow: Flow, value: Value): Creation[] {
    const stored = (store: Store): readonly Creation[] => {
      const { origins, complete } = this.stored(store);
      return complete ? origins.map(creationAt) : [undefined];
    };
    return this.trace(flow, value, 0, { seen: new Set(), end: creationAt, stored, room: Infinity });
  }

  private trace<T>(flow: Flow, value: Value, depth: number, tracing: Tracing<T>): T[] {
    const found = paths(value).flatMap(({ root }) => unseen(flow, root.key, tracing, (target) => mayBe(target, value)));
    const stores = paths(value)
      .filter(({ root }) => root.kind !== "local" || found.length === 0)
      .flatMap((path) => storeOf(path) ?? []);
    if (tracing.stored) return [...this.onwards(found, depth, tracing), ...stores.flatMap(tracing.stored)];
    return this.onwards([...found, ...stores.flatMap((store) => this.setters(store, tracing))], depth, tracing);
  }

  /** The functions that may put something in a store, or `undefined` if there are too many. */
  writers(store: Store): FunctionFact[] | undefined {
    return this.users(store, (fn) => this.maySet(fn, store));
  }

  private setters<T>(store: Store, tracing: Tracing<T>): Origin[] {
    const found: Origin[] = [];
    for (const fn of (tracing.room > 0 ? this.writers(store) : undefined) ?? []) {
      const user = this.flows.of(fn);
      found.push(...unseen(user, store.name, tracing, (target) => isIn(store, target)));
      if ((tracing.room -= user.nodes.length) <= 0) break;
    }
    return found;
  }

  private onwards<T>(found: readonly Origin[], depth: number, tracing: Tracing<T>): T[] {
    for (const { node } of found) tracing.seen.add(node);
    return [...new Map(found.map((origin) => [origin.node, origin])).values()].flatMap((origin) => {
      const { effect } = origin.node;
      const further =
        effect.kind === "assign" && depth < MAX_ORIGIN_DEPTH
          ? this.trace(origin.flow, effect.value, depth + 1, tracing)
          : [];
      return further.length > 0 ? further : [tracing.end(origin)];
    });
  }

  /** Whether a function assigns to a store, takes its address, adds to it, or may have a wrapper fill it. */
  private maySet(fn: FunctionFact, { name, fact }: Store): boolean {
    const { reach, sources } = this.program;
    return fn.name === fact?.owner?.name || sources.changes(fn).has(name) || reach.prepares(fn);
  }
}

function creationAt({ node: { effect } }: Origin): Creation {
  return effect.kind === "create" ? { nonBlocking: effect.nonBlocking, inOrder: effect.inOrder } : undefined;
}

function unseen<T>(flow: Flow, key: string, { seen }: Tracing<T>, matches: (target: Value) => boolean): Origin[] {
  const nodes = settersIn(flow).get(key) ?? [];
  return nodes.filter((node) => !seen.has(node) && matches(node.effect.target)).map((node) => ({ flow, node }));
}

/** The nodes of a flow that put something new somewhere, by the key of the target's root and by the name of its store. */
const settersIn = indexOfFlow<Origin["node"]>(
  (flow) => [
    ...nodesOf(flow, "create"),
    ...nodesOf(flow, "allocate"),
    ...nodesOf(flow, "assign").filter(({ effect }) => !effect.bound && effect.value.kind !== "constant"),
  ],
  ({ effect }) => flatMapped(paths(effect.target), (path) => [path.root.key].concat(storeOf(path)?.name ?? [])),
);
