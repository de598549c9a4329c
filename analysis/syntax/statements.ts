/** Turns the statements of a syntax tree into plain data. */
import type { Block, Expr, Local, Loop, Stmt } from "../facts/code";
import type { Span } from "../facts/span";
import { readType } from "./declarator";
import { Expressions } from "./expressions";
import { Locals } from "./locals";
import type { Node } from "./parser";
import { ompParts } from "./pragmas";
import { NO_NODE, type Tree } from "./tree";

export class Statements {
  readonly expressions: Expressions;
  private readonly locals: Locals;

  constructor(
    private readonly tree: Tree,
    parameters: (open: number) => Local[],
  ) {
    this.expressions = new Expressions(tree, (node) => this.block(node), parameters);
    this.locals = new Locals(tree, this.expressions);
  }

  /** The braces around an `#if` arm are the mask's, and open no scope. */
  block(node: Node): Block {
    const { tree } = this;
    const scoped = tree.text(node) === "{";
    const at = scoped ? tree.span(node) : tree.run.span(tree.start(node), tree.piece(node.end - 1).start);
    return group(this.sequence(node.children), at, scoped);
  }

  private sequence(nodes: readonly Node[]): Stmt[] {
    return nodes
      .map((node) => this.statement(node))
      .filter((statement) => statement.kind !== "block" || statement.scoped || statement.body.length > 0);
  }

  private statement(node: Node): Stmt {
    this.tree.descend();
    const statement = this.convert(node);
    this.tree.ascend();
    return statement;
  }

  private convert(node: Node): Stmt {
    const { tree, expressions } = this;
    const [one, two = NO_NODE] = node.children;
    const at = tree.span(node);
    switch (node.type) {
      case "expression_statement":
        return one ? { kind: "expr", expr: expressions.expression(one), at } : group([], at);
      case "declaration":
        return this.locals.declaration(node);
      case "alias_declaration": {
        const [start, end] = [tree.start(two), tree.end(two)];
        return { kind: "alias", name: tree.run.text(start + 1), type: readType(tree.run, start + 3, end), at };
      }
      case "compound_statement":
        return this.block(node);
      case "if_statement":
      case "while_statement":
      case "switch_statement":
        return this.conditional(node, one ?? NO_NODE, two);
      case "do_statement":
        return {
          kind: "loop",
          body: this.statement(one ?? NO_NODE),
          test: expressions.expression(two),
          testFirst: false,
          at,
        };
      case "for_statement":
        return this.for(node);
      case "for_range_loop":
        return this.each(node);
      case "return_statement":
        return one ? { kind: "return", value: expressions.expression(one), at } : { kind: "return", at };
      case "throw_statement":
        return one
          ? group(
              [
                { kind: "expr", expr: expressions.expression(one), at },
                { kind: "throw", at },
              ],
              at,
            )
          : { kind: "throw", at };
      case "break_statement":
        return { kind: "break", at };
      case "continue_statement":
        return { kind: "continue", at };
      case "goto_statement":
        return { kind: "goto", label: tree.run.text(tree.start(node) + 1), at };
      case "labeled_statement":
        return { kind: "label", label: tree.text(node), at };
      case "try_statement": {
        const handlers = node.children.slice(1).map((clause) => this.statement(clause.children.at(-1) ?? NO_NODE));
        return { kind: "try", body: this.statement(one ?? NO_NODE), handlers, at };
      }
      case "case_statement":
        // Inside a nested block.
        return group(this.sequence(this.caseParts(node).body), at);
      default:
        // A class with no variable, or what tree-sitter found in an error.
        if (node.type.endsWith("_expression")) return { kind: "expr", expr: expressions.expression(node), at };
        return group(this.sequence(node.children), at);
    }
  }

