/** Which memory a kernel, a functor or a device lambda touches, in terms of what it is given. */
import { GIVES_POINTER, ONLY_READS, SURELY_WRITES, TELLS_SHAPE, UNIFORM } from "../apis/device";
import { ARITHMETIC_TYPE, METHODS, VIEW_TYPE } from "../apis/host";
import {
  type Block,
  type Call,
  type Expr,
  type Lambda,
  type Local,
  type Loop,
  type Name,
  type Type,
  type Variable,
} from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { children, declared, type Code } from "../facts/walk";
import { MAX_DEVICE_DEPTH, MAX_DEVICE_OVERLOADS, MAX_DEVICE_PARTS, MAX_DEVICE_STEPS } from "../limits";
import { flatMapped, NONE } from "../lists";
import { hasBody } from "./calls";
import { isDeviceSymbol } from "./device";
import {
  as,
  combined,
  FIXED,
  given,
  inside,
  pointee,
  selected,
  shifted,
  VARYING,
  type Meaning,
  type Part,
  type Ref,
} from "./device-values";
import type { Program } from "./program";
import { NO_BINDINGS } from "./types";

export type { Part };

export type Mode = "read" | "write" | "update" | "poll";

/** A branch on one value that a launch is given: an argument, or the template argument at a position. */
export interface Switch {
  readonly on: Part | number;
  readonly set: boolean;
}

export interface Touch {
  readonly part: Part;
  /** The numbers that move every thread's index alike, as `first` does in `out[first + i]`. */
  readonly offset: readonly Part[];
  /** Its index, if that is a plain number. */
  readonly element?: number;
  /** The field of each element that it keeps to. */
  readonly field?: string;
  readonly when: readonly Switch[];
  /** "run" calls the method that the part ends in, which only the launch knows the class of. */
  readonly mode: Mode | "run";
  /** It is only that unseen code is given the pointer. */
  readonly guessed: boolean;
}

export interface DeviceSummary {
  readonly touches: readonly Touch[];
  /** What a returned pointer or reference leads to. */
  readonly returns: readonly Part[];
}

interface Frame {
  readonly fn: FunctionFact;
  /** Those that are `own` are no references, so an assignment changes them without touching memory. */
  readonly variables: Map<string, Meaning & { readonly own: boolean }>;
  readonly self?: Meaning;
  /** Every unknown name is a capture. */
  readonly lambda?: boolean;
  readonly depth: number;
  readonly returns: Ref[];
  /** How many loops, and how many other statements that may be skipped, stand around the current one. */
  loops: number;
  arms: number;
}

export class DeviceTouches {
  readonly of: (fn: FunctionFact) => DeviceSummary;
  private readonly lambdasIn: (fn: FunctionFact) => (lambda: Lambda) => DeviceSummary;

  constructor(program: Program) {
    const { memory, sources } = program;
    this.of = memory.remember((fn: FunctionFact) => {
      const { params, block } = sources.body(fn);
      return new Reader(program).summarise(fn, params, block, false);
    });
    this.lambdasIn = memory.remember((fn: FunctionFact) => {
      // Both must be forgotten with the body.
      sources.body(fn);
      return memory.remember((lambda: Lambda) => {
        sources.body(fn);
        return new Reader(program).summarise(fn, lambda.params, lambda.body, true);
      });
    });
  }

  /** `fn` is the function that it is written in. */
  ofLambda(fn: FunctionFact, lambda: Lambda): DeviceSummary {
    return this.lambdasIn(fn)(lambda);
  }
}

/** Reads code once, in order, into the device functions that it calls. */
class Reader {
  private readonly touches = new Map<string, Touch>();
  private frame!: Frame;
  private steps = 0;

  private polling = false;
  private when: readonly Switch[] = NONE;

  constructor(private readonly program: Program) {}

