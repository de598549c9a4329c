/** How many of a thing there are. */
import { CURRENT_DEVICE } from "../apis/gpu";
import { THREAD_IDENTITY } from "../apis/host";
import type { Type } from "../facts/code";
import type { ClassFact, FunctionFact } from "../facts/outline";
import { chainOf, nodesOf, type Flow, type Node } from "../flow/graph";
import { assignmentsTo } from "../flow/per-flow";
import { isStatic, isThreadLocal, keyed, paths, pathsIn, substitute, type Path, type Value } from "../flow/values";
import { named } from "../program/names";
import type { Program } from "../program/program";
import { declarationOf } from "./copies/statics";
import { byInstantiation } from "./copies/template-copies";
import type { Scene } from "./scene";

/** One for each of these. "copy" is a compiled copy of the code; "argument" is whatever a caller passes. */
export type Instances = "process" | "device" | "copy" | "thread" | "object" | "argument" | "call" | "unknown";

/** A project's own accessor, which often keeps the number in a thread-local variable. */
const DEVICE_ACCESSOR = /^(get_?)?((current|active)_?)?(cuda_?|hip_?)?(device|gpu)_?(id|index|ordinal)?$/i;

const THIS_DEVICE = keyed("?", "<current device>", []);

/** Of the whole object that a place is part of, as a step sees it. Where it may be several things, the most numerous. */
export function instances(scene: Scene, place: Value, node: Node): Instances {
  const counts = paths(place).map((path) => instancesOfPath(scene, path, node));
  return counts.find((count) => count !== "process") ?? counts[0] ?? "unknown";
}

function instancesOfPath({ program, flow }: Scene, path: Path, node: Node): Instances {
  const { root, steps } = path;
  if (isThreadLocal(root)) return "thread";
  if (root.kind === "result") return "unknown";
  if (root.kind === "local" || root.kind === "fresh") return isShared(flow, path, node) ? "process" : "call";
  if (root.kind === "this" || root.kind === "param") {
    if (isSingleton(program, steps.find((step) => step.kind === "field")?.fact?.owner)) return "process";
    return steps.length > 0 ? "object" : "argument";
  }
  const item = declarationOf(root);
  // Copies of a whole file are left out: they take their device symbols and their own state along.
  return item && byInstantiation(program, item).some((copying) => copying.reason()) ? "copy" : "process";
}

/** Of one element of a table: `handles[thread]` is one for each thread, `streams[activeDevice()]` for each device. */
export function instancesOfElement(scene: Scene, place: Value, node: Node): Instances {
  const [own, ...inputs] = pathsIn(place);
  if (!own) return "unknown";
  const whole = instances(scene, own, node);
  if (whole !== "process" && whole !== "copy" && whole !== "unknown") return whole;
  const devices = nodesOf(scene.flow, "set-device").map(({ effect }) => effect.device.key);
  const picks = inputs.map((input): Instances => {
    if (devices.includes(input.key) || isCurrentDevice(scene.flow, input)) return "device";
    if (isPerThread(input)) return "thread";
    return isStatic(input.root) ? "process" : input.root.kind === "result" ? "unknown" : "argument";
  });
  const weakest = (["thread", "argument", "unknown"] as const).find((count) => picks.includes(count));
  return weakest ?? (whole === "process" && picks.includes("device") ? "device" : whole);
}

/** Whether a place is thread-local, or is picked by the thread's identity. */
export function isPerThread(place: Value): boolean {
  return pathsIn(place).some(
    ({ root }, depth) =>
      THREAD_IDENTITY.test(root.name) ||
      (isThreadLocal(root) && (depth === 0 || root.kind !== "global" || root.fact !== undefined)),
  );
}

/** A class that only its own code can construct is taken to have one object, unless it offers a factory. */
export function isSingleton(program: Program, owner: ClassFact | undefined): boolean {
  if (!owner) return false;
  const constructors = named(owner.methods, owner.name).filter(({ params }) => params[0]?.type.name !== owner.name);
  // A public one with no body may be deleted.
  const isClosed =
    constructors.some(({ access }) => access === "private") &&
    !constructors.some((method) => method.access === "public" && program.calls.definitions(method, owner).length > 0);
  return isClosed && !owner.methods.some((method) => isFactory(program, method, owner));
}

/** A static method that makes an object of its class, and keeps it nowhere. */
function isFactory({ calls, names, sources }: Program, method: FunctionFact, owner: ClassFact): boolean {
  const isOfClass = (type: Type): boolean => type.name === owner.name || type.args.some(isOfClass);
  const makes = (fn: FunctionFact): boolean => {
    const { all } = sources.words(fn);
    const isKeeper = (word: string): boolean =>
      word === "static" ||
      owner.fields.some(({ name, specifiers }) => name === word && specifiers.includes("static")) ||
      names.variable(word, [], fn)?.type.constant === false;
    return all.has(owner.name) && ![...all].some(isKeeper);
  };
  return (
    method.specifiers.includes("static") &&
    method.access === "public" &&
    isOfClass(method.returns) &&
    !method.returns.reference &&
    calls.definitions(method, owner).some(makes)
  );
}

/** Whether all threads see one local: `main` made it before the threads that run a node started. */
function isShared(flow: Flow, { root }: Path, { inside: { thread } }: Node): boolean {
  if (!thread || root.kind !== "local" || !root.frame || root.frame.caller || flow.fn.name !== "main") return false;
  return (root.variable?.at.start ?? Infinity) < (chainOf(thread.inside.loops[0] ?? thread)[0]?.at.start ?? 0);
}

function isCurrentDevice(flow: Flow, path: Path): boolean {
  const asks = ({ root: { kind, name, args } }: Path): boolean =>
    CURRENT_DEVICE.test(name) || (kind === "result" && args?.length === 0 && DEVICE_ACCESSOR.test(name));
  return asks(path) || assignmentsTo(flow, path).some(({ effect }) => paths(effect.value).some(asks));
}

/** A name for a place that is the same for each reading of the current device, in any flow. */
export function identityOf(flow: Flow, value: Value): string {
  return substitute(value, (input) => (isCurrentDevice(flow, input) ? THIS_DEVICE : undefined)).key;
}
