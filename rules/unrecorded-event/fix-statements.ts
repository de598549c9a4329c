/** The statements that this rule's fixes write and take away. */
import { STREAM_TYPE } from "../../analysis/apis/gpu";

import { contains } from "../../analysis/facts/span";
import { is, type Flow, type Node, type Site } from "../../analysis/flow/graph";
import { isEnqueued } from "../../analysis/flow/order";
import type { Program } from "../../analysis/program/program";
import { eventOperand, gpuCall, streamOperand, waiterOperand } from "../fixing/calls";
import { formOf } from "../fixing/checking";
import { spell, type Operand } from "../fixing/operands";
import { pointOf, rangeOf, spotsAround, type Spot } from "../fixing/spots";
import { obstacleToCall, obstacleToWait, Scene, type Awaited, type Wait } from "../../analysis/queries";

/** The stream that a node gives work to. Unseen code that is handed a stream is taken to do that. */
export function workStream(program: Program, node: Node): Operand | undefined {
  if (isEnqueued(node)) return is(node, "record") ? undefined : streamOperand(program, node);
  if (!is(node, "call") || /^(cu|hip)[a-z]*[A-Z]/.test(node.effect.name)) return undefined;
  const { args } = node.effect;
  const position = args.findIndex(({ type }) => type && STREAM_TYPE.test(program.types.resolve(type).name));
  const value = args[position];
  return value && { site: node, value, expr: node.call?.args[position] };
}

/** Whether a call that does not block the host may name a stream and an event at a spot, as `user` does. */
export function isSafeAt(program: Program, flow: Flow, spot: Spot, user: Site, named: Awaited): boolean {
  const node = flow.nodes.find((each) => each === user);
  return obstacleToCall(new Scene(program, flow), pointOf(spot), node, named) === undefined;
}

export function recordAt(
  program: Program,
  spot: Spot,
  wait: Wait,
  stream: Operand,
  event: Operand | undefined = eventOperand(program, wait.node),
): string | undefined {
  const [named, on] = [event && spell(program, event, spot), spell(program, stream, spot)];
  const isSafe =
    isSafeAt(program, wait.flow, spot, stream.site, { stream: stream.value }) &&
    isSafeAt(program, wait.flow, spot, event?.site ?? wait.node, { event: event?.value });
  if (!isSafe) return undefined;
  return named && on && gpuCall(program, spot, wait.node.effect.dialect, { does: "record", event: named, stream: on });
}

/** The same wait once more. A query has no such twin, since its answer is used. */
export function waitAt(program: Program, spot: Spot, { node, flow }: Wait, named?: Operand): string | undefined {
  const [operand, waiter] = [named ?? eventOperand(program, node), waiterOperand(program, node)];
  const event = operand && spell(program, operand, spot);
  const stream = waiter && spell(program, waiter, spot);
  if (!event || node.effect.poll || (waiter && !stream)) return undefined;
  const isSafe = waiter
    ? isSafeAt(program, flow, spot, node, { stream: waiter.value, event: operand.value })
    : obstacleToWait(new Scene(program, flow), pointOf(spot), undefined, { event: operand.value }) === undefined;
  if (!isSafe) return undefined;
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
