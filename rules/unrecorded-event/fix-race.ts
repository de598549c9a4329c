/** Fixes for a wait whose producer is known: the event is recorded between the two. */
import { contains } from "../../analysis/facts/span";
import { mayBe, same } from "../../analysis/flow/alias";
import { exclusive } from "../../analysis/flow/branches";
import { chainOf, is, meeting, type Node, type NodeOf, type Site } from "../../analysis/flow/graph";
import { describe, paths, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code } from "../evidence";
import { streamOperand } from "../fixing/calls";
import { inLoopWithout, insertAt, isWholeBody, removeAt, spotsAround, type Spot } from "../fixing/spots";
import type { Fix } from "../rule";
import { recordsIn, type Wait } from "../../analysis/queries";
import type { UncoveredRead as Race } from "../../analysis/queries";
import { aloneAt, recordAt, waitAt, workStream } from "./fix-statements";

export function coverRace(program: Program, wait: Wait, found: Race): Fix | undefined {
  const race = inFlowOf(wait, found);
  if (!race) return undefined;
  const { producer, consumer } = race;
  if (wait.node.id < producer.id && producer.id < consumer.id) return moveWait(program, wait, race);
  const records = recordsIn(wait);
  const elsewhere = records.filter((record) => !mayBe(record.effect.stream, producer.effect.stream));
  // A record that a helper makes on another stream cannot be moved, and must not be replaced unseen.
  const stays = (record: NodeOf<"record">): boolean =>
    capturesWork(program, wait, record) ||
    (record.frame.depth > wait.site.frame.depth &&
      record.id > producer.id &&
      record.id < wait.node.id &&
      !mayBe(record.effect.stream, wait.node.effect.by ?? producer.effect.stream));
  if (elsewhere.some((record) => !exclusive(record, producer) && stays(record))) return waitAgain(program, wait, race);
  const stream = streamOperand(program, producer);
  const onItsBranch = elsewhere.some((record) => exclusive(record, producer));
  const strays = onItsBranch ? [] : records;
  const removals = isOnlyUser(wait)
    ? strays.flatMap((record) => movable(program, wait, record, stream.value) ?? [])
    : [];
  for (const spot of recordSpots(program, wait, race, onItsBranch)) {
    const record = recordAt(program, spot, wait, stream);
    if (!record) continue;
    const name = code(describe(wait.handle));
    const moved = removals.filter(({ stmt }) => stmt !== spot.stmt);
    return {
      kind: moved.length > 0 ? "move-record" : "add-record",
      title:
        moved.length > 0 ? `Move the record of ${name} after the work, on its stream` : `Record ${name} after the work`,
      edits: [...insertAt(program, spot, [record]), ...moved.map((each) => removeAt(program, each))],
    };
  }
  return undefined;
}

/** A race may come from a second lowering of the function, whose nodes have other numbers. */
function inFlowOf({ flow }: Wait, race: Race): Race | undefined {
  if (flow.nodes.includes(race.producer)) return race;
  const twin = (node: Node, other: Node): boolean => other.frame.key === node.frame.key && other.at === node.at;
  const producer = flow.nodes.find(
    (node) => node.effect.kind === race.producer.effect.kind && twin(race.producer, node),
  );
  const [{ at }] = chainOf(race.consumer) as [Site];
  const next = flow.nodes.find((node) => node.id > 0 && (chainOf(node)[0]?.at.start ?? 0) >= at.start) ?? flow.exit;
  return producer && { ...race, producer: producer as Race["producer"], consumer: { ...race.consumer, id: next.id } };
}

/** Whether a record holds work that the wait needs too, so that it has to stay. */
function capturesWork(program: Program, { flow, node: wait }: Wait, record: NodeOf<"record">): boolean {
  const { stream } = record.effect;
  if (record.id > wait.id || (wait.effect.by && same(wait.effect.by, stream) === "yes")) return false;
  return flow.nodes.some((node) => {
    const work = node.id < record.id ? workStream(program, node) : undefined;
    return work !== undefined && mayBe(work.value, stream);
  });
}

/** Another wait may rely on a record where it is. */
function isOnlyUser({ flow, node: wait, event }: Wait): boolean {
  return !flow.nodes.some(
    (node) => node !== wait && is(node, "wait") && node.effect.target && mayBe(node.effect.target, event),
  );
}

