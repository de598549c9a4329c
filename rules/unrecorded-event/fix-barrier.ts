/** A barrier where the caller's object is handed over, so that it also orders the users that never wait for the event. */
import { POP_CONTEXT, PUSH_CONTEXT } from "../../analysis/apis/gpu";
import type { Dialect } from "../../analysis/apis/rows";
import type { Expr } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import { contains, spanKey } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { chainOf, is, nodesOf, type Flow, type Node } from "../../analysis/flow/graph";
import { isIn, Stores, type Store } from "../../analysis/flow/stores";
import { describe, paths } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { accessesOf, handOver, obstacleToWait, Scene, waitsIn, workIn, type EmptyWait } from "../../analysis/queries";
import { code } from "../evidence";
import { checkedCall, gpuCall } from "../fixing/calls";
import { attempt, demand } from "../fixing/demand";
import { insertAt, localAt, offsetOf, pointOf, spotsAround, type Spot } from "../fixing/spots";
import { indentUnit } from "../fixing/style";
import type { Edit, Fix } from "../rule";

/** The first use of the object in a flow, and the spot before it. */
interface Place {
  readonly flow: Flow;
  readonly node: Node;
  readonly spot: Spot;
}

export function barrier(program: Program, hazard: EmptyWait): Fix | undefined {
  const { wait, life } = hazard;
  const { store } = life;
  const fix = (where: string, places: () => readonly Place[]): Fix | undefined =>
    attempt(() => ({
      kind: "barrier",
      title: `Wait for all of the device's work ${where} (the host blocks, and calls no longer overlap)`,
      edits: places().flatMap((place) => barrierAt(program, place, wait.node.effect.dialect)),
    }));
  if (!store) return undefined;
  return (
    fix("where the object is handed over", () => dispatches(program, hazard, store)) ??
    fix(`before each wait on ${code(describe(wait.handle))}`, () => eachWait(program, hazard, store))
  );
}

/** One place in each function through which a caller can come to the waits without the record. */
function dispatches(program: Program, { wait, life }: EmptyWait, store: Store): Place[] {
  const flows = new Map<FunctionFact, Flow>();
  const next = (): Flow | undefined => {
    const cause = handOver(program, wait, life, new Set(flows.keys()));
    return cause?.kind === "hand-over" ? cause.bypass.flow : undefined;
  };
  for (let flow = next(); flow; flow = next()) flows.set(flow.fn, flow);
  demand(flows.size > 0, "the dispatch is known");
  const callsAnother = (flow: Flow): boolean => flow.frames.some(({ fn }) => fn !== flow.fn && flows.has(fn));
  return [...flows.values()].filter((flow) => !callsAnother(flow)).map((flow) => dispatchIn(program, flow, store));
}

function dispatchIn(program: Program, flow: Flow, store: Store): Place {
  const scene = new Scene(program, flow);
  const waits = nodesOf(flow, "wait").filter(({ effect }) => effect.target && isIn(store, effect.target));
  const readers = workIn(scene).filter(
    (node) =>
      !(is(node, "copy") && node.effect.direction === "to-device") &&
      accessesOf(scene, node).some(
        ({ mode, place }) => mode === "read" && place.root.kind === "param" && place.steps.length > 0,
      ),
  );
  const users = [...waits, ...readers.filter(({ id }) => id < (waits.at(-1)?.id ?? 0))].sort((a, b) => a.id - b.id);
  const sites = users.map((node) => chainOf(node)[0] ?? node);
  const [node, site] = [users[0], sites[0]];
  demand(node && site, "the object is used");
  const isOnEveryWay = ({ around }: Spot): boolean => {
    // The builds that leave this code out have no GPU.
    const block = around.findLast((each) =>
      each.kind === "block" ? each.scoped : each.kind !== "if" || program.spelling(each.at).startsWith("if"),
    );
    return block?.kind === "block" && sites.every(({ at }) => contains(block.at, at));
  };
  const spots = spotsAround(program, site, "before").filter(isOnEveryWay);
  const spot = spots.find(({ around }) => !around.some(({ kind }) => kind === "loop"));
  demand(spot, "every use comes after one statement");
  return { flow, node, spot };
}

