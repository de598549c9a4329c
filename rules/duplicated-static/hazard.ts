/** Decides whether a guard multiplies while the state that it guards does not. */
import type { Name } from "../../analysis/facts/code";
import type { Program } from "../../analysis/program/program";
import { heldByCallers } from "./callers-lock";
import { byExpansion, type Copying, EVERY_COPY, type Reason } from "./copies";
import { FileCopies } from "./file-copies";
import { mayOverlap } from "./paths";
import { type Region, Regions } from "./regions";
import { discards, mayRunAgain } from "./reruns";
import { isSelected } from "./selection";
import { isFunction, type Reached, type Static, Statics } from "./statics";
import { byInstantiation } from "./template-copies";
import { type Guarded, type Touch, Touches } from "./touches";
import { LOCK_TYPE, ONCE_TYPE } from "./vocabulary";

export interface Hazard {
  readonly instances: readonly [Static, ...Static[]];
  readonly copying: Copying;
  readonly reason: Reason;
  readonly region: Region;
  readonly touch: Touch;
  readonly guarded: ReadonlyMap<Region, Guarded>;
}

interface Site {
  readonly region: Region;
  readonly touch: Touch;
  readonly copy: string;
}

const MOST_REGIONS = 40;
const STRENGTH = { write: 0, use: 1, read: 2 };

export function* copyingsOf(program: Program, instances: readonly [Static, ...Static[]]): Generator<Copying> {
  const expansion = byExpansion(program, instances);
  if (expansion) yield expansion;
  yield* byInstantiation(program, instances[0]);
  yield* program.shared(FileCopies).copyings(instances[0]);
}

export function findHazard(program: Program, instances: readonly [Static, ...Static[]]): Hazard | undefined {
  let guarded: Map<Region, Guarded> | undefined;
  // A local static that guards nothing is told from its own function, without reading a build file.
  if (isFunction(instances[0].home) && program.shared(Regions).guardedBy(instances[0]).length === 0) return undefined;
  for (const copying of copyingsOf(program, instances)) {
    guarded ??= guardedBy(program, instances);
    const shared = sharedState(program, guarded, copying);
    const reason = shared && copying.reason();
    if (reason) return { instances, copying, reason, guarded, ...shared };
  }
  return undefined;
}

/** A duplicated lock that guards nothing of its own, around a call whose effects are unknown. */
export function findForeignCall(
  program: Program,
  instances: readonly [Static, ...Static[]],
): { reason: Reason; call: Name } | undefined {
  if (!isGuardType(program, instances[0])) return undefined;
  for (const copying of copyingsOf(program, instances)) {
    const all = [...guardedBy(program, instances).values()];
    // What a distant callee keeps in another file is not what the lock is there for.
    const near = ({ through, state }: Touch): boolean =>
      through.length <= 1 || state?.home.file === instances[0].home.file;
    const busy = all.some(
      ({ touches, writesObject }) =>
        writesObject ||
        touches.some((touch) => touch.access !== "read" && near(touch) && copying.multiplies(touch, touches)),
    );
    const call = busy ? undefined : all.find(({ outside }) => outside)?.outside;
    const reason = call && copying.reason();
    if (reason) return { reason, call };
  }
  return undefined;
}

export function guardedBy(program: Program, instances: readonly Static[]): Map<Region, Guarded> {
  const regions = instances.flatMap((item) => program.shared(Regions).guardedBy(item)).slice(0, MOST_REGIONS);
  return new Map(regions.map((region) => [region, program.shared(Touches).within(region)]));
}

export function isGuardType(program: Program, item: Static): boolean {
  const name = program.shared(Statics).typeName(item);
  return [name, item.variable.type.args[0]?.name ?? ""].some((type) => LOCK_TYPE.test(type) || ONCE_TYPE.test(type));
}

