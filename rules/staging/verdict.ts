/** Decides whether a staging is a hazard, given every other write of its symbol, buffer or handle. */
import { differs, doubtful, isSlice, shareLock, type Link, type Staging } from "../../analysis/queries";

export type Cause<S> =
  /** Nothing excludes a second execution; later calls rely on the data; a launch can pass its own write. */
  | { readonly kind: "unlocked" | "state" | "early" }
  /** The lock holds, but the next write can pass the launch on the device. */
  | { readonly kind: "streams" }
  /** Another write does not share the lock, or the stream. */
  | { readonly kind: "other-lock" | "other-stream"; readonly other: S };

export interface Hazard<S extends Staging = Staging> {
  readonly staging: S;
  readonly cause: Cause<S>;
  readonly links: readonly Link[];
}

export function judge<S extends Staging>(
  staging: S,
  all: () => readonly S[],
  hasReader: () => boolean,
): Hazard<S> | undefined {
  const { overlap, protection } = staging;
  const links = [...(overlap?.links ?? [])];
  const hazard = (cause: Cause<S>, doubt?: string): Hazard<S> => ({
    staging,
    cause,
    links: doubt === undefined ? links : [...links, doubtful(doubt)],
  });
  const early = staging.early && {
    staging,
    cause: { kind: "early" } as const,
    links: [doubtful("the copy usually lands first")],
  };
  if (!overlap || !(staging.matters || all().some((other) => differs(staging, other)))) return early;
  if (isSlice(staging)) links.push(doubtful("each caller may write a part of its own"));
  if (overlap.kind === "streams" || overlap.kind === "objects") return hazard({ kind: "unlocked" });
  if (staging.kept && hasReader())
    return hazard({ kind: "state" }, staging.mayBeUsed ? "its lock covers a launch of an unknown kernel" : undefined);
  if (staging.uses.length === 0) return undefined;
  if (protection.locks.length === 0) return hazard({ kind: "unlocked" });
  if (protection.device === "nothing") return hazard({ kind: "streams" });
  const concurrent = all().filter((other) => other.overlap);
  const stranger = concurrent.find((other) => !shareLock(protection, other.protection));
  if (stranger) return hazard({ kind: "other-lock", other: stranger });
  const apart = concurrent.find(
    ({ protection: { device, through } }) => device === protection.device && through !== protection.through,
  );
  if (apart) return hazard({ kind: "other-stream", other: apart });
  return protection.device === "unknown"
    ? hazard({ kind: "streams" }, "it is not known whether all callers use one stream")
    : early;
}
