/** Holds a mutex over a region, and no longer. */
import type { Stmt } from "../../../analysis/facts/code";
import { declared, type Code } from "../../../analysis/facts/walk";
import { contains } from "../../../analysis/facts/span";
import { chainOf, is } from "../../../analysis/flow/graph";
import type { Program } from "../../../analysis/program/program";
import { obstacleToLock, Scene } from "../../../analysis/queries";
import { freshName } from "../../fixing/style";
import { isC } from "./definitions";
import { demand } from "../../fixing/demand";
import { find, nodesWithin, type Region } from "./regions";

export interface Lines {
  readonly before: readonly string[];
  readonly after: readonly string[];
}

/** A name that means nothing yet in a region's function. */
export function localName(program: Program, { fn }: Region, wanted: string): string {
  const { sources } = program;
  const text = program.spelling({ ...fn.at, end: fn.bodyAt?.end ?? fn.at.end });
  const taken = (name: string): boolean =>
    new RegExp(`\\b${name}\\b`).test(text) ||
    sources.words(fn).all.has(name) ||
    sources.filesDefining("macro", name).length > 0;
  return freshName(wanted, taken);
}

/** The statements that leave a region other than by its end. An exception is not counted. */
export function exitsOf({ statements }: Region): Code[] {
  const inside = (outer: (part: Code) => boolean): Set<Code> => new Set(find(find(statements, outer), () => true));
  const inLambda = inside(({ kind }) => kind === "lambda");
  const inLoop = inside(({ kind }) => kind === "loop");
  const inSwitch = inside(({ kind }) => kind === "switch");
  return find(statements, (part) => {
    if (inLambda.has(part)) return false;
    if (part.kind === "break") return !inLoop.has(part) && !inSwitch.has(part);
    return part.kind === "continue" ? !inLoop.has(part) : part.kind === "return" || part.kind === "goto";
  });
}

/** Whether a `case` or a `goto` could jump over a declaration that is put before the region. */
export function isJumpedOver(program: Program, { fn, block, statements, rest }: Region): boolean {
  const label = (part: Code): boolean => part.kind === "label";
  demand(find(statements, label).length === 0, "nothing jumps into the region");
  const arm = !block.scoped && block !== program.sources.body(fn).block;
  return arm || find(rest, label).length > 0;
}

/** Gives the region a scope of its own, which must hide nothing from the code after it. */
export function braced({ statements, block, rest }: Region, { before, after }: Lines): Lines {
  const names = statements.flatMap(declared).map(({ name }) => name);
  const needed = find(rest, (part) => part.kind === "name" && names.includes(part.name));
  demand(needed.length === 0 && (block.scoped || names.length === 0), "braces hide no declaration");
  return { before: ["{", ...before], after: [...after, "}"] };
}

export function guardLines(program: Program, region: Region, mutex: string, type: string, scoped: boolean): Lines {
  if (isC(program, region.at.file)) {
    demand(exitsOf(region).length === 0, "every path reaches the unlock");
    return { before: [`pthread_mutex_lock(&${mutex});`], after: [`pthread_mutex_unlock(&${mutex});`] };
  }
  const guard = localName(program, region, "lock");
  return scoped || region.rest.every((stmt) => isBrief(program, stmt))
    ? { before: [`std::lock_guard<${type}> ${guard}(${mutex});`], after: [] }
    : { before: [`std::unique_lock<${type}> ${guard}(${mutex});`], after: [`${guard}.unlock();`] };
}

function isBrief(program: Program, stmt: Stmt): boolean {
  const text = program.spelling(stmt.at);
  return /^return\b[^(]*$|^(return )?[\w\s(]*(GetLastError|PeekAtLastError)\(\)[\s);]*$/.test(text);
}

/** A new lock must not be taken twice by one thread, wait for another thread, or come in both orders with another lock. */
export function demandNoDeadlock(program: Program, regions: readonly Region[]): void {
  const [outer, inner] = [new Set<string>(), new Set<string>()];
  const holders = new Set(regions.map(({ fn }) => fn));
  for (const region of regions) {
    const { statements } = region;
    for (const { staging, site, reached } of region.members) {
      const unlocksByHand = isC(program, region.at.file);
      const obstacle = obstacleToLock(program, {
        flow: staging.flow,
        frame: site.frame,
        statements,
        holders,
        unlocksByHand,
      });
      demand(obstacle === undefined, obstacle ?? "");
      for (const lock of new Scene(program, reached.flow).locks.heldAt(reached.node))
        if (!chainOf(lock).some(({ at }) => contains(region.at, at))) outer.add(lock.effect.mutex.key);
    }
    for (const node of nodesWithin(region, region.at)) {
      demand(!is(node, "spawn") && !is(node, "join"), "no thread is waited for under the lock");
      if (is(node, "lock")) inner.add(node.effect.mutex.key);
    }
  }
  // Any caller may hold a lock that the regions take inside, not only the one in which the overlap showed.
  for (const caller of inner.size > 0 ? [...holders].flatMap(program.calls.callers) : []) {
    const scene = Scene.of(program, caller);
    const entries = scene.flow.nodes.filter(({ frame }) => holders.has(frame.fn) && frame.depth > 0);
    for (const lock of entries.flatMap((node) => scene.locks.heldAt(node)))
      if (!chainOf(lock).some(({ frame }) => holders.has(frame.fn))) outer.add(lock.effect.mutex.key);
  }
  demand(![...inner].some((key) => outer.has(key)), "locks are taken in one order");
}
