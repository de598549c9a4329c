/** The steps of a flow that a lock or a flag guards. */
import { AWAITS, ENTERS, LEAVES, STORES_FLAG, TAKES_FLAG } from "../../apis/guards";
import { lockingByName } from "../../apis/host";
import type { Expr } from "../../facts/code";
import type { FunctionFact } from "../../facts/outline";
import { partsOf } from "../../facts/walk";
import { allows, areAlternatives, configurations, exclusive } from "../../flow/branches";
import { chainOf, guardsOf, is, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { indexOfFlow } from "../../flow/per-flow";
import { isStatic, paths, pathsIn, type Path, type Root, type Value } from "../../flow/values";
import type { Program } from "../../program/program";
import { declarationOf, initialiserOf, type Reached } from "./statics";
import { reached, type Trace } from "./traces";

export interface Region {
  /** A "flag" is made by hand, and unlike "once" makes no promise to threads. */
  readonly kind: "lock" | "once" | "flag";
  readonly root: Root;
  /** Absent for a lock that is no variable of its own, such as a member. */
  readonly guard?: Reached;
  readonly trace: Trace;
  /** The function that the trace starts in. */
  readonly user: FunctionFact;
  /** Where the lock is taken or the flag tested. */
  readonly start: Node;
  /** Every step that some path reaches under it. */
  readonly steps: ReadonlySet<Node>;
}

/** "set" moves a word off its initial value. Whether that takes a lock depends on what else is done to it. */
interface Move {
  readonly does: "take" | "set" | "release";
  readonly root: Root;
  readonly node: Node;
}

export function regionsIn(program: Program, trace: Trace): Region[] {
  const { flow, onces } = trace;
  const moves = flow.nodes.flatMap((node) => movesAt(program, node));
  const region = (kind: Region["kind"], root: Root, start: Node, steps: Iterable<Node>): Region => {
    const guard = reached(trace, root, start);
    return { kind, root, guard, trace, user: flow.fn, start, steps: new Set(steps) };
  };
  const found = onces.flatMap(({ node, flag }) => {
    const inside = (step: Node): boolean =>
      chainOf(step).some(({ at, frame }) => at === node.at && frame === node.frame);
    return paths(flag).map(({ root }) => region("once", root, node, flow.nodes.slice(node.id).filter(inside)));
  });
  for (const { does, root, node } of moves) {
    if (does === "release") continue;
    const releases = moves.filter((other) => other.does === "release" && other.root.key === root.key);
    const ends = new Set(releases.map((other) => other.node).filter(({ id }) => id > node.id));
    const isGivenBack = [...ends].some((end) => !areAlternatives(node, end));
    const tests = does === "set" ? firstTimeTests(program, trace, root, node) : [];
    if (does === "take" || (tests.length > 0 && isGivenBack)) {
      found.push(region("lock", root, node, withGate(trace, root, stretch(node, ends))));
      continue;
    }
    // A word that goes up in one arm and down in another is a state, and no flag.
    if (ends.size > 0) continue;
    for (const test of tests.filter((other) => found.every(({ start }) => start !== other))) {
      found.push(region("flag", root, test, armOf(test)));
    }
  }
  return found;
}

/** The steps from one up to any of some others, in its own thread and build configuration. */
function stretch(start: Node, ends: ReadonlySet<Node>): Set<Node> {
  const steps = new Set([start]);
  const apart = new Map<Node["guard"], boolean>();
  const isApart = (step: Node): boolean =>
    apart.get(step.guard) ?? apart.set(step.guard, exclusive(start, step, configurations)).get(step.guard) === true;
  for (const { next } of steps) for (const step of next) if (!ends.has(step) && !isApart(step)) steps.add(step);
  return steps;
}

const arms = new WeakMap<Node, ReadonlySet<Node>>();

/** The steps that a test leads to: those that need it, and the rest of its statement, as in `if (!done || force)`. */
function armOf(test: Node): ReadonlySet<Node> {
  const known = arms.get(test);
  if (known) return known;
  const own = new Set(test.stmt?.kind === "if" ? partsOf(test.stmt) : []);
  const belongs = (step: Node): boolean =>
    guardsOf(step).some((guard) => guard.test === test.effect) ||
    (step.id > test.id && chainOf(step).some(({ stmt, frame }) => stmt && frame === test.frame && own.has(stmt)));
  const steps = new Set([test]);
  for (const { next } of steps) for (const step of next) if (!steps.has(step) && belongs(step)) steps.add(step);
  arms.set(test, steps);
  return steps;
}

/** Code that waits under a lock for a counter, takes from it, and gives back later, is guarded in between. */
function withGate({ flow }: Trace, lock: Root, steps: Set<Node>): Set<Node> {
  const isOwn = (value: Value): boolean =>
    paths(value).some(({ root }) => root.key === lock.key || root.kind === "local");
  if (![...steps].some((step) => isAwait(step) && step.effect.args.some(isOwn))) return steps;
  const stores = nodesOf(flow, "assign").filter(({ effect }) => isStatic(effect.target.root));
  for (const taken of stores.filter((node) => steps.has(node) && node.effect.value.kind !== "path")) {
    const given = stores.filter(
      (node) => !steps.has(node) && node.id > taken.id && node.effect.target.key === taken.effect.target.key,
    );
    if (given.length > 0) return new Set([...steps, ...stretch(taken, new Set(given))]);
  }
  return steps;
}

export function isAwait(node: Node): node is NodeOf<"call"> {
  return is(node, "call") && AWAITS.test(node.effect.name);
}

function movesAt(program: Program, node: Node): Move[] {
  const { effect, call, stmt } = node;
  const on = (does: Move["does"], value: Value | undefined, any = false): Move[] =>
    (value ? paths(value) : []).filter(({ root }) => any || isStatic(root)).map(({ root }) => ({ does, root, node }));
  const name = call && "name" in call.callee ? call.callee.name : "";
  const exchange = (target: Value | undefined): Move[] => {
    const stored = call?.args[Number(call.callee.kind !== "member") + Number(/compare_(exchange|and_swap)/.test(name))];
    const restores = target && paths(target).some(({ root }) => literal(stored) === (initialValue(program, root) ?? 0));
    if (restores && !name.includes("test_and_set")) return on("release", target);
    return on(stmt?.kind === "loop" ? "take" : "set", target);
  };
  switch (effect.kind) {
    case "lock":
      return TAKES_FLAG.test(name) && stmt?.kind !== "loop" ? on("set", effect.mutex) : on("take", effect.mutex, true);
    case "unlock":
      return on("release", effect.mutex, true);
    case "atomic":
      return TAKES_FLAG.test(name)
        ? exchange(effect.target)
        : name.includes("fetch_add")
          ? on("set", effect.target)
          : [];
    case "call": {
      const operand = effect.receiver ?? effect.args[0];
      if (TAKES_FLAG.test(name)) return exchange(operand);
      if (STORES_FLAG.test(name))
        return on(name.includes("store") && literal(call?.args[1]) !== 0 ? "set" : "release", operand);
      const isLock =
        effect.args.length === 1 &&
        /mutex|lock|sem|crit/i.test(
          operand?.kind === "address" ? (operand.target.type?.type.name ?? "") : (operand?.type?.type.name ?? ""),
        );
      const does = isLock && ENTERS.test(name) ? "lock" : isLock && LEAVES.test(name) ? "unlock" : lockingByName(name);
      return does ? on(does === "lock" ? "take" : "release", operand) : [];
    }
    case "assign": {
      const { target, value } = effect;
      if (!isFlag(program, target) || (node.inside.once && stmt?.kind === "declare")) return [];
      const number = numberOf(value);
      if (number !== undefined) return on(number === initialValue(program, target.root) ? "release" : "set", target);
      // `if (calls++ == 0)`, and `if (!ready) ready = setUp();`
      const counts = stmt?.kind === "if" && value.kind === "computed" && value.op === "+";
      return counts || /^(bool|_Bool)$/.test(target.root.variable?.type.name ?? "") ? on("set", target) : [];
    }
    default:
      return [];
  }
}

function isFlag(program: Program, { root, steps }: Path): boolean {
  const type = root.variable?.type;
  if (!type || !isStatic(root) || steps.length > 0 || type.pointers > 0 || type.array) return false;
  return (type.args.length === 0 || type.name === "atomic") && initialValue(program, root) !== undefined;
}

function initialValue(program: Program, root: Root): number | undefined {
  const item = declarationOf(root);
  const init = item && initialiserOf(program, item);
  const first = init?.kind === "list" ? init.items[0]?.value : init;
  if (first?.kind !== "name" || !item) return first ? literal(first) : 0;
  const [enumerator] = program.names.lookup("enumerator", first.name, first.scope, item.home);
  return enumerator ? enumerator.value : (literal(first) ?? (first.name.endsWith("_INIT") ? 0 : undefined));
}

function literal(expr: Expr | undefined): number | undefined {
  if (expr?.kind === "name" && /^(TRUE|FALSE)$/.test(expr.name)) return Number(expr.name === "TRUE");
  return expr?.kind === "literal" && typeof expr.value === "number" ? expr.value : undefined;
}

const testsByRoot = indexOfFlow(
  (flow) => nodesOf(flow, "assume"),
  ({ effect }) => [...new Set(pathsIn(effect.subject).map(({ root }) => root.key))],
);

/** The arms of conditions that are taken while a word still has its initial value, and in or beside which it is set. */
function firstTimeTests(program: Program, { flow }: Trace, root: Root, set: Node): Node[] {
  const initial = initialValue(program, root) ?? 0;
  return (testsByRoot(flow).get(root.key) ?? []).filter((node) => {
    const { subject, relation, value } = node.effect;
    if (subject.kind !== "path") return false;
    const holds = allows(node.effect, initial);
    if (node.stmt === set.stmt) {
      // `++calls == 1` tests the new value, and a compare-and-swap says whether it swapped.
      if (is(set, "assign") && value === initial + 1) return relation === "==";
      const swaps = /bool_compare|compare_exchange/.test(subject.root.name);
      return value === 0 && (swaps ? relation === "!=" : holds);
    }
    const after =
      set.id > node.id && set.guard === node.guard && is(set, "assign") && numberOf(set.effect.value) !== undefined;
    return subject.root.key === root.key && holds && (after || armOf(node).has(set));
  });
}
