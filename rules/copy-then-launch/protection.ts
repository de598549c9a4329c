/** Whether a copy and its launches are protected, on the host and on the device. */
import { THREAD_IDENTITY } from "../../analysis/apis/host";
import type { ClassFact } from "../../analysis/facts/outline";
import { mayBe, same } from "../../analysis/flow/alias";
import { chainOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../analysis/flow/graph";
import { kernelsOf } from "../../analysis/flow/kernels";
import type { Lock } from "../../analysis/flow/locks";
import { isFailure } from "../../analysis/flow/operands";
import { pendingKey, type Enqueued, type Order, type Pending } from "../../analysis/flow/order";
import { searchFrom } from "../../analysis/flow/search";
import { isLegacy } from "../../analysis/flow/streams";
import { isStatic, isThreadLocal, paths, pathsIn, type Path, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { identityOf, isCurrentDevice } from "./identity";

export interface Protection {
  /** Locks that exist once and are held from before the copy until after its last use. */
  readonly locks: readonly Lock[];
  /** A lock that looks like protection and is none, with the reason. */
  readonly flawed?: { readonly lock: Lock; readonly flaw: string };
  /** What keeps the next copy behind these launches, once a lock orders the host calls. */
  readonly device: "wait" | "event-chain" | "one-stream" | "blocking-streams" | "unknown" | "nothing";
  /** The stream or the event that `device` rests on. */
  readonly through?: string;
}

export interface Scene {
  readonly program: Program;
  readonly flow: Flow;
  readonly order: Order;
  readonly held: (node: Node) => readonly Lock[];
}

export function protectionOf(scene: Scene, copy: NodeOf<"copy">, uses: readonly Node<Enqueued>[]): Protection {
  const judged = scene.held(copy).map((lock) => ({
    lock,
    flaw: flawOf(scene, lock) ?? (spans(scene, lock, copy, uses) ? undefined : "is released before the launch"),
  }));
  const locks = judged.filter(({ flaw }) => flaw === undefined).map(({ lock }) => lock);
  const [flawed] = judged.flatMap(({ lock, flaw }) => (flaw === undefined ? [] : [{ lock, flaw }]));
  const answers = uses.map((use) => deviceOrder(scene, copy, use, locks));
  const worst = ["nothing", "unknown", "one-stream", "event-chain", "blocking-streams"].flatMap((kind) =>
    answers.filter(({ device }) => device === kind),
  )[0];
  return { locks, flawed, ...(worst ?? { device: "wait" }) };
}

export function coversUnknownLaunch({ program, flow, held }: Scene, copy: Node, { locks }: Protection): boolean {
  return nodesOf(flow, "launch").some(
    (launch) =>
      launch.id > copy.id &&
      locks.some((lock) => held(launch).includes(lock)) &&
      launch.effect.kernel.kind !== "closure" &&
      kernelsOf(program, launch.effect).length === 0,
  );
}

function flawOf({ program: { types }, flow }: Scene, lock: Lock): string | undefined {
  const { effect } = lock;
  if (effect.shared) return "is only held shared, which excludes no other reader";
  for (const path of paths(effect.mutex)) {
    const { root, steps } = path;
    if (isThreadLocal(root)) return "exists once for each thread";
    if ((root.kind === "local" || root.kind === "fresh") && !isShared(flow, path, lock))
      return "is created anew by each call";
    const owner = steps.find((step) => step.kind === "field")?.fact?.owner;
    const singleton = isSingleton(owner);
    if ((root.kind === "this" || root.kind === "param") && !singleton)
      return steps.length > 0 ? "exists once for each object" : "is whichever one the caller passes";
    const home = root.kind === "static" ? root.frame?.fn : undefined;
    const templates = [home?.template, (home ? types.ownerOf(home) : root.fact?.owner)?.template];
    if (templates.some((parameters) => parameters?.some(({ fallback }) => !fallback)))
      return "exists once for each instantiation";
  }
  return undefined;
}

/** A class that only its own code can construct is taken to have one object. */
function isSingleton(owner: ClassFact | undefined): boolean {
  const constructors = owner?.methods.filter(({ name }) => name === owner.name) ?? [];
  return constructors.some(({ access, params }) => access === "private" && params[0]?.type.name !== owner?.name);
}

function spans({ program, flow }: Scene, lock: Lock, copy: Node, uses: readonly Node[]): boolean {
  let broken = false;
  searchFrom<boolean>(flow, program.memory, copy, {
    start: true,
    key: String,
    step(held, node) {
      if (node === copy) return [];
      broken ||= !held && uses.includes(node);
      return [held && !(is(node, "unlock") && mayBe(node.effect.mutex, lock.effect.mutex))];
    },
  });
  return !broken;
}

function deviceOrder(
  { program, flow, order }: Scene,
  copy: NodeOf<"copy">,
  use: Node<Enqueued>,
  locks: readonly Lock[],
): Pick<Protection, "device" | "through"> {
  const start = order.start(use);
  const left: Pending[] = [];
  if (start) {
    searchFrom(flow, program.memory, use, {
      start,
      key: pendingKey,
      step(pending, node) {
        const ends =
          node === flow.exit ||
          (is(node, "unlock") && locks.some(({ effect }) => mayBe(effect.mutex, node.effect.mutex)));
        if (ends) left.push(pending);
        const next = ends || isFailure(node) ? undefined : order.advance(pending, node);
        return next ? [next] : [];
      },
    });
  }
  if (left.length === 0) return { device: "wait" };
  const [copyStream, stream] = [order.streamOf(copy), order.streamOf(use)];
  const chain = nodesOf(flow, "wait").find(
    ({ id, effect: { on, target, by } }) =>
      id < copy.id &&
      id > (locks[0]?.id ?? -1) &&
      on === "event" &&
      target &&
      (!by || identityOf(flow, order.streams.named(by, copy)) === identityOf(flow, copyStream)) &&
      paths(target).every(
        ({ root }) =>
          root.kind !== "param" &&
          (root.kind !== "this" || isSingleton(program.types.ownerOf(flow.fn))) &&
          !isThreadLocal(root) &&
          (root.kind !== "local" || root.frame?.fn.name === "main"),
      ) &&
      left.every((pending) => order.captured(pending, target)),
  );
  if (chain) return { device: "event-chain", through: chain.effect.target && identityOf(flow, chain.effect.target) };
  const drained = nodesOf(flow, "wait").some(
    ({ id, effect }) => id < copy.id && id > (locks[0]?.id ?? Infinity) && effect.on === "device",
  );
  if (drained) return { device: "wait" };
  if (isLegacy(copyStream) && order.streams.isBlocking(stream) === true) return { device: "blocking-streams" };
  const sharing = sharingOf(flow, stream, use);
  if (
    sharing === "one" &&
    (identityOf(flow, copyStream) === identityOf(flow, stream) ||
      same(copyStream, stream) === "yes" ||
      (isLegacy(stream) && order.streams.isBlocking(copyStream) === true))
  )
    return { device: "one-stream", through: identityOf(flow, stream) };
  return {
    device:
      sharing === "unknown" ||
      (sharing === "one" && isLegacy(copyStream) && order.streams.isBlocking(stream) === undefined)
        ? "unknown"
        : "nothing",
  };
}

/** Whether every execution uses the same stream of a device. */
export function sharingOf(flow: Flow, stream: Value, node: Node): "one" | "many" | "unknown" {
  if (stream.kind === "constant") return isLegacy(stream) ? "one" : "many";
  const [own, ...inputs] = pathsIn(stream);
  if (!own || stream.kind === "either") return "many";
  if (own.root.kind !== "result" && !isShared(flow, own, node)) return "many";
  const devices = nodesOf(flow, "set-device").map(({ effect }) => effect.device.key);
  const perDevice = ({ key, root }: Path): boolean =>
    devices.includes(key) || root.kind === "global" || root.kind === "static";
  const unknown = (input: Path): boolean =>
    !THREAD_IDENTITY.test(input.root.name) && (input.root.kind === "result" || isCurrentDevice(flow, input));
  if (!inputs.every((input) => perDevice(input) || unknown(input))) return "many";
  return own.root.kind === "result" || !inputs.every((input) => perDevice(input) || isCurrentDevice(flow, input))
    ? "unknown"
    : "one";
}

/** Whether all threads see one object: it is static, or it was made before the threads that run a node started. */
function isShared(flow: Flow, { root }: Path, { inside: { thread } }: Node): boolean {
  if (isStatic(root)) return true;
  if (!thread || root.kind !== "local" || !root.frame || root.frame.caller || flow.fn.name !== "main") return false;
  return (root.variable?.at.start ?? Infinity) < (chainOf(thread.inside.loops[0] ?? thread)[0]?.at.start ?? 0);
}
