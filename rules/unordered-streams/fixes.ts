/** Orders all that is unordered between two streams of one function, with an event for each direction. */
import { contains } from "../../analysis/facts/span";
import { deviceAt, deviceKey } from "../../analysis/flow/devices";
import { chainOf, nodesOf, type Node, type Site } from "../../analysis/flow/graph";
import { indexesOf, inputsOf, type Value } from "../../analysis/flow/values";
import {
  accesses,
  describe,
  hasPolling,
  meeting,
  nameOfStream,
  obstacleToCall,
  ordered,
  Scene,
  type Conflict,
  type Gap,
  type Program,
  type Unordered,
  type Work,
} from "../../analysis/queries";
import { replaceArgument } from "../fixing/arguments";
import { gpuCall, streamOperand } from "../fixing/calls";
import { attempt, demand } from "../fixing/demand";
import { exitsBetween, withEvent, type Line } from "../fixing/events";
import { parameterOperand, spell, type Operand } from "../fixing/operands";
import { endOf, inLoopWithout, insertAll, offsetOf, pointOf, spotsAround, type Spot } from "../fixing/spots";
import { freshName, joinName } from "../fixing/style";
import type { Fix } from "../rule";

type Cause = Conflict | Gap;

/** A stream, and the work that shows it to be usable. */
interface Side {
  readonly stream: Value;
  readonly work: Work;
  readonly given?: boolean;
}

/** A record or a wait. */
interface Mark {
  readonly does: "record" | "stream-wait-event";
  readonly spot: Spot;
  readonly stream: string;
}

export function fixesFor(program: Program, own: Cause, { conflicts, gaps }: Unordered): Fix[] {
  const [start = siteOf(own)] = chainOf(siteOf(own));
  const scene = Scene.of(program, start.frame.fn);
  const pair = (cause: Cause): string =>
    sidesOf(cause)
      .map(({ stream }) => stream.key)
      .sort()
      .join();
  const alike = [...conflicts, ...gaps].filter(
    (cause) => pair(cause) === pair(own) && siteOf(cause).frame === siteOf(own).frame,
  );
  const fixes = [
    attempt(() => freeOnLastUser(scene, own)),
    attempt(() => addEvents(scene, alike)) ?? attempt(() => addEvents(scene, [own])),
  ];
  return hasPolling(scene) ? [] : fixes.filter((fix) => fix !== undefined);
}

function siteOf(cause: Cause): Site {
  return "earlier" in cause
    ? meeting(cause.earlier.node, cause.later.node)[1]
    : (chainOf(cause.access.node)[0] ?? cause.access.node);
}

/** The stream that goes first, and the one that is to wait. */
function sidesOf(cause: Cause): readonly [Side, Side] {
  const side = (work: Work): Side => ({ stream: work.effect.stream, work });
  if ("earlier" in cause) return [side(cause.earlier.node), side(cause.later.node)];
  const [own, given] = [side(cause.access.node), { stream: cause.given, work: cause.access.node, given: true }];
  return cause.missing === "fork" ? [given, own] : [own, given];
}

function nameAt(scene: Scene, { stream, work, given }: Side, spot: Spot): string {
  const { program } = scene;
  const operands: Operand[] = given
    ? [...parameterOperand(program, stream, work, spot), { site: work, value: stream }]
    : [streamOperand(program, work)];
  const name = operands.map((operand) => spell(program, operand, spot)).find(Boolean);
  demand(name && !obstacleToCall(scene, pointOf(spot), work, { stream }), "the stream can be used here");
  return name;
}

/** Whether the same words may name another stream at another time. */
function rotates({ stream }: Side): boolean {
  const picked = inputsOf(stream).some((path) =>
    [...indexesOf(path), ...(path.root.args ?? [])].some(({ kind }) => kind !== "constant"),
  );
  return picked || stream.kind === "either";
}

