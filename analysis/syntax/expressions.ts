/** Turns the expressions of a syntax tree into plain data. */
import type { Block, Expr, List, Local, Name, Type } from "../facts/code";
import { NO_TYPE, readType, readTypes } from "./declarator";
import { SPELLED_OUT } from "./expression-mask";
import { ASSEMBLY, UNEVALUATED } from "./keywords";
import { numberValue, stringValue } from "./lexer";
import { type QualifiedName, readName } from "./names";
import type { Node } from "./parser";
import { wordSet } from "./token";
import { NO_NODE, type Tree } from "./tree";

const CONSTANTS = new Map(Object.entries({ true: 1, false: 0, NULL: 0, nullptr: 0 }));
const NAMED_CASTS = wordSet("static_cast reinterpret_cast const_cast dynamic_cast");

export class Expressions {
  constructor(
    private readonly tree: Tree,
    private readonly block: (node: Node) => Block,
    private readonly parameters: (open: number) => Local[],
  ) {}

  expression(node: Node): Expr {
    this.tree.descend();
    const expr = this.convert(node);
    this.tree.ascend();
    return expr;
  }

  /** `whole` is the node that also holds the type. */
  list(node: Node, type?: Type, whole: Node = node): List {
    const { tree } = this;
    const items = node.children.map((item) => {
      if (item.type !== "initializer_pair") return { value: this.expression(item) };
      const value = this.expression(item.children.at(-1) ?? NO_NODE);
      const field = tree.piece((item.children.at(-2)?.end ?? 0) - 1).name?.name;
      return field === undefined ? { value } : { field, value };
    });
    return { kind: "list", ...(type && { type }), items, at: tree.span(whole) };
  }

  private convert(node: Node): Expr {
    const { tree } = this;
    const { children } = node;
    const one = children[0] ?? NO_NODE;
    const two = children[1] ?? NO_NODE;
    if (node.type === "identifier" || node.type === "this" || node.type === "number_literal") return this.leaf(node);
    if (node.type === "call_expression") return this.call(node, one, two);
    if (node.type === "parenthesized_expression" && one.type !== "compound_statement") return this.expression(one);
    const at = tree.span(node);
    switch (node.type) {
      case "field_expression": {
        const name = tree.piece(two.start).name?.name ?? "";
        return { kind: "member", object: this.expression(one), name, arrow: this.operator(one.end) === "->", at };
      }
      case "subscript_expression": {
        const [object, parts] = [this.expression(one), this.all(two)];
        const index: Expr = parts.length === 1 && parts[0] ? parts[0] : { kind: "unknown", parts, at };
        return { kind: "index", object, index, at };
      }
      case "parenthesized_expression":
        return { kind: "statements", body: this.block(one), at };
      case "unary_expression":
      case "pointer_expression":
      case "update_expression":
      case "co_await_expression": {
        const op = this.operator(one.start > node.start ? node.start : one.end);
        return { kind: "unary", op, operand: this.expression(one), at };
      }
      case "parameter_pack_expansion":
        return { ...this.expression(one), repeats: true };
      case "fold_expression":
        return { kind: "unknown", parts: this.all(node).map((part) => ({ ...part, repeats: true })), at };
      case "binary_expression":
      case "comma_expression":
        if (two === NO_NODE) return this.expression(one);
        return {
          kind: "binary",
          op: this.operator(one.end),
          left: this.expression(one),
          right: this.expression(two),
          at,
        };
      case "assignment_expression":
        return {
          kind: "assign",
          op: this.operator(one.end),
          target: this.expression(one),
          value: this.expression(two),
          at,
        };
      case "conditional_expression": {
        const [test, second] = [this.expression(one), this.expression(two)];
        const third = children[2] && this.expression(children[2]);
        return { kind: "choice", test, then: third ? second : test, otherwise: third ?? second, at };
      }
      case "cast_expression":
        return { kind: "cast", type: this.type(one), operand: this.expression(two), at };
      case "compound_literal_expression":
        return this.list(two, this.type(one), node);
      case "initializer_list":
      case "argument_list":
        return this.list(node);
      case "new_expression":
        return this.creation(node);
      case "delete_expression":
        return { kind: "delete", operand: this.expression(one), at };
      case "sizeof_expression":
        return this.unevaluated(node);
      case "lambda_expression":
        return this.lambda(node, one, two);
      case "compound_statement":
        return { kind: "statements", body: this.block(node), at };
      default:
        return { kind: "unknown", parts: this.all(node), at };
    }
  }

  private all(node: Node): Expr[] {
    return node.children.map((child) => this.expression(child));
  }