  summarise(fn: FunctionFact, params: readonly Local[], body: Code, lambda: boolean): DeviceSummary {
    const self = given("this", "object");
    this.frame = { fn, variables: new Map(), self, lambda, depth: 0, returns: [], loops: 0, arms: 0 };
    params.forEach((param, index) => this.bind(param, given(index, param.type.reference ? "memory" : "object")));
    this.visit(body);
    return { touches: [...this.touches.values()], returns: this.frame.returns.map(({ part }) => part) };
  }

  private touch(refs: readonly Ref[], wanted: Touch["mode"], guessed = false): void {
    for (const { part: whole, offset, array, element, constant, volatile } of refs) {
      const part = array === undefined ? whole : { root: whole.root, steps: whole.steps.slice(0, array) };
      const polls = volatile === true || (this.polling && wanted !== "write");
      const mode = wanted === "run" ? wanted : polls ? "poll" : constant && wanted === "write" ? "read" : wanted;
      const field = array === undefined || whole.steps[array]?.endsWith("()") ? undefined : whole.steps[array];
      const key = `${mode} ${[part, ...offset].map(keyOf).join()} ${element ?? ""} ${field ?? ""} ${String(guessed)}`;
      const when = this.touches.get(key)?.when.filter((known) => this.when.includes(known)) ?? this.when;
      this.touches.set(key, { part, offset, element, field, when, mode, guessed });
    }
  }

  /** Reads the memory that an expression names. What was stored there is followed only if it is a pointer. */
  private load(meaning: Meaning, pointer = false): Meaning {
    const stored = meaning.refs.filter(({ state }) => state === "memory");
    if (stored.length === 0) return meaning;
    this.touch(stored, "read");
    return pointer ? as(meaning, "pointer") : VARYING;
  }

  private value(expr: Expr | undefined): Meaning {
    return expr ? this.load(this.place(expr)) : VARYING;
  }

  private bind({ name, type, specifiers }: Variable, initial: Meaning): void {
    const pointer = type.pointers > 0 || type.array;
    if (type.name === "atomic_ref") this.touch(initial.refs, "update");
    const held = type.name === "atomic_ref" ? VARYING : type.reference ? initial : this.load(initial, pointer);
    const volatile = specifiers.includes("volatile");
    const refs =
      isNumber(type) && !type.reference ? NONE : (pointer && !type.reference ? as(held, "pointer") : held).refs;
    const constant = pointer && type.constant;
    this.frame.variables.set(name, {
      ...held,
      refs: volatile || constant ? refs.map((ref) => ({ ...ref, volatile: volatile || ref.volatile, constant })) : refs,
      own: !type.reference,
    });
  }

  private visit(code: Code | undefined): void {
    if (!code) return;
    switch (code.kind) {
      case "declare":
        for (const local of code.variables) {
          const items = local.init?.kind === "list" ? local.init.items : NONE;
          const init =
            items.length === 1 || VIEW_TYPE.test(local.type.name) ? (items[0]?.value ?? local.init) : local.init;
          this.bind(local, init && !local.type.array ? this.place(init) : (this.value(init), VARYING));
        }
        return;
      case "loop":
        this.loop(code);
        return;
      case "return": {
        const { returns } = this.frame.fn;
        const meaning = code.value ? this.place(code.value) : VARYING;
        this.frame.returns.push(...(returns.reference ? meaning : this.load(meaning, returns.pointers > 0)).refs);
        return;
      }
      case "if":
        this.branch(code);
        return;
      case "block":
        this.block(code);
        return;
      case "expr":
      case "switch":
      case "try":
      case "omp": {
        const arms = Number(code.kind !== "expr");
        this.frame.arms += arms;
        for (const child of children(code)) this.visit(child);
        this.frame.arms -= arms;
        return;
      }
      case "alias":
      case "break":
      case "continue":
      case "throw":
      case "goto":
      case "label":
        return;
      default:
        this.value(code);
    }
  }

