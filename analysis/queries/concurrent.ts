/** Who runs at the same time: the threads that a scene shows, and the callers that a project invites. */
import { THREAD_IDENTITY } from "../apis/host";
import type { FunctionFact } from "../facts/outline";
import { isUnit } from "../file-kinds";
import { areAlternatives, exclusive, inOneLoop } from "../flow/branches";
import { deviceAt, deviceKey, mayVary } from "../flow/devices";
import { guardsOf, is, nodesOf, type Flow, type Node } from "../flow/graph";
import { dependsOn, pathsIn, type Value } from "../flow/values";
import type { Program } from "../program/program";
import { certain, code, doubtful, likely, type Link } from "./answer";
import { invitation, type Overlapping } from "./invitation";
import { route } from "./routes";
import type { Scene } from "./scene";

export interface Concurrency {
  readonly grade: "shown" | "invited" | "unlikely";
  /** Where the threads start, or the entry with the calls from it and the sign that grades it. */
  readonly links: readonly Link[];
  /** The step that starts the threads, where the source shows them. */
  readonly spawn?: Node;
}

/** Whether two steps, or one step and itself, can run on two threads at once. With `onOneDevice`, on one GPU too. */
export function concurrent({ flow }: Scene, a: Node, b: Node, onOneDevice: boolean): Concurrency | undefined {
  const spawn = a === b ? repeatedSpawn(flow, a) : unjoinedSpawn(flow, a, b);
  if (!spawn) return undefined;
  const [mine, theirs] = onOneDevice ? [deviceAt(flow, a), deviceAt(flow, b)] : [];
  const links = [certain("the threads start here", spawn.at)];
  if (mine && theirs && a !== b && deviceKey(mine.effect.device) !== deviceKey(theirs.effect.device)) return undefined;
  if (mine?.inside.thread && differsByThread(flow, mine.effect.device, spawn)) {
    const { device } = mine.effect;
    if (device.kind !== "computed" || device.op !== "%") return undefined;
    links.push(doubtful("the threads share a GPU only if there are more of them than GPUs", mine.at));
  }
  return { grade: "shown", links, spawn };
}

function joinsOf(flow: Flow, spawn: Node): Node[] {
  return nodesOf(flow, "join").filter(({ effect }) => effect.threads?.includes(spawn) ?? true);
}

/** The start of several threads that all run a step. */
function repeatedSpawn(flow: Flow, node: Node): Node | undefined {
  for (let spawn = node.inside.thread; spawn; spawn = spawn.inside.thread) {
    const loop = spawn.inside.loops.at(-1);
    const repeated = loop && !joinsOf(flow, spawn).some((join) => endsEachTurn(join, loop));
    if (repeated || (is(spawn, "spawn") && spawn.effect.many && !inOneThread(node))) return spawn;
  }
  return undefined;
}

/** Whether a join stands in a loop itself, or in a loop over its threads that every turn runs. */
function endsEachTurn({ inside: { loops } }: Node, loop: Node): boolean {
  const inner = loops.at(-1);
  if (inner === loop) return true;
  return (
    loops.at(-2) === loop &&
    inner?.guard === loop.guard &&
    inner?.stmt?.kind === "loop" &&
    inner.stmt.each !== undefined
  );
}

/** The start of a thread that runs one of two steps, and may not have been joined when the other runs. */
function unjoinedSpawn(flow: Flow, a: Node, b: Node): Node | undefined {
  const [first, second] = a.id < b.id ? [a, b] : [b, a];
  const spawn = first.inside.thread;
  if (!spawn || exclusive(first, second)) return undefined;
  // What a thread does before it starts another comes first.
  for (let own = second.inside.thread; own; own = own.inside.thread) if (own === spawn) return undefined;
  const isBetween = (join: Node): boolean => join.id > first.id && join.id < second.id && !exclusive(join, second);
  if (joinsOf(flow, spawn).some(isBetween)) return undefined;
  return areAlternatives(spawn, second) && !inOneLoop(spawn, second) ? undefined : spawn;
}

/** Whether a test such as `omp_get_thread_num() == 0` leaves a node to one thread of a team. */
function inOneThread(node: Node): boolean {
  return guardsOf(node).some(
    ({ test: { subject, relation } }) =>
      relation === "==" && subject.kind === "path" && THREAD_IDENTITY.test(subject.root.name),
  );
}

/** False if all the threads of a spawn surely see one value: it is fixed before the first of them starts. */
export function differsByThread(flow: Flow, value: Value, spawn: Node): boolean {
  if (!mayVary(value)) return false;
  const start = (spawn.inside.loops[0] ?? spawn).id;
  const changes = nodesOf(flow, "assign").some(({ id, effect }) => id > start && dependsOn(value, effect.target));
  return (
    changes ||
    pathsIn(value).some(({ root, steps }) => root.kind !== "param" || !!root.frame?.caller || steps.length > 0)
  );
}

/**
 * The same question for the callers of an entry, which is the first of a chain of callers. State that an object keeps
 * needs no threads, only a second object.
 */
export function concurrentCallers(
  program: Program,
  chain: readonly [FunctionFact, ...FunctionFact[]],
  about: Overlapping,
): Concurrency | undefined {
  const [fn] = chain;
  const entry = program.entries.entry(fn);
  // A library that calls back into one of the project's programs takes no outside caller there.
  const isOwnProgram = ({ file }: FunctionFact): boolean => isUnit(file) && program.products.inProgram(file);
  if (entry?.kind === "library" && chain.some(isOwnProgram)) return undefined;
  const { grade, sign } = invitation(program, fn, about, chain.at(-1));
  if (!entry || grade === "none") return undefined;
  const { calls, guessed } = route(program, chain);
  const links = [
    likely(
      `${code(fn.name)} ${entry.reason}, so ${about === "kept-state" ? "its callers can make several objects" : "its callers can overlap"}`,
      entry.at,
    ),
    ...calls.map(({ at, caller, callee }) => certain(`${code(caller.name)} calls ${code(callee.name)} here`, at)),
    guessed && doubtful(`the call of ${code(guessed.name)} was matched by its name alone`, guessed.at),
    grade === "unlikely"
      ? doubtful(sign?.reason ?? "the project gives no sign of such use", sign?.at)
      : sign && likely(sign.reason, sign.at),
  ];
  return { grade, links: links.filter((link) => link !== undefined) };
}
