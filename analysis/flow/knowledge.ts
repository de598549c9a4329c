/** What one path knows about the numbers that conditions test. */
import { MAX_KNOWN } from "../limits";
import { isSecondArm, type Skeleton } from "../summaries/skeleton";
import { decidingSubjects } from "./deciding";
import type { Assign, Assume } from "./effects";
import type { Flow, Node } from "./graph";
import { numberOf } from "./operators";
import { inputsOf, paths, startsWith, UNKNOWN, type Path, type Value } from "./values";

/** A number lies in `low..high` and is not `not`. */
interface Bounds {
  readonly low: number;
  readonly high: number;
  readonly not: number | undefined;
}

/** Something that a condition tests, or that is assigned to such a thing. */
interface Subject {
  readonly inputs: readonly Path[];
  readonly rank: number;
  /** The last node at which knowing it can still decide something. */
  until: number;
  /** In a careful flow: paths that know different things about it are worth keeping apart. */
  orders: boolean;
}

/** All the subjects of a flow. */
export interface Subjects {
  readonly byKey: ReadonlyMap<string, Subject>;
  /** The roots that they are worked out from. Most assignments are to others, and change nothing that is known. */
  readonly roots: ReadonlySet<string>;
}

interface Fact {
  readonly subject: Subject;
  /** The node at which it was learnt. */
  readonly since: number;
  readonly bounds: Bounds;
}

/** In the order of their subjects' ranks. Paths share their facts, so most comparisons are by identity. */
export type Knowledge = readonly Fact[];

export const NOTHING: Knowledge = [];
const ANY: Bounds = { low: -Infinity, high: Infinity, not: undefined };
const NOT_NULL: Bounds = { low: -Infinity, high: Infinity, not: 0 };

export function subjectsOf(flow: Flow, { nodes }: Skeleton): Subjects {
  const loopEnds = new Map<Node, number>();
  /** Where each local is first given a value. What was known of it on an earlier turn of a loop ends there. */
  const births = new Map<string, number>();
  for (const { id, effect, inside } of nodes) {
    for (const loop of inside.loops) loopEnds.set(loop, id);
    const target = effect.kind === "assign" ? effect.target : undefined;
    if (target?.root.kind === "local" && target.steps.length === 0 && !births.has(target.key))
      births.set(target.key, id);
  }
  const byKey = new Map<string, Subject>();
  const roots = new Set<string>();
  const use = (value: Value, node: Node): void => {
    const known = byKey.get(value.key);
    const inputs = known?.inputs ?? inputsOf(value);
    const born = Math.max(0, ...inputs.map(({ root }) => births.get(root.key) ?? 0));
    const outermost = node.inside.loops.find(({ id }) => id > born);
    const until = outermost ? (loopEnds.get(outermost) ?? 0) + 1 : node.id - Number(isSecondArm(flow, node));
    if (known) known.until = Math.max(known.until, until);
    else {
      byKey.set(value.key, { inputs, rank: byKey.size, until, orders: false });
      for (const { root } of inputs) roots.add(root.key);
    }
  };
  for (const node of nodes.toReversed()) {
    const { effect } = node;
    if (effect.kind === "assume" && effect.subject.key !== UNKNOWN.key) use(effect.subject, node);
    else if (effect.kind === "assign" && byKey.has(effect.target.key)) use(effect.value.via ?? effect.value, node);
  }
  for (const key of flow.careful ? decidingSubjects(flow) : []) {
    const subject = byKey.get(key);
    if (subject) subject.orders = true;
  }
  return { byKey, roots };
}

function boundsOf(known: Knowledge, subject: Subject | undefined): Bounds | undefined {
  if (subject) for (const fact of known) if (fact.subject === subject) return fact.bounds;
  return undefined;
}

/** What is known after a node, or `undefined` if the path cannot pass it. */
export function after(known: Knowledge, node: Node, subjects: Subjects): Knowledge | undefined {
  const { effect } = node;
  switch (effect.kind) {
    case "assume": {
      const subject = subjects.byKey.get(effect.subject.key);
      const bounds = narrowed(boundsOf(known, subject) ?? ANY, effect);
      return bounds && learn(known, node, subject, bounds);
    }
    case "assign": {
      if (!subjects.roots.has(effect.target.root.key)) return known;
      const subject = subjects.byKey.get(effect.target.key);
      return learn(without(known, effect.target), node, subject, subject && assigned(known, effect, subjects));
    }
    case "create":
    case "allocate":
      return learn(without(known, effect.target), node, subjects.byKey.get(effect.target.key), NOT_NULL);
    default:
      return known;
  }
}

/** Forgets all that was worked out from a variable. */
function without(known: Knowledge, variable: Value): Knowledge {
  if (variable.kind !== "path") return known;
  const holds = ({ subject }: Fact): boolean => !subject.inputs.some((input) => startsWith(input, variable));
  return known.every(holds) ? known : known.filter(holds);
}

/** It also drops the facts that can no longer matter and, past the limit, the oldest. */
function learn(known: Knowledge, node: Node, subject: Subject | undefined, bounds: Bounds | undefined): Knowledge {
  const { id } = node;
  if (!subject || !bounds || subject.until <= id) return known;
  const kept = known.filter((fact) => fact.subject !== subject && fact.subject.until >= id);
  if (kept.length >= MAX_KNOWN) {
    const oldest = kept.reduce((one, other) => (other.since < one.since ? other : one));
    kept.splice(kept.indexOf(oldest), 1);
  }
  kept.splice(kept.findLastIndex((fact) => fact.subject.rank < subject.rank) + 1, 0, { subject, since: id, bounds });
  return kept;
}

