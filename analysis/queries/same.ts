/** Whether two places, streams or events are one. */
import { DEFAULT_STREAM, LEGACY_STREAM, PER_THREAD_STREAM } from "../apis/gpu";
import { spanKey } from "../facts/span";
import { mayBe, same as sameName } from "../flow/alias";
import { chainOf, is, nodesOf, type Node } from "../flow/graph";
import { numberOf } from "../flow/operators";
import { isIn, storeOf, Stores, type Origin } from "../flow/stores";
import { isCurrentStream } from "../flow/torch";
import { describe, isNumber, lastField, paths, truncated, type Path, type Value } from "../flow/values";
import { MAX_WRAPPERS } from "../limits";
import { certain, code, doubtful, likely, type Link, type Truth } from "./answer";
import type { Scene } from "./scene";

export function same(a: Value, b: Value): Truth {
  const answer = sameName(a, b);
  return answer === "maybe" ? "unknown" : answer;
}

/** Stands in for the link that only a caller's scene has. */
export const ASK_CALLERS: Link = likely("the callers choose the streams");

/** The stream of a step that names none, 0 or the legacy stream. */
export function isDefaultStream(stream: Value): boolean {
  return isNumber(stream, DEFAULT_STREAM) || isNumber(stream, LEGACY_STREAM);
}

/** A stream that the caller hands over as an argument, or as PyTorch's current stream. */
export function isGiven(stream: Value): stream is Path {
  return stream.kind === "path" && (isCurrentStream(stream) || (stream.root.kind === "param" && !lastField(stream)));
}

export function nameOfStream(stream: Value): string {
  if (isNumber(stream, PER_THREAD_STREAM)) return "the per-thread stream";
  if (stream.kind === "constant") return "the default stream";
  return isCurrentStream(stream) ? "PyTorch's current stream" : code(spelled(stream));
}

/** With enough around its last name to tell it from its neighbours: `lanes[1]`, `front.raw`, `streamOf()`. */
function spelled(stream: Value): string {
  if (stream.kind !== "path") return describe(stream);
  const { root, steps } = stream;
  const last = steps.at(-1);
  if (!last) return root.kind === "result" && root.label === undefined ? `${root.name}()` : describe(stream);
  const outer = truncated(stream, steps.length - 1);
  if (last.kind === "index") return `${describe(outer)}[${numberOf(last.index) ?? "…"}]`;
  const holder = lastField(outer)?.fact ?? (lastField(outer) || root.kind === "this" ? undefined : root.variable);
  return holder ? `${holder.name}${holder.type.pointers > 0 ? "->" : "."}${last.name}` : last.name;
}

/** The memory behind a view from outside the workspace has the name of what it is a view of. */
export function nameOfMemory(place: Path): string {
  const { root } = place;
  const viewed = root.kind === "result" && !lastField(place) ? root.args?.flatMap(paths).at(-1) : undefined;
  return viewed && root.label === undefined ? nameOfMemory(viewed) : describe(place);
}

const known = new WeakMap<Scene, Map<string, Origin[]>>();

/** Where a stream was created or set. Making room for an array of streams is neither. */
export function originsOf(scene: Scene, stream: Value): Origin[] {
  const { program, flow } = scene;
  const table = known.get(scene) ?? new Map<string, Origin[]>();
  const gives = ({ node: { effect } }: Origin): boolean =>
    effect.kind === "assign" ? paths(effect.value).some(({ root }) => root.kind !== "fresh") : effect.kind === "create";
  const origins =
    table.get(stream.key) ?? program.shared(Stores).streamOrigins(flow, sourceOf(scene, stream)).filter(gives);
  known.set(scene, table.set(stream.key, origins));
  return origins;
}

