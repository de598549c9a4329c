import { guardsOf, type Guard, type Node } from "./graph";

export function opposite({ test: a }: Guard, { test: b }: Guard): boolean {
  if (a.subject.key !== b.subject.key || a.subject.key === "?") return false;
  if (a.relation === "==" && b.relation === "==") return a.value !== b.value;
  const relations = [a.relation, b.relation].sort().join();
  if (relations === "!=,==") return a.value === b.value;
  return relations === "<=,>=" && (a.relation === "<=" ? a.value < b.value : b.value < a.value);
}

/** The preprocessor conditions that a node stands under. */
export function configurations(node: Node): Guard[] {
  return guardsOf(node).filter(({ test }) => test.subject.key.startsWith("#"));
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
