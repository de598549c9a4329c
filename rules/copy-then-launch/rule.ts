import type { FunctionFact } from "../../analysis/facts/outline";
import { spanKey } from "../../analysis/facts/span";
import { exclusive } from "../../analysis/flow/branches";
import type { Program } from "../../analysis/program/program";
import type { Finding, Rule } from "../rule";
import { tasksFor } from "../tasks";
import { ID, report } from "./report";
import { launchesOf, Stagings, type Staging } from "./stagings";
import { Symbols } from "./symbols";
import { judge, type Hazard } from "./verdict";

export const copyThenLaunch: Rule = {
  id: ID,
  summary: "A second call overwrites a device symbol between the copy and the launch that reads it.",
  prepare(program) {
    const symbols = program.shared(Symbols);
    const check = program.memory.remember((writer: FunctionFact) => findingsOf(program, writer));
    return tasksFor(
      program,
      () => program.apis.symbolWriters(),
      (seed) => symbols.writersFrom(seed).flatMap(check),
    );
  },
};

function findingsOf(program: Program, writer: FunctionFact): Finding[] {
  const stagings = program.shared(Stagings);
  const all = stagings
    .of(writer)
    .flatMap((staging) => judge(program, staging, () => stagings.ofSymbol(staging.symbol)) ?? []);
  // Where a setter's copies do meet a launch, the verdict on that covers the paths on which some of them do not.
  const paired = new Set(all.filter(({ cause }) => cause.kind !== "state").map(({ staging }) => staging.node.frame.fn));
  const guarded = stagings.of(writer).filter(({ uses, protection }) => uses.length > 0 && protection.locks.length > 0);
  const covered = ({ node, protection }: Staging): boolean =>
    paired.has(node.frame.fn) ||
    (protection.locks.length > 0 && guarded.some((other) => other.node.frame.fn === node.frame.fn));
  const hazards = all.filter(({ cause, staging }) => cause.kind !== "state" || !covered(staging));
  const distinct = [
    ...new Map(
      hazards.toSorted((a, b) => weight(a) - weight(b)).map((hazard) => [placeOf(hazard.staging), hazard]),
    ).values(),
  ];
  const groups: { lead: Hazard; together: Staging[] }[] = [];
  for (const hazard of distinct.sort((a, b) => a.staging.site.at.start - b.staging.site.at.start)) {
    const group = groups.find(
      ({ lead }) =>
        (lead.severity !== "note") === (hazard.severity !== "note") && belongs(hazard.staging, lead.staging),
    );
    if (!group) groups.push({ lead: hazard, together: [] });
    else if (overwrites(hazard, group.lead))
      [group.lead, group.together] = [hazard, [...group.together, group.lead.staging]];
    else group.together.push(hazard.staging);
  }
  return groups.map(({ lead, together }) => report(program, lead, together));
}

function weight({ severity }: Hazard): number {
  return ["note", "warning", "error"].indexOf(severity);
}

function placeOf({ site, node, symbol }: Staging): string {
  return [spanKey(site.at), spanKey(node.at), symbol.key].join();
}

function firstLaunch(staging: Staging): string | undefined {
  const [use] = launchesOf(staging);
  return use && spanKey(use.node.at);
}

/** Copies in one function make one finding if they feed one launch or write one symbol, and can both happen. */
function belongs(a: Staging, b: Staging): boolean {
  if (a.site.frame.fn !== b.site.frame.fn || (a.flow === b.flow && exclusive(a.node, b.node))) return false;
  const launches = launchesOf(b).map(({ node }) => spanKey(node.at));
  return a.symbol.key === b.symbol.key || firstLaunch(a) === firstLaunch(b) || launches.includes(firstLaunch(a) ?? "");
}

/** Of two copies to one symbol, the finding goes on the one that overwrites. */
function overwrites(later: Hazard, lead: Hazard): boolean {
  if (later.staging.symbol.key !== lead.staging.symbol.key || weight(later) < weight(lead)) return false;
  return weight(later) > weight(lead) || firstLaunch(later.staging) !== firstLaunch(lead.staging);
}
