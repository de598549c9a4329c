/** Places between statements where a fix can put one of its own. */
import type { Local, Stmt } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import { contains, type Range } from "../../analysis/facts/span";
import { children, declared, type Code } from "../../analysis/facts/walk";
import type { Frame, Site } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import type { Point } from "../../analysis/queries";
import type { Edit } from "../rule";
import { aboveComments, lineEnd, lineStart, nextLine, remove, surround } from "./style";

/** One side of a statement that is written out in a function, as opposed to one inside a macro. */
export interface Spot {
  readonly frame: Frame;
  /** The code around the statement, from the function's braces inwards. */
  readonly around: readonly Code[];
  readonly stmt: Stmt;
  readonly side: "before" | "after";
  /** The `#if` lines that the new statement will be put under. */
  readonly directives?: readonly string[];
}

/** The code from a function's braces down to `inner`, both included; empty if it is not there. */
export function nesting(program: Program, fn: FunctionFact, inner: Code | undefined): Code[] {
  const trail: Code[] = [];
  const find = (code: Code | undefined): boolean => {
    if (!code) return false;
    trail.push(code);
    if (code === inner || children(code).some(find)) return true;
    trail.pop();
    return false;
  };
  find(program.sources.body(fn).block);
  return trail;
}

/** Whether a statement could be written next to `code`, given braces if need be. */
function hasRoom(program: Program, code: Code, parent: Code): code is Stmt {
  // `do { … } while (0);` comes out of a macro, though its semicolon does not.
  if (parent.at.macro ?? (parent.kind === "loop" && parent.at.start === code.at.start)) return false;
  if (parent.kind === "if")
    return code !== parent.test && !(code.kind === "block" && !code.scoped) && parent.at.start < code.at.start;
  if (parent.kind === "loop") return code === parent.body;
  // A declaration in a condition stands in a block that has no braces.
  return parent.kind === "block" && (!parent.scoped || /^(\{|<%)/.test(program.spelling(parent.at)));
}

/** The spots beside the statements that hold a site, innermost first, within its own function or lambda. */
export function spotsAround(program: Program, site: Site, side: Spot["side"]): Spot[] {
  const trail = nesting(program, site.frame.fn, site.stmt);
  const spots: Spot[] = [];
  for (let depth = trail.length - 1; depth > 0 && trail[depth]?.kind !== "lambda"; depth--) {
    const [stmt, parent] = [trail[depth], trail[depth - 1]];
    if (!stmt || !parent || !hasRoom(program, stmt, parent)) continue;
    const isBody = stmt.kind === "block" && parent.kind !== "block" && !stmt.at.macro;
    if (!isBody) spots.push({ frame: site.frame, around: trail.slice(0, depth), stmt, side });
  }
  return spots;
}

/** The spot after the last statement of a block, unless the block ends in a jump. */
export function endOf(program: Program, frame: Frame, block: Stmt): Spot | undefined {
  const last = block.kind === "block" ? block.body.at(-1) : block;
  const [spot] = last ? spotsAround(program, { frame, at: last.at, stmt: last }, "after") : [];
  return spot && !/^(return|break|continue|goto|throw)$/.test(spot.stmt.kind) ? spot : undefined;
}

export function offsetOf({ stmt, side }: Spot): number {
  return side === "before" ? stmt.at.start : stmt.at.end;
}

/** A spot as the queries take it. */
export function pointOf(spot: Spot): Point {
  return { frame: spot.frame, offset: offsetOf(spot), beside: spot.stmt.at };
}

/** Whether a spot stands in a loop that `other` is outside of. */
export function inLoopWithout({ around }: Spot, other: Range): boolean {
  return around.some((code) => (code.kind === "loop" || code.kind === "omp") && !contains(code.at, other));
}

/** The parameter or local that a name means at an offset inside some nested code. */
export function localAt(
  program: Program,
  fn: FunctionFact,
  around: readonly Code[],
  offset: number,
  name: string,
): Local | undefined {
  const own = (code: Code | undefined): readonly Local[] =>
    code?.kind === "declare" ? code.variables : code?.kind === "block" && !code.scoped ? code.body.flatMap(own) : [];
  // What one arm of an `#if` declares is missing in other builds, so arms are not entered.
  const locals = around.flatMap((code) => [
    ...(code.kind === "declare" ? [] : declared(code)),
    ...(code.kind === "block" ? code.body.flatMap(own) : code.kind === "loop" ? own(code.init) : []),
  ]);
  return [...program.sources.body(fn).params, ...locals.filter(({ nameAt }) => nameAt.start < offset)].findLast(
    (local) => local.name === name,
  );
}

/** A statement as it is typed. The semicolon after a macro that expands to a block is not part of its span. */
export function rangeOf(program: Program, { at }: Code): Range {
  const text = program.sources.text(at.file) ?? "";
  const tail = /[;}]/.test(text.charAt(at.end - 1)) ? undefined : /^\s*;/.exec(text.slice(at.end, at.end + 80));
  return { file: at.file, start: at.start, end: at.end + (tail?.[0].length ?? 0) };
}

