/** An object keeps a stream, and its other functions leave work running there when they return. */
import { STREAM_TYPE } from "../apis/gpu";
import type { Variable } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { within } from "../flow/alias";
import { nodesOf } from "../flow/graph";
import { operandsOf } from "../flow/operands";
import { pendingOn } from "../flow/order";
import { isIn, storeOf, Stores, type Store } from "../flow/stores";
import { lastField, pathOf, paths, pathsIn, resultOfCall, stepped, truncated, type Path } from "../flow/values";
import type { Program } from "../program/program";
import { contextOf, refOf } from "../program/types";
import { accessesOf, workIn, type Access } from "./accesses";
import { code, doubtful, likely } from "./answer";
import { Carriers } from "./carriers";
import type { Conflict } from "./conflicts";
import { fromEntry, ordered, overtakes, watching } from "./ordered";
import { isDefaultStream } from "./same";
import { Scene } from "./scene";
import { strayLink } from "./strays";

/** A parameter of the function that a scene starts in, whether or not that uses it. */
export function parameterOf({ flow }: Scene, variable: Variable): Path {
  const { name } = variable;
  const used = flow.nodes
    .flatMap(({ effect }) => (effect.kind === "assume" ? [effect.subject] : operandsOf(effect)))
    .flatMap(pathsIn)
    .find(({ root }) => root.kind === "param" && root.name === name);
  return pathOf(used?.root ?? { kind: "param", key: `<unused ${name}>`, name, variable });
}

/** The one stream that a parameter carries, in a field or behind an accessor. */
export function carriedBy({ program, flow }: Scene, object: Path): Path | undefined {
  const { type } = object.root.variable ?? {};
  const resolved = type && program.types.resolve(refOf(type, contextOf(flow.fn)));
  if (!resolved || !program.shared(Carriers).names().carriers.has(resolved.name)) return undefined;
  const [field, another] = resolved.classes
    .flatMap(({ fact }) => fact.fields)
    .filter((fact) => program.shared(Carriers).names().types.has(fact.type.name));
  if (field)
    return another || field.type.array ? undefined : stepped(object, { kind: "field", name: field.name, fact: field });
  return resultOfCall(program.shared(Carriers).names().carriers.get(resolved.name) ?? "", [object]);
}

/** The steps on the default stream that can overtake what another entry has left running on their object's stream. */
export function conflictsWithSiblings(scene: Scene): Conflict[] {
  const { program, flow } = scene;
  const steps = workIn(scene)
    .filter(({ effect }) => isDefaultStream(effect.stream) && !effect.captured)
    .flatMap((node) => accessesOf(scene, node))
    .filter(
      ({ place, guessed }) =>
        !guessed &&
        streamBeside(place) &&
        !nodesOf(flow, "allocate").some(({ effect }) => within(place, effect.target) !== "no"),
    );
  if (steps.length === 0 || !isOffered(program, flow.fn)) return [];
  return steps.flatMap((later): Conflict[] => {
    const [store, stream] = [storeOf(later.place), streamBeside(later.place)];
    const apart = stream && strayLink(scene, later.node, stream);
    if (!store || !apart || apart.strength === "doubtful" || !isOvertaken(scene, stream, later)) return [];
    const earlier = leftRunning(program, store, stream, later, flow.fn);
    if (!earlier) return [];
    const links = [apart, likely(`callers may call ${code(flow.fn.name)} next`, flow.fn.nameAt)];
    const wait = offeredWait(program, stream);
    if (wait) links.push(doubtful(`callers may be meant to call ${code(wait.name)} first`, wait.nameAt));
    return [{ earlier, later, nextTurn: false, acrossCalls: true, idleWaits: [], links }];
  });
}

/** An entry that is called on a finished object. */
function isOffered({ entries }: Program, fn: FunctionFact): boolean {
  return fn.name.replace("~", "") !== fn.scope.at(-1) && entries.entry(fn) !== undefined;
}

/** The one stream among the fields of the caller's object that holds a buffer. */
function streamBeside(place: Path): Path | undefined {
  const [fact, another] = lastField(place)?.fact?.owner?.fields.filter(({ type }) => STREAM_TYPE.test(type.name)) ?? [];
  if (!fact || another || fact.type.array || fact.type.pointers > 0 || !/^(this|param)$/.test(place.root.kind))
    return undefined;
  const object = truncated(
    place,
    place.steps.findLastIndex(({ kind }) => kind === "field"),
  );
  return stepped(object, { kind: "field", name: fact.name, fact });
}

function isOvertaken(scene: Scene, stream: Path, { node: step }: Access): boolean {
  const arrivals: boolean[] = [];
  const watch = watching((node, pending) => {
    if (node === step) arrivals.push(!pending.unseen && overtakes(scene, pending, node));
    return node !== step;
  });
  fromEntry(scene.careful, pendingOn(stream), watch);
  return arrivals.includes(true);
}

function leftRunning(
  program: Program,
  buffer: Store,
  stream: Path,
  later: Access,
  own: FunctionFact,
): Access | undefined {
  const kept = storeOf(stream);
  const worksThere = (fn: FunctionFact): boolean => fn !== own && program.reach.gpu(fn) && isOffered(program, fn);
  for (const fn of program.shared(Stores).users(buffer, worksThere) ?? []) {
    const scene = Scene.of(program, fn);
    const found = workIn(scene)
      .filter(({ effect }) => kept && isIn(kept, effect.stream) && !effect.captured)
      .flatMap((node) => accessesOf(scene, node))
      .find(
        ({ node, place, mode, guessed }) =>
          !guessed &&
          isIn(buffer, place) &&
          (mode !== later.mode || mode === "write") &&
          mode !== "poll" &&
          !nodesOf(scene.flow, "wait").some(({ id }) => id > node.id) &&
          ordered(scene, node, scene.flow.exit).is === "no",
      );
    if (found) return found;
  }
  return undefined;
}

/** An entry that hands the stream out, or does nothing with it but wait. */
function offeredWait(program: Program, stream: Path): FunctionFact | undefined {
  const store = storeOf(stream);
  return ((store && program.shared(Stores).users(store)) ?? []).find((fn) => {
    if (!store || !isOffered(program, fn)) return false;
    const scene = Scene.of(program, fn);
    const { flow } = scene;
    const waits =
      nodesOf(flow, "wait").length > 0 && workIn(scene).length === 0 && nodesOf(flow, "destroy").length === 0;
    return waits || paths(flow.returns).some((path) => isIn(store, path));
  });
}
