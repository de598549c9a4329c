/** The type in which a symbol's data is passed, and what becomes of the symbol's declaration. */
import { DEVICE_SYMBOL } from "../../../analysis/apis/gpu";
import type { Declared, VariableFact } from "../../../analysis/facts/outline";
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
import { demand } from "./demand";
import { capitalised, unusedName } from "./naming";
import { builtInSize, extentsOf } from "./sizes";
import { isDeclaredBefore } from "./visibility";

export interface PassedType {
  spell(user: Declared, constant: boolean): string;
  /** What follows the parameter's name to reach the data. */
  readonly field: string;
  readonly edits: readonly Edit[];
}

const STORAGE = new RegExp(`\\b(static|inline|${DEVICE_SYMBOL.join("|")})\\b\\s*`, "g");

/** An array cannot be passed by value, so a struct around it takes the place of its declaration. */
export function passedType(program: Program, symbol: VariableFact, users: readonly Declared[]): PassedType {
  const { at, nameAt, name, type, file, specifiers } = symbol;
  const text = program.sources.text(file) ?? "";
  const element = text.slice(at.start, nameAt.start).replace(STORAGE, "").trim();
  const shared = program.sources.outline(file).variables.some((it) => it !== symbol && it.at.start === at.start);
  const plain = specifiers.every((word) => word === "static" || word === "__constant__" || word === "__device__");
  demand(plain && !at.macro && !nameAt.macro && !symbol.template && !shared, "the declaration is a plain one");
  demand(/^[\w\s:*]+$/.test(element) && symbol.arms.length === 0, "its type can be written again");
  demand(!type.constant || type.pointers > 0, "it can be filled");
  const inside = ({ scope }: Declared): boolean => symbol.scope.every((part, index) => scope[index] === part);
  const before = (declaration: Declared): boolean =>
    users.every((user) => isDeclaredBefore(program, declaration.at, user.at));
  if (!type.array) {
    const definitions = [
      ...program.names.lookup("class", type.name, type.scope, symbol),
      ...program.names.lookup("alias", type.name, type.scope, symbol),
    ];
    const keyword = /^(bool|char|short|int|long|float|double|unsigned|signed)\b(?!\d)/.test(type.name);
    const known =
      definitions.length > 0 ? definitions.every(before) : builtInSize(type.name) !== undefined && before(symbol);
    demand(keyword || (known && users.every(inside)), "every user sees the type");
    const qualified = (constant: boolean): string =>
      !constant ? element : type.pointers > 0 ? `${element} const` : `const ${element}`;
    return { spell: (_, constant) => qualified(constant), field: "", edits: [removal(text, symbol)] };
  }
  demand(before(symbol), "every user sees the type");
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
    edits: [{ file, start: at.start, end: at.end, text: definition }],
  };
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
