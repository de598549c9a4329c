/** Copies and launches of the CUDA and HIP APIs, as effects. */
import {
  ALGORITHM_SCOPE,
  DIRECTIONS,
  HOST_TO_HOST,
  LAUNCH_STREAM,
  NO_ALGORITHM,
  PACKED_COPY,
  READ_DURING_CALL,
  STREAM_TYPE,
} from "../apis/gpu";
import type { CopyRow, Dialect, Direction, LaunchRow } from "../apis/rows";
import type { Call, Name } from "../facts/code";
import { within } from "./alias";
import type { Argument } from "./declarations";
import { evaluate } from "./expressions";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { classesOf, member, read } from "./places";
import { methodTargets } from "./targets";
import { constant, either, options, paths, pathsIn, recast, UNKNOWN, ZERO, type Value } from "./values";
import { unwrapped } from "./wrappers";

/** The memory that a pointer argument points to. */
export function memoryOf(pointer: Value): Value {
  return either(options(pointer).map((option) => (option.kind === "address" ? option.target : option)));
}

/** A stream argument. One that is left out is the default stream. */
export function streamOf(lowering: Lowering, value: Value | undefined): Value {
  const stream = value ? lowering.plain(value) : ZERO;
  return recast(stream, stream.type, undefined);
}

/** What a structure's field was set to, under any of several names. */
function fieldOf(lowering: Lowering, structure: Value, names: readonly string[]): Value | undefined {
  for (const name of names) {
    const place = member(lowering, structure, name);
    const value = read(lowering, place);
    if (value.key !== place.key) return value;
  }
  return undefined;
}

function itemsOf(lowering: Lowering, array: Value | undefined): Value[] {
  const [path] = array ? paths(lowering.plain(array)) : [];
  return (path?.root.items ?? []).flatMap((item) => (item.kind === "computed" && item.pack ? item.operands : [item]));
}

/** The direction that a `cudaMemcpyKind` names. */
function directionOf(kind: Value | undefined): Direction {
  return DIRECTIONS[numberOf(kind) ?? -1] ?? "unknown";
}

/** Whether the flow has allocated what one of some pointers points to as pinned or managed memory. */
function anyOnHost({ graph }: Lowering, pointers: readonly Value[]): boolean {
  return graph.nodes.some(
    ({ effect }) =>
      effect.kind === "allocate" &&
      (effect.memory === "pinned" || effect.memory === "managed") &&
      pointers.some((pointer) => within(memoryOf(pointer), effect.target) !== "no"),
  );
}

export function copy(lowering: Lowering, row: CopyRow, dialect: Dialect, { args, at, call }: Invocation): Value {
  const arg = (position: number | undefined): Value | undefined =>
    position === undefined ? undefined : args.at(position)?.value;
  let [target, source] = [arg(row.target) ?? UNKNOWN, arg(row.source) ?? UNKNOWN];
  const kind = row.packed
    ? fieldOf(lowering, target, PACKED_COPY.kind)
    : arg(typeof row.direction === "number" ? row.direction : row.kind);
  let direction =
    typeof row.direction === "string" && directionOf(kind) !== "on-device" ? row.direction : directionOf(kind);
  if (row.packed) {
    const [hostTarget, hostSource] = [
      fieldOf(lowering, target, PACKED_COPY.hostTarget),
      fieldOf(lowering, source, PACKED_COPY.hostSource),
    ];
    direction = hostTarget ? "to-host" : hostSource ? "to-device" : directionOf(kind);
    [target, source] = [
      hostTarget ?? fieldOf(lowering, target, PACKED_COPY.target) ?? UNKNOWN,
      hostSource ?? fieldOf(lowering, source, PACKED_COPY.source) ?? UNKNOWN,
    ];
  }
  // The forms without `Async` return at once only if all their memory is the device's own.
  const reachesHost =
    direction === "on-device" &&
    (row.blocking === true || row.blocksOnHostMemory === true) &&
    anyOnHost(lowering, row.fill ? [target] : [target, source]);
  if (reachesHost) direction = "unknown";
  // CUDA finishes a copy between host buffers within the call, in the `Async` form too. HIP enqueues pinned ones.
  const withinHost = dialect === "cuda" && numberOf(kind) === HOST_TO_HOST && !lowering.capturing;
  const attributes = arg(row.attributes);
  const order = attributes && (fieldOf(lowering, attributes, ["srcAccessOrder"]) ?? itemsOf(lowering, attributes)[0]);
  const single = (list: Value): Value[] =>
    itemsOf(lowering, list).length > 0 ? itemsOf(lowering, list) : [lowering.plain(list)];
  const [targets, sources] = attributes ? [single(target), single(source)] : [[target], [source]];
  const status = lowering.temporary("result", "status", at);
  const symbolOffset = row.symbolOffset === undefined ? undefined : (arg(row.symbolOffset) ?? ZERO);
  const shared = {
    dialect,
    captured: lowering.capturing,
    symbolOffset,
    direction,
    status,
    stream: streamOf(lowering, arg(row.stream)),
    bytes: arg(row.bytes),
    blocking: row.blocking === true || reachesHost || withinHost,
  };
  targets.forEach((to, index) => {
    const from = sources[index] ?? UNKNOWN;
    const staged = attributes && (order === undefined || numberOf(order) === READ_DURING_CALL);
    lowering.emit(
      {
        kind: "copy",
        ...shared,
        staged,
        target: memoryOf(to),
        source: row.fill ? undefined : memoryOf(from),
        data: lowering.plain(from),
      },
      at,
      call,
    );
  });
  return status;
}

