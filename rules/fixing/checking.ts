/** How the GPU calls around a spot check their result, so that a new call can do the same. */
import type { Dialect } from "../../analysis/apis/rows";
import type { FunctionFact, MacroFact } from "../../analysis/facts/outline";
import { declared, walk, type Code } from "../../analysis/facts/walk";
import type { Program } from "../../analysis/program/program";
import { localAt, nesting, offsetOf, rangeOf, type Spot } from "./spots";

/** A statement that is one API call: `CHECK(table, cuFoo(x), "why");` is `CHECK(table, `, `cuFoo` and `, "why")`. */
export interface Form {
  readonly opening: string;
  readonly api: string;
  readonly closing: string;
}

interface Neighbour extends Form {
  readonly fn: FunctionFact;
  readonly stmt: Code;
}

const STATEMENT = /^((?:[\w:]+\s*\((?:[^()]*,)?\s*)?(?:\w+(?:->|\.|::))*)((?:cu|hip)\w+)\s*\(/;
const DEEPEST_MACRO = 4;

/** The parts of a statement that is nothing but an API call and its check. */
export function formOf(text: string): Form | undefined {
  // `cudaCheck(cudaFoo())` is a check around a call, so the longest opening is tried first.
  const [head, opening, api] = STATEMENT.exec(text) ?? [];
  if (head === undefined || opening === undefined || api === undefined) return undefined;
  let [end, depth] = [head.length, 1];
  const bare = text.replace(/"(?:\\.|[^"\\])*"/g, (literal) => "_".repeat(literal.length));
  for (; end < text.length && depth > 0; end++) depth += bare[end] === "(" ? 1 : bare[end] === ")" ? -1 : 0;
  const closing = text.slice(end).replace(/(?<!\s)\s*;$/, "");
  const tail = bare.slice(end, end + closing.length);
  if (!(opening.includes("(") ? /^\s*(,[^()]*)?\)$/ : /^$/).test(tail)) return undefined;
  return {
    opening: opening.replace(/\s*\n\s*/g, " ").replace(/\( (?=\S|$)/, opening.includes("\n") ? "(" : "( "),
    api,
    closing: closing.replace(/\s*\n\s*/g, " "),
  };
}

function neighboursIn(program: Program, fn: FunctionFact, dialect: Dialect): Neighbour[] {
  const found = new Map<number, Neighbour>();
  walk(program.sources.body(fn).block, (stmt) => {
    const whole = stmt.kind === "expr" || (stmt.at.macro && /^(block|loop|if)$/.test(stmt.kind));
    if (!whole || found.has(stmt.at.start)) return;
    const form = formOf(program.spelling(rangeOf(program, stmt)));
    if (form && program.apis.row(form.api)?.dialect === dialect) found.set(stmt.at.start, { ...form, fn, stmt });
  });
  return [...found.values()];
}

function macrosNamed(program: Program, name: string, file: string): MacroFact[] {
  const visible = program.sources.visibleFrom(file);
  return program.sources
    .filesDefining("macro", name)
    .filter((home) => visible.has(home))
    .flatMap((home) => program.sources.directives(home).macros.filter((macro) => macro.name === name));
}

function wordsIn(text: string): string[] {
  return text.replace(/"(?:\\.|[^"\\])*"|(->|\.)\s*\w+/g, " ").match(/[A-Za-z_]\w*/g) ?? [];
}

/** The words that some text expands to. */
function expanded(program: Program, text: string, file: string, depth: number = 0): string[] {
  return [...new Set(wordsIn(text))].flatMap((word) => [
    word,
    ...(depth < DEEPEST_MACRO ? macrosNamed(program, word, file) : []).flatMap(({ body, params = [] }) => {
      const own = [...body.matchAll(/\b(?:\w+_t|CUresult|auto|int)\s+(\w+)\s*[=;({]/g)].map(([, name]) => name);
      return expanded(program, body, file, depth + 1).filter((used) => !params.includes(used) && !own.includes(used));
    }),
  ]);
}

/** Whether a neighbour's check would compile at the spot: it may return, jump, or use the neighbour's variables. */
function fitsAt(program: Program, { opening, closing, fn, stmt }: Neighbour, spot: Spot): boolean {
  const here = spot.frame.fn;
  const offset = offsetOf(spot);
  const words = expanded(program, opening + closing, fn.file);
  const around = nesting(program, fn, stmt);
  const lambdaOf = (codes: readonly Code[]): Code | undefined => codes.findLast(({ kind }) => kind === "lambda");
  const sameBody = fn === here && lambdaOf(around) === lambdaOf(spot.around);
  const sameLocals = words.every((word) => {
    const local = localAt(program, fn, around, stmt.at.start, word);
    return !local || (sameBody && local === localAt(program, here, spot.around, offset, word));
  });
  const [check = ""] = wordsIn(opening);
  const macros = macrosNamed(program, check, fn.file);
  const later = [...macros, ...program.names.inFile("function", check, fn.file).slice(0, 1)].some(
    ({ at }) => at.file === here.file && at.start > offset,
  );
  if (!sameLocals || later) return false;
  if (words.includes("goto")) return sameBody && (stmt.at.start < offset || !declaresAfter(spot));
  if (sameBody) return true;
  const known = macros.length > 0 || program.sources.filesDefining("function", check).length > 0;
  const type = ({ returns }: FunctionFact): string => `${returns.name} ${returns.pointers}`;
  const sameReturn = type(fn) === type(here) && !lambdaOf(around) && !lambdaOf(spot.around);
  const members = /,|->|\./.test(opening + closing) && program.types.ownerOf(fn) !== program.types.ownerOf(here);
  const inScope = fn.scope.every((part, index) => here.scope[index] === part) || macros.length > 0;
  return !members && inScope && (sameReturn || (known && !words.includes("return")));
}

/** A `goto` may not jump over an initialisation. */
function declaresAfter(spot: Spot): boolean {
  return spot.around.some(
    (code) => code.kind === "block" && code.body.some((stmt) => stmt.at.start >= offsetOf(spot) && declared(stmt)[0]),
  );
}

/**
 * The form for a new call at a spot: that of the nearest checked call in the function, or in the file where the
 * function makes no such calls. It is `undefined` if the API is reached through a table that the spot cannot name.
 */
export function formAt(program: Program, spot: Spot, dialect: Dialect): Form | undefined {
  const { fn } = spot.frame;
  const own = neighboursIn(program, fn, dialect);
  const calls = (other: FunctionFact): boolean =>
    other.bodyAt !== undefined &&
    [...program.sources.words(other).called].some((word) => program.apis.row(word)?.dialect === dialect);
  const all =
    own.length > 0
      ? own
      : program.sources
          .outline(fn.file)
          .functions.filter(calls)
          .flatMap((other) => neighboursIn(program, other, dialect));
  const distance = ({ stmt }: Neighbour): number => Math.abs(stmt.at.start - offsetOf(spot));
  const checked = all.filter(({ opening }) => opening !== "").sort((a, b) => distance(a) - distance(b));
  const form = checked.find((neighbour) => fitsAt(program, neighbour, spot));
  const tabled = all.length > 0 && all.every(({ opening }) => /(,\s*|->|\.)$/.test(opening));
  return form ?? (tabled ? undefined : { opening: "", api: "", closing: "" });
}
