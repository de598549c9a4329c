/** Libraries that work through a handle, which keeps its stream and its modes from one call to the next. */
import { GPU_LIBRARY_CALL } from "../apis/gpu";
import { DEVICE_POINTER_MODE, LIMIT_ATTRIBUTE } from "../apis/libraries";
import type { ConfigureRow, Dialect, WorkRow } from "../apis/rows";
import type { Span } from "../facts/span";
import type { Program } from "../program/program";
import { within } from "./alias";
import type { Touches } from "./effects";
import { memoryOf, streamOf } from "./gpu-calls";
import { is } from "./graph";
import { enqueue } from "./graphs";
import type { Invocation } from "./inlining";
import { stateOf } from "./library-state";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { member, overwrite, read } from "./places";
import { constant, describe, lastField, options, pathOf, paths, UNKNOWN, ZERO, type Value } from "./values";

/** NPP keeps one stream for the whole process. */
export const NPP = pathOf({ kind: "global", key: "<NPP>", name: "NPP" });

class Handles {
  readonly made: Value[] = [];
}

/** A setting is kept like a field of its handle, so that it follows the branches of the code. */
export function settingOf(lowering: Lowering, handle: Value, setting: string): Value {
  return read(lowering, member(lowering, handle, setting));
}

export function keepSetting(lowering: Lowering, handle: Value, setting: string, value?: Value): void {
  for (const place of paths(member(lowering, handle, setting))) lowering.graph.bind(place, value ?? place);
}

export function createHandle(lowering: Lowering, target: Value, dialect: Dialect, { at, call }: Invocation): void {
  lowering.emit({ kind: "create", dialect, what: "handle", target }, at, call);
  // One that is made once may have been given a stream by an earlier call.
  if (lowering.graph.inside.once) return;
  keepSetting(lowering, target, "stream", ZERO);
  stateOf(lowering, Handles).made.push(target);
}

/** Code that is not followed may give a stream to the handles that it can reach. */
export function loseHandles(lowering: Lowering, name: string, handed: readonly Value[], cut: boolean): void {
  for (const handle of stateOf(lowering, Handles).made)
    if (cut || (!GPU_LIBRARY_CALL.test(name) && handed.some((value) => within(handle, value) !== "no")))
      if (settingOf(lowering, handle, "stream").key === ZERO.key) keepSetting(lowering, handle, "stream");
}

export function configure(lowering: Lowering, row: ConfigureRow, { args, at, call }: Invocation): Value {
  const arg = (position: number): Value => lowering.plain(args.at(position)?.value ?? UNKNOWN);
  const object = row.object === undefined ? NPP : arg(row.object);
  const setting = [row.setting, row.which === undefined ? "" : describe(arg(row.which))].join(" ").trim();
  const value = setting === "stream" ? streamOf(lowering, arg(row.value)) : arg(row.value);
  lowering.emit({ kind: "configure", object, setting, value, raises: LIMIT_ATTRIBUTE.test(setting) }, at, call);
  if (row.which === undefined) keepSetting(lowering, object, setting, value);
  return ZERO;
}

/** The memory behind the arguments at some positions. */
export function touchesAt(given: readonly Value[], { reads, writes }: Pick<WorkRow, "reads" | "writes">): Touches {
  const at = (positions: readonly number[]): Value[] =>
    positions
      .flatMap((position) => given[position] ?? [])
      .map(memoryOf)
      .filter((value) => paths(value).length > 0);
  return { reads: at(reads), writes: at(writes) };
}

function touchesByType(lowering: Lowering, given: readonly Value[]): Touches {
  const pointers = given.filter((value) => value.kind !== "address" && lowering.resolve(value.type)?.indirect);
  return { reads: pointers, writes: pointers.filter(({ type }) => !type?.type.constant) };
}