  /** The variables that a block hides are there again after it. */
  private block({ body, scoped }: Block): void {
    const { variables } = this.frame;
    const hidden = (scoped ? flatMapped(body, declared) : NONE).map(({ name }) => [name, variables.get(name)] as const);
    for (const stmt of body) this.visit(stmt);
    for (const [name, outer] of hidden)
      if (outer) variables.set(name, outer);
      else variables.delete(name);
  }

  private branch({ test, then, otherwise }: Extract<Code, { kind: "if" }>): void {
    const negated = test.kind === "unary" && test.op === "!";
    const { exactly: on, uniform } = this.value(negated ? test.operand : test);
    const { when } = this;
    this.frame.arms++;
    [then, otherwise].forEach((arm, index) => {
      this.when = on !== undefined && uniform ? [...when, { on, set: (index === 0) !== negated }] : when;
      this.visit(arm);
    });
    this.frame.arms--;
    this.when = when;
  }

  private loop({ init, test, step, each, body }: Loop): void {
    this.visit(init);
    if (each) this.bind(each.variable, inside(this.value(each.range), VARYING));
    const counter = step?.kind === "assign" ? step.target : step?.kind === "unary" ? step.operand : undefined;
    const start = counter?.kind === "name" ? this.frame.variables.get(counter.name) : undefined;
    if (start && counter?.kind === "name") this.frame.variables.set(counter.name, { ...start, uniform: false });
    this.frame.loops++;
    const idle = children(body).length === 0;
    for (const clause of clausesOf(test)) {
      this.polling = idle ? !step : isFlagTest(clause);
      this.visit(clause);
      this.polling = false;
    }
    this.visit(body);
    this.visit(step);
    this.frame.loops--;
  }

  /** What an expression names, without reading it. */
  private place(expr: Expr): Meaning {
    this.steps++;
    switch (expr.kind) {
      case "literal":
      case "size":
        return FIXED;
      case "name":
        return this.named(expr);
      case "member": {
        const object = this.place(expr.object);
        const isThis = expr.object.kind === "name" && expr.object.name === "this";
        return selected(expr.arrow && !isThis ? pointee(object) : object, expr.name);
      }
      case "index":
        return inside(this.place(expr.object), this.value(expr.index), expr.index);
      case "cast": {
        const { type, operand } = expr;
        if (type.reference) return this.place(operand);
        const meaning = this.load(this.place(operand), type.pointers > 0);
        if (type.pointers === 0) return isNumber(type) ? { ...meaning, refs: NONE } : meaning;
        const volatile =
          type.at !== undefined && this.program.spelling({ ...expr.at, end: operand.at.start }).includes("volatile");
        return {
          ...VARYING,
          refs: meaning.refs.map((ref) => ({ ...ref, state: "pointer", volatile: volatile || ref.volatile })),
        };
      }
      case "unary":
        if (expr.op === "*") return pointee(this.place(expr.operand));
        if (expr.op === "&") return as(this.place(expr.operand), "pointer");
        if (expr.op === "++" || expr.op === "--") return this.assign(expr.operand, "+=", VARYING);
        return { ...this.value(expr.operand), refs: NONE, exactly: undefined };
      case "binary":
        return combined(expr.op, this.value(expr.left), this.value(expr.right));
      case "assign":
        return this.assign(expr.target, expr.op, this.place(expr.value));
      case "choice": {
        this.value(expr.test);
        return {
          ...VARYING,
          refs: [...this.place(expr.then).refs, ...this.place(expr.otherwise).refs].slice(0, MAX_DEVICE_PARTS),
        };
      }
      case "call":
        return this.call(expr);
      default:
        if (expr.kind === "lambda")
          for (const local of [...expr.params, ...expr.captures])
            this.bind(local, local.init ? this.place(local.init) : VARYING);
        for (const child of expr.kind === "lambda" ? [expr.body] : children(expr)) this.visit(child);
        return VARYING;
    }
  }

