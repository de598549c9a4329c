import type { FunctionFact, VariableFact } from "../facts/outline";
import { isDeviceOnly } from "../program/calls";
import type { Program } from "../program/program";
import { mayBe } from "./alias";
import { Flows } from "./flows";
import { is, type Flow, type Node, type NodeOf } from "./graph";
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

/** A name that more functions than this mention is too common to follow. */
const MOST_USERS = 80;
const DEEPEST_ORIGIN = 4;

export function storeOf(path: Path): Store | undefined {
  const field = lastField(path);
  if (field) return { name: field.name, fact: field.fact, field: true };
  return path.root.kind === "global" ? { name: path.root.name, fact: path.root.fact, field: false } : undefined;
}

/** A member is an object, not a name: two of one name are the same only if the class of one is unknown. */
function sameStore(a: Store, b: Store | undefined): boolean {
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

/** Follows values through fields and globals, from the function that uses them to those that set them. */
export class Stores {
  private readonly flows: Flows;

  constructor(private readonly program: Program) {
    this.flows = program.shared(Flows);
  }

  /**
   * The flows of all host functions that name a store or call an accessor of it, or `undefined` if there are too
   * many. With `gpuOnly`, only those that may do something on the GPU.
   */
  users(store: Store, gpuOnly = false): Flow[] | undefined {
    const { calls, reach } = this.program;
    const home = store.fact && (store.field || store.fact.internal) ? store.fact.file : undefined;
    const named = (home === undefined ? calls.using(store.name) : calls.usersOf(store.name, home)).filter(
      (fn) => !isDeviceOnly(fn),
    );
    if (named.length > MOST_USERS * (gpuOnly ? 4 : 1)) return undefined;
    const found = new Set<FunctionFact>(
      gpuOnly ? named.filter((fn) => reach.gpu(fn) || this.isConstructorOf(fn, store)) : named,
    );
    const flows: Flow[] = [];
    for (const fn of found) {
      if (found.size > MOST_USERS) return undefined;
      const flow = this.flows.of(fn);
      flows.push(flow);
      if (passesThrough(store, flow.returns)) for (const caller of calls.callers(fn)) found.add(caller);
    }
    return flows;
  }

  /** Where a value was created or allocated, through assignments; and the assignments that lead no further. */
  origins(flow: Flow, value: Value, depth = 0, seen = new Set<Node>()): Origin[] {
    const setting = (inside: Flow, matches: (target: Value) => boolean): Origin[] =>
      inside.nodes.flatMap((node) => {
        const sets =
          is(node, "create") ||
          is(node, "allocate") ||
          (is(node, "assign") && !node.effect.bound && node.effect.value.kind !== "constant");
        return sets && !seen.has(node) && matches(node.effect.target) ? [{ flow: inside, node }] : [];
      });
    let found = setting(flow, (target) => mayBe(target, value));
    for (const store of paths(value)
      .filter(({ root }) => root.kind !== "local" || found.length === 0)
      .flatMap((path) => storeOf(path) ?? [])) {
      found = [
        ...found,
        ...(this.users(store, true) ?? []).flatMap((user) => setting(user, (target) => isIn(store, target))),
      ];
    }
    for (const { node } of found) seen.add(node);
    return [...new Map(found.map((origin) => [origin.node, origin])).values()].flatMap((origin) => {
      const { effect } = origin.node;
      const further =
        effect.kind === "assign" && depth < DEEPEST_ORIGIN
          ? this.origins(origin.flow, effect.value, depth + 1, seen)
          : [];
      return further.length > 0 ? further : [origin];
    });
  }

  private isConstructorOf(fn: FunctionFact, store: Store): boolean {
    return fn.name === store.fact?.owner?.name;
  }
}
