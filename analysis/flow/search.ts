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
import { NONE } from "../lists";
import { isSecondArm, skeletonOf, type Skeleton } from "../summaries/skeleton";

/** A question about the paths of a flow, as a small state machine. */
export interface Question<S> {
  readonly start: S;
  /** States with equal keys are the same state. */
  key(state: S): string;
  /** The states after a node of the flow's skeleton; none ends the path. Answers are collected on the side. */
  step(state: S, node: Node): readonly S[];
}

interface Visit<S> {
  readonly state: S;
  readonly key: string;
  known: Knowledge;
  waiting: boolean;
}

interface Survey {
  readonly flow: Flow;
  readonly skeleton: Skeleton;
  readonly subjects: Subjects;
  /** What the paths to each node know on arrival. Only a careful flow has more than one entry for a node. */
  known?: ReadonlyMap<Node, readonly Knowledge[]>;
  /** The calls that are written in the function itself, for each kind that a search has started at. */
  readonly written: Map<string, readonly Node[]>;
}

const surveys = new WeakMap<Flow, Survey>();
const carefulFlows = new WeakMap<Flow, Flow>();
const ENTRY = [0];
const GO_ON = [true] as const;
const ANY_PATH: Question<true> = { start: true, key: () => "", step: () => GO_ON };

/**
 * The same flow, for confirming what a search has found. Merging forgets that one of two conditions holds, which makes
 * a second test of `a || b` look independent of the first. Searches in this flow keep such paths apart, at more cost.
 */
export function carefully(flow: Flow): Flow {
  let careful = flow.careful ? flow : carefulFlows.get(flow);
  if (!careful) carefulFlows.set(flow, (careful = { ...flow, careful: true }));
  return careful;
}

function surveyOf(flow: Flow): Survey {
  let survey = surveys.get(flow);
  if (!survey) {
    const skeleton = skeletonOf(flow);
    surveys.set(flow, (survey = { flow, skeleton, subjects: subjectsOf(flow, skeleton), written: new Map() }));
  }
  return survey;
}

/** A node outside the skeleton is taken to be reached, with nothing known. */
function knownAt(survey: Survey, memory: Memory, node: Node): readonly Knowledge[] {
  if (!survey.known) {
    const visits = walk(survey, memory, ENTRY, [NOTHING], ANY_PATH);
    survey.known = new Map(
      survey.skeleton.nodes.map((each, at) => [each, visits[at]?.map(({ known }) => known) ?? NONE]),
    );
  }
  return survey.known.get(survey.flow.nodes[node.id] ?? node) ?? [NOTHING];
}

/**
 * Walks every path of a flow from its entry. Paths that reach a node in the same state are merged and keep only what
 * both know, so the work is polynomial, yet two branches on one condition stay correlated whenever the first of them
 * changed the state (the technique is known as property simulation).
 */
export function search<S>(flow: Flow, memory: Memory, question: Question<S>): void {
  walk(surveyOf(flow), memory, ENTRY, [NOTHING], question);
}

/** Asks a question about the paths that go through one node, from just after it. */
export function searchFrom<S>(flow: Flow, memory: Memory, from: Node, question: Question<S>): void {
  const survey = surveyOf(flow);
  const { skeleton, subjects } = survey;
  // A question that starts at a copy is about the paths on which that copy succeeded.
  const status = from.effect.kind === "copy" ? from.effect.status : undefined;
  const starts = knownAt(survey, memory, from)
    .map((before) => after(before, from, subjects))
    .filter((start) => start !== undefined)
    .map((start) => (status ? knowing(start, from, subjects, status, 0) : start));
  if (starts.length > 0) walk(survey, memory, skeleton.next[from.id] ?? NONE, starts, question, share(survey, from));
}

/** Whether a path leads to one of some nodes without passing one that `stops` it. It starts at the entry, or after `from`. */
export function reaches(
  flow: Flow,
  memory: Memory,
  targets: readonly Node[],
  stops: (node: Node) => boolean,
  from?: Node,
): boolean {
  let reached = false;
  const question: Question<true> = {
    ...ANY_PATH,
    step: (_, node) => ((reached ||= targets.includes(node)) || stops(node) ? NONE : GO_ON),
  };
  if (from) searchFrom(flow, memory, from, question);
  else search(flow, memory, question);
  return reached;
}

