/** What one scene shows of each write: its uses, its data, its protection and what it overlaps with. */
import { meeting, type Flow, type Node, type Site } from "../../flow/graph";
import { isEnqueued } from "../../flow/order";
import { searchFrom } from "../../flow/search";
import { ordered } from "../ordered";
import type { Scene } from "../scene";
import { dataOf, runsOnce, runsOncePerObject, type Data } from "./data";
import { launchesOf, sameResource, type Medium, type Use, type Write } from "./medium";
import { overlapsAmong, type Overlap } from "./overlap";
import { coversUnknownLaunch, protectionOf, type Protection } from "./protection";

/** One write, as seen from one function. */
export type Staging<W extends Write = Write, U extends Node = Node> = W & {
  readonly flow: Flow;
  /** What follows it and depends on its data. */
  readonly uses: readonly Use<U>[];
  /** The write, or the call that leads to it, in the innermost function that also reaches a use. */
  readonly site: Site;
  readonly data: Data;
  /** Writing it again does harm: the bytes may be others, or its users change them. */
  readonly matters: boolean;
  /** Later calls rely on the data, and do not write it again. */
  readonly kept: boolean;
  readonly protection: Protection;
  /** A launch that nothing orders after the write itself. */
  readonly early?: Use<U>;
  /** It has no known use, but its lock is still held at a launch whose kernel cannot be seen. */
  readonly mayBeUsed: boolean;
  readonly overlap?: Overlap;
};

export function stagingsIn<W extends Write, U extends Node>(scene: Scene, medium: Medium<W, U>): Staging<W, U>[] {
  const groups = new Map<string, W[]>();
  for (const write of medium.writesIn(scene).filter(({ node }) => !runsOnce(scene.flow, node)))
    groups.set(write.resource.key, [...(groups.get(write.resource.key) ?? []), write]);
  return [...groups.values()].flatMap((rivals) => {
    const uses = new Map(rivals.map((write) => [write, usesAfter(scene, medium, write, rivals)]));
    const overlaps = overlapsAmong(scene, uses, medium.onDevice);
    return [...uses].map(([write, own]) => describe(scene, medium, write, rivals, own, overlaps.get(write)));
  });
}

function describe<W extends Write, U extends Node>(
  scene: Scene,
  medium: Medium<W, U>,
  write: W,
  rivals: readonly W[],
  uses: readonly Use<U>[],
  overlap: Overlap | undefined,
): Staging<W, U> {
  const { flow } = scene;
  const { node } = write;
  const launches = launchesOf({ uses });
  const partners = [...launches.map((use) => use.node), ...(overlap && "launch" in overlap ? [overlap.launch] : [])];
  const [site = node] = partners.map((use) => meeting(node, use)[0]).sort((a, b) => b.frame.depth - a.frame.depth);
  const steps = uses.map((use) => use.node);
  const protection = protectionOf(scene, write, steps);
  const data = dataOf(scene, write);
  return {
    ...write,
    flow,
    uses,
    site,
    data,
    matters: data.varies || medium.isChangedByUse(write.resource, uses, scene),
    kept:
      uses.length === 0 ||
      runsOncePerObject(
        scene,
        node,
        steps,
        rivals.map((rival) => rival.node),
      ),
    protection,
    early: launches.find((use) => startsEarly(scene, node, use.node)),
    mayBeUsed: uses.length === 0 && coversUnknownLaunch(scene, node, protection),
    overlap,
  };
}

/** The uses that see a write's data: those on a path from it, before the next write in the same thread. */
function usesAfter<W extends Write, U extends Node>(
  scene: Scene,
  medium: Medium<W, U>,
  write: W,
  writes: readonly W[],
): Use<U>[] {
  const uses = new Map<Node, Use<U>>();
  const rivals = new Set<Node>(writes.filter((other) => sameResource(other, write)).map(({ node }) => node));
  const { thread } = write.node.inside;
  const own = write.readsBack ? medium.useAt(scene, write.node, write) : undefined;
  if (own) return [own];
  searchFrom<boolean>(scene.flow, scene.program.memory, write.node, {
    start: false,
    key: String,
    step(used, node) {
      if (thread && node.inside.thread !== thread) return [used];
      const use = medium.useAt(scene, node, write);
      if (use && (used || use.reader)) uses.set(node, use);
      return used && rivals.has(node) ? [] : [used || use?.reader !== undefined];
    },
  });
  // A use that only the next turn of a loop reaches comes last.
  const turnOf = ({ node }: Use<U>): number => Number(node.id < write.node.id);
  return [...uses.values()].sort((a, b) => turnOf(a) - turnOf(b) || a.node.id - b.node.id);
}

/** A blocking copy from pageable memory may return before it lands, so it is treated like any other. */
function startsEarly(scene: Scene, write: Node, use: Node): boolean {
  if (!isEnqueued(write) || !isEnqueued(use) || use.effect.stream.key === write.effect.stream.key) return false;
  const landing = write.effect.kind === "copy" ? { ...write, effect: { ...write.effect, blocking: false } } : write;
  return ordered(scene, write, use, scene.order.start(landing)).is !== "yes";
}
