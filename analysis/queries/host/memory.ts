/** Which memory the host and the GPU both use in place: pinned, mapped and managed. */
import { HOST_MEMORY_WORDS } from "../../apis/classes";
import { PAIR_FIELD } from "../../apis/host";
import type { Type } from "../../facts/code";
import type { ClassFact, Declared, FunctionFact, VariableFact } from "../../facts/outline";
import type { Span } from "../../facts/span";
import { familyOf, within } from "../../flow/alias";
import { configurations } from "../../flow/branches";
import { inContexts } from "../../flow/contexts";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Flow, type Guard, type NodeOf } from "../../flow/graph";
import { indexOfFlow, perFlow } from "../../flow/per-flow";
import { byStore, isIn, sameStore, storeOf, Stores, type Origin, type Store } from "../../flow/stores";
import { lastField, paths, stepped, truncated, type Path, type Value } from "../../flow/values";
import { MAX_ALLOCATOR_CALLERS, MAX_LOCAL_HOPS } from "../../limits";
import { hostMemoryIn, type HostMemory } from "../../program/allocators";
import { hasBody } from "../../program/calls";
import { isManaged } from "../../program/device";
import type { Program } from "../../program/program";
import { contextOf, refOf } from "../../program/types";
import { passesPointer } from "./overlap";

/** Where memory became pinned or managed. */
export interface Shared extends HostMemory {
  readonly at: Span;
  /** It was there before, so plain `free` may release it. */
  readonly registered?: boolean;
  /** The preprocessor conditions of the builds in which it is such memory. */
  readonly builds?: readonly Guard[];
}

interface Spread {
  /** The functions that get hold of the memory that one function allocates. */
  readonly holders: readonly FunctionFact[];
  /** The fields and globals that it is kept in, and for a second name of it, the first. */
  readonly stores: readonly { readonly store: Store; readonly shared: Shared; readonly first?: Path }[];
}

export class SharedMemory {
  /** The words by which a function may allocate it. */
  readonly words: () => readonly string[];
  private readonly onDevice: (fact: VariableFact) => boolean;
  private readonly spreadOf: (allocator: FunctionFact) => Spread;
  private readonly kept: (store: Store) => Spread["stores"][number] | undefined;

  constructor(private readonly program: Program) {
    const { calls, memory, sources } = program;
    const words = memory.remember(() => [...program.apis.allocators("pinned", "managed"), ...HOST_MEMORY_WORDS]);
    const allocators = memory.remember(() => [...new Set(words(true).flatMap(calls.using))]);
    this.words = () => words(true);
    this.spreadOf = memory.remember((allocator: FunctionFact) => this.follow(allocator));
    this.onDevice = memory.remember((fact: VariableFact) => {
      sources.outline(fact.file);
      if (this.declared(fact)) return false;
      const store = { name: fact.name, fact, field: fact.owner !== undefined };
      const writers = program.shared(Stores).writers(store);
      const allocates = (fn: FunctionFact): boolean => {
        const flow = program.shared(Flows).of(fn);
        const device = nodesOf(flow, "allocate").flatMap(({ effect }) =>
          effect.memory === "device" ? [effect.target] : [],
        );
        const kept = nodesOf(flow, "assign").filter(({ effect }) =>
          device.some((target) => liesIn(effect.value, target)),
        );
        return [...device, ...kept.map(({ effect }) => effect.target)].some((target) => isIn(store, target));
      };
      return !writers || writers.some(allocates);
    });
    this.kept = byStore(program, (wanted) => {
      const { fact } = wanted;
      const uses = (fn: FunctionFact): boolean =>
        sources.words(fn).all.has(wanted.name) && (!fact?.owner || calls.sees(fn.file, fact.file));
      const near = (fn: FunctionFact): boolean =>
        uses(fn) || sources.words(fn).all.has("return") || calls.callers(fn).some(uses);
      return allocators(true)
        .filter(near)
        .flatMap((fn) => this.spreadOf(fn).stores)
        .find(({ store }) => sameStore(store, wanted));
    });
  }

  /** Where a buffer was pinned or made managed, if it was. */
  of(flow: Flow, buffer: Value): Shared | undefined {
    const here = allocationIn(flow, buffer);
    if (here) return sharedBy(here);
    for (const path of paths(buffer)) {
      const { variable, frame } = path.root;
      const store = storeOf(path);
      const local = !store && variable?.type.args.length && frame && this.ofType(variable.type, frame.fn, undefined);
      const found = store ? this.inStore(store) : local ? { ...local, at: variable.at } : undefined;
      if (found) return found;
    }
    return undefined;
  }

