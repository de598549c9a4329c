/** The stretches of a function that a lock or a flag guards. */
import { ARITHMETIC_TYPE, METHODS } from "../../analysis/apis/host";
import type { Call, Expr, Lambda, Name } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { callbackRegions } from "./callbacks";
import { isAtomicWord, isEnumerator, isFlag, literal, storeOf, swapsInZero } from "./flags";
import { isFunction, isUnseenHeader, type Reached, type Static, Statics } from "./statics";
import { calleeName, partsOf, type Step } from "./steps";
import { LOCK_TYPE, STORES_FLAG, TAKES_FLAG } from "./vocabulary";

export interface Region {
  readonly kind: "lock" | "once";
  /** Absent for a lock that is no static, such as a member. */
  readonly guard?: Reached;
  readonly fn: FunctionFact;
  /** Where the lock is taken or the flag tested. */
  readonly start: Step;
  /** The index after its last step. */
  readonly end: number;
  /** The region is a lambda that another function calls under the lock. Its type may instantiate that function. */
  readonly callback?: { readonly lambda: Lambda; readonly instantiates?: FunctionFact };
}

/** "hold" takes a lock until the end of the scope. "pass" hands it to a function that may take or release it. */
interface Move {
  readonly does: "take" | "release" | "hold" | "once" | "pass";
  readonly guard?: Reached;
  readonly step: Step;
}

const DEEPEST_WRAPPER = 2;
/** In tokens. */
const LONGEST_WRAPPER = 180;

/** Get it with `program.shared(Regions)`. */
export class Regions {
  readonly of: (fn: FunctionFact) => readonly Region[];
  private readonly statics: Statics;
  /** One for each depth of wrappers, so that recursion ends. */
  private readonly moves: readonly ((fn: FunctionFact) => readonly Move[])[];

  constructor(private readonly program: Program) {
    this.statics = program.shared(Statics);
    this.moves = Array.from({ length: DEEPEST_WRAPPER + 1 }, (_, depth) =>
      program.memory.remember((fn: FunctionFact) =>
        this.statics.steps(fn).list.flatMap((step) => this.movesAt(step, fn, depth)),
      ),
    );
    this.of = program.memory.remember((fn: FunctionFact) => [...this.locked(fn), ...this.flagged(fn)]);
  }

  /** The functions that name a static, or get at it through accessors and wrappers. */
  users(item: Static): FunctionFact[] {
    const { calls, sources } = this.program;
    const { home, variable } = item;
    const users = new Set(isFunction(home) ? [home] : calls.usersOf(variable.name, home.file));
    for (const file of isFunction(home) ? [] : sources.filesUsing(variable.name)) {
      if (isUnseenHeader(this.program, home.file, file))
        for (const fn of sources.functionsUsing(file, variable.name)) users.add(fn);
    }
    const is = (other: Static | undefined): boolean => other?.variable === variable;
    for (const fn of users) {
      const { list } = this.statics.steps(fn);
      const { name, pointers, reference } = fn.returns;
      const handsOut = (reference || pointers > 0 || !ARITHMETIC_TYPE.test(name)) && variable.type.name !== "char";
      const returns =
        handsOut && list.some((step) => step.role === "return" && this.statics.reached(step.expr, fn).some(is));
      if (!returns && !this.leaked(fn, DEEPEST_WRAPPER).some((move) => is(move.guard))) continue;
      for (const caller of calls.callers(fn)) users.add(caller);
    }
    return [...users];
  }

  guardedBy(item: Static): Region[] {
    const own = this.users(item).flatMap((fn) => this.of(fn).filter(({ guard }) => guard?.variable === item.variable));
    return [...own, ...own.flatMap((region) => callbackRegions(this.program, region))];
  }