function movable(program: Program, wait: Wait, record: NodeOf<"record">, stream: Value): Spot | undefined {
  const timed = [...program.sources.words(record.frame.fn).called].some((word) => word.includes("EventElapsedTime"));
  const own = record.frame === wait.site.frame && same(record.effect.event, wait.event) === "yes";
  const spot = own && !timed ? aloneAt(program, wait.flow, record) : undefined;
  // A record of work that follows the wait is there for someone else.
  const later = wait.flow.nodes.slice(wait.node.id, record.id).flatMap((node) => workStream(program, node) ?? []);
  const isKept = paths(wait.event).some(({ root }) => root.kind !== "local");
  const serves =
    later.some(({ value }) => mayBe(value, record.effect.stream)) ||
    (isKept && record.id > wait.node.id && !mayBe(record.effect.stream, stream));
  return spot && !isWholeBody(spot) && !serves ? spot : undefined;
}

/** After the last work on the producer's stream; else just before the wait; else in the function that does the work. */
function recordSpots(program: Program, wait: Wait, { producer }: Race, onItsBranch: boolean): Spot[] {
  const between = wait.flow.nodes.filter(
    ({ id }) => id >= producer.id && (id < wait.node.id || wait.node.id < producer.id),
  );
  const lastWork = between.findLast((node) => {
    const work = workStream(program, node);
    const alongside = onItsBranch ? node.guard === producer.guard : true;
    return work && same(work.value, producer.effect.stream) === "yes" && alongside && !exclusive(node, wait.node);
  });
  const last = wait.node.id < producer.id ? producer : (lastWork ?? producer);
  const [work, waiting] = meeting(last, wait.node);
  const outside = (spots: readonly Spot[], other: Site): Spot[] =>
    spots.filter(({ stmt }) => !contains(stmt.at, other.at)).slice(-1);
  const touched = between.some(
    (node) =>
      node.id > last.id &&
      !exclusive(node, last) &&
      ((is(node, "create") && mayBe(node.effect.target, wait.event)) ||
        (is(node, "record") && mayBe(node.effect.event, wait.event) && node.id < wait.node.id)),
  );
  const chain = chainOf(last);
  const beside = chain
    .slice(chain.indexOf(work))
    .flatMap((site) => spotsAround(program, site, "after").slice(0, 1))
    .filter((spot) => spot.frame !== work.frame || !inLoopWithout(spot, waiting.at))
    .filter(({ stmt }) => stmt.kind === "expr" || stmt.kind === "declare" || stmt.at.macro !== undefined);
  if (onItsBranch || wait.node.id < producer.id) return beside;
  const beforeWait = outside(spotsAround(program, waiting, "before"), work);
  return touched ? beforeWait : [...outside(spotsAround(program, work, "after"), waiting), ...beforeWait, ...beside];
}

/** The wait stands before the work itself, so it is the wait that has to move. */
function moveWait(program: Program, wait: Wait, { producer, consumer }: Race): Fix | undefined {
  const old = aloneAt(program, wait.flow, wait.node);
  const reader = chainOf(consumer).find(({ frame }) => frame.key === wait.node.frame.key);
  const work = chainOf(producer).find(({ frame }) => frame === wait.node.frame);
  if (!old || !reader || !work) return undefined;
  const spot = spotsAround(program, { ...reader, frame: work.frame }, "before").findLast(
    ({ stmt }) => !contains(stmt.at, work.at),
  );
  const recorded = recordsIn(wait).some(
    (record) => record.id > producer.id && record.id < consumer.id && record.guard === producer.guard,
  );
  const record = recorded ? "" : spot && recordAt(program, spot, wait, streamOperand(program, producer));
  const moved = spot && waitAt(program, spot, wait);
  if (!moved || record === undefined) return undefined;
  // Where it stands, the wait may be for the caller's record, or for one on another stream.
  const serves =
    paths(wait.event).some(({ root }) => root.kind === "param") ||
    recordsIn(wait).some(({ effect }) => !mayBe(effect.stream, producer.effect.stream));
  return {
    kind: recorded ? "move-record" : "add-record",
    title: `Wait for ${code(describe(wait.handle))} after it is recorded`,
    edits: [...(serves ? [] : [removeAt(program, old)]), ...insertAt(program, spot, [record, moved].filter(Boolean))],
  };
}

/** The event already brings in another stream's work, so it is used a second time. */
function waitAgain(program: Program, wait: Wait, { producer }: Race): Fix | undefined {
  const before = recordsIn(wait).findLast(({ id }) => id < wait.node.id);
  const [spot] = spotsAround(program, wait.site, "after");
  const record = spot && recordAt(program, spot, wait, streamOperand(program, producer));
  const again = spot && waitAt(program, spot, wait);
  if (!before || !record || !again || !aloneAt(program, wait.flow, wait.node)) return undefined;
  return {
    kind: "add-record",
    title: `Record ${code(describe(wait.handle))} on the producer's stream too, and wait again`,
    edits: insertAt(program, spot, [record, again]),
  };
}
