/** Copies and launches of the CUDA and HIP APIs, as effects. */
import { DIRECTIONS, HOST_TO_HOST, LAUNCH_EVENT, LAUNCH_STREAM, PACKED_COPY, READ_DURING_CALL } from "../apis/gpu";
import type { CopyRow, Dialect, Direction, LaunchRow, MemoryKind } from "../apis/rows";
import type { Call } from "../facts/code";
import { flatMapped, NONE } from "../lists";
import { within } from "./alias";
import type { Argument } from "./declarations";
import type { Launch } from "./effects";
import { evaluate } from "./expressions";
import { enqueue, Graphs } from "./graphs";
import { stateOf } from "./library-state";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { numberOf } from "./operators";
import { partsOf } from "./parts";
import { element, member, read } from "./places";
import { either, indexesOf, listItems, options, paths, recast, UNKNOWN, ZERO, type Path, type Value } from "./values";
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

function itemsOf(lowering: Lowering, array: Value | undefined): readonly Value[] {
  const [path] = array ? paths(lowering.plain(array)) : [];
  if (!path || path.root.items) return path?.root.items ?? NONE;
  // An array may be filled element by element, and a container by insertion.
  const items: Value[] = [];
  for (const { effect } of path.root.kind === "local" ? lowering.graph.nodes : NONE) {
    if (effect.kind !== "assign" || within(effect.target, path) === "no") continue;
    const { target, value, inserts } = effect;
    const position = target.steps.length === path.steps.length + 1 ? numberOf(indexesOf(target).at(-1)) : undefined;
    if (inserts) items.push(...listItems(value));
    else if (position === items.length) items.push(value);
  }
  return items;
}

/** The buffers of a batch copy. The array that lists them is read before the call returns, so it is not one of them. */
function listedIn(lowering: Lowering, list: Value): readonly Value[] {
  if (list.kind === "address" && !list.target.offset) return [lowering.plain(list)];
  const items = itemsOf(lowering, list);
  return items.length > 0 ? items : [UNKNOWN];
}

/** Whether a position within a 2-D or 3-D buffer may be another than its corner. */
function isAside(position: Value | undefined): boolean {
  const parts =
    position?.kind === "path" ? position.root.args : position?.kind === "computed" ? position.operands : undefined;
  return position !== undefined && (parts ?? [position]).some((part) => numberOf(part) !== 0);
}

/** The direction that a `cudaMemcpyKind` names. */
function directionOf(kind: Value | undefined): Direction {
  return DIRECTIONS[numberOf(kind) ?? -1] ?? "unknown";
}

