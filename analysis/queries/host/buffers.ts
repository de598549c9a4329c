/** The buffers that enqueued work still uses when its call has returned, and that the host can reach. */
import { spanKey } from "../../facts/span";
import { within } from "../../flow/alias";
import { areAlternatives } from "../../flow/branches";
import { is, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { footprint } from "../../flow/kernels";
import { operandsOf } from "../../flow/operands";
import { lastField, paths, type Path, type Value } from "../../flow/values";
import { LARGE_SCENE_NODES, MAX_LAUNCHER_DEPTH, MAX_WAYS_TO_WORK } from "../../limits";
import { workIn } from "../accesses";
import type { Scene } from "../scene";
import { liesIn, SharedMemory, type Shared } from "./memory";
import { passesPointer } from "./overlap";

export interface Buffer {
  readonly work: NodeOf<"copy"> | NodeOf<"launch">;
  readonly value: Value;
  readonly role: "source" | "destination";
  /**
   * "host" is used in place. "pageable" is the target of a copy that in practice blocks. "either" is given to a SYCL
   * copy and may be the device's. "device" is reached by MPI alone.
   */
  readonly kind: "host" | "pageable" | "either" | "device";
  readonly shared?: Shared;
  /** What the kernel does with it is not known. */
  readonly guessed?: boolean;
  /** The only elements that the kernel touches, if it names each by a number. */
  readonly elements?: readonly number[];
  /** The flags through which the kernel can tell the host that it is done. */
  readonly flags?: readonly Value[];
}

export function buffersIn(scene: Scene): Buffer[] {
  // A dispatcher reaches one copy by many ways, and a few of them show what it does with the buffers.
  const counts = new Map<string, number>();
  return workIn(scene).flatMap((work) => {
    const ways = (counts.get(spanKey(work.at)) ?? 0) + 1;
    counts.set(spanKey(work.at), ways);
    if (work.effect.captured || (work.frame.depth > 1 && ways > MAX_WAYS_TO_WORK)) return [];
    return is(work, "copy") ? ofCopy(scene, work) : is(work, "launch") ? ofLaunch(scene, work) : [];
  });
}

function ofCopy(scene: Scene, work: NodeOf<"copy">): Buffer[] {
  const { source, target, staged, blocking, direction } = work.effect;
  if (blocking && direction !== "on-device") return [];
  const sides = [...(source && !staged ? [[source, "source"] as const] : []), [target, "destination"] as const];
  return sides.flatMap(([value, role]): Buffer | [] => {
    if (paths(value).length === 0) return [];
    const onHost = direction === "unknown" || direction === (role === "source" ? "to-device" : "to-host");
    const found =
      blocking || holdsDeviceMemory(scene, work, value)
        ? undefined
        : scene.program.shared(SharedMemory).of(scene.flow, value);
    const shared = onHost || !source || found?.memory === "managed" ? found : undefined;
    const kind = shared ? "host" : onHost ? plainKind(scene, work, value, role) : undefined;
    if (kind) return { work, value, role, kind, shared };
    const mayBeOnDevice = !onHost || (direction === "unknown" && !isOnHeap(scene, value));
    return mayBeOnDevice && isSent(scene, value) ? { work, value, role, kind: "device" } : [];
  });
}

function isOnHeap({ flow }: Scene, value: Value): boolean {
  return nodesOf(flow, "allocate").some(({ effect }) => effect.memory === "heap" && effect.target.key === value.key);
}

/** One variable may be given several allocations in turn. It holds the last, or any if they are alternatives. */
function holdsDeviceMemory({ flow }: Scene, work: Node, value: Value): boolean {
  const [last, ...earlier] = nodesOf(flow, "allocate")
    .filter(({ id, effect }) => id < work.id && liesIn(value, effect.target))
    .reverse();
  if (!last) return false;
  const held = [last, ...earlier.filter((other) => areAlternatives(other, last))];
  const isDevice = ({ effect }: NodeOf<"allocate">): boolean => effect.memory === "device";
  // A fill names no direction, and is mostly meant for the device's memory.
  return is(work, "copy") && !work.effect.source ? held.some(isDevice) : held.every(isDevice);
}

/** What memory that is neither pinned nor managed is to a copy. */
function plainKind(
  { flow }: Scene,
  { effect, frame }: NodeOf<"copy">,
  value: Value,
  role: Buffer["role"],
): Buffer["kind"] | undefined {
  const allocations = nodesOf(flow, "allocate").filter((node) => within(value, node.effect.target) !== "no");
  const kinds = allocations.map((node) => node.effect.memory);
  if (kinds.length > 0 && kinds.every((kind) => kind === "device")) return undefined;
  const held = paths(value);
  const automatic = held.every(({ root }) => root.kind === "local" && root.variable?.type.pointers === 0);
  if (effect.dialect === "sycl" || (effect.unstaged && role === "source")) {
    const onStack = automatic && !held.some((path) => passesPointer(path, 0));
    const allocated = (path: Path): boolean => allocations.some((node) => liesIn(path, node.effect.target));
    return onStack || (!kinds.includes("device") && held.every(allocated)) ? "host" : "either";
  }
  // The runtime stages a pageable source before it returns, and in practice waits for a pageable destination.
  const pageable = frame.depth === 0 && effect.direction === "to-host" && (automatic || kinds.includes("heap"));
  return pageable ? "pageable" : undefined;
}

function ofLaunch(scene: Scene, work: NodeOf<"launch">): Buffer[] {
  const { program, flow } = scene;
  const { effect } = work;
  const memory = program.shared(SharedMemory);
  if (effect.blocking || effect.onHost || effect.frees) return [];
  if (flow.nodes.length > LARGE_SCENE_NODES && work.frame.depth > MAX_LAUNCHER_DEPTH) return [];
  // Reading a kernel is costly, and most are given nothing that the host can reach.
  const reachable =
    nodesOf(flow, "message").length > 0 ||
    program.sources.filesMentioning("__managed__").length > 0 ||
    [...operandsOf(effect).slice(2), ...(effect.parts?.values() ?? [])].some((value) =>
      memory.isReachedFrom(flow, value),
    );
  if (!reachable) return [];
  const { reads, writes, updates, polls, unsure, guessed: whole, elements } = footprint(program, effect);
  // Atomics on both sides are a matter of their scope.
  const isContended = (value: Value): boolean =>
    nodesOf(flow, "atomic").some(({ effect: { target } }) => within(target, value) !== "no");
  const changed = [...writes, ...updates.filter((value) => !isContended(value))];
  const hostNames = (value: Value): Value => (value.kind === "path" ? memory.hostName(value) : value);
  const used = [...changed, ...reads.filter(({ key }) => !changed.some((other) => other.key === key))];
  return used.flatMap((given): Buffer | [] => {
    const role = changed.includes(given) ? "destination" : "source";
    const guessed = whole || unsure?.has(given.key);
    const shared = memory.of(flow, given);
    if (shared && !memory.mayBeOnDevice(flow, given) && !isVolatile(hostNames(given)))
      return {
        work,
        value: hostNames(given),
        role,
        kind: "host",
        shared,
        guessed,
        elements: elements?.get(given.key),
        flags: polls.map(hostNames),
      };
    return isSent(scene, given) ? { work, value: given, role, kind: "device", guessed } : [];
  });
}

/** The host means to look at such memory while a kernel changes it. */
function isVolatile(buffer: Value): boolean {
  return paths(buffer).some((path) => (lastField(path)?.fact ?? path.root.variable)?.specifiers.includes("volatile"));
}

function isSent({ flow }: Scene, value: Value): boolean {
  const roots = paths(value).map(({ root }) => root.key);
  return nodesOf(flow, "message").some(({ effect }) =>
    operandsOf(effect)
      .flatMap(paths)
      .some(({ root }) => roots.includes(root.key)),
  );
}
