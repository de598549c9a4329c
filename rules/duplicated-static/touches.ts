/** The statics that a guarded region touches, itself or through its calls. */
import { ARITHMETIC_TYPE, METHODS } from "../../analysis/apis/host";
import type { Row } from "../../analysis/apis/rows";
import type { Call, Expr, Name, Type } from "../../analysis/facts/code";
import type { Arm, FunctionFact } from "../../analysis/facts/outline";
import type { Span } from "../../analysis/facts/span";
import { children } from "../../analysis/facts/walk";
import { isDeviceOnly } from "../../analysis/program/calls";
import type { Program } from "../../analysis/program/program";
import { holds, type Region, Regions } from "./regions";
import { type Reached, type Static, Statics } from "./statics";
import { calleeName, excludes, partsOf, type Step } from "./steps";
import * as known from "./vocabulary";

/** "use" hands an object to code that may change it. */
export type Access = "read" | "use" | "write";

export interface Touch {
  readonly name: string;
  /** Absent for state inside the standard library. */
  readonly state?: Static;
  readonly access: Access;
  readonly at: Span;
  /** The calls and accessors that lead from the region to the state, then the state's own name. */
  readonly via: readonly Name[];
  /** The functions that are entered on the way. */
  readonly through: readonly FunctionFact[];
  readonly arms: readonly Arm[];
  /** The step that does it, in `fn`. */
  readonly step: Step;
  readonly fn: FunctionFact;
  /** The step of the region itself that leads there. */
  readonly origin: Step;
  /** Other locks that are held there, and other flags that it stands behind. */
  readonly under: readonly { readonly lock: Region; readonly through: readonly FunctionFact[] }[];
}

export interface Guarded {
  readonly touches: readonly Touch[];
  /** Every function that the region calls, as far as it was followed. */
  readonly calls: ReadonlySet<FunctionFact>;
  /** The region itself writes to a member or through a parameter. */
  readonly writesObject: boolean;
  /** The first call of a function whose source is not in the workspace, by the region or by a thin wrapper. */
  readonly outside?: Name;
}

interface Effects {
  readonly touches: Pick<Touch, "name" | "state" | "access" | "at" | "via">[];
  readonly calls: { readonly fn: FunctionFact; readonly name?: Name }[];
  writesObject: boolean;
  outside?: Name;
}

const DEEPEST_CALL = 4;
const DEEPEST_DELEGATION = 2;
const MOST_FUNCTIONS = 40;

/** Get it with `program.shared(Touches)`. */
export class Touches {
  private readonly statics: Statics;
  private readonly regions: Regions;

  constructor(private readonly program: Program) {
    this.statics = program.shared(Statics);
    this.regions = program.shared(Regions);
  }

  within(region: Region): Guarded {
    const touches: Touch[] = [];
    const calls = new Set<FunctionFact>();
    let writesObject = false;
    let outside: Name | undefined;
    let wrapped: Name | undefined;
    let calleeWrites = false;
    const start: Pick<Touch, "via" | "through" | "arms" | "under"> & { origin?: Step } = {
      via: [],
      through: [],
      arms: [],
      under: [],
    };
    const queue = [{ fn: region.fn, from: region.start.index, to: region.end, ...start }];
    for (const { fn, from, to, via, through, ...outer } of queue) {
      const others = this.regions.of(fn).filter(({ guard }) => guard?.variable !== region.guard?.variable);
      let resume = from;
      for (const step of this.statics.steps(fn).list.slice(from, to)) {
        // The language guards the initialiser of a static.
        if (step.local?.specifiers.includes("static")) resume = Math.max(resume, step.end);
        if (step.index < resume || step.exclusive || excludes(step.arms, region.start.arms)) continue;
        const effects = this.effects(step, fn);
        const origin = outer.origin ?? step;
        const arms = [...outer.arms, ...step.arms];
        const held = others.filter((other) => holds(other, step) && !excludes(other.start.arms, region.start.arms));
        const under = [...outer.under, ...held.map((lock) => ({ lock, through }))];
        writesObject ||= effects.writesObject && through.length === 0;
        if (through.length === 0) outside ??= effects.outside;
        else if (through.length === 1) wrapped ??= effects.outside;
        calleeWrites ||= effects.writesObject;
        for (const touch of effects.touches) {
          if (touch.state && touch.state.variable === region.guard?.variable) continue;
          touches.push({ ...touch, via: [...via, ...touch.via], through, arms, step, fn, origin, under });
        }
        for (const { fn: callee, name } of effects.calls) {
          if (calls.has(callee) || through.length >= DEEPEST_CALL || calls.size >= MOST_FUNCTIONS) continue;
          calls.add(callee);
          queue.push({
            fn: callee,
            from: 0,
            to: Infinity,
            via: name ? [...via, name] : via,
            through: [...through, callee],
            arms,
            origin,
            under,
          });
        }
      }
    }
    return { touches, calls, writesObject, outside: outside ?? (calleeWrites ? undefined : wrapped) };
  }

