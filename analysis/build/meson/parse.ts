/** Meson's syntax. */
import type { Range } from "../../facts/span";
import type { Budget } from "../reading";

export interface Item {
  readonly key?: Node;
  readonly value: Node;
}

export type Node =
  | { readonly kind: "text" | "name"; readonly text: string }
  | { readonly kind: "list" | "dictionary"; readonly items: readonly Item[] }
  | { readonly kind: "call"; readonly name: string; readonly object?: Node; readonly items: Item[]; readonly at: Range }
  | { readonly kind: "operator"; readonly operator: string; readonly left: Node; readonly right: Node };

export type Statement =
  | { readonly kind: "assign"; readonly name?: string; readonly value: Node }
  | { readonly kind: "foreach"; readonly names: readonly string[]; readonly over: Node; readonly body: Statement[] }
  | { readonly kind: "if"; readonly arms: readonly { readonly test?: Node; readonly body: Statement[] }[] };

const NOTHING: Node = { kind: "name", text: "" };
/** Loosest first. */
const OPERATORS = [["?"], ["or"], ["and"], ["==", "!=", "in", "<", ">", "<=", ">="], ["+", "-", "/", "*", "%"]];

export class MesonParser {
  private readonly tokens: { readonly text: string; readonly start: number }[] = [];
  private at = 0;

  constructor(
    text: string,
    private readonly file: string,
    private readonly budget: Budget,
  ) {
    let depth = 0;
    for (const { 0: token, index } of text.matchAll(/#.*|f?'''[^]*?(?:'''|$)|f?'[^'\n]*'?|\w+|[=!+<>]=|\S|\n/g)) {
      if ("([{".includes(token)) depth++;
      else if (")]}".includes(token)) depth = Math.max(0, depth - 1);
      if (!token.startsWith("#") && (token !== "\n" || depth === 0)) this.tokens.push({ text: token, start: index });
    }
  }

  statements(): Statement[] {
    const body: Statement[] = [];
    while (this.at < this.tokens.length && !/^(elif|else|endif|endforeach)$/.test(this.peek())) {
      if (!this.take("\n")) body.push(this.budget.nested(() => this.statement()));
    }
    return body;
  }

  private peek(ahead: number = 0): string {
    return this.tokens[this.at + ahead]?.text ?? "";
  }

  private next(): string {
    return this.tokens[this.at++]?.text ?? "";
  }

  private take(text: string): boolean {
    if (this.peek() !== text) return false;
    this.at++;
    return true;
  }

  private statement(): Statement {
    if (this.take("if")) {
      const arms: { test?: Node; body: Statement[] }[] = [];
      do arms.push({ test: this.expression(), body: this.statements() });
      while (this.take("elif"));
      if (this.take("else")) arms.push({ body: this.statements() });
      this.take("endif");
      return { kind: "if", arms };
    }
    if (this.take("foreach")) {
      const names = [this.next()];
      if (this.take(",")) names.push(this.next());
      this.take(":");
      const loop = { kind: "foreach", names, over: this.expression(), body: this.statements() } as const;
      this.take("endforeach");
      return loop;
    }
    if (this.peek(1) !== "=" && this.peek(1) !== "+=") return { kind: "assign", value: this.expression() };
    const name = this.next();
    const adds = this.next() === "+=";
    const right = this.expression();
    const left: Node = { kind: "name", text: name };
    return { kind: "assign", name, value: adds ? { kind: "operator", operator: "+", left, right } : right };
  }

  private expression(level: number = 0): Node {
    const operators = OPERATORS[level];
    if (!operators) return this.budget.nested(() => this.postfix());
    let left = this.expression(level + 1);
    while (operators.includes(this.peek())) {
      const operator = this.next();
      let right = this.expression(level + 1);
      if (operator === "?" && this.take(":")) {
        right = { kind: "list", items: [{ value: right }, { value: this.budget.nested(() => this.expression()) }] };
      }
      left = { kind: "operator", operator, left, right };
    }
    return left;
  }

  private postfix(): Node {
    let node = this.primary();
    for (;;) {
      if (this.take(".")) node = this.call(node);
      else if (this.take("[")) {
        node = { kind: "operator", operator: "[", left: node, right: this.items("]")[0]?.value ?? NOTHING };
      } else return node;
    }
  }

  private primary(): Node {
    if (this.take("not")) return { kind: "operator", operator: "not", left: this.expression(3), right: NOTHING };
    if (this.take("(")) return this.items(")")[0]?.value ?? NOTHING;
    if (this.take("[")) return { kind: "list", items: this.items("]") };
    if (this.take("{")) return { kind: "dictionary", items: this.items("}") };
    if (this.peek(1) === "(" && /^\w/.test(this.peek())) return this.call();
    const token = this.next();
    if (/^(f?'|\d)/.test(token)) return { kind: "text", text: token.replace(/^f?'{1,3}|'{1,3}$/g, "") };
    return { kind: "name", text: token };
  }

  private call(object?: Node): Node {
    const start = this.tokens[this.at]?.start ?? 0;
    const name = this.next();
    const at = { file: this.file, start, end: start + name.length };
    return { kind: "call", name, object, items: this.take("(") ? this.items(")") : [], at };
  }

  private items(closer: string): Item[] {
    const items: Item[] = [];
    while (this.at < this.tokens.length && !this.take(closer)) {
      const first = this.expression();
      items.push(this.take(":") ? { key: first, value: this.expression() } : { value: first });
      this.take(",");
    }
    return items;
  }
}
