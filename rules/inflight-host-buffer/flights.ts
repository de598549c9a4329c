/** Follows each asynchronous copy until the host has waited for it, and finds what touches its buffers before that. */
import { within } from "../../analysis/flow/alias";
import { is, type Flow, type Node } from "../../analysis/flow/graph";
import { Order, pendingKey, type Pending } from "../../analysis/flow/order";
import { search, searchFrom, type Question } from "../../analysis/flow/search";
import { dependsOn, indexesOf, paths, type Path } from "../../analysis/flow/values";
import type { Span } from "../../analysis/facts/span";
import type { Program } from "../../analysis/program/program";
import { endsNextCall, persists } from "./next-call";
import { passesPointer, periodOf, type Buffer } from "./overlap";
import { touchOf, type Touch } from "./touches";

export interface Tracked extends Buffer {
  /** Where it was pinned, for CUDA and HIP. */
  readonly pinned?: Span;
  /** Only some of the objects that it may belong to are pinned. It is costly to find out. */
  readonly mixed?: () => boolean;
  /** It is known to be host memory. */
  readonly onHost: boolean;
  /** Only `cudaFreeHost` can free it, which waits: an owner that ends its life does no harm. */
  readonly freeWaits?: boolean;
}

export interface Hazard {
  readonly flow: Flow;
  readonly buffer: Tracked;
  readonly node: Node;
  readonly touch: Touch;
  /** The streams and events that come after the copy, on each path to the touch. */
  readonly pending: readonly Pending[];
  /** The touch belongs to the next call of the function. */
  readonly nextCall: boolean;
}

interface State {
  readonly pending: Pending;
  readonly age: number;
}

/** The largest ring of buffers that is followed all the way round. */
const LONGEST_RING = 4;

interface Flight {
  readonly hazards: readonly Hazard[];
  /** The copy may still be running when the function returns. */
  readonly outlives: boolean;
}

/** `careful` is the same flow, in which hazards are confirmed. */
export function follow(program: Program, flow: Flow, careful: Flow, buffer: Tracked, repeats: () => boolean): Flight {
  const first = explore(program, flow, buffer, repeats);
  if (first.hazards.length === 0) return first;
  const confirmed = new Set(explore(program, careful, buffer, repeats).hazards.map(({ node }) => node));
  return { hazards: first.hazards.filter(({ node }) => confirmed.has(node)), outlives: first.outlives };
}

function explore(program: Program, flow: Flow, buffer: Tracked, repeats: () => boolean): Flight {
  const order = new Order(program, flow);
  const pending = order.start(buffer.copy);
  const hazards = new Map<Node, Hazard>();
  const leaving = new Map<string, State>();
  const period = paths(buffer.value).map(periodOf)[0] ?? 1;
  const oldest = period <= LONGEST_RING ? period : 1;
  const question = (start: State, nextCall: boolean): Question<State> => ({
    start,
    key: (state) => `${pendingKey(state.pending)} ${state.age}`,
    step(state, node) {
      // A thread that is started to wait for the copy is taken to be joined in time.
      const waiter = is(node, "wait") && (node.inside.thread?.id ?? 0) > buffer.copy.id;
      if (node.inside.thread !== buffer.copy.inside.thread && !waiter) return [state];
      if (nextCall && endsNextCall(flow, node, buffer.copy)) return [];
      const touch = touchOf(program, buffer, state.age, node, buffer.onHost);
      if (buffer.freeWaits && is(node, "release") && node.effect.how !== "free" && touch) return [];
      if (touch) {
        const known = hazards.get(node);
        if (!known || known.nextCall === nextCall)
          hazards.set(node, {
            flow,
            buffer,
            node,
            touch,
            nextCall,
            pending: [...(known?.pending ?? []), state.pending],
          });
        if (touch !== "unknown") return [];
      }
      if (node === flow.exit && !nextCall) leaving.set(pendingKey(state.pending), state);
      if (replaces(buffer, node)) return [];
      const moved = is(node, "assign") && paths(buffer.value).some((path) => movesOn(path, node.effect.target));
      const age = moved ? Math.min(state.age + 1, oldest) : state.age;
      const next = order.advance(state.pending, node);
      return !next ? [] : [next === state.pending && age === state.age ? state : { pending: next, age }];
    },
  });
  if (pending) searchFrom(flow, program.memory, buffer.copy, question({ pending, age: 0 }, false));
  if (leaving.size > 0 && persists(buffer) && repeats())
    for (const state of leaving.values()) search(flow, program.memory, question(state, true));
  return { hazards: [...hazards.values()], outlives: leaving.size > 0 };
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
