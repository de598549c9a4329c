/** The conditions about which a careful search keeps paths apart. It has room for few. */
import { contains, spanKey, type Span } from "../facts/span";
import { hasPart } from "../facts/walk";
import { chainOf, nodesOf, type Flow, type Frame, type Node, type NodeOf } from "./graph";

/** The keys of what is tested in more than one place and decides a wait, and of the flags that carry such a test. */
export function decidingSubjects(flow: Flow): string[] {
  const tests = nodesOf(flow, "assume");
  const keysOf = (some: readonly NodeOf<"assume">[]): Set<string> =>
    new Set(some.map(({ effect }) => effect.subject.key));
  const lastTest = new Map(tests.map(({ effect, at }) => [effect.subject.key, spanKey(at)]));
  const repeated = keysOf(tests.filter(({ effect, at }) => lastTest.get(effect.subject.key) !== spanKey(at)));
  const waits = [...nodesOf(flow, "wait"), ...nodesOf(flow, "record")];
  const overWork = keysOf(tests.filter(deciding([...waits, ...nodesOf(flow, "copy"), ...nodesOf(flow, "launch")])));
  const settings = nodesOf(flow, "assign").filter(
    ({ effect: { target, value } }) =>
      value.kind === "constant" && target.root.kind === "local" && overWork.has(target.key),
  );
  const direct = tests
    .filter(({ effect }) => repeated.has(effect.subject.key))
    .filter(deciding([...waits, ...settings]));
  return [...keysOf(direct), ...settings.map(({ effect }) => effect.target.key)];
}

/** Whether a test's statement holds one of some steps, or may leave before one. */
function deciding(steps: readonly Node[]): (test: Node) => boolean {
  const places = new Map<Frame, Span[]>();
  for (const { frame, at } of steps.flatMap(chainOf)) (places.get(frame) ?? places.set(frame, []).get(frame))?.push(at);
  return ({ frame, stmt, at }) => {
    const here = places.get(frame) ?? [];
    if (!stmt || here.some((place) => contains(stmt.at, place) && !contains(at, place))) return stmt !== undefined;
    return (
      here.some(({ start }) => start >= stmt.at.end) &&
      hasPart(stmt, ({ kind }) => kind === "return" || kind === "continue")
    );
  };
}