/** The best evidence that two copies of the guard stand over one piece of state. */
function sharedState(
  program: Program,
  guarded: ReadonlyMap<Region, Guarded>,
  copying: Copying,
): Pick<Hazard, "region" | "touch"> | undefined {
  const sites = new Map<unknown, Site[]>();
  let ownState = false;
  let writesObject = false;
  for (const [region, { touches, ...rest }] of guarded) {
    const copy = copying.copyOf(region);
    writesObject ||= rest.writesObject;
    for (const touch of touches) {
      // Setting a lock up is part of guarding, unless the lock is everyone's.
      const isLock = touch.state && isGuardType(program, touch.state);
      if (copy === undefined || (isLock && (region.kind === "lock" || touch.access === "read"))) continue;
      if (copying.multiplies(touch, touches) || isSelected(program, copying, region, touch, touches))
        ownState ||= touch.access !== "read" && !isLock;
      else if (!isHarmless(program, copying, region, touch, touches)) {
        const key = touch.state?.variable ?? touch.name;
        sites.set(key, [...(sites.get(key) ?? []), { region, touch, copy }]);
      }
    }
  }
  const common: Site[] = [];
  for (const list of sites.values()) {
    const everywhere = list.some(({ copy }) => copy === EVERY_COPY);
    for (const site of list) {
      const meets = (other: Site): boolean => other.copy !== site.copy && mayOverlap(program, site.touch, other.touch);
      if (everywhere || list.some(meets)) common.push(site);
      else ownState ||= site.touch.access !== "read";
    }
  }
  // A guard that has data of its own to protect is not there for what it merely reads, or what its callees pass on.
  const counts = ({ region, touch }: Pick<Hazard, "region" | "touch">): boolean => {
    if (touch.access === "write") return true;
    if (touch.access === "use")
      return !(ownState || (writesObject && copying.byClass)) || (region.kind === "lock" && touch.through.length === 0);
    return region.kind === "lock" && !ownState && !writesObject && (!touch.state || isChanged(program, touch.state));
  };
  const rank = ({ touch }: Pick<Hazard, "touch">): number => STRENGTH[touch.access] * 10 + touch.through.length;
  const isAlone = ({ kind, fn }: Region): boolean =>
    kind === "once" || heldByCallers(program, fn).every((guard) => isDuplicated(guard, [], copying));
  return common.toSorted((a, b) => rank(a) - rank(b)).find((site) => counts(site) && isAlone(site.region));
}

/** Another guard, which is not duplicated, already keeps the copies apart, or each copy is meant to do this. */
function isHarmless(program: Program, copying: Copying, region: Region, touch: Touch, all: readonly Touch[]): boolean {
  // Unlike a lock or `call_once`, a flag that is made by hand makes no promise to threads.
  const isHandMade = ({ kind, start }: Region): boolean => kind === "once" && start.role === "if";
  const protects = ({ lock, through }: Touch["under"][number]): boolean => {
    if (isHandMade(lock) && !isHandMade(region)) return false;
    // A lock around once-only code keeps the runs apart, but the second still undoes the first.
    const around = region.kind === "once" && lock.kind === "lock" && through.length === 0;
    if (around && discards(program, touch, all) && !mayRunAgain(program, copying, touch, all)) return false;
    return lock.guard ? !isDuplicated(lock.guard, through, copying) : through.length > 0;
  };
  return touch.under.some(protects) || (isHandMade(region) && mayRunAgain(program, copying, touch, all));
}

function isDuplicated(guard: Reached, through: Touch["through"], copying: Copying): boolean {
  return copying.multiplies({ state: guard, via: guard.via, through, arms: [] }, []);
}

/** A variable that nothing changes is a constant. One that is defined outside the workspace may change there. */
function isChanged(program: Program, state: Static): boolean {
  const users = program.shared(Regions).users(state).slice(0, MOST_REGIONS);
  return state.variable.specifiers.includes("extern") || users.some((fn) => program.shared(Touches).changes(fn, state));
}
