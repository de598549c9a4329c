/** A torn upload does no harm if its stream replaces all of it before anything reads it. */
import type { FunctionFact } from "../../facts/outline";
import { spanKey } from "../../facts/span";
import { same, within } from "../../flow/alias";
import { inContexts } from "../../flow/contexts";
import { is, meeting, nodesOf, type Node, type NodeOf } from "../../flow/graph";
import { operandsOf } from "../../flow/operands";
import { numberOf } from "../../flow/operators";
import { searchFrom } from "../../flow/search";
import { describe, dependsOn, lastField, paths, startsWith, type Value } from "../../flow/values";
import { MAX_ALLOCATOR_CALLERS } from "../../limits";
import { accessesOf } from "../accesses";
import { doubtful, type Link } from "../answer";
import { Scene } from "../scene";
import { fails, type Arrival } from "./flights";

/** What the paths after the touch do with the torn data. `used` if some read what has replaced it. */
interface Fate {
  replacing?: Node;
  read: boolean;
  left: boolean;
  used: boolean;
}

export function replacement(
  scene: Scene,
  { buffer: { work, role }, node, touch, nextCall }: Arrival,
): Link | undefined {
  if (!is(work, "copy") || role !== "source" || touch !== "write" || nextCall) return undefined;
  const own = fateOf(scene, work, node);
  // A loop that fills and sends is meant to feed somebody. A set-up function that is called again starts afresh.
  const again = own.replacing === work && meeting(work, node)[0].frame.depth > 0;
  const settled = own.replacing === work ? again || own.used : isHarmless(own);
  const replacing = own.read ? undefined : settled ? own.replacing : own.replacing ? undefined : inCallers(scene, work);
  return replacing && doubtful("the same stream uploads it again before anything reads it", replacing.at);
}

/** The later copy that replaces all that a copy wrote, on its stream, before anything reads it. */
export function replacedBy(scene: Scene, work: NodeOf<"copy">): Node | undefined {
  const fate = fateOf(scene, work, undefined);
  return fate.replacing !== work && isHarmless(fate) ? fate.replacing : undefined;
}

/** A path that ends with the torn data leaves it to the caller, unless this function is what uses it. */
function isHarmless({ replacing, read, left, used }: Fate): boolean {
  return replacing !== undefined && !read && (used || !left);
}

/** The upload that replaces it after an internal function has returned, if no caller reads it first. */
function inCallers({ program, flow }: Scene, work: NodeOf<"copy">): Node | undefined {
  if (program.entries.entry(flow.fn) || !paths(work.effect.target).every(lastField)) return undefined;
  const fates: Fate[] = [];
  const visit = (caller: FunctionFact): boolean => {
    if (caller === flow.fn) return true;
    const scene = Scene.of(program, caller);
    const copy = nodesOf(scene.flow, "copy").find(({ at }) => spanKey(at) === spanKey(work.at));
    const fate = copy && fateOf(scene, copy, undefined);
    if (fate && fate.replacing !== copy) fates.push(fate);
    return (
      fate !== undefined && !fate.read && (!fate.replacing || fate.replacing === copy) && !program.entries.entry(caller)
    );
  };
  inContexts(program, flow.fn, MAX_ALLOCATOR_CALLERS, visit);
  return fates.some(({ read }) => read) ? undefined : fates.find(isHarmless)?.replacing;
}

/** Without `touched`, the upload is taken to be torn on every path. */
function fateOf(scene: Scene, work: NodeOf<"copy">, touched: Node | undefined): Fate {
  const fate: Fate = { read: false, left: false, used: false };
  const [target] = paths(work.effect.target);
  if (!target) return fate;
  const isTarget = (value: Value): boolean => within(value, target) !== "no" || within(target, value) === "yes";
  const reads = (node: Node): boolean =>
    is(node, "copy") || is(node, "launch")
      ? accessesOf(scene, node).some(({ place, mode }) => mode !== "write" && isTarget(place))
      : (is(node, "message") || (is(node, "call") && !node.effect.callee && !node.effect.cut)) &&
        operandsOf(node.effect).some(isTarget);
  const movesOn = ({ effect }: Node): boolean =>
    effect.kind === "assign" &&
    dependsOn(target, effect.target) &&
    (effect.target.steps.length === 0 || !startsWith(target, effect.target));
  searchFrom<"sent" | "read" | "torn" | "replaced">(scene.flow, scene.program.memory, work, {
    start: touched ? "sent" : "torn",
    key: String,
    step(state, node) {
      if (fate.read || fails(node)) return [];
      if (state === "replaced") {
        fate.used ||= reads(node);
        return fate.used ? [] : [state];
      }
      const loses = node === touched ? state === "read" : reads(node) || movesOn(node);
      fate.read = loses && (state === "torn" || node === touched);
      if (loses) return ["read"];
      if (node === touched) return ["torn"];
      if (is(node, "copy") && covers(node, work)) {
        if (state !== "torn") return [];
        if (!fate.replacing || fate.replacing === work) fate.replacing = node;
        return ["replaced"];
      }
      fate.left ||= state === "torn" && node === scene.flow.exit;
      return [state];
    },
  });
  return fate;
}

/** Two counts are taken for one if they have one name, as `job.rows` and `plan.rows` have. */
function covers({ effect: later }: NodeOf<"copy">, { effect: earlier }: NodeOf<"copy">): boolean {
  if (same(later.target, earlier.target) !== "yes" || same(later.stream, earlier.stream) !== "yes") return false;
  const [mine, theirs] = [factorsOf(later.bytes), factorsOf(earlier.bytes)];
  const product = (factors: readonly Value[]): number =>
    factors.reduce((all, factor) => all * (numberOf(factor) ?? 1), 1);
  const counts = (factors: readonly Value[]): string =>
    factors
      .filter((factor) => factor.kind !== "constant" && !(factor.kind === "computed" && factor.op === "size"))
      .map((factor) => (factor.kind === "path" ? describe(factor) : factor.key))
      .sort()
      .join();
  return counts(mine) === counts(theirs) && product(mine) >= product(theirs);
}

function factorsOf(bytes: Value | undefined): Value[] {
  return bytes?.kind === "computed" && bytes.op === "*" ? bytes.operands.flatMap(factorsOf) : bytes ? [bytes] : [];
}