/** The steps for one search. It depends on the flow alone, so that earlier questions make no difference. */
function share({ flow, written }: Survey, from: Node): number {
  const { kind } = from.effect;
  const calls = written.get(kind) ?? writtenIn(flow.nodes, kind);
  written.set(kind, calls);
  const all = nodesOf(flow, kind).length;
  if (from.frame.depth > 0) return Math.min(MAX_SEARCH_STEPS, Math.ceil(MAX_SHARED_STEPS / all));
  const crowded = calls.length > MAX_FULL_SEARCHES && from !== calls[0] && from !== calls.at(-1);
  return crowded ? Math.ceil(MAX_SEARCH_STEPS / calls.length) : MAX_SEARCH_STEPS;
}

/** Returns the visits of each node of the skeleton. */
function walk<S>(
  { flow, skeleton: { nodes, next }, subjects }: Survey,
  memory: Memory,
  starts: readonly number[],
  initial: readonly Knowledge[],
  question: Question<S>,
  limit: number = MAX_SEARCH_STEPS,
): readonly (readonly Visit<S>[] | undefined)[] {
  const seen = new Array<Visit<S>[] | undefined>(nodes.length);
  let lowest = nodes.length;
  let waiting = 0;
  let spare = flow.careful ? MAX_VARIANT_VISITS : 0;
  const mostSteps = flow.careful ? limit + 2 * MAX_VARIANT_VISITS : limit;
  /** Both arms of a condition test what was known before the first. */
  const testedAt = (position: number): number => {
    const node = nodes[position];
    return node ? node.id - Number(isSecondArm(flow, node)) : 0;
  };
  const arrive = (position: number, state: S, key: string, known: Knowledge): void => {
    const visits = seen[position];
    const first = visits?.find((visit) => visit.key === key);
    const earlier = visits && first && spare > 0 ? variantFor(visits, first, known, testedAt(position)) : first;
    if (first && earlier !== first) spare--;
    if (earlier) {
      const merged = common(earlier.known, known);
      if (merged === earlier.known) return;
      earlier.known = merged;
      if (earlier.waiting) return;
      earlier.waiting = true;
    } else if (!visits) seen[position] = [{ state, key, known, waiting: true }];
    else if (first ?? !isFull(visits, flow.careful === true)) visits.push({ state, key, known, waiting: true });
    else return;
    waiting++;
    if (position < lowest) lowest = position;
  };
  for (const position of starts)
    for (const known of initial) arrive(position, question.start, question.key(question.start), known);
  // Always taking the lowest node lets both arms of a branch arrive before their join is visited.
  for (let steps = 0; waiting > 0;) {
    const [node, visits] = [nodes[lowest], seen[lowest++]];
    if (!node || !visits) continue;
    for (const visit of visits) {
      if (!visit.waiting) continue;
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
      if (!known) continue;
      for (const state of question.step(visit.state, node)) {
        const key = state === visit.state ? visit.key : question.key(state);
        for (const position of next[node.id] ?? NONE) arrive(position, state, key, known);
      }
    }
  }
  return seen;
}

/** Only a careful search has several visits in one state. */
function isFull<S>(visits: readonly Visit<S>[], careful: boolean): boolean {
  return visits.length >= MAX_STATES && (!careful || new Set(visits.map(({ key }) => key)).size >= MAX_STATES);
}

/** The path of its state that a path merges with exactly. While there is room, it stays apart from the others. */
function variantFor<S>(
  visits: readonly Visit<S>[],
  first: Visit<S>,
  known: Knowledge,
  id: number,
): Visit<S> | undefined {
  let variants = 0;
  for (const visit of visits) {
    if (visit.key !== first.key) continue;
    if (mergesExactly(visit.known, known, id)) return visit;
    variants++;
  }
  return variants < MAX_VARIANTS ? undefined : first;
}
