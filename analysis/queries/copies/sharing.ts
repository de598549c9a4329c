/** Decides whether a guard multiplies while the state that it guards does not. */
import type { Name } from "../../facts/code";
import { isStatic, paths } from "../../flow/values";
import type { Program } from "../../program/program";
import type { Candidate } from "./candidates";
import { byExpansion, type Copying, EVERY_COPY, type Reason } from "./copying";
import { FileCopies } from "./file-copies";
import { guardedBy, heldByCallers, usesOf } from "./guarded";
import { isSelected, mayOverlap } from "./parts";
import { isAwait, type Region } from "./regions";
import { discards, mayRunAgain } from "./reruns";
import { isFunction, isGuardType, typeOf, type Reached, type Static } from "./statics";
import { byInstantiation } from "./template-copies";
import { effectsOf, type Effect, type Guarded, type Touch } from "./touches";

export interface Copies {
  readonly instances: Candidate["instances"];
  readonly copying: Copying;
  readonly reason: Reason;
}

/** Two copies of a guard stand over one piece of state. */
export interface Sharing extends Copies {
  readonly region: Region;
  readonly touch: Touch;
}

/** They guard nothing of their own, and stand over a call whose effects are unknown. */
export interface ForeignCall extends Copies {
  readonly region: Region;
  readonly callee: Name;
}

interface Use extends Pick<Sharing, "region" | "touch"> {
  readonly copy: string;
}

const STRENGTH = { write: 0, use: 1, read: 2 };

function* copyingsOf(program: Program, instances: Candidate["instances"]): Generator<Copying> {
  const expansion = byExpansion(program, instances);
  if (expansion) yield expansion;
  yield* byInstantiation(program, instances[0]);
  yield* program.shared(FileCopies).copyings(instances[0]);
}

/** What the copies of a static guard in common. */
export function sharedUnder(program: Program, { instances, mayGuard }: Candidate): Sharing | ForeignCall | undefined {
  const [first] = instances;
  // A local static that guards nothing is told from its own function, without reading a build file.
  if (!mayGuard || (isFunction(first.home) && usesOf(program, first).every(({ regions }) => regions.length === 0)))
    return undefined;
  let guarded: Guarded[] | undefined;
  let foreign: ForeignCall | undefined;
  for (const copying of copyingsOf(program, instances)) {
    guarded ??= instances.flatMap((item) => guardedBy(program, item));
    const found =
      sharedState(program, guarded, copying) ?? (foreign ? undefined : foreignCall(program, first, guarded, copying));
    const reason = found && copying.reason();
    if (reason && "touch" in found) return { instances, copying, reason, ...found };
    if (reason && "callee" in found) foreign = { instances, copying, reason, ...found };
  }
  return foreign;
}

/** The copies of any other mutable local static in a function that the preprocessor repeats. */
export function strayCopies(
  program: Program,
  { instances }: Candidate,
  neighbours: readonly Candidate[],
): Copies | undefined {
  const [item] = instances;
  if (!isFunction(item.home) || item.variable.type.constant || isGuardType(program, item)) return undefined;
  for (const copying of copyingsOf(program, instances)) {
    const reason = copying.byMacros ? copying.reason() : undefined;
    if (!reason) continue;
    // A guard, or data under a guard, multiplies together with its counterpart.
    const isPaired = ({ region: { root, steps, trace } }: Guarded): boolean =>
      root.variable === item.variable ||
      [...steps].some((step) => trace.namings.get(step)?.place.root.variable === item.variable);
    const guards = neighbours.filter(
      ({ mayGuard, instances: [{ home }] }) => mayGuard && (home === item.home || !isFunction(home) || home.at.macro),
    );
    return guards.some((other) => guardedBy(program, other.instances[0]).some(isPaired))
      ? undefined
      : { instances, copying, reason };
  }
  return undefined;
}

export function foreignCall(
  program: Program,
  item: Static,
  guarded: readonly Guarded[],
  copying: Copying,
): Pick<ForeignCall, "region" | "callee"> | undefined {
  const isBusy = ({ touches, writesObject }: Guarded): boolean =>
    writesObject ||
    touches.some((touch) => touch.access !== "read" && isNear(touch, item) && copying.multiplies(touch, touches));
  const { region, outside } = guarded.find((each) => each.outside) ?? {};
  return region && outside && isGuardType(program, item) && !guarded.some(isBusy)
    ? { region, callee: outside }
    : undefined;
}

/** What a distant callee keeps in another file is not what the guard is there for. */
function isNear({ through, state }: Touch, guard: Static | undefined): boolean {
  return through.length <= 1 || state?.home.file === guard?.home.file;
}

