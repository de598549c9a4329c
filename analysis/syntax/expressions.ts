/** Masks an expression, has it parsed, and turns the tree into plain data with the spans that the user wrote. */
import type { Block, Expr } from "../facts/code";
import { LimitError, MAX_EXPRESSION_TOKENS, MAX_TREE_DEPTH, TOO_LONG_A_CHAIN } from "../limits";
import { type Piece, mask } from "./mask";
import { Operands } from "./operands";
import type { CppParser, Shape } from "./parser";
import type { Run } from "./run";

/** Keeps the data shallow enough for code that walks it recursively. */
export class DepthGauge {
  private depth = 0;
  /** The height of the tallest thing built so far at this level. */
  private height = 0;

  enter(): number {
    if (++this.depth > MAX_TREE_DEPTH) throw new LimitError(TOO_LONG_A_CHAIN);
    const outer = this.height;
    this.height = 0;
    return outer;
  }

  /** `outer` is what `enter` returned, and `levels` is how much was built on top of the parts. */
  leave(outer: number, levels: number): void {
    const height = this.height + levels;
    if (--this.depth + height > MAX_TREE_DEPTH) throw new LimitError(TOO_LONG_A_CHAIN);
    this.height = Math.max(outer, height);
  }
}

export class Expressions {
  readonly operands: Operands;
  private readonly isolated = new Map<string, Expr>();
  private broken = 0;

  constructor(
    private readonly run: Run,
    private readonly parser: CppParser,
    private readonly gauge: DepthGauge,
    readonly block: (open: number) => Block,
  ) {
    this.operands = new Operands(run, this);
  }

  expression(start: number, end: number): Expr {
    // Repairs read their parts again, which must not double the work at each level.
    const key = this.broken > 0 ? `${start} ${end}` : undefined;
    const known = key && this.isolated.get(key);
    if (known) return known;
    const outer = this.gauge.enter();
    let pieces = mask(this.run, start, end, this.operands, false);
    let expr = pieces.length === 1 ? pieces[0]?.operand : undefined;
    let shape = expr ? undefined : this.parse(pieces);
    if (!expr && !shape) {
      this.broken++;
      pieces = mask(this.run, start, end, this.operands, true);
      shape = this.parse(pieces);
      if (!shape) expr = this.salvage(pieces, start, end);
      this.broken--;
    }
    this.gauge.leave(outer, (shape?.height ?? 0) + 1);
    expr ??= this.convert(shape, pieces);
    if (key) this.isolated.set(key, expr);
    return expr;
  }

  private parse(pieces: readonly Piece[]): Shape | undefined {
    if (pieces.length > MAX_EXPRESSION_TOKENS)
      throw new LimitError(`an expression has more than ${MAX_EXPRESSION_TOKENS} tokens`);
    const symbols = pieces.map((piece) => piece.symbol);
    // The parser would take these for the end of the expression, or for the start of something that is not one.
    if (symbols.length === 0 || symbols.some((symbol) => /^[;{}#@`]|^::$/.test(symbol))) return undefined;
    const shape = this.parser.expression(symbols);
    return shape?.end === symbols.length ? shape : undefined;
  }

  /** Each operand of a broken expression, with the calls, subscripts and members that follow it. */
  private salvage(pieces: readonly Piece[], start: number, end: number): Expr {
    const parts: Expr[] = [];
    for (let first = 0; first < pieces.length; first++) {
      const operand = pieces[first]?.operand;
      if (!operand) continue;
      let stop = first + 1;
      for (let symbol; (symbol = pieces[stop]?.symbol); stop++) {
        if (symbol === "(" || symbol === "[")
          while (stop < pieces.length && !/^[)\]]$/.test(pieces[stop]?.symbol ?? "")) stop++;
        else if ((symbol === "." || symbol === "->") && pieces[stop + 1]?.symbol === "x") stop++;
        else break;
      }
      const chain = pieces.slice(first, stop);
      const shape = chain.length > 1 ? this.parse(chain) : undefined;
      if (shape) this.gauge.leave(this.gauge.enter(), shape.height);
      parts.push(shape ? this.convert(shape, chain) : operand);
      if (shape) first = stop - 1;
    }
    return { kind: "unknown", parts, at: this.run.span(start, end) };
  }

  private convert(shape: Shape | undefined, pieces: readonly Piece[]): Expr {
    const first = pieces[shape?.start ?? 0];
    if (first?.operand && shape?.type === "identifier") return first.operand;
    const at = this.run.span(first?.start ?? 0, pieces[(shape?.end ?? 1) - 1]?.end ?? 0);
    const [one, two, three] = shape?.children ?? [];
    if (!shape || !one) return { kind: "unknown", parts: [], at };
    const left = this.convert(one, pieces);
    const between = pieces[one.start > shape.start ? shape.start : one.end];
    const op = between?.meaning ?? between?.symbol ?? "";
    const all = (list: Shape | undefined): Expr[] => list?.children.map((child) => this.convert(child, pieces)) ?? [];
    switch (shape.type) {
      case "call_expression": {
        const launch = between?.launch?.map((part) => this.expression(...part));
        return { kind: "call", callee: left, args: all(two), launch, at };
      }
      case "field_expression":
        return { kind: "member", object: left, name: pieces[shape.end - 1]?.meaning ?? "", arrow: op === "->", at };
      case "subscript_expression": {
        const indices = all(two);
        const index: Expr = indices.length === 1 && indices[0] ? indices[0] : { kind: "unknown", parts: indices, at };
        return { kind: "index", object: left, index, at };
      }
      case "unary_expression":
      case "pointer_expression":
      case "update_expression":
        if (between?.cast) return { kind: "cast", type: between.cast, operand: left, at };
        return op === "delete" ? { kind: "delete", operand: left, at } : { kind: "unary", op, operand: left, at };
      case "binary_expression":
      case "comma_expression":
        return { kind: "binary", op, left, right: this.convert(two, pieces), at };
      case "assignment_expression":
        return { kind: "assign", op, target: left, value: this.convert(two, pieces), at };
      case "conditional_expression": {
        const then = three ? this.convert(two, pieces) : left;
        return { kind: "choice", test: left, then, otherwise: this.convert(three ?? two, pieces), at };
      }
      default:
        return {
          kind: "unknown",
          parts: [left, ...shape.children.slice(1).map((child) => this.convert(child, pieces))],
          at,
        };
    }
  }
}
