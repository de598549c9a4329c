/** What one path knows about the numbers that conditions test. */
import { MAX_KNOWN } from "../limits";
import type { Assign, Assume } from "./effects";
import type { Flow, Node } from "./graph";
import { numberOf } from "./operators";
import { paths, type Value } from "./values";

/** A number lies in `low..high` and is not `not`. */
interface Bounds {
  readonly low: number;
  readonly high: number;
  readonly not?: number;
}

/** What is known of the subject with this key, which matters up to the node `until`. */
interface Fact {
  readonly key: string;
  readonly until: number;
  readonly bounds: Bounds;
}

/** Oldest first. Paths share their facts, so most comparisons are by identity. */
export type Knowledge = readonly Fact[];

export const NOTHING: Knowledge = [];
const ANY: Bounds = { low: -Infinity, high: Infinity };
const NOT_NULL: Bounds = { ...ANY, not: 0 };

/** For each subject of a condition, the last node at which knowing it can still decide something. */
export function lastUses(flow: Flow): ReadonlyMap<string, number> {
  const loopEnds = new Map<Node, number>();
  for (const node of flow.nodes) if (node.inside.loops[0]) loopEnds.set(node.inside.loops[0], node.id);
  const uses = new Map<string, number>();
  const use = (key: string, node: Node): void => {
    const outermost = node.inside.loops[0];
    uses.set(key, Math.max(uses.get(key) ?? 0, outermost ? (loopEnds.get(outermost) ?? 0) : node.id));
  };
  for (const node of flow.nodes.toReversed()) {
    const { effect } = node;
    if (effect.kind === "assume" && effect.subject.key !== "?") use(effect.subject.key, node);
    else if (effect.kind === "assign" && uses.has(effect.target.key)) use((effect.value.via ?? effect.value).key, node);
  }
  return uses;
}

function boundsOf(known: Knowledge, key: string): Bounds | undefined {
  return known.findLast((fact) => fact.key === key)?.bounds;
}

/** What is known after a node, or `undefined` if the path cannot pass it. */
export function after(known: Knowledge, node: Node, uses: ReadonlyMap<string, number>): Knowledge | undefined {
  const { effect } = node;
  switch (effect.kind) {
    case "assume": {
      const bounds = narrowed(boundsOf(known, effect.subject.key) ?? ANY, effect);
      return bounds && learn(known, node, uses, effect.subject.key, bounds);
    }
    case "assign": {
      const { key } = effect.target;
      return learn(without(known, key), node, uses, key, uses.has(key) ? assigned(known, effect) : undefined);
    }
    case "create":
    case "allocate":
      return learn(without(known, effect.target.key), node, uses, effect.target.key, NOT_NULL);
    default:
      return known;
  }
}

/** Forgets all that was worked out from a variable. */
function without(known: Knowledge, variable: string): Knowledge {
  const holds = ({ key }: Fact): boolean => key.length < variable.length || !key.includes(variable);
  return known.every(holds) ? known : known.filter(holds);
}

function learn(
  known: Knowledge,
  { id, inside }: Node,
  uses: ReadonlyMap<string, number>,
  key: string,
  bounds: Bounds | undefined,
): Knowledge {
  const until = uses.get(key) ?? -1;
  if (!bounds || until <= id - (inside.loops.length > 0 ? 1 : 0)) return known;
  const kept = known.filter((fact) => fact.until >= id && fact.key !== key);
  if (kept.push({ key, until, bounds }) > MAX_KNOWN) kept.shift();
  return kept;
}

/** Knowledge with one more fact, which a rule has from elsewhere. */
export function knowing(known: Knowledge, { key }: Value, value: number): Knowledge {
  return [...known.filter((fact) => fact.key !== key), { key, until: Infinity, bounds: { low: value, high: value } }];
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

function assigned(known: Knowledge, { target, value, inserts }: Assign): Bounds | undefined {
  if (inserts) return undefined;
  const number = numberOf(value);
  if (number !== undefined) return { low: number, high: number };
  const [left, right] = value.kind === "computed" && !value.via ? value.operands : [];
  if (value.kind === "computed" && left?.key === target.key && right) {
    const [before, step] = [boundsOf(known, target.key), numberOf(right)];
    if (value.op === "+" && before && step !== undefined && step > 0) return { low: before.low + step, high: Infinity };
    if (value.op === "|" && step === 0) return before;
  }
  const copied = boundsOf(known, (value.via ?? value).key);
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
  let next = 0;
  a.forEach((mine, index) => {
    let at = b[next] === mine ? next : b.indexOf(mine, next);
    if (at < 0) at = b.findIndex(({ key }) => key === mine.key);
    if (at >= 0) next = at + 1;
    const theirs = at < 0 ? undefined : b[at];
    const bounds = theirs && (theirs === mine ? mine.bounds : widened(mine.bounds, theirs.bounds));
    if (bounds === mine.bounds) result?.push(mine);
    else {
      result ??= a.slice(0, index);
      if (bounds && (bounds.not !== undefined || bounds.low > -Infinity || bounds.high < Infinity))
        result.push({ key: mine.key, until: mine.until, bounds });
    }
  });
  return result ?? a;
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
