/** Words a hazard for the user. */
import { meeting, type Site } from "../../analysis/flow/graph";
import { describe } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code, qualified, tidy, trail } from "../evidence";
import type { Finding, Related } from "../rule";
import { fixesFor } from "./fixes";
import { launchesOf, type Staging, type Use } from "./stagings";
import { Symbols } from "./symbols";
import type { Hazard } from "./verdict";

export const ID = "copy-then-launch";

const AS_PARAMETER = "Pass the data as a kernel parameter";
const LOCK_ADVICE = `${AS_PARAMETER}. Or hold one lock, the same at every writer, from before the copy until after the last launch; unless all launches are on one stream, wait for the stream or chain the launches with an event before unlocking.`;

/** `together` holds the other copies that are staged for the same launch. */
export function report(program: Program, hazard: Hazard, together: readonly Staging[]): Finding {
  const { staging, cause, severity } = hazard;
  const { site, symbol } = staging;
  const copies = [staging, ...together];
  const [use] = launchesOf(staging);
  const reader = use?.reader ?? program.shared(Symbols).anyReader(symbol);
  const related = tidy(site.at, [
    ...copies.flatMap((copy) => trail(copy.site, copy.node, `${code(copy.symbol.name)} is written here`)),
    use && use.node.frame !== launchSite(staging, use).frame
      ? { at: launchSite(staging, use).at, message: "this call leads to the launch" }
      : undefined,
    use && { at: use.node.at, message: `${use.reader?.name ? code(use.reader.name) : "the kernel"} is launched here` },
    reader?.at && { at: reader.at, message: `the kernel reads ${code(symbol.name)} here` },
    ...overlapEvidence(staging),
    lockEvidence(hazard),
    "other" in cause ? { at: cause.other.site.at, message: `${code(symbol.name)} is also written here` } : undefined,
    symbol.fact && { at: symbol.fact.nameAt, message: `${code(symbol.name)} exists once on each GPU` },
  ]);
  const advice =
    cause.kind === "early"
      ? "Put the copy on the stream of the launch."
      : cause.kind === "state" || staging.overlap?.kind === "objects"
        ? `${AS_PARAMETER}, from the object that owns it. No lock repairs state that is kept in a symbol.`
        : staging.overlap?.kind === "streams"
          ? `${AS_PARAMETER}, or make each copy wait for the previous launch with an event.`
          : LOCK_ADVICE;
  return {
    rule: ID,
    severity,
    message: message(program, hazard, [...new Set(copies.map((copy) => copy.symbol.name))]),
    at: site.at,
    related,
    advice,
    subject: `${qualified(site.frame.fn)} ${symbol.name}`,
    fixes: () => fixesFor(program, hazard, together),
  };
}

function message(program: Program, { staging, cause }: Hazard, names: readonly string[]): string {
  const { overlap, site, protection } = staging;
  const symbols =
    names.length > 2 ? `${code(names[0] ?? "")} and ${names.length - 1} more symbols` : names.map(code).join(" and ");
  const use = cause.kind === "early" ? staging.early : launchesOf(staging)[0];
  const launch = use ? `${launchName(use)} ${program.where(launchSite(staging, use).at, site.at)}` : "the launch";
  const lock = code(protection.locks[0] ? describe(protection.locks[0].effect.mutex) : "");
  if (cause.kind === "early")
    return `nothing orders this copy to ${symbols} before ${launch}, which is on another stream`;
  if (overlap?.kind === "streams")
    return `this copy can overwrite ${symbols} while the launch ${program.where(overlap.launch.at, site.at)} still reads it on another stream`;
  if (overlap?.kind === "objects")
    return `this overwrites the other object's data in ${symbols} before the launch ${program.where(overlap.launch.at, site.at)} reads it`;
  switch (cause.kind) {
    case "state":
      return `this caller's data waits in ${symbols} for later launches, and the next call of ${code(site.frame.fn.name)} replaces it for every caller`;
    case "unlocked":
      return `another thread can overwrite ${symbols} between this copy and ${launch}`;
    case "streams":
      return `${lock} orders only the host calls: a copy on another stream can overwrite ${symbols} before ${launch} has read it`;
    case "other-lock":
      return `the copy ${program.where(cause.other.site.at, site.at)} does not hold ${lock}, so it can overwrite ${symbols} between this copy and ${launch}`;
    case "other-stream":
      return `the copy ${program.where(cause.other.site.at, site.at)} is on another stream, so it can overwrite ${symbols} before ${launch} has read it`;
  }
}

function launchSite({ node }: Staging, use: Use): Site {
  return meeting(node, use.node)[1];
}

function launchName({ reader }: Use): string {
  return reader?.name ? `the launch of ${code(reader.name)}` : "the launch";
}

function overlapEvidence({ overlap }: Staging): Related[] {
  switch (overlap?.kind) {
    case "entry":
      return [
        {
          at: overlap.entry.at,
          message: `${code(overlap.fn.name)} ${overlap.entry.reason}, so its callers can overlap`,
        },
      ];
    case "threads":
      return [{ at: overlap.spawn.at, message: "the threads start here" }];
    case "streams":
    case "objects":
      return [
        { at: overlap.earlier.node.at, message: "the data that is lost was written here" },
        { at: overlap.launch.at, message: "this launch needs it" },
      ];
    case undefined:
      return [];
  }
}

function lockEvidence({ staging: { protection } }: Hazard): Related | undefined {
  const [lock] = protection.locks;
  if (lock) return { at: lock.at, message: `${code(describe(lock.effect.mutex))} is taken here` };
  return (
    protection.flawed && {
      at: protection.flawed.lock.at,
      message: `${code(describe(protection.flawed.lock.effect.mutex))} ${protection.flawed.flaw}`,
    }
  );
}
