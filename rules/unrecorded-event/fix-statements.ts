/** The statements that this rule's fixes write and take away. */
import { POP_CONTEXT, PUSH_CONTEXT, STREAM_TYPE } from "../../analysis/apis/gpu";
import type { Stmt } from "../../analysis/facts/code";
import { walk } from "../../analysis/facts/walk";
import { contains } from "../../analysis/facts/span";
import { is, type Flow, type Node } from "../../analysis/flow/graph";
import { isEnqueued } from "../../analysis/flow/order";
import type { Program } from "../../analysis/program/program";
import { eventOperand, gpuCall, streamOperand, waiterOperand } from "../fixing/calls";
import { formOf } from "../fixing/checking";
import { spell, type Operand } from "../fixing/operands";
import { localAt, nesting, offsetOf, rangeOf, spotsAround, type Spot } from "../fixing/spots";
import type { Wait } from "../../analysis/queries";

/** The stream that a node gives work to. Unseen code that is handed a stream is taken to do that. */
export function workStream(program: Program, node: Node): Operand | undefined {
  if (isEnqueued(node)) return is(node, "record") ? undefined : streamOperand(program, node);
  if (!is(node, "call") || /^(cu|hip)[a-z]*[A-Z]/.test(node.effect.name)) return undefined;
  const { args } = node.effect;
  const position = args.findIndex(({ type }) => type && STREAM_TYPE.test(program.types.resolve(type).name));
  const value = args[position];
  return value && { site: node, value, expr: node.call?.args[position] };
}

export function recordAt(
  program: Program,
  spot: Spot,
  wait: Wait,
  stream: Operand,
  event: Operand | undefined = eventOperand(program, wait.node),
): string | undefined {
  const [named, on] = [event && spell(program, event, spot), spell(program, stream, spot)];
  return named && on && gpuCall(program, spot, wait.node.effect.dialect, { does: "record", event: named, stream: on });
}

/** The same wait once more. A query has no such twin, since its answer is used. */
export function waitAt(program: Program, spot: Spot, { node }: Wait, named?: Operand): string | undefined {
  const [operand, waiter] = [named ?? eventOperand(program, node), waiterOperand(program, node)];
  const event = operand && spell(program, operand, spot);
  const stream = waiter && spell(program, waiter, spot);
  if (!event || node.effect.poll || (waiter && !stream)) return undefined;
  const { dialect } = node.effect;
  return gpuCall(
    program,
    spot,
    dialect,
    stream ? { does: "stream-wait-event", event, stream } : { does: "wait-event", event },
  );
}

/** The statement of a call, if it does nothing else and so can be moved. */
export function aloneAt(program: Program, flow: Flow, node: Node): Spot | undefined {
  const [spot] = spotsAround(program, node, "before");
  const text = spot && program.spelling(rangeOf(program, spot.stmt));
  const busy = flow.nodes.some(
    (other) =>
      other !== node && other.frame === node.frame && spot && contains(spot.stmt.at, other.at) && isEnqueued(other),
  );
  return text && formOf(text) && !busy && !/\+\+|--/.test(text) ? spot : undefined;
}

/** A barrier acts on the current context, so a function that pushes one for its calls pushes it for this one too. */
export function inContext(program: Program, spot: Spot, barrier: string): string[] {
  const { frame } = spot;
  const statements: Stmt[] = [];
  walk(program.sources.body(frame.fn).block, (code) => code.kind === "block" && statements.push(...code.body));
  const textOf = (stmt: Stmt): string => program.spelling(rangeOf(program, stmt));
  const calling = (api: string): Stmt[] => statements.filter((stmt) => formOf(textOf(stmt))?.api === api);
  const [pushes, pops] = [calling(PUSH_CONTEXT), calling(POP_CONTEXT)];
  const before = (stmts: readonly Stmt[]): number =>
    new Set(stmts.map(({ at }) => at.start).filter((start) => start < offsetOf(spot))).size;
  const [push, pop] = [pushes[0], pops.find((stmt) => /\(\s*(NULL|nullptr|0)\s*\)/.test(textOf(stmt)))];
  if (!push || !pop || before(pushes) > before(pops)) return [barrier];
  const sameNames = (textOf(push).match(/\w+/g) ?? []).every(
    (word) =>
      localAt(program, frame.fn, nesting(program, frame.fn, push), push.at.start, word) ===
      localAt(program, frame.fn, spot.around, offsetOf(spot), word),
  );
  return sameNames && !textOf(push).includes("\n") ? [textOf(push), barrier, textOf(pop)] : [barrier];
}
