/** Replay tokens, such as "hold1-5f3a9c01": a kind of delay, its stretch, and a digest for each site. */
import { basename } from "node:path";
import { hashOf } from "../arms";
import { shortName } from "./names";
import type { Shape } from "./plan";
import type { DelayKind, Site } from "./types";

export interface Replay extends Shape {
  names(site: Site): boolean;
}

/** Lines and offsets are left out, since a fix moves them. */
function digest(site: Site): string {
  const owner = site.function === undefined ? basename(site.module) : shortName(site.function);
  return hashOf([owner, site.call, site.kernel ?? ""]).slice(0, 8);
}

export function writeToken({ kind, stretch }: Shape, sites: readonly Site[]): string {
  return [`${kind}${stretch}`, ...new Set(sites.map(digest))].join("-");
}

export function readToken(token: string): Replay {
  const [, kind, stretch, digests] = /^(hold|pause)([1-9])((?:-[\da-f]{8})+)$/.exec(token) ?? [];
  if (!digests) throw new Error(`"${token}" is not a replay token; they look like hold1-5f3a9c01`);
  return {
    kind: kind as DelayKind,
    stretch: Number(stretch),
    chance: 0.5,
    names: (site) => digests.includes(digest(site)),
  };
}
