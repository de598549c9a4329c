/** Upper bounds for the size of a variable, from its declaration. */
import type { Type, Variable } from "../../../analysis/facts/code";
import type { Place } from "../../../analysis/program/names";
import type { Program } from "../../../analysis/program/program";
import { lex, numberValue } from "../../../analysis/syntax/lexer";
import type { Token } from "../../../analysis/syntax/token";

const DEEPEST = 8;
const POINTER = 8;
/** No built-in type needs more. */
const ALIGNMENT = 16;

const SCALARS: readonly (readonly [RegExp, number])[] = [
  [/^long double$|^(cuDouble|hipDouble)Complex$/, 16],
  [/\b(double|u?long|u?longlong|u?int64_t|s?size_t|ptrdiff_t|u?intptr_t|(cu|hip)(Float)?Complex)\b|Object_t$/, 8],
  [/\b(u?short|u?int16_t|(__)?half|(__)?nv_bfloat16)\b/, 2],
  [/\b(bool|[us]?char|u?int8_t)\b/, 1],
  [/\b(float|u?int|unsigned|signed|u?int32_t)\b/, 4],
  [/^dim3$/, 12],
];

/** The size of a type that needs no declaration in the workspace. */
export function builtInSize(name: string): number | undefined {
  const [, element, count] = /^([a-z]+)([1-4])$/.exec(name === "dim3" ? "" : name) ?? [];
  const size = SCALARS.find(([pattern]) => pattern.test(element ?? name))?.[1];
  return size && size * Number(count ?? 1);
}

export function sizeOfVariable(program: Program, variable: Variable, place: Place, depth = 0): number | undefined {
  const size = sizeOfType(program, variable.type, place, depth);
  const counts = variable.type.array ? extentsOf(program, variable).map((text) => valueOf(program, text, place)) : [];
  if (variable.type.array && counts.length === 0) return undefined;
  return counts.reduce((total, count) => total && count && total * count, size);
}

/** What stands in each pair of brackets after the name. */
export function extentsOf(program: Program, { nameAt, at }: Variable): string[] {
  const brackets = nameAt.macro ? "" : /^(\s*\[[^\]]*\])*/.exec(program.spelling({ ...at, start: nameAt.end }))?.[0];
  return [...(brackets ?? "").matchAll(/\[([^\]]*)\]/g)].map(([, extent = ""]) => extent);
}

/** Of one element, for an array. */
function sizeOfType(program: Program, type: Type, place: Place, depth: number): number | undefined {
  if (type.pointers > 0) return POINTER;
  const { names } = program;
  const known = builtInSize(type.name);
  if (known ?? (depth > DEEPEST || type.args.length > 0)) return known;
  const sizes = names.lookup("class", type.name, type.scope, place).map((fact) => {
    const plain = !fact.template && fact.bases.length === 0 && !/align/i.test(program.spelling(fact.at));
    const fields = fact.fields.filter(({ specifiers }) => !specifiers.includes("static"));
    const parts = fields.map((field) => sizeOfVariable(program, field, field, depth + 1));
    const widest = Math.max(1, ...fields.map((field) => sizeOfType(program, field.type, field, depth + 1) ?? 0));
    const alignment = Math.min(ALIGNMENT, 2 ** Math.ceil(Math.log2(widest)));
    const padded = (size: number): number => Math.ceil(size / alignment) * alignment;
    return plain ? parts.reduce((total, size) => total && size && total + padded(size), alignment) : undefined;
  });
  const aliases = sizes.length > 0 ? [] : names.lookup("alias", type.name, type.scope, place);
  const all = [
    ...sizes,
    ...aliases.map((it) => (it.type.array ? undefined : sizeOfType(program, it.type, it, depth + 1))),
  ];
  return largest(all);
}

function largest(values: readonly (number | undefined)[]): number | undefined {
  return values.length > 0 && values.every((value) => value !== undefined) ? Math.max(...values) : undefined;
}

/** The value of sums and products of numbers, constants and `sizeof`s of built-in types. */
export function valueOf(program: Program, text: string, place: Place, depth = 0): number | undefined {
  const tokens = lex(text);
  const take = (...texts: readonly string[]): Token | undefined =>
    texts.includes(tokens[0]?.text ?? "") ? tokens.shift() : undefined;
  const operand = (): number => {
    const token = tokens.shift();
    if (token?.kind === "number") return numberValue(token);
    if (token?.text === "(") return sum() + (take(")") ? 0 : NaN);
    if (token?.text === "sizeof" && take("(")) {
      const words = tokens.splice(0, tokens.findIndex((word) => word.text === ")") + 1).slice(0, -1);
      return words.every(({ kind }) => kind === "word")
        ? (builtInSize(words.map((it) => it.text).join(" ")) ?? NaN)
        : NaN;
    }
    return token?.kind === "word" && depth < DEEPEST ? (constantOf(program, token.text, place, depth + 1) ?? NaN) : NaN;
  };
  const product = (): number => {
    let value = operand();
    for (let op = take("*", "/"); op; op = take("*", "/"))
      value = op.text === "*" ? value * operand() : Math.trunc(value / operand());
    return value;
  };
  const sum = (): number => {
    let value = product();
    for (let op = take("+", "-"); op; op = take("+", "-")) value += op.text === "+" ? product() : -product();
    return value;
  };
  const value = sum();
  return tokens.length === 0 && Number.isFinite(value) ? value : undefined;
}

/** A macro that the command line may set, or that has several definitions, has no known value. */
function constantOf(program: Program, name: string, place: Place, depth: number): number | undefined {
  const { sources, names } = program;
  const macros = sources
    .filesDefining("macro", name)
    .filter((file) => sources.visibleFrom(place.file).has(file))
    .flatMap((file) => sources.directives(file).macros.filter((macro) => macro.name === name));
  const [macro] = macros;
  if (macro) {
    const bare = /^\s*\(.*\)\s*$|^[^+-]*$/.test(macro.body);
    return macros.length === 1 && macro.arms.length === 0 && bare
      ? valueOf(program, macro.body, place, depth)
      : undefined;
  }
  const [variable, ...others] = names.lookup("variable", name, [], place);
  if (!variable) return largest(names.lookup("enumerator", name, [], place).map(({ value }) => value));
  const initial = others.length === 0 && variable.type.constant ? sources.initialiser(variable) : undefined;
  const written = initial?.kind === "list" ? initial.items[0]?.value : initial;
  return written && valueOf(program, program.spelling(written.at), variable, depth);
}