  /** Whether a value is such memory, or an object with a field that holds some. */
  isReachedFrom(flow: Flow, value: Value): boolean {
    const holds = (ref: Value["type"], depth: number): boolean =>
      (ref ? (this.program.types.resolve(ref).classes[0]?.fact.fields ?? []) : []).some((fact) =>
        fact.type.pointers > 0 || fact.type.args.length > 0
          ? this.inStore({ name: fact.name, fact, field: true }) !== undefined
          : depth > 0 && holds(refOf(fact.type, contextOf(fact)), depth - 1),
      );
    return paths(value).length > 0 && (this.of(flow, value) !== undefined || holds(value.type, 1));
  }

  /** The host's name for mapped memory, which the GPU may know by a second pointer beside the first. */
  hostName(place: Path): Path {
    const store = storeOf(place);
    const first = store && this.kept(store)?.first;
    const [own, other] = [lastField(place), first && lastField(first)];
    if (!first || !other) return first ?? place;
    const sibling = own?.fact?.owner !== undefined && own.fact.owner === other.fact?.owner;
    return sibling ? stepped(truncated(place, place.steps.lastIndexOf(own)), other, first.type) : place;
  }

  /** Whether the field that a buffer is in may also hold, for other objects, memory of another kind. */
  isMixed(flow: Flow, buffer: Value): boolean {
    if (allocationIn(flow, buffer)) return false;
    const stores = this.program.shared(Stores);
    const kept = paths(buffer).flatMap((path) => storeOf(path) ?? []);
    if (kept.some((store) => !(store.fact && this.declared(store.fact)) && !stores.writers(store))) return true;
    const origins = stores.origins(flow, buffer);
    // A wrapper that falls back on the heap pins whenever it can.
    const pinning = origins.filter(({ node }) => this.isShared(node)).map(({ node }) => node.frame.fn);
    const isFallback = ({ node }: Origin): boolean =>
      !(is(node, "allocate") && node.effect.memory === "device") &&
      chainOf(node).some(({ frame }) => pinning.includes(frame.fn));
    const registers = origins.some(({ node }) => node.effect.kind === "allocate" && node.effect.registered);
    return !registers && origins.some((origin) => this.isShared(origin.node) === false && !isFallback(origin));
  }

  /** Whether the same name may also stand for the device's own memory, which the host then leaves alone. */
  mayBeOnDevice(flow: Flow, buffer: Value): boolean {
    const isDevice = ({ effect }: Origin["node"]): boolean => effect.kind === "allocate" && effect.memory === "device";
    if (allocationIn(flow, buffer))
      return nodesOf(flow, "allocate").some((node) => isDevice(node) && liesIn(buffer, node.effect.target));
    return paths(buffer).some((path) => {
      const store = storeOf(path);
      return store !== undefined && (!store.fact || this.onDevice(store.fact));
    });
  }

  /** The functions that may put work on an allocator's memory, through the fields and globals that it is kept in. */
  usersFrom(allocator: FunctionFact): FunctionFact[] {
    const { holders, stores } = this.spreadOf(allocator);
    const { calls, reach, sources } = this.program;
    const home = this.program.types.ownerOf(allocator);
    const managed = stores.filter(({ shared }) => shared.memory === "managed").map(({ store }) => store);
    // An allocator class, or one that wraps managed memory, is used by naming it, a class that derives from it, or an
    // alias of a container that holds it.
    const wraps = managed.some(({ fact }) => fact?.owner === home) && allocator.name === home?.name;
    const owner = wraps || /^(allocate|operator new)$/.test(allocator.name) ? home : undefined;
    const outlines = owner ? sources.filesMentioning(owner.name).map((file) => sources.outline(file)) : [];
    const isOwner = ({ name }: Type): boolean => name === owner?.name;
    const names = [
      ...(owner ? [owner] : []),
      ...outlines.flatMap(({ aliases }) => aliases.filter(({ type }) => type.args.some(isOwner))),
      ...outlines.flatMap(({ classes }) => classes.filter(({ bases }) => bases.some(isOwner))),
    ];
    const works = (fn: FunctionFact): boolean => reach.copies(fn) || reach.gpuNearby(fn);
    const users = (store: Store): FunctionFact[] => {
      if (!managed.includes(store)) return this.program.shared(Stores).users(store, works) ?? [];
      // A kernel is often given the memory through an accessor.
      const leads = (fn: FunctionFact): boolean => reach.gpu(fn) || (fn.owner !== undefined && fn.owner === home);
      return this.program.shared(Stores).users(store, leads)?.filter(reach.gpu) ?? [];
    };
    return [
      ...holders,
      ...names.flatMap(({ name }) => calls.using(name)).filter(works),
      ...stores.flatMap(({ store }) => users(store)),
    ];
  }

  /** The names of a file's `__managed__` variables. */
  managedIn(file: string): string[] {
    return this.program.sources
      .outline(file)
      .variables.filter(isManaged)
      .map(({ name }) => name);
  }

