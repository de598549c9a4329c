import type { Program } from "../../../analysis/program/program";
import type { Fix } from "../../rule";
import type { SymbolStaging as Staging } from "../../../analysis/queries";
import type { Hazard } from "../../staging/verdict";
import { attempt } from "../../fixing/demand";
import { groupOf } from "./group";
import { lockFixes } from "./lock";
import { parameterFix } from "./parameter";

/** The preferred fix comes first. */
export function fixesFor(program: Program, { staging, cause }: Hazard<Staging>, together: readonly Staging[]): Fix[] {
  const group = groupOf(program, staging, together);
  const parameter = attempt(() => parameterFix(program, group));
  return [...(parameter ? [parameter] : []), ...(cause.kind === "early" ? [] : lockFixes(program, group))];
}
