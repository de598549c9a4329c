import { NONE } from "../lists";
import { nodesOf, type Flow, type NodeOf } from "./graph";
import type { Value } from "./values";

/** Keeps answers about a flow for as long as it lives. `find` may read nothing but the flow; equal keys share one. */
export function perFlow<A, T>(
  key: (about: A) => string,
  find: (flow: Flow, about: A) => T,
): (flow: Flow, about: A) => T {
  const tables = new WeakMap<Flow, Map<string, T>>();
  return (flow: Flow, about: A): T => {
    let answers = tables.get(flow);
    if (!answers) tables.set(flow, (answers = new Map<string, T>()));
    const name = key(about);
    if (!answers.has(name)) answers.set(name, find(flow, about));
    return answers.get(name) as T;
  };
}

/** Some nodes of a flow, listed under each of their keys. */
export function indexOfFlow<N>(
  nodes: (flow: Flow) => readonly N[],
  keys: (node: N) => readonly string[],
): (flow: Flow) => ReadonlyMap<string, readonly N[]> {
  const index = perFlow(String, (flow: Flow) => {
    const lists = new Map<string, N[]>();
    for (const node of nodes(flow))
      for (const key of keys(node)) if (!lists.get(key)?.push(node)) lists.set(key, [node]);
    return lists;
  });
  return (flow: Flow) => index(flow, "");
}

const assignments = indexOfFlow(
  (flow) => nodesOf(flow, "assign"),
  ({ effect }) => [effect.target.key],
);

/** The assignments to exactly this place, in order. */
export function assignmentsTo(flow: Flow, { key }: Value): readonly NodeOf<"assign">[] {
  return assignments(flow).get(key) ?? NONE;
}
