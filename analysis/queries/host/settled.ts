/** Copies that no host code can disturb, as their function shows with its calls left as calls. It saves following those. */
import type { FunctionFact } from "../../facts/outline";
import { contains } from "../../facts/span";
import { hasPart, type Code } from "../../facts/walk";
import { areAlternatives } from "../../flow/branches";
import { Flows } from "../../flow/flows";
import { is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import type { Program } from "../../program/program";
import { isPartOfCaller } from "../../summaries/parts-of-caller";

/** Whether each asynchronous copy in a function stays on the device, or is waited for by the very next statement. */
export function settlesItsCopies(program: Program, fn: FunctionFact): boolean {
  const flow = program
    .shared(Flows)
    .observed(fn, { decide: (...call) => (isPartOfCaller(...call) ? "follow" : "leave") });
  const copies = nodesOf(flow, "copy");
  return (
    copies.length > 0 &&
    copies.every(
      (copy) => copy.effect.direction === "on-device" || copy.effect.blocking || isWaitedFor(program, flow, copy),
    )
  );
}

function isWaitedFor({ sources }: Program, { fn, nodes }: Flow, copy: NodeOf<"copy">): boolean {
  const wait = nodes.find((node) => node.id > copy.id && is(node, "wait"));
  if (!wait || !is(wait, "wait")) return false;
  const { on, target, by, poll } = wait.effect;
  const covers = !by && !poll && on === "stream" && target?.key === copy.effect.stream.key;
  // The checks around the two calls, and the wait's arguments, are all that may lie between.
  const isPart = ({ at }: Node): boolean => contains(at, copy.at) || contains(at, wait.at) || contains(wait.at, at);
  // A plain read or write leaves no node in this flow.
  const isBetween = ({ at }: Code): boolean => at.start >= copy.at.end && at.end <= wait.at.start;
  return (
    covers &&
    !areAlternatives(copy, wait) &&
    nodes.slice(copy.id + 1, wait.id).every(isPart) &&
    !hasPart(sources.body(fn).block, isBetween)
  );
}
