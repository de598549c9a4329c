/** Rewrites the uses of a static that a fix has moved. */
import type { Name } from "../../analysis/facts/code";
import { contains, type Range } from "../../analysis/facts/span";
import type { Program } from "../../analysis/program/program";
import { spelling } from "../fixing/style";
import type { Edit } from "../rule";
import type { Moved } from "./declarator";
import type { Placement } from "../fixing/placement";
import { Regions } from "./regions";
import { isFunction, Statics, typedName } from "./statics";
import { excludes, partsOf } from "./steps";

/** Points every use at the new definition; `undefined` if one of them cannot be rewritten. */
export function rewriteUses(
  program: Program,
  one: Moved,
  moved: readonly Moved[],
  inC: boolean,
  { qualifier }: Placement,
): Edit[] | undefined {
  const statics = program.shared(Statics);
  const { home, variable } = one.item;
  const edits: Edit[] = [];
  for (const fn of program.shared(Regions).users(one.item)) {
    const { list, locals } = statics.steps(fn);
    for (const step of list) {
      for (const part of partsOf(step.expr)) {
        if (part.kind === "member" && part.name === variable.name && home.owner) return undefined;
        const names = part.kind === "size" ? part.names : part.kind === "name" ? [part] : [];
        for (const name of names.filter((other) => other.name === variable.name)) {
          if (part.kind === "size") return undefined;
          if (!statics.named(name, fn).some((other) => other.variable === variable)) continue;
          // The same text may mean an automatic variable in another configuration.
          const rivals = (locals.get(name) ?? []).filter((local) => !moved.some(({ item }) => item.variable === local));
          const at = typedName(program, name.at);
          if (rivals.length > 0 || !isRewritable(program, name, at, one) || excludes(step.arms, one.arms))
            return undefined;
          const sameScope =
            name.scope.length === 0 && !name.at.macro && fn.scope.join("::").startsWith(qualifier.slice(2, -2));
          edits.push({ ...at, text: inC ? one.name : `${sameScope ? "" : qualifier}${one.name}()` });
        }
      }
    }
  }
  return accountsForAll(program, one, edits) ? edits : undefined;
}

function isRewritable(program: Program, name: Name, at: Range, { item: { home, variable }, spelled }: Moved): boolean {
  const typed = program.spelling(at).replace(/\s/g, "");
  if (!typed.endsWith(spelled.replace(/\s/g, ""))) return false;
  // Another macro's body may serve other functions too.
  return !isFunction(home) || !name.at.macro || name.at.macro.name === variable.at.macro?.name;
}

/** A global may also be named where no function is: in an initialiser, or in a macro that is not used yet. */
function accountsForAll(
  program: Program,
  { item: { home, variable }, spelled }: Moved,
  edits: readonly Edit[],
): boolean {
  const { sources } = program;
  if (isFunction(home) || spelled.includes("##")) return true;
  const word = new RegExp(`(?<![\\w.>]|std::|<)${variable.name}\\b`, "g");
  return sources.filesMentioning(variable.name).every((file) => {
    if (!sources.visibleFrom(file).has(home.file)) return true;
    const places = [
      ...sources.outline(file).variables.flatMap(({ initAt }) => initAt ?? []),
      ...sources.directives(file).macros.map(({ at }) => at),
    ];
    return places.every((place) =>
      [...program.spelling(place).matchAll(word)].every(({ index }) => {
        const at = { file, start: place.start + index, end: place.start + index };
        return [spelling(variable.at), ...edits].some((edit) => contains(edit, at));
      }),
    );
  });
}