  private named({ name, scope }: Name): Meaning {
    const { fn, variables, self, lambda } = this.frame;
    const local = scope.length === 0 ? variables.get(name) : undefined;
    if (local) return local;
    if (name === "this") return (lambda ? self && selected(self, name) : self) ?? VARYING;
    if (UNIFORM.test(name)) return FIXED;
    if (name === "threadIdx" || name === "blockIdx") return VARYING;
    const position = this.frame.depth === 0 && !lambda ? fn.template?.findIndex((it) => it.name === name) : undefined;
    if (position !== undefined && position >= 0) return { ...FIXED, exactly: position };
    const { names, types } = this.program;
    const owner = self && !lambda ? types.ownerOf(fn) : undefined;
    const field = owner && types.field([{ fact: owner, bindings: NO_BINDINGS }], name);
    if (self && field) {
      const meaning = selected(self, name);
      return isNumber(field.fact.type) && meaning.uniform ? { ...meaning, refs: NONE } : meaning;
    }
    const variable = names.variable(name, scope, fn);
    if (!isDeviceSymbol(variable)) return self && lambda ? selected(self, name) : FIXED;
    const state = variable.type.array ? "pointer" : "memory";
    const volatile = variable.specifiers.includes("volatile");
    return { ...VARYING, refs: [{ part: { root: variable, steps: NONE }, offset: NONE, state, volatile }] };
  }

  private assign(target: Expr, op: string, operand: Meaning): Meaning {
    const before = this.place(target);
    const { variables, loops, arms } = this.frame;
    if (target.kind === "name" && variables.get(target.name)?.own) {
      const value = this.load(operand);
      // What a loop adds on each turn is a stride.
      const moved = op === "=" ? value : combined(op.slice(0, -1), before, loops > 0 ? VARYING : value);
      const refs =
        op === "=" && loops + arms > 0 ? [...before.refs, ...moved.refs].slice(-MAX_DEVICE_PARTS) : moved.refs;
      variables.set(target.name, { ...moved, refs, own: true, exactly: undefined });
      return op === "=" ? moved : before;
    }
    this.load(operand);
    const stored = before.refs.filter(({ state }) => state === "memory");
    if (op !== "=") this.touch(stored, "read");
    this.touch(stored, "write");
    return VARYING;
  }

  private call({ callee, args }: Call): Meaning {
    const meanings = args.map((arg) => this.place(arg));
    if (callee.kind === "member") {
      const object = this.place(callee.object);
      return this.method(callee.arrow ? pointee(object) : object, callee.name, meanings);
    }
    if (callee.kind !== "name" || this.frame.variables.has(callee.name))
      return this.method(this.place(callee), "operator()", meanings);
    const { name, scope } = callee;
    const [first = VARYING] = meanings;
    const row = this.program.apis.row(name, scope);
    if (row?.does === "identity" || VIEW_TYPE.test(name)) return first;
    if (row?.does === "atomic" || name === "atomic_ref") {
      this.touch(first.refs, "update");
      for (const other of meanings.slice(1)) this.load(other);
      return VARYING;
    }
    const bodies = row ? [] : this.bodiesOf(callee, meanings);
    if (bodies.length > 0)
      return { ...VARYING, refs: bodies.flatMap((fn) => this.enter(fn, meanings)).slice(0, MAX_DEVICE_PARTS) };
    const functor = row ? VARYING : this.named(callee);
    if (functor.refs.length > 0) this.touch(selected(functor, "operator()()").refs, "run");
    meanings.forEach((meaning, index) =>
      this.escape(meaning, row?.does === "access" ? index === row.writes : row ? false : writesByName(name)),
    );
    return ARITHMETIC_TYPE.test(name) ? { ...first, refs: NONE } : VARYING;
  }

  /** A pointer that is given to unseen code is read, and may be written. */
  private escape(meaning: Meaning, writes: boolean | undefined): void {
    this.load(meaning);
    const pointers = meaning.refs.filter(({ state }) => state === "pointer");
    this.touch(pointers, "read");
    if (writes !== false) this.touch(pointers, "write", writes === undefined);
  }

