/** Which of a header's units use their copy of a static. The text decides, and errs towards too many. */
import { isUnit } from "../../file-kinds";
import { MAX_STATIC_USERS } from "../../limits";
import { isPublicHeader } from "../../program/folders";
import type { Program } from "../../program/program";
import { isFunction, type Static } from "./statics";

/** One unit uses its copy, and nothing can reach the copies of the others. */
export function hasOneUser(program: Program, { home }: Static, units: readonly string[]): boolean {
  const { sources } = program;
  const { file } = home;
  if (isPublicHeader(file) || home.owner || (isFunction(home) && home.name.startsWith("operator"))) return false;
  const { variables } = sources.outline(file);
  const { macros } = sources.directives(file);
  const names = new Set([home.name]);
  const users = new Set<string>();
  for (const name of names) {
    if (names.size > MAX_STATIC_USERS || !/^\w+$/.test(name)) return false;
    const word = new RegExp(`\\b${name}\\b`);
    // An initialiser runs in every unit.
    if (variables.some(({ initAt }) => initAt && word.test(program.spelling(initAt)))) return false;
    for (const fn of sources.functionsUsing(file, name)) {
      // So does a constructor, and no call names it.
      if (program.types.ownerOf(fn) || /constructor/.test(program.spelling({ ...fn.at, end: fn.nameAt.start })))
        return false;
      names.add(fn.name);
    }
    for (const macro of macros) if (word.test(macro.body)) names.add(macro.name);
    for (const other of sources.filesMentioning(name)) {
      if (other === file || !word.test(sources.code(other))) continue;
      // A unit may get the header through one that is not in the workspace.
      if (isUnit(other) && !sources.isIncluded(other)) users.add(other);
      else for (const unit of units) if (sources.visibleFrom(unit).has(other)) users.add(unit);
      if (users.size > 1) return false;
    }
  }
  return users.size === 1;
}