  private inStore(store: Store): Shared | undefined {
    return (store.fact && this.declared(store.fact)) ?? this.kept(store)?.shared;
  }

  private declared(fact: VariableFact): Shared | undefined {
    const found = isManaged(fact) ? ({ memory: "managed" } as const) : this.ofType(fact.type, fact, fact.owner);
    return found && { ...found, at: fact.at };
  }

  private ofType(type: Type, { file, scope }: Declared, owner: ClassFact | undefined): HostMemory | undefined {
    return hostMemoryIn(
      this.program,
      this.program.types.resolve({ type, context: { file, scope, bindings: new Map(), owner } }),
    );
  }

  /** Whether an origin is such memory, or `undefined` if it is not known to be an allocation. */
  private isShared(node: Origin["node"]): boolean | undefined {
    const { effect, frame } = node;
    if (effect.kind !== "assign")
      return effect.kind === "allocate" ? effect.memory === "pinned" || effect.memory === "managed" : undefined;
    const { apis, names, reach, sources } = this.program;
    // A checking wrapper around `malloc` is not worth following, so only its words show what it returns.
    const usesHeap = (fn: FunctionFact): boolean =>
      [...sources.words(fn).called].some((word) => apis.row(word)?.does === "allocate") && !reach.gpu(fn);
    const wrapped = paths(effect.value).some(
      ({ root, steps }) =>
        root.kind === "result" &&
        steps.length === 0 &&
        names.nearest("function", root.name, frame.fn.file, hasBody).some(usesHeap),
    );
    return wrapped ? false : undefined;
  }

  private follow(allocator: FunctionFact): Spread {
    const holders: FunctionFact[] = [];
    const stores: Spread["stores"][number][] = [];
    inContexts(this.program, allocator, MAX_ALLOCATOR_CALLERS, (fn) => {
      const flow = this.program.shared(Flows).of(fn);
      const allocations = allocationsIn(flow, "");
      if (allocations.length > 0) holders.push(flow.fn);
      const kept = [
        ...allocations.map((node) => ({ target: node.effect.target, shared: sharedBy(node), first: undefined })),
        ...nodesOf(flow, "assign").flatMap(({ effect: { bound, target, value } }) => {
          const node = bound ? undefined : allocationIn(flow, value);
          const first = value.kind === "path" && storeOf(value) && !value.offset ? value : undefined;
          return node ? [{ target, shared: sharedBy(node), first }] : [];
        }),
      ];
      for (const { target, ...rest } of kept)
        for (const store of paths(target).flatMap((path) => storeOf(path) ?? []))
          if (store.fact ?? !PAIR_FIELD.test(store.name)) stores.push({ store, ...rest });
      const outParameter = kept.some(({ target }) =>
        paths(target).some((path) => path.root.kind === "param" && !storeOf(path)),
      );
      return outParameter || allocationIn(flow, flow.returns) !== undefined;
    });
    return { holders, stores };
  }
}

function sharedBy(node: NodeOf<"allocate">): Shared {
  const { memory, registered, pooled } = node.effect;
  const builds = configurations(node);
  return { memory: memory === "managed" ? memory : "pinned", at: node.at, registered, pooled, builds };
}

const allocationsIn = perFlow(String, (flow: Flow) =>
  nodesOf(flow, "allocate").filter(({ effect }) => effect.memory === "pinned" || effect.memory === "managed"),
);

/** The node of a flow that allocated a buffer, itself or before it was assigned to the variable that the buffer is in. */
const allocationIn = perFlow(({ key }: Value) => key, findAllocation);

function findAllocation(flow: Flow, buffer: Value, depth = 0): NodeOf<"allocate"> | undefined {
  const allocations = allocationsIn(flow, "");
  const direct = allocations.find(({ effect }) => liesIn(buffer, effect.target));
  if (direct || depth >= MAX_LOCAL_HOPS || allocations.length === 0) return direct;
  const sources = [...new Set(paths(buffer).flatMap((path) => assignmentsIn(flow).get(familyOf(path)) ?? []))];
  for (const { effect } of sources.sort((a, b) => a.id - b.id)) {
    const node = within(buffer, effect.target) === "no" ? undefined : findAllocation(flow, effect.value, depth + 1);
    if (node) return node;
  }
  return undefined;
}

/** Whether a buffer is part of an allocation, and not behind a pointer that is kept there. */
export function liesIn(buffer: Value, allocation: Value): boolean {
  return paths(buffer).some((path) =>
    paths(allocation).some((whole) => within(path, whole) !== "no" && !passesPointer(path, whole.steps.length)),
  );
}

/** The assignments that may pass a pointer on, by the family of their target. */
const assignmentsIn = indexOfFlow(
  (flow) => nodesOf(flow, "assign").filter(({ effect }) => !effect.bound && paths(effect.value).length > 0),
  ({ effect }) => [familyOf(effect.target)],
);
