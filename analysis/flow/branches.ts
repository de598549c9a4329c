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

/** Whether two nodes stand in different arms of one condition. */
export function exclusive(a: Node, b: Node): boolean {
  const others = guardsOf(b);
  return guardsOf(a).some((guard) => others.some((other) => opposite(guard, other)));
}
