import type { Memory } from "../facts/memory";
import type { Flow, Node } from "./graph";
import { after, common, knowing, lastUses, NOTHING, type Knowledge } from "./knowledge";
import { MOST_SEARCH_STEPS } from "./limits";

/** A question about the paths of a flow, as a small state machine. */
export interface Question<S> {
  readonly start: S;
  /** States with equal keys are the same state. */
  key(state: S): string;
  /** The states after a node; none ends the path. Answers are collected on the side. */
  step(state: S, node: Node): readonly S[];
}

const usesOf = new WeakMap<Flow, ReadonlyMap<string, number>>();

/**
 * Walks every path of a flow from its entry. Paths that reach a node in the same state are merged and keep only what
 * both know, so the work is polynomial, yet two branches on one condition stay correlated whenever the first of them
 * changed the state (property simulation: Das, Lerner and Seigle, 2002).
 */
export function search<S>(flow: Flow, memory: Memory, question: Question<S>): void {
  const uses = usesOf.get(flow) ?? lastUses(flow);
  usesOf.set(flow, uses);
  const seen: (Map<string, { state: S; known: Knowledge; waiting: boolean }> | undefined)[] = [];
  let lowest = 0;
  const arrive = (node: Node, state: S, key: string, known: Knowledge): void => {
    const states = (seen[node.id] ??= new Map<string, { state: S; known: Knowledge; waiting: boolean }>());
    const earlier = states.get(key);
    const merged = earlier ? common(earlier.known, known) : known;
    if (merged === earlier?.known) return;
    states.set(key, { state: earlier ? earlier.state : state, known: merged, waiting: true });
    lowest = Math.min(lowest, node.id);
  };
  if (flow.nodes[0]) arrive(flow.nodes[0], question.start, question.key(question.start), NOTHING);
  // Always taking the lowest node lets both arms of a branch arrive before their join is visited.
  for (let steps = 0; lowest < flow.nodes.length;) {
    const node = flow.nodes[lowest++];
    for (const [key, visit] of (node && seen[node.id]) ?? []) {
      if (!node || !visit.waiting) continue;
      visit.waiting = false;
      if (++steps > MOST_SEARCH_STEPS) {
        memory.skip({
          file: flow.fn.file,
          reason: `\`${flow.fn.name}\` has too many paths: the search stopped after ${MOST_SEARCH_STEPS} steps`,
        });
        return;
      }
      const known = after(visit.known, node, uses);
      if (!known) continue;
      for (const state of question.step(visit.state, node)) {
        const changed = state !== visit.state;
        // A question that a copy starts is about the paths on which that copy succeeded.
        const status =
          changed && visit.state === question.start && node.effect.kind === "copy" ? node.effect.status : undefined;
        for (const next of node.next)
          arrive(next, state, changed ? question.key(state) : key, status ? knowing(known, status, 0) : known);
      }
    }
  }
}

/** Asks a question about the paths that go through one node, from that node on. */
export function searchFrom<S>(flow: Flow, memory: Memory, from: Node, question: Question<S>): void {
  type State = { readonly inner: S } | undefined;
  search<State>(flow, memory, {
    start: undefined,
    key: (state) => (state ? `+${question.key(state.inner)}` : ""),
    step(state, node) {
      if (state) return question.step(state.inner, node).map((inner) => (inner === state.inner ? state : { inner }));
      if (node === from) return [{ inner: question.start }];
      return node.id < from.id ? [state] : [];
    },
  });
}
