/**
 * Rewrites an expression as symbols that tree-sitter-cpp reads in only one way. Every operand becomes `x`, so keywords
 * used as names, template arguments, casts and launch brackets cannot mislead it, and each symbol keeps its tokens.
 */
import type { Expr, Type } from "../facts/code";
import { type Operand, type Operands, castType, isTemplateAt } from "./operands";
import { type Part, readName, startsName } from "./names";
import type { Run } from "./run";
import { wordSet } from "./token";

export interface Piece {
  readonly symbol: string;
  /** The tokens that it stands for. */
  readonly start: number;
  readonly end: number;
  /** What an `x` stands for, unless it names a member. */
  readonly operand?: Expr;
  /** The member's name, or the operator that the symbol stands in for. */
  readonly meaning?: string;
  readonly cast?: Type;
  /** The configuration before the parenthesis of a launch. */
  readonly launch?: readonly Part[];
}

const SPELLED_OUT = new Map(
  Object.entries({ and: "&&", or: "||", not: "!", xor: "^", bitand: "&", bitor: "|", compl: "~", not_eq: "!=" }),
);
/** Each stand-in binds as tightly as the operator, or nearly, and can be nothing else. */
const STAND_INS = new Map(Object.entries({ "<": "<=", ">": ">=", ".*": "/", "->*": "/" }));
const IGNORED = wordSet("... __extension__ co_yield throw typename __real__ __imag__");

/** With `isolated`, each argument and subscript is one operand, so that a broken one spoils nothing else. */
export function mask(run: Run, start: number, end: number, operands: Operands, isolated: boolean): Piece[] {
  const pieces: Piece[] = [];
  let afterOperand = false;
  let launch: readonly Part[] | undefined;
  const addOperand = (from: number, { expr, end: to }: Operand): number => {
    pieces.push({ symbol: "x", start: from, end: to, operand: expr });
    afterOperand = true;
    return to;
  };
  const add = (piece: Piece, isOperand: boolean): number => {
    pieces.push(piece);
    afterOperand = isOperand;
    return piece.end;
  };
  for (let at = start; at < end;) {
    const { text, kind } = run.at(at);
    const next = at + 1;
    const spelled = kind === "word" ? SPELLED_OUT.get(text) : undefined;
    if (IGNORED.has(text) && (text === "..." || (next < end && !afterOperand && run.text(next) !== "="))) {
      // The operator of a fold goes with its dots.
      const inFold: boolean = text === "..." && !afterOperand;
      if (inFold && at > start && next >= end) pieces.pop();
      at += inFold && next < end ? 2 : 1;
      afterOperand ||= inFold && next >= end;
    } else if (text === "co_await" && next < end && !afterOperand && startsOperand(run, next)) {
      at = add({ symbol: "!", start: at, end: next, meaning: text }, false);
    } else if (spelled && next < end && afterOperand !== /^[!~]$/.test(spelled)) {
      at = add({ symbol: spelled, start: at, end: next }, false);
    } else if (afterOperand && (text === "." || text === "->") && (startsName(run, next) || run.text(next) === "~")) {
      const name = readName(run, next, end, (open, close) => isTemplateAt(run, open, close, end));
      add({ symbol: text, start: at, end: next }, false);
      at = add({ symbol: "x", start: next, end: name.end, meaning: name.name }, true);
    } else if (afterOperand && (text === "(" || text === "[")) {
      at = add({ symbol: text, start: at, end: next, launch }, false);
      launch = undefined;
      if (!isolated) continue;
      const close = run.partner(at - 1);
      for (const [from, to] of run.split(at, close)) {
        if (from > at) add({ symbol: ",", start: from - 1, end: from }, false);
        addOperand(from, { expr: operands.expression(from, to), end: to });
      }
      at = close;
    } else if (afterOperand && text === "<<" && run.text(next) === "<" && launchEnd(run, next, end) < end) {
      const close = launchEnd(run, next, end);
      launch = run.split(next + 1, close);
      at = close + 3;
    } else if (kind !== "punct" || text === "(" || text === "[" || text === "{" || startsName(run, at)) {
      const cast = text === "(" ? castType(run, at, end) : undefined;
      const deletes = text === "delete" && operands.deletes(at, end);
      if (cast && run.text(run.after(at)) !== "{")
        at = add({ symbol: "!", start: at, end: run.after(at), cast }, false);
      else if (deletes)
        at = add({ symbol: "!", start: at, end: run.text(next) === "[" ? at + 3 : next, meaning: text }, false);
      else at = addOperand(at, operands.read(at, end));
    } else if (run.isShift(at)) at = add({ symbol: ">>", start: at, end: at + 2 }, false);
    else {
      const closes = text === ")" || text === "]" || (afterOperand && (text === "++" || text === "--"));
      at = add({ symbol: STAND_INS.get(text) ?? text, start: at, end: next, meaning: text }, closes);
    }
  }
  return pieces;
}

function startsOperand(run: Run, at: number): boolean {
  return startsName(run, at) || run.text(at) === "(" || run.text(at) === "*";
}

/** Where `>>>(` starts. */
function launchEnd(run: Run, from: number, end: number): number {
  let at = from;
  while (at < end && !(run.text(at + 3) === "(" && [0, 1, 2].every((n) => run.text(at + n) === ">")))
    at = run.after(at);
  return at;
}
