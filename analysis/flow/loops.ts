/** Lowers loops. One turn stands for all. */
import type { Expr, Loop } from "../facts/code";
import type { Branch } from "./builder";
import { splitOn } from "./conditions";
import { argumentOf, declareParameter } from "./declarations";
import type { Relation } from "./effects";
import { evaluate, isPlace } from "./expressions";
import type { Lowering } from "./lowering";
import { mutationsIn } from "./mutations";
import { numberOf } from "./operators";
import { element, nextElement, read } from "./places";
import type { Jump } from "./scope";
import { lowerStatement } from "./statements";
import { computed, constant, UNKNOWN, type Value } from "./values";
import { iterated } from "./wrappers";

/** A loop is taken to run, so its count is positive and its range is not empty. */
function assumeEntered(lowering: Lowering, { init, test, at }: Loop, range: Value | undefined): void {
  const assume = (subject: Value, relation: Relation, value: number): void => {
    if (subject.kind !== "constant")
      lowering.emit({ kind: "assume", subject: subject.via ?? subject, relation, value }, at);
  };
  if (range?.kind === "path" && !range.type?.type.array) {
    assume(computed("empty", [range]), "==", 0);
    assume(computed("size", [range]), ">=", 1);
  }
  const [counter] = init?.kind === "declare" ? init.variables : [];
  if (counter?.init?.kind !== "literal" || counter.init.value !== 0 || test?.kind !== "binary" || test.op !== "<")
    return;
  if (test.left.kind === "name" && test.left.name === counter.name && isPlace(test.right))
    assume(argumentOf(lowering, test.right, false).value, ">=", 1);
}

/**
 * A loop is taken to run at least once, so that a loop that records and a loop that waits agree on their bound.
 * Its test therefore has effects but decides nothing, unless it is a constant.
 */
export function lowerLoop(lowering: Lowering, loop: Loop): void {
  const { graph, scope } = lowering;
  const { breaks, continues } = scope.activation;
  const test = (): Value => {
    lowering.stmt = loop;
    return loop.test ? evaluate(lowering, loop.test) : loop.each ? UNKNOWN : constant(1);
  };
  const once = loop.test?.kind === "literal" && loop.test.value === 0;
  if (loop.init) lowerStatement(lowering, loop.init);
  const range = loop.each && iterated(lowering, evaluate(lowering, loop.each.range), loop.each.range.at);
  assumeEntered(lowering, loop, range);
  if (!once) varyOverTurns(lowering, loop);
  const first = loop.testFirst ? test() : undefined;
  if (numberOf(first) === 0) return;
  const { inside, branch: before } = graph;
  const head = once || !graph.alive ? undefined : graph.force({ kind: "turn", test: first }, lowering.site(loop.at));
  if (head) graph.inside = { ...inside, loops: [...inside.loops, head] };
  const [broken, continued]: [Jump, Jump] = [
    { scope, arrivals: [] },
    { scope, arrivals: [] },
  ];
  breaks.push(broken);
  continues.push(continued);
  if (loop.each && range) {
    const place = nextElement(lowering, range, loop.at);
    if (lowering.watches(place) && !loop.each.variable.type.reference)
      lowering.emit({ kind: "read", target: place }, loop.each.range.at);
    declareParameter(lowering, loop.each.variable, { value: read(lowering, place), place }, "local");
  }
  lowerStatement(lowering, loop.body);
  breaks.pop();
  continues.pop();
  graph.join([graph.branch, ...continued.arrivals]);
  const isLast = head && lastTurnTest(loop);
  const [last, earlier] = isLast && graph.alive ? splitOn(lowering, isLast) : [];
  if (earlier) graph.branch = earlier;
  if (loop.step && graph.alive) evaluate(lowering, loop.step);
  const again = graph.alive ? numberOf(test()) : undefined;
  const end = last ?? graph.branch;
  if (head && again !== 0) graph.loopTo(head);
  graph.inside = inside;
  const endless = again !== undefined ? again !== 0 : !loop.test && !loop.each;
  const exits: Branch[] = [...(endless ? [] : [end]), ...broken.arrivals];
  graph.join(exits.some(({ tails }) => tails.length > 0) || endless || !loop.testFirst ? exits : [before]);
}

/** The `i == n - 1` of an `if` directly in a loop over `i < n`. The loop ends on the turn where it holds. */
function lastTurnTest({ test, step, body }: Loop): Expr | undefined {
  if (test?.kind !== "binary" || test.op !== "<" || step?.kind !== "unary" || step.op !== "++") return undefined;
  const isSame = (a: Expr, b: Expr): boolean => a.kind === "name" && b.kind === "name" && a.name === b.name;
  const isBeside = (expr: Expr, op: string, name: Expr): boolean =>
    expr.kind === "binary" &&
    expr.op === op &&
    isSame(expr.left, name) &&
    expr.right.kind === "literal" &&
    expr.right.value === 1;
  const isLast = (expr: Expr): boolean =>
    expr.kind === "binary" &&
    expr.op === "==" &&
    ((isSame(expr.left, test.left) && isBeside(expr.right, "-", test.right)) ||
      (isBeside(expr.left, "+", test.left) && isSame(expr.right, test.right)));
  const clauses = (expr: Expr): Expr[] =>
    expr.kind === "binary" && expr.op === "||" ? [expr.left, expr.right].flatMap(clauses) : [expr];
  return (body.kind === "block" ? body.body : [])
    .flatMap((stmt) => (stmt.kind === "if" ? clauses(stmt.test) : []))
    .find(isLast);
}

/** A pointer that the loop changes stands, inside it, for whichever value it has on that turn. */
function varyOverTurns(lowering: Lowering, loop: Loop): void {
  const { replaced, advanced } = mutationsIn(loop);
  for (const name of new Set([...replaced, ...advanced])) {
    const own = lowering.scope.find(name)?.own;
    if (!own) continue;
    const value = lowering.loaded(own);
    const moves = !replaced.has(name) && lowering.isPointer(own.type);
    lowering.graph.bind(own, moves ? element(lowering, value, own, true) : own);
    if (!moves && value.key !== own.key && value.kind !== "constant")
      lowering.emit({ kind: "assign", target: own, value, bound: false }, loop.at);
  }
}
