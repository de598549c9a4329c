/** Happens-before: follows one piece of enqueued work along a path, until the host has waited for it. */
import { POLICY_ON_STREAM } from "../apis/algorithms";
import { NEVER_WAITS, NOT_READY, STREAM_TYPE } from "../apis/gpu";
import { ARITHMETIC_TYPE, SOURCE_POSITION, WAITS_FOR_ALL, WAITS_FOR_OPERAND } from "../apis/host";
import { NONE } from "../lists";
import type { Program } from "../program/program";
import { mayBe, same, within } from "./alias";
import { areApart, deviceAt } from "./devices";
import type { Copy, Launch, OpaqueCall, Record, Wait } from "./effects";
import { is, type Flow, type Node, type NodeOf } from "./graph";
import { operandsOf } from "./operands";
import { isLegacy, Streams } from "./streams";
import { dependsOn, describe, hashOf, listItems, mentions, pathsIn, ZERO, type Value } from "./values";

export type Enqueued = Copy | Launch | Record;

interface Handle {
  readonly value: Value;
  /** A variable in it has changed since, as `i` does in `streams[i]`, so the same words now name another one. */
  readonly stale: boolean;
  /** It came behind the work while another GPU was selected. Each GPU has a default stream of its own. */
  readonly abroad?: boolean;
}

/** Work that may not have finished, as the streams and events that are known to come after it. */
export interface Pending {
  readonly streams: readonly Handle[];
  readonly events: readonly Handle[];
  /** It is a SYCL command, which CUDA calls do not order, and the other way round. */
  readonly sycl: boolean;
  /** The GPU that the work is on, where the flow selects one, and whether another has been selected since. */
  readonly device?: Handle & { readonly node: Node; readonly left: boolean };
  /** The result of a query that tells whether it has finished. */
  readonly polled?: Value;
  /** A host function runs after it, and may tell the host so in any way. */
  readonly announced?: boolean;
  /** Code outside the workspace was given one of these streams or events, and may have waited. */
  readonly unseen?: NodeOf<"call">;
}

/** Work that is not in the flow, and may still be running on a stream. */
export function pendingOn(stream: Value): Pending {
  return { streams: [{ value: stream, stale: false }], events: [], sycl: false };
}

export function isEnqueued(node: Node): node is Node<Enqueued> {
  const { kind } = node.effect;
  return kind === "copy" || kind === "launch" || kind === "record";
}

const hashes = new WeakMap<Value, number>();

/** The same in any order. A stream that is handed from object to object has a hundred long names. */
function keyOf(handles: readonly Handle[]): number {
  let sum = 0;
  for (const { value, stale, abroad } of handles) {
    let hash = hashes.get(value);
    if (hash === undefined) hashes.set(value, (hash = hashOf(value.key)));
    sum += hash * (1 + 2 * Number(stale) + 4 * Number(abroad ?? false));
  }
  return sum;
}

export function pendingKey({ streams, events, polled, device, announced, unseen }: Pending): string {
  const marks = `${device?.stale ? "'" : ""}${device?.left ? "!" : ""}${announced ? "+" : ""}${unseen ? "?" : ""}`;
  return `${keyOf(streams)}/${keyOf(events)}/${polled?.key ?? ""}${marks}`;
}

/**
 * Where an identity is unknown, it takes the answer that orders the work. So it does for the kind of a stream, unless
 * it is `wary`.
 */
export class Order {
  readonly streams: Streams;

  constructor(
    program: Program,
    private readonly flow: Flow,
    private readonly wary = false,
  ) {
    this.streams = new Streams(program, flow);
  }

  streamOf(node: Node<Enqueued>): Value {
    return this.streams.named(node.effect.stream, node);
  }

  /** The work that a node enqueues; `undefined` if the call itself waits for it. */
  start(node: Node<Enqueued>): Pending | undefined {
    const { effect } = node;
    if (effect.kind !== "record" && effect.blocking) return undefined;
    const event = effect.kind === "record" ? effect.event : effect.completion;
    const selected = deviceAt(this.flow, node);
    // After a loop over the GPUs it is not known which one is selected.
    const isKnown = selected?.inside.loops.every((loop) => node.inside.loops.includes(loop));
    return {
      device:
        selected && isKnown ? { node: selected, value: selected.effect.device, stale: false, left: false } : undefined,
      streams: [{ value: this.streamOf(node), stale: false }],
      events: event ? [{ value: event, stale: false }] : [],
      sycl: effect.dialect === "sycl",
    };
  }

  /** Whether the work that a node enqueues starts only after the pending work has ended. */
  precedes(pending: Pending, node: Node<Enqueued>): boolean {
    const { effect } = node;
    const stream = this.streamOf(node);
    if (effect.dialect !== "sycl") return this.covers(pending, stream, false);
    if (effect.after?.some((event) => this.captured(pending, event))) return true;
    const barrier = effect.kind === "record" && (effect.after ?? []).length === 0;
    return holds(pending.streams, stream) && (barrier || this.streams.isInOrder(stream) !== false);
  }

