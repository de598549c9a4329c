/** Gives a guard one definition: an inline accessor in C++, a weak definition in C. */
import type { Arm } from "../../../analysis/facts/outline";
import type { Program } from "../../../analysis/program/program";
import { wordEnds } from "../../../analysis/syntax/chars";
import { editsByFile } from "../../edits";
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
} from "../../fixing/style";
import type { Edit, Fix } from "../../rule";
import { type Moved, readDeclarator } from "./declarator";
import { FileCopies, isHeader } from "../../../analysis/queries/copies/file-copies";
import { namersOf } from "../../../analysis/queries/copies/guarded";
import type { Sharing } from "../../../analysis/queries/copies/sharing";
import { isFunction, localsOf, type Static } from "../../../analysis/queries/copies/statics";
import { Units } from "../../../analysis/queries/copies/units";
import { type Placement, placeOutside } from "../../fixing/placement";
import { movingGroup } from "./group";
import { rewriteUses } from "./uses";

/** The header that declares a type. */
const HEADERS: readonly (readonly [type: RegExp, header: string])[] = [
  [/^shared_(timed_)?mutex$/, "<shared_mutex>"],
  [/^((recursive_)?(timed_)?mutex|once_flag)$/, "<mutex>"],
  [/^condition_variable/, "<condition_variable>"],
  [/^atomic/, "<atomic>"],
  [/^(binary|counting)_semaphore$/, "<semaphore>"],
  [/^(shared|unique)_ptr$/, "<memory>"],
  [/^pthread_/, "<pthread.h>"],
];

export function oneDefinition(program: Program, hazard: Sharing): Fix[] {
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
    return one ? [{ ...one, name: newName(program, item, one.spelled, inC) }] : [];
  });
  if (moved.length < group.length) return [];
  const uses = moved.map((one) =>
    (inC ? one.name === one.spelled : isFunction(one.item.home))
      ? []
      : rewriteUses(program, one, moved, inC, placement),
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
  const [lead = "", ...others] = new Set(moved.map(({ spelled }) => `\`${spelled}\``));
  const along = others.length > 0 ? `, along with ${others.join(", ")}` : "";
  const how = inC ? "a weak definition" : "an inline accessor";
  const cost =
    hazard.region.kind === "lock" ? "calls of all variants take turns" : "only the first variant runs the set-up";
  return [{ kind: "one-definition", title: `Define ${lead} once, with ${how}${along} (${cost})`, edits: aligned }];
}

/**
 * The linker merges all definitions of one name, so a static that only shares its name with one in another file, which
 * may be getting the same fix, is told apart by its file. In C a name of several words stays where nothing else has it.
 */
function newName(program: Program, item: Static, spelled: string, inC: boolean): string {
  const { sources } = program;
  const { home, variable } = item;
  const { file } = spelling(variable.at);
  const filesWith = (word: string): string[] =>
    sources.filesMentioning(word).filter((other) => wordEnds(sources.code(other), word, 1).length > 0);
  const base = spelled.replace(/\s*##\s*_?/g, "_").replace(/^_+|_+$/g, "");
  const namesakes = filesWith(base).filter((other) => other !== file);
  if (inC && base === spelled && /\w_\w|[a-z][A-Z]/.test(base) && namesakes.length === 0 && isOnlyUse(program, item))
    return base;
  const named = isFunction(home) && !variable.at.macro && /^[a-z]\w*$/.test(home.name) && !home.nameAt.macro;
  const owner = named ? home.name : (variable.at.macro?.name.toLowerCase() ?? stemOf(file));
  const rivals = namesakes.filter(
    (other) => wordEnds(sources.code(other), "static", 1).length > 0 || !isFunction(home),
  );
  const clashes = inC && named ? rivals.some((other) => filesWith(owner).includes(other)) : rivals.length > 0;
  const path = rivals.some((other) => stemOf(other) === stemOf(file))
    ? (file.match(/[A-Za-z]\w*/g) ?? []).slice(0, -1)
    : [stemOf(file)];
  const words = new Set([
    ...(inC ? [] : ["shared"]),
    ...(clashes ? path : []),
    ...(inC && !clashes ? [owner] : []),
    base,
  ]);
  return freshName(joinName(inC ? base : `${base} ${home.name}`, ...words), (name) => filesWith(name).length > 0);
}

/** Nothing else in its file has a static's name. */
function isOnlyUse(program: Program, item: Static): boolean {
  const { home, variable } = item;
  const users = namersOf(program, item);
  const inFile = program.sources.functionsUsing(home.file, variable.name);
  return (
    !variable.at.macro &&
    inFile.every((fn) => users.includes(fn)) &&
    program.names.inFile("variable", variable.name, home.file).every((fact) => fact === home)
  );
}

function stemOf(file: string): string {
  return /([A-Za-z]\w*)[^/]*$/.exec(file)?.[1] ?? "shared";
}

/** The `#if` arms between the new definition and the old one. */
function armsOf(program: Program, { home, variable }: Static, placement: Placement): Arm[] {
  const outer = variable.at.macro ? [] : home.arms.slice(placement.depth);
  return [...outer, ...((isFunction(home) ? localsOf(program, home).get(variable)?.arms : undefined) ?? [])];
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