  private method(object: Meaning, name: string, args: readonly Meaning[]): Meaning {
    for (const arg of args) this.escape(arg, writesByName(name));
    const role = METHODS.get(name);
    const stored = object.refs.filter(({ state }) => state === "memory");
    if (stored.length > 0 && (role === "update" || role === "load" || role === "store")) {
      this.touch(stored, "update");
      return VARYING;
    }
    if (TELLS_SHAPE.test(name)) return FIXED;
    const terms = args.flatMap((arg) => (arg.refs.some(({ state }) => state !== "object") ? [] : arg.terms));
    const called = shifted(selected(object, `${name}()`), terms);
    this.touch(
      called.refs.filter(({ array }) => array === undefined),
      "run",
    );
    return as(called, GIVES_POINTER.test(name) ? "pointer" : "memory");
  }

  /** The bodies that a call may run, if they can reach memory: through an argument, the object or a device variable. */
  private bodiesOf({ name, scope }: Name, args: readonly Meaning[]): FunctionFact[] {
    const { calls, names, sources, types } = this.program;
    const { fn, depth, self } = this.frame;
    if (depth >= MAX_DEVICE_DEPTH || this.steps > MAX_DEVICE_STEPS) return [];
    const fits = (other: FunctionFact): boolean => other !== fn && other.params.length >= args.length;
    const owner = self && scope.length === 0 ? types.ownerOf(fn) : undefined;
    const methods = owner ? types.methods([{ fact: owner, bindings: NO_BINDINGS }], name) : [];
    const found =
      methods.length > 0
        ? methods.flatMap(({ fact, instance }) => calls.definitions(fact, instance.fact)).filter(fits)
        : names.lookup("function", name, scope, fn, (other) => hasBody(other) && fits(other));
    const exact = found.filter(({ params }) => params.length === args.length);
    const reaches = methods.length > 0 || args.some(({ refs }) => refs.length > 0);
    return (exact.length > 0 ? exact : found)
      .slice(0, MAX_DEVICE_OVERLOADS)
      .filter(({ file }) => reaches || sources.outline(file).variables.some(isDeviceSymbol));
  }

  private enter(fn: FunctionFact, args: readonly Meaning[]): Ref[] {
    const { frame: caller } = this;
    const { params, block } = this.program.sources.body(fn);
    const own = caller.self && caller.lambda ? selected(caller.self, "this") : caller.self;
    const self = this.program.types.ownerOf(fn) ? own : undefined;
    const frame = { fn, variables: new Map(), self, depth: caller.depth + 1, returns: [], loops: 0, arms: 0 };
    this.frame = frame;
    params.forEach((param, index) => this.bind(param, args[index] ?? VARYING));
    this.visit(block);
    this.frame = caller;
    return frame.returns;
  }
}

function writesByName(name: string): boolean | undefined {
  return ONLY_READS.test(name) ? false : SURELY_WRITES.test(name) || undefined;
}

function keyOf({ root, steps }: Part): string {
  return [typeof root === "object" ? `::${root.name}` : root, ...steps].join(".");
}

function isNumber({ name, pointers, array }: Type): boolean {
  return pointers === 0 && !array && ARITHMETIC_TYPE.test(name);
}

function clausesOf(test: Expr | undefined): Expr[] {
  if (test?.kind === "binary" && (test.op === "&&" || test.op === "||"))
    return [test.left, test.right].flatMap(clausesOf);
  return test ? [test] : [];
}

/** `!*done`, `flag[0] == 0` or `atomicAdd(flag, 0) != 1`, as opposed to a bound or a walk through an array. */
function isFlagTest(test: Expr): boolean {
  if (test.kind === "binary")
    return (test.op === "==" || test.op === "!=") && [test.left, test.right].every(isFlagTest);
  if (test.kind === "index") return test.index.kind === "literal";
  return test.kind !== "unary" || (test.op !== "++" && test.op !== "--" && isFlagTest(test.operand));
}