/** The library that a function belongs to, if the workspace gives none of its handles a stream. */
export function libraryWithoutStreams({ apis, sources }: Program, name: string): string | undefined {
  const library = /^[a-z]+/.exec(name)?.[0] ?? name;
  const setter = `${library}SetStream`;
  const isUnused = (word: string): boolean => sources.filesMentioning(word).length === 0;
  return apis.row(setter) && isUnused(setter) && isUnused(`${setter}_v2`) ? library : undefined;
}

/** Whether the workspace makes the handle that it keeps in a field or a static, and leaves it on the default stream. */
function isNeverGivenStream({ program }: Lowering, handle: Value, user: string): boolean {
  const { apis, calls, sources } = program;
  if (handle.kind !== "path") return false;
  const kept =
    lastField(handle)?.fact ?? (/^(global|static)$/.test(handle.root.kind) ? handle.root.variable : undefined);
  const library = kept && libraryWithoutStreams(program, user);
  if (!kept || !library) return false;
  return apis
    .names(({ does }, name) => does === "create-handle" && name.startsWith(library))
    .flatMap(calls.using)
    .some((fn) => sources.words(fn).all.has(kept.name));
}

export function libraryWork(lowering: Lowering, row: WorkRow, dialect: Dialect, invocation: Invocation): Value {
  const { name, at, call } = invocation;
  const given = invocation.args.map(({ value }) => value);
  const arg = (position: number | undefined): Value | undefined =>
    position === undefined ? undefined : given.at(position);
  const own = arg(row.handle);
  const context = arg(row.context);
  const handle = row.global ? NPP : own && lowering.plain(own);
  // The legacy cuBLAS API has the same names, and no handle.
  if (handle && (paths(handle).length === 0 || lowering.isNumeric(handle.type))) return ZERO;
  const place = handle ? member(lowering, handle, "stream") : context && member(lowering, context, "hStream");
  const kept = place && read(lowering, place);
  const isUnset = handle && kept?.key === place?.key && isNeverGivenStream(lowering, handle, name);
  const stream = streamOf(lowering, isUnset ? ZERO : (kept ?? arg(row.stream)));
  const result = arg(row.result);
  const onDevice =
    handle &&
    options(settingOf(lowering, handle, "pointer mode")).every((mode) => DEVICE_POINTER_MODE.test(describe(mode)));
  const writes = row.result === undefined || !onDevice ? row.writes : [...row.writes, row.result];
  const reads = row.reads.filter((position) => position !== row.scaled || !pointsToZero(lowering, given[position - 1]));
  if (handle) lowering.emit({ kind: "use", object: handle }, at, call);
  enqueue(
    lowering,
    {
      kind: "launch",
      dialect,
      kernel: constant(name),
      library: name,
      args: [],
      stream,
      streamUnknown: place !== undefined && options(stream).some((option) => within(option, place) !== "no"),
      touches: row.guessed ? touchesByType(lowering, given) : touchesAt(given, { reads, writes }),
      guessed: row.guessed,
      frees: row.frees,
      // A number that is returned to the host is there when the call ends.
      blocking: result !== undefined && !onDevice,
    },
    at,
    call,
  );
  if (result) fill(lowering, result, name, at);
  return ZERO;
}

/** Whether an argument is the address of a variable that holds 0. */
function pointsToZero(lowering: Lowering, pointer: Value | undefined): boolean {
  if (pointer?.kind !== "address") return false;
  const last = lowering.graph.nodes.findLast(
    (node) => is(node, "assign") && node.effect.target.key === pointer.target.key,
  );
  return numberOf(last && is(last, "assign") ? last.effect.value : read(lowering, pointer.target)) === 0;
}

/** A call has put something in the variable that an argument points to. */
export function fill(lowering: Lowering, out: Value, name: string, at: Span): void {
  if (out.kind !== "address") return;
  overwrite(lowering, out);
  lowering.emit(
    { kind: "assign", target: out.target, value: lowering.temporary("result", name, at), bound: false },
    at,
  );
}
