/** Which statics have to become one along with a guard, and when merging its copies would do harm. */
import { CONDITION_TYPE, SETS_UP } from "../../../analysis/apis/guards";
import type { FunctionFact } from "../../../analysis/facts/outline";
import { spelling } from "../../../analysis/facts/span";
import { chainOf, guardsOf, is, type Node, type NodeOf } from "../../../analysis/flow/graph";
import { isStatic, paths, pathsIn, type Root, type Value } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { chainsTo } from "../../../analysis/queries/routes";
import { guardedBy, usesOf } from "../../../analysis/queries/copies/guarded";
import { isAwait, regionsIn, type Region } from "../../../analysis/queries/copies/regions";
import type { Sharing } from "../../../analysis/queries/copies/sharing";
import {
  declarationOf,
  isAlias,
  isFunction,
  isGuardType,
  localsOf,
  typeOf,
  type Static,
} from "../../../analysis/queries/copies/statics";
import type { Guarded } from "../../../analysis/queries/copies/touches";

/** The guard first; `undefined` if one definition would change what the program means. */
export function movingGroup(program: Program, sharing: Sharing): Static[] | undefined {
  const [first] = sharing.instances;
  const group = new Map([[first.variable, first]]);
  const isCopied = (state: Static): boolean =>
    !state.variable.type.constant &&
    !isAlias(program, state) &&
    sharing.copying.multiplies({ state, via: [], through: [], arms: [] }, []);
  const guarded: Guarded[] = [];
  for (const member of group.values()) {
    const own = guardedBy(program, member);
    const helpers = helpersOf(program, member, member === first);
    if (!helpers) return undefined;
    guarded.push(...own);
    const stores = own.flatMap(({ region }) => [...region.steps].filter(isStaticStore));
    for (const item of [
      ...siblingsOf(program, member),
      ...helpers,
      ...own.flatMap(({ region }) => partnersOf(program, region, stores)),
    ])
      if (isCopied(item) && !group.has(item.variable)) group.set(item.variable, item);
  }

  const members = [...group.values()];
  const counts = members.some((item) => !isGuardType(program, item) && item !== first);
  const harms = guarded.some(({ region, touches }) => {
    // Shared flags and counters would speak for data that each copy keeps for itself.
    const keepsOwn = touches.some(
      (touch) =>
        touch.access !== "read" &&
        sharing.copying.multiplies(touch, touches) &&
        !(touch.state && group.has(touch.state.variable)),
    );
    if (region.kind !== "lock") return keepsOwn || dependsOnCopy(program, region, sharing);
    return (counts && keepsOwn) || reenters(program, region, sharing);
  });
  const { file } = spelling(first.variable.at);
  return harms || members.some(({ variable }) => spelling(variable.at).file !== file) ? undefined : members;
}

/** Its declarations in other `#if` arms, and the other names in its own. */
function siblingsOf(program: Program, { home, variable }: Static): Static[] {
  return [...(isFunction(home) ? localsOf(program, home).keys() : [])]
    .filter(
      ({ name, at, specifiers }) =>
        specifiers.includes("static") && (name === variable.name || spelling(at).start === spelling(variable.at).start),
    )
    .map((local) => ({ variable: local, home }));
}

/**
 * The flag that sets a lock up, and the locks around any use of what moves along with one. `undefined` if each copy
 * would set the one object up again.
 */
function helpersOf(program: Program, member: Static, leads: boolean): Static[] | undefined {
  const isObject = isGuardType(program, member) || isCondition(program, member);
  const isMember = (value: Value): boolean => paths(value).some(({ root }) => root.variable === member.variable);
  const helpers: Static[] = [];
  for (const { trace } of usesOf(program, member)) {
    const regions = regionsIn(program, trace).filter(({ root }) => root.variable !== member.variable);
    for (const step of trace.flow.nodes) {
      const setsUp = is(step, "call")
        ? SETS_UP.test(step.effect.name) && step.effect.args.some(isMember)
        : isObject &&
          is(step, "assign") &&
          isMember(step.effect.target) &&
          step.stmt?.kind === "expr" &&
          step.stmt.expr.kind === "assign" &&
          step.stmt.expr.at === step.at;
      const named = trace.namings.get(step)?.place.root.variable === member.variable;
      if (!setsUp && (!named || leads || isGuardType(program, member))) continue;
      const around = regions.filter(({ steps }) => steps.has(step));
      if (setsUp && !step.inside.once && around.every(({ kind }) => kind === "lock")) return undefined;
      if (setsUp && around.length === 0) return undefined;
      helpers.push(...around.flatMap(({ root }) => staticAt(root)));
    }
  }
  return helpers;
}

function isStaticStore(step: Node): step is NodeOf<"assign"> {
  return is(step, "assign") && isStatic(step.effect.target.root);
}

/**
 * What a lock's holder waits on, and the counters and flags that decide whether it waits, goes on or unlocks. `stores`
 * are those under the lock anywhere.
 */
