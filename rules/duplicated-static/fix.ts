/** Gives a guard one definition: an inline accessor in C++, a weak definition in C. */
import type { Arm } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { editsByFile } from "../edits";
import {
  addInclude,
  distinctEdits,
  freshName,
  indentAt,
  indentUnit,
  joinName,
  lineEnd,
  lineStart,
  nextLine,
  realigned,
  remove,
  spelling,
} from "../fixing/style";
import type { Edit, Fix } from "../rule";
import { type Moved, readDeclarator } from "./declarator";
import { FileCopies, isHeader } from "./file-copies";
import { movingGroup } from "./group";
import { guardedBy, type Hazard } from "./hazard";
import { type Placement, placeOutside } from "../fixing/placement";
import { isFunction, type Static, Statics } from "./statics";
import { excludes } from "./steps";
import { Units } from "./units";
import { rewriteUses } from "./uses";
import { HEADERS } from "./vocabulary";

export function oneDefinition(program: Program, hazard: Hazard): Fix[] {
  const [first] = hazard.instances;
  const declaration = spelling(first.variable.at);
  const text = program.sources.text(declaration.file) ?? "";
  const group = movingGroup(program, hazard);
  const placement = placeOutside(program, declaration);
  if (!group || !placement) return [];
  const copies = program.shared(FileCopies);
  const inC = program
    .shared(Units)
    .of(declaration.file)
    .some((unit) => unit.endsWith(".c"));
  const moved = group.flatMap((item): Moved[] => {
    const declarator = readDeclarator(program, item, placement.offset);
    const one = declarator && { ...declarator, item, arms: armsOf(program, item, placement) };
    return one ? [{ ...one, name: newName(program, hazard, item, one, inC) }] : [];
  });
  if (moved.length < group.length) return [];
  const uses = moved.map((one) =>
    !inC && isFunction(one.item.home) ? [] : rewriteUses(program, one, moved, inC, placement),
  );
  if (uses.includes(undefined)) return [];

  const guard =
    copies.includedTwice(declaration.file) ||
    (!program.sources.directives(declaration.file).guarded && isHeader(declaration.file));
  const body = inC ? weakDefinitions(text, moved) : conditional(moved, (one) => accessor(one, indentUnit(text)));
  const macro = `${moved[0]?.name.replace(/([a-z])([A-Z])/g, "$1_$2").toUpperCase() ?? ""}_DEFINED`;
  const about = `One definition for the whole program, shared by every copy of the code below.`;
  const lines = [
    inC ? `/* ${about} */` : `// ${about}`,
    ...(guard ? [`#ifndef ${macro}`, `#define ${macro}`, ...body, "#endif"] : body),
  ];
  const indented = (line: string): string => (line.startsWith("#") ? line : indentAt(text, placement.offset) + line);
  const edits = distinctEdits([
    ...moved.flatMap((one) => includesFor(program, one, placement, inC)),
    {
      ...declaration,
      start: placement.offset,
      end: placement.offset,
      text: [...lines.map(indented), "", ""].join(lineEnd(text)),
    },
    ...replaceDeclarations(program, text, moved, inC, placement),
    ...uses.flatMap((edit) => edit ?? []),
  ]);
  const aligned = [...editsByFile(edits)].flatMap(([file, own]) => realigned(program.sources.text(file) ?? "", own));
  const how = inC ? "a weak definition" : "an inline accessor";
  return [{ kind: "one-definition", title: `Define \`${moved[0]?.spelled ?? ""}\` once, with ${how}`, edits: aligned }];
}