  private operator(position: number): string {
    const { symbol, start } = this.tree.piece(position);
    const text = this.tree.run.text(start);
    return symbol === ">>" ? symbol : (SPELLED_OUT.get(text) ?? text);
  }

  private type(node: Node): Type {
    const { tree } = this;
    return tree.piece(node.start).type ?? readType(tree.run, tree.start(node), tree.end(node));
  }

  private name({ name, scope, args, scopeArgs, start, end }: QualifiedName): Name {
    const { run } = this.tree;
    const at = run.span(start, end);
    return { kind: "name", name, scope, args: readTypes(run, args), scopeArgs: readTypes(run, scopeArgs), at };
  }

  private leaf(node: Node): Expr {
    const { tree } = this;
    const { run } = tree;
    const { name, start } = tree.piece(node.start);
    const constant = name && CONSTANTS.get(name.name);
    if (name && constant === undefined) return this.name(name);
    const token = run.at(start);
    const at = tree.span(node);
    if (constant !== undefined) return { kind: "literal", value: constant, at };
    if (token.kind === "number" || token.kind === "char") return { kind: "literal", value: numberValue(token), at };
    if (token.kind !== "string" && token.kind !== "word") return token.test ?? { kind: "unknown", parts: [], at };
    if (node.type !== "number_literal" || UNEVALUATED.has(token.text)) return this.unevaluated(node);
    let value = "";
    for (let part = tree.start(node); part < tree.end(node); part = run.after(part))
      if (run.at(part).kind === "string") value += stringValue(run.text(part));
    return { kind: "literal", value, at };
  }

  private unevaluated(node: Node): Expr {
    const { tree } = this;
    const { run } = tree;
    const names: Name[] = [];
    for (let at = tree.start(node) + 1, end = tree.end(node); at < end; at++) {
      if (!run.isWord(at) || /^(?:\.|->)$/.test(run.text(at - 1))) continue;
      const name = readName(run, at, end, () => false);
      names.push(this.name(name));
      at = name.end - 1;
    }
    return { kind: "size", names, at: tree.span(node) };
  }

  private call(node: Node, target: Node, list: Node): Expr {
    const { tree } = this;
    const at = tree.span(node);
    const [kernel, configuration] = target.children;
    if (kernel && configuration?.type === "argument_list" && tree.text(configuration) === "<<")
      return {
        kind: "call",
        callee: this.expression(kernel),
        args: this.all(list),
        launch: this.all(configuration),
        at,
      };
    const args = this.all(list);
    const word = target.children.length === 0 ? tree.text(target) : undefined;
    if (word === "" || (word && ASSEMBLY.has(word))) return { kind: "unknown", parts: args, at };
    const type = word && NAMED_CASTS.has(word) ? tree.piece(target.start).name?.args : undefined;
    if (type && args[0]) return { kind: "cast", type: readType(tree.run, ...type), operand: args[0], at };
    return { kind: "call", callee: this.expression(target), args, launch: undefined, at };
  }

  private creation(node: Node): Expr {
    const { tree } = this;
    const placement = node.children[0]?.type === "argument_list" ? node.children[0] : undefined;
    const [type = NO_NODE, items = NO_NODE] = node.children.slice(placement ? 1 : 0);
    const [place, more] = placement ? this.all(placement) : [];
    const placed = !more && !(place?.kind === "name" && place.name === "nothrow");
    const value = this.list(items, this.type(type), { ...node, start: type.start });
    return { kind: "new", value, place: placed ? place : undefined, at: tree.span(node) };
  }

  private lambda(node: Node, captured: Node, body: Node): Expr {
    const { tree } = this;
    const { run } = tree;
    const captures = captured.children.flatMap((capture): Local[] => {
      const [name, value] = capture.children;
      if (capture.type !== "lambda_capture_initializer" || !name || !value) return [];
      const type = { ...NO_TYPE, name: "auto", reference: tree.text(capture) === "&" };
      const [at, nameAt] = [tree.span(capture), tree.span(name)];
      return [{ name: tree.text(name), type, specifiers: [], at, nameAt, init: this.expression(value) }];
    });
    const [start, end] = [tree.end(captured), tree.start(body)];
    let open = run.find("(", start, end);
    while (open < end && run.text(open - 1) === "__attribute__") open = run.find("(", run.after(open), end);
    const params = open < run.find("->", start, end) ? this.parameters(open) : [];
    const device = run.find("__device__", start, end) < end;
    const deviceOnly = device && run.find("__host__", start, end) === end;
    return { kind: "lambda", params, captures, device, deviceOnly, body: this.block(body), at: tree.span(node) };
  }
}