  private locked(fn: FunctionFact): Region[] {
    const moves = this.moves[DEEPEST_WRAPPER]?.(fn) ?? [];
    return moves.flatMap(({ does, guard, step }, index): Region[] => {
      if (does === "release") return [];
      if (does === "once")
        return [step, ...this.lambdasNamedAt(step, fn)].map((start) => ({
          kind: "once",
          guard,
          fn,
          start,
          end: start.end,
        }));
      const later = moves.slice(index + 1).filter((move) => move.guard?.variable === guard?.variable);
      const end = does === "pass" ? passedUntil(step, later) : heldUntil(does, step, later);
      return end === undefined ? [] : [{ kind: "lock", guard, fn, start: step, end }];
    });
  }

  /** The declarations of the lambdas that a step names. */
  private lambdasNamedAt({ expr }: Step, fn: FunctionFact): Step[] {
    const { locals, declarations } = this.statics.steps(fn);
    return partsOf(expr)
      .flatMap((part) => (part.kind === "name" && locals.get(part)) || [])
      .flatMap((local) => (local.init?.kind === "lambda" && declarations.get(local)) || []);
  }

  /** What a function leaves for its caller: a lock still held, a release, or a guard object. */
  private leaked(fn: FunctionFact, depth: number): Move[] {
    if (this.program.sources.size(fn) > LONGEST_WRAPPER) return [];
    const moves = (this.moves[depth]?.(fn) ?? []).filter((move) => move.guard && move.does !== "pass");
    const hands = this.program.apis.isGuard(fn.returns.name) || fn.returns.name === "auto";
    return moves.filter(({ does, guard, step }) => {
      // Clearing a plain variable releases nothing, unless the same function took it.
      if (step.expr?.kind === "assign" && does === "release" && guard && !isAtomicWord(guard)) return false;
      if (does === "hold") return step.role === "return" || (hands && this.returnsLocal(step, fn));
      return (
        does !== "once" && moves.every((other) => other.guard?.variable !== guard?.variable || other.does === does)
      );
    });
  }

  private returnsLocal({ local }: Step, fn: FunctionFact): boolean {
    const { list } = this.statics.steps(fn);
    return list.some(({ role, expr }) => role === "return" && expr?.kind === "name" && expr.name === local?.name);
  }

  private movesAt(step: Step, fn: FunctionFact, depth: number): Move[] {
    const { local, expr } = step;
    const on = (does: Move["does"], operand: Expr | undefined): Move[] => {
      const guards = this.statics.reached(operand, fn);
      return guards.length > 0 ? guards.map((guard) => ({ does, guard, step })) : [{ does, step }];
    };
    const made = local?.type ?? (step.role === "return" ? fn.returns : undefined);
    const written = (expr?.kind === "list" && expr.type?.name) || (expr?.kind === "call" && calleeName(expr)) || "";
    const operands =
      expr?.kind === "list" ? expr.items.map((item) => item.value) : expr?.kind === "call" ? expr.args : [];
    if (
      made &&
      !made.reference &&
      made.pointers === 0 &&
      (expr?.kind === "list" || written === made.name || made.name === "auto")
    ) {
      const standard = [made.name, written].some((name) => this.program.apis.isGuard(name));
      const holds = (operand: Expr): boolean => standard || this.isLock(operand, fn);
      const held = expr?.kind === "list" || standard ? operands.filter(holds) : [];
      const moves = held.flatMap((operand) => on("hold", operand)).filter((move, index) => move.guard ?? index === 0);
      if (moves.length > 0) return moves;
    }
    const moves: Move[] = [];
    const inherit = (callees: readonly FunctionFact[], via: Expr | undefined, holds: boolean): void => {
      for (const move of depth > 0 ? callees.slice(0, 2).flatMap((callee) => this.leaked(callee, depth - 1)) : []) {
        if (!move.guard) continue;
        const guard = { ...move.guard, via: via?.kind === "name" ? [via, ...move.guard.via] : move.guard.via };
        moves.push({ does: holds && move.does === "take" ? "hold" : move.does, guard, step });
      }
    };
    if (local && !ARITHMETIC_TYPE.test(local.type.name))
      inherit(this.statics.constructors(local.type, fn), undefined, true);
    for (const part of partsOf(expr)) {
      if (part.kind === "assign" && part.target.kind === "name" && literal(part.value) === 0) {
        moves.push(...on("release", part.target).filter((move) => move.guard));
      }
      if (part.kind !== "call") continue;
      const direct = this.callMove(part, step, fn);
      if (direct) moves.push(...direct.operands.flatMap((operand) => on(direct.does, operand)));
      else {
        const passed = part.args.filter((arg) => this.isLock(arg, fn));
        if (!/init|destroy/i.test(calleeName(part))) moves.push(...passed.flatMap((arg) => on("pass", arg)));
        inherit(this.statics.callees(part, fn), part.callee, false);
      }
    }
    // `while (busy) {}` waits for a flag that the next statement sets.
    const waits =
      step.role === "loop" && step.end <= step.index + 2 && expr && this.assigned(step.end, step.end + 1, fn);
    if (waits)
      moves.push(
        ...waits
          .filter((guard) => this.mentions(expr, guard, fn))
          .map((guard) => ({ does: "take" as const, guard, step })),
      );
    return moves;
  }

