/** Whether what a step stages in a symbol, a scratch buffer or a handle is protected from other calls. */
import type { FunctionFact } from "../analysis/facts/outline";
import type { Node } from "../analysis/flow/graph";
import { describe } from "../analysis/flow/values";
import { code, differs, Scene, shareLock } from "../analysis/queries";
import type { Medium, Program, Staging, Stagings, Write } from "../analysis/queries";
import { safe, unknown, type Answer } from "../analysis/queries/inspect/sightings";
import { runsOnce } from "../analysis/queries/staging/data";
import { judge } from "./staging/verdict";

export type Staged<W extends Write, U extends Node> = Medium<W, U> & { readonly stagings: Stagings<W, U> };

const DEVICE_ORDER: Partial<Record<Staging["protection"]["device"], string>> = {
  wait: "the work is waited for before the next write",
  "event-chain": "an event puts the next write behind that use",
  "one-stream": "all callers use one stream",
  "blocking-streams": "the next write is on the default stream, which waits for that use",
};

/** Every write of the resource counts, in any function. Those of `fn` are heard first. */
export function answerOnResource<W extends Write, U extends Node>(
  program: Program,
  medium: Staged<W, U>,
  resource: W["resource"],
  fn?: FunctionFact,
): Answer {
  const name = code(resource.name);
  const own = fn ? medium.stagings.of(fn).filter((staging) => staging.resource.key === resource.key) : [];
  const all = [...own, ...medium.stagings.ofResource(resource)];
  const answers = all.map((staging) => {
    const answer = answerOnStaging(program, staging, all, medium.anyReader(resource) !== undefined);
    if (answer.safe || own.includes(staging)) return answer;
    const place = program.where(staging.site.at, fn?.at ?? resource.declared ?? staging.site.at);
    return unknown(`at the write ${place}, ${answer.reason}`);
  });
  const worst = answers.find((answer) => !answer.safe) ?? answers[0];
  if (worst) return worst;
  const once = medium.writersOf(resource).flatMap((writer) => {
    const scene = Scene.of(program, writer);
    const writes = medium.writesIn(scene).filter((write) => write.resource.key === resource.key);
    return writes.map(({ node }) => runsOnce(scene.flow, node) && !medium.isChangedByUse(resource, [], scene));
  });
  if (once.length === 0) return unknown(`no copy to ${name} was found, so it is not known who writes it`);
  return once.length === 1 && once[0]
    ? safe(`${name} is written only once for the whole program`)
    : unknown(`the writes of ${name} could not be set against each other`);
}

function answerOnStaging(program: Program, staging: Staging, all: readonly Staging[], hasReader: boolean): Answer {
  const { resource, protection, overlap, flow, uses, kept } = staging;
  const name = code(resource.name);
  const hazard = judge(
    staging,
    () => all,
    () => hasReader,
  );
  if (hazard) {
    const doubt = hazard.links.find(({ strength }) => strength === "doubtful");
    return unknown(`${name} can hold other data when it is used${doubt ? ` (but ${doubt.reason})` : ""}`);
  }
  if (all.every((other) => !other.matters && !differs(staging, { ...other, flow })))
    return safe(`every write puts the same bytes in ${name}`);
  if (all.every((other) => !other.overlap && program.entries.isMain(other.flow.fn)))
    return safe(`only \`main\` leads to the writes of ${name}, on one thread, and none overtakes a launch`);
  if (uses.length === 0) return unknown(`no launch that reads ${name} was found after the write`);
  if (kept) return unknown(`later calls rely on what is left in ${name}`);
  const [lock] = protection.locks;
  if (!lock) {
    const { flawed } = protection;
    const why = flawed ? `${code(describe(flawed.lock.effect.mutex))} ${flawed.flaw}` : `no lock protects ${name}`;
    const open = overlap ? "" : ", but no second thread was found that comes here";
    return unknown(why + open);
  }
  const held = `${code(describe(lock.effect.mutex))} is held from the write of ${name} until after its last use`;
  const order = DEVICE_ORDER[protection.device];
  if (!order) return unknown(`${held}, but nothing is seen to order the next write on the GPU`);
  const agrees = ({ protection: other }: Staging): boolean =>
    shareLock(protection, other) && (other.device !== protection.device || other.through === protection.through);
  return all.every(agrees)
    ? safe(`${held}, and ${order}`, lock.at)
    : unknown(`${held}, but another write does not share that lock or its stream`);
}
