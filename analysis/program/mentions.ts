/** Where a body writes a name, and the declared types of the expressions around it. Nothing is evaluated. */
import { reshaped, type Call, type Expr, type Local, type Loop, type Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Body } from "../facts/sources";
import type { Span } from "../facts/span";
import { children, declared, type Code } from "../facts/walk";
import type { Names } from "./names";
import { contextOf, namedType, refOf, TEXT, typeOfField } from "./types";
import type { Context, Instance, TypeRef, Types } from "./types";

/** The locals in force at one place, innermost first. */
export interface Scope {
  readonly context: Context;
  readonly local?: Local;
  readonly outer?: Scope;
}

export interface Mention {
  readonly name: string;
  /** The call if there is one, or else the name. */
  readonly at: Span;
  readonly scope: Scope;
  readonly qualifiers: readonly string[];
  /** What stands before the `.` or `->`. */
  readonly member?: { readonly object: Expr; readonly arrow: boolean };
  readonly args?: readonly Expr[];
  /** It is a local or a parameter, or the type of a pointer or a reference, so it runs no code of that name. */
  readonly inert: boolean;
}

const MAKES_OWNER = /^(make_(unique|shared)|allocate_shared)$/;

/** Every place in a function that writes a wanted name: as a value, a member, a type or a template argument. */
export function mentionsOf(wanted: (name: string) => boolean, body: Body, context: Context): Mention[] {
  const found: Mention[] = [];
  const inType = (type: Type, at: Span, scope: Scope, args?: readonly Expr[]): void => {
    const inert = type.pointers > 0 || type.reference;
    if (wanted(type.name)) found.push({ name: type.name, at, scope, qualifiers: type.scope, args, inert });
    for (const arg of type.args) inType(arg, at, scope);
  };
  const declare = (outer: Scope, local: Local): Scope => {
    const args = local.init?.kind === "list" ? local.init.items.map(({ value }) => value) : undefined;
    inType(local.type, local.at, outer, args);
    if (wanted(local.name))
      found.push({ name: local.name, at: local.nameAt, scope: outer, qualifiers: [], inert: true });
    return local.specifiers.includes("extern") ? outer : { context: outer.context, local, outer };
  };
  /** Returns the scope of the code that follows. */
  const visit = (code: Code | undefined, outer: Scope, call?: Call): Scope => {
    if (!code) return outer;
    const { at } = call ?? code;
    if (code.kind === "name") {
      const { name, scope: qualifiers } = code;
      if (wanted(name)) {
        const inert = qualifiers.length === 0 && localNamed(outer, name) !== undefined;
        found.push({ name, at, scope: outer, qualifiers, args: call?.args, inert });
      }
      for (const arg of code.args) inType(arg, at, outer, MAKES_OWNER.test(code.name) ? call?.args : undefined);
    } else if (code.kind === "member" && wanted(code.name))
      found.push({ name: code.name, at, scope: outer, qualifiers: [], member: code, args: call?.args, inert: false });
    else if (code.kind === "list" && code.type)
      inType(
        code.type,
        at,
        outer,
        code.items.map(({ value }) => value),
      );
    else if (code.kind === "alias") {
      inType(code.type, at, outer);
      const bindings = new Map(outer.context.bindings).set(code.name, refOf(code.type, outer.context));
      return { context: { ...outer.context, bindings }, outer };
    }
    const inner = (code.kind === "loop" && code.each ? [elementOf(code.each)] : declared(code)).reduce(declare, outer);
    // An initialiser is read without its own variable: `auto sum = sum(values)` is no program.
    let scope = code.kind === "declare" ? outer : inner;
    for (const child of children(code))
      scope = visit(child, scope, code.kind === "call" && child === code.callee ? code : undefined);
    return code.kind === "declare" ? inner : code.kind === "block" && !code.scoped ? scope : outer;
  };
  const scope = body.params.reduce(declare, { context });
  for (const { name, value } of body.initialisers) {
    if (wanted(name)) {
      const inert = context.owner?.fields.some((field) => field.name === name) ?? false;
      found.push({ name, at: value.at, scope, qualifiers: [], inert });
    }
    visit(value, scope);
  }
  visit(body.block, scope);
  return found;
}

/** The variable of a range `for`, as if it were set to an element. */
function elementOf({ variable, range }: NonNullable<Loop["each"]>): Local {
  return { ...variable, init: { kind: "unary", op: "*", operand: range, at: range.at } };
}

function localNamed(innermost: Scope, name: string): Scope | undefined {
  let scope: Scope | undefined = innermost;
  while (scope && scope.local?.name !== name) scope = scope.outer;
  return scope;
}

