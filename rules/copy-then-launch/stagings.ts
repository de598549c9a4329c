/** Looks at each write of a symbol from its own function and then from its callers, up to where overlap shows. */
import type { FunctionFact } from "../../analysis/facts/outline";
import { spanKey } from "../../analysis/facts/span";
import { Flows } from "../../analysis/flow/flows";
import { chainOf, is, meeting, type Flow, type Node, type Site } from "../../analysis/flow/graph";
import { locksHeld } from "../../analysis/flow/locks";
import { Order, pendingKey, type Enqueued } from "../../analysis/flow/order";
import { searchFrom } from "../../analysis/flow/search";
import type { Program } from "../../analysis/program/program";
import { dataOf, runsOnce, type Data } from "./data";
import { overtakers, replaces, threadOverlap, type Overlap } from "./overlap";
import { coversUnknownLaunch, protectionOf, type Protection, type Scene } from "./protection";
import { Symbols, type DeviceSymbol, type Reader, type Write } from "./symbols";

export interface Use {
  readonly node: Node<Enqueued>;
  /** Absent for a copy that reads the symbol back. */
  readonly reader?: Reader;
}

/** One write of a symbol, as seen from one function. */
export interface Staging extends Write {
  readonly flow: Flow;
  /** The launches that follow it and read the symbol, and the copies that read it back. */
  readonly uses: readonly Use[];
  /** The copy, or the call that leads to it, in the innermost function that also reaches a launch. */
  readonly site: Site;
  readonly data: Data;
  readonly protection: Protection;
  /** A launch that nothing orders after the copy itself. */
  readonly early?: Use;
  /** It has no known use, but its lock is still held at a launch whose kernel cannot be seen. */
  readonly mayBeUsed: boolean;
  readonly overlap?: Overlap;
}

/** Callers that are looked at for one function that writes a symbol. */
const MOST_CALLERS = 80;
/** How far above the copy its launch is looked for. */
const DEEPEST_LAUNCH = 4;

export function launchesOf({ uses }: Pick<Staging, "uses">): Use[] {
  return uses.filter(({ reader }) => reader);
}

/** Whether two writes that are each harmless may harm each other: other bytes, with no lock and order in common. */
function disagree(a: Staging, b: Staging): boolean {
  if (a === b || a.symbol.key !== b.symbol.key) return false;
  const shared = a.protection.locks.some(({ effect }) =>
    b.protection.locks.some((lock) => lock.effect.mutex.key === effect.mutex.key),
  );
  return shared
    ? a.protection.through !== b.protection.through
    : a.data.varies || b.data.varies || a.data.bytes !== b.data.bytes;
}

export class Stagings {
  /** A function's writes, once for each way in which they are reached. */
  readonly of: (writer: FunctionFact) => readonly Staging[];
  /** The same, but a write is not followed further up once it is harmless by itself. */
  private readonly briefly: (writer: FunctionFact) => readonly Staging[];
  private readonly seenFrom: (fn: FunctionFact) => readonly Staging[];
  private readonly symbols: Symbols;

  constructor(private readonly program: Program) {
    this.symbols = program.shared(Symbols);
    this.seenFrom = program.memory.remember((fn: FunctionFact) => this.assess(program.shared(Flows).of(fn)));
    this.briefly = program.memory.remember((writer: FunctionFact) =>
      this.climb(writer, (staging) => this.isHarmless(staging)),
    );
    this.of = program.memory.remember((writer: FunctionFact) => {
      const brief = this.briefly(writer);
      const disputed = brief.some(
        (staging) =>
          this.isHarmless(staging) &&
          this.writersOf(staging.symbol)
            .flatMap(this.briefly)
            .some((other) => disagree(staging, other)),
      );
      return disputed ? this.climb(writer, () => false) : brief;
    });
  }

  /** Every write of a symbol, in any function. */
  ofSymbol(symbol: DeviceSymbol): Staging[] {
    return this.writersOf(symbol)
      .flatMap(this.of)
      .filter((staging) => staging.symbol.key === symbol.key);
  }

  private isHarmless({ data, symbol, protection, uses }: Staging): boolean {
    const guarded =
      uses.length > 0 &&
      protection.locks.length > 0 &&
      protection.device !== "nothing" &&
      protection.device !== "unknown";
    return guarded || (!data.varies && !this.symbols.isWrittenByKernels(symbol));
  }

  private writersOf({ name, fact }: DeviceSymbol): FunctionFact[] {
    const { calls, sources } = this.program;
    const words = this.program.apis.symbolWriters();
    const named = new Set(
      fact
        ? calls.using(name).flatMap((fn) => [fn, ...(this.program.reach.gpu(fn) ? calls.callees(fn) : [])])
        : words.flatMap(calls.using),
    );
    const seeds = [...named].filter((fn) => words.some((word) => sources.words(fn).all.has(word)));
    return [...new Set(seeds.flatMap(this.symbols.writersFrom))];
  }

