/** Turns the declarations of a syntax tree into variables. Their types are spelled as the outline spells them. */
import type { Local, Stmt } from "../facts/code";
import { type Declarator, NO_TYPE, readDeclarator, variableOf, withInit } from "./declarator";
import type { Expressions } from "./expressions";
import { readClassHead } from "./heads";
import { BUILTIN_TYPES } from "./keywords";
import type { Node } from "./parser";
import { NO_NODE, type Tree } from "./tree";

export class Locals {
  constructor(
    private readonly tree: Tree,
    private readonly expressions: Expressions,
  ) {}

  declaration(node: Node): Stmt {
    const at = this.tree.span(node);
    const variables = this.variables(node);
    if (!variables.some((each) => each.specifiers.includes("typedef"))) return { kind: "declare", variables, at };
    const body = variables.map(({ name, type }): Stmt => ({ kind: "alias", name, type, at }));
    return body.length === 1 && body[0] ? body[0] : { kind: "block", body, scoped: false, at };
  }

  /** The node's children are a type and its declarators. */
  variables(node: Node): Local[] {
    const { tree } = this;
    const [type = NO_NODE, ...declarators] = node.children;
    let previous = this.localClass(type);
    return declarators.flatMap((child) => {
      const [target = child, value] = child.type === "init_declarator" ? child.children : [];
      const declarator = readDeclarator(tree.run, tree.start(previous ? child : type), tree.end(child), previous);
      previous = declarator;
      const variable = variableOf(tree.run, declarator, [tree.start(node), tree.end(node)]);
      const bindings = target.type === "reference_declarator" ? target.children[0] : target;
      if (bindings?.type === "structured_binding_declarator") return this.bindings(variable, bindings, value);
      if (!declarator.name || this.isPrototype(declarator)) return [];
      // `T x()` makes a variable too, and in `T x ALIGNED(16)` the parentheses are the macro's.
      const init = target.type === "function_declarator" ? target.children[1] : value;
      if (!init || (tree.text(init) === "(" && init.type.endsWith("_list") && declarator.parens < 0)) return [variable];
      const isList = init.type === "parameter_list";
      return [withInit(variable, isList ? this.expressions.list(init) : this.expressions.expression(init))];
    });
  }

  /** Only where a parameter or the result could not be a value. */
  private isPrototype({ parens, type, specifiers }: Declarator): boolean {
    const { run } = this.tree;
    if (parens < 0) return false;
    if (specifiers.includes("extern") || (type.name === "void" && type.pointers === 0)) return true;
    return BUILTIN_TYPES.has(run.text(parens + 1)) && !/^[({]$/.test(run.text(parens + 2));
  }

  /** `auto [a, b] = pair`. The first name carries the initialiser, so that it is evaluated once. */
  private bindings(whole: Local, names: Node, initialiser: Node | undefined): Local[] {
    const value = initialiser && this.expressions.expression(initialiser);
    return names.children.map((name, position) => ({
      ...whole,
      name: this.tree.text(name),
      type: { ...whole.type, array: false },
      nameAt: this.tree.span(name),
      ...(value && { init: { kind: "unknown", parts: position === 0 ? [value] : [], at: value.at } }),
    }));
  }

  /** What the declarators after `struct {…}` start from. */
  private localClass(type: Node): Declarator | undefined {
    const { run } = this.tree;
    const [start, last] = [this.tree.start(type), this.tree.end(type) - 1];
    const head = run.text(last) === "}" ? readClassHead(run, start, run.partner(last)) : undefined;
    if (!head) return undefined;
    const base = { ...NO_TYPE, name: head.name?.name ?? "(unnamed)", at: run.span(head.key, run.partner(last)) };
    return { ...readDeclarator(run, start, head.key), base };
  }
}