  /** Whether a function's own code may change a static. */
  changes(fn: FunctionFact, { variable }: Static): boolean {
    const touches = this.statics.steps(fn).list.flatMap((step) => this.effects(step, fn).touches);
    return touches.some(({ state, access }) => state?.variable === variable && access !== "read");
  }

  private effects(step: Step, fn: FunctionFact): Effects {
    const effects: Effects = { touches: [], calls: [], writesObject: false };
    if (step.expr) this.visit(step.expr, "read", fn, effects);
    if (step.local) this.construct(step.local.type, step.expr, fn, effects);
    return effects;
  }

  private visit(expr: Expr, access: Access, fn: FunctionFact, effects: Effects): void {
    const inner = (part: Expr, how: Access): void => this.visit(part, how, fn, effects);
    switch (expr.kind) {
      case "name":
        this.name(expr, access, fn, effects);
        break;
      case "member":
        if (access === "read" || !known.SYNCHRONISED_TYPE.test(this.statics.typeNameOf(expr, fn)))
          inner(expr.object, access);
        break;
      case "index":
        inner(expr.object, access === "use" ? "read" : access);
        inner(expr.index, "read");
        break;
      case "cast":
        inner(expr.operand, access);
        break;
      case "assign":
        // Pointing a local somewhere else does not touch what it pointed to.
        if (!this.isLocalPointer(expr.target, fn)) inner(expr.target, "write");
        inner(expr.value, "read");
        break;
      case "unary":
        if (expr.op === "&" && access === "use") this.record(this.statics.reached(expr, fn), "use", expr.at, effects);
        // Nor does moving it on.
        if (/^(\+\+|--)$/.test(expr.op) && this.isLocalPointer(expr.operand, fn)) break;
        inner(expr.operand, /^(\+\+|--)$/.test(expr.op) ? "write" : /^[&*]$/.test(expr.op) ? access : "read");
        break;
      case "binary":
        inner(expr.left, expr.op === "<<" ? "use" : expr.op === "+" ? access : "read");
        inner(expr.right, "read");
        break;
      case "delete":
        inner(expr.operand, "write");
        break;
      case "new":
        if (expr.value.type) this.construct(expr.value.type, expr.value, fn, effects);
        for (const child of children(expr)) if (child) inner(child as Expr, "read");
        break;
      case "call":
        this.call(expr, access, fn, effects);
        break;
      case "lambda":
      case "statements":
        break;
      default:
        for (const child of children(expr)) if (child) inner(child as Expr, "read");
    }
  }

  private isLocalPointer(expr: Expr, fn: FunctionFact): boolean {
    const [local] = (expr.kind === "name" && this.statics.steps(fn).locals.get(expr)) || [];
    return (
      local !== undefined && !local.type.reference && !local.specifiers.some((word) => /^(static|extern)$/.test(word))
    );
  }