/** The types that declarations give to expressions. Undefined where they give none. */
export class Typing {
  constructor(
    private readonly names: Names,
    private readonly types: Types,
  ) {}

  of(expr: Expr, scope: Scope): TypeRef | undefined {
    const { types } = this;
    const { context } = scope;
    switch (expr.kind) {
      case "name":
        return this.ofName(expr, scope);
      case "member": {
        const field = types.field(this.classesOf(this.receiver(expr, scope)), expr.name);
        return field && typeOfField(field);
      }
      case "index":
        return this.element(this.of(expr.object, scope));
      case "unary": {
        const operand = this.of(expr.operand, scope);
        return expr.op === "&" ? pointerTo(operand) : expr.op === "*" ? this.element(operand) : undefined;
      }
      case "literal":
        return typeof expr.value === "string" ? refOf(TEXT, context) : undefined;
      case "cast":
      case "list":
        return expr.type && refOf(expr.type, context);
      case "new":
        return pointerTo(this.of(expr.value, scope));
      case "call":
        return this.ofCall(expr, scope);
      default:
        return undefined;
    }
  }

  /** The type whose member `object.name` or `object->name` means. */
  receiver({ object, arrow }: NonNullable<Mention["member"]>, scope: Scope): TypeRef | undefined {
    const type = this.of(object, scope);
    if (!type || !arrow) return type;
    const { indirect, classes, args, name } = this.types.resolve(type);
    if (indirect) return type;
    const [through] = this.types.methods(classes, "operator->");
    if (through)
      return refOf(through.fact.returns, contextOf(through.fact, through.instance.fact, through.instance.bindings));
    // An arrow on anything else goes through a smart pointer or an iterator.
    return name.endsWith("iterator") ? undefined : args[0];
  }

  private classesOf(type: TypeRef | undefined): readonly Instance[] {
    return type ? this.types.resolve(type).classes : [];
  }

  private element(type: TypeRef | undefined): TypeRef | undefined {
    const element = type && this.types.element(type);
    return element === type ? undefined : element;
  }

  private ofName(expr: Extract<Expr, { kind: "name" }>, scope: Scope): TypeRef | undefined {
    const { context } = scope;
    if (expr.name === "this") return context.owner && pointerTo(refOf(namedType(context.owner.name), context));
    const { local, outer } = (expr.scope.length === 0 ? localNamed(scope, expr.name) : undefined) ?? {};
    if (local && outer)
      return local.type.name === "auto" ? local.init && this.of(local.init, outer) : refOf(local.type, outer.context);
    const field = this.types.field(this.types.enclosing(expr, context), expr.name);
    if (field) return typeOfField(field);
    const global = this.names.variable(expr.name, expr.scope, context);
    return global && refOf(global.type, contextOf(global));
  }

  private ofCall({ callee }: Call, scope: Scope): TypeRef | undefined {
    const { types, names } = this;
    const { context } = scope;
    if (callee.kind !== "name" && callee.kind !== "member") return undefined;
    const receiver = callee.kind === "member" ? this.receiver(callee, scope) : undefined;
    const classes = callee.kind === "name" ? types.enclosing(callee, context) : this.classesOf(receiver);
    const [method] = types.methods(classes, callee.name);
    if (method && method.fact.name !== method.instance.fact.name)
      return returned(method.fact, contextOf(method.fact, method.instance.fact, method.instance.bindings));
    if (callee.kind === "member") {
      if (!receiver || classes.length > 0) return undefined;
      const element = /^(get|at|front|back|value)$/.test(callee.name) ? this.element(receiver) : undefined;
      return callee.name === "get" ? pointerTo(element) : element;
    }
    if (MAKES_OWNER.test(callee.name)) return refOf(namedType("unique_ptr", ["std"], callee.args), context);
    const made = refOf(namedType(callee.name, callee.scope, callee.args), context);
    if (types.resolve(made).classes.length > 0) return made;
    const found = names.lookup("function", callee.name, callee.scope, context, ({ owner }) => !owner);
    const [fn] = found;
    return fn && found.every(({ returns }) => returns.name === fn.returns.name)
      ? returned(fn, contextOf(fn))
      : undefined;
  }
}

function returned({ returns }: FunctionFact, context: Context): TypeRef | undefined {
  return returns.name === "auto" || returns.name === "" ? undefined : refOf(returns, context);
}

function pointerTo(ref: TypeRef | undefined): TypeRef | undefined {
  return ref && refOf(reshaped(ref.type, ref.type.pointers + 1, false, false), ref.context);
}
