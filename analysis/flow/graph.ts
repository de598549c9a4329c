import type { Call, Lambda, Stmt, Variable } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { contains, type Span } from "../facts/span";
import type { Assume, Effect } from "./effects";
import type { Value } from "./values";

/** A place in the code of one frame. */
export interface Site {
  readonly frame: Frame;
  readonly at: Span;
  /** The innermost statement; absent in a constructor's initialiser list. */
  readonly stmt?: Stmt;
  readonly call?: Call;
}

/** One call of a function or lambda within a flow. */
export interface Frame {
  readonly key: string;
  /** For a lambda, the function that it is written in. */
  readonly fn: FunctionFact;
  readonly lambda?: Lambda;
  /** Absent for the function that the flow starts in. */
  readonly caller?: Site;
  readonly depth: number;
  readonly args: readonly Value[];
  readonly self?: Value;
  /** The parameters that the call leaves at their defaults, with the values that these give. */
  readonly defaults?: { readonly param: Variable; readonly value: Value }[];
}

/** The conditions that every path to a node has passed, innermost first. */
export interface Guard {
  readonly test: Assume;
  readonly at: Span;
  readonly outer?: Guard;
  readonly depth: number;
}

/** What surrounds a node, across calls. */
export interface Surroundings {
  /** The "turn" nodes of the enclosing loops, outermost first. */
  readonly loops: readonly Node[];
  /** The "spawn" node of the thread that runs it. */
  readonly thread?: Node;
  /** It runs once for the whole program: in `call_once`, or in the initialiser of a static. */
  readonly once: boolean;
}

export interface Node<E extends Effect = Effect> extends Site {
  /** Ids grow in the order of the source, so only loops and `goto` lead to a smaller one. */
  readonly id: number;
  readonly effect: E;
  readonly next: Node[];
  readonly guard?: Guard;
  readonly inside: Surroundings;
}

export type NodeOf<K extends Effect["kind"]> = Node<Extract<Effect, { kind: K }>>;

/** One function as a graph of effects, with the calls that matter followed into their callees. */
export interface Flow {
  readonly fn: FunctionFact;
  /** The first is the entry. */
  readonly nodes: readonly Node[];
  /** Reached by every path that returns. */
  readonly exit: Node;
  readonly frames: readonly Frame[];
  readonly returns: Value;
  /** Searches in it keep more paths apart: see `carefully`. */
  readonly careful?: boolean;
}

export function is<K extends Effect["kind"]>(node: Node, kind: K): node is NodeOf<K> {
  return node.effect.kind === kind;
}

const kinds = new WeakMap<Flow, Map<string, Node[]>>();

export function nodesOf<K extends Effect["kind"]>(flow: Flow, kind: K): readonly NodeOf<K>[] {
  let byKind = kinds.get(flow);
  if (!byKind) kinds.set(flow, (byKind = new Map<string, Node[]>()));
  let nodes = byKind.get(kind);
  if (!nodes) byKind.set(kind, (nodes = flow.nodes.filter((node) => is(node, kind))));
  return nodes as NodeOf<K>[];
}

export function guardsOf(node: Pick<Node, "guard">): Guard[] {
  const guards: Guard[] = [];
  for (let guard = node.guard; guard; guard = guard.outer) guards.push(guard);
  return guards;
}

/** The calls that lead to a site, outermost first, and the site itself. */
export function chainOf(site: Site): Site[] {
  const chain: Site[] = [];
  for (let link: Site | undefined = site; link; link = link.frame.caller) chain.unshift(link);
  return chain;
}

/** Whether a frame is that of a callee, or was reached from it. */
export function isInside(frame: Frame | undefined, callee: Frame): boolean {
  while (frame && frame !== callee && frame.depth >= callee.depth) frame = frame.caller?.frame;
  return frame === callee;
}

/** Where two sites stand in the innermost function that reaches both. */
export function meeting(a: Site, b: Site): readonly [Site, Site] {
  const [left, right] = [chainOf(a), chainOf(b)];
  let depth = 0;
  while (left[depth + 1] && left[depth + 1]?.frame === right[depth + 1]?.frame) depth++;
  return [intoLambdas(left, depth), intoLambdas(right, depth)];
}

/** A lambda that is written inside a call is part of the calling function. */
function intoLambdas(chain: readonly Site[], depth: number): Site {
  const [site] = chain.slice(depth) as [Site];
  return chain.slice(depth).findLast(({ frame }) => frame.lambda && contains(site.at, frame.lambda.at)) ?? site;
}

/** The nodes that do something at different places in the text of a flow's own function, not in its callees. */
export function writtenIn(nodes: readonly Node[], kind: Effect["kind"]): Node[] {
  const own = nodes.filter(({ effect, frame }) => effect.kind === kind && frame.depth === 0);
  return [...new Map(own.map((node) => [node.at.start, node])).values()];
}
