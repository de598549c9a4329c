/** Library handles and kernels that threads share, and the values that calls set on them. */
import { POPPING_METHOD } from "../../apis/guards";
import type { FunctionFact } from "../../facts/outline";
import { mayBe, within } from "../../flow/alias";
import { testOf } from "../../flow/branches";
import { Flows } from "../../flow/flows";
import { NPP } from "../../flow/handles";
import { guardsOf, is, nodesOf, type Flow, type Node, type NodeOf } from "../../flow/graph";
import { kernelsOf } from "../../flow/kernels";
import { assignmentsTo } from "../../flow/per-flow";
import {
  constant,
  dependsOn,
  describe,
  indexesOf,
  isStatic,
  mentions,
  options,
  paths,
  pathsIn,
  targetsOf,
  type Path,
  type Root,
  type Value,
} from "../../flow/values";
import { MAX_CONTEXT_NODES } from "../../limits";
import type { Program } from "../../program/program";
import { nameOfWork } from "../accesses";
import { instances, isPerThread } from "../instances";
import { locksAcross } from "../locks";
import { Scene } from "../scene";
import { Stagings } from "./climb";
import type { Medium, Resource, Use, Write } from "./medium";
import { callersWhile, holderOf, keptAt, StaticObjects } from "./statics";

export interface Setting extends Write {
  /** A kernel has no `place`. */
  readonly resource: Resource & { readonly place?: Path };
  readonly node: NodeOf<"configure">;
}

export class Handles implements Medium<Setting, Node> {
  readonly onDevice = false;
  readonly stagings: Stagings<Setting, Node>;
  /** The innermost functions that name a shared object which this one's API calls configure. */
  readonly writersFrom: (seed: FunctionFact) => readonly FunctionFact[];

  constructor(private readonly program: Program) {
    this.stagings = new Stagings(program, this);
    const { calls, reach } = program;
    const objectsIn = (flow: Flow): Path[] => nodesOf(flow, "configure").flatMap(({ effect }) => paths(effect.object));
    const isGeneric = (flow: Flow): boolean =>
      objectsIn(flow).some(({ root, steps }) => root.kind === "param" && steps.length === 0);
    this.writersFrom = program.memory.remember((seed: FunctionFact) => {
      const namers = callersWhile(program, seed, isGeneric);
      // A handle in an object is shared where the object is: in a static, or among a caller's threads.
      const owners = new Set(
        namers.flatMap((fn) => objectsIn(program.shared(Flows).of(fn)).flatMap((path) => holderOf(path) ?? [])),
      );
      const near =
        owners.size > 0 ? namers.flatMap(calls.callersWithin).flatMap((fn) => [fn, ...calls.callersWithin(fn)]) : [];
      const statics = new Set([...owners].flatMap(program.shared(StaticObjects).usersOf));
      let room = MAX_CONTEXT_NODES;
      const sharers = [...new Set(near)]
        .filter((fn) => statics.has(fn) || reach.spawns(fn))
        .filter((fn) => room > 0 && (room -= program.shared(Flows).sizeOf(fn)) > 0);
      return [...new Set([...namers, ...sharers])].filter((fn) => this.writesIn(Scene.of(program, fn)).length > 0);
    });
  }

  writersOf(): FunctionFact[] {
    return [...new Set(this.program.apis.configurers().flatMap(this.program.calls.using).flatMap(this.writersFrom))];
  }

  writesIn(scene: Scene): Setting[] {
    return nodesOf(scene.flow, "configure").flatMap((node) => {
      const resource = isOnlyRaised(scene, node) ? undefined : sharedObject(scene, node);
      const write = resource && { resource, node, content: node.effect.value, offset: [constant(node.effect.setting)] };
      return write && !isFixedByInstantiation(scene, write) ? [write] : [];
    });
  }

  useAt(scene: Scene, node: Node, { node: { effect } }: Setting): Use | undefined {
    if (is(node, "use")) {
      const callee = node.call?.callee;
      const name = callee && "name" in callee ? callee.name : "";
      return mayBe(node.effect.object, effect.object) ? { node, reader: { name } } : undefined;
    }
    if (!is(node, "launch")) return undefined;
    const kernels = targetsOf(effect.object);
    const launches =
      mayBe(node.effect.kernel, effect.object) ||
      kernelsOf(this.program, node.effect).some((kernel) => kernels.some(({ fn }) => fn === kernel));
    return launches ? { node, reader: { name: nameOfWork(scene, node) } } : undefined;
  }

  isChangedByUse(): boolean {
    return false;
  }

  anyReader(): undefined {
    return undefined;
  }
}