  private callMove(
    call: Call,
    step: Step,
    fn: FunctionFact,
  ): { does: Move["does"]; operands: readonly (Expr | undefined)[] } | undefined {
    const { callee, args } = call;
    const name = calleeName(call);
    const row = callee.kind === "name" ? this.program.apis.row(name, callee.scope) : undefined;
    if (row?.does === "lock") return { does: "take", operands: row.mutex === undefined ? args : [args[row.mutex]] };
    if (row?.does === "unlock") return { does: "release", operands: [args[row.mutex]] };
    if (row?.does === "once") return { does: "once", operands: [args[0]] };
    const operands = [callee.kind === "member" ? callee.object : args[0]];
    const role = callee.kind === "member" ? METHODS.get(name) : undefined;
    // A `unique_lock` stands for the lock that it was given.
    const [holder] = (operands[0]?.kind === "name" && this.statics.steps(fn).locals.get(operands[0])) || [];
    if (holder && this.program.apis.isGuard(holder.type.name) && /^(un)?lock$/.test(role ?? ""))
      return { does: role === "lock" ? "hold" : "release", operands: [holder.init] };
    if (role === "lock" || role === "try-lock" || role === "lock-shared") return { does: "take", operands };
    if (swapsInZero(call)) return { does: "release", operands };
    if (TAKES_FLAG.test(name) && step.role !== "run") return { does: "take", operands };
    const stored = callee.kind === "member" ? args[0] : args[1];
    const clears = STORES_FLAG.test(name) && (!name.includes("store") || literal(stored) === 0);
    return role === "unlock" || clears ? { does: "release", operands } : undefined;
  }

  /** Whether an operand is a static lock, going by its type: a standard one, one with `unlock`, or a volatile word. */
  private isLock(operand: Expr, fn: FunctionFact): boolean {
    if (operand.kind !== "name" && operand.kind !== "call" && operand.kind !== "unary") return false;
    return this.statics.reached(operand, fn).some((item) => {
      const { type } = item.variable;
      if (operand.kind === "unary" && isAtomicWord(item)) return true;
      if (ARITHMETIC_TYPE.test(type.name)) return false;
      if ([this.statics.typeName(item), type.args[0]?.name ?? ""].some((name) => LOCK_TYPE.test(name))) return true;
      const classes = this.program.names.lookup("class", type.name, type.scope, item.home);
      if (classes.length === 0) return /mutex|lock(_t)?$/i.test(type.name) && !/[bc]lock/i.test(type.name);
      return classes.some(
        ({ fields, methods }) =>
          methods.some(({ name }) => METHODS.get(name) === "unlock") ||
          (fields.length === 1 && fields.some((field) => LOCK_TYPE.test(field.type.name))),
      );
    });
  }

