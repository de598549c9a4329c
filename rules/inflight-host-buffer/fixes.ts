/** Puts a wait as late as it can stand, so that the copy still overlaps whatever comes before the touch. */
import { contains } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { meeting, type Site } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import { code } from "../evidence";
import { submission } from "../fixing/calls";
import { endOf, inLoopWithout, insertAt, spotsAround, type Spot } from "../fixing/spots";
import type { Fix } from "../rule";
import type { Hazard } from "./flights";
import { waitFor, waitForStream, type Waiting } from "./waits";

export function fixesFor(program: Program, site: Site, hazards: readonly Hazard[]): Fix[] {
  const starts = hazards.map(({ buffer, node }) => submission(meeting(buffer.copy, node)[0]));
  const spot = lastSpot(program, site, starts);
  const waits = hazards.map((hazard) => spot && waitFor(program, hazard, spot));
  if (spot && waits.every((wait) => wait !== undefined)) {
    // A wait for a stream makes one for an event on it needless.
    const stream = (index: number): string | undefined => hazards[index]?.buffer.copy.effect.stream.key;
    const needed = waits.filter(
      ({ onEvent }, index) => !onEvent || !waits.some((other, at) => !other.onEvent && stream(at) === stream(index)),
    );
    return [fixOf(program, "first", new Map([[spot, needed]]))];
  }
  return afterEachCopy(program, hazards, starts);
}

function fixOf(program: Program, when: string, waits: ReadonlyMap<Spot, readonly Waiting[]>): Fix {
  const names = new Set(
    [...waits.values()].flat().map(({ name }) => (name === "0" ? "the default stream" : code(name))),
  );
  return {
    kind: "wait",
    title: `Wait for ${[...names].join(" and ")} ${when}`,
    edits: [...waits].flatMap(([spot, here]) =>
      insertAt(program, spot, [...new Set(here.map(({ statement }) => statement))]),
    ),
  };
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
    if (start !== submission(hazard.buffer.copy)) return [];
    const [own] = spotsAround(program, start, "after");
    const spot = [...waits.keys()].find(({ stmt }) => stmt === own?.stmt) ?? own;
    const plain = spot && (spot.stmt.at.macro !== undefined || /^(expr|declare)$/.test(spot.stmt.kind));
    const apart = spot && !contains(spot.stmt.at, meeting(hazard.buffer.copy, hazard.node)[1].at);
    const wait = plain && apart ? waitForStream(program, hazard, spot) : undefined;
    if (!spot || !wait) return [];
    waits.set(spot, [...(waits.get(spot) ?? []), wait]);
  }
  return [fixOf(program, "after the copy", waits)];
}
