/** Looks at each write from its own function and then from its callers, nearest first, up to where overlap shows. */
import type { FunctionFact } from "../../facts/outline";
import { spanKey } from "../../facts/span";
import { Flows } from "../../flow/flows";
import { chainOf, nodesOf, type Node } from "../../flow/graph";
import { isEnqueued } from "../../flow/order";
import { pathsIn } from "../../flow/values";
import { MAX_READER_DISTANCE, MAX_STAGING_CALLERS, MAX_STAGING_NODES } from "../../limits";
import type { Program } from "../../program/program";
import { code, doubtful } from "../answer";
import { concurrentCallers } from "../concurrent";
import type { Overlapping } from "../invitation";
import { shareLock } from "../locks";
import { Scene } from "../scene";
import { sameResource, type Medium, type Write } from "./medium";
import { stagingsIn, type Staging } from "./stagings";

interface Visit<S> {
  /** From the function that is visited down to the writer. */
  readonly chain: readonly [FunctionFact, ...FunctionFact[]];
  readonly below: readonly S[];
  /** A scene further down did not follow its calls as far as the writer, so this one will not. */
  readonly lost?: boolean;
  /** A function further down takes a lock, and no scene shows whether that covers the write. */
  readonly locker?: FunctionFact;
}

export class Stagings<W extends Write, U extends Node> {
  /** A function's writes, once for each way in which they are reached. */
  readonly of: (writer: FunctionFact) => readonly Staging<W, U>[];
  /** Every write of a resource, in any function. */
  readonly ofResource: (resource: W["resource"]) => readonly Staging<W, U>[];
  private readonly seenFrom: (fn: FunctionFact) => readonly Staging<W, U>[];
  /** Many writers share a caller, whose flow is too large to keep. */
  private readonly calls: (fn: FunctionFact) => Record<"followed" | "passed", ReadonlySet<FunctionFact | undefined>>;

  constructor(
    private readonly program: Program,
    private readonly medium: Medium<W, U>,
  ) {
    const { memory } = program;
    /** Remembers by a resource's key, since each flow makes its own description of it. */
    const byResource = (of: (writer: FunctionFact) => readonly Staging<W, U>[]): Stagings<W, U>["ofResource"] => {
      let asked: W["resource"];
      const remembered = memory.remember((key: string) =>
        medium
          .writersOf(asked)
          .flatMap(of)
          .filter(({ resource }) => resource.key === key),
      );
      return (resource) =>
        remembered((asked = resource).key).filter((other) => !medium.areApart?.(resource, other.resource));
    };
    this.seenFrom = memory.remember((fn: FunctionFact) => stagingsIn(Scene.of(program, fn), medium));
    this.calls = memory.remember((fn: FunctionFact) => {
      const flow = program.shared(Flows).of(fn);
      return {
        followed: new Set(flow.frames.map((frame) => frame.fn)),
        passed: new Set(nodesOf(flow, "call").map(({ effect }) => effect.callee)),
      };
    });
    // At first a write is not followed further up once it is harmless by itself.
    const briefly = memory.remember((writer: FunctionFact) => this.climb(writer, isHarmless));
    const allBriefly = byResource(briefly);
    this.of = memory.remember((writer: FunctionFact) => {
      const disputed = briefly(writer).some(
        (staging) => isHarmless(staging) && allBriefly(staging.resource).some((other) => disagree(staging, other)),
      );
      return disputed ? this.climb(writer, () => false) : briefly(writer);
    });
    this.ofResource = byResource(this.of);
  }

