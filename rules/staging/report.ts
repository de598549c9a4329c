/** Words the hazard of a staging for the user. */
import {
  describe,
  launchesOf,
  meeting,
  type Program,
  type Reader,
  type Site,
  type Staging,
  type Use,
} from "../../analysis/queries";
import { code, qualified, trail } from "../evidence";
import type { Fix, Finding, Race, Related } from "../rule";
import { findingOf } from "../severity";
import type { Staged } from "./hazards";
import type { Hazard } from "./verdict";

/** What differs between the rules. */
export interface Wording {
  readonly rule: string;
  /** "copy": what this write is called. */
  readonly write: string;
  /** "overwrite": what a second one does. */
  readonly harm: string;
  /** "exists once on each GPU" */
  readonly once: string;
  advice(hazard: Hazard): string;
}

export function report(
  program: Program,
  wording: Wording,
  { lead, together }: Staged,
  fixes: () => readonly Fix[],
  anyReader?: Reader,
): Finding {
  const { staging, cause, links } = lead;
  const { site, resource, overlap } = staging;
  const name = code(resource.name);
  const writes = [staging, ...together];
  const [use] = launchesOf(staging);
  const readAt = (use?.reader ?? anyReader)?.at;
  return findingOf({
    rule: wording.rule,
    links,
    message: message(program, wording, lead, [...new Set(writes.map((write) => write.resource.name))]),
    at: site.at,
    related: [
      ...writes.flatMap((write) => trail(write.site, write.node, `${code(write.resource.name)} is written here`)),
      ...(use ? useEvidence(staging, use) : []),
      readAt && { at: readAt, message: `the kernel reads ${name} here` },
      ...(overlap && "launch" in overlap
        ? [
            { at: overlap.earlier.node.at, message: "the data that is lost was written here" },
            { at: overlap.launch.at, message: "this needs it" },
          ]
        : []),
      lockEvidence(staging),
      "other" in cause ? { at: cause.other.site.at, message: `${name} is also written here` } : undefined,
      resource.declared && {
        at: resource.declared,
        message: `${resource.declared.macro ? name : code(program.spelling(resource.declared))} ${wording.once}`,
      },
    ],
    advice: wording.advice(lead),
    subject: subjectOf(staging),
    resource: resource.name,
    merged: together.map((write) => ({ at: write.site.at, subject: subjectOf(write) })),
    race: raceOf(wording, lead, readAt),
    fixes,
  });
}

function subjectOf({ site, resource }: Staging): string {
  return `${qualified(site.frame.fn)} ${resource.name}`;
}

function message(program: Program, wording: Wording, { staging, cause }: Hazard, names: readonly string[]): string {
  const { overlap, site, protection } = staging;
  const { write, harm } = wording;
  const where = ({ at }: Site): string => program.where(at, site.at);
  const things =
    names.length > 2 ? `${code(names[0] ?? "")} and ${names.length - 1} more` : names.map(code).join(" and ");
  const use = cause.kind === "early" ? staging.early : launchesOf(staging)[0];
  const launch = use ? `${nameOf(use)} ${where(meeting(staging.node, use.node)[1])}` : "its use";
  const lock = code(protection.locks[0] ? describe(protection.locks[0].effect.mutex) : "");
  if (cause.kind === "early")
    return `nothing orders this ${write} to ${things} before ${launch}, which is on another stream`;
  if (overlap?.kind === "streams")
    return `this ${write} can ${harm} ${things} while the work ${where(overlap.launch)} still reads it on another stream`;
  if (overlap?.kind === "objects")
    return `this overwrites the other object's data in ${things} before the launch ${where(overlap.launch)} reads it`;
  switch (cause.kind) {
    case "state":
      return `this caller's data waits in ${things} for later launches, and the next call of ${code(site.frame.fn.name)} replaces it for every caller`;
    case "unlocked":
      return `another thread can ${harm} ${things} between this ${write} and ${launch}`;
    case "streams":
      return `${lock} orders only the host calls: a ${write} on another stream can ${harm} ${things} before ${launch} has read it`;
    case "other-lock":
      return `the ${write} ${where(cause.other.site)} does not hold ${lock}, so it can ${harm} ${things} between this ${write} and ${launch}`;
    case "other-stream":
      return `the ${write} ${where(cause.other.site)} is on another stream, so it can ${harm} ${things} before ${launch} has read it`;
  }
}

function nameOf({ reader, node: { effect } }: Use): string {
  if (effect.kind === "copy") return "the copy";
  const kind = effect.kind === "launch" && effect.library === undefined ? "launch" : "call";
  return reader?.name ? `the ${kind} of ${code(reader.name)}` : `the ${kind}`;
}

function useEvidence({ node }: Staging, use: Use): Related[] {
  const [, call] = meeting(node, use.node);
  const own = { at: use.node.at, message: `${nameOf(use)} is here` };
  return call.frame === use.node.frame ? [own] : [{ at: call.at, message: `this call leads to ${nameOf(use)}` }, own];
}

function lockEvidence({
  protection: {
    locks: [lock],
    flawed,
  },
}: Staging): Related | undefined {
  if (lock) return { at: lock.at, message: `${code(describe(lock.effect.mutex))} is taken here` };
  return flawed && { at: flawed.lock.at, message: `${code(describe(flawed.lock.effect.mutex))} ${flawed.flaw}` };
}

/** One execution writes, a second writes over it, and only then does the first come to its use. */
function raceOf(wording: Wording, { staging, cause }: Hazard, readAt: Related["at"] | undefined): Race {
  const { node, site, overlap, resource } = staging;
  const name = code(resource.name);
  const use = staging.early && cause.kind === "early" ? staging.early : launchesOf(staging)[0];
  const shown = overlap && "launch" in overlap ? overlap : undefined;
  const usedAt = shown?.launch.at ?? use?.node.at ?? readAt ?? node.at;
  const usedVia = use && !shown ? meeting(node, use.node)[1].at : undefined;
  const second = "other" in cause ? cause.other : staging;
  const user = use && !shown ? nameOf(use) : "a later launch";
  if (cause.kind === "early") {
    const steps = [
      { lane: "the launch's stream", at: usedAt, via: usedVia, label: `${user} finds the old ${name}` },
      { lane: "the copy's stream", at: node.at, via: site.at, label: `the ${wording.write} lands in ${name}` },
    ];
    return { steps, missing: { first: 1, then: 0, label: "nothing orders the two streams" }, needsThreads: false };
  }
  const onStreams = overlap?.kind === "streams" || cause.kind === "streams" || cause.kind === "other-stream";
  const alone = shown !== undefined || cause.kind === "state";
  const lane = onStreams ? "stream" : shown ? "object" : alone ? "caller" : "thread";
  return {
    steps: [
      {
        lane: `${lane} 1`,
        at: (shown?.earlier.node ?? node).at,
        via: shown ? undefined : site.at,
        label: `puts its data in ${name}`,
      },
      { lane: `${lane} 2`, at: second.node.at, via: second.site.at, label: `puts other data in ${name}` },
      { lane: `${lane} 1`, at: usedAt, via: usedVia, label: `${user} finds the other data` },
    ],
    missing: {
      first: 2,
      then: 1,
      label: onStreams ? "no event or wait" : alone ? `both ${lane}s need it` : "no shared lock",
    },
    needsThreads: !alone && !(onStreams && overlap?.kind === "entry"),
  };
}
