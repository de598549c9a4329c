import type { Memory } from "../facts/memory";
import { nodesOf, writtenIn, type Flow, type Node } from "./graph";
import { after, common, knowing, NOTHING, subjectsOf, type Knowledge, type Subjects } from "./knowledge";
import { MAX_FULL_SEARCHES, MAX_SEARCH_STEPS, MAX_SHARED_STEPS, MAX_STATES } from "../limits";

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
  readonly known: Knowledge;
  waiting: boolean;
}

interface Survey {
  readonly subjects: Subjects;
  /** What every path to a node knows on arrival; absent where none arrives. */
  readonly known: readonly (Knowledge | undefined)[];
  /** The calls that are written in the function itself, for each kind that a search has started at. */
  readonly written: Map<string, readonly Node[]>;
}

const surveys = new WeakMap<Flow, Survey>();
const ANY_PATH: Question<true> = { start: true, key: () => "", step: () => [true] };

function surveyOf(flow: Flow, memory: Memory): Survey {
  let survey = surveys.get(flow);
  if (!survey) {
    const subjects = subjectsOf(flow);
    const visits = walk(flow, memory, subjects, flow.nodes.slice(0, 1), NOTHING, ANY_PATH);
    surveys.set(
      flow,
      (survey = { subjects, written: new Map(), known: visits.map((states) => states?.get("")?.known) }),
    );
  }
  return survey;
}

/**
 * Walks every path of a flow from its entry. Paths that reach a node in the same state are merged and keep only what
 * both know, so the work is polynomial, yet two branches on one condition stay correlated whenever the first of them
 * changed the state (the technique is known as property simulation).
 */
export function search<S>(flow: Flow, memory: Memory, question: Question<S>): void {
  walk(flow, memory, surveyOf(flow, memory).subjects, flow.nodes.slice(0, 1), NOTHING, question);
}

/** Asks a question about the paths that go through one node, from just after it. */
export function searchFrom<S>(flow: Flow, memory: Memory, from: Node, question: Question<S>): void {
  const { subjects, known } = surveyOf(flow, memory);
  const before = known[from.id];
  const start = before && after(before, from, subjects);
  // A question that starts at a copy is about the paths on which that copy succeeded.
  const status = from.effect.kind === "copy" ? from.effect.status : undefined;
  if (!start) return;
  walk(
    flow,
    memory,
    subjects,
    from.next,
    status ? knowing(start, from, subjects, status, 0) : start,
    question,
    share(flow, memory, from),
  );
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
  initial: Knowledge,
  question: Question<S>,
  limit: number = MAX_SEARCH_STEPS,
): (Map<string, Visit<S>> | undefined)[] {
  const seen = new Array<Map<string, Visit<S>> | undefined>(flow.nodes.length);
  let lowest = flow.nodes.length;
  let waiting = 0;
  const arrive = (node: Node, state: S, key: string, known: Knowledge): void => {
    const states = (seen[node.id] ??= new Map<string, Visit<S>>());
    const earlier = states.get(key);
    const merged = earlier ? common(earlier.known, known) : known;
    if (earlier ? merged === earlier.known : states.size >= MAX_STATES) return;
    if (!earlier?.waiting) waiting++;
    states.set(key, { state: earlier ? earlier.state : state, known: merged, waiting: true });
    lowest = Math.min(lowest, node.id);
  };
  for (const node of starts) arrive(node, question.start, question.key(question.start), initial);
  // Always taking the lowest node lets both arms of a branch arrive before their join is visited.
  for (let steps = 0; waiting > 0;) {
    const node = flow.nodes[lowest++];
    for (const [key, visit] of (node && seen[node.id]) ?? []) {
      if (!node || !visit.waiting) continue;
      visit.waiting = false;
      waiting--;
      if (++steps > limit) {
        memory.skip({
          file: flow.fn.file,
          reason: `\`${flow.fn.name}\` has too many paths: a search stopped after ${limit} steps`,
        });
        return seen;
      }
      const known = after(visit.known, node, subjects);
      for (const state of known ? question.step(visit.state, node) : []) {
        const next = state === visit.state ? key : question.key(state);
        for (const successor of node.next) arrive(successor, state, next, known ?? NOTHING);
      }
    }
  }
  return seen;
}