  /** What the condition declares or does first is hoisted into a block around the statement. */
  private conditional(node: Node, clause: Node, governed: Node): Stmt {
    const { tree } = this;
    const token = tree.run.at(tree.start(node));
    const at = tree.span(node);
    if (token.kind === "omp") return { kind: "omp", ...ompParts(token.text), body: this.statement(governed), at };
    const before: Stmt[] = [];
    const test = this.condition(clause, before);
    let statement: Stmt;
    if (node.type === "if_statement") {
      const then = this.statement(governed);
      const otherwise = node.children[2]?.children[0];
      statement = { kind: "if", test, then, ...(otherwise && { otherwise: this.statement(otherwise) }), at };
    } else if (token.text === "switch")
      statement = { kind: "switch", value: test, cases: this.cases(governed, before), at };
    else statement = { kind: "loop", test, testFirst: true, body: this.statement(governed), at };
    return before.length > 0 ? group([...before, statement], at, true) : statement;
  }

  private condition({ children }: Node, before: Stmt[]): Expr {
    const [first, tested = first ?? NO_NODE] = children;
    if (first?.type === "init_statement") before.push(...this.sequence(first.children));
    if (tested.type !== "declaration") return this.expressions.expression(tested);
    const [type = NO_NODE, ...parts] = tested.children;
    const initialised = { type: "init_declarator", start: type.end, end: tested.end, children: parts };
    const variables = this.locals.variables({ ...tested, children: [type, initialised] });
    const at = this.tree.span(tested);
    before.push({ kind: "declare", variables, at });
    const [variable] = variables;
    if (!variable) return { kind: "unknown", parts: [], at };
    return { kind: "name", name: variable.name, scope: [], args: [], scopeArgs: [], at: variable.nameAt };
  }

  private cases(governed: Node, before: Stmt[]): { label?: Expr; body: Block }[] {
    const { tree } = this;
    if (governed.type !== "compound_statement")
      return [{ body: group([this.statement(governed)], tree.span(governed)) }];
    const cases: ReturnType<Statements["caseParts"]>[] = [];
    for (const child of governed.children) {
      if (child.type === "case_statement") cases.push(this.caseParts(child));
      else if (cases.length > 0) cases.at(-1)?.body.push(child);
      else if (child.type === "declaration") before.push(this.statement(child));
    }
    return cases.map(({ label, body, from }) => ({
      ...(label && { label: this.expressions.expression(label) }),
      body: group(this.sequence(body), tree.run.span(from, body.length > 0 ? tree.end(body.at(-1) ?? NO_NODE) : from)),
    }));
  }

  /** `from` is the token after the colon. */
  private caseParts(node: Node): { label: Node | undefined; body: Node[]; from: number } {
    const label = this.tree.text(node) === "case" ? node.children[0] : undefined;
    return { label, body: node.children.slice(label ? 1 : 0), from: this.tree.piece(label?.end ?? node.start + 1).end };
  }

  private for(node: Node): Loop {
    const { tree, expressions } = this;
    let init: Stmt | undefined;
    let test: Expr | undefined;
    let step: Expr | undefined;
    for (const part of node.children.slice(0, -1)) {
      if (part.type === "declaration") init = this.statement(part);
      else if (part.start === node.start + 2)
        init = { kind: "expr", expr: expressions.expression(part), at: tree.span({ ...part, end: part.end + 1 }) };
      else if (tree.piece(part.end).symbol === ";") test = expressions.expression(part);
      else step = expressions.expression(part);
    }
    const body = this.statement(node.children.at(-1) ?? NO_NODE);
    return { kind: "loop", init, test, step, testFirst: true, body, at: tree.span(node) };
  }

  private each(node: Node): Loop {
    const [type = NO_NODE, declarator = NO_NODE, range = NO_NODE, governed = NO_NODE] = node.children.slice(-4);
    const [init] = this.sequence(node.children.at(-5)?.children ?? []);
    const declaration = { type: "declaration", start: type.start, end: declarator.end, children: [type, declarator] };
    const variable = this.locals.variables(declaration).at(-1);
    const each = variable && { variable, range: this.expressions.expression(range) };
    return { kind: "loop", init, each, testFirst: true, body: this.statement(governed), at: this.tree.span(node) };
  }
}

function group(body: readonly Stmt[], at: Span, scoped: boolean = false): Block {
  return { kind: "block", body, scoped, at };
}
