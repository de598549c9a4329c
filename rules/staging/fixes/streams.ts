/** The streams of a region's launches: whether they are one, and what the region's function calls them. */
import { STREAM_TYPE } from "../../../analysis/apis/gpu";
import { mutationsIn } from "../../../analysis/flow/mutations";
import { isLegacy } from "../../../analysis/flow/streams";
import type { Value } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { streamOperand } from "../../fixing/calls";
import { canName, spell } from "../../fixing/operands";
import type { Spot } from "../../fixing/spots";
import { identityOf, Scene } from "../../../analysis/queries";
import { sharingOf } from "../../../analysis/queries/staging/protection";
import { spotOf, workOf, type Member, type Region } from "./regions";

const HANDS_OUT_ANOTHER = /next|acquire|create|new|make|pool/i;

/** Whether a lock alone is enough: all the work is on one stream, or the default stream orders it. */
export function isOrdered(program: Program, regions: readonly Region[]): boolean {
  const answers = regions
    .flatMap(({ members }) => members)
    .flatMap((member) => {
      const { staging } = member;
      const { write, uses } = workOf(member);
      if (!write) return [];
      if (isOneCallers(member) || staging.overlap?.kind === "streams") return [undefined];
      const scene = new Scene(program, staging.flow);
      const own = scene.order.streamOf(write);
      return uses.map((node) => {
        const stream = scene.order.streamOf(node);
        if (isLegacy(own) && scene.order.streams.isBlocking(stream) === true) return own.key;
        const identity = identityOf(staging.flow, stream);
        return identityOf(staging.flow, own) === identity && sharingOf(scene, stream, node) === "one"
          ? identity
          : undefined;
      });
    });
  return answers.every((answer) => answer !== undefined && answer === answers[0]);
}

export function isSameStream({ staging: { flow } }: Member, a: Value | undefined, b: Value): boolean {
  return a !== undefined && identityOf(flow, a) === identityOf(flow, b);
}

/** The values are those of one caller, which say nothing about the others. */
function isOneCallers({ site: { frame } }: Member): boolean {
  return frame.caller !== undefined && !frame.lambda;
}

/** One text for each stream; `undefined` for one that cannot be named on that side of the region. */
export function streamsOf(program: Program, region: Region, side: Spot["side"]): (string | undefined)[] {
  const changed = region.statements.flatMap((stmt) => [...mutationsIn(stmt).replaced, ...mutationsIn(stmt).advanced]);
  const steady = (text: string): boolean => !text.split(/\W+/).some((word) => changed.includes(word));
  const spelled = region.members.flatMap((member) => {
    const spot = spotOf(program, region, member, side);
    const { write, uses } = workOf(member);
    const nodes = [...uses, ...(write ? [write] : [])];
    const streams = new Map(uses.map(({ effect }) => [identityOf(member.staging.flow, effect.stream), effect]));
    return [...streams.values()].map((effect) =>
      nodes
        .filter((node) => isSameStream(member, node.effect.stream, effect.stream))
        .map((node) => streamOperand(program, node))
        .filter(({ expr }) => expr ?? !isOneCallers(member))
        // Nothing in the region changes the variables, so they need no check on the way to the spot.
        .map((operand) => spell(program, { ...operand, rotates: true }, spot) ?? accessor(program, operand.value, spot))
        .find((text) => text !== undefined && steady(text)),
    );
  });
  return [...new Set(spelled)];
}

/** A stream that comes from a function of which the workspace has only the prototype. */
function accessor(program: Program, stream: Value, spot: Spot): string | undefined {
  if (stream.kind !== "path" || stream.steps.length > 0) return undefined;
  const { kind, name, args } = stream.root;
  if (kind !== "result" || args?.length !== 0 || HANDS_OUT_ANOTHER.test(name)) return undefined;
  const visible = program.sources
    .filesMentioning(name)
    .flatMap((file) => program.names.inFile("function", name, file))
    .some(
      (fn) =>
        STREAM_TYPE.test(fn.returns.name) &&
        canName(program, fn, spot) &&
        fn.scope.every((part, index) => spot.frame.fn.scope[index] === part),
    );
  return visible ? `${name}()` : undefined;
}