function marksFor(scene: Scene, cause: Cause): Mark[] {
  const { program } = scene;
  const [from, to] = sidesOf(cause);
  const marks = (record: Spot, wait: Spot): Mark[] => [
    { does: "record", spot: record, stream: nameAt(scene, from, record) },
    { does: "stream-wait-event", spot: wait, stream: nameAt(scene, to, wait) },
  ];
  const beside = (site: Site, side: Spot["side"]): Spot => {
    const [spot] = spotsAround(program, site, side);
    const leaves =
      /^(loop|switch)$/.test(spot?.stmt.kind ?? "") ||
      (side === "after" && /^(return|if)$/.test(spot?.stmt.kind ?? ""));
    demand(spot && (!leaves || spot.stmt.at.macro), "the work is a statement of its own");
    return spot;
  };
  const site = siteOf(cause);
  if ("given" in cause) {
    const spot = beside(site, cause.missing === "fork" ? "before" : "after");
    const late =
      cause.missing === "join" && !rotates(from) ? attempt(() => marks(spot, lastSpot(program, spot))) : undefined;
    return late ?? marks(spot, spot);
  }
  const [first] = meeting(from.work, to.work);
  const wait = beside(site, "before");
  if (cause.nextTurn && !wait.around.some(({ kind, at }) => kind === "loop" && contains(at, first.at))) {
    // The earlier work is the previous call's, and a local event does not last that long.
    demand(!rotates(from), "the stream is the previous call's");
    return marks(wait, wait);
  }
  const record = beside(first, "after");
  demand(cause.nextTurn || record.stmt !== wait.stmt, "a statement can stand between the two");
  const inStep =
    record.around.at(-1) === wait.around.at(-1) &&
    (!cause.nextTurn || exitsBetween(program, wait, record).length === 0);
  if (!rotates(from) || inStep) return marks(record, wait);
  // The next record would replace this one.
  demand(!rotates(to) && inLoopWithout(record, wait.stmt.at), "one stream waits for them all");
  return marks(record, record);
}

/** The end of the function, if every path from a spot comes there. The caller's stream goes on until then. */
function lastSpot(program: Program, spot: Spot): Spot {
  const { block } = program.sources.body(spot.frame.fn);
  const last = block.body.at(-1);
  const [before] =
    last?.kind === "return" ? spotsAround(program, { frame: spot.frame, stmt: last, at: last.at }, "before") : [];
  const end = before ?? endOf(program, spot.frame, block);
  demand(end && offsetOf(end) >= offsetOf(spot), "the function has one end");
  demand(exitsBetween(program, { ...spot, around: end.around }, end).length === 0, "no path leaves before it");
  return end;
}

/** Without a record that the next replaces, and a wait that the previous makes needless. */
function needed(program: Program, all: readonly Mark[]): Mark[] {
  const marks = all.toSorted((a, b) => offsetOf(a.spot) - offsetOf(b.spot) || a.does.localeCompare(b.does));
  const repeats = (earlier: Mark | undefined, later: Mark | undefined): boolean =>
    earlier !== undefined &&
    earlier.does === later?.does &&
    earlier.stream === later.stream &&
    earlier.spot.around.at(-1) === later.spot.around.at(-1) &&
    earlier.spot.around.at(-1)?.kind === "block" &&
    exitsBetween(program, earlier.spot, later.spot).length === 0;
  return marks.filter(
    (mark, at) => !(mark.does === "record" ? repeats(mark, marks[at + 1]) : repeats(marks[at - 1], mark)),
  );
}

/** An event belongs to one GPU, and only that GPU's streams can record it. */
function isOnOneGpu({ flow }: Scene, { stream, work }: Side, marks: readonly Mark[]): boolean {
  const device = (node: Node): string => deviceKey(deviceAt(flow, node)?.effect.device);
  const made = nodesOf(flow, "create").filter(
    ({ effect }) =>
      effect.what === "stream" && describe(effect.target).split("[")[0] === describe(stream).split("[")[0],
  );
  const first = Math.min(
    ...marks.map(({ spot }) => (spot.around.find(({ kind }) => kind === "loop") ?? spot.stmt).at.start),
  );
  const switches = nodesOf(flow, "set-device").some((node) => {
    const at = chainOf(node).find(({ frame }) => frame === marks[0]?.spot.frame)?.at;
    return node.inside.loops.length > 0 || (at !== undefined && at.start >= first && node.id <= work.id);
  });
  return !switches && made.every((node) => device(node) === device(work));
}