/** Where the dispatch cannot name the API or the context, any wait may be the first that the caller's buffer meets. */
function eachWait(program: Program, { wait }: EmptyWait, store: Store): Place[] {
  const others = [...program.shared(Stores).flowsUsing(store)]
    .flatMap((flow) => waitsIn(program, flow))
    .filter(({ event }) => isIn(store, event) && paths(event).some(({ root }) => root.kind === "param"));
  const waits = new Map([wait, ...others].map((each) => [spanKey(each.site.at), each]));
  const places = [...waits.values()].map(({ flow, site, node }): Place => {
    const spots = spotsAround(program, site, "before");
    const spot = spots.find(({ around }) => !around.some(({ kind }) => kind === "loop")) ?? spots[0];
    demand(spot, "the wait is in a statement");
    return { flow, node, spot };
  });
  const follows = (spot: Spot, earlier: Spot): boolean =>
    earlier.stmt.at.start < spot.stmt.at.start && spot.around.some((each) => each === earlier.around.at(-1));
  return places.filter(
    ({ spot }, index) =>
      !places.some((other, at) => follows(spot, other.spot) || (at < index && other.spot.stmt === spot.stmt)),
  );
}

function barrierAt(program: Program, { flow, node, spot }: Place, dialect: Dialect): Edit[] {
  const obstacle = obstacleToWait(new Scene(program, flow), pointOf(spot), undefined, {});
  const call = gpuCall(program, spot, dialect, { does: "barrier" });
  demand(call && !obstacle, "the host can wait here");
  const switches = nodesOf(flow, "set-device").filter(({ frame }) => frame.fn !== spot.frame.fn);
  const context = dialect === "driver" ? contextAt(program, spot) : undefined;
  if (!context) {
    // A barrier acts on the current context or device, which the callee would select only later.
    const isLate = (other: Node): boolean =>
      other.id < node.id && chainOf(other).some(({ frame, at }) => frame === spot.frame && at.start >= offsetOf(spot));
    demand(!switches.some(isLate), "the right device is selected");
    return insertAt(program, spot, [call]);
  }
  const lines = [
    checkedCall(program, spot, dialect, PUSH_CONTEXT, context.text),
    call,
    checkedCall(program, spot, dialect, POP_CONTEXT, "NULL"),
  ];
  demand(
    lines.every((line) => line !== undefined),
    "the context can be pushed here",
  );
  const step = indentUnit(program.sources.text(spot.stmt.at.file) ?? "");
  return insertAt(
    program,
    spot,
    context.optional ? [`if (${context.text}) {`, ...lines.map((line) => step + line), "}"] : lines,
  );
}

/**
 * The context that the function pushes for its calls, unless it is current at the spot. Failing that, one that another
 * function of the file takes from a parameter which this one has too. It is `optional` if the file tests for it.
 */
function contextAt(program: Program, spot: Spot): { text: string; optional: boolean } | undefined {
  const { sources } = program;
  const { fn } = spot.frame;
  const argumentsOf = (api: string, within: FunctionFact): Expr[] => {
    const found = new Map<number, Expr>();
    walk(sources.body(within).block, (each) => {
      const [arg] = each.kind === "call" && "name" in each.callee && each.callee.name.startsWith(api) ? each.args : [];
      if (arg) found.set(arg.at.start, arg);
    });
    return [...found.values()];
  };
  const before = (api: string): number => argumentsOf(api, fn).filter(({ at }) => at.start < offsetOf(spot)).length;
  if (before(PUSH_CONTEXT) > before(POP_CONTEXT)) return undefined;
  const others = sources
    .outline(fn.file)
    .functions.filter((other) => other.bodyAt && sources.words(other).all.has(PUSH_CONTEXT));
  const texts = [fn, ...others].flatMap((other) =>
    argumentsOf(PUSH_CONTEXT, other).flatMap(({ at }) => {
      const [text, root = ""] = /^(\w+)(?:(?:->|\.)\w+)*$/.exec(program.spelling(at)) ?? [];
      const mine = localAt(program, fn, spot.around, offsetOf(spot), root);
      const theirs = other.params.find(({ name }) => name === root);
      const isGlobal = !mine && !theirs && program.names.inFile("variable", root, fn.file).length > 0;
      const isSame =
        mine && (other === fn || (theirs?.type.name === mine.type.name && theirs.type.pointers === mine.type.pointers));
      return text && !at.macro && (isGlobal || isSame) ? [text] : [];
    }),
  );
  const [text] = texts;
  demand(
    texts.every((each) => each === text),
    "there is one context",
  );
  return text
    ? { text, optional: new RegExp(`\\bif\\s*\\(!?${text}\\b`).test(sources.text(fn.file) ?? "") }
    : undefined;
}
