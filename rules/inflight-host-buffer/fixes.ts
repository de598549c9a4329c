/** Puts a wait as late as it can stand, so that the copy still overlaps whatever comes before the touch. */
import { contains } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { chainOf, meeting, type Site } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import { code } from "../evidence";
import { submission } from "../fixing/calls";
import { directivesAbove, insertUnder } from "../fixing/conditions";
import { endOf, inLoopWithout, spotsAround, type Spot } from "../fixing/spots";
import type { Fix } from "../rule";
import type { HostTouch as Hazard } from "../../analysis/queries";
import { waitFor, waitForStream, type Waiting } from "./fix-waits";

const MOST_EARLIER_SPOTS = 40;

export function fixesFor(program: Program, site: Site, hazards: readonly Hazard[]): Fix[] {
  const starts = hazards.map(({ buffer, node }) => submission(meeting(buffer.work, node)[0]));
  const spot = lastSpot(program, outsideLambdas(site, starts), starts);
  const late = spot ? beforeTouch(program, hazards, spot, waitFor) : [];
  if (late.length > 0) return late;
  for (const earlier of spot ? spotsBefore(program, spot, starts, hazards) : []) {
    const fixes = beforeTouch(program, hazards, earlier, waitForStream);
    if (fixes.length > 0) return fixes;
  }
  return afterEachCopy(program, hazards, starts);
}

/** A lambda that is given to an algorithm runs many times, and one wait before the call does for all. */
function outsideLambdas(site: Site, starts: readonly Site[]): Site {
  const { lambda, fn, caller } = site.frame;
  const outer = caller && chainOf(caller).findLast(({ frame }) => frame.fn === fn);
  return lambda && outer && !starts.some(({ at }) => contains(lambda.at, at)) ? outsideLambdas(outer, starts) : site;
}

/** Going back from a spot, the places that every path from the copies to it passes too. */
function spotsBefore(program: Program, last: Spot, starts: readonly Site[], hazards: readonly Hazard[]): Spot[] {
  const { frame, stmt } = last;
  const from = Math.max(...starts.map((start) => (start.frame === frame ? start.at.end : Infinity)));
  const earlier = spotsAround(program, { frame, stmt, at: stmt.at }, "before").flatMap((spot) => {
    const block = spot.around.at(-1);
    const siblings = block?.kind === "block" ? block.body.slice(0, block.body.indexOf(spot.stmt) + 1) : [];
    return siblings.toReversed().map((sibling): Spot => ({ ...spot, stmt: sibling }));
  });
  const label = [...earlier, undefined].findIndex((spot) => !spot || spot.stmt.kind === "label");
  return hazards.some(({ nextCall }) => nextCall)
    ? []
    : earlier
        .slice(0, Math.min(label, MOST_EARLIER_SPOTS))
        .filter((spot) => spot.stmt.at.start >= from && starts.some(({ at }) => !inLoopWithout(spot, at)));
}

/** One group of waits for each set of builds that has a copy. */
function beforeTouch(program: Program, hazards: readonly Hazard[], last: Spot, waiting: typeof waitFor): Fix[] {
  const groups = new Map<string, { spot: Spot; waits: Waiting[] }>();
  for (const hazard of hazards) {
    const directives = directivesAbove(program, hazard.buffer.work, last);
    const group = groups.get(directives.join()) ?? { spot: { ...last, directives }, waits: [] };
    const wait = waiting(program, hazard, group.spot);
    if (!wait) return [];
    group.waits.push(wait);
    groups.set(directives.join(), group);
  }
  // Two groups would each give a braceless body its braces.
  if (groups.size > 1 && last.around.at(-1)?.kind !== "block") return [];
  return fixOf(program, "first", new Map([...groups.values()].map(({ spot, waits }) => [spot, waits])));
}

function fixOf(program: Program, when: string, all: ReadonlyMap<Spot, readonly Waiting[]>): Fix[] {
  // A wait for a stream makes one for an event on it needless.
  const needed = (waits: readonly Waiting[]): Waiting[] =>
    waits.filter(
      ({ onEvent, stream }) => !onEvent || !waits.some((other) => !other.onEvent && other.stream === stream),
    );
  const names = [...all.values()].flatMap(needed).map(({ name }) => (name === "0" ? "the default stream" : code(name)));
  const parts = [...all].map(([spot, waits]) =>
    insertUnder(program, spot, [...new Set(needed(waits).map(({ statement }) => statement))]),
  );
  const title = `Wait for ${[...new Set(names)].join(" and ")} ${when} (the host blocks there)`;
  return parts.every((part) => part !== undefined) ? [{ kind: "wait", title, edits: parts.flat() }] : [];
}

/** The last place that every path from the copies to the touch passes. */
function lastSpot(program: Program, site: Site, starts: readonly Site[]): Spot | undefined {
  const { frame, stmt = program.sources.body(frame.fn).block } = site;
  if (stmt.kind === "block" && !stmt.at.macro) return endOf(program, frame, stmt);
  const inside = starts.filter(({ at }) => contains(stmt.at, at));
  if (inside.length === 0 || stmt.kind === "if") {
    // One wait before a loop does for all of its turns.
    const spots = spotsAround(program, site, "before");
    const hoisted = spots.find((spot) => starts.some(({ at }) => !inLoopWithout(spot, at)));
    return starts.some((start) => start.stmt === stmt) ? undefined : (hoisted ?? spots[0]);
  }
  // The touch is in the head of a loop that holds the copy.
  let skips = inside.length < starts.length;
  walk(stmt, ({ kind }) => (skips ||= kind === "continue"));
  return stmt.kind === "loop" && !skips ? endOf(program, frame, stmt.body) : undefined;
}

/** Where the touch cannot name the stream, the function that starts the copy still can. */
function afterEachCopy(program: Program, hazards: readonly Hazard[], starts: readonly Site[]): Fix[] {
  const waits = new Map<Spot, Waiting[]>();
  for (const [index, hazard] of hazards.entries()) {
    const start = starts[index];
    if (start !== submission(hazard.buffer.work)) return [];
    const [own] = spotsAround(program, start, "after");
    const spot = [...waits.keys()].find(({ stmt }) => stmt === own?.stmt) ?? own;
    const plain = spot && (spot.stmt.at.macro !== undefined || /^(expr|declare)$/.test(spot.stmt.kind));
    const apart = spot && !contains(spot.stmt.at, meeting(hazard.buffer.work, hazard.node)[1].at);
    const wait = plain && apart ? waitForStream(program, hazard, spot) : undefined;
    if (!spot || !wait) return [];
    waits.set(spot, [...(waits.get(spot) ?? []), wait]);
  }
  return fixOf(program, "after the copy", waits);
}
