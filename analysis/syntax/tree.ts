/** The syntax tree of some masked tokens, and the way from its nodes back to the tokens. */
import type { Span } from "../facts/span";
import { LimitError, MAX_TREE_DEPTH, TOO_LONG_A_CHAIN } from "../limits";
import { Mask } from "./mask";
import type { CppParser, Node } from "./parser";
import { type Piece, Pieces } from "./pieces";
import type { Run } from "./run";

const NO_PIECE: Piece = { symbol: "", start: 0, end: 0 };
/** Stands for a child that an error left out. */
export const NO_NODE: Node = { type: "ERROR", start: 0, end: 0, children: [] };

export class Tree {
  readonly root: Node;
  private readonly pieces: readonly Piece[];
  private depth = 0;

  /**
   * If the text has an error, it is masked again with each statement and argument tried alone. Only an error in the
   * nesting of statements, such as a `do` with no `while`, is then left to tree-sitter's own recovery, which can lose much.
   */
  constructor(
    readonly run: Run,
    parser: CppParser,
    write: (mask: Mask, out: Pieces) => void,
  ) {
    const masked = (out: Pieces): readonly Piece[] => {
      write(new Mask(run, out), out);
      return out.all;
    };
    const symbols = (): string[] => this.pieces.map((piece) => piece.symbol);
    this.pieces = masked(new Pieces());
    const root = parser.parse(symbols());
    if (!root) this.pieces = masked(new Pieces(parser));
    this.root = root ?? parser.recover(symbols());
  }

  piece(position: number): Piece {
    return this.pieces[position] ?? NO_PIECE;
  }

  /** A node's first token, and the one after its last. */
  start(node: Node): number {
    return this.piece(node.start).start;
  }

  end(node: Node): number {
    return this.piece(node.end - 1).end;
  }

  /** The text of a node's first token; "" if the mask added its first symbol. */
  text(node: Node): string {
    const { start, end } = this.piece(node.start);
    return start < end ? this.run.text(start) : "";
  }

  span(node: Node): Span {
    return this.run.span(this.start(node), this.end(node));
  }

  /** Keeps the facts shallow enough for code that walks them recursively. */
  descend(): void {
    if (++this.depth > MAX_TREE_DEPTH) throw new LimitError(TOO_LONG_A_CHAIN);
  }

  ascend(): void {
    this.depth--;
  }
}