function partnersOf(program: Program, region: Region, stores: readonly NodeOf<"assign">[]): Static[] {
  const { trace, kind, root } = region;
  if (kind !== "lock") return [];
  const steps = [...region.steps];
  const waits = steps.filter(isAwait);
  const rootsOf = (values: readonly (Value | undefined)[]): Root[] =>
    values.flatMap((value) => (value ? pathsIn(value) : [])).map((path) => path.root);
  const awaited = rootsOf(waits.flatMap(({ effect }) => [effect.receiver, ...effect.args]));
  const releases = trace.flow.nodes.filter(
    (step) => is(step, "unlock") && paths(step.effect.mutex).some((path) => path.root.key === root.key),
  );
  const ownTests = new Set(guardsOf(region.start));
  // An unlock that only one arm of a test makes, while the other goes on with the lock.
  const steering = releases
    .filter(({ stmt, call }) => call && stmt?.kind === "expr")
    .flatMap(guardsOf)
    .filter((guard) => !ownTests.has(guard));
  const isPredicate = (step: Node): boolean =>
    chainOf(step).some(
      ({ stmt, frame }) =>
        stmt?.kind === "if" ||
        (stmt?.kind === "loop" && !frame.lambda) ||
        waits.some(({ at }) => at === frame.caller?.at),
    );
  const tested = new Set(rootsOf(steering.map(({ test }) => test.subject)).map(({ variable }) => variable));
  const outside = trace.flow.nodes.filter(isStaticStore).filter((step) => !region.steps.has(step));
  const decides = (item: Static): boolean => {
    const { type } = item.variable;
    const { arithmetic, name } = typeOf(program, item);
    if (type.pointers > 0 || type.array || !(arithmetic || name.startsWith("atomic") || type.args.length === 0))
      return false;
    const changes = ({ effect }: NodeOf<"assign">): boolean => effect.target.root.variable === item.variable;
    const swings = (): boolean => new Set(stores.filter(changes).map(({ at }) => at)).size > 1;
    // One that goes up in one place and down in another counts the lock's users.
    return waits.length > 0 || ((tested.has(item.variable) || outside.some(changes)) && swings());
  };
  const staticsIn = (some: readonly Node[]): Static[] => {
    const items = some.flatMap((step) => staticAt(trace.namings.get(step)?.place.root));
    return [...new Map(items.map((item) => [item.variable, item])).values()];
  };
  const naming = steps.filter((step) => trace.namings.has(step));
  const deciding = new Set(
    staticsIn(naming.filter(isPredicate))
      .filter(decides)
      .map(({ variable }) => variable),
  );
  const named = staticsIn(naming).filter((item) => deciding.has(item.variable) || isCondition(program, item));
  return [...awaited.flatMap(staticAt), ...named];
}

function staticAt(root: Root | undefined): Static[] {
  const item = root && isStatic(root) ? declarationOf(root) : undefined;
  return item ? [item] : [];
}

function isCondition(program: Program, item: Static): boolean {
  const { name, args, classes } = typeOf(program, item);
  const fields = classes.flatMap(({ fact }) => fact.fields.map(({ type }) => type.name));
  return [name, item.variable.type.name, args[0]?.type.name ?? "", ...fields].some((word) => CONDITION_TYPE.test(word));
}

/** One copy calls another while it holds the lock, which a single lock would turn into a deadlock. */
function reenters(program: Program, { root, start, steps, trace }: Region, { instances }: Sharing): boolean {
  if (root.variable?.type.name.includes("recursive")) return false;
  const isCopy = ({ variable }: Root): boolean =>
    variable === root.variable ||
    (instances.some((item) => item.variable === root.variable) && instances.some((item) => item.variable === variable));
  const takers = instances
    .flatMap((item) => usesOf(program, item))
    .flatMap(({ regions }) => regions.map(({ user }) => user));
  const callees = [...steps].flatMap((step) => (is(step, "call") ? (step.effect.callee ?? []) : []));
  const isAbove = (taker: FunctionFact): boolean => [...chainsTo(program, taker)].some(([fn]) => callees.includes(fn));
  // A gate's region also holds the section that gives its counter back, which is in the same call.
  const depth = chainOf(start).length;
  const isNested = (other: Region): boolean =>
    other.kind === "lock" &&
    isCopy(other.root) &&
    steps.has(other.start) &&
    (other.root.key !== root.key || chainOf(other.start).length > depth);
  return regionsIn(program, trace).some(isNested) || (callees.length > 0 && [...new Set(takers)].some(isAbove));
}

/** The once-only code is not the same in every copy: it uses a template's or a macro's parameter. */
function dependsOnCopy(program: Program, { user, steps }: Region, { copying, reason }: Sharing): boolean {
  const templates = [...(user.template ?? []), ...(program.types.ownerOf(user)?.template ?? [])];
  const params = [...templates.map(({ name }) => name), ...copying.parameters, ...(reason.macros ?? [])];
  const statements = new Set([...steps].flatMap(({ stmt, frame }) => (stmt && frame.fn === user ? [stmt] : [])));
  return [...statements].some(({ at }) => {
    const words =
      program
        .spelling(spelling(at))
        .replace(/\b\w+\s*##\s*\w+/g, "")
        .match(/\w+/g) ?? [];
    return words.some((word) => params.includes(word));
  });
}