  private climb(writer: FunctionFact, rests: (staging: Staging) => boolean): Staging<W, U>[] {
    const { entries, reach, types } = this.program;
    const found: Staging<W, U>[] = [];
    const settled = new Set<string>();
    /** A nearer entry has said all that another could. */
    const warned = new Set<Staging>();
    const keep = (staging: Staging<W, U>): void => {
      found.push(staging);
      const { overlap, data, protection } = staging;
      const sure = overlap?.grade === "shown" && overlap.links.every(({ strength }) => strength === "certain");
      if (sure && data.varies && protection.locks.length === 0) settled.add(placeOf(staging));
    };
    const visits = new Map<FunctionFact, Visit<Staging<W, U>>>([[writer, { chain: [writer], below: [] }]]);
    let nodes = 0;
    /** Once a caller has left bare writes open, others could only add a second stream, which they cannot choose. */
    const confirming = new Set<FunctionFact>();
    for (const [fn, { chain, below, lost, locker: inner }] of visits) {
      // Any caller may give other data, or hold the first launch that reads it.
      const unsettled = below.some(
        (staging) =>
          !staging.data.varies || below.every((other) => other.uses.length === 0 || !sameResource(other, staging)),
      );
      const near = chain.length <= (unsettled ? MAX_READER_DISTANCE + 1 : 2);
      const tells =
        reach.spawns(fn) || (!lost && ((near && confirming.size === 0) || entries.isMain(fn) || reach.guards(fn)));
      const waiting = fn === writer || below.some((staging) => !settled.has(placeOf(staging)));
      const looks = waiting && tells && nodes < MAX_STAGING_NODES * (reach.spawns(fn) ? 2 : 1);
      const seen = looks ? this.through(fn, writer, below) : undefined;
      if (looks) nodes += this.program.shared(Flows).sizeOf(fn);
      const here = (seen ?? below).filter((staging) => !settled.has(placeOf(staging)));
      for (const staging of seen ? here : []) if (staging.overlap ?? rests(staging)) keep(staging);
      const open = here.filter((staging) => !staging.overlap && !rests(staging));
      if (open.length === 0) continue;
      if (seen && fn !== writer && !types.ownerOf(writer) && [...below, ...open].every(isBare)) confirming.add(fn);
      const locker = seen ? undefined : (inner ?? (reach.guards(fn) ? fn : undefined));
      const isEntry = entries.entry(fn) !== undefined;
      const callers = isEntry ? [...entries.someCallers(fn, reach.spawns)] : entries.ownCallers(fn);
      for (const caller of callers)
        if (!visits.has(caller) && visits.size < MAX_STAGING_CALLERS)
          visits.set(caller, { chain: [caller, ...chain], below: open, lost: !seen && (lost || tells), locker });
      for (const staging of isEntry || callers.length === 0 ? open.filter((each) => !warned.has(each)) : []) {
        const callersOf = isEntry ? concurrentCallers(this.program, chain, this.question(staging)) : undefined;
        const links = [...(callersOf?.links ?? [])];
        if (locker && !staging.kept)
          links.push(doubtful(`${code(locker.name)} takes a lock, which may cover it`, locker.nameAt));
        if (callersOf && links.every(({ strength }) => strength !== "doubtful")) warned.add(staging);
        keep(callersOf ? { ...staging, overlap: { ...callersOf, links, kind: "entry" } } : staging);
      }
    }
    return found;
  }

  /** A writer's stagings in a caller's scene, if that follows the calls all the way down to the writes and their uses. */
  private through(fn: FunctionFact, writer: FunctionFact, below: readonly Staging[]): Staging<W, U>[] | undefined {
    const { followed, passed } = this.calls(fn);
    if (!followed.has(writer)) return undefined;
    const seen = this.seenFrom(fn).filter(({ node }) => chainOf(node).some(({ frame }) => frame.fn === writer));
    const isPassed = ({ node }: { node: Node }): boolean => chainOf(node).some(({ frame }) => passed.has(frame.fn));
    const losesWrite = seen.length === 0 && below.some(isPassed);
    const losesUses = seen.every(({ uses }) => uses.length === 0) && below.some(({ uses }) => uses.some(isPassed));
    return losesWrite || losesUses ? undefined : seen;
  }

  /** Data that an object leaves for its later calls needs no threads to be lost, only a second object. */
  private question({ kept, content, node }: Staging<W, U>): Overlapping {
    if (!this.medium.onDevice) return "calls";
    const { types, settings } = this.program;
    const ofObject =
      chainOf(node).some(({ frame }) => types.ownerOf(frame.fn)) ||
      pathsIn(content).some(({ steps }) => steps.some(({ kind }) => kind === "field"));
    return kept && (ofObject || settings.concurrentExports === false) ? "kept-state" : "threads";
  }
}

export function placeOf({ site, node, resource }: Staging): string {
  return [spanKey(site.at), spanKey(node.at), resource.key].join();
}

/** It is used, varies and has no lock, and all of its work is on streams that no caller hands over. */
function isBare({ node, uses, kept, data, protection }: Staging): boolean {
  const isGiven = (step: Node): boolean =>
    isEnqueued(step) && pathsIn(step.effect.stream).some(({ root }) => root.kind === "param");
  return (
    !kept && data.varies && protection.locks.length === 0 && !isGiven(node) && !uses.some((use) => isGiven(use.node))
  );
}

function isHarmless({ matters, kept, protection: { locks, device } }: Staging): boolean {
  return !matters || (!kept && locks.length > 0 && device !== "nothing" && device !== "unknown");
}

/** Whether two writes that are each harmless may harm each other: other bytes, with no lock and order in common. */
function disagree(a: Staging, b: Staging): boolean {
  if (a === b || !sameResource(a, b)) return false;
  return shareLock(a.protection, b.protection)
    ? a.protection.through !== b.protection.through
    : a.data.varies || b.data.varies || a.data.bytes !== b.data.bytes;
}
