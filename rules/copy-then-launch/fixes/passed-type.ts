/** The type in which a symbol's data is passed, and what becomes of the symbol's declaration. */
import { DEVICE_SYMBOL } from "../../../analysis/apis/gpu";
import type { Declared, VariableFact } from "../../../analysis/facts/outline";
import { sameScope } from "../../../analysis/program/names";
import type { Program } from "../../../analysis/program/program";
import {
  aboveComments,
  indentAt,
  indentUnit,
  lineEnd,
  lineStart,
  lineStop,
  nextLine,
  remove,
} from "../../fixing/style";
import type { Edit } from "../../rule";
import { demand } from "../../fixing/demand";
import { capitalised, unusedName } from "../../staging/fixes/naming";
import { builtInSize, extentsOf } from "./sizes";
import { isDeclaredBefore, isUnder } from "../../staging/fixes/visibility";

export interface PassedType {
  spell(user: Declared, constant: boolean): string;
  /** What follows the parameter's name to reach the data. */
  readonly field: string;
  readonly edits: readonly Edit[];
}

const STORAGE = new RegExp(`\\b(static|inline|${DEVICE_SYMBOL.join("|")})\\b\\s*`, "g");

/** An array cannot be passed by value, so a struct around it takes the place of its declaration. */
export function passedType(
  program: Program,
  symbol: VariableFact,
  users: readonly Declared[],
  prototypes: readonly Declared[],
): PassedType {
  const { at, nameAt, name, type, file, specifiers } = symbol;
  const text = program.sources.text(file) ?? "";
  const element = text.slice(at.start, nameAt.start).replace(STORAGE, "").trim();
  const shared = program.sources.outline(file).variables.some((it) => it !== symbol && it.at.start === at.start);
  const plain = specifiers.every((word) => word === "static" || word === "__constant__" || word === "__device__");
  demand(plain && !at.macro && !nameAt.macro && !symbol.template && !shared, "the declaration is a plain one");
  demand(/^[\w\s:*]+$/.test(element), "its type can be written again");
  demand(!type.constant || type.pointers > 0, "it can be filled");
  const inside = ({ scope }: Declared): boolean => symbol.scope.every((part, index) => scope[index] === part);
  const sees = (declaration: Declared, user: Declared): boolean =>
    isDeclaredBefore(program, declaration.at, user.at) && isUnder(user, declaration);
  const before = (declaration: Declared): boolean => [...users, ...prototypes].every((user) => sees(declaration, user));
  if (!type.array) {
    const definitions = [
      ...program.names.lookup("class", type.name, type.scope, symbol),
      ...program.names.lookup("alias", type.name, type.scope, symbol),
    ];
    const keyword = /^(bool|char|short|int|long|float|double|unsigned|signed)\b(?!\d)/.test(type.name);
    const known =
      definitions.length > 0 ? definitions.every(before) : builtInSize(type.name) !== undefined && before(symbol);
    demand(keyword || (known && [...users, ...prototypes].every(inside)), "every user sees the type");
    const qualified = (constant: boolean): string =>
      !constant ? element : type.pointers > 0 ? `${element} const` : `const ${element}`;
    return { spell: (_, constant) => qualified(constant), field: "", edits: [removal(text, symbol)] };
  }
  demand(
    users.every((user) => sees(symbol, user)),
    "every user sees the type",
  );
  const early = prototypes.filter((prototype) => !sees(symbol, prototype));
  const alike = (it: Declared): boolean =>
    sameScope(it, symbol) && !it.owner && !it.at.macro && !isInUnnamedNamespace(program, it);
  demand(early.length === 0 || [symbol, ...early].every(alike), "the type can be declared before each prototype");
  const stem = name
    .replace(/^([cdgk]|dev|const)_|^[cdgk](?=[A-Z])/, "")
    .split("_")
    .map(capitalised)
    .join("");
  const wrapper = unusedName(program, /^[A-Z]/.test(stem) && stem !== name ? stem : `${name}Data`);
  const indent = lineEnd(text) + indentAt(text, at.start);
  const extents = extentsOf(program, symbol)
    .map((extent) => `[${extent}]`)
    .join("");
  const definition = `struct ${wrapper} {${indent}${indentUnit(text)}${element} values${extents};${indent}};`;
  return {
    spell: (user, constant) => (constant ? "const " : "") + [...(inside(user) ? [] : symbol.scope), wrapper].join("::"),
    field: ".values",
    edits: [
      { file, start: at.start, end: at.end, text: definition },
      ...early.map((prototype) => announce(program, prototype, wrapper)),
    ],
  };
}

function isInUnnamedNamespace(program: Program, { internal, at }: Declared): boolean {
  return internal && !/\bstatic\b/.test(program.spelling(at));
}

/** A prototype needs only the name of the type. */
function announce(program: Program, { at }: Declared, wrapper: string): Edit {
  const text = program.sources.text(at.file) ?? "";
  demand(text.slice(lineStart(text, at.start), at.start).trim() === "", "the prototype begins its line");
  const start = aboveComments(text, at.start) || lineStart(text, at.start);
  return { file: at.file, start, end: start, text: `${indentAt(text, at.start)}struct ${wrapper};${lineEnd(text)}` };
}

/** A comment after the declaration goes with it, and so does one of two blank lines that would meet. */
function removal(text: string, { at }: VariableFact): Edit {
  const comment = /^\s*\/\/.*[^\\]$/.exec(text.slice(at.end, lineStop(text, at.end)))?.[0] ?? "";
  const edit = remove(text, { file: at.file, start: at.start, end: at.end + comment.length });
  const blank = (offset: number): boolean => lineStop(text, offset) === offset && offset < text.length;
  const spaced =
    edit.start === lineStart(text, at.start) &&
    aboveComments(text, at.start) === edit.start &&
    /(^|\n\r?\n)$/.test(text.slice(0, edit.start));
  return spaced && edit.end > at.end && blank(edit.end) ? { ...edit, end: nextLine(text, edit.end) } : edit;
}
