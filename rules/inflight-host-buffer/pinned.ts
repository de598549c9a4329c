/** Which memory is page-locked. */
import type { Type } from "../../analysis/facts/code";
import type { ClassFact, Declared, FunctionFact } from "../../analysis/facts/outline";
import { familyOf, within } from "../../analysis/flow/alias";
import { inContexts } from "../../analysis/flow/contexts";
import { Flows } from "../../analysis/flow/flows";
import { nodesOf, type Flow, type Node } from "../../analysis/flow/graph";
import { indexOfFlow } from "../../analysis/flow/per-flow";
import { isIn, storeOf, Stores, type Origin, type Store } from "../../analysis/flow/stores";
import { paths, type Value } from "../../analysis/flow/values";
import type { Span } from "../../analysis/facts/span";
import { hostMemoryIn } from "../../analysis/program/allocators";
import { hasBody } from "../../analysis/program/calls";
import type { Program } from "../../analysis/program/program";

interface Spread {
  /** The functions that get hold of the memory that one function pins. */
  readonly holders: readonly FunctionFact[];
  /** The fields and globals that it is kept in, with the allocation. */
  readonly stores: readonly (readonly [Store, Span])[];
}

const DEEPEST_ALLOCATOR = 3;

export class Pins {
  readonly spreadOf: (allocator: FunctionFact) => Spread;

  constructor(private readonly program: Program) {
    this.spreadOf = program.memory.remember((allocator: FunctionFact) => this.follow(allocator));
  }

  words(): string[] {
    return this.program.apis.names((row) => row.does === "allocate" && row.memory === "pinned");
  }

  /** Where a buffer was pinned, if it was. */
  pinnedAt(flow: Flow, buffer: Value): Span | undefined {
    const here = pinsIn(flow, buffer);
    if (here) return here.at;
    const { calls, sources } = this.program;
    for (const path of paths(buffer)) {
      const store = storeOf(path);
      const declared = store?.fact ?? path.root.variable;
      const home = store?.fact ?? (store !== undefined || declared?.type.args.length ? path.root.frame?.fn : undefined);
      if (declared && home && this.isPinnedType(declared.type, home, store?.fact?.owner)) return declared.at;
      if (!store) continue;
      const uses = (fn: FunctionFact): boolean =>
        sources.words(fn).all.has(store.name) && (!store.fact?.owner || calls.sees(fn.file, store.fact.file));
      const near = (fn: FunctionFact): boolean =>
        uses(fn) || sources.words(fn).all.has("return") || calls.callers(fn).some(uses);
      const allocators = [...new Set(this.words().flatMap(calls.using))].filter(near);
      const kept = allocators.flatMap((fn) => this.spreadOf(fn).stores).find(([known]) => isIn(known, path));
      if (kept) return kept[1];
    }
    return undefined;
  }

  /** Whether the field that a buffer is in may also hold, for other objects, memory that is not pinned. */
  isMixed(flow: Flow, buffer: Value): boolean {
    if (pinsIn(flow, buffer)) return false;
    const stores = this.program.shared(Stores);
    const kept = paths(buffer).flatMap((path) => storeOf(path) ?? []);
    if (kept.some((store) => !this.hasPinnedType(store) && !stores.writers(store))) return true;
    const origins = stores.origins(flow, buffer);
    const makers = (pinned: boolean): FunctionFact[] =>
      origins.flatMap(({ node }) => (this.pins(node) === pinned ? [node.frame.fn] : []));
    const registers = origins.some(({ node }) => node.effect.kind === "allocate" && node.effect.registered);
    return !registers && makers(false).some((fn) => !makers(true).includes(fn));
  }

  /** Whether an origin is pinned memory, or `undefined` if it is not known to be an allocation. */
  private pins({ effect, frame }: Origin["node"]): boolean | undefined {
    if (effect.kind !== "assign") return effect.kind === "allocate" ? effect.memory === "pinned" : undefined;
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

  private hasPinnedType({ fact }: Store): boolean {
    return fact !== undefined && this.isPinnedType(fact.type, fact, fact.owner);
  }

  private isPinnedType(type: Type, { file, scope }: Declared, owner: ClassFact | undefined): boolean {
    return (
      "pinned" ===
      hostMemoryIn(
        this.program,
        this.program.types.resolve({ type, context: { file, scope, bindings: new Map(), owner } }),
      )
    );
  }

  /** The functions that use the fields and globals in which an allocator's memory is kept. */
  usersFrom(allocator: FunctionFact): FunctionFact[] {
    const { holders, stores } = this.spreadOf(allocator);
    const { calls, reach, sources } = this.program;
    // A standard allocator is used by naming its class, or an alias of a container that holds it.
    const owner = allocator.name === "allocate" ? this.program.types.ownerOf(allocator) : undefined;
    const aliases = owner ? sources.filesMentioning(owner.name).flatMap((file) => sources.outline(file).aliases) : [];
    const names = [
      ...(owner ? [owner] : []),
      ...aliases.filter(({ type }) => type.args.some(({ name }) => name === owner?.name)),
    ];
    return [
      ...holders,
      ...names.flatMap(({ name }) => calls.using(name)).filter(reach.copies),
      ...stores.flatMap(([store]) => this.program.shared(Stores).users(store, reach.copies) ?? []),
    ];
  }

  private follow(allocator: FunctionFact): Spread {
    const holders: FunctionFact[] = [];
    const stores: (readonly [Store, Span])[] = [];
    inContexts(this.program, allocator, DEEPEST_ALLOCATOR, (fn) => {
      const flow = this.program.shared(Flows).of(fn);
      const allocations = nodesOf(flow, "allocate").filter(({ effect }) => effect.memory === "pinned");
      if (allocations.length > 0) holders.push(flow.fn);
      const kept = [
        ...allocations.map(({ effect, at }) => [effect.target, at] as const),
        ...nodesOf(flow, "assign").flatMap(({ effect }) => {
          const pin = effect.bound ? undefined : pinsIn(flow, effect.value);
          return pin ? [[effect.target, pin.at] as const] : [];
        }),
      ];
      for (const [target, at] of kept)
        for (const store of paths(target).flatMap((path) => storeOf(path) ?? [])) stores.push([store, at]);
      const outParameter = kept.some(([target]) =>
        paths(target).some((path) => path.root.kind === "param" && !storeOf(path)),
      );
      return outParameter || pinsIn(flow, flow.returns) !== undefined;
    });
    return { holders, stores };
  }
}

/** The node of a flow that pinned a buffer, itself or before it was assigned to the variable that the buffer is in. */
function pinsIn(flow: Flow, buffer: Value, depth = 0): Node | undefined {
  const pins = nodesOf(flow, "allocate").filter(({ effect }) => effect.memory === "pinned");
  const direct = pins.find(({ effect }) => within(buffer, effect.target) !== "no");
  if (direct || depth > 1 || pins.length === 0) return direct;
  const sources = [...new Set(paths(buffer).flatMap((path) => assignmentsIn(flow).get(familyOf(path)) ?? []))];
  for (const { effect } of sources.sort((a, b) => a.id - b.id)) {
    const pin = within(buffer, effect.target) === "no" ? undefined : pinsIn(flow, effect.value, depth + 1);
    if (pin) return pin;
  }
  return undefined;
}

/** The assignments that may pass a pointer on, by the family of their target. */
const assignmentsIn = indexOfFlow(
  (flow) => nodesOf(flow, "assign").filter(({ effect }) => !effect.bound && paths(effect.value).length > 0),
  ({ effect }) => [familyOf(effect.target)],
);
