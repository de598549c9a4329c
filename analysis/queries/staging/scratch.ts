/** Device memory that exists once, and that calls stage their data through. */
import { ARITHMETIC_TYPE, REMOVES_ELEMENT } from "../../apis/host";
import type { ClassFact, FunctionFact, VariableFact } from "../../facts/outline";
import { within } from "../../flow/alias";
import { Flows } from "../../flow/flows";
import { is, nodesOf, type Flow, type Node } from "../../flow/graph";
import { isEnqueued } from "../../flow/order";
import { globalKey } from "../../flow/places";
import {
  allocationOf,
  computed,
  indexesOf,
  isStatic,
  pathOf,
  paths,
  truncated,
  type Path,
  type Value,
} from "../../flow/values";
import { LARGE_SCENE_NODES } from "../../limits";
import { isDeviceOnly, isKernel } from "../../program/calls";
import { Device, isDeviceSymbol } from "../../program/device";
import type { Program } from "../../program/program";
import { accessesOf, nameOfWork } from "../accesses";
import { instancesOfElement, isSingleton } from "../instances";
import type { Work } from "../ordered";
import { Scene } from "../scene";
import { Stagings } from "./climb";
import type { Medium, Use, Write } from "./medium";
import { keptAt, StaticObjects, usersOf, type Kept } from "./statics";
import { Symbols } from "./symbols";

export interface ScratchWrite extends Write {
  readonly resource: Kept;
  readonly node: Work;
}

export class Scratch implements Medium<ScratchWrite, Work> {
  readonly onDevice = true;
  readonly stagings: Stagings<ScratchWrite, Work>;
  /** The buffers that a function allocates and leaves in a static, a global or a singleton. */
  private readonly allocatedIn: (fn: FunctionFact) => readonly Kept[];

  constructor(private readonly program: Program) {
    this.stagings = new Stagings(program, this);
    this.allocatedIn = program.memory.remember((fn: FunctionFact) =>
      this.mayKeep(fn) ? this.keptIn(program.shared(Flows).of(fn)) : [],
    );
  }

  /** The calls and the containers that allocate device memory. */
  words(): string[] {
    return [...this.program.apis.allocators("device", "managed"), "device_vector", "device_buffer", "device_uvector"];
  }

  /** The functions that write the buffers which come from one that calls an allocator. */
  writersFrom(allocator: FunctionFact): FunctionFact[] {
    const { returns, params } = allocator;
    const handsOut = returns.pointers > 0 || params.some(({ type }) => type.pointers + Number(type.reference) > 1);
    const keepers = [allocator, ...(handsOut ? this.program.calls.callersWithin(allocator) : [])];
    return [...new Set(keepers.flatMap(this.allocatedIn).flatMap((buffer) => this.writersOf(buffer)))];
  }

  /** The same for the `__device__` arrays of a file. */
  writersIn(file: string): FunctionFact[] {
    const arrays = this.program.sources.outline(file).variables.filter((fact) => this.isFilledByKernels(fact));
    const root = (fact: VariableFact): Path =>
      pathOf({ kind: "global", key: globalKey(fact), name: fact.name, variable: fact, fact });
    return [...new Set(arrays.flatMap((fact) => this.writersOf(keptAt(root(fact)))))];
  }

  writersOf(buffer: Kept): FunctionFact[] {
    const { program } = this;
    const { fact } = buffer.place.root;
    const kernels = isDeviceSymbol(fact)
      ? [...program.shared(Device).usesOf(fact).readers.keys()].filter(isKernel)
      : undefined;
    const users = kernels?.flatMap(program.calls.callers) ?? usersOf(program, buffer);
    return [...new Set(users)].filter(
      (fn) =>
        !isDeviceOnly(fn) &&
        program.reach.gpu(fn) &&
        this.writesIn(Scene.of(program, fn)).some(({ resource }) => resource.key === buffer.key),
    );
  }

  /** Work that also reads a buffer carries on from what is there, and starts no staging. */
  writesIn(scene: Scene): ScratchWrite[] {
    const { nodes } = scene.flow;
    const isNear = ({ frame }: Node): boolean => frame.depth <= 1 || nodes.length <= LARGE_SCENE_NODES;
    return nodes
      .filter(isEnqueued)
      .filter(isNear)
      .flatMap((node) => {
        const { effect } = node;
        if (effect.kind === "record" || (effect.kind === "launch" && effect.frees)) return [];
        const accesses = accessesOf(scene, node);
        const isWorkArea = (place: Path): boolean => effect.kind === "launch" && effect.workArea?.key === place.key;
        const written = accesses.filter(
          ({ mode, place, guessed }) =>
            mode === "write" &&
            !guessed &&
            (isWorkArea(place) || !accesses.some((other) => other.mode !== "write" && other.place.key === place.key)),
        );
        return written.flatMap(({ place }): ScratchWrite[] => {
          const resource =
            effect.kind === "copy" && effect.direction === "to-host" ? undefined : this.bufferAt(scene, place, node);
          if (!resource) return [];
          const inputs =
            effect.kind === "copy"
              ? [effect.data]
              : [...effect.args, ...(effect.touches?.reads ?? [])].filter(
                  (arg) => within(arg, resource.place) === "no",
                );
          const [only] = inputs;
          const content = effect.kind === "copy" && only ? only : computed(nameOfWork(scene, node), inputs);
          const offset = place.offset ? indexesOf(place).slice(-1) : [];
          return [{ resource, node, content, offset, readsBack: isWorkArea(place) }];
        });
      });
  }