/** Whether the flow has allocated what a pointer points to as one of some kinds of memory. */
export function isAllocatedAs({ graph }: Lowering, pointer: Value, ...kinds: readonly MemoryKind[]): boolean {
  return graph.nodes.some(
    ({ effect }) =>
      effect.kind === "allocate" && kinds.includes(effect.memory) && within(memoryOf(pointer), effect.target) !== "no",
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
    if (!row.fill) direction = hostTarget ? "to-host" : hostSource ? "to-device" : directionOf(kind);
    const side = (names: readonly string[], positions: readonly string[], onHost: boolean): Value => {
      const whole = fieldOf(lowering, target, names) ?? UNKNOWN;
      const position = onHost ? undefined : positions.map((name) => fieldOf(lowering, target, [name])).find(isAside);
      return position ? element(lowering, whole, position, true) : whole;
    };
    [target, source] = [
      hostTarget ?? side(PACKED_COPY.target, PACKED_COPY.targetPosition, direction !== "to-device"),
      hostSource ?? side(PACKED_COPY.source, PACKED_COPY.sourcePosition, direction !== "to-host"),
    ];
  }
  // The forms without `Async` return at once only if all their memory is the device's own.
  const reachesHost =
    direction === "on-device" &&
    (row.blocking === true || row.blocksOnHostMemory === true) &&
    (row.fill ? [target] : [target, source]).some((pointer) => isAllocatedAs(lowering, pointer, "pinned", "managed"));
  if (reachesHost) direction = "unknown";
  // CUDA finishes a copy between host buffers within the call, in the `Async` form too. HIP enqueues pinned ones.
  const stream = streamOf(lowering, arg(row.stream));
  const hostToHost =
    numberOf(kind) === HOST_TO_HOST ||
    (direction === "unknown" &&
      row.attributes === undefined &&
      [target, source].every((pointer) => isAllocatedAs(lowering, pointer, "pinned", "heap")));
  const withinHost = dialect === "cuda" && hostToHost && !stateOf(lowering, Graphs).defers(stream);
  const attributes = arg(row.attributes);
  const order = attributes && (fieldOf(lowering, attributes, ["srcAccessOrder"]) ?? itemsOf(lowering, attributes)[0]);
  const [targets, sources] = attributes
    ? [listedIn(lowering, target), listedIn(lowering, source)]
    : [[target], [source]];
  const status = lowering.temporary("result", "status", at);
  const symbolOffset = row.symbolOffset === undefined ? undefined : (arg(row.symbolOffset) ?? ZERO);
  const shared = {
    dialect,
    symbolOffset,
    direction,
    status,
    stream,
    bytes: arg(row.bytes),
    blocking: row.blocking === true || reachesHost || withinHost,
  };
  targets.forEach((to, index) => {
    const from = sources[index] ?? UNKNOWN;
    const staged = attributes && (order === undefined || numberOf(order) === READ_DURING_CALL);
    enqueue(
      lowering,
      {
        kind: "copy",
        ...shared,
        staged,
        unstaged: attributes && !staged && numberOf(order) !== undefined,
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

/** The part of a launch that says what runs, and on what. */
function running(
  lowering: Lowering,
  callee: Value,
  given: readonly Value[],
): Pick<Launch, "kind" | "kernel" | "args" | "parts" | "prototype"> {
  const kernel = lowering.plain(callee);
  // `&array[i]` is a pointer into the array, and not what that element holds.
  const args = given.map((value) =>
    value.kind === "address" && value.target.offset ? value.target : lowering.plain(value),
  );
  const undefinedName =
    kernel.kind === "path" && kernel.root.kind === "global" && !kernel.root.fact ? kernel.root.name : undefined;
  const prototype =
    undefinedName === undefined
      ? undefined
      : lowering.program.names.declaration(undefinedName.replace(/.*::/, ""), lowering.context.file);
  return { kind: "launch", kernel, args, parts: partsOf(lowering, args), prototype };
}

/** `kernel<<<grid, block, bytes, stream>>>(args)` */
export function launch(lowering: Lowering, call: Call, args: readonly Argument[]): Value {
  const kernel = evaluate(lowering, call.callee);
  const [grid, block, sharedBytes, written] = (call.launch ?? []).map((expr) => evaluate(lowering, expr));
  const dialect = /\.hip$/i.test(call.at.file) ? "hip" : "cuda";
  const stream = streamOf(lowering, written && unwrapped(lowering, written, call.at));
  const given = args.map(({ value }) => unwrapped(lowering, value, call.at));
  enqueue(lowering, { ...running(lowering, kernel, given), dialect, grid, block, sharedBytes, stream }, call.at, call);
  return UNKNOWN;
}

/** The events that the attributes of a launch configuration have been given. */
function eventsIn(lowering: Lowering, config: Value): Value[] {
  const [attributes] = paths(fieldOf(lowering, config, ["attrs"]) ?? UNKNOWN);
  const holdsEvent = ({ root, steps }: Path): boolean =>
    root.key === attributes?.root.key && steps.some((step) => step.kind === "field" && LAUNCH_EVENT.test(step.name));
  return flatMapped(attributes ? lowering.graph.nodes : NONE, ({ effect }) =>
    effect.kind === "assign" && holdsEvent(effect.target) ? [effect.value] : NONE,
  );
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
  const named = arg(row.kernel) ?? UNKNOWN;
  const kernel = row.node ? (fieldOf(lowering, named, ["func"]) ?? UNKNOWN) : named;
  const packed = row.node ? fieldOf(lowering, named, ["kernelParams"]) : arg(row.packed);
  const given = row.rest === undefined ? itemsOf(lowering, packed) : args.slice(row.rest).map(({ value }) => value);
  const stream = streamOf(lowering, configured ?? unreadable ?? arg(row.stream));
  const record = (event: Value | undefined): void => {
    if (event && event.kind !== "constant")
      enqueue(lowering, { kind: "record", dialect, event: lowering.plain(event), stream }, at, call);
  };
  const shape = {
    grid: arg(row.grid) ?? (config && fieldOf(lowering, config, ["gridDim"])),
    block: row.grid === undefined ? undefined : arg(row.grid + 1),
    sharedBytes:
      row.stream === undefined || row.graph
        ? config && fieldOf(lowering, config, ["dynamicSmemBytes", "sharedMemBytes"])
        : arg(row.stream - 1),
  };
  record(arg(row.events?.[0]));
  enqueue(lowering, { ...running(lowering, kernel, given), dialect, ...shape, stream }, at, call);
  record(arg(row.events?.[1]));
  if (config) eventsIn(lowering, config).forEach(record);
  if (row.graph) stateOf(lowering, Graphs).launch(lowering.plain(kernel), stream, at, call);
  return lowering.temporary("result", "status", at);
}