  /** What a local is an element of, as an iterator or as the reference of a range `for`. */
  private containerOf(name: Name, fn: FunctionFact): Expr | undefined {
    const { locals, ranges } = this.statics.steps(fn);
    const [local] = locals.get(name) ?? [];
    if (!local || local.specifiers.includes("static")) return undefined;
    const callee = local.init?.kind === "call" ? local.init.callee : undefined;
    const iterates = callee?.kind === "member" && known.ITERATOR_METHOD.test(callee.name);
    if (iterates) return /^auto$|iterator$/.test(local.type.name) ? callee.object : undefined;
    return local.type.reference ? ranges.get(local) : undefined;
  }

  private name(name: Name, access: Access, fn: FunctionFact, effects: Effects): void {
    const container = access === "write" ? this.containerOf(name, fn) : undefined;
    const found = this.statics.reached(container ?? name, fn);
    const plain = ({ variable: { type } }: Static): boolean =>
      ARITHMETIC_TYPE.test(type.name) && !type.array && type.pointers === 0;
    this.record(found, access === "use" && found.every(plain) ? "read" : access, name.at, effects);
    if (found.length > 0) return;
    const [local] = this.statics.steps(fn).locals.get(name) ?? [];
    if (known.STANDARD_STREAM.test(name.name) && !local)
      effects.touches.push({ name: name.name, access: "read", at: name.at, via: [] });
    else if (access !== "read" && (!local || !this.statics.steps(fn).declarations.has(local)))
      effects.writesObject ||= access === "write";
    if (access === "use") this.enter(this.statics.functions(name, fn), name, effects);
  }

  private record(found: readonly Reached[], access: Access, at: Span, effects: Effects): void {
    for (const { via, ...state } of found) {
      const { type, specifiers, name } = state.variable;
      const fixed = type.constant && (type.pointers === 0 || access !== "write");
      if (fixed || specifiers.includes("thread_local") || known.SYNCHRONISED_TYPE.test(this.statics.typeName(state)))
        continue;
      effects.touches.push({ name, state, access, at, via });
    }
  }

  /** Enters the constructor that takes as many arguments. */
  private construct(type: Type, init: Expr | undefined, fn: FunctionFact, effects: Effects): void {
    if (ARITHMETIC_TYPE.test(type.name) || (init && init.kind !== "list")) return;
    const count = init?.items.length ?? 0;
    const fitting = this.statics.constructors(type, fn).filter(({ params }) => params.length === count);
    if (fitting.length === 1) this.enter(fitting, undefined, effects);
  }

  private enter(callees: readonly FunctionFact[], name: Expr | undefined, effects: Effects): void {
    for (const fn of callees.slice(0, 3)) {
      if (!isDeviceOnly(fn) || fn.specifiers.includes("__global__"))
        effects.calls.push({ fn, name: name?.kind === "name" ? name : undefined });
    }
  }

