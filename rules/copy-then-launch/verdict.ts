/** Decides whether a staging is a hazard, given every other write of its symbol. */
import { numberOf } from "../../analysis/flow/operators";
import { paths } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import type { Severity } from "../rule";
import type { Staging } from "./stagings";
import { Symbols } from "./symbols";

export type Cause =
  /** Nothing excludes a second execution; no function holds both halves; a launch can pass its own copy. */
  | { readonly kind: "unlocked" | "state" | "early" }
  /** The lock holds, but the next copy can pass the launch on the device. */
  | { readonly kind: "streams" }
  /** Another write of the symbol does not share the lock, or the stream. */
  | { readonly kind: "other-lock" | "other-stream"; readonly other: Staging };

export interface Hazard {
  readonly staging: Staging;
  readonly cause: Cause;
  readonly severity: Severity;
}

export function judge(program: Program, staging: Staging, all: () => readonly Staging[]): Hazard | undefined {
  const { overlap, protection, symbol, uses } = staging;
  const symbols = program.shared(Symbols);
  const early: Hazard | undefined = staging.early && { staging, cause: { kind: "early" }, severity: "note" };
  if (
    !overlap ||
    !(staging.data.varies || symbols.isWrittenByKernels(symbol) || all().some((other) => differs(staging, other)))
  )
    return early;
  const certain = overlap.kind === "entry" ? "warning" : "error";
  // Callers that each write a slice of their own may never meet.
  const severity = isSlice(staging) ? "note" : certain;
  if (overlap.kind === "streams" || overlap.kind === "objects")
    return { staging, cause: { kind: "unlocked" }, severity };
  if (uses.length === 0) {
    if (!symbols.anyReader(symbol)) return undefined;
    return { staging, cause: { kind: "state" }, severity: staging.mayBeUsed ? "note" : severity };
  }
  if (protection.locks.length === 0) return { staging, cause: { kind: "unlocked" }, severity };
  if (protection.device === "nothing") return { staging, cause: { kind: "streams" }, severity };
  const concurrent = all().filter((other) => other.overlap);
  const held = protection.locks.map(({ effect }) => effect.mutex.key);
  const stranger = concurrent.find(
    (other) => !other.protection.locks.some(({ effect }) => held.includes(effect.mutex.key)),
  );
  if (stranger) return { staging, cause: { kind: "other-lock", other: stranger }, severity };
  const apart = protection.through === undefined ? undefined : concurrent.find((other) => overtakes(other, staging));
  if (apart) return { staging, cause: { kind: "other-stream", other: apart }, severity };
  return protection.device === "unknown" ? { staging, cause: { kind: "streams" }, severity: "note" } : early;
}

function offsetOf({ node }: Staging): string {
  const { symbolOffset, target } = node.effect;
  const steps = paths(target)[0]?.steps.map((step) => (step.kind === "field" ? step.name : step.index.key)) ?? [];
  return [symbolOffset?.key ?? "0", ...(symbolOffset ? steps : steps.slice(-1))].join().replace(/,0$/, "");
}

/** Two writes of fixed data to one place, with other bytes. */
function differs(a: Staging, b: Staging): boolean {
  return (
    offsetOf(a) === offsetOf(b) &&
    (b.data.varies || a.data.bytes !== b.data.bytes) &&
    (b.overlap !== undefined || a.flow === b.flow)
  );
}

function isSlice({ node }: Staging): boolean {
  const { symbolOffset, target } = node.effect;
  const indexes = paths(target)
    .filter(({ offset }) => offset)
    .flatMap(({ steps }) => steps.flatMap((step) => (step.kind === "index" ? [step.index] : [])));
  return [...(symbolOffset ? [symbolOffset] : []), ...indexes].some(
    (value) => numberOf(value) === undefined && /<\w/.test(value.key),
  );
}

/** Whether another write rests on a different stream or event than the one that orders this one. */
function overtakes(other: Staging, { protection }: Staging): boolean {
  const { device, through } = other.protection;
  return device === protection.device && through !== protection.through;
}