  /** Hand-made once flags: `if (!done) { …; done = true; }`, and the forms that return early or set the flag after. */
  private flagged(fn: FunctionFact): Region[] {
    const { list } = this.statics.steps(fn);
    return list.flatMap((step) => {
      if (step.role !== "if") return [];
      const leaves = list[step.end - 1]?.role === "return" && step.end <= step.index + 3;
      const end = leaves ? step.scope.end : step.end;
      const tested = partsOf(step.expr).flatMap((part) =>
        part.kind === "name" || part.kind === "call" ? this.statics.reached(part, fn) : [],
      );
      const set = tested.length > 0 ? this.assigned(step.index, end + (leaves ? 0 : 1), fn) : [];
      const isSet = (item: Static): boolean =>
        set.some((other) => other.variable === item.variable) || this.advances(item, step, end, fn);
      const guard = tested.find((item) => isFlag(item) && isSet(item));
      if (!guard) return [];
      // A flag that is cleared again is a lock.
      const cleared = this.moves[0]?.(fn).findLast(
        (move) => move.does === "release" && move.guard?.variable === guard.variable,
      );
      const busy = cleared && literal(this.statics.initialiser(guard)) !== 1 && cleared.step.index > step.index;
      return [{ kind: busy ? "lock" : "once", guard, fn, start: step, end }];
    });
  }

  /** `if (!ready) ready = setUp();`, or an enumeration that leaves its first value and never goes back. */
  private advances(item: Static, test: Step, end: number, fn: FunctionFact): boolean {
    const stores = this.statics
      .steps(fn)
      .list.flatMap(({ index, expr }) =>
        expr?.kind === "assign" &&
        expr.op === "=" &&
        expr.target.kind === "name" &&
        expr.target.name === item.variable.name
          ? [{ index, value: expr.value }]
          : [],
      );
    if (stores.length === 0 || stores.some(({ index }) => index < test.index || index >= end)) return false;
    const initial = this.statics.initialiser(item);
    if (/^(bool|_Bool)$/.test(item.variable.type.name)) {
      const whileUnset = (test.expr?.kind === "unary" && test.expr.op === "!") === (end === test.end);
      return whileUnset && (!initial || literal(initial) === 0) && stores.every(({ value }) => literal(value) !== 0);
    }
    const isState = (expr: Expr | undefined): expr is Name => expr?.kind === "name" && isEnumerator(this.program, expr);
    return isState(initial) && stores.every(({ value }) => isState(value) && value.name !== initial.name);
  }

  /** The statics that some steps move off their initial value, to a constant. */
  private assigned(from: number, to: number, fn: FunctionFact): Reached[] {
    const parts = this.statics
      .steps(fn)
      .list.slice(from, to)
      .flatMap((step) => partsOf(step.expr));
    return parts.flatMap((part) => {
      const [target, value] = storeOf(part);
      if (value === undefined) return [];
      return this.statics
        .reached(target, fn)
        .filter((item) => value !== (literal(this.statics.initialiser(item)) ?? 0));
    });
  }

  private mentions(expr: Expr, item: Static, fn: FunctionFact): boolean {
    const names = partsOf(expr).filter((part) => part.kind === "name");
    return names.some((name) => this.statics.named(name, fn).some((other) => other.variable === item.variable));
  }
}

export function holds({ start, end }: Region, step: Step): boolean {
  return start.index <= step.index && step.index < end;
}

/** A lock lasts to the last release before it is taken again: the earlier ones are on paths that leave. */
function heldUntil(does: Move["does"], step: Step, later: readonly Move[]): number | undefined {
  const first = later.findIndex((move) => move.does === "release");
  const again = later.findIndex((move, index) => index > first && move.does !== "release");
  const last = first < 0 ? undefined : later.at(again < 0 ? -1 : again - 1)?.step;
  if (does === "take") return last?.index;
  return last && last.scope === step.scope && last.tests === step.tests ? last.index : step.scope.end;
}

/** A lock that is handed to one function and later to another is held in between, as it is during a callback. */
function passedUntil(step: Step, later: readonly Move[]): number | undefined {
  if (step.end > step.index + 1) return step.end;
  const name = (expr: Expr | undefined): string => (expr?.kind === "call" ? calleeName(expr) : "");
  const first = name(step.expr);
  if (/unlock|release|leave|post/i.test(first)) return undefined;
  const releases = later.map((move): Move => ({ ...move, does: name(move.step.expr) === first ? "take" : "release" }));
  return heldUntil("take", step, releases);
}