  private call(call: Call, access: Access, fn: FunctionFact, effects: Effects): void {
    const { callee, args } = call;
    const name = calleeName(call);
    const callees = this.statics.callees(call, fn);
    const row = callee.kind === "name" ? this.program.apis.row(name, callee.scope) : undefined;
    const accessed = callee.kind === "member" && callees.length === 0 ? [] : this.statics.reached(call, fn);
    this.record(accessed, access, call.at, effects);
    this.enter([...callees, ...this.statics.operators(call, fn)], callee, effects);
    if (callee.kind === "member") this.visit(callee.object, this.methodAccess(name, callees, access), fn, effects);
    else if (callees.length === 0 && !row) this.visit(callee, "use", fn, effects);
    if (callee.kind === "name" && callees.length === 0 && known.NOT_REENTRANT.test(name)) {
      effects.touches.push({ name: `${name}()`, access: "write", at: callee.at, via: [] });
    }
    if (callee.kind === "name" && callees.length === 0 && !row && this.isForeign(callee, fn))
      effects.outside ??= callee;
    if (row?.does === "atomic") return;
    const stores = callee.kind === "member" && callees.length === 0 && known.COPYING_METHOD.test(name);
    args.forEach((arg, index) => {
      const isPart = arg.kind === "member" || (arg.kind === "unary" && arg.op === "*");
      if (stores || (isPart && callees.length === 0 && !row && this.statics.isNumber(arg, fn))) {
        this.visit(arg, "read", fn, effects);
        return;
      }
      const types = callees.map(({ params }) => params[index]?.type);
      const copied =
        types.length > 0 &&
        types.every((type) => type && (type.constant || !(type.reference || type.array || type.pointers > 0)));
      const callback = arg.kind === "name" && this.statics.reached(arg, fn).length === 0;
      this.visit(arg, row ? argumentAccess(row, index, access) : copied && !callback ? "read" : "use", fn, effects);
    });
  }

  private isForeign(name: Name, fn: FunctionFact): boolean {
    const standard = name.scope[0] === "std" || ARITHMETIC_TYPE.test(name.name) || this.program.apis.isGuard(name.name);
    const parameter = fn.template?.some((param) => param.name === name.name) ?? false;
    return !standard && !parameter && !this.statics.steps(fn).locals.has(name) && !name.at.macro;
  }

  private methodAccess(name: string, bodies: readonly FunctionFact[], onResult: Access): Access {
    if (bodies.length > 0)
      return bodies.every((body) => this.isSafe(body))
        ? "read"
        : bodies.some((body) => this.changesObject(body))
          ? "write"
          : "use";
    if (known.CHANGING_METHOD.test(name)) return "write";
    if (known.OBSERVING_METHOD.test(name)) return "read";
    return /^(self|element)$/.test(METHODS.get(name) ?? "") ? onResult : "use";
  }

  /** An object that takes a lock of its own needs no other, also where one method leaves that to another. */
  private isSafe(method: FunctionFact, depth: number = 0): boolean {
    if (method.specifiers.includes("const") || this.regions.of(method).some(({ kind }) => kind === "lock")) return true;
    if (depth === DEEPEST_DELEGATION) return false;
    const { list, locals } = this.statics.steps(method);
    const names = list.flatMap(({ expr }) => partsOf(expr)).filter((part) => part.kind === "name");
    const others = names.filter((name) => !locals.has(name) && name.scope[0] !== "std");
    return (
      others.length > 0 &&
      others.every((name) => {
        const callees = this.statics.functions(name, method);
        return callees.length > 0 && callees.every((callee) => this.isSafe(callee, depth + 1));
      })
    );
  }

  private changesObject(method: FunctionFact): boolean {
    const { list, locals } = this.statics.steps(method);
    const changes = (expr: Expr | undefined): boolean => {
      const changing =
        expr?.kind === "call" && expr.callee.kind === "member" && known.CHANGING_METHOD.test(expr.callee.name);
      let target =
        expr?.kind === "assign"
          ? expr.target
          : expr?.kind === "unary"
            ? expr.operand
            : changing
              ? expr.callee
              : undefined;
      while (target?.kind === "member" || target?.kind === "index") target = target.object;
      return target?.kind === "name" && !locals.has(target);
    };
    return list.some((step) => step.role === "run" && changes(step.expr));
  }
}

function argumentAccess(row: Row, index: number, onResult: Access): Access {
  switch (row.does) {
    case "copy":
    case "release":
    case "allocate":
      return index === row.target ? "write" : "read";
    case "access":
      return index === row.writes ? "write" : "read";
    case "create":
      return index === 0 ? "write" : "read";
    case "destroy":
    case "swap":
      return "write";
    case "identity":
      return onResult;
    case "once":
    case "spawn":
    case "launch":
      return "use";
    default:
      return "read";
  }
}