/** The best evidence that two copies of the guard stand over one piece of state. */
export function sharedState(program: Program, guarded: readonly Guarded[], copying: Copying): Use | undefined {
  const uses = new Map<unknown, Use[]>();
  const writesObject = guarded.some((each) => each.writesObject);
  // The counter of a gate is part of the guard, not data that it protects.
  const isGate = guarded.some(({ region: { steps, start } }) =>
    [...steps].some((step) => isAwait(step) && step.frame === start.frame),
  );
  // A once flag inside an object is there for the rest of that object.
  let ownState = guarded.some(
    ({ region: { kind, guard } }) =>
      kind === "once" && guard && typeOf(program, guard).classes.some(({ fact }) => fact.fields.length > 1),
  );
  for (const each of guarded) {
    const { region, touches } = each;
    const copy = copying.copyOf(region);
    for (const touch of touches) {
      // Setting a lock up is part of guarding, unless the lock is everyone's.
      const isLock = touch.state && isGuardType(program, touch.state);
      if (copy === undefined || (isLock && (region.kind === "lock" || touch.access === "read"))) continue;
      if (copying.multiplies(touch, touches) || isSelected(program, copying, each, touch))
        ownState ||= touch.access !== "read" && !isLock && !isGate;
      else if (!isHarmless(program, copying, each, touch)) {
        const key = touch.state?.variable ?? touch.name;
        if (!uses.get(key)?.push({ region, touch, copy })) uses.set(key, [{ region, touch, copy }]);
      }
    }
  }
  const common: Use[] = [];
  for (const list of uses.values()) {
    const everywhere = list.some(({ copy }) => copy === EVERY_COPY);
    for (const use of list) {
      if (everywhere || list.some((other) => other.copy !== use.copy && mayOverlap(use.touch, other.touch)))
        common.push(use);
      else ownState ||= use.touch.access !== "read";
    }
  }
  // A guard that has data of its own to protect is not there for what it merely reads, or what its callees pass on.
  const counts = ({ region: { kind, guard }, touch }: Use): boolean => {
    if (!isNear(touch, guard)) return touch.access === "write" && (kind === "lock" || !ownState);
    if (touch.access === "write") return true;
    if (touch.access === "use")
      return !(ownState || (writesObject && copying.byClass)) || (kind === "lock" && touch.through.length === 0);
    return kind === "lock" && !ownState && !writesObject && (!touch.state || isChanged(program, touch.state));
  };
  const rank = ({ touch }: Use): number => STRENGTH[touch.access] * 10 + touch.through.length;
  const isAlone = (region: Region): boolean =>
    region.kind !== "lock" || heldByCallers(program, region).every((guard) => isDuplicated(guard, [], copying));
  return common.toSorted((a, b) => rank(a) - rank(b)).find((use) => counts(use) && isAlone(use.region));
}

/** Another guard, which is not duplicated, already keeps the copies apart, or each copy is meant to do this. */
function isHarmless(program: Program, copying: Copying, { region, touches }: Guarded, touch: Touch): boolean {
  const protects = ({ lock, through }: Touch["under"][number]): boolean => {
    if (lock.kind === "flag" && region.kind !== "flag") return false;
    // A lock around once-only code keeps the runs apart, but the second still undoes the first.
    const around = region.kind !== "lock" && lock.kind === "lock" && through.length === 0;
    if (around && discards(touch, touches) && !mayRunAgain(program, copying, touch, touches)) return false;
    if (!isStatic(lock.root)) return through.length > 0 && lock.root.kind !== "local";
    return !lock.guard || !isDuplicated(lock.guard, through, copying);
  };
  return touch.under.some(protects) || (region.kind === "flag" && mayRunAgain(program, copying, touch, touches));
}

function isDuplicated(guard: Reached, through: Touch["through"], copying: Copying): boolean {
  return copying.multiplies({ state: guard, via: guard.via, through, arms: [] }, []);
}

/** A variable that nothing changes, except under a lock of its own, needs no other. An `extern` may change unseen. */
function isChanged(program: Program, state: Static): boolean {
  const changes = ([value, access]: Effect): boolean =>
    value !== undefined && access !== "read" && paths(value).some(({ root }) => root.variable === state.variable);
  return (
    state.variable.specifiers.includes("extern") ||
    usesOf(program, state).some(({ trace, regions }) =>
      trace.flow.nodes.some(
        (step) =>
          !regions.some(({ kind, steps }) => kind === "lock" && steps.has(step)) &&
          effectsOf(program, trace, step).some(changes),
      ),
    )
  );
}
