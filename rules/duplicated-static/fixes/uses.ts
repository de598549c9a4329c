/** Rewrites the uses of a static that a fix has moved. */
import type { Name } from "../../../analysis/facts/code";
import { contains, type Range } from "../../../analysis/facts/span";
import type { Program } from "../../../analysis/program/program";
import { spelling } from "../../fixing/style";
import type { Edit } from "../../rule";
import type { Moved } from "./declarator";
import type { Placement } from "../../fixing/placement";
import type { Arm } from "../../../analysis/facts/outline";
import { namersOf } from "../../../analysis/queries/copies/guarded";
import { excludes, isFunction, localsOf, typedName, walkAround } from "../../../analysis/queries/copies/statics";

/** Points every use at the new definition; `undefined` if one of them cannot be rewritten. */
export function rewriteUses(
  program: Program,
  one: Moved,
  moved: readonly Moved[],
  inC: boolean,
  { qualifier }: Placement,
): Edit[] | undefined {
  const { home, variable } = one.item;
  const edits: (Edit | undefined)[] = [];
  for (const fn of namersOf(program, one.item)) {
    if (!isFunction(home) && fn.params.some(({ name }) => name === variable.name)) continue;
    const locals = localsOf(program, fn);
    const rivals = [...locals].filter(
      ([local]) => local.name === variable.name && !moved.some(({ item }) => item.variable === local),
    );
    const { block, initialisers } = program.sources.body(fn);
    const rewrite = (name: Name, arms: readonly Arm[]): void => {
      if (name.name !== variable.name || excludes(arms, locals.get(variable)?.arms ?? [])) return;
      const meant = isFunction(home) || home.owner ? home : program.names.variable(name.name, name.scope, fn);
      if (meant && meant !== home) return;
      // The same text may mean another variable, in an inner block or in another configuration.
      const ambiguous = rivals.some(([, around]) => !excludes(around.arms, arms));
      const at = typedName(program, name.at);
      const sameScope =
        name.scope.length === 0 && !name.at.macro && fn.scope.join("::").startsWith(qualifier.slice(2, -2));
      const text = inC ? one.name : `${sameScope ? "" : qualifier}${one.name}()`;
      edits.push(ambiguous || !isRewritable(program, name, at, one) ? undefined : { ...at, text });
    };
    for (const whole of [...initialisers.map(({ value }) => value), block])
      walkAround(whole, (code, { arms }) => {
        const hidden = code.kind === "size" ? code.names : code.kind === "member" && home.owner ? [code] : [];
        if (hidden.some(({ name }) => name === variable.name)) edits.push(undefined);
        if (code.kind === "name") rewrite(code, arms);
      });
  }
  if (!edits.every((edit) => edit !== undefined)) return undefined;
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