/** Knowledge at a node with one more fact, which a rule has from elsewhere. */
export function knowing(known: Knowledge, node: Node, subjects: Subjects, { key }: Value, value: number): Knowledge {
  return learn(known, node, subjects.byKey.get(key), { low: value, high: value, not: undefined });
}

function narrowed(bounds: Bounds, { relation, value }: Assume): Bounds | undefined {
  let { low, high, not } = bounds;
  if (relation === "==" || relation === ">=") low = Math.max(low, value);
  if (relation === "==" || relation === "<=") high = Math.min(high, value);
  if (relation === "!=" && low === value) low++;
  else if (relation === "!=" && high === value) high--;
  else if (relation === "!=") not ??= value;
  return low > high || (low === high && low === not) ? undefined : { low, high, not };
}

function assigned(known: Knowledge, { target, value, inserts }: Assign, { byKey }: Subjects): Bounds | undefined {
  if (inserts) return undefined;
  const number = numberOf(value);
  if (number !== undefined) return { low: number, high: number, not: undefined };
  const [left, right] = value.kind === "computed" && !value.via ? value.operands : [];
  if (value.kind === "computed" && left?.key === target.key && right) {
    const [before, step] = [boundsOf(known, byKey.get(target.key)), numberOf(right)];
    if (value.op === "+" && before && step !== undefined && step > 0)
      return { low: before.low + step, high: Infinity, not: undefined };
    if (value.op === "|" && step === 0) return before;
  }
  const copied = boundsOf(known, byKey.get((value.via ?? value).key));
  if (copied ?? value.via) return copied;
  // `-EINVAL`, and other error codes from headers that are not in the workspace.
  const [code] = paths(value.kind === "computed" && value.op === "-" && !right && left ? left : value);
  if (code?.root.kind === "global" && !code.root.fact && /^E[A-Z]+$|Error|ERR|FAIL|INVALID/.test(code.root.name))
    return NOT_NULL;
  return value.kind === "address" || paths(value).some(({ root }) => root.kind === "fresh") ? NOT_NULL : undefined;
}

/** What two paths both know. It returns `a` itself if `b` takes nothing away, and only ever widens. */
export function common(a: Knowledge, b: Knowledge): Knowledge {
  if (a === b) return a;
  let result: Fact[] | undefined;
  let at = 0;
  a.forEach((mine, index) => {
    while (at < b.length && (b[at]?.subject.rank ?? 0) < mine.subject.rank) at++;
    const theirs = at < b.length && b[at]?.subject === mine.subject ? b[at] : undefined;
    const bounds = theirs && (theirs === mine ? mine.bounds : widened(mine.bounds, theirs.bounds));
    if (bounds === mine.bounds) result?.push(mine);
    else {
      result ??= a.slice(0, index);
      if (bounds && (bounds.not !== undefined || bounds.low > -Infinity || bounds.high < Infinity))
        result.push({ subject: mine.subject, since: mine.since, bounds });
    }
  });
  return result ?? a;
}

/**
 * Whether `common` loses nothing that could still decide about a wait or a record. After `x == 1 || y == 1` it would.
 */
export function mergesExactly(a: Knowledge, b: Knowledge, id: number): boolean {
  if (a === b) return true;
  const pairs: (readonly [Bounds, Bounds])[] = [];
  for (const { subject, bounds } of a) {
    const theirs = subject.orders && subject.until >= id ? (boundsOf(b, subject) ?? ANY) : bounds;
    if (theirs !== bounds && !(covers(bounds, theirs) && covers(theirs, bounds))) pairs.push([bounds, theirs]);
  }
  for (const { subject, bounds } of b)
    if (subject.orders && subject.until >= id && !boundsOf(a, subject)) pairs.push([ANY, bounds]);
  if (pairs.every(([mine, theirs]) => covers(mine, theirs)) || pairs.every(([mine, theirs]) => covers(theirs, mine)))
    return true;
  const [[mine, theirs] = [ANY, ANY], another] = pairs;
  const beside = [mine, theirs].flatMap(({ low, high, not }) => [low - 1, high + 1, not ?? low]);
  const merged = widened(mine, theirs);
  return !another && beside.every((value) => !allows(merged, value) || allows(mine, value) || allows(theirs, value));
}

function allows({ low, high, not }: Bounds, value: number): boolean {
  return low <= value && value <= high && value !== not;
}

function covers(outer: Bounds, inner: Bounds): boolean {
  return outer.low <= inner.low && inner.high <= outer.high && (outer.not === undefined || !allows(inner, outer.not));
}

/** Bounds that hold both; `mine` itself if they do. */
function widened(mine: Bounds, theirs: Bounds): Bounds {
  const excluded = mine.not ?? 0;
  const excludes = ({ low, high, not }: Bounds): boolean => not === excluded || excluded < low || excluded > high;
  const not = excludes(mine) && excludes(theirs) ? excluded : undefined;
  const low = Math.min(mine.low, theirs.low);
  const high = theirs.high > mine.high ? Infinity : mine.high;
  return low === mine.low && high === mine.high && (mine.not === undefined || not === mine.not)
    ? mine
    : { low, high, not };
}
