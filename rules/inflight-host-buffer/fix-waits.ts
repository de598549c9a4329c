/** The narrowest statement that makes the host wait for a copy, in the names that a spot has. */
import type { Type } from "../../analysis/facts/code";
import { walk } from "../../analysis/facts/walk";
import { same } from "../../analysis/flow/alias";
import { chainOf, guardsOf, is, nodesOf, type Flow, type Node, type Site } from "../../analysis/flow/graph";
import { isEnqueued } from "../../analysis/flow/order";
import { isIn, storeOf, Stores } from "../../analysis/flow/stores";
import { paths, pathsIn, truncated, type Path, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { eventOperand, gpuCall, streamOperand, submission } from "../fixing/calls";
import { canName, memberOf, spell, type Operand } from "../fixing/operands";
import { pointOf, type Spot } from "../fixing/spots";
import { obstacleToWait, Scene, type Awaited, type HostTouch as Hazard } from "../../analysis/queries";

export interface Waiting {
  readonly statement: string;
  /** What is waited for, or the function that waits. */
  readonly name: string;
  readonly onEvent: boolean;
  /** The key of the copy's stream. */
  readonly stream: string;
}

/** Waits for an event that comes after the copy on every path, else for the stream, else through a wrapper. */
export function waitFor(program: Program, hazard: Hazard, spot: Spot): Waiting | undefined {
  const { buffer, pending, nextCall } = hazard;
  const { dialect, stream } = buffer.work.effect;
  const usable = (value: Value): boolean => !nextCall || lastsBetweenCalls(value);
  const covering = (pending[0]?.events ?? [])
    .map(({ value }) => value)
    .filter((event) =>
      pending.every(({ events }) =>
        events.some(({ value, stale }) => value.key === event.key && (!stale || sharesSlot(event, buffer.value))),
      ),
    )
    .filter((event) => usable(event) && isSafe(program, hazard, spot, { event }));
  for (const operand of covering.flatMap((event) => namesOf(program, hazard, event))) {
    const event = spell(program, { ...operand, rotates: sharesSlot(operand.value, buffer.value) }, spot);
    const statement = event && gpuCall(program, spot, dialect, { does: "wait-event", event });
    if (statement) return { statement, name: event, onEvent: true, stream: stream.key };
  }
  const direct = usable(stream) ? waitForStream(program, hazard, spot) : undefined;
  const handles = [...covering, ...(isSafe(program, hazard, spot, { stream }) ? [stream] : [])]
    .filter(usable)
    .flatMap(paths);
  return direct ?? handles.map((handle) => throughWrapper(program, hazard, handle, spot)).find(Boolean);
}

function isSafe(program: Program, { flow, buffer }: Hazard, spot: Spot, awaited: Awaited): boolean {
  return obstacleToWait(new Scene(program, flow), pointOf(spot), buffer.work, awaited) === undefined;
}

export function waitForStream(program: Program, hazard: Hazard, spot: Spot): Waiting | undefined {
  const { buffer } = hazard;
  const { dialect } = buffer.work.effect;
  if (!isSafe(program, hazard, spot, { stream: buffer.work.effect.stream })) return undefined;
  const operand = streamOperand(program, buffer.work);
  const rotates = sharesSlot(operand.value, buffer.value);
  // Only the expression tells whether a SYCL queue is held by pointer.
  const stream = spell(program, { ...operand, rotates, asWritten: dialect === "sycl" }, spot);
  const statement = stream && gpuCall(program, spot, dialect, { does: "wait-stream", stream, arrow: operand.arrow });
  return statement ? { statement, name: stream, onEvent: false, stream: operand.value.key } : undefined;
}

/** Whether one index picks both, as in `streams[i % 2]` and `buffers[i % 2]`. */
function sharesSlot(handle: Value, buffer: Value): boolean {
  const indexes = (value: Value): string[] =>
    paths(value).flatMap(({ steps }) => steps.flatMap((step) => (step.kind === "index" ? [step.index.key] : [])));
  return indexes(handle).length > 0 && indexes(handle).every((key) => indexes(buffer).includes(key));
}

/** The next call may be given another stream, so only a kept one is known to be the previous copy's. */
function lastsBetweenCalls(value: Value): boolean {
  return pathsIn(value).every(({ root, steps }) =>
    root.kind === "param" ? steps.length > 0 : /^(this|global|static)$/.test(root.kind),
  );
}

/** The ways in which the code names an event: where it records it, stores it, or declares it. */
function namesOf(program: Program, { flow, buffer }: Hazard, event: Value): Operand[] {
  return flow.nodes.flatMap((node): Operand[] => {
    if (buffer.work.effect.dialect !== "sycl")
      return is(node, "record") && node.effect.event.key === event.key
        ? [eventOperand(program, node) ?? []].flat()
        : [];
    if (is(node, "assign") && !node.effect.inserts && same(node.effect.target, event) === "yes") {
      const type = node.effect.target.type && program.types.resolve(node.effect.target.type);
      return type?.name === "event" && !type.indirect ? [{ site: node, value: node.effect.target }] : [];
    }
    return isEnqueued(node) && node.effect.completion?.key === event.key ? variableFor(node, event) : [];
  });
}

/** The variable that a SYCL command's event is put in, as in `auto sent = queue.memcpy(…)`. */
function variableFor(node: Node, value: Value): Operand[] {
  const site = submission(node);
  const found: Operand[] = [];
  walk(site.stmt, (code) => {
    if (code.kind === "assign" && code.op === "=" && code.value === site.call)
      found.push({ site, value, expr: code.target });
    for (const { name, init, nameAt } of code.kind === "declare" ? code.variables : [])
      if (init === site.call)
        found.push({ site, value, expr: { kind: "name", name, scope: [], args: [], scopeArgs: [], at: nameAt } });
  });
  return found;
}

/** Calls a function that does nothing but wait for a handle which is hidden in an object. */
function throughWrapper(program: Program, { buffer }: Hazard, handle: Path, spot: Spot): Waiting | undefined {
  const store = storeOf(handle);
  const stream = buffer.work.effect.stream.key;
  for (const flow of store ? program.shared(Stores).flowsUsing(store, program.reach.gpu) : []) {
    const waited = nodesOf(flow, "wait")
      .filter((node) => !node.effect.by && !node.effect.poll && !isFlagged(node))
      .flatMap(({ effect }) => (effect.target && store && isIn(store, effect.target) ? paths(effect.target) : []))
      .find(({ root, steps }) => root.kind !== "local" && steps.every(({ kind }) => kind === "field"));
    const { fn } = flow;
    if (!waited || !onlyWaits(flow) || fn.params.length !== Number(waited.root.kind === "param")) continue;
    const owner = program.types.ownerOf(fn);
    const declarations = owner?.methods.filter(({ name }) => name === fn.name) ?? [fn, ...program.names.prototypes(fn)];
    const inScope = owner !== undefined || fn.scope.every((part, index) => spot.frame.fn.scope[index] === part);
    if (!inScope || !declarations.some((fact) => canName(program, fact, spot))) continue;
    const call = (text: string): Waiting => ({
      statement: `${text};`,
      name: text,
      onEvent: handle.key !== stream,
      stream,
    });
    if (waited.root.kind === "global" && !owner) return call(`${fn.name}()`);
    const length = handle.steps.length - waited.steps.length;
    const { object, type } = length < 0 ? {} : objectAt(program, buffer.work, truncated(handle, length), spot);
    if (!object) continue;
    if (object === "this" && waited.root.kind === "this") return call(`${fn.name}()`);
    if (!type || type.constant || type.pointers > 1 || type.array) continue;
    if (waited.root.kind === "this" && (type.name === owner?.name || type.name.endsWith("_ptr")))
      return call(`${memberOf(object, type.pointers > 0 || type.name.endsWith("_ptr"), fn.name)}()`);
    const wanted = fn.params[0]?.type;
    const sign = wanted && ["*", "", "&"][wanted.pointers - type.pointers + 1];
    if (!owner && wanted?.name === type.name && sign !== undefined) return call(`${fn.name}(${sign}${object})`);
  }
  return undefined;
}

/** Names an object as the calls that lead to the copy pass it, or else by its fields. */
function objectAt(program: Program, copy: Site, value: Path, spot: Spot): { object?: string; type?: Type } {
  for (const { frame } of chainOf(copy).toReversed()) {
    const position = frame.lambda ? -1 : frame.args.findIndex(({ key }) => key === value.key);
    const [expr, type] = [frame.caller?.call?.args[position], frame.fn.params[position]?.type];
    const object = frame.caller && expr && spell(program, { site: frame.caller, value, expr, asWritten: true }, spot);
    if (object) return { object, type };
  }
  const last = value.steps.at(-1);
  const type = last ? (last.kind === "field" ? last.fact?.type : undefined) : value.root.variable?.type;
  return { object: spell(program, { site: copy, value }, spot), type };
}

/** Whether a wait depends on the object's state, rather than only on there being an object. */
function isFlagged(wait: Node): boolean {
  return guardsOf(wait).some(({ test }) => pathsIn(test.subject).some(({ steps }) => steps.length > 0));
}

function onlyWaits(flow: Flow): boolean {
  return (
    !flow.fn.name.startsWith("~") &&
    flow.nodes.every(({ effect }) =>
      effect.kind === "assign"
        ? effect.target.root.kind === "local"
        : effect.kind === "call"
          ? !effect.callee && !effect.receiver && /print|log|what/i.test(effect.name)
          : /^(wait|assume|pass|lock|unlock)$/.test(effect.kind),
    )
  );
}
