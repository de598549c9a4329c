/** Whether a write and its uses are protected, on the host and on the device. */
import { same } from "../../flow/alias";
import { guardsOf, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { kernelsOf } from "../../flow/kernels";
import type { Lock } from "../../flow/locks";
import { isEnqueued, type Pending } from "../../flow/order";
import { isLegacy } from "../../flow/streams";
import { dependsOn, isStatic, pathsIn, type Value } from "../../flow/values";
import { identityOf, instances, instancesOfElement } from "../instances";
import { locksAcross, type Locking } from "../locks";
import { watching, whileRunning, type Work } from "../ordered";
import type { Scene } from "../scene";
import type { Write } from "./medium";

interface DeviceOrder {
  /** What keeps the next write behind these uses, once a lock orders the host calls. */
  readonly device: "wait" | "event-chain" | "one-stream" | "blocking-streams" | "unknown" | "nothing";
  /** The stream or the event that `device` rests on. */
  readonly through?: string;
}

export type Protection = Locking & DeviceOrder;

const WORST_FIRST = ["nothing", "unknown", "one-stream", "event-chain", "blocking-streams"];

export function protectionOf(scene: Scene, { node: write, resource }: Write, uses: readonly Node[]): Protection {
  const locking = locksAcross(scene, write, uses, resource);
  const answers = isEnqueued(write)
    ? uses.filter(isEnqueued).map((use) => deviceOrder(scene, write, use, locking.locks))
    : [];
  const [worst] = WORST_FIRST.flatMap((kind) => answers.filter(({ device }) => device === kind));
  return { ...locking, ...(worst ?? { device: "wait" }) };
}

/** Whether a write's lock is still held at a launch whose kernel cannot be seen. */
export function coversUnknownLaunch(scene: Scene, write: Node, { locks }: Protection): boolean {
  return nodesOf(scene.flow, "launch").some(
    (launch) =>
      launch.id > write.id &&
      locks.some((lock) => scene.locks.heldAt(launch).includes(lock)) &&
      launch.effect.kernel.kind !== "closure" &&
      kernelsOf(scene.program, launch.effect).length === 0,
  );
}

function deviceOrder(scene: Scene, write: Work, use: Work, locks: readonly Lock[]): DeviceOrder {
  const { flow, order } = scene;
  const left: Pending[] = [];
  const unlocks = (node: Node): boolean => locks.some((lock) => scene.locks.releases(node, lock));
  const leaves = watching((node, pending) => !((node === flow.exit || unlocks(node)) && left.push(pending)));
  whileRunning(scene, use, leaves);
  if (left.length === 0) return { device: "wait" };
  const [own, stream] = [order.streamOf(write), order.streamOf(use)];
  const waits = waitsBefore(scene, write, locks[0]);
  const chain = waits.find(
    ({ effect: { on, target, by } }) =>
      on === "event" &&
      target &&
      (!by || identityOf(flow, order.streams.named(by, write)) === identityOf(flow, own)) &&
      outlivesCalls(scene, target, write) &&
      left.every((pending) => order.captured(pending, target)),
  )?.effect.target;
  if (chain) return { device: "event-chain", through: identityOf(flow, chain) };
  if (locks.length > 0 && waits.some(({ effect }) => effect.on === "device")) return { device: "wait" };
  if (isLegacy(own) && order.streams.isBlocking(stream) === true) return { device: "blocking-streams" };
  const sharing = sharingOf(scene, stream, use);
  const together =
    identityOf(flow, own) === identityOf(flow, stream) ||
    same(own, stream) === "yes" ||
    (isLegacy(stream) && order.streams.isBlocking(own) === true);
  if (sharing === "one" && together) return { device: "one-stream", through: identityOf(flow, stream) };
  const mayBlock = sharing === "one" && isLegacy(own) && order.streams.isBlocking(stream) === undefined;
  return { device: sharing === "unknown" || mayBlock || left.every(({ unseen }) => unseen) ? "unknown" : "nothing" };
}

/** The waits between a lock and a write that run whenever an earlier call has left work, as far as its state tells. */
function waitsBefore({ flow }: Scene, write: Node, lock: Lock | undefined): NodeOf<"wait">[] {
  const shared = guardsOf(write);
  const kept = [...nodesOf(flow, "assign"), ...nodesOf(flow, "create")].flatMap(({ effect: { target } }) =>
    target.kind === "path" && target.root.kind !== "local" ? [target] : [],
  );
  const tellsOfWork = (subject: Value, event: Value | undefined): boolean =>
    subject.key === event?.key ||
    kept.some((state) => dependsOn(subject, state)) ||
    pathsIn(subject).some(
      ({ root }) => root.kind === "result" || (isStatic(root) && root.variable?.type.name !== "bool"),
    );
  return nodesOf(flow, "wait").filter(
    (wait) =>
      wait.id < write.id &&
      wait.id > (lock?.id ?? -1) &&
      guardsOf(wait).every((guard) => shared.includes(guard) || tellsOfWork(guard.test.subject, wait.effect.target)),
  );
}

/** Whether the next call, on any thread, finds the same event. */
function outlivesCalls(scene: Scene, event: Value, node: Node): boolean {
  const count = instances(scene, event, node);
  return count === "call"
    ? scene.flow.fn.name === "main"
    : count !== "thread" && count !== "object" && count !== "argument";
}

/** Whether every execution uses the same stream of a device. */
export function sharingOf(scene: Scene, stream: Value, node: Node): "one" | "many" | "unknown" {
  if (stream.kind === "constant") return isLegacy(stream) ? "one" : "many";
  const count = stream.kind === "path" ? instancesOfElement(scene, stream, node) : "call";
  return count === "process" || count === "device" || count === "copy" ? "one" : count === "unknown" ? count : "many";
}
