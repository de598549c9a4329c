import { Symbols, type Program, type SymbolStaging } from "../../../analysis/queries";
import { attempt } from "../../fixing/demand";
import type { Fix } from "../../rule";
import { groupOf } from "../../staging/fixes/group";
import { lockFixes } from "../../staging/fixes/lock";
import type { Staged } from "../../staging/hazards";
import { parameterFix } from "./parameter";

/** The preferred fix comes first. */
export function fixesFor(program: Program, staged: Staged<SymbolStaging>): Fix[] {
  const group = groupOf(program.shared(Symbols), staged);
  const parameter = attempt(() => parameterFix(program, group));
  return [...(parameter ? [parameter] : []), ...(staged.lead.cause.kind === "early" ? [] : lockFixes(program, group))];
}
