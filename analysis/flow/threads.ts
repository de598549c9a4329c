/** Threads: where each starts, which objects stand for it, and which of them a join ends. */
import { DEFERRED, ENDS_THREADS, JOINS_ITSELF, THREAD_TYPE, FUTURE_TYPE } from "../apis/host";
import type { Span } from "../facts/span";
import { within } from "./alias";
import { callValue } from "./calls";
import { is, type Node } from "./graph";
import type { Invocation } from "./inlining";
import { stateOf } from "./library-state";
import type { Lowering } from "./lowering";
import { describe, options, UNKNOWN, type Path, type Value } from "./values";

interface Thread {
  readonly node: Node;
  /** The thread objects, futures, containers or pools that it was started through. */
  readonly holders: readonly Value[];
}

class Threads {
  readonly started: Thread[] = [];
  /** What `std::launch::deferred` has put off, by the key of its future. */
  readonly deferred = new Map<string, readonly Value[]>();
}

/** Runs the first callable among `args`, with the others as its arguments. */
function run(lowering: Lowering, args: readonly Value[], at: Span): Value {
  const position = args.findIndex((arg) => options(arg).some(({ kind }) => kind === "closure" || kind === "functions"));
  const [callable = UNKNOWN, ...rest] = args.slice(Math.max(position, 0));
  const method =
    callable.kind === "functions" &&
    callable.targets.some(({ fn, owner }) =>
      owner?.methods.some(({ name, specifiers }) => name === fn.name && !specifiers.includes("static")),
    );
  const self = method && rest[0] ? lowering.plain(rest[0]) : undefined;
  return callValue(lowering, callable, {
    name: "thread",
    args: rest.slice(method ? 1 : 0).map((value) => ({ value })),
    self,
    at,
  });
}

function runBeside(lowering: Lowering, args: readonly Value[], at: Span, index?: Value): Node | undefined {
  const { graph } = lowering;
  if (args.length === 0 || !graph.alive) return undefined;
  const { inside } = graph;
  const thread = graph.force({ kind: "spawn", many: index !== undefined, index }, lowering.site(at));
  graph.inside = { ...inside, thread };
  const started = graph.branch;
  run(lowering, args, at);
  graph.inside = inside;
  // A thread that never ends does not stop the one that started it.
  if (graph.branch.tails.length === 0) graph.branch = started;
  return thread;
}

/** Starts one thread, which a join on any of `holders` ends. */
export function spawn(lowering: Lowering, args: readonly Value[], at: Span, ...holders: readonly Value[]): void {
  const node = runBeside(lowering, args, at);
  if (node) stateOf(lowering, Threads).started.push({ node, holders });
}

/** Runs a callable on many threads and waits for them. Each is given `argument`, which depends on its own `index`. */
export function spawnMany(
  lowering: Lowering,
  callable: Value,
  at: Span,
  argument = (index: Value): Value => index,
): void {
  const index = lowering.temporary("param", "index", at);
  const node = runBeside(lowering, [callable, argument(index)], at, index);
  if (node) lowering.emit({ kind: "join", threads: [node] }, at);
}

/** `std::thread`, `std::jthread` or `std::async`, with the object that stands for it. */
export function startThread(lowering: Lowering, name: string, args: readonly Value[], object: Path, at: Span): void {
  if (args[0]?.kind === "path" && DEFERRED.test(describe(args[0]))) {
    stateOf(lowering, Threads).deferred.set(object.key, args.slice(1));
    return;
  }
  spawn(lowering, args, at, object);
  if (JOINS_ITSELF.test(name)) joinAtEnd(lowering, object);
}

/** Ends the threads of an object with its life, unless it has been moved elsewhere. */
export function joinAtEnd(lowering: Lowering, object: Path): void {
  if (object.steps.length > 0) return;
  const from = lowering.graph.nodes.length;
  const moves = ({ effect, stmt }: Node): boolean =>
    effect.kind === "assign"
      ? stmt?.kind === "expr" && effect.value.key === object.key
      : effect.kind === "call" && effect.args.some(({ key }) => key === object.key);
  lowering.temporaries.push({
    root: object.root,
    run: (end) => {
      const threads = lowering.graph.nodes.slice(from).some(moves) ? [] : threadsOf(lowering, object);
      if (threads.length > 0) lowering.emit({ kind: "join", threads }, end);
    },
  });
}

/** The objects that stand for a thread, with those that they were assigned to. */
function namesOf({ graph }: Lowering, { node, holders }: Thread): Value[] {
  const names = [...holders];
  for (const later of graph.nodes.slice(node.id))
    if (is(later, "assign") && names.some(({ key }) => key === later.effect.value.key)) names.push(later.effect.target);
  return names;
}

function threadsOf(lowering: Lowering, object: Value): Node[] {
  const holds = (name: Value): boolean => within(object, name) !== "no" || within(name, object) !== "no";
  return stateOf(lowering, Threads)
    .started.filter((thread) => namesOf(lowering, thread).some(holds))
    .map(({ node }) => node);
}

export function join(lowering: Lowering, object: Value, { at, call }: Invocation): void {
  const threads = threadsOf(lowering, object);
  const told = threads.length > 0 || stateOf(lowering, Threads).started.length === 0;
  lowering.emit({ kind: "join", threads: told ? threads : undefined }, at, call);
}

/** The methods that start threads in a container or a group, and those that wait for a thread, a future or a pool. */
export function threadMethod(lowering: Lowering, invocation: Invocation, self: Value): Value | undefined {
  const { name, args, at } = invocation;
  const element = lowering.resolve(self.type && lowering.meanings.element(self.type))?.name ?? "";
  if (THREAD_TYPE.test(element) && /^(emplace_back|emplace|run)$/.test(name)) {
    const given = args.map(({ value }) => value);
    if (given.length === 1 && given[0] && threadsOf(lowering, given[0]).length > 0) return undefined;
    spawn(lowering, given, at, self);
    return self;
  }
  if (!ENDS_THREADS.test(name)) return undefined;
  const { deferred, started } = stateOf(lowering, Threads);
  const job = deferred.get(self.key);
  if (job) return (deferred.delete(self.key), run(lowering, job, at));
  const type = lowering.resolve(self.type)?.name ?? "";
  const waits =
    name === "join" ||
    (started.length > 0 && !type.endsWith("_ptr") && (FUTURE_TYPE.test(type) || threadsOf(lowering, self).length > 0));
  if (!waits) return undefined;
  join(lowering, self, invocation);
  return lowering.temporary("result", name, at, undefined, [self]);
}
