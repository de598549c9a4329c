/** A masked text: symbols of tree-sitter's grammar, each with the tokens that it stands for. */
import type { Type } from "../facts/code";
import type { QualifiedName } from "./names";
import type { CppParser } from "./parser";
import { wordSet } from "./token";

export interface Piece {
  readonly symbol: string;
  /** Equal if the symbol was added. */
  readonly start: number;
  readonly end: number;
  /** The name or the type that it stands for, where masking has read that already. */
  readonly name?: QualifiedName;
  readonly type?: Type;
}

/** The symbols around a stretch that make a statement of it. */
export type Frame = readonly [before: string, after: string];
export const VALUE: Frame = ["this (", ") ;"];

const LEAVES = wordSet("x this 0");
const JOINED = wordSet("( [ { . ->");

export class Pieces {
  readonly all: Piece[] = [];

  /** With a `judge`, each stretch is tried alone, and one that is broken is replaced so that it spoils nothing else. */
  constructor(private readonly judge?: CppParser) {}

  get last(): string {
    return this.all.at(-1)?.symbol ?? "";
  }

  /** Returns `end`. */
  add(symbol: string, start: number, end: number, name?: QualifiedName, type?: Type): number {
    this.all.push({ symbol, start, end, name, type });
    return end;
  }

  /** Symbols that the user did not write, with spaces between them. */
  insert(symbols: string, at: number): void {
    for (const symbol of symbols.split(" ")) this.add(symbol, at, at);
  }

  /**
   * Ends the stretch that began when there were `from` pieces. If it is empty or broken, it becomes a call of an added
   * `this`, whose arguments are the operands that can still be read, and the answer is false.
   */
  confine(from: number, frame: Frame, start: number, end: number): boolean {
    if (from < this.all.length && (!this.judge || this.parses(this.all.slice(from), frame))) return true;
    const chains = operandChains(this.all.splice(from));
    this.insert("this (", start);
    for (const chain of chains) {
      const kept = this.parses(chain, VALUE) ? chain : chain.slice(0, Number(LEAVES.has(chain[0]?.symbol ?? "")));
      if (kept.length > 0 && this.all.length > from + 2) this.insert(",", start);
      for (const piece of kept) this.all.push(piece);
    }
    this.insert(")", end);
    return false;
  }

  private parses(pieces: readonly Piece[], [before, after]: Frame): boolean {
    return this.judge?.parse([before, ...pieces.map((piece) => piece.symbol), after]) !== undefined;
  }
}

/** Each operand, with the calls, subscripts and members that follow it. */
function operandChains(pieces: readonly Piece[]): Piece[][] {
  const chains: Piece[][] = [[]];
  let depth = 0;
  let previous = "";
  for (const piece of pieces) {
    const { symbol } = piece;
    const continues = depth > 0 || JOINED.has(symbol) || previous === "." || previous === "->";
    if (!continues) chains.push([]);
    if (continues || LEAVES.has(symbol)) chains.at(-1)?.push(piece);
    depth += Number(/^[([{]$/.test(symbol)) - Number(/^[)\]}]$/.test(symbol));
    previous = symbol;
  }
  return chains.filter((chain) => chain.length > 0);
}
