import { contains } from "../facts/span";
import type { Assume } from "./effects";
import { chainOf, guardsOf, nodesOf, type Flow, type Guard, type Node } from "./graph";
import { perFlow } from "./per-flow";
import { isConfiguration, UNKNOWN } from "./values";

/** Whether a test passes if its subject is this number. */
export function allows({ relation, value }: Assume, number: number): boolean {
  return { "==": number === value, "!=": number !== value, "<=": number <= value, ">=": number >= value }[relation];
}

export function opposite({ test: a }: Pick<Guard, "test">, { test: b }: Pick<Guard, "test">): boolean {
  if (a.subject.key !== b.subject.key || a.subject.key === UNKNOWN.key) return false;
  if (a.relation === "==") return !allows(b, a.value);
  if (b.relation === "==") return !allows(a, b.value);
  return a.relation !== "!=" && b.relation !== "!=" && !allows(a, b.value) && !allows(b, a.value);
}

/** Whether a node starts an arm that one of these conditions rules out. */
export function contradicts({ effect }: Node, guards: readonly Guard[]): boolean {
  return effect.kind === "assume" && guards.some((guard) => opposite(guard, { test: effect }));
}

const tests = perFlow(String, (flow: Flow) => new Map(nodesOf(flow, "assume").map((node) => [node.effect, node])));

/** The node that tests a condition. */
export function testOf(flow: Flow, { test }: Guard): Node | undefined {
  return tests(flow, "").get(test);
}

/** The conditions of the statements around a node. An early return that it merely follows chooses nothing. */
export function choicesOf(flow: Flow, node: Node): Guard[] {
  const chain = chainOf(node);
  return guardsOf(node).filter((guard) => {
    const test = testOf(flow, guard);
    const around = test?.stmt?.at;
    return around && chain.some(({ frame, at }) => frame === test.frame && contains(around, at));
  });
}

export function inOneLoop(a: Pick<Node, "inside">, b: Pick<Node, "inside">): boolean {
  return a.inside.loops.some((loop) => b.inside.loops.includes(loop));
}

/** The preprocessor conditions that a node stands under. */
export function configurations(node: Node): Guard[] {
  return guardsOf(node).filter(({ test }) => isConfiguration(test.subject));
}

/** Whether two nodes stand in different arms of one condition, among those that `guards` gives. */
export function exclusive(a: Node, b: Node, guards: (node: Node) => Guard[] = guardsOf): boolean {
  const others = guards(b);
  return guards(a).some((guard) => others.some((other) => opposite(guard, other)));
}

/** Whether neither node leads to the other, loops apart, as in two cases of a `switch` or two overrides of a method. */
export function areAlternatives(a: Node, b: Node): boolean {
  const [first, last] = a.id < b.id ? [a, b] : [b, a];
  const reached = new Set([first]);
  for (const node of reached)
    for (const next of node.next) if (next.id > node.id && next.id <= last.id) reached.add(next);
  return !reached.has(last);
}
