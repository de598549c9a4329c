/** Work on the default stream, beside another stream. */
import { STREAM_TYPE } from "../apis/gpu";
import { guardsOf, type Frame, type Site } from "../flow/graph";
import { isLegacy } from "../flow/streams";
import { isCurrentStream } from "../flow/torch";
import { paths, pathsIn, type Path, type Value } from "../flow/values";
import { contextOf } from "../program/types";
import { workIn } from "./accesses";
import { certain, doubtful, likely, type Link } from "./answer";
import type { Work } from "./ordered";
import { isDefaultStream, nameOfStream, originsOf } from "./same";
import type { Scene } from "./scene";

const NON_BLOCKING = ["cudaStreamNonBlocking", "hipStreamNonBlocking", "CU_STREAM_NON_BLOCKING"];

/** Why the default stream does not wait for another. Nothing if it does, if they are one, or if only a caller can tell. */
export function strayLink(scene: Scene, step: Work, stream: Value): Link | undefined {
  const { program, flow, order } = scene;
  const name = nameOfStream(stream);
  if (stream.kind !== "path" || isChosenBy(step, stream)) return undefined;
  if (isCurrentStream(stream)) return likely("PyTorch's side streams do not wait for the default stream");
  const origins = originsOf(scene, stream);
  const kinds = new Set(
    origins.map(({ node: { effect } }) => (effect.kind === "create" ? effect.nonBlocking : undefined)),
  );
  const blocking = kinds.size === 1 && !kinds.has(undefined) ? kinds.has(false) : undefined;
  if (blocking === false) return certain(`${name} is created as non-blocking here`, origins[0]?.node.at);
  const entry = program.entries.entry(flow.fn);
  if (!isLegacy(order.streamOf(step)) && (blocking ?? entry ?? stream.root.kind !== "param"))
    return certain("the default stream is one for each thread, and waits for no other");
  if (blocking) return undefined;
  if (stream.root.kind === "param" && stream.steps.length === 0)
    return (
      entry && likely(`the caller chooses ${name}, and may pass a non-blocking stream`, stream.root.variable?.nameAt)
    );
  const chosen = origins.find(
    (origin) =>
      origin.node.effect.kind === "assign" &&
      paths(origin.node.effect.value).some(({ root }) => root.kind === "param") &&
      program.entries.entry(origin.flow.fn),
  );
  if (chosen) return likely(`a caller sets ${name} here, and may pass a non-blocking stream`, chosen.node.at);
  const open =
    origins.length === 0 && (stream.root.kind === "result" || (stream.root.kind === "param" && entry !== undefined));
  return open || NON_BLOCKING.some((flag) => program.sources.filesMentioning(flag).length > 0)
    ? likely(`${name} may be a non-blocking stream`)
    : doubtful(`it is not known whether ${name} is a non-blocking stream`);
}

/** Whether a test of the stream, other than that it is not 0, leads to a step. The author has then thought of it. */
function isChosenBy(step: Work, stream: Path): boolean {
  const inputs = stream.root.kind === "result" ? pathsIn(stream) : [stream];
  return guardsOf(step).some(({ test: { subject, relation, value } }) =>
    subject.key === stream.key
      ? relation !== "!=" || value !== 0
      : pathsIn(subject).some(({ key }) => inputs.some((input) => input.key === key)),
  );
}

/** Whether a function works on the default stream by design, and made the other one for a task beside that. */
export function isAtHomeOnDefault(scene: Scene, other: Value): boolean {
  const count = (test: (stream: Value) => boolean): number =>
    new Set(
      workIn(scene).flatMap(({ effect, at }) => (effect.kind === "launch" && test(effect.stream) ? at.start : [])),
    ).size;
  const isOwn = paths(other).every(({ root }) => root.kind === "local" || root.kind === "fresh");
  return (
    isOwn &&
    count(isDefaultStream) >
      Math.max(
        1,
        count(({ key }) => key === other.key),
      )
  );
}

/** Where the stream was left out: at the step, or at the call that gave a helper 0 for its stream, or nothing. */
export function omissionOf({ program: { types } }: Scene, step: Site): Site {
  const isGivenZero = ({ fn, lambda, args, defaults }: Frame): boolean =>
    (lambda ?? fn).params.some(({ name, type }, position) => {
      const value = args[position] ?? defaults?.find(({ param }) => param.name === name)?.value;
      return (
        value !== undefined &&
        isDefaultStream(value) &&
        STREAM_TYPE.test(types.resolve({ type, context: contextOf(fn) }).name)
      );
    });
  let site = step;
  while (site.frame.caller && isGivenZero(site.frame)) site = site.frame.caller;
  return site;
}
