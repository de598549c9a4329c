/** Has tokens masked and parsed, and returns them as plain data. */
import type { Block, Expr, List, Local } from "../facts/code";
import { readParameters, withInit } from "./declarator";
import type { CppParser, Node } from "./parser";
import type { Run } from "./run";
import { Statements } from "./statements";
import { NO_NODE, Tree } from "./tree";

export class CodeReader {
  constructor(
    private readonly run: Run,
    private readonly parser: CppParser,
  ) {}

  block(open: number): Block {
    const tree = new Tree(this.run, this.parser, (mask) => mask.block(open));
    const [only, stray] = tree.root.children;
    return this.statements(tree).block(only?.type === "compound_statement" && !stray ? only : tree.root);
  }

  expression(start: number, end: number): Expr {
    const tree = new Tree(this.run, this.parser, (mask, out) => {
      out.insert("return", start);
      mask.expressions.confined(start, end, ["return", ";"]);
      out.insert(";", end);
    });
    return this.statements(tree).expressions.expression(innerNode(tree));
  }

  /** The items between a brace or parenthesis and its partner. */
  list(open: number): List {
    const tree = new Tree(this.run, this.parser, (mask, out) => {
      out.insert("return x", open);
      out.insert(";", mask.expressions.group(open));
    });
    return this.statements(tree).expressions.list(innerNode(tree).children[1] ?? NO_NODE);
  }

  parameters(open: number): Local[] {
    return readParameters(this.run, open).map(({ variable, fallback }) =>
      fallback ? withInit(variable, this.expression(...fallback)) : variable,
    );
  }

  private statements(tree: Tree): Statements {
    return new Statements(tree, (open) => this.parameters(open));
  }
}

/** What the tree's one statement returns. */
function innerNode({ root }: Tree): Node {
  return root.children[0]?.children[0] ?? NO_NODE;
}
