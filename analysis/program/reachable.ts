import type { Memory } from "../facts/memory";

/**
 * Whether a node of a graph leads, over any number of edges, to one that passes a test. The search is breadth first and
 * uses no recursion, so neither a cycle nor a long chain troubles it, and the order of asking makes no difference.
 */
export function reachable<N>(
  memory: Memory,
  passes: (node: N) => boolean,
  next: (node: N) => readonly N[],
): (node: N) => boolean {
  /** For each node that a search has settled, where that search started. They share its answer, and are forgotten with it. */
  const settledBy = new Map<N, N>();
  const settles = new Map<N, readonly N[]>();
  const settle = (start: N, nodes: readonly N[]): void => {
    const fresh = nodes.filter((node) => !settledBy.has(node));
    for (const node of fresh) settledBy.set(node, start);
    settles.set(start, fresh);
  };
  const search = (start: N): boolean => {
    const cameFrom = new Map<N, N | undefined>();
    const arrive = (node: N, from: N | undefined): boolean => {
      if (cameFrom.has(node)) return false;
      cameFrom.set(node, from);
      if (!(settledBy.has(node) ? ask(node) : passes(node))) return false;
      const way = [node];
      for (let step = from; step !== undefined; step = cameFrom.get(step)) way.push(step);
      settle(start, way);
      return true;
    };
    if (arrive(start, undefined)) return true;
    for (const node of cameFrom.keys())
      if (!settledBy.has(node) && next(node).some((other) => arrive(other, node))) return true;
    settle(start, [...cameFrom.keys()]);
    return false;
  };
  const answer = memory.remember(search, (start) => {
    for (const node of settles.get(start) ?? []) settledBy.delete(node);
    settles.delete(start);
  });
  const ask = (node: N): boolean => answer(settledBy.get(node) ?? node);
  return ask;
}
