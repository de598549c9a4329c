/** What device code does with symbols, read from the syntax of its bodies. */
import { DEVICE_SYMBOL } from "../apis/gpu";
import type { Expr } from "../facts/code";
import type { FunctionFact, VariableFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { declared, walk, type Code } from "../facts/walk";
import { MAX_DEVICE_CALLERS } from "../limits";
import { isKernel } from "./calls";
import { DeviceTouches } from "./device-touches";
import { sameScope, type Place } from "./names";
import type { Program } from "./program";

export function isDeviceSymbol(fact: VariableFact | undefined): fact is VariableFact {
  return fact?.specifiers.some((word) => DEVICE_SYMBOL.includes(word)) ?? false;
}

export function isManaged(fact: VariableFact | undefined): boolean {
  return fact?.specifiers.includes("__managed__") ?? false;
}

export interface SymbolUse {
  /** The device functions and kernels that read it, themselves or through calls, each with where it does. */
  readonly readers: ReadonlyMap<FunctionFact, Span>;
  readonly written: boolean;
}

/** The variable at the bottom of `a.b[i]`, `*(a + i)` or `&a`. */
export function baseOf(expr: Expr): Extract<Expr, { kind: "name" }> | undefined {
  if (expr.kind === "name") return expr;
  if (expr.kind === "member" || expr.kind === "index") return baseOf(expr.object);
  if (expr.kind === "unary" || expr.kind === "cast") return baseOf(expr.operand);
  if (expr.kind === "call" && expr.callee.kind === "member") return baseOf(expr.callee.object);
  return expr.kind === "binary" && (expr.op === "+" || expr.op === "-") ? baseOf(expr.left) : undefined;
}

export class Device {
  readonly usesOf: (symbol: VariableFact) => SymbolUse;

  constructor(private readonly program: Program) {
    this.usesOf = program.memory.remember((symbol: VariableFact) => this.findUses(symbol));
  }

  /** Marked for the device, or marked by a macro that is not in the workspace and doing nothing on the host. */
  runsOnDevice(fn: FunctionFact): boolean {
    if (isKernel(fn) || fn.specifiers.includes("__device__")) return true;
    if (!fn.specifiers.some((word) => /^[A-Z_][A-Z\d_]+$/.test(word))) return false;
    const { all } = this.program.sources.words(fn);
    return all.has("threadIdx") || all.has("__shared__") || !this.program.reach.gpuNearby(fn);
  }

  /** Where a piece of code names a symbol, unless a local of the same name hides it. */
  mention(
    code: Code,
    name: string,
    params: readonly { readonly name: string }[],
    means: (qualifiers: readonly string[]) => boolean = () => true,
  ): Span | undefined {
    const hiders: { readonly from: number; readonly to: number }[] = params.some((param) => param.name === name)
      ? [{ from: 0, to: Infinity }]
      : [];
    let found: Span | undefined;
    walk(code, (part) => {
      for (const inner of part.kind === "block" ? part.body : [part.kind === "loop" && part.init ? part.init : part]) {
        const hides =
          (inner !== part || part.kind !== "declare") && declared(inner).some((local) => local.name === name);
        if (hides) hiders.push({ from: inner.at.start, to: part.at.end });
      }
      const hidden = hiders.some(({ from, to }) => from <= part.at.start && part.at.end <= to);
      if (part.kind === "name" && part.name === name && (part.scope.length > 0 || !hidden) && means(part.scope))
        found ??= part.at;
    });
    return found;
  }

  /** Where a function or a lambda names this very symbol, and not a namesake in another scope. */
  use(code: Code, symbol: VariableFact, place: Place, params: readonly { readonly name: string }[]): Span | undefined {
    return this.mention(code, symbol.name, params, (qualifiers) => {
      const meant = this.program.names.variable(symbol.name, qualifiers, place);
      return meant?.file === symbol.file && sameScope(meant, symbol);
    });
  }

  private findUses(symbol: VariableFact): SymbolUse {
    const { calls, names, sources } = this.program;
    const readers = new Map<FunctionFact, Span>();
    let written = false;
    for (const fn of calls.using(symbol.name)) {
      const at = this.runsOnDevice(fn) ? this.use(sources.body(fn).block, symbol, fn, fn.params) : undefined;
      if (!at) continue;
      readers.set(fn, at);
      written ||=
        !symbol.specifiers.includes("__constant__") &&
        this.program
          .shared(DeviceTouches)
          .of(fn)
          .touches.some(({ part, mode }) => part.root === symbol && mode !== "read");
    }
    let climbed = 0;
    for (const [fn, at] of readers) {
      if (isKernel(fn) || climbed++ >= MAX_DEVICE_CALLERS) continue;
      const isInClass = fn.owner && names.inFile("function", fn.name, fn.file).length > 0;
      const callers = [...calls.callers(fn), ...(isInClass ? calls.usersOf(fn.owner.name, fn.file) : [])];
      for (const caller of callers)
        if (!readers.has(caller) && this.runsOnDevice(caller) && this.mayCall(caller, fn)) readers.set(caller, at);
    }
    return { readers, written };
  }

  private mayCall(caller: FunctionFact, fn: FunctionFact): boolean {
    return fn.name.startsWith("operator") || this.program.sources.words(caller).all.has(fn.name);
  }
}
