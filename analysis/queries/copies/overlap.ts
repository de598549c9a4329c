/** Whether two copies of a guard can be in use at once. */
import type { FunctionFact } from "../../facts/outline";
import { contains } from "../../facts/span";
import { chainOf, type Node } from "../../flow/graph";
import { isStatic } from "../../flow/values";
import { MAX_CALLER_LEVELS } from "../../limits";
import type { Program } from "../../program/program";
import { isMacroLike } from "../../syntax/token";
import { certain, code, likely, type Link } from "../answer";
import { concurrent } from "../concurrent";
import { chainsTo, route } from "../routes";
import { Scene } from "../scene";
import { regionsIn } from "./regions";
import type { ForeignCall, Sharing } from "./sharing";
import { isRootOf } from "./statics";
import { traceOf } from "./traces";

/**
 * The lock itself is the sign that its code is meant for threads, so any way in from outside will do. Nothing is
 * returned where no two threads can come: only a `main` that starts none reaches it, or nothing reaches vendored code.
 */
export function overlapOfCopies(program: Program, found: Sharing | ForeignCall): Link[] | undefined {
  const { entries, products, reach, settings } = program;
  const { region } = found;
  const meant = likely("the guard shows that this code is meant to be called from several places");
  let [entry, main, threads]: [Link[] | undefined, boolean, boolean] = [undefined, false, false];
  const above = new Set<FunctionFact>();
  for (const chain of chainsTo(program, region.user)) {
    const [fn] = chain;
    // The callers of a function that the command line names cannot be known.
    if (isMacroLike(fn.name) && !fn.nameAt.macro && !products.isVendored(fn.file)) return entry ?? [meant];
    above.add(fn);
    threads ||= reach.spawns(fn);
    main ||= entries.isMain(fn);
    if (reach.spawns(fn)) for (const callee of program.calls.callees(fn)) above.add(callee);
    const shown =
      reach.spawns(fn) && chain.length <= MAX_CALLER_LEVELS ? shownIn(program, fn, above, found) : undefined;
    if (shown) return shown;
    if (entry) continue;
    const offered = entries.entry(fn);
    const way = offered && route(program, chain);
    if (!way) continue;
    const calls = way.calls.map(({ at, caller, callee }) =>
      certain(`${code(caller.name)} calls ${code(callee.name)} here`, at),
    );
    entry =
      way.guessed || calls.length === 0
        ? [meant]
        : [likely(`${code(fn.name)} ${offered.reason}`, offered.at), ...calls];
  }
  if (!entry && !main && products.isVendored(region.user.file)) return undefined;
  // Once-only code runs twice in one thread too.
  if (region.kind !== "lock" || threads) return entry ?? [meant];
  if (entry) return settings.concurrentExports === false ? undefined : entry;
  return main ? undefined : [meant];
}

/** The start of threads that take two different copies. */
function shownIn(
  program: Program,
  fn: FunctionFact,
  through: ReadonlySet<FunctionFact>,
  { instances, reason }: Sharing | ForeignCall,
): Link[] | undefined {
  const trace = traceOf(program, fn, { through });
  const scene = new Scene(program, trace.flow);
  const taken = regionsIn(program, trace).filter(({ root }) => instances.some((item) => isRootOf(item, root)));
  const copyAt = (step: Node): number =>
    reason.related.findIndex(({ at }) =>
      chainOf(step).some((site) => contains(site.at, at) && site.call?.callee.at.start === at.start),
    );
  for (const [index, a] of taken.entries())
    for (const b of taken.slice(index)) {
      const [first, second] = [copyAt(a.start), copyAt(b.start)];
      const differ =
        !isStatic(a.root) || a.root.key !== b.root.key || (first !== second && Math.min(first, second) >= 0);
      const found = differ ? concurrent(scene, a.start, b.start, false) : undefined;
      if (found) return [...found.links];
    }
  return undefined;
}