/** A kernel; or a handle that is static, or is put in or taken from a static table whose key has no thread in it. */
function sharedObject(scene: Scene, node: NodeOf<"configure">): Setting["resource"] | undefined {
  const { object, value } = node.effect;
  const [kernel] = targetsOf(object);
  if (kernel)
    return {
      key: object.key,
      name: kernel.fn.name,
      declared: kernel.fn.nameAt,
      perCopy: kernel.fn.template !== undefined,
    };
  const stored = nodesOf(scene.flow, "assign").filter(
    ({ effect }) => !effect.bound && paths(object).some((path) => mentions(effect.value, path)),
  );
  const homes = [...paths(object).flatMap(sourcesOf), ...stored.map(({ effect }) => effect.target)];
  if (homes.some((home) => isPerThread(home) || scene.program.shared(StaticObjects).isPerThread(home)))
    return undefined;
  if (homes.some((home) => isKeyedBy(home, value) || isTakenOut(scene, home, node))) return undefined;
  const home = homes.find((path) => ["process", "copy"].includes(instances(scene, path, node)) && isDeclared(path));
  const written = object.key === NPP.key ? undefined : node.call?.args[0];
  const name = written?.kind === "name" || written?.kind === "member" ? written.name : describe(object);
  return home && { ...keptAt(home), name, perCopy: instances(scene, home, node) === "copy", entry: object };
}

/**
 * Each instantiation of a kernel has a limit of its own. What picks among constants, or is tested on the way to the call,
 * also picks the instantiation. So only a value that is worked out from the caller's other data can vary for one of them.
 */
function isFixedByInstantiation({ program, flow }: Scene, { resource, node, content }: Setting): boolean {
  if (resource.place || !resource.perCopy) return false;
  const settled = new Set(
    guardsOf(node)
      .flatMap(({ test: { subject, relation } }) =>
        relation === "==" ? subject : subject.kind === "computed" && subject.op === "==" ? subject.operands : [],
      )
      .map(({ key }) => key),
  );
  // In an arm of a `switch`, a helper that was not read most often holds the same `switch`.
  const inArm = guardsOf(node).some((guard) => {
    const test = testOf(flow, guard);
    return test?.frame === node.frame && test.stmt?.kind === "switch";
  });
  const isHelper = ({ kind, name }: Root): boolean =>
    kind === "result" && program.sources.filesDefining("function", name).length > 0;
  const varies = (value: Value): boolean => {
    if (settled.size === settled.add(value.key).size) return false;
    if (value.kind !== "path") return (value.kind === "computed" ? value.operands : options(value)).some(varies);
    if (inArm && isHelper(value.root) && value.steps.length === 0) return false;
    const { kind, args = [] } = value.root;
    const stored = assignmentsTo(flow, value).map(({ effect }) => effect.value);
    return kind === "param" || kind === "this" || [...args, ...indexesOf(value), ...stored].some(varies);
  };
  return !varies(content);
}

/** All who find an entry under some value set that same value on it. */
function isKeyedBy(entry: Path, value: Value): boolean {
  return value.kind === "path" && pathsIn(entry).some(({ key }, depth) => depth > 0 && key === value.key);
}

/** What is taken out of a pool is the taker's own until it is put back. */
function isTakenOut({ flow }: Scene, element: Path, set: Node): boolean {
  return nodesOf(flow, "call").some(
    ({ id, effect: { name, receiver } }) =>
      id < set.id && POPPING_METHOD.test(name) && receiver !== undefined && within(element, receiver) === "yes",
  );
}

/** A place itself, or the container that a library's `find` or `at` took it from. */
function sourcesOf(path: Path): Path[] {
  const [container] = path.root.kind === "result" ? (path.root.args ?? []).slice(-1).flatMap(paths) : [];
  return container ? [path, ...sourcesOf(container)] : [path];
}

/** A name that the workspace does not declare may be a macro, or thread-local. */
function isDeclared({ root }: Path): boolean {
  return root.kind !== "global" || root.key === NPP.key || root.fact !== undefined || root.variable !== undefined;
}

/** Whether a limit is set only if it is above the kept one, with the comparison and the set under one lock. */
function isOnlyRaised(scene: Scene, node: NodeOf<"configure">): boolean {
  const { raises, value } = node.effect;
  const [lock] = raises ? locksAcross(scene, node, [], { perCopy: true }).locks : [];
  return guardsOf(node).some((guard) => {
    const { subject } = guard.test;
    return (
      lock !== undefined &&
      (testOf(scene.flow, guard)?.id ?? 0) > lock.id &&
      subject.kind === "computed" &&
      subject.op === "<" &&
      pathsIn(value).some((input) => dependsOn(subject, input)) &&
      pathsIn(subject).some(({ root }) => isStatic(root) || root.kind !== "param")
    );
  });
}
