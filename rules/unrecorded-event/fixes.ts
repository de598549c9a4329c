/** One fix for each cause. Where a race shows the producer, see fix-race.ts. */
import { EVENT_CLASS } from "../../analysis/apis/classes";
import { contains, spanKey } from "../../analysis/facts/span";
import { mayBe, same } from "../../analysis/flow/alias";
import { exclusive } from "../../analysis/flow/branches";
import { Flows } from "../../analysis/flow/flows";
import { chainOf, meeting, nodesOf, type Flow, type NodeOf, type Site } from "../../analysis/flow/graph";
import type { Found } from "../../analysis/flow/stores";
import { describe, paths } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code } from "../evidence";
import { eventOperand, gpuCall, streamOperand } from "../fixing/calls";
import { spell } from "../fixing/operands";
import { inLoopWithout, insertAt, rangeOf, removeAt, spotsAround, type Spot } from "../fixing/spots";
import type { Edit, Fix } from "../rule";
import { recordsIn, type Cause, type EmptyWait as Hazard, type Wait } from "../../analysis/queries";
import { barrier } from "./fix-barrier";
import { coverRace } from "./fix-race";

import { aloneAt, isSafeAt, recordAt, waitAt, workStream } from "./fix-statements";

type CompiledOut = Extract<Cause, { kind: "compiled-out" }>;
type Replaced = Extract<Cause, { kind: "replaced" }>;

export function fixesFor(program: Program, hazard: Hazard): Fix[] {
  // PyTorch makes its event at the first `record`, so the runtime's calls have none to work on.
  if (EVENT_CLASS.test(hazard.wait.event.type?.type.name ?? "")) return [];
  const fix = fixFor(program, hazard);
  if (!fix || fix.edits.length === 0) return [];
  const cost = hazard.wait.node.effect.by ? "the stream then really waits" : "the host then really waits";
  return [fix.kind === "barrier" ? fix : { ...fix, title: `${fix.title} (${cost})` }];
}

function fixFor(program: Program, hazard: Hazard): Fix | undefined {
  const { wait, cause } = hazard;
  switch (cause.kind) {
    case "never":
      return cause.race ? coverRace(program, wait, cause.race) : recordAfterWork(program, hazard);
    case "uncovered":
      return coverRace(program, wait, cause.race);
    case "compiled-out":
      return recordAlways(program, hazard, cause);
    case "replaced":
      return waitAfterEach(program, wait, cause) ?? chainRecords(program, wait, cause);
    case "hand-over":
      return barrier(program, hazard);
  }
}

/** A fix with all of its parts, or none. */
function whole(kind: string, title: string, parts: readonly (readonly Edit[] | undefined)[]): Fix | undefined {
  return parts.every((part) => part !== undefined) ? { kind, title, edits: parts.flat() } : undefined;
}

function distinct<T>(items: readonly T[], site: (item: T) => Site): T[] {
  return [...new Map(items.map((item) => [spanKey(site(item).at), item])).values()];
}

/** With no data to follow, the event is meant for the work of this function or, for a member, of the other methods. */
function recordAfterWork(program: Program, { wait, life }: Hazard): Fix | undefined {
  const own = recordIn(program, wait, wait.flow, life.store !== undefined);
  const owner = paths(wait.event).every(({ root }) => root.kind === "this") && program.types.ownerOf(wait.flow.fn);
  const methods = (owner ? owner.methods.flatMap((method) => program.calls.definitions(method, owner)) : [])
    .filter((fn) => fn !== wait.flow.fn && fn.name.replace("~", "") !== wait.flow.fn.scope.at(-1))
    .map((fn) => program.shared(Flows).of(fn))
    .filter((flow) => !nodesOf(flow, "wait").some(({ effect }) => !effect.incidental));
  // An event that the waiting method makes may not exist yet in the others.
  if (own?.length === 0 && life.creations.some(({ flow }) => flow.fn === wait.flow.fn)) return undefined;
  const parts = own?.length === 0 ? [...new Set(methods)].map((flow) => recordIn(program, wait, flow, true)) : [own];
  return whole("add-record", `Record ${code(describe(wait.handle))} after the work`, parts);
}

