/** Work on the default stream, beside another stream. */
import { OPENS_CURRENT_STREAM } from "../apis/classes";
import { STREAM_TYPE } from "../apis/gpu";
import type { FunctionFact } from "../facts/outline";
import { exclusive } from "../flow/branches";
import { guardsOf, nodesOf, type Frame, type Site } from "../flow/graph";
import { storeOf, Stores } from "../flow/stores";
import { isLegacy } from "../flow/streams";
import { isCurrentStream } from "../flow/torch";
import { paths, pathsIn, type Path, type Value } from "../flow/values";
import { isImplementationDetail } from "../program/entries";
import { isPublicHeader } from "../program/folders";
import type { Program } from "../program/program";
import { contextOf } from "../program/types";
import { workIn } from "./accesses";
import { certain, doubtful, likely, type Link } from "./answer";
import { isUntypedStream } from "./carriers";
import type { Work } from "./ordered";
import { ASK_CALLERS, isDefaultStream, nameOfStream, originsOf } from "./same";
import type { Scene } from "./scene";

const NON_BLOCKING = ["cudaStreamNonBlocking", "hipStreamNonBlocking", "CU_STREAM_NON_BLOCKING"];

/** Why the default stream does not wait for another. Nothing if it does, or if they are one. */
export function strayLink(scene: Scene, step: Work, stream: Value): Link | undefined {
  const { program, flow, order } = scene;
  const name = nameOfStream(stream);
  if (stream.kind !== "path" || isChosenBy(step, stream) || isBlockingVariant(scene, step, stream)) return undefined;
  // A program starts with the default stream as the current one.
  if (isCurrentStream(stream)) return program.entries.isMain(flow.fn) ? undefined : currentStreamLink(program, flow.fn);
  const origins = originsOf(scene, stream);
  const kinds = new Set(
    origins.map(({ node: { effect } }) => (effect.kind === "create" ? effect.nonBlocking : undefined)),
  );
  const blocking = kinds.size === 1 && !kinds.has(undefined) ? kinds.has(false) : undefined;
  if (blocking === false) return certain(`${name} is created as non-blocking here`, origins[0]?.node.at);
  const entry = isOpenToCallers(program, flow.fn);
  if (!isLegacy(order.streamOf(step)) && (blocking ?? (entry || stream.root.kind !== "param")))
    return certain("the default stream is one for each thread, and waits for no other");
  if (blocking) return undefined;
  if (stream.root.kind === "param" && stream.steps.length === 0)
    return entry
      ? likely(`the caller chooses ${name}, and may pass a non-blocking stream`, stream.root.variable?.nameAt)
      : ASK_CALLERS;
  const chosen = origins.find(
    (origin) =>
      origin.node.effect.kind === "assign" &&
      paths(origin.node.effect.value).some(({ root }) => root.kind === "param") &&
      program.entries.entry(origin.flow.fn),
  );
  if (chosen) return likely(`a caller sets ${name} here, and may pass a non-blocking stream`, chosen.node.at);
  if (origins.length === 0 && isNeverSet(program, stream)) return undefined;
  const open = origins.length === 0 && (stream.root.kind === "result" || (stream.root.kind === "param" && entry));
  return open || NON_BLOCKING.some((flag) => program.sources.filesMentioning(flag).length > 0)
    ? likely(`${name} may be a non-blocking stream`)
    : doubtful(`it is not known whether ${name} is a non-blocking stream`);
}

function currentStreamLink({ bindings, products, sources }: Program, { file }: FunctionFact): Link {
  const isPrivate = !bindings.exist && products.programFed(file) !== undefined && !products.installsHeaders(file);
  return isPrivate && OPENS_CURRENT_STREAM.every((word) => sources.filesMentioning(word).length === 0)
    ? doubtful("the project's programs never change PyTorch's current stream")
    : likely("PyTorch's side streams do not wait for the default stream");
}

/** A stream that only the workspace can set, and that nothing there does, is the default stream. */
function isNeverSet(program: Program, stream: Path): boolean {
  const store = storeOf(stream);
  const isHidden = store?.fact && (store.field ? store.fact.access === "private" : store.fact.internal);
  return store !== undefined && isHidden === true && program.shared(Stores).writers(store) !== undefined;
}

/** Outside code can call an entry, and also a function in a public header that the library uses itself. */
export function isOpenToCallers({ entries, overloads, products }: Program, fn: FunctionFact): boolean {
  const isPublished =
    entries.isExported(fn) &&
    !isImplementationDetail(fn) &&
    overloads.declarations(fn).every(({ access }) => access === "public") &&
    overloads.declarations(fn).some(({ file }) => isPublicHeader(file)) &&
    (products.installsHeaders(fn.file) || products.programFed(fn.file) === undefined);
  return (
    entries.entry(fn) !== undefined || (isPublished && !products.inProgram(fn.file) && !products.isVendored(fn.file))
  );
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

/** Whether a blocking copy, or a fill, is one arm of a choice whose other arm does the same on the stream. */
function isBlockingVariant({ flow }: Scene, step: Work, stream: Path): boolean {
  const { effect } = step;
  return (
    effect.kind === "copy" &&
    (effect.blocking || !effect.source) &&
    nodesOf(flow, "copy").some(
      (other) =>
        other.effect.stream.key === stream.key &&
        other.effect.target.key === effect.target.key &&
        other.effect.data.key === effect.data.key &&
        exclusive(other, step),
    )
  );
}

/** Whether a function works on the default stream by design, and made the other one for a task beside that. */
export function isAtHomeOnDefault(scene: Scene, other: Value): boolean {
  const count = (test: (stream: Value) => boolean): number =>
    new Set(
      workIn(scene).flatMap(({ effect, at }) => (effect.kind === "launch" && test(effect.stream) ? at.start : [])),
    ).size;
  const isLocal = (stream: Value): boolean =>
    paths(stream).every(({ root }) => root.kind === "local" || root.kind === "fresh");
  const origins = originsOf(scene, other);
  const isOwn =
    origins.length > 0 && origins.every(({ flow, node }) => flow.fn === scene.flow.fn && isLocal(node.effect.target));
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
        (isUntypedStream(name, type) || STREAM_TYPE.test(types.resolve({ type, context: contextOf(fn) }).name))
      );
    });
  let site = step;
  while (site.frame.caller && isGivenZero(site.frame)) site = site.frame.caller;
  return site;
}