  /** Whether waiting for an event waits for the pending work. */
  captured(pending: Pending, event: Value): boolean {
    return pending.events.some(({ value }) => within(value, event) !== "no");
  }

  /** The pending work after one more node; `undefined` once the host has waited for it. */
  advance(pending: Pending, node: Node): Pending | undefined {
    const { effect } = node;
    if ("dialect" in effect && (effect.dialect === "sycl") !== pending.sycl) return pending;
    if (isEnqueued(node)) return this.enqueue(pending, node);
    if (effect.kind === "create" && holds(pending.events, effect.target))
      return { ...pending, events: without(pending.events, effect.target) };
    if (effect.kind === "wait") return this.wait(pending, effect, node);
    if (effect.kind === "set-device" && pending.device) {
      const { value, stale } = pending.device;
      const other =
        value.key === effect.device.key
          ? stale && node.inside.loops.length > 0 && node === pending.device.node
          : !stale && areApart(value, effect.device);
      return other === pending.device.left ? pending : { ...pending, device: { ...pending.device, left: other } };
    }
    if (
      effect.kind === "assign" &&
      pending.device &&
      !pending.device.stale &&
      dependsOn(pending.device.value, effect.target)
    ) {
      return this.advance({ ...pending, device: { ...pending.device, stale: true } }, node);
    }
    if (is(node, "call")) {
      if (node.effect.cut || this.mayWait(pending, node.effect)) return undefined;
      return pending.unseen || !isGivenHandle(pending, node.effect) ? pending : { ...pending, unseen: node };
    }
    if (effect.kind === "assume" && effect.subject.key === pending.polled?.key) {
      const ready = effect.relation === "==" ? effect.value !== NOT_READY : effect.value === NOT_READY;
      return ready ? undefined : pending;
    }
    if (is(node, "assume")) return this.assume(pending, node);
    if (effect.kind === "assign" && pending.polled && mentions(effect.value, pending.polled)) return undefined;
    if (effect.kind !== "assign" || node.inside.once) return pending;
    const { target, value, bound, inserts } = effect;
    const aged = (handles: readonly Handle[]): readonly Handle[] =>
      handles.some((handle) => !handle.stale && handle.value.key !== target.key && dependsOn(handle.value, target))
        ? handles.map((handle) =>
            handle.value.key !== target.key && dependsOn(handle.value, target) ? { ...handle, stale: true } : handle,
          )
        : handles;
    let [streams, events] = [aged(pending.streams), aged(pending.events)];
    const wrapsDefault = !bound && value.kind === "constant" && STREAM_TYPE.test(target.type?.type.name ?? "");
    if (wrapsDefault && holds(streams, this.streams.named(value, node))) streams = adding(streams, target);
    // A variable that is bound to a SYCL event is kept too, for tests of whether it is set.
    if ((!bound || pending.sycl) && value.kind !== "constant") {
      const items = listItems(value);
      if (!bound && holds(streams, value)) streams = adding(streams, target);
      if (items.some((item) => holds(events, item))) events = adding(events, target);
      else if (!inserts) events = without(events, target);
    }
    return streams === pending.streams && events === pending.events ? pending : { ...pending, streams, events };
  }

  /** An event that has captured the work is not null. Two streams that compare equal are one. */
  private assume(pending: Pending, node: NodeOf<"assume">): Pending | undefined {
    const { subject, relation, value } = node.effect;
    const isNull = relation === "==" && value === 0;
    if (isNull && pending.events.some((event) => !event.stale && event.value.key === subject.key)) return undefined;
    const compared = subject.kind === "computed" && subject.op === "==" && relation === "!=" ? subject.operands : NONE;
    const equal = isNull && STREAM_TYPE.test(subject.type?.type.name ?? "") ? [subject, ZERO] : compared;
    const names = equal.map((stream) => this.streams.named(stream, node));
    if (!names.some((stream) => pending.streams.some((held) => held.value.key === stream.key))) return pending;
    const streams = names.reduce((all, stream) => adding(all, stream), pending.streams);
    return streams === pending.streams ? pending : { ...pending, streams };
  }

  private enqueue(pending: Pending, node: Node<Enqueued>): Pending | undefined {
    const { effect } = node;
    const event = effect.kind === "record" ? effect.event : effect.completion;
    const stream = this.streamOf(node);
    // A record on a stream that may be the pending one counts, even if the words name a later element by now.
    const after =
      this.precedes(pending, node) ||
      (effect.dialect !== "sycl" && effect.kind === "record" && this.mayBeAmong(pending, stream, node));
    if (
      after &&
      effect.kind !== "record" &&
      effect.blocking &&
      !(effect.kind === "copy" && effect.direction === "on-device")
    )
      return undefined;
    if (after && effect.kind === "launch" && effect.onHost && !pending.announced)
      return { ...pending, announced: true };
    const known = holds(pending.streams, stream);
    const streams = after && !known ? adding(pending.streams, stream, pending.device?.left) : pending.streams;
    const events = !event ? pending.events : after ? adding(pending.events, event) : without(pending.events, event);
    return streams === pending.streams && events === pending.events ? pending : { ...pending, streams, events };
  }

