/** The `#if` arms of a header that its includers switch on and off, as with a single-header library. */
import type { Arm, MacroFact } from "../../facts/outline";
import { isUnit } from "../../file-kinds";
import type { Program } from "../../program/program";

const SWITCH = /^(?:defined\((\w+)\)|([A-Za-z_]\w*))$/;
/** By convention one file of a program defines it, even if that file is not in the workspace. */
const IMPLEMENTATION = /IMPL(EMENTATION)?_*$/;

/** Whether a unit leaves out the code under some arms of a header that it includes at `offset`. */
export function switchesOff(program: Program, unit: string, offset: number, arms: readonly Arm[]): boolean {
  const { sources, builds } = program;
  const nameIn = (condition: string): string | undefined => SWITCH.exec(condition)?.slice(1).join("");
  const own = (name: string): MacroFact[] =>
    sources.directives(unit).macros.filter((macro) => macro.name === name && macro.at.start < offset);
  const isUndefined = (name: string | undefined): boolean => {
    if (name === undefined || own(name).length > 0) return false;
    const definers = sources.filesDefining("macro", name);
    if (definers.some((file) => file !== unit && sources.visibleFrom(unit).has(file))) return false;
    // Any other macro may well come from a command line that is not known.
    if (!definers.some(isUnit) && !IMPLEMENTATION.test(name)) return false;
    return !builds.compilations(unit).some(({ defines }) => name in defines);
  };
  const isDefined = (name: string | undefined): boolean =>
    name !== undefined &&
    own(name).some((macro) => macro.arms.length === 0 && macro.body.trim() !== "0") &&
    !new RegExp(`undef\\s+${name}\\b`).test(sources.text(unit)?.slice(0, offset) ?? "");
  return arms.some(({ condition, holds }) =>
    holds ? condition.split(" || ").map(nameIn).every(isUndefined) : isDefined(nameIn(condition)),
  );
}
