/** Follows a copy or a launch until the host has waited for it, and finds what touches a buffer of it before that. */
import { within } from "../../flow/alias";
import { contradicts, opposite } from "../../flow/branches";
import { chainOf, guardsOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { isFailure } from "../../flow/operands";
import { numberOf } from "../../flow/operators";
import { pendingKey, type Pending } from "../../flow/order";
import { allocationOf, dependsOn, indexesOf, paths, pathsIn, type Path, type Value } from "../../flow/values";
import { LARGE_SCENE_NODES, MAX_RING } from "../../limits";
import { pendingAfter } from "../conflicts";
import { fromEntry, whileRunning, type Watch } from "../ordered";
import type { Scene } from "../scene";
import type { Buffer } from "./buffers";
import { endsNextCall, persists } from "./next-call";
import { passesPointer, ringOf } from "./overlap";
import { touchOf, type Touch } from "./touches";

/** A touch that a path reaches while the work may still be running. */
export interface Arrival {
  readonly flow: Flow;
  readonly buffer: Buffer;
  readonly node: Node;
  readonly touch: Touch;
  /** The streams and events that come after the work, on each path to the touch. */
  readonly pending: readonly Pending[];
  /** The touch belongs to the next call of the function. */
  readonly nextCall: boolean;
  /** Every path to it goes round a loop after a call has failed. */
  readonly retries: boolean;
}

export interface Flight {
  readonly arrivals: readonly Arrival[];
  /** The waits for the work that other paths pass, and those that do not cover it. */
  readonly skipped: ReadonlySet<Node>;
  readonly passed: ReadonlySet<Node>;
  /** The work may still be running when the function returns. */
  readonly outlives: boolean;
}

interface State {
  /** How often a variable in the buffer's index has changed. */
  readonly age: number;
  /** A call has failed, after which nobody calls the function again, and a loop seldom goes on. */
  readonly error: "none" | "failed" | "retried";
}

export function follow(scene: Scene, buffer: Buffer): Flight {
  const { nodes } = scene.flow;
  const isTouch = (node: Node): boolean =>
    (touchOf(scene, buffer, 0, node) ?? touchOf(scene, buffer, 1, node)) !== undefined;
  if (nodes.length > LARGE_SCENE_NODES && !nodes.some(isTouch))
    return { arrivals: [], skipped: new Set(), passed: new Set(), outlives: true };
  const first = explore(scene, buffer);
  if (first.arrivals.length === 0) return first;
  const confirmed = explore(scene.careful, buffer, first.arrivals).arrivals;
  return { ...first, arrivals: first.arrivals.filter(({ node }) => confirmed.some((other) => other.node === node)) };
}

/** Whether a step starts the path on which a GPU call has failed, or returns an error code. */
export function fails(node: Node): boolean {
  const { effect, stmt, guard } = node;
  return (
    isFailure(node) ||
    (stmt?.kind === "return" && guard !== undefined && effect.kind === "assign" && (numberOf(effect.value) ?? 0) < 0)
  );
}

/** With `wanted`, it ends as soon as it has come to those touches. */
function explore(scene: Scene, buffer: Buffer, wanted?: readonly Arrival[]): Flight {
  const { program, flow } = scene;
  const { work } = buffer;
  const arrivals = new Map<Node, Arrival>();
  const [skipped, passed] = [new Set<Node>(), new Set<Node>()];
  const leaving = new Map<string, readonly [Pending, State]>();
  let outlives = false;
  const period = paths(buffer.value).map((held) => ringOf(flow, work, held))[0] ?? 1;
  const oldest = period <= MAX_RING ? period : 1;
  // A path stays in the builds that pin the memory, unless the work belongs to another.
  const builds = (buffer.shared?.builds ?? []).filter((guard) => !guardsOf(work).some((own) => opposite(guard, own)));
  const watch = (start: State, nextCall: boolean): Watch<State> => ({
    start,
    key: ({ age, error }) => `${age} ${error}`,
    failures: true,
    shares: (node) => comesAfter(flow, work, node),
    orders: (node) => skipped.add(node),
    step(state, node, pending) {
      if (wanted?.every((arrival) => arrivals.has(arrival.node))) return undefined;
      if ((nextCall && endsNextCall(program, flow, node, work)) || mayEnd(buffer, node)) return undefined;
      if (contradicts(node, builds)) return undefined;
      const touch = touchOf(scene, buffer, state.age, node);
      if (touch === "safe") return undefined;
      if (touch) {
        const known = arrivals.get(node);
        if (!known || known.nextCall === nextCall)
          arrivals.set(node, {
            flow,
            buffer,
            node,
            touch,
            nextCall,
            retries: state.error === "retried" && known?.retries !== false,
            pending: [...(known?.pending ?? []), pending],
          });
        if (touch !== "unknown") return undefined;
      }
      if (is(node, "wait") && !node.effect.by) passed.add(node);
      if (node === flow.exit && !nextCall) {
        outlives = true;
        if (state.error === "none") leaving.set(pendingKey(pending), [pending, state]);
      }
      if (replaces(buffer, node) && !keepsPointer(flow, buffer, node)) return undefined;
      if (!nextCall && state.error === "none" && fails(node)) return { ...state, error: "failed" };
      if (state.error === "failed" && work.inside.loops.includes(node)) return { ...state, error: "retried" };
      const moved = is(node, "assign") && paths(buffer.value).some((path) => movesOn(path, node.effect.target));
      return moved && state.age < oldest ? { ...state, age: state.age + 1 } : state;
    },
  });
  const start = pendingAfter(scene, work);
  if (start) whileRunning(scene, work, watch({ age: 0, error: "none" }, false), start);
  if (
    (wanted?.some(({ nextCall }) => nextCall) ?? true) &&
    leaving.size > 0 &&
    persists(buffer) &&
    program.entries.entry(flow.fn)
  )
    for (const [pending, state] of leaving.values()) fromEntry(scene, pending, watch(state, true));
  return { arrivals: [...arrivals.values()], skipped, passed, outlives };
}

/** Whether a step of another thread comes after the work's call: that thread was started later, or has joined this one. */
function comesAfter(flow: Flow, work: Node, node: Node): boolean {
  const { thread } = work.inside;
  if ((node.inside.thread?.id ?? 0) > work.id) return true;
  return (
    thread !== undefined &&
    nodesOf(flow, "join").some(({ id, effect }) => id < node.id && effect.threads?.includes(thread))
  );
}

/** A loop that reads the kernel's flag waits for it, unless it launches it. So may any wait, for work on a stream that is not known. */
function mayEnd({ work, flags = [] }: Buffer, { effect, stmt }: Node): boolean {
  if (effect.kind === "wait") return work.effect.streamUnknown === true && !effect.by;
  const polled = effect.kind === "read" || effect.kind === "atomic" ? effect.target : undefined;
  if (!polled || work.effect.kind !== "launch") return false;
  return (
    flags.some((flag) => within(polled, flag) !== "no") ||
    (stmt?.kind === "loop" &&
      !stmt.step &&
      !stmt.each &&
      !work.inside.loops.some((head) => head.stmt === stmt) &&
      paths(polled)
        .flatMap(indexesOf)
        .every(({ kind }) => kind === "constant"))
  );
}

/** Whether a change of a variable selects another slice. A pointer that is advanced in a loop is its own index. */
function movesOn(buffer: Path, variable: Path): boolean {
  const { kind, args = [] } = buffer.root;
  // What a call gives, as `find` does, is an element that its arguments pick.
  if (kind === "result" && args.some((arg) => dependsOn(arg, variable))) return true;
  return indexesOf(buffer).some((index) =>
    buffer.root.key === variable.key ? index.key === variable.key : dependsOn(index, variable),
  );
}

/** Whether what is assigned is built around the buffer's own pointer, as in `view = View{view.data, size}`. */
function keepsPointer(flow: Flow, { value }: Buffer, { effect, stmt, frame }: Node): boolean {
  if (effect.kind !== "assign" || effect.target.key === value.key) return false;
  const isIt = ({ key }: Value): boolean => allocationOf(value).some((whole) => whole.key === key);
  const isPart = (other: NodeOf<"assign">): boolean =>
    chainOf(other).some((site) => site.stmt === stmt && site.frame === frame) &&
    within(other.effect.target, effect.value) === "yes" &&
    isIt(other.effect.value);
  return pathsIn(effect.value).some(isIt) || nodesOf(flow, "assign").some(isPart);
}

/** Whether the buffer's name comes to stand for other memory. */
function replaces({ value }: Buffer, { effect, inside }: Node): boolean {
  if (effect.kind !== "assign" && effect.kind !== "allocate") return false;
  const { target } = effect;
  // On the next turn of a loop, a variable that was swapped or replaced names the other object.
  const swapped =
    effect.kind === "assign" &&
    effect.bound &&
    inside.loops.length > 0 &&
    effect.value.kind === "path" &&
    !effect.value.offset;
  if (
    swapped &&
    target.key !== effect.value.key &&
    paths(value).some(({ root, steps }) => root.key === target.key && steps[0]?.kind === "field")
  )
    return true;
  const holdsPointer =
    target.type?.type.pointers !== 0 ||
    (target.kind === "path" && paths(value).some((path) => passesPointer(path, target.steps.length)));
  const pointer =
    effect.kind === "allocate" || (!effect.inserts && holdsPointer && !(effect.bound && target.key !== value.key));
  return (
    pointer &&
    paths(value).length === 1 &&
    within(value, target) === "yes" &&
    (effect.kind === "allocate" || paths(target)[0]?.steps.at(-1)?.kind !== "index" || target.key === value.key)
  );
}
