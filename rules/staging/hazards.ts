/** The hazards of one function's writes, one for each cause. */
import {
  areStagedTogether,
  firstLaunch,
  placeOf,
  sameResource,
  type FunctionFact,
  type Medium,
  type Staging,
  type Stagings,
  type Step,
  type Write,
} from "../../analysis/queries";
import { RANK, severityOf } from "../severity";
import { judge, type Hazard } from "./verdict";

export interface Staged<S extends Staging = Staging> {
  lead: Hazard<S>;
  /** The other writes that are staged for the same launch. */
  together: S[];
}

export function hazardsOf<W extends Write, U extends Step>(
  medium: Medium<W, U> & { readonly stagings: Stagings<W, U> },
  writer: FunctionFact,
): Staged<Staging<W, U>>[] {
  const stagings = medium.stagings.of(writer);
  const all = stagings.flatMap((staging) => {
    const { resource } = staging;
    return (
      judge(
        staging,
        () => medium.stagings.ofResource(resource),
        () => medium.anyReader(resource) !== undefined,
      ) ?? []
    );
  });
  // Where a setter's writes do meet a launch, the verdict on that covers the paths on which some of them do not.
  const paired = new Set(all.filter(({ cause }) => cause.kind !== "state").map(({ staging }) => staging.node.frame.fn));
  const guarded = stagings.filter(({ kept, protection }) => !kept && protection.locks.length > 0);
  const covered = ({ node, protection }: Staging): boolean =>
    paired.has(node.frame.fn) ||
    (protection.locks.length > 0 && guarded.some((other) => other.node.frame.fn === node.frame.fn));
  // At each place the most severe stands, and of equals the one that the nearest caller shows.
  const ranked = all
    .filter(({ cause, staging }) => cause.kind !== "state" || staging.uses.length > 0 || !covered(staging))
    .toSorted((a, b) => rank(a) - rank(b));
  const distinct = new Map(ranked.toReversed().map((hazard) => [placeOf(hazard.staging), hazard]));
  const groups: Staged<Staging<W, U>>[] = [];
  for (const hazard of [...distinct.values()].sort((a, b) => a.staging.site.at.start - b.staging.site.at.start)) {
    const group = groups.find(
      ({ lead }) => isNote(lead) === isNote(hazard) && areStagedTogether(hazard.staging, lead.staging),
    );
    if (!group) groups.push({ lead: hazard, together: [] });
    else if (overwrites(hazard, group.lead))
      [group.lead, group.together] = [hazard, [...group.together, group.lead.staging]];
    else group.together.push(hazard.staging);
  }
  return groups;
}

function rank({ links }: Hazard): number {
  return RANK[severityOf(links)];
}

function isNote({ links }: Hazard): boolean {
  return severityOf(links) === "note";
}

/** Of two writes of one resource, the finding goes on the one that overwrites. */
function overwrites(later: Hazard, lead: Hazard): boolean {
  if (!sameResource(later.staging, lead.staging) || rank(later) > rank(lead)) return false;
  const shown = later.staging.overlap?.kind === "streams" || later.staging.node.effect.kind === "copy";
  return rank(later) < rank(lead) || (shown && firstLaunch(later.staging) !== firstLaunch(lead.staging));
}
