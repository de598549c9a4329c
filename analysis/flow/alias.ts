/** Whether two values are the same object. */
import { options, UNKNOWN, ZERO, type Path, type Step, type Value } from "./values";

export type Answer = "yes" | "maybe" | "no";

export function same(a: Value, b: Value): Answer {
  return relate(a, b, false);
}

export function mayBe(a: Value, b: Value): boolean {
  return same(a, b) !== "no";
}

/** Whether `inner` is `outer` or is reached through it. */
export function within(inner: Value, outer: Value): Answer {
  return relate(inner, outer, true);
}

function relate(a: Value, b: Value, prefix: boolean): Answer {
  if (a.key === b.key) return a.key === UNKNOWN.key ? "maybe" : "yes";
  if (a.kind === "address") return relate(a.target, b, prefix);
  if (b.kind === "address") return relate(a, b.target, prefix);
  if (a.kind === "either" || b.kind === "either") {
    for (const left of options(a))
      for (const right of options(b)) if (relate(left, right, prefix) !== "no") return "maybe";
    return "no";
  }
  if (a.kind !== "path" || b.kind !== "path") return "no";
  const roots = relateRoots(a, b);
  return roots === "no" ? roots : weakest(roots, relateSteps(a.steps, b.steps, prefix));
}

/** Paths of different families are never related. */
export function familyOf({ root }: Path): string {
  return root.kind === "result" && !root.frame ? root.name : root.key;
}

/** Two calls of one accessor with different arguments are like two elements of one array. */
function relateRoots({ root: a }: Path, { root: b }: Path): Answer {
  if (a.key === b.key) return "yes";
  if (a.kind !== "result" || b.kind !== "result" || a.name !== b.name || a.frame || b.frame) return "no";
  return (a.args ?? []).some((arg, index) => relateIndexes(arg, b.args?.[index] ?? ZERO) === "no") ? "no" : "maybe";
}

function relateSteps(a: readonly Step[], b: readonly Step[], prefix: boolean): Answer {
  let answer: Answer = "yes";
  for (let i = 0, j = 0; j < b.length || (!prefix && i < a.length);) {
    const [left, right] = [a[i], b[j]];
    if (left?.kind === "index" || right?.kind === "index") {
      // `p`, `*p` and `p[0]` are one object, so a missing index is 0.
      const here = relateIndexes(
        left?.kind === "index" ? left.index : ZERO,
        right?.kind === "index" ? right.index : ZERO,
      );
      if (here === "no") return here;
      answer = weakest(answer, here);
      if (left?.kind === "index") i++;
      if (right?.kind === "index") j++;
    } else if (left && left.name === right?.name) {
      i++;
      j++;
    } else return "no";
  }
  return answer;
}

function relateIndexes(a: Value, b: Value): Answer {
  if (a.key === b.key && a.key !== UNKNOWN.key) return "yes";
  return a.kind === "constant" && b.kind === "constant" ? "no" : "maybe";
}

function weakest(a: Answer, b: Answer): Answer {
  return a === "no" || b === "no" ? "no" : a === "maybe" ? a : b;
}
