/** Variables with static storage, and which of them an expression stands for. */
import { ARITHMETIC_TYPE, METHODS } from "../../analysis/apis/host";
import type { Call, Expr, Local, Name, Type, Variable } from "../../analysis/facts/code";
import type { Declared, FunctionFact, VariableFact } from "../../analysis/facts/outline";
import { contains, type Range, type Span } from "../../analysis/facts/span";
import { isUnit } from "../../analysis/file-kinds";
import { hasBody } from "../../analysis/program/calls";
import type { Program } from "../../analysis/program/program";
import { contextOf, type Context, type Instance, typeOfField, type TypeRef } from "../../analysis/program/types";
import { spelling } from "../fixing/style";
import { isLambda } from "./lambdas";
import { listSteps, partsOf, type Steps } from "./steps";

/** Two are the same when their `variable` is. */
export interface Static {
  readonly variable: Variable;
  /** The function that declares a local one, or else the variable itself. */
  readonly home: FunctionFact | VariableFact;
}

/** A static, with the names that led to it: accessors first, its own last. */
export interface Reached extends Static {
  readonly via: readonly Name[];
}

export function isFunction(fact: Declared): fact is FunctionFact {
  return "params" in fact;
}

/** Where a name is typed; for one that a macro pastes together, with all its pieces. */
export function typedName({ sources }: Program, span: Span): Range {
  const at = spelling(span);
  const text = sources.text(at.file) ?? "";
  if (!span.macro) return at;
  const before = /(\w+ *## *)+$/.exec(text.slice(Math.max(0, at.start - 100), at.start))?.[0] ?? "";
  const after = /^( *## *\w+)+/.exec(text.slice(at.end, at.end + 100))?.[0] ?? "";
  return { file: at.file, start: at.start - before.length, end: at.end + after.length };
}

/** The macro that a declaration comes out of, also where its semicolon follows the invocation. */
export function declaringMacro({ at, nameAt, type }: Variable): Span["macro"] {
  return at.macro ?? (type.at && contains(type.at, nameAt) ? type.at.macro : undefined);
}

/** `DEFINE_LOCK(name);` at namespace scope only spells a declaration: each use is a variable of its own. */
export function isDeclaredByName({ sources }: Program, { home, variable: { at, nameAt } }: Static): boolean {
  if (isFunction(home) || home.owner || !at.macro || nameAt.macro) return false;
  const { name, file } = at.macro;
  return sources.directives(file).macros.every((macro) => macro.name !== name || !/\)\s*\{/.test(macro.body));
}

/** A unit may reach the header of its own name only through one that the build generates. */
export function isUnseenHeader({ sources }: Program, header: string, unit: string): boolean {
  const stem = (path: string): string => path.slice(0, path.lastIndexOf("."));
  return stem(header) === stem(unit) && isUnit(unit) && !isUnit(header) && !sources.visibleFrom(unit).has(header);
}

const DEEPEST_ACCESSOR = 4;
const INCLUDERS_ASKED = 2;
/** In tokens. */
const LONGEST_ACCESSOR = 330;
const ALLOCATION = /^(make_shared|make_unique|malloc|calloc)$/;

/** Get it with `program.shared(Statics)`. */
export class Statics {
  readonly steps: (fn: FunctionFact) => Steps;
  private readonly context: (fn: FunctionFact) => Context;

  constructor(private readonly program: Program) {
    const { memory, sources, types } = program;
    this.steps = memory.remember((fn: FunctionFact) => {
      if (!isLambda(fn)) return listSteps(sources.body(fn));
      sources.text(fn.file);
      return listSteps({ params: fn.lambda.params, initialisers: [], block: fn.lambda.body });
    });
    this.context = memory.remember((fn: FunctionFact) => {
      sources.text(fn.file);
      return contextOf(fn, types.ownerOf(fn));
    });
  }

  initialiser({ variable, home }: Static): Expr | undefined {
    return isFunction(home) ? (variable as Local).init : this.program.sources.initialiser(home);
  }

  /** It only refers to an object that lives elsewhere. */
  isAlias(item: Static): boolean {
    const parts = partsOf(this.initialiser(item));
    if (parts.some((part) => part.kind === "new" || (part.kind === "name" && ALLOCATION.test(part.name)))) return false;
    const { type } = item.variable;
    const refers = type.pointers > 0 || /^(shared_ptr|reference_wrapper)$/.test(type.name);
    if (type.name === "auto" && parts[0]?.kind === "unary") return true;
    return type.reference || (refers && parts.some((part) => part.kind === "name"));
  }

  /** The statics that a name means. */
  named(name: Name, fn: FunctionFact): Static[] {
    const locals = this.steps(fn).locals.get(name);
    if (locals && !locals.some((local) => local.specifiers.includes("extern"))) {
      return locals.filter((local) => local.specifiers.includes("static")).map((variable) => ({ variable, home: fn }));
    }
    const { types, names, sources } = this.program;
    const context = this.context(fn);
    const field = types.field(types.enclosing(name, context, 0, name.scopeArgs), name.name)?.fact;
    if (field) return field.specifiers.includes("static") ? [{ variable: field, home: field }] : [];
    const visible = (place: Context): boolean =>
      names
        .lookup("variable", name.name, name.scope, place, (fact) => !fact.owner)
        .some(({ file }) => sources.visibleFrom(place.file).has(file));
    const place = locals ? context : this.viewpoints(fn).find(visible);
    const fact = place && names.variable(name.name, name.scope, place);
    if (fact) return [{ variable: fact, home: fact }];
    return (locals ?? []).map((variable) => ({ variable, home: fn }));
  }

  /** The statics that an expression is, is a part of, or points to, through local aliases and accessors. */
  reached(expr: Expr | undefined, fn: FunctionFact, depth: number = 0): Reached[] {
    if (!expr || depth > DEEPEST_ACCESSOR) return [];
    switch (expr.kind) {
      case "name": {
        const aliases = (this.steps(fn).locals.get(expr) ?? []).filter((variable) =>
          this.isAlias({ variable, home: fn }),
        );
        if (aliases.length > 0) return aliases.flatMap((local) => this.reached(local.init, fn, depth + 1));
        return this.named(expr, fn).map((item) => ({ ...item, via: [expr] }));
      }
      case "member": {
        const field = this.program.types.field(this.classesOf(expr.object, fn), expr.name)?.fact;
        if (field?.specifiers.includes("static")) return [{ variable: field, home: field, via: [] }];
        return this.reached(expr.object, fn, depth);
      }
      case "index":
        return this.reached(expr.object, fn, depth);
      case "unary":
      case "cast":
        return this.reached(expr.operand, fn, depth);
      case "binary":
        return expr.op === "+" ? this.reached(expr.left, fn, depth) : [];
      case "list":
        return this.reached(expr.items[0]?.value, fn, depth);
      case "call":
        return this.returned(expr, fn, depth);
      default:
        return [];
    }
  }

  private returned(call: Call, fn: FunctionFact, depth: number): Reached[] {
    const { callee } = call;
    if (callee.kind === "member" && /^(self|element)$/.test(METHODS.get(callee.name) ?? "")) {
      return this.reached(callee.object, fn, depth);
    }
    if (callee.kind === "name") {
      const { apis } = this.program;
      const wraps = apis.isGuard(callee.name) || apis.row(callee.name, callee.scope)?.does === "identity";
      if (wraps) return this.reached(call.args[0], fn, depth);
    }
    const accessors = this.callees(call, fn).filter((target) => {
      const { name, pointers, reference } = target.returns;
      const refers = reference || pointers > 0 || /^(auto|shared_ptr)$/.test(name);
      return refers && this.program.sources.size(target) <= LONGEST_ACCESSOR;
    });
    return accessors.slice(0, 2).flatMap((accessor) => {
      const results = this.steps(accessor).list.filter((step) => step.role === "return");
      const found = results.slice(0, 3).flatMap((step) => this.reached(step.expr, accessor, depth + 1));
      return found.map((item) => ({ ...item, via: callee.kind === "name" ? [callee, ...item.via] : item.via }));
    });
  }

  /** The bodies that a call may run. */
  callees({ callee }: Call, fn: FunctionFact): FunctionFact[] {
    if (callee.kind === "name") return this.functions(callee, fn);
    return callee.kind === "member" ? this.methods(this.classesOf(callee.object, fn), callee.name) : [];
  }

  functions(name: Name, fn: FunctionFact): FunctionFact[] {
    const { apis, names, types } = this.program;
    if (this.steps(fn).locals.has(name) || apis.row(name.name, name.scope)) return [];
    const context = this.context(fn);
    const methods = this.methods(types.enclosing(name, context, 0, name.scopeArgs), name.name);
    if (methods.length > 0) return methods;
    for (const place of this.viewpoints(fn)) {
      const found = names.lookup("function", name.name, name.scope, place, (fact) => hasBody(fact) && !fact.owner);
      if (found.length > 0) return found;
    }
    return [];
  }

  /** An included file may use what its includers declare, and a unit what its own header does. */
  private viewpoints(fn: FunctionFact): Context[] {
    const context = this.context(fn);
    const { sources } = this.program;
    const others = sources.nearestIncluders(fn.file).slice(0, INCLUDERS_ASKED);
    const header = context.owner?.file;
    if (header !== undefined && isUnseenHeader(this.program, header, fn.file)) others.push(header);
    return [context, ...others.map((file) => ({ ...context, file }))];
  }

  /** The `operator()` that a call of a local object runs. */
  operators({ callee }: Call, fn: FunctionFact): FunctionFact[] {
    const isLocal = callee.kind === "name" && this.steps(fn).locals.has(callee);
    return isLocal ? this.methods(this.classesOf(callee, fn), "operator()") : [];
  }

  /** The constructors that an object of a type may be made with. */
  constructors(type: Type, fn: FunctionFact): FunctionFact[] {
    if (type.pointers > 0 || type.reference) return [];
    const { classes } = this.program.types.resolve({ type, context: this.context(fn) });
    return classes.flatMap((instance) => this.methods([instance], instance.fact.name));
  }

  /** The name of a static's type, through aliases. */
  typeName({ variable, home }: Static): string {
    return this.program.types.resolve({ type: variable.type, context: contextOf(home) }).name;
  }

  /** The same for an expression; "" if it is not known. */
  typeNameOf(expr: Expr, fn: FunctionFact): string {
    const type = this.typeOf(expr, fn);
    return type ? this.program.types.resolve(type).name : "";
  }

  /** An expression is a number, so that a function that it is passed to gets a copy. */
  isNumber(expr: Expr, fn: FunctionFact): boolean {
    const type = this.typeOf(expr, fn)?.type;
    if (!type || !ARITHMETIC_TYPE.test(type.name)) return false;
    return type.pointers + Number(type.array) === Number(expr.kind === "unary");
  }

  private methods(classes: readonly Instance[], name: string): FunctionFact[] {
    const { types, calls } = this.program;
    return types.methods(classes, name).flatMap(({ fact, instance }) => calls.definitions(fact, instance.fact));
  }

  private classesOf(object: Expr, fn: FunctionFact): readonly Instance[] {
    const { types } = this.program;
    if (object.kind === "name" && object.name === "this") return types.enclosing(object, this.context(fn));
    const type = this.typeOf(object, fn);
    return type ? types.resolve(types.element(type)).classes : [];
  }

  private typeOf(expr: Expr, fn: FunctionFact): TypeRef | undefined {
    const { types } = this.program;
    if (expr.kind === "unary") return this.typeOf(expr.operand, fn);
    if (expr.kind === "index") return this.typeOf(expr.object, fn);
    if (expr.kind === "call") {
      const [callee] = this.callees(expr, fn);
      return callee && { type: callee.returns, context: this.context(callee) };
    }
    if (expr.kind !== "name" && expr.kind !== "member") return undefined;
    const context = this.context(fn);
    const [local] = (expr.kind === "name" && this.steps(fn).locals.get(expr)) || [];
    if (local)
      return local.type.name === "auto" && local.init ? this.typeOf(local.init, fn) : { type: local.type, context };
    const classes = expr.kind === "name" ? types.enclosing(expr, context) : this.classesOf(expr.object, fn);
    const field = types.field(classes, expr.name);
    if (field) return typeOfField(field);
    const [global] = expr.kind === "name" ? this.named(expr, fn) : [];
    return global && { type: global.variable.type, context: contextOf(global.home) };
  }
}