  private climb(writer: FunctionFact, rests: (staging: Staging) => boolean): Staging[] {
    const { entries, reach, settings } = this.program;
    const found: Staging[] = [];
    const settled = new Set<string>();
    const visited = new Set<FunctionFact>();
    const place = (staging: Staging): string => `${spanKey(staging.site.at)} ${spanKey(staging.node.at)}`;
    const keep = (staging: Staging): void => {
      found.push(staging);
      if (staging.overlap && staging.data.varies && staging.protection.locks.length === 0) settled.add(place(staging));
    };
    const visit = (
      fn: FunctionFact,
      below: readonly Staging[],
      child: FunctionFact | undefined,
      depth: number,
    ): void => {
      if (visited.has(fn) || visited.size > MOST_CALLERS) return;
      visited.add(fn);
      const unsettled = below.some(({ data, uses }) => (!data.varies || uses.length === 0) && depth <= DEEPEST_LAUNCH);
      const lower = !child || depth === 1 || unsettled || entries.isMain(fn) || reach.spawns(fn) || reach.guards(fn);
      const flow = lower ? this.program.shared(Flows).of(fn) : undefined;
      const followed = flow?.frames.some((frame) => frame.fn === writer);
      const through = ({ node }: Staging): boolean => chainOf(node).some(({ frame }) => frame.fn === writer);
      const here = (followed ? this.seenFrom(fn).filter(through) : below).filter(
        (staging) => !settled.has(place(staging)),
      );
      for (const staging of here) if ((staging.overlap ?? rests(staging)) && staging.flow.fn === fn) keep(staging);
      const open = (): Staging[] =>
        here.filter((staging) => !staging.overlap && !rests(staging) && !settled.has(place(staging)));
      if (open().length === 0) return;
      const entry = entries.entry(fn);
      const callers = entries.ownCallers(fn).toSorted((a, b) => Number(reach.spawns(b)) - Number(reach.spawns(a)));
      for (const caller of callers)
        if (open().length > 0 && (!entry || reach.spawns(caller))) visit(caller, open(), fn, depth + 1);
      for (const staging of open()) {
        // Without threads, only state that is kept in a symbol is at risk.
        if (entry && (settings.concurrentExports !== false || staging.uses.length === 0))
          keep({ ...staging, overlap: { kind: "entry", fn, entry } });
        else if (callers.length === 0) keep(staging);
      }
    };
    visit(writer, [], undefined, 0);
    return found;
  }

  private assess(flow: Flow): Staging[] {
    const { program } = this;
    const scene: Scene = { program, flow, order: new Order(program, flow), held: locksHeld(flow, program.memory) };
    const writes = this.symbols.writesIn(flow).filter(({ node }) => !runsOnce(flow, node));
    const uses = new Map(writes.map((write) => [write, this.usesAfter(scene, write, writes)]));
    const overlaps = new Map<Write, Overlap>();
    for (const earlier of writes) {
      const rivals = writes.filter(({ symbol }) => symbol.key === earlier.symbol.key);
      for (const { node: launch } of launchesOf({ uses: uses.get(earlier) ?? [] })) {
        for (const later of overtakers(scene, launch, rivals))
          overlaps.set(later, { kind: "streams", launch, earlier });
      }
      for (const later of rivals) {
        const launch = launchesOf({ uses: uses.get(later) ?? [] }).find(({ node }) =>
          replaces(later, earlier, node),
        )?.node;
        const again = launch && rivals.some(({ node }) => node.id > later.node.id && node.id < launch.id);
        if (launch && !again) overlaps.set(later, { kind: "objects", launch, earlier });
      }
    }
    return writes.map((write) => {
      const overlap =
        overlaps.get(write) ??
        threadOverlap(
          scene,
          write,
          writes.filter((other) => other !== write && other.symbol.key === write.symbol.key),
        );
      const all = uses.get(write) ?? [];
      const launches = launchesOf({ uses: all });
      const own = launches.length === 0 ? [] : all;
      const partners = [
        ...launches.map(({ node }) => node),
        ...(overlap && "launch" in overlap ? [overlap.launch] : []),
      ];
      const [site = write.node] = partners
        .map((launch) => meeting(write.node, launch)[0])
        .sort((a, b) => b.frame.depth - a.frame.depth);
      const protection = protectionOf(
        scene,
        write.node,
        own.map(({ node }) => node),
      );
      return {
        ...write,
        flow,
        uses: own,
        site,
        data: dataOf(flow, write.node),
        protection,
        early: this.early(scene, write, launches),
        mayBeUsed: own.length === 0 && coversUnknownLaunch(scene, write.node, protection),
        overlap,
      };
    });
  }

  /** The uses that see a write's data: those on a path from it, before the next full overwrite in the same thread. */
  private usesAfter({ flow }: Scene, { node: copy, symbol }: Write, writes: readonly Write[]): Use[] {
    const uses = new Map<Node, Use>();
    const rivals = new Set<Node>(writes.filter((other) => other.symbol.key === symbol.key).map(({ node }) => node));
    searchFrom<boolean>(flow, this.program.memory, copy, {
      start: false,
      key: String,
      step: (used, node) => {
        if (node.inside.thread !== copy.inside.thread && copy.inside.thread) return [used];
        const reader = is(node, "launch") ? this.symbols.reader(node.effect, symbol, flow) : undefined;
        const readsBack =
          is(node, "copy") && node.effect.source && this.symbols.symbolOf(node.effect.source)?.key === symbol.key;
        if (reader && is(node, "launch")) uses.set(node, { node, reader });
        else if (readsBack && used) uses.set(node, { node });
        return used && rivals.has(node) ? [] : [used || reader !== undefined];
      },
    });
    return [...uses.values()].sort((a, b) => a.node.id - b.node.id);
  }

  /** A blocking copy from pageable memory may return before it lands, so it is treated like any other. */
  private early({ flow, order }: Scene, { node: copy }: Write, launches: readonly Use[]): Use | undefined {
    const start = order.start({ ...copy, effect: { ...copy.effect, blocking: false } });
    let found: Use | undefined;
    if (!start || launches.every(({ node }) => node.effect.stream.key === copy.effect.stream.key)) return undefined;
    searchFrom(flow, this.program.memory, copy, {
      start,
      key: pendingKey,
      step(pending, node) {
        found ??= launches.find((use) => use.node === node && !order.precedes(pending, use.node));
        const next = order.advance(pending, node);
        return next ? [next] : [];
      },
    });
    return found;
  }
}