/** No edits if the function has no work to record; `undefined` if it is not clear which work is meant. */
function recordIn(program: Program, wait: Wait, flow: Flow, kept: boolean): Edit[] | undefined {
  const { node: waiting } = wait;
  const work = flow.nodes.flatMap((node) => {
    const stream = workStream(program, node);
    if (!stream || ("blocking" in node.effect && node.effect.blocking)) return [];
    // What is on another branch is waited for by a later call.
    if (flow !== wait.flow || exclusive(node, waiting)) return kept ? [stream] : [];
    return node.id < waiting.id && !(waiting.effect.by && mayBe(waiting.effect.by, stream.value)) ? [stream] : [];
  });
  const last = work.at(-1);
  if (!last) return [];
  if (work.some(({ value }) => same(value, last.value) !== "yes")) return undefined;
  const site = flow === wait.flow ? meeting(last.site, waiting)[0] : (chainOf(last.site)[0] ?? last.site);
  const spots = spotsAround(program, site, "after");
  const starts = work.flatMap((each) => chainOf(each.site).filter(({ frame }) => frame === site.frame));
  const spot = spots.find(
    (each) =>
      !inLoopWithout(each, waiting.at) &&
      starts.every(({ at }) => contains(each.stmt.at, at) || contains(each.around.at(-1)?.at ?? at, at)),
  );
  const unborn = nodesOf(flow, "create").some(
    ({ effect, at }) => mayBe(effect.target, wait.event) && at.file === site.at.file && at.start > site.at.start,
  );
  if (!spot || spot.stmt.kind === "return" || contains(spot.stmt.at, waiting.at)) return undefined;
  const place = unborn ? spotsAround(program, wait.site, "before")[0] : spot;
  const record = place && recordAt(program, place, { ...wait, flow }, last);
  return record ? insertAt(program, place, [record]) : undefined;
}

function recordAlways(program: Program, { wait, life }: Hazard, { guard }: CompiledOut): Fix | undefined {
  const replace = ({ flow, node }: Found<NodeOf<"record">>): Edit[] | undefined => {
    const record = (spot: Spot): string | undefined =>
      recordAt(program, spot, { ...wait, flow }, streamOperand(program, node), eventOperand(program, node));
    const [own, outer] = spotsAround(program, node, "after");
    const inMacro = own?.stmt.kind === "if" && own.stmt.test.kind === "config";
    const conditional = inMacro ? own : outer;
    if (!own || conditional?.stmt.kind !== "if") return undefined;
    const condition = program.spelling(conditional.stmt.test.at) === program.spelling(guard.at);
    const text = inMacro || condition ? record(conditional) : undefined;
    if (!text) return undefined;
    const others = flow.nodes.filter(
      (other) => other !== node && contains(own.stmt.at, other.at) && other.effect.kind !== "assume",
    );
    if (inMacro && others.length === 0) return [{ ...rangeOf(program, own.stmt), text }];
    const old = inMacro ? undefined : aloneAt(program, flow, node);
    return [...(old ? [removeAt(program, old)] : []), ...insertAt(program, conditional, [text])];
  };
  const title = `Record ${code(describe(wait.handle))} in every build`;
  return whole("add-record", title, distinct(life.records, ({ node }) => node).map(replace));
}

/** A wait takes what the event holds at that moment, so one event serves any number of streams in turn. */
function waitAfterEach(program: Program, wait: Wait, { first }: Replaced): Fix | undefined {
  const records = recordsIn(wait).filter(({ id }) => id >= first.id && id < wait.node.id);
  const last = records.at(-1);
  const looped = last?.inside.loops.some((loop) => !wait.node.inside.loops.includes(loop)) ?? false;
  const parts = (looped ? records : records.slice(0, -1)).map((record) => {
    const [site] = meeting(record, wait.node);
    const [spot] = spotsAround(program, site, "after");
    const plain = spot && (spot.stmt.kind === "expr" || spot.stmt.at.macro !== undefined);
    const hidden = record.inside.loops.some((loop) => loop.frame.depth > site.frame.depth);
    const again = plain && !hidden && waitAt(program, spot, wait, eventOperand(program, record));
    return again ? insertAt(program, spot, [again]) : undefined;
  });
  // If the loop makes no turn, the wait is still there for an earlier record.
  const isSpent = looped && wait.node.guard === first.guard && recordsIn(wait)[0] === first;
  const old = isSpent ? aloneAt(program, wait.flow, wait.node) : undefined;
  const title = `Wait for ${code(describe(wait.handle))} after each record`;
  return whole("move-record", title, [...parts, old && wait.site === wait.node ? [removeAt(program, old)] : []]);
}

/** Where the records cannot name the waiting stream, each stream takes over what the event held before it records. */
function chainRecords(program: Program, wait: Wait, { first, second }: Replaced): Fix | undefined {
  const records = recordsIn(wait).filter(({ id }) => (id > first.id && id < wait.node.id) || id === second.id);
  const parts = distinct(records, (record) => record).map((record) => {
    const spot = aloneAt(program, wait.flow, record);
    const operand = eventOperand(program, record);
    const event = spot && operand && spell(program, operand, spot);
    const stream = spot && spell(program, streamOperand(program, record), spot);
    const call =
      event && stream && gpuCall(program, spot, record.effect.dialect, { does: "stream-wait-event", event, stream });
    const safe =
      spot && isSafeAt(program, wait.flow, spot, record, { stream: record.effect.stream, event: wait.event });
    return call && safe ? insertAt(program, spot, [call]) : undefined;
  });
  return whole("move-record", "Make each stream wait for the previous record before it records", parts);
}
