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

export type Knowledge = ReadonlyMap<string, Bounds>;

export const NOTHING: Knowledge = new Map();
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

/** What is known after a node, or `undefined` if the path cannot pass it. */
export function after(known: Knowledge, node: Node, uses: ReadonlyMap<string, number>): Knowledge | undefined {
  const { effect } = node;
  if (effect.kind !== "assume" && effect.kind !== "assign" && effect.kind !== "create" && effect.kind !== "allocate")
    return known;
  const learn = (key: string, bounds: Bounds | undefined, stale?: string): Knowledge => {
    const useful = bounds && (uses.get(key) ?? -1) > node.id - (node.inside.loops.length > 0 ? 1 : 0);
    if (!useful && (known.size === 0 || stale === undefined)) return known;
    const kept = [...known].filter(
      ([other]) => (uses.get(other) ?? -1) >= node.id && !(stale !== undefined && other.includes(stale)),
    );
    if (!useful && kept.length === known.size) return known;
    return useful ? new Map(kept.slice(1 - MAX_KNOWN)).set(key, bounds) : new Map(kept);
  };
  switch (effect.kind) {
    case "assume": {
      const bounds = narrowed(known.get(effect.subject.key) ?? ANY, effect);
      return bounds && learn(effect.subject.key, bounds);
    }
    case "assign":
      return learn(effect.target.key, assigned(known, effect), effect.target.key);
    case "create":
    case "allocate":
      return learn(effect.target.key, NOT_NULL, effect.target.key);
  }
}

/** Knowledge with one more fact, which a rule has from elsewhere. */
export function knowing(known: Knowledge, subject: Value, value: number): Knowledge {
  return new Map(known).set(subject.key, { low: value, high: value });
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
    const [before, step] = [known.get(target.key), numberOf(right)];
    if (value.op === "+" && before && step !== undefined && step > 0) return { low: before.low + step, high: Infinity };
    if (value.op === "|" && step === 0) return before;
  }
  const copied = known.get((value.via ?? value).key);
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
  let changed = false;
  const result = new Map<string, Bounds>();
  for (const [key, mine] of a) {
    const theirs = b.get(key);
    const excludes = ({ low, high, not }: Bounds, value: number): boolean =>
      not === value || value < low || value > high;
    const not = theirs && [mine.not ?? 0].find((value) => excludes(mine, value) && excludes(theirs, value));
    const bounds = theirs && {
      low: Math.min(mine.low, theirs.low),
      high: theirs.high > mine.high ? Infinity : mine.high,
      not,
    };
    const widened =
      !bounds ||
      bounds.low !== mine.low ||
      bounds.high !== mine.high ||
      (mine.not !== undefined && bounds.not !== mine.not);
    changed ||= widened;
    if (bounds && (bounds.not !== undefined || bounds.low > -Infinity || bounds.high < Infinity))
      result.set(key, bounds);
  }
  return changed ? result : a;
}
