/** The runs of statements that reach from a copy to the last use of its data. */
import type { Block, Stmt } from "../../../analysis/facts/code";
import type { FunctionFact } from "../../../analysis/facts/outline";
import { isEnqueued } from "../../../analysis/flow/order";
import { contains, spanKey, type Range } from "../../../analysis/facts/span";
import { walk, type Code } from "../../../analysis/facts/walk";
import { Flows } from "../../../analysis/flow/flows";
import { chainOf, meeting, nodesOf, type Node, type Site } from "../../../analysis/flow/graph";
import { search } from "../../../analysis/flow/search";
import type { Program } from "../../../analysis/program/program";
import { nesting, rangeOf, type Spot } from "../../fixing/spots";
import { Scene, type Staging, type Work } from "../../../analysis/queries";
import { demand } from "../../fixing/demand";
import type { Group } from "./group";

/** A staging, and where its copy stands in the function of a region. */
export interface Member {
  /** As seen from that function if it shows there, since a fix has to hold for all callers. */
  readonly staging: Staging;
  readonly site: Site;
  /** As seen from the caller in which the overlap showed, with the locks that it holds. */
  readonly reached: Staging;
}

export interface Region {
  readonly fn: FunctionFact;
  readonly block: Block;
  readonly statements: readonly Stmt[];
  /** What follows in the same block. */
  readonly rest: readonly Stmt[];
  readonly at: Range;
  readonly members: readonly Member[];
}

/** The write of a member, and its uses, as far as they are enqueued. Setting a handle is not. */
export function workOf({ staging: { node, uses } }: Member): { readonly write?: Work; readonly uses: readonly Work[] } {
  return isEnqueued(node) ? { write: node, uses: uses.map((use) => use.node).filter(isEnqueued) } : { uses: [] };
}

/** Where a node stands in the frame of a site; `undefined` if it does not run inside that frame. */
export function seenFrom({ frame }: Site, node: Site): Site | undefined {
  return chainOf(node).find((link) => link.frame === frame);
}

export function find<T extends Code>(code: readonly Code[], test: (part: Code) => part is T): T[];
export function find(code: readonly Code[], test: (part: Code) => boolean): Code[];
export function find(code: readonly Code[], test: (part: Code) => boolean): Code[] {
  const found: Code[] = [];
  for (const root of code) {
    walk(root, (part) => {
      if (test(part)) found.push(part);
    });
  }
  return found;
}

/** No two of the regions overlap or share a block. */
export function regionsOf(program: Program, stagings: readonly Staging[]): Region[] {
  let regions: Region[] = [];
  for (const staging of stagings) {
    const [site] = staging.uses
      .map(({ node }) => outerMeeting(staging.node, node))
      .sort((a, b) => a.frame.depth - b.frame.depth);
    demand(site, "a launch follows every copy");
    const places = staging.uses.flatMap(({ node }) => seenFrom(site, node)?.at ?? []);
    let region = regionAround(program, site.frame.fn, [site.at, ...places], [memberOf(program, staging, site)]);
    for (let other = touching(regions, region); other; other = touching(regions, region)) {
      regions = regions.filter((kept) => kept !== other);
      region = regionAround(program, region.fn, [other.at, region.at], [...other.members, ...region.members]);
    }
    regions.push(region);
  }
  return regions.sort((a, b) => (a.at.file === b.at.file ? a.at.start - b.at.start : a.at.file < b.at.file ? -1 : 1));
}

function memberOf(program: Program, reached: Staging, site: Site): Member {
  const unchanged = { staging: reached, site, reached };
  if (!site.frame.caller || site.frame.lambda) return unchanged;
  const flow = program.shared(Flows).of(site.frame.fn);
  const route = (node: Node, from: number): string =>
    [
      node.effect.kind,
      ...chainOf(node)
        .slice(from)
        .map(({ at }) => spanKey(at)),
    ].join();
  const twins = (node: Node): Node[] => {
    const wanted = route(node, chainOf(site).length - 1);
    return nodesOf(flow, node.effect.kind).filter((other) => route(other, 0) === wanted);
  };
  const [node] = twins(reached.node);
  const uses = reached.uses.map((use): Staging["uses"] => twins(use.node).map((twin) => ({ ...use, node: twin })));
  if (!node || uses.some((found) => found.length === 0)) return unchanged;
  return { staging: { ...reached, flow, node, uses: uses.flat() }, site: chainOf(node)[0] ?? node, reached };
}

function outerMeeting(copy: Node, use: Node): Site {
  const [site] = meeting(copy, use);
  return chainOf(site).findLast((link) => seenFrom(link, use)) ?? site;
}

function touching(regions: readonly Region[], { fn, block, at }: Region): Region | undefined {
  return regions.find(
    (other) => other.fn === fn && (other.block === block || (other.at.start < at.end && at.start < other.at.end)),
  );
}

export function regionAround(
  program: Program,
  fn: FunctionFact,
  places: readonly Range[],
  members: readonly Member[],
): Region {
  const start = Math.min(...places.map((place) => place.start));
  const hull = { file: fn.file, start, end: Math.max(...places.map((place) => place.end)) };
  const { block: body } = program.sources.body(fn);
  const typed = (part: Code): part is Block =>
    part.kind === "block" && !part.at.macro && (!part.scoped || program.spelling(part.at).startsWith("{"));
  const block = find([body], typed).findLast(({ at }) => contains(at, hull));
  demand(block && !body.at.macro && places.every(({ file }) => file === fn.file), "the statements are typed out");
  const statements = block.body.filter(({ at }) => at.start < hull.end && hull.start < at.end);
  const [first, last] = [statements[0], statements.at(-1)];
  demand(first && last, "the copy is a statement");
  const at = { ...rangeOf(program, last), start: first.at.start };
  return { fn, block, statements, rest: block.body.filter((stmt) => stmt.at.start >= at.end), at, members };
}

/** The place before or after a region, as one of its members sees it. */
export function spotOf(
  program: Program,
  { fn, block, statements }: Region,
  { site }: Member,
  side: Spot["side"],
): Spot {
  const stmt = side === "before" ? statements[0] : statements.at(-1);
  return { frame: site.frame, around: nesting(program, fn, block), stmt: stmt ?? block, side };
}

/** The nodes that run within a range of a region's function, those of its callees included. */
export function nodesWithin({ members }: Region, at: Range): Node[] {
  return members.flatMap(({ staging, site }) =>
    staging.flow.nodes.filter((node) => {
      const link = seenFrom(site, node);
      return link !== undefined && contains(at, link.at);
    }),
  );
}

/** Whether every path from the start of a region to a use passes a copy. If not, the symbol keeps state. */
export function isSelfContained(program: Program, group: Group, region: Region): boolean {
  return region.members.every((member) => {
    const { flow, resource, uses } = member.staging;
    const inside = new Set(nodesWithin({ ...region, members: [member] }, region.at));
    const copies = group.writesIn(new Scene(program, flow)).filter((write) => write.resource.key === resource.key);
    const stale: Node[] = [];
    search<boolean>(flow, program.memory, {
      start: false,
      key: String,
      step(filled, node) {
        if (!filled && uses.some((use) => use.node === node)) stale.push(node);
        const left = !inside.has(node) && node.effect.kind === "turn";
        return [!left && (filled || (inside.has(node) && copies.some((copy) => copy.node === node)))];
      },
    });
    return stale.length === 0;
  });
}
