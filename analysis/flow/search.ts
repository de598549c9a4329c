import type { Memory } from "../facts/memory";
import { nodesOf, writtenIn, type Flow, type Node } from "./graph";
import { after, common, knowing, mergesExactly, NOTHING, subjectsOf, type Knowledge, type Subjects } from "./knowledge";
import {
  MAX_FULL_SEARCHES,
  MAX_SEARCH_STEPS,
  MAX_SHARED_STEPS,
  MAX_STATES,
  MAX_VARIANT_VISITS,
  MAX_VARIANTS,
} from "../limits";

/** A question about the paths of a flow, as a small state machine. */
export interface Question<S> {
  readonly start: S;
  /** States with equal keys are the same state. */
  key(state: S): string;
  /** The states after a node; none ends the path. Answers are collected on the side. */
  step(state: S, node: Node): readonly S[];
}

interface Visit<S> {
  readonly state: S;
  readonly key: string;
  readonly known: Knowledge;
  waiting: boolean;
}

interface Survey {
  readonly subjects: Subjects;
  /** What the paths to each node know on arrival. Only a careful flow has more than one entry for a node. */
  readonly known: readonly (readonly Knowledge[] | undefined)[];
  /** The calls that are written in the function itself, for each kind that a search has started at. */
  readonly written: Map<string, readonly Node[]>;
}

const surveys = new WeakMap<Flow, Survey>();
const ANY_PATH: Question<true> = { start: true, key: () => "", step: () => [true] };

/**
 * The same flow, for confirming what a search has found. Merging forgets that one of two conditions holds, which makes
 * a second test of `a || b` look independent of the first. Searches in this flow keep such paths apart, at more cost.
 */
export function carefully(flow: Flow): Flow {
  return { ...flow, careful: true };
}

function surveyOf(flow: Flow, memory: Memory): Survey {
  let survey = surveys.get(flow);
  if (!survey) {
    const subjects = subjectsOf(flow);
    const visits = walk(flow, memory, subjects, flow.nodes.slice(0, 1), [NOTHING], ANY_PATH);
    const known = visits.map((states) => states && [...states.values()].map((visit) => visit.known));
    surveys.set(flow, (survey = { subjects, written: new Map(), known }));
  }
  return survey;
}

/**
 * Walks every path of a flow from its entry. Paths that reach a node in the same state are merged and keep only what
 * both know, so the work is polynomial, yet two branches on one condition stay correlated whenever the first of them
 * changed the state (the technique is known as property simulation).
 */
export function search<S>(flow: Flow, memory: Memory, question: Question<S>): void {
  walk(flow, memory, surveyOf(flow, memory).subjects, flow.nodes.slice(0, 1), [NOTHING], question);
}

/** Asks a question about the paths that go through one node, from just after it. */
export function searchFrom<S>(flow: Flow, memory: Memory, from: Node, question: Question<S>): void {
  const { subjects, known } = surveyOf(flow, memory);
  // A question that starts at a copy is about the paths on which that copy succeeded.
  const status = from.effect.kind === "copy" ? from.effect.status : undefined;
  const starts = (known[from.id] ?? [])
    .map((before) => after(before, from, subjects))
    .filter((start) => start !== undefined)
    .map((start) => (status ? knowing(start, from, subjects, status, 0) : start));
  if (starts.length > 0) walk(flow, memory, subjects, from.next, starts, question, share(flow, memory, from));
}

/** The steps for one search. It depends on the flow alone, so that earlier questions make no difference. */
function share(flow: Flow, memory: Memory, from: Node): number {
  const { written } = surveyOf(flow, memory);
  const { kind } = from.effect;
  const calls = written.get(kind) ?? writtenIn(flow.nodes, kind);
  written.set(kind, calls);
  const all = nodesOf(flow, kind).length;
  if (from.frame.depth > 0) return Math.min(MAX_SEARCH_STEPS, Math.ceil(MAX_SHARED_STEPS / all));
  const crowded = calls.length > MAX_FULL_SEARCHES && from !== calls[0] && from !== calls.at(-1);
  return crowded ? Math.ceil(MAX_SEARCH_STEPS / calls.length) : MAX_SEARCH_STEPS;
}

function walk<S>(
  flow: Flow,
  memory: Memory,
  subjects: Subjects,
  starts: readonly Node[],
  initial: readonly Knowledge[],
  question: Question<S>,
  limit: number = MAX_SEARCH_STEPS,
): (Map<string, Visit<S>> | undefined)[] {
  const seen = new Array<Map<string, Visit<S>> | undefined>(flow.nodes.length);
  let lowest = flow.nodes.length;
  let waiting = 0;
  let spare = flow.careful ? MAX_VARIANT_VISITS : 0;
  const mostSteps = flow.careful ? limit + 2 * MAX_VARIANT_VISITS : limit;
  const arrive = (node: Node, state: S, key: string, known: Knowledge): void => {
    const states = (seen[node.id] ??= new Map<string, Visit<S>>());
    const slot = spare > 0 ? slotFor(states, key, known, node) : key;
    const earlier = states.get(slot);
    const merged = earlier ? common(earlier.known, known) : known;
    if (earlier ? merged === earlier.known : slot === key && isFull(states, flow)) return;
    if (slot !== key) spare--;
    if (!earlier?.waiting) waiting++;
    states.set(slot, { state: earlier ? earlier.state : state, key, known: merged, waiting: true });
    lowest = Math.min(lowest, node.id);
  };
  for (const node of starts)
    for (const known of initial) arrive(node, question.start, question.key(question.start), known);
  // Always taking the lowest node lets both arms of a branch arrive before their join is visited.
  for (let steps = 0; waiting > 0;) {
    const node = flow.nodes[lowest++];
    for (const visit of (node && seen[node.id]?.values()) ?? []) {
      if (!node || !visit.waiting) continue;
      visit.waiting = false;
      waiting--;
      if (++steps > mostSteps) {
        memory.skip({
          file: flow.fn.file,
          reason: `\`${flow.fn.name}\` has too many paths: a search stopped after ${mostSteps} steps`,
        });
        return seen;
      }
      const known = after(visit.known, node, subjects);
      for (const state of known ? question.step(visit.state, node) : []) {
        const next = state === visit.state ? visit.key : question.key(state);
        for (const successor of node.next) arrive(successor, state, next, known ?? NOTHING);
      }
    }
  }
  return seen;
}

function isFull<S>(states: ReadonlyMap<string, Visit<S>>, { careful }: Flow): boolean {
  if (states.size < MAX_STATES) return false;
  return !careful || new Set([...states.values()].map(({ key }) => key)).size >= MAX_STATES;
}

/** Where a path joins the others of its state: with one that it merges with exactly, else apart while there is room. */
function slotFor<S>(states: ReadonlyMap<string, Visit<S>>, key: string, known: Knowledge, node: Node): string {
  for (let variant = 0; variant < MAX_VARIANTS; variant++) {
    const slot = key + "\0".repeat(variant);
    const other = states.get(slot);
    if (!other || mergesExactly(other.known, known, node)) return slot;
  }
  return key;
}