function isBraceless({ around }: Spot): boolean {
  return around.at(-1)?.kind !== "block";
}

/** Puts statements at a spot. They go above the comments and pragmas that belong to the next statement. */
export function insertAt(program: Program, spot: Spot, lines: readonly string[]): Edit[] {
  const at = rangeOf(program, spot.stmt);
  const text = program.sources.text(at.file) ?? "";
  const start = lineStart(text, at.start);
  if (isBraceless(spot)) return surround(text, at, { [spot.side]: lines }, true);
  if (text.charAt(at.start) === "#") return [besideDirectives(text, at, spot, lines)];
  if (spot.side === "after" || text.slice(start, at.start).trim() !== "")
    return surround(text, at, { [spot.side]: lines });
  const pragmas = /(^[ \t]*#[ \t]*pragma\b.*\r?\n)+$(?![^])/m.exec(text.slice(Math.max(0, start - 400), start));
  const above = aboveComments(text, start - (pragmas?.[0].length ?? 0));
  // A line of its own can go above the statement whatever follows on the statement's last line.
  const wholeLine = { ...at, end: at.start + text.slice(at.start).search(/[\r\n]|$/) };
  return surround(text, wholeLine, { before: lines }).map((edit) => ({ ...edit, start: above, end: above }));
}

/** The same for several spots, which may share a statement or lie within each other. Lines for one spot keep their order. */
export function insertAll(program: Program, lines: readonly (readonly [Spot, string])[]): Edit[] {
  const at = (stmt: Stmt, side: Spot["side"]): string[] => [
    ...new Set(lines.flatMap(([spot, line]) => (spot.stmt === stmt && spot.side === side ? [line] : []))),
  ];
  const spots = [...new Map(lines.map(([spot]) => [spot.stmt, spot])).values()];
  const edits = (spot: Spot): Edit[] => {
    const sides = { before: at(spot.stmt, "before"), after: at(spot.stmt, "after") };
    const range = rangeOf(program, spot.stmt);
    if (isBraceless(spot)) return surround(program.sources.text(range.file) ?? "", range, sides, true);
    return (["before", "after"] as const).flatMap((side) =>
      sides[side].length > 0 ? insertAt(program, { ...spot, side }, sides[side]) : [],
    );
  };
  // Statements that end together are closed from the inside.
  return spots.sort((a, b) => a.stmt.at.end - b.stmt.at.end || b.around.length - a.around.length).flatMap(edits);
}

/** An `#if` is not indented as the statements are, so those inside it give the indentation. */
function besideDirectives(text: string, at: Range, { side }: Spot, lines: readonly string[]): Edit {
  const indent = /^[ \t]*(?=[^\s#])/m.exec(text.slice(at.start, at.end))?.[0] ?? "";
  const offset = side === "before" ? lineStart(text, at.start) : nextLine(text, at.end - 1);
  const eol = lineEnd(text);
  return { file: at.file, start: offset, end: offset, text: lines.map((line) => indent + line + eol).join("") };
}

/** Whether taking the statement away would leave an `if` or a loop with nothing to do. */
export function isWholeBody(spot: Spot): boolean {
  const parent = spot.around.at(-1);
  return parent?.kind !== "block" || parent.body.length === 1;
}

export function removeAt(program: Program, spot: Spot): Edit {
  const at = rangeOf(program, spot.stmt);
  return isBraceless(spot) ? { ...at, text: "{}" } : remove(program.sources.text(at.file) ?? "", at);
}
