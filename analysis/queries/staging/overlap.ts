/** Overlaps that one scene shows by itself: two threads, two streams, two objects. */
import { same } from "../../flow/alias";
import { exclusive } from "../../flow/branches";
import { chainOf, is, type Node } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { isEnqueued } from "../../flow/order";
import { lastField, paths, type Value } from "../../flow/values";
import { concurrent, type Concurrency } from "../concurrent";
import { doubtsOn, overtakes, watching, whileRunning, type Work } from "../ordered";
import { streamsDiffer } from "../same";
import type { Scene } from "../scene";
import { launchesOf, type Use, type Write } from "./medium";

export type Overlap = Concurrency &
  (
    | { readonly kind: "entry" | "threads" }
    /** The write overtakes, or replaces the data of, this launch, which an earlier write was meant for. */
    | { readonly kind: "streams" | "objects"; readonly launch: Node; readonly earlier: Write }
  );

/** What each write of one resource overlaps with. */
export function overlapsAmong(
  scene: Scene,
  writes: ReadonlyMap<Write, readonly Use[]>,
  onDevice: boolean,
): Map<Write, Overlap> {
  const all = [...writes.keys()];
  const overlaps = new Map<Write, Overlap>();
  const launches = (write: Write): Node[] => launchesOf({ uses: writes.get(write) ?? [] }).map(({ node }) => node);
  for (const write of all) {
    for (const other of [write, ...all]) {
      const threads = overlaps.has(write) ? undefined : concurrent(scene, write.node, other.node, onDevice);
      if (threads) overlaps.set(write, { ...threads, kind: "threads" });
    }
  }
  for (const earlier of onDevice ? all : []) {
    for (const launch of launches(earlier)) noteOvertakers(scene, earlier, launch, all, overlaps);
    for (const later of all) {
      const launch = launches(later).find((node) => replaces(later, earlier, node));
      const again = launch && all.some(({ node }) => node.id > later.node.id && node.id < launch.id);
      if (launch && !again) overlaps.set(later, { kind: "objects", grade: "shown", links: [], launch, earlier });
    }
  }
  return overlaps;
}

/** The writes that can start while a launch that an earlier write fed is still running on another stream. */
function noteOvertakers(
  scene: Scene,
  earlier: Write,
  launch: Node,
  writes: readonly Write[],
  overlaps: Map<Write, Overlap>,
): void {
  if (!isEnqueued(launch)) return;
  const watch = watching((node, pending) => {
    const write = writes.find((candidate) => candidate.node === node && !isBeside(candidate, earlier));
    if (write && overtakes(scene, pending, node) && isElsewhere(scene, launch, node)) {
      const links = doubtsOn(scene, launch, node, pending, []);
      if (links.length === 0 || !overlaps.has(write))
        overlaps.set(write, { kind: "streams", grade: "shown", links, launch, earlier });
    }
    return !write && !is(node, "set-device");
  });
  whileRunning(scene, launch, watch);
}

/** Whether two writes start at different fixed places. */
function isBeside(a: Write, b: Write): boolean {
  const [mine, theirs] = [a, b].map(({ offset }) => numberOf(offset[0]));
  return mine !== undefined && theirs !== undefined && mine !== theirs;
}

/** Whether a write is on another stream than a launch, as far as this scene can tell them apart. */
function isElsewhere(scene: Scene, launch: Work, write: Node): boolean {
  if (!isEnqueued(write)) return true;
  const [mine, theirs] = [launch.effect.stream, write.effect.stream];
  const isOpaque = (stream: Value): boolean =>
    stream.kind === "either" || paths(stream).some(({ root }) => root.kind === "result");
  // What other code has set on a library's handle is most often the stream of the work beside it.
  const isOfHandle = (stream: Value): boolean =>
    paths(stream).some((path) => lastField(path)?.name === "stream" && !lastField(path)?.fact);
  if (![mine, theirs].every(isOpaque) && ![mine, theirs].some(isOfHandle)) return true;
  return (streamsDiffer(scene, mine, theirs, write)?.strength ?? "doubtful") !== "doubtful";
}

/** The object whose method a node runs in. */
function objectOf(node: Node): Value | undefined {
  const self = chainOf(node)
    .slice(1)
    .find(({ frame }) => frame.self && !frame.lambda)?.frame.self;
  return self && paths(self).length > 0 ? self : undefined;
}

/** Whether a launch on one object finds the data of another, which was set up later. */
function replaces(later: Write, earlier: Write, launch: Node): boolean {
  if (earlier.node.id >= later.node.id || launch.frame.depth === 0) return false;
  const [owner, first, second] = [launch, earlier.node, later.node].map(objectOf);
  if (!owner || !first || !second || exclusive(earlier.node, later.node)) return false;
  return same(owner, first) === "yes" && same(owner, second) === "no";
}