  private wait(pending: Pending, { on, target, by, poll, incidental }: Wait, node: Node): Pending | undefined {
    if (!target) return pending.device?.left && !incidental ? pending : undefined;
    // Any `wait()` in SYCL code looks like an event's, that of a future too.
    if (on === "handle" && pending.announced) return undefined;
    const byEvent = on !== "stream" && this.captured(pending, target);
    const byStream =
      on === "stream"
        ? this.covers(pending, this.streams.named(target, node), true) || this.mayBeAmong(pending, target, node)
        : on === "handle" &&
          (holds(pending.streams, target) || (!isCompletion(target) && this.mayBeAmong(pending, target, node)));
    if (!byEvent && !byStream) return pending;
    // A loop that polls goes on until the work is done, unless it counts its tries.
    const loop = node.inside.loops.at(-1)?.stmt;
    if (poll && node.stmt?.kind !== "loop" && (!loop || (loop.kind === "loop" && loop.step && loop.test)))
      return { ...pending, polled: poll };
    if (!by) return undefined;
    const streams = [by, ...this.streams.heldIn(by)].reduce(
      (all, stream) => adding(all, this.streams.named(stream, node), pending.device?.left),
      pending.streams,
    );
    return streams === pending.streams ? pending : { ...pending, streams };
  }

  private mayBeAmong(pending: Pending, stream: Value, node: Node): boolean {
    const streams = stream.kind === "constant" ? onThisDevice(pending) : pending.streams;
    return holds(streams, stream) || streams.some(({ value }) => this.streams.mayBeOne(value, stream, node));
  }

  /** A function outside the workspace whose name says that it waits is believed. */
  private mayWait(pending: Pending, call: OpaqueCall): boolean {
    const { name, callee } = call;
    if (callee || !WAITS_FOR_OPERAND.test(name)) return false;
    const given = operandsOf(call);
    const vague = (value: Value): boolean =>
      value.kind === "constant" ||
      SOURCE_POSITION.test(describe(value)) ||
      ARITHMETIC_TYPE.test(value.type?.type.name ?? "") ||
      (value === call.receiver && value.kind === "path" && value.root.kind === "result");
    return (
      (WAITS_FOR_ALL.test(name) && given.every(vague)) ||
      pending.announced === true ||
      [...pending.streams, ...pending.events].some(({ value }) =>
        given.some((arg) => pathsIn(value).some((path) => within(path, arg) !== "no")),
      )
    );
  }

  /** Whether a stream comes after the pending work, itself or through the legacy default stream. */
  covers(pending: Pending, stream: Value, waits = false): boolean {
    const blocks = (other: Value): boolean => this.streams.isBlocking(other) ?? !this.wary;
    return (stream.kind === "constant" ? onThisDevice(pending) : pending.streams).some(({ value, stale }) => {
      if (mayBe(value, stream) && (waits || !stale || value.key !== stream.key)) return true;
      return isLegacy(stream) ? blocks(value) : !waits && isLegacy(value) && blocks(stream);
    });
  }
}

/** The pending streams that the selected GPU's default stream can be, or wait for. A stream keeps its own GPU. */
function onThisDevice({ streams, device }: Pending): readonly Handle[] {
  return streams.filter(({ value, abroad = false }) => value.kind !== "constant" || abroad === (device?.left ?? false));
}

function isGivenHandle({ streams, events, sycl }: Pending, call: OpaqueCall): boolean {
  if (NEVER_WAITS.test(call.name)) return false;
  // All the members of SYCL's queue and event that wait are known.
  // What the vendors' own functions wait for is in the tables.
  const isKnown =
    call.callee !== undefined || POLICY_ON_STREAM.test(call.name) || /^(cu|cuda|hip|nvtx)[A-Z]/.test(call.name);
  const given = isKnown ? [] : (sycl ? call.args : operandsOf(call)).filter(({ kind }) => kind !== "constant");
  return given.some((value) => holds(streams, value) || holds(events, value));
}

/** The event that a SYCL command returns, as opposed to its queue. */
function isCompletion({ type }: Value): boolean {
  return type?.type.name === "event";
}

function holds(handles: readonly Handle[], value: Value): boolean {
  return handles.some((handle) => mayBe(handle.value, value));
}

function adding(handles: readonly Handle[], value: Value, left = false): readonly Handle[] {
  const abroad = left && value.kind === "constant";
  const known = handles.some((handle) => !handle.stale && handle.value.key === value.key && !handle.abroad === !abroad);
  return known
    ? handles
    : [...handles, { value, stale: false, abroad }].filter((handle) => !handle.stale || handle.value.key !== value.key);
}

function without(handles: readonly Handle[], value: Value): readonly Handle[] {
  const kept = handles.filter((handle) => handle.stale || same(handle.value, value) !== "yes");
  return kept.length === handles.length ? handles : kept;
}
