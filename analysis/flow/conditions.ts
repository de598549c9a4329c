/** Splits the current branch on a condition. */
import type { Expr } from "../facts/code";
import type { Span } from "../facts/span";
import type { Branch } from "./builder";
import type { Relation } from "./effects";
import { evaluate } from "./expressions";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { computed, type Value } from "./values";

/** The branches on which a condition holds and fails. */
export type Outcomes = readonly [yes: Branch, no: Branch];

export function splitOn(lowering: Lowering, test: Expr): Outcomes {
  if (test.kind === "unary" && test.op === "!") return flipped(splitOn(lowering, test.operand));
  if (test.kind === "binary" && (test.op === "&&" || test.op === "||")) {
    return shortCircuit(
      lowering,
      test.op,
      () => splitOn(lowering, test.left),
      () => splitOn(lowering, test.right),
    );
  }
  return splitOnValue(lowering, evaluate(lowering, test), test.at);
}

export function splitOnValue(lowering: Lowering, value: Value, at: Span): Outcomes {
  const { graph } = lowering;
  const fixed = value.kind === "address" ? 1 : value.kind === "constant" ? Number(value.value !== 0) : undefined;
  const number = value.via ? undefined : fixed;
  if (number !== undefined) {
    const [taken, dead] = [graph.leave(), graph.leave()];
    return number ? [taken, dead] : [dead, taken];
  }
  const [left, right] = value.kind === "computed" && !value.via ? value.operands : [];
  if (value.kind === "computed" && left) {
    const split = (operand: Value) => (): Outcomes => splitOnValue(lowering, operand, at);
    if (value.op === "!") return flipped(split(left)());
    if (right && (value.op === "&&" || value.op === "||"))
      return shortCircuit(lowering, value.op, split(left), split(right));
    const [low, high] = [numberOf(left), numberOf(right)];
    if (right && value.op === "==" && (low ?? high) !== undefined) {
      const [subject, bound] = low === undefined ? [left, high ?? 0] : [right, low];
      if (bound === 0) return flipped(split(subject)());
      return assume(lowering, subject, at, ["==", bound], ["!=", bound]);
    }
    if (right && value.op === "<" && Number.isInteger(high))
      return assume(lowering, left, at, ["<=", (high ?? 0) - 1], [">=", high ?? 0]);
    if (right && value.op === "<" && Number.isInteger(low))
      return assume(lowering, right, at, [">=", (low ?? 0) + 1], ["<=", low ?? 0]);
    if (right && (left.via ?? right.via)) value = computed(value.op, [left.via ?? left, right.via ?? right]);
  }
  return assume(lowering, value, at, ["!=", 0], ["==", 0]);
}

function flipped([yes, no]: Outcomes): Outcomes {
  return [no, yes];
}

function shortCircuit(lowering: Lowering, op: "&&" | "||", left: () => Outcomes, right: () => Outcomes): Outcomes {
  const { graph } = lowering;
  const order = op === "&&" ? (outcomes: Outcomes): Outcomes => outcomes : flipped;
  const [goOn, decided] = order(left());
  graph.branch = goOn;
  const [both, second] = order(right());
  graph.join([decided, second]);
  return order([both, graph.leave()]);
}

type Test = readonly [Relation, number];

function assume(lowering: Lowering, tested: Value, at: Span, yes: Test, no: Test): Outcomes {
  const { graph } = lowering;
  const before = graph.leave();
  const subject = tested.via ?? tested;
  const side = ([relation, value]: Test): Branch =>
    graph.on(before, () => {
      graph.assume({ kind: "assume", subject, relation, value }, lowering.site(at));
    });
  return [side(yes), side(no)];
}