function addEvents(scene: Scene, causes: readonly Cause[]): Fix {
  const { program } = scene;
  const directions = new Map<string, Cause[]>();
  for (const [index, cause] of causes.entries()) {
    if (causes.slice(0, index).some((earlier) => isForked(program, cause, earlier))) continue;
    const { key } = sidesOf(cause)[0].stream;
    directions.set(key, [...(directions.get(key) ?? []), cause]);
  }
  const names = new Set<string>();
  const titles: string[] = [];
  const lines = [...directions.values()].flatMap((group): Line[] => {
    const [from, to] = group.map(sidesOf)[0] ?? [];
    const marks = needed(
      program,
      group.flatMap((cause) => marksFor(scene, cause)),
    );
    demand(from && to && isOnOneGpu(scene, from, marks), "the event is on the stream's GPU");
    demand(from.stream.kind !== "constant" || to.stream.kind !== "constant", "both streams can be named");
    const event = eventName(program, marks, names);
    const { dialect } = to.work.effect;
    const uses = marks.map(({ does, spot, stream }): Line => {
      const text = gpuCall(program, spot, dialect, { does, event, stream });
      demand(text, "the call can be written here");
      return [spot, text];
    });
    const same = from.stream.key === to.stream.key;
    titles.push(
      same
        ? "each stream wait for the previous one"
        : `${nameOfStream(to.stream)} wait for ${nameOfStream(from.stream)}`,
    );
    return withEvent(program, dialect, event, uses);
  });
  return {
    kind: "add-event",
    title: `Make ${titles.join(", and ")}, with an event (less overlap; the host does not wait)`,
    edits: insertAll(program, lines),
  };
}

/** `producer_to_consumer`. Two fixes in one function may be applied at once, so each pair has its own name. */
function eventName({ sources }: Program, marks: readonly Mark[], taken: Set<string>): string {
  const text = sources.text(marks[0]?.spot.stmt.at.file ?? "") ?? "";
  const [from, to] = ["record", "stream-wait-event"].map((does) => {
    const stream = marks.find((mark) => mark.does === does)?.stream ?? "";
    const [, name = "default", index = ""] = /([A-Za-z]\w*?)_*(?:[[(](\d*).*[\])])?$/.exec(stream) ?? [];
    return name + index;
  }) as [string, string];
  const isTaken = (name: string): boolean => taken.has(name) || new RegExp(`\\b${name}\\b`).test(text);
  const name = freshName(
    from === to ? joinName(from, "previous", from) : joinName(`${from} ${to}`, from, "to", to),
    isTaken,
  );
  taken.add(name);
  return name;
}

/** A side stream that is forked stays so. */
function isForked(program: Program, cause: Cause, earlier: Cause): boolean {
  if (!("given" in cause && "given" in earlier) || cause.missing !== "fork" || earlier.missing !== "fork") return false;
  const [first, second] = [earlier, cause].map((each) => spotsAround(program, siteOf(each), "before")[0]);
  const block = first?.around.at(-1);
  return !rotates(sidesOf(cause)[1]) && block?.kind === "block" && second?.around.includes(block) === true;
}

/** Memory that this function allocated is freed on the stream whose work comes after all of its other uses. */
function freeOnLastUser(scene: Scene, cause: Cause): Fix {
  const { program, flow } = scene;
  demand("earlier" in cause && !cause.nextTurn, "two steps are in sight");
  const { node: free, place } = cause.later;
  const [from] = sidesOf(cause);
  const [spot] = spotsAround(program, free, "before");
  const old = free.call?.args[1];
  demand(
    free.effect.kind === "launch" && free.effect.frees && free.call && old && spot && !rotates(from),
    "it is a free",
  );
  const isOwn = nodesOf(flow, "allocate").some(({ effect }) => effect.target.key === place.key);
  const isBefore = ({ node }: { node: Work }): boolean =>
    node.id === free.id ||
    (node.id < free.id && node.effect.stream.key === from.stream.key) ||
    (node.id < from.work.id && ordered(scene, node, flow.nodes[from.work.id] ?? from.work).is === "yes");
  demand(
    isOwn && from.work.guard === free.guard && accesses(scene, place).every(isBefore),
    "that stream is the last user",
  );
  return {
    kind: "same-stream",
    title: `Free it on ${nameOfStream(from.stream)}, which uses it last (no new wait)`,
    edits: [replaceArgument(free.call, old, nameAt(scene, from, spot))],
  };
}