/** What the flow has put in an object that it made itself. What other objects of that class hold is beside the point. */
function sourceOf(scene: Scene, stream: Value, depth = 0): Value {
  const isOwn =
    stream.kind === "path" && stream.root.frame !== undefined && !/^(param|this|static)$/.test(stream.root.kind);
  const [only, another] =
    isOwn && depth < MAX_WRAPPERS
      ? nodesOf(scene.flow, "assign").filter(
          ({ effect }) => effect.target.key === stream.key && !effect.bound && effect.value.kind !== "constant",
        )
      : [];
  const isMadeThere = nodesOf(scene.flow, "create").some(({ effect }) => mayBe(effect.target, stream));
  return only &&
    !another &&
    !isMadeThere &&
    only.effect.value.kind === "path" &&
    only.effect.value.root.kind !== "param"
    ? sourceOf(scene, only.effect.value, depth + 1)
    : stream;
}

/**
 * Why two streams differ, if they do. Nothing means that they may be one. Work that
 * overtakes other work under the same name has come to another element of an array of streams.
 */
export function streamsDiffer(scene: Scene, a: Value, b: Value, node: Node): Link | undefined {
  const { program, flow, order } = scene;
  const [left, right] = [nameOfStream(a), nameOfStream(b)];
  const isEntry = (): boolean => program.entries.entry(flow.fn) !== undefined;
  if (a.kind === "constant" && b.kind === "constant") return certain("each GPU has a default stream of its own");
  if (a.kind === "either" || b.kind === "either" || (a.key !== b.key && order.streams.mayBeOne(a, b, node)))
    return undefined;
  if (isGiven(a) && isGiven(b))
    return isEntry() ? likely(`callers may pass two streams as ${left} and ${right}`, flow.fn.nameAt) : ASK_CALLERS;
  const [mine = [], theirs = []] = [a, b].map((stream) => originsOf(scene, stream));
  const isMade = (origins: readonly Origin[]): boolean =>
    origins.length > 0 && origins.every((origin) => is(origin.node, "create"));
  const madeAt = (origins: readonly Origin[], name: string): Link =>
    certain(`${name} is created here`, origins[0]?.node.at);
  const unknown = doubtful(`${left} and ${right} may be one stream`);
  if (isGiven(a) || isGiven(b) || a.kind === "constant" || b.kind === "constant") {
    const [other, origins, name] = paths(a).length === 0 || isGiven(a) ? [a, theirs, right] : [b, mine, left];
    const inside = origins.every((origin) => origin.flow.fn === flow.fn);
    if (!isMade(origins)) return isEntry() ? unknown : undefined;
    return other.kind === "constant" || inside || isEntry() ? madeAt(origins, name) : ASK_CALLERS;
  }
  if (!isMade(mine) || !isMade(theirs)) return unknown;
  const shareCall = mine.some((one) => theirs.some((other) => makingOf(one) === makingOf(other)));
  return !shareCall || (isOwnedBy(a, mine) && isOwnedBy(b, theirs) && areSiblings(a, b))
    ? madeAt(theirs, right)
    : unknown;
}

/** What tells one creation from another. A factory that keeps nothing makes a new stream for each call of it. */
function makingOf({ node }: Origin): string {
  const isNew = paths(node.effect.target).every(({ root }) => root.kind === "local");
  return (isNew ? chainOf(node).slice(-2) : [node]).map(({ at }) => spanKey(at)).join();
}

/** Whether a stream was created straight into its variable, so that no other holds it. */
function isOwnedBy(stream: Value, origins: readonly Origin[]): boolean {
  const stores = paths(stream).flatMap((path) => storeOf(path) ?? []);
  return origins.every(
    ({ node: { effect } }) => mayBe(effect.target, stream) || stores.some((store) => isIn(store, effect.target)),
  );
}

/** Two parts of one object, or two objects that this code made. Two arguments may be one object. */
function areSiblings(a: Value, b: Value): boolean {
  const roots = [a, b].flatMap(paths).map(({ root }) => root);
  return roots[0]?.key === roots[1]?.key || roots.some(({ kind }) => kind === "local" || kind === "fresh");
}
