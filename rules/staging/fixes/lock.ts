/** The fixes that keep the symbol: one lock at every writer, and order on the device where that is needed. */
import { spanKey } from "../../../analysis/facts/span";
import { chainOf } from "../../../analysis/flow/graph";
import type { Program } from "../../../analysis/program/program";
import { addInclude, surround } from "../../fixing/style";
import type { Edit, Fix } from "../../rule";
import { define, isC, type Shared } from "./definitions";
import { attempt, demand } from "../../fixing/demand";
import { reusableLock, sharesLock, type Reuse } from "./existing-lock";
import { isLaunched, titleOf, type Group } from "./group";
import { braced, demandNoDeadlock, guardLines, isJumpedOver, type Lines } from "./guard";
import { nameAfter, unusedName } from "./naming";
import { chain, dialectOf, lastUseFunction, waitFor, waitsAt, type Ordering } from "./ordering";
import { isSelfContained, regionAround, regionsOf, type Region } from "./regions";
import { isOrdered } from "./streams";

type Kind = "lock" | "lock-and-event-chain" | "lock-and-wait";

interface Plan {
  readonly group: Group;
  readonly regions: readonly Region[];
  /** Every writer holds one lock already. */
  readonly locked: boolean;
  readonly reuse?: Reuse;
}

const NOTHING: Ordering = { before: [], after: [], edits: [] };

export function lockFixes(program: Program, group: Group): Fix[] {
  const stagings = group.stagings.filter(isLaunched);
  const plan = attempt((): Plan => {
    // A crowded caller may lose sight of the launch that follows the same write in its callee.
    const isPaired = (it: Group["stagings"][number]): boolean =>
      isLaunched(it) ||
      stagings.some(({ site }) => chainOf(it.node).some(({ at }) => spanKey(at) === spanKey(site.at)));
    const state = group.stagings.some((it) => it.overlap?.kind === "objects" || (it.overlap && !isPaired(it)));
    demand(!state, "no lock repairs state that is kept in a symbol");
    demand(
      !stagings.some(({ node }) => "captured" in node.effect && node.effect.captured),
      "the work runs where it is written, and not at a graph's launch",
    );
    const regions = regionsOf(program, stagings);
    const copiesTwice = ({ overlap, site }: Group["stagings"][number]): boolean =>
      overlap?.kind === "streams" && overlap.earlier.node.frame === site.frame && overlap.earlier.node.at !== site.at;
    demand(!stagings.some(copiesTwice), "the copy that is overtaken is not inside the same region");
    demand(
      regions.every((region) => isSelfContained(program, group, region)),
      "no launch counts on an earlier copy",
    );
    const locked = sharesLock(stagings);
    if (!locked) demandNoDeadlock(program, regions);
    return { group, regions, locked, reuse: locked ? undefined : reusableLock(program, regions) };
  });
  if (!plan) return [];
  const kinds: Kind[] = isOrdered(program, plan.regions) ? ["lock"] : ["lock-and-event-chain", "lock-and-wait"];
  return kinds.flatMap((kind) => attempt(() => lockFix(program, plan, kind)) ?? []);
}

function lockFix(program: Program, plan: Plan, kind: Kind): Fix {
  const { group, locked, reuse } = plan;
  const regions = kind === "lock-and-wait" ? plan.regions.map((region) => throughWait(program, region)) : plan.regions;
  const [first] = regions;
  demand(first && !(locked && kind === "lock"), "there is something to add");
  const [{ name: symbol }] = group.resources;
  const owner = group.hasNamesake ? [first.fn.name.replace(/\W/g, "")] : [];
  const name = (...words: string[]): string =>
    unusedName(program, nameAfter(symbol, program.sources.text(first.at.file) ?? "", ...owner, ...words));
  const [mutex, events] = [name("mutex"), name("last", "use")];
  const inC = isC(program, first.at.file);
  const objects: Shared[] = [];
  if (!locked && !reuse) {
    const comment = `Held from each ${wordsOf(first).write} ${symbol} until after the ${wordsOf(first).use} it.`;
    objects.push(
      inC
        ? { type: "pthread_mutex_t", name: mutex, header: "<pthread.h>", comment, initial: "PTHREAD_MUTEX_INITIALIZER" }
        : { type: "std::mutex", name: mutex, header: "<mutex>", comment },
    );
  }
  if (kind === "lock-and-event-chain") {
    demand(!inC && regions.every((region) => dialectOf(region) === dialectOf(first)), "one kind of event");
    const comment = `The event after the last launch that reads ${symbol} on the current GPU. Call it with the lock held.`;
    objects.push({
      name: events,
      header: "<map>",
      comment,
      lines: (step) => lastUseFunction(dialectOf(first), events, step),
    });
  }
  const shared = objects.length > 0 ? define(program, group, regions, objects) : undefined;
  const edits = regions.flatMap((region): Edit[] => {
    const text = program.sources.text(region.at.file) ?? "";
    const ordering =
      kind === "lock"
        ? NOTHING
        : kind === "lock-and-wait"
          ? waitFor(program, region)
          : chain(program, region, shared?.spell(events, region) ?? events);
    const freed = reuse?.lacking.get(region);
    const takes = reuse ? freed !== undefined : !locked;
    const jumped = (takes || ordering.before.length > 0) && isJumpedOver(program, region) && !inC;
    const spelled = reuse ? [...reuse.mutex.scope, reuse.mutex.name].join("::") : shared?.spell(mutex, region);
    const type = `std::${reuse?.mutex.type.name ?? "mutex"}`;
    const guard = takes && spelled ? guardLines(program, region, spelled, type, jumped) : NOTHING;
    const lines: Lines = { before: [...guard.before, ...ordering.before], after: [...ordering.after, ...guard.after] };
    return [
      ...(freed ? addInclude(text, region.at.file, "<mutex>", region.fn.at.start) : []),
      ...surround(text, region.at, jumped ? braced(region, lines) : lines),
      ...(freed ?? []),
      ...ordering.edits,
    ];
  });
  const includes = new Set<string>();
  const once = [...(shared?.edits ?? []), ...edits].filter(
    ({ file, text }) => !text.startsWith("#include") || includes.size < includes.add(file + text.trim()).size,
  );
  demand(once.length > 0, "there is something to add");
  return { kind, title: titleFor(plan, kind, first), edits: once };
}

/** Takes in a wait that follows the region anyway. */
function throughWait(program: Program, region: Region): Region {
  const [next] = region.rest;
  return next && waitsAt(region, next)
    ? regionAround(program, region.fn, [region.at, next.at], region.members)
    : region;
}

function wordsOf({ members: [member] }: Region): { readonly write: string; readonly use: string } {
  const kind = member?.staging.node.effect.kind;
  return kind === "configure"
    ? { write: "change of", use: "calls that use" }
    : { write: kind === "copy" ? "copy to" : "write of", use: "launches that read" };
}

function titleFor({ group, locked, reuse }: Plan, kind: Kind, first: Region): string {
  const each = `each ${wordsOf(first).write} ${titleOf(group)}`;
  const lock = reuse ? `Hold \`${reuse.mutex.name}\`` : "Hold one lock";
  if (kind === "lock") return `${lock} from ${each} until after its use (calls take turns)`;
  if (kind === "lock-and-wait")
    return `${locked ? `Wait for the work that reads ${titleOf(group)} before unlocking` : `${lock} from ${each} until its use has finished`} (calls take turns, and block)`;
  return `${locked ? "Order" : `${lock}, and order`} ${each} after the last use with an event (calls take turns on the GPU)`;
}
