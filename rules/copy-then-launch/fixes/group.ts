/** The symbols that have to be repaired at once, with all their writes. */
import type { Program } from "../../../analysis/program/program";
import { launchesOf, Symbols, type DeviceSymbol, type SymbolStaging as Staging } from "../../../analysis/queries";

export interface Group {
  readonly symbols: readonly [DeviceSymbol, ...DeviceSymbol[]];
  readonly stagings: readonly Staging[];
}

export function groupOf(program: Program, lead: Staging, together: readonly Staging[]): Group {
  const others = new Map(together.map(({ resource }) => [resource.key, resource]));
  others.delete(lead.resource.key);
  const symbols = [lead.resource, ...others.values()] as const;
  const all = symbols.flatMap((symbol) => program.shared(Symbols).stagings.ofResource(symbol));
  return { symbols, stagings: [...new Set([lead, ...together, ...all])] };
}

export function isLaunched(staging: Staging): boolean {
  return launchesOf(staging).length > 0;
}

/** "`a`", "`a` and `b`" or "`a` and 2 more symbols" */
export function titleOf({ symbols }: Group): string {
  const names = symbols.map(({ name }) => `\`${name}\``);
  return names.length > 2 ? `${names[0] ?? ""} and ${names.length - 1} more symbols` : names.join(" and ");
}
