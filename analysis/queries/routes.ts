/** The way from an entry point to a function, by calls that can be shown. */
import type { FunctionFact } from "../facts/outline";
import type { Range } from "../facts/span";
import { MAX_CLIMBED_CALLERS } from "../limits";
import type { Program } from "../program/program";

export interface Step {
  readonly at: Range;
  readonly caller: FunctionFact;
  readonly callee: FunctionFact;
}

export interface Route {
  readonly calls: Step[];
  /** The first call that was matched by its name alone. */
  readonly guessed?: { readonly at: Range; readonly name: string };
}

/** The call sites along a chain of callers, outermost first. */
export function route(program: Program, chain: readonly FunctionFact[]): Route {
  const calls: Step[] = [];
  let guessed: Route["guessed"];
  chain.forEach((callee, index) => {
    const caller = chain[index - 1];
    if (!caller) return;
    const { at = caller.nameAt, proof } = program.calls.reference(caller, callee) ?? {};
    // A call on a template's parameter is settled by a caller that names the class.
    const supplied = (fn: FunctionFact): boolean => program.sources.words(fn).all.has(callee.scope.at(-1) ?? "");
    if (proof !== "resolved" && !(proof === "template" && chain.slice(0, index).some(supplied)))
      guessed ??= { at, name: callee.name };
    calls.push({ at, caller, callee });
  });
  return { calls, guessed };
}

/** A function and its own callers, direct or not, nearest first, each as the chain that leads down from it. */
export function* chainsTo(
  program: Program,
  fn: FunctionFact,
  follows: (caller: FunctionFact, callee: FunctionFact) => boolean = () => true,
): Generator<[FunctionFact, ...FunctionFact[]]> {
  const chains = new Map<FunctionFact, [FunctionFact, ...FunctionFact[]]>([[fn, [fn]]]);
  for (const [current, chain] of chains) {
    yield chain;
    if (chains.size >= MAX_CLIMBED_CALLERS) continue;
    for (const caller of program.entries.ownCallers(current))
      if (!chains.has(caller) && follows(caller, current)) chains.set(caller, [caller, ...chain]);
  }
}
