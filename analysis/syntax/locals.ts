/** Declarations inside a function. Whatever can be read as a variable is one: `T x(a)` never declares a function. */
import type { Expr, Local, Stmt } from "../facts/code";
import { withInit, type Declarator, NO_TYPE, readDeclarator, readType, variableOf } from "./declarator";
import type { Expressions } from "./expressions";
import { readClassHead } from "./heads";
import { BUILTIN_TYPES } from "./keywords";
import { type Part, startsName } from "./names";
import type { Run } from "./run";
import { wordSet } from "./token";

const NOT_TYPES = wordSet("new delete throw sizeof co_await co_yield not this");
const AFTER_FIRST_WORD = wordSet(":: < * & && ( [ {");

export class Locals {
  constructor(
    private readonly run: Run,
    private readonly expressions: Expressions,
  ) {}

  /** `whole` includes the semicolon. Undefined if the tokens are not a declaration. */
  declaration(start: number, end: number, whole: Part): Stmt | undefined {
    const { run } = this;
    const first = run.text(start);
    const at = (): Stmt["at"] => run.span(...whole);
    if (!startsName(run, start) || NOT_TYPES.has(first)) return undefined;
    if (!run.isWord(start + 1) && !AFTER_FIRST_WORD.has(run.text(start + 1))) return undefined;
    if ((first === "using" || first === "namespace") && startsName(run, start + 1)) {
      const isAlias = first === "using" && run.text(start + 2) === "=";
      return isAlias
        ? { kind: "alias", name: run.text(start + 1), type: readType(run, start + 3, end), at: at() }
        : this.nothing(whole);
    }
    const [previous, from] = this.localClass(start, end) ?? [undefined, start];
    const declared = this.declarators(from, end, whole, previous);
    if (!declared) return previous && this.nothing(whole);
    if (!declared.some((each) => each.specifiers.includes("typedef")))
      return { kind: "declare", variables: declared, at: at() };
    const body = declared.map(({ name, type }): Stmt => ({ kind: "alias", name, type, at: at() }));
    return body.length === 1 ? body[0] : { kind: "block", body, scoped: false, at: at() };
  }

  declarators(start: number, end: number, whole: Part, before?: Declarator): Local[] | undefined {
    const { run } = this;
    const locals: Local[] = [];
    let previous = before;
    for (let at = start; at < end;) {
      const declarator = readDeclarator(run, at, end, previous);
      const bindings = previous ? undefined : this.bindings(declarator, at, end, whole);
      if (bindings) return bindings;
      if (!this.declares(declarator, end)) break;
      const next = run.split(declarator.end, end)[0]?.[1] ?? end;
      const variable = variableOf(run, declarator, whole);
      if (!this.isPrototype(declarator)) {
        const init = this.initialiser(declarator.parens >= 0 ? declarator.parens : declarator.end, next);
        locals.push(init ? withInit(variable, init) : variable);
      }
      previous = declarator;
      at = next + 1;
    }
    return previous === before ? undefined : locals;
  }

  private nothing(whole: Part): Stmt {
    return { kind: "block", body: [], scoped: false, at: this.run.span(...whole) };
  }

  private declares({ name, type, end: stopped }: Declarator, end: number): boolean {
    if (!name || name.scope.length > 0 || name.args || type === NO_TYPE) return false;
    const next = stopped < end ? this.run.text(stopped) : "";
    // `std::forward<F>(job)()`
    if (this.run.text(name.start - 1) === "(") return false;
    // `done && report(x)`
    if (this.run.text(name.start - 1) === "&&" && type.name !== "auto") return next === "=";
    return next === "" || next === "=" || next === "," || next === "{";
  }

  /** Only where a parameter or the result could not be a value. */
  private isPrototype({ parens, type, specifiers }: Declarator): boolean {
    const { run } = this;
    if (parens < 0) return false;
    if (specifiers.includes("extern") || (type.name === "void" && type.pointers === 0)) return true;
    return BUILTIN_TYPES.has(run.text(parens + 1)) && !/^[({]$/.test(run.text(parens + 2));
  }

  private initialiser(at: number, end: number): Expr | undefined {
    const text = at < end ? this.run.text(at) : "";
    if (text === "=") return this.expressions.expression(at + 1, end);
    return text === "(" || text === "{" ? this.expressions.operands.list(at) : undefined;
  }

  /** `auto [a, b] = pair`. The first name carries the initialiser, so that it is evaluated once. */
  private bindings(declarator: Declarator, start: number, end: number, whole: Part): Local[] | undefined {
    const { run } = this;
    if (declarator.name || declarator.type.name !== "auto" || !declarator.type.array) return undefined;
    const open = run.find("[", start, end);
    const value = this.initialiser(declarator.end, end);
    const type = { ...declarator.type, array: false };
    return run.split(open + 1, run.partner(open)).map(([name], position) => ({
      ...variableOf(run, declarator, whole),
      name: run.text(name),
      type,
      nameAt: run.span(name, name + 1),
      ...(value && { init: { kind: "unknown", parts: position === 0 ? [value] : [], at: value.at } }),
    }));
  }

  /** The type that `struct {…}` defines, and where its declarators start. */
  private localClass(start: number, end: number): [Declarator, number] | undefined {
    const { run } = this;
    const open = run.find("{", start, end);
    const head = open < end ? readClassHead(run, start, open) : undefined;
    if (!head) return undefined;
    const front = readDeclarator(run, start, head.key);
    const base = { ...NO_TYPE, name: head.name?.name ?? "(unnamed)", at: run.span(head.key, open) };
    return [{ ...front, base }, run.after(open)];
  }
}
