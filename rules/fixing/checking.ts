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
const STATUS = /^(if\s*\(\s*(?:\w+\s*!=\s*)?(?:\(\s*\w+\s*=\s*)?|\w+\s*\|?=\s*)(?=\w)/;
const FAILED = /^\s*\)?\s*(!=\s*\w+\s*)?\)\s*[\w{]/;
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

/** `status = call;` or `if ((status = call) != OK) leave;`, with whatever keeps the status and acts on it. */
function statusForm(program: Program, stmt: Code, next: Code | undefined): Form | undefined {
  const text = program.spelling(rangeOf(program, stmt)).replace(/\s*\n\s*/g, " ");
  const [head = "", opening = ""] = STATUS.exec(text) ?? [];
  const call = /^(?:\w+(?:->|\.|::))*\w+\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/.exec(
    text.slice(opening.length),
  )?.[0];
  const form = head && call ? formOf(call) : undefined;
  if (!form || !call || /\/[/*]|#/.test(text)) return undefined;
  const rest = text.slice(opening.length + call.length);
  const whole = (closing: string): Form => ({
    opening: opening + form.opening,
    api: form.api,
    closing: closing.replace(/;$/, ""),
  });
  if (stmt.kind === "if")
    return FAILED.test(rest) && !opening.includes("==") && onlyLeaves(stmt) ? whole(rest) : undefined;
  if (rest !== ";") return undefined;
  if (opening.includes("|=")) return whole("");
  // A status that is only assigned could overwrite a failure, so the test that follows comes along.
  const test = next && program.spelling(rangeOf(program, next)).replace(/\s*\n\s*/g, " ");
  const [status] = wordsIn(opening);
  const isTest =
    test &&
    !/\/[/*]|#/.test(test) &&
    new RegExp(
      `^(if\\s*\\(\\s*(\\w+\\s*!=\\s*)?${status ?? ""}\\s*(!=\\s*\\w+\\s*)?\\)|(?!return\\b)\\w+\\s*\\(\\s*${status ?? ""}\\s*\\);$)`,
    ).test(test);
  return isTest && (next.kind !== "if" || next.at.macro || onlyLeaves(next)) ? whole(`; ${test}`) : undefined;
}

/** A handler that cleans up may free what does not exist at another place, and a message would tell of another call. */
function onlyLeaves(stmt: Code): boolean {
  if (stmt.kind !== "if" || stmt.otherwise) return false;
  const body = stmt.then.kind === "block" ? stmt.then.body : [stmt.then];
  const stops = (each: Code): boolean =>
    /^(return|goto|throw)$/.test(each.kind) ||
    (each.kind === "expr" &&
      each.expr.kind === "call" &&
      "name" in each.expr.callee &&
      /^(exit|abort|f?printf)$/.test(each.expr.callee.name));
  return body.length > 0 && body.every(stops);
}

function neighboursIn(program: Program, fn: FunctionFact, dialect: Dialect): Neighbour[] {
  const found = new Map<number, Neighbour>();
  const following = new Map<Code, Code | undefined>();
  walk(program.sources.body(fn).block, (stmt) => {
    if (stmt.kind === "block") stmt.body.forEach((each, index) => following.set(each, stmt.body[index + 1]));
    const whole = /^(expr|if)$/.test(stmt.kind) || (stmt.at.macro && /^(block|loop)$/.test(stmt.kind));
    if (!whole || found.has(stmt.at.start)) return;
    const text = program.spelling(rangeOf(program, stmt));
    const form = statusForm(program, stmt, following.get(stmt)) ?? (/^if\b/.test(text) ? undefined : formOf(text));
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
  if (!sameLocals || later || losesFailure(program, opening, spot)) return false;
  // In the code that cleans up, a jump to its label would never end.
  if (words.includes("goto") && followsLabel(program, spot)) return false;
  if (words.includes("goto")) return sameBody && (stmt.at.start < offset || !declaresAfter(spot));
  if (sameBody) return true;
  const known = macros.length > 0 || program.sources.filesDefining("function", check).length > 0;
  const type = ({ returns }: FunctionFact): string => `${returns.name} ${returns.pointers}`;
  const sameReturn = type(fn) === type(here) && !lambdaOf(around) && !lambdaOf(spot.around);
  const members = /,|->|\./.test(opening + closing) && program.types.ownerOf(fn) !== program.types.ownerOf(here);
  const inScope = fn.scope.every((part, index) => here.scope[index] === part) || macros.length > 0;
  return !members && inScope && (sameReturn || (known && !words.includes("return")));
}

function followsLabel(program: Program, spot: Spot): boolean {
  let found = false;
  walk(
    program.sources.body(spot.frame.fn).block,
    ({ kind, at }) => (found ||= kind === "label" && at.start < offsetOf(spot)),
  );
  return found;
}

/** Whether a check assigns to a status that may hold a failure at the spot. */
function losesFailure(program: Program, opening: string, spot: Spot): boolean {
  const [, status] = /(\w+)\s*(?<!!)=\s*[\w>.:-]*$/.exec(opening) ?? [];
  if (!status) return false;
  const { at } = program.sources.body(spot.frame.fn).block;
  const mentions = (code: Code): boolean => wordsIn(program.spelling(code.at)).includes(status);
  const inHandler = spot.around.some((code) => code.kind === "if" && mentions(code.test));
  const before = program.spelling({ ...at, end: offsetOf(spot) });
  const last = before.split(/[;{}]/).findLast((part) => wordsIn(part).includes(status)) ?? "";
  const isUntested = new RegExp(
    `(^|\\)|else)[\\w\\s]*\\b${status}\\s*\\|?=(?!=|\\s*(0|\\w*(Success|SUCCESS))\\s*$)`,
  ).test(last);
  return inHandler || isUntested || followsLabel(program, spot);
}

/** `CHECK(api, …)` where `api` is a local that the spot cannot see, with the field that it was read from in its place. */
function withTable(program: Program, neighbour: Neighbour, spot: Spot): Neighbour | undefined {
  const { opening, fn, stmt } = neighbour;
  const [, name = ""] = /(\w+)\s*(?:,|->|\.)\s*$/.exec(opening) ?? [];
  const init = localAt(program, fn, nesting(program, fn, stmt), stmt.at.start, name)?.init;
  if (fn !== spot.frame.fn || init?.kind !== "member" || init.at.macro) return undefined;
  return { ...neighbour, opening: opening.replace(/\w+(?=\s*(,|->|\.)\s*$)/, program.spelling(init.at)) };
}

/** Where a file makes no call of its own, the check of a function that it calls, if that is a macro which it can see. */
function fromHeaders(program: Program, spot: Spot, dialect: Dialect): Form | undefined {
  const { fn } = spot.frame;
  const isVisible = ({ opening }: Neighbour): boolean =>
    /^\w+\s*\(\s*$/.test(opening) && macrosNamed(program, wordsIn(opening)[0] ?? "", fn.file).length > 0;
  return (
    [...program.calls.callees(fn)]
      .filter(({ bodyAt }) => bodyAt)
      .flatMap((callee) => neighboursIn(program, callee, dialect))
      .find((neighbour) => isVisible(neighbour) && fitsAt(program, neighbour, spot)) ??
    checkMacro(program, spot, dialect)
  );
}

/** The one macro in sight that takes a status, compares it with success, and neither returns nor jumps. */
function checkMacro(program: Program, spot: Spot, dialect: Dialect): Form | undefined {
  const { sources } = program;
  const { file } = spot.frame.fn;
  const success = dialect === "driver" ? "CUDA_SUCCESS" : `${dialect}Success`;
  const homes = sources.filesMentioning(success).filter((home) => sources.visibleFrom(file).has(home));
  const macros = homes
    .flatMap((home) => sources.directives(home).macros)
    .filter(({ name, params, body, at }) => {
      const words = expanded(program, body, file);
      const isEarlier = at.file !== file || at.start < offsetOf(spot);
      const takesStatus =
        params?.length === 1 &&
        new RegExp(`=\\s*\\(?\\s*${params[0] ?? ""}\\s*\\)?\\s*;|\\(${params[0] ?? ""}\\)\\s*!=`).test(body);
      return (
        isEarlier &&
        takesStatus &&
        !/debug|assert/i.test(name) &&
        words.includes(success) &&
        !words.some((word) => /^(return|goto|break|continue)$/.test(word))
      );
    });
  const [name, other] = new Set(macros.map((macro) => macro.name));
  return name && !other ? { opening: `${name}(`, api: "", closing: ")" } : undefined;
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
  const form =
    checked.find((neighbour) => fitsAt(program, neighbour, spot)) ??
    checked
      .map((neighbour) => withTable(program, neighbour, spot))
      .find((neighbour) => neighbour && fitsAt(program, neighbour, spot)) ??
    (all.length === 0 ? fromHeaders(program, spot, dialect) : undefined);
  const tabled = all.length > 0 && all.every(({ opening }) => /(,\s*|->|\.)$/.test(opening));
  return form ?? (tabled ? undefined : { opening: "", api: "", closing: "" });
}