/** `kernel<<<grid, block, bytes, stream>>>(args)` */
export function launch(lowering: Lowering, call: Call, args: readonly Argument[]): Value {
  const kernel = lowering.plain(evaluate(lowering, call.callee));
  const [grid, block, , stream] = (call.launch ?? []).map((expr) => evaluate(lowering, expr));
  const dialect = /\.hip$/i.test(call.at.file) ? "hip" : "cuda";
  lowering.emit(
    {
      kind: "launch",
      dialect,
      kernel,
      grid,
      block,
      stream: streamOf(lowering, stream && unwrapped(lowering, stream, call.at)),
      args: args.map(({ value }) => lowering.plain(unwrapped(lowering, value, call.at))),
    },
    call.at,
    call,
  );
  return UNKNOWN;
}

export function launchCall(
  lowering: Lowering,
  row: LaunchRow,
  dialect: Dialect,
  { args, at, call }: Invocation,
): Value {
  const arg = (position: number | undefined): Value | undefined =>
    position === undefined ? undefined : args[position]?.value;
  const config = arg(row.config);
  const configured =
    config && (fieldOf(lowering, config, LAUNCH_STREAM.fields) ?? itemsOf(lowering, config)[LAUNCH_STREAM.position]);
  const unreadable =
    config && paths(config).some(({ root }) => root.kind !== "local") ? member(lowering, config, "stream") : undefined;
  const given =
    row.rest === undefined ? itemsOf(lowering, arg(row.packed)) : args.slice(row.rest).map(({ value }) => value);
  const stream = streamOf(lowering, configured ?? unreadable ?? arg(row.stream));
  const record = (position: number | undefined): void => {
    const event = arg(position);
    if (event && event.kind !== "constant")
      lowering.emit({ kind: "record", dialect, event: lowering.plain(event), stream }, at, call);
  };
  record(row.events?.[0]);
  lowering.emit(
    {
      kind: "launch",
      dialect,
      kernel: lowering.plain(arg(row.kernel) ?? UNKNOWN),
      grid: arg(row.grid) ?? (config && fieldOf(lowering, config, ["gridDim"])),
      block: row.grid === undefined ? undefined : arg(row.grid + 1),
      stream,
      args: given.map((value) => lowering.plain(value)),
    },
    at,
    call,
  );
  record(row.events?.[1]);
  if (row.graph)
    for (const copied of lowering.captured) lowering.emit({ ...copied, stream, captured: false }, at, call);
  return lowering.temporary("result", "status", at);
}

/** A Thrust or CUB algorithm, or any unknown function that is given a device functor, launches that functor. */
export function algorithm(lowering: Lowering, callee: Name, { args, at, call }: Invocation): Value | undefined {
  if (NO_ALGORITHM.test(callee.name)) return undefined;
  const values = args.map(({ value }) => lowering.plain(value));
  const inner = [
    ...values,
    ...values.flatMap((value) => paths(value).flatMap(({ root }) => root.args ?? root.items ?? [])),
  ];
  const kernels = inner.flatMap((value): Value[] => {
    const targets = methodTargets(lowering, classesOf(lowering, value), "operator()", false);
    if (targets.length > 0) return [{ kind: "functions", key: value.key, targets, args: [] }];
    return value.kind === "closure" || value.kind === "functions" ? [value] : [];
  });
  const mentioned = values.flatMap(pathsIn);
  const policy = mentioned.find(({ root }) => root.kind === "result" && root.name === "on")?.root.args?.[0];
  const stream = policy ?? values.find(({ type }) => STREAM_TYPE.test(lowering.resolve(type)?.name ?? ""));
  const thrust = callee.scope.includes("thrust");
  if (mentioned.some(({ root }) => /thrust::(host|seq)$/.test(root.name))) return undefined;
  if (kernels.length === 0 && !callee.scope.some((part) => ALGORITHM_SCOPE.test(part))) return undefined;
  // Thrust waits for its algorithms unless the policy says otherwise; CUB never does.
  const blocking = thrust && !mentioned.some(({ root }) => root.name.includes("nosync"));
  lowering.emit(
    {
      kind: "launch",
      dialect: "cuda",
      kernel: kernels.length > 0 ? either(kernels) : constant(callee.name),
      args: values,
      stream: streamOf(lowering, stream),
      blocking,
    },
    at,
    call,
  );
  return lowering.temporary("result", callee.name, at, undefined, values);
}
