/** Defines the objects that all writers of a symbol share, once for the whole program. */
import type { Declared } from "../../../analysis/facts/outline";

import { isUnit } from "../../../analysis/file-kinds";
import { chainOf } from "../../../analysis/flow/graph";
import type { Program } from "../../../analysis/program/program";
import { placeOutside, type Placement } from "../../fixing/placement";
import { addInclude, indentAt, indentUnit, lineEnd } from "../../fixing/style";
import type { Edit } from "../../rule";
import { demand } from "../../fixing/demand";
import type { Group } from "./group";
import type { Region } from "./regions";
import { isDeclaredBefore, isUnder } from "./visibility";

export type Shared = { readonly name: string; readonly header: string; readonly comment: string } & (
  | /** `initial` is for C. */ { readonly type: string; readonly initial?: string }
    /** A function, without its linkage, for one step of indentation. */
  | { readonly lines: (step: string) => readonly string[] }
);

export interface Definitions {
  readonly edits: readonly Edit[];
  /** How the code of a region names one of the objects. */
  spell(name: string, region: Region): string;
}

interface Home {
  readonly file: string;
  readonly place?: Placement;
}

/** Whether a C compiler reads the file. */
export function isC({ sources }: Program, file: string): boolean {
  const readers = new Set([file]);
  for (const reader of readers) for (const includer of sources.includers(reader)) readers.add(includer);
  return [...readers].some((reader) => reader.endsWith(".c"));
}

export function define(
  program: Program,
  group: Group,
  regions: readonly Region[],
  objects: readonly Shared[],
): Definitions {
  const { sources } = program;
  const firsts = regions.filter(({ at }, index) => regions[index - 1]?.at.file !== at.file);
  const [first] = firsts;
  demand(first, "there is a writer");
  const { file } = first.at;
  const alone = firsts.length === 1 && isUnit(file) && !sources.isIncluded(file);
  const local = alone && program.builds.compilations(file).length < 2;
  demand(local || firsts.every(({ at }) => !isC(program, at.file)), "C has no inline object");
  const home = (anchor: Declared): Home => ({ file: anchor.file, place: placeOutside(program, anchor.at) });
  // Every build that has a writer must have the definition.
  const serves = (anchor: Declared, writers: readonly Region[]): boolean => {
    const { place } = home(anchor);
    const at = place && { file: anchor.file, start: place.offset, end: place.offset };
    const builtWith = ({ fn }: Region): boolean =>
      place?.depth === 0 || (fn.file === anchor.file && isUnder(fn, anchor));
    return (
      at !== undefined && writers.every((writer) => builtWith(writer) && isDeclaredBefore(program, at, writer.fn.at))
    );
  };
  const common = anchorsOf(program, group, regions).find(
    (anchor) => (local ? anchor.file === file : !isC(program, anchor.file)) && serves(anchor, regions),
  );
  // An inline function may be defined again in each file that is compiled by itself.
  const apart = ({ fn }: Region): boolean =>
    isUnit(fn.file) &&
    !sources.isIncluded(fn.file) &&
    serves(
      fn,
      regions.filter(({ at }) => at.file === fn.file),
    );
  demand(common ?? firsts.every(apart), "every writer sees the definition");
  const homes = common ? [home(common)] : firsts.map(({ fn }) => home(fn));
  const qualifier = homes[0]?.place?.qualifier ?? "";
  const edits = homes.flatMap(({ file, place }): Edit[] => {
    demand(place?.qualifier === qualifier, "the definitions are in one namespace");
    const text = sources.text(file) ?? "";
    const indent = indentAt(text, place.offset);
    const lines = objects.flatMap((object) => definition(object, local, indentUnit(text)));
    const added = [...lines, ...(local ? [""] : [])].map((line) => (line && indent + line) + lineEnd(text)).join("");
    const headers = [...new Set(objects.map(({ header }) => header))].sort();
    const includes = headers.flatMap((header) => addInclude(text, file, header, place.offset));
    return [
      // Includes that open a new group need one blank line after them all.
      ...includes.map((edit, index) =>
        includes[index + 1]?.start === edit.start ? { ...edit, text: edit.text.trimEnd() + lineEnd(text) } : edit,
      ),
      { file, start: place.offset, end: place.offset, text: added },
    ];
  });
  const scope = qualifier.split("::").filter(Boolean);
  return {
    edits,
    spell: (name, { fn }) =>
      (scope.every((part, index) => fn.scope[index] === part) ? "" : qualifier) +
      name +
      (local || objects.some((object) => object.name === name && "lines" in object) ? "" : "()"),
  };
}

/** Declarations before which the objects would be at home, the most natural first. */
function anchorsOf(program: Program, { resources, stagings }: Group, regions: readonly Region[]): Declared[] {
  const { sources, names, types } = program;
  const writers = regions.map(({ fn }) => fn);
  const declarations = resources.flatMap(({ name, declared }) =>
    declared ? sources.filesDefining("variable", name).flatMap((file) => names.inFile("variable", name, file)) : [],
  );
  const wrappers = stagings
    .flatMap(({ node }) => chainOf(node))
    .flatMap(({ frame: { fn } }): Declared[] => {
      const owner = types.ownerOf(fn);
      return owner ? [owner] : [...names.prototypes(fn), fn];
    });
  const prototypes = writers.flatMap((fn) => names.prototypes(fn));
  return [...writers, ...declarations, ...wrappers, ...prototypes].filter(({ at }) => !at.macro);
}

function definition(object: Shared, local: boolean, step: string): string[] {
  const { name, comment } = object;
  if ("lines" in object) {
    const [head = "", ...rest] = object.lines(step);
    return [`// ${comment}`, `${local ? "static" : "inline"} ${head}`, ...rest, ...(local ? [] : [""])];
  }
  const { type, initial } = object;
  if (initial) return [`/* ${comment} */`, `static ${type} ${name} = ${initial};`];
  if (local) return [`// ${comment}`, `static ${type} ${name};`];
  return [
    `// ${comment}`,
    `inline ${type}& ${name}() {`,
    `${step}static ${type} instance;`,
    `${step}return instance;`,
    "}",
    "",
  ];
}