/** A name that nothing else has. In C, a lock over the same state joins the one that an earlier fix defined. */
function newName(
  program: Program,
  hazard: Hazard,
  item: Static,
  { spelled, arms }: Omit<Moved, "name">,
  inC: boolean,
): string {
  const { home, variable } = item;
  const base = spelled.replace(/\s*##\s*_?/g, "_").replace(/^_+|_+$/g, "");
  const owner =
    isFunction(home) && !variable.at.macro && /^[a-z]\w*$/.test(home.name) && !home.nameAt.macro
      ? home.name
      : (variable.at.macro?.name.toLowerCase() ?? stemOf(home.file));
  const wanted = inC ? joinName(base, owner, base) : joinName(`${base} ${home.name}`, "shared", base);
  return freshName(wanted, (name) => {
    const files = program.sources
      .filesMentioning(name)
      .filter((file) => new RegExp(`\\b${name}\\b`).test(program.sources.text(file) ?? ""));
    const joins = (file: string): boolean =>
      inC &&
      hazard.region.kind === "lock" &&
      !program.sources.visibleFrom(file).has(home.file) &&
      file !== home.file &&
      program.names.inFile("variable", name, file).some((fact) => {
        const touches = [...guardedBy(program, [{ variable: fact, home: fact }]).values()].flatMap(
          (guarded) => guarded.touches,
        );
        const same = touches.some(({ state }) => state && state.variable === hazard.touch.state?.variable);
        const fits = fact.type.name === variable.type.name || excludes(fact.arms, arms);
        return same && fits && !fact.internal && variable.name === hazard.instances[0].variable.name;
      });
    return !files.every(joins);
  });
}

function stemOf(file: string): string {
  return /([A-Za-z]\w*)[^/]*$/.exec(file)?.[1] ?? "shared";
}

/** The `#if` arms between the new definition and the old one. */
function armsOf(program: Program, { home, variable }: Static, placement: Placement): Arm[] {
  const { list } = isFunction(home) ? program.shared(Statics).steps(home) : { list: [] };
  const outer = variable.at.macro ? [] : home.arms.slice(placement.depth);
  return [...outer, ...(list.find(({ local }) => local === variable)?.arms ?? [])];
}

function conditional(moved: readonly Moved[], define: (one: Moved) => string[]): string[] {
  const test = ({ arms }: Moved): string =>
    arms
      .map(
        ({ condition, holds }) =>
          (holds ? "" : "!") + (/^\w+(\(\w+\))?$|^\(.*\)$/.test(condition) ? condition : `(${condition})`),
      )
      .join(" && ");
  return [...new Set(moved.map(test))].flatMap((condition) => {
    const lines = moved.filter((one) => test(one) === condition).flatMap(define);
    return condition ? [`#if ${condition}`, ...lines, "#endif"] : lines;
  });
}

function accessor({ name, type, before, after, spelled }: Moved, indent: string): string[] {
  const local = spelled.includes("##") ? "instance" : spelled;
  return [
    `inline ${type}& ${name}() {`,
    `${indent}static ${before}${local}${after};`,
    `${indent}return ${local};`,
    "}",
  ];
}

function weakDefinitions(text: string, moved: readonly Moved[]): string[] {
  const define =
    (mark: string, zero: string) =>
    (one: Moved): string[] => [`${mark} ${one.before}${one.name}${one.after}${one.after.includes("=") ? "" : zero};`];
  const portable = /_WIN32|_MSC_VER|WINDOWS/.test(text) && moved.some(({ type }) => !type.startsWith("pthread_"));
  if (!portable) return conditional(moved, define("__attribute__((weak))", ""));
  const mark = [
    "#ifdef _WIN32",
    "#define ONE_DEFINITION __declspec(selectany)",
    "#else",
    "#define ONE_DEFINITION __attribute__((weak))",
    "#endif",
  ];
  return [...mark, ...conditional(moved, define("ONE_DEFINITION", " = {0}")), "#undef ONE_DEFINITION"];
}

/** A macro's file need not include what its body uses. */
function includesFor(program: Program, { item, arms }: Moved, { offset }: Placement, inC: boolean): Edit[] {
  const { type, at } = item.variable;
  const { file } = spelling(at);
  const seen = [...program.sources.visibleFrom(file)].flatMap((other) => program.sources.directives(other).includes);
  return [type, ...type.args].flatMap(({ name }) => {
    const header = HEADERS.find(([pattern]) => pattern.test(name))?.[1];
    const present = seen.some(
      (include) => `<${include.name}>` === header && (include.at.file !== file || include.at.start < offset),
    );
    if (!header || present || !at.macro || arms.length > 0 || (inC && !header.endsWith(".h>"))) return [];
    return addInclude(program.sources.text(file) ?? "", file, header, offset);
  });
}

function replaceDeclarations(
  program: Program,
  text: string,
  moved: readonly Moved[],
  inC: boolean,
  { qualifier }: Placement,
): Edit[] {
  return moved.flatMap(({ item }) => {
    const at = spelling(item.variable.at);
    if (inC || !isFunction(item.home)) return [withEmptiedArm(text, remove(text, at)), ...outOfClass(program, item)];
    const siblings = moved.filter((other) => spelling(other.item.variable.at).start === at.start);
    const scope = item.variable.at.macro ? qualifier : "";
    return [
      { ...at, text: siblings.map((one) => `static ${one.type}& ${one.spelled} = ${scope}${one.name}();`).join(" ") },
    ];
  });
}

/** An `#else` with nothing left in it goes too, and an emptied `#ifdef` before an `#else` turns into its opposite. */
function withEmptiedArm(text: string, edit: Edit): Edit {
  const previous = lineStart(text, Math.max(0, edit.start - 2));
  const next = nextLine(text, edit.end);
  const [above, below] = [text.slice(previous, edit.start), text.slice(edit.end, next)];
  const isElse = (line: string): boolean => /^\s*#\s*else\s*$/.test(line);
  if (isElse(above) && /^\s*#\s*endif/.test(below)) return { ...edit, start: previous };
  if (!/^\s*#\s*ifn?def\s+\w+\s*$/.test(above) || !isElse(below)) return edit;
  const opposite = above.replace(/ifn?def/, (word) => (word === "ifdef" ? "ifndef" : "ifdef"));
  return { ...edit, start: previous, end: next, text: opposite };
}

/** Deletes the definition of a static member. */
function outOfClass({ sources, names }: Program, { home }: Static): Edit[] {
  if (isFunction(home) || !home.owner) return [];
  const { owner } = home;
  return sources
    .filesMentioning(home.name)
    .flatMap((file) => names.inFile("variable", home.name, file))
    .filter((fact) => !fact.owner && fact.scope.at(-1) === owner.name)
    .map(({ at, file }) => {
      const text = sources.text(file) ?? "";
      const header = /template\s*<[^;{}]*>\s*$/.exec(text.slice(Math.max(0, at.start - 300), at.start))?.[0] ?? "";
      return remove(text, { ...at, start: at.start - header.length });
    });
}