  useAt(scene: Scene, node: Node, { resource, node: write, readsBack }: ScratchWrite): Use<Work> | undefined {
    if (!isEnqueued(node) || (node === write && !readsBack)) return undefined;
    const reads = accessesOf(scene, node).some(
      ({ mode, place }) =>
        (mode === "read" || mode === "update") && this.bufferAt(scene, place, node)?.key === resource.key,
    );
    return reads ? { node, reader: { name: is(node, "copy") ? "" : nameOfWork(scene, node) } } : undefined;
  }

  isChangedByUse({ place }: Kept, uses: readonly Use<Work>[], scene: Scene): boolean {
    return uses.some(({ node }) =>
      accessesOf(scene, node).some((access) => access.mode !== "read" && within(access.place, place) !== "no"),
    );
  }

  anyReader(): undefined {
    return undefined;
  }

  private bufferAt(scene: Scene, place: Path, node: Node): Kept | undefined {
    const { fact } = place.root;
    if (isDeviceSymbol(fact)) return this.isFilledByKernels(fact) ? keptAt(truncated(place, 0)) : undefined;
    const [whole] = allocationOf(place);
    if (!whole || !(isStatic(whole.root) || whole.steps.length > 0) || whole.root.kind === "local") return undefined;
    if (isTakenOut(scene.flow, whole)) return undefined;
    const count = instancesOfElement(scene, whole, node);
    const once = count === "process" || count === "device" || count === "copy";
    return once &&
      !this.program.shared(StaticObjects).isPerThread(whole) &&
      !this.program.shared(Symbols).symbolOf(whole)
      ? { ...keptAt(whole), perCopy: count === "copy" }
      : undefined;
  }

  /** One that the host copies to is a matter for `Symbols`. */
  private isFilledByKernels(fact: VariableFact): boolean {
    const { program } = this;
    if (!fact.specifiers.includes("__device__") || fact.type.constant || fact.type.pointers > 0) return false;
    const { name } = fact;
    return (
      program.shared(Device).usesOf(fact).written &&
      program.shared(Symbols).writersOf({ key: globalKey(fact), name, fact }).length === 0
    );
  }

  /** Whether a function's words leave room for it to keep something beyond its object's life. It saves lowering it. */
  private mayKeep(fn: FunctionFact): boolean {
    const { names, sources, types } = this.program;
    const { all, called } = sources.words(fn);
    const owner = types.ownerOf(fn);
    if (all.has("static") || this.isStaticClass(owner)) return true;
    if (owner?.fields.some(({ name, specifiers }) => specifiers.includes("static") && all.has(name))) return true;
    const visible = sources.visibleFrom(fn.file);
    const mayPoint = ({ owner: holder, specifiers, type }: VariableFact): boolean =>
      (!holder || specifiers.includes("static")) &&
      (type.pointers > 0 || !(type.constant || ARITHMETIC_TYPE.test(type.name)));
    const inSight = (kind: "variable" | "class", word: string): string[] =>
      sources.filesDefining(kind, word).filter((file) => visible.has(file));
    const globalsNamed = (word: string): VariableFact[] => [
      ...inSight("variable", word).flatMap((file) => names.inFile("variable", word, file)),
      ...inSight("class", word)
        .flatMap((file) => names.inFile("class", word, file))
        .flatMap(({ fields }) => fields.filter(({ name }) => all.has(name))),
    ];
    return [...all].some(
      (word) => !called.has(word) && !fn.params.some(({ name }) => name === word) && globalsNamed(word).some(mayPoint),
    );
  }

  private isStaticClass(owner: ClassFact | undefined): boolean {
    return (
      owner !== undefined &&
      (isSingleton(this.program, owner) || this.program.shared(StaticObjects).usersOf(owner).length > 0)
    );
  }

  private keptIn(flow: Flow): Kept[] {
    const allocations = nodesOf(flow, "allocate").filter(
      ({ effect }) => effect.memory === "device" || effect.memory === "managed",
    );
    const isAllocated = (value: Value): boolean =>
      allocations.some(({ effect }) => within(value, effect.target) === "yes");
    const places = [
      ...allocations.map(({ effect }) => effect.target),
      ...nodesOf(flow, "assign").flatMap(({ effect }) => (isAllocated(effect.value) ? [effect.target] : [])),
    ];
    const lasts = ({ root, steps: [first] }: Path): boolean =>
      isStatic(root) || (root.kind === "this" && first?.kind === "field" && this.isStaticClass(first.fact?.owner));
    return places.flatMap(paths).filter(lasts).map(keptAt);
  }
}

/** A buffer that a call takes out of a pool is that call's own. */
function isTakenOut(flow: Flow, buffer: Path): boolean {
  return nodesOf(flow, "call").some(
    ({ effect: { name, receiver } }) => REMOVES_ELEMENT.test(name) && receiver && within(buffer, receiver) === "yes",
  );
}
