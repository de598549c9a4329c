import { Symbols, type Program, type SymbolStaging } from "../../../analysis/queries";
import { attempt } from "../../fixing/demand";
import type { Fix } from "../../rule";
import { groupOf, type Group } from "../../staging/fixes/group";
import { lockFixes } from "../../staging/fixes/lock";
import type { Staged } from "../../staging/hazards";
import { parameterFix } from "./parameter";

interface Repairs {
  readonly parameter: Fix | undefined;
  readonly locks: readonly Fix[];
}

/** A fix changes every write of its symbol, so the findings at those writes share it. */
class SharedRepairs {
  private readonly byFirstWrite: (first: SymbolStaging) => Repairs | undefined;

  constructor(private readonly program: Program) {
    const symbols = program.shared(Symbols);
    this.byFirstWrite = program.memory.remember((first: SymbolStaging) => {
      const [lead] = symbols.stagings.ofResource(first.resource);
      return lead && repairsOf(program, groupOf(symbols, { lead: { staging: lead }, together: [] }));
    });
  }

  of(group: Group<SymbolStaging>): Repairs {
    const all = this.program.shared(Symbols).stagings.ofResource(group.resources[0]);
    const isWhole = group.resources.length === 1 && all.length === group.stagings.length;
    return (isWhole && all[0] ? this.byFirstWrite(all[0]) : undefined) ?? repairsOf(this.program, group);
  }
}

function repairsOf(program: Program, group: Group<SymbolStaging>): Repairs {
  return { parameter: attempt(() => parameterFix(program, group)), locks: lockFixes(program, group) };
}

/** The preferred fix comes first. */
export function fixesFor(program: Program, staged: Staged<SymbolStaging>): Fix[] {
  const { parameter, locks } = program.shared(SharedRepairs).of(groupOf(program.shared(Symbols), staged));
  return [...(parameter ? [parameter] : []), ...(staged.lead.cause.kind === "early" ? [] : locks)];
}
