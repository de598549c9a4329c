/** A function that calls its parameter under a lock guards the lambdas that its callers pass. */
import type { Call, Expr, Local } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import type { Program } from "../../analysis/program/program";
import { templateParameters } from "./lambdas";
import type { Region } from "./regions";
import { Statics } from "./statics";
import { calleeName, partsOf } from "./steps";

const MOST_CALLERS = 40;

/** One region for the body of each such lambda. */
export function callbackRegions(program: Program, region: Region): Region[] {
  const statics = program.shared(Statics);
  const { fn, guard } = region;
  const called = region.kind === "lock" && guard ? calledParameters(statics, region) : [];
  if (!guard || called.length === 0) return [];

  const regionsAt = (call: Call, caller: FunctionFact): Region[] =>
    called.flatMap((index) => {
      const { list, locals, declarations } = statics.steps(caller);
      const argument = unwrapped(call.args[index]);
      const [local] = (argument?.kind === "name" && locals.get(argument)) || [];
      const lambda = local ? local.init : argument;
      const step = local ? declarations.get(local) : list.find(({ expr }) => partsOf(expr).includes(call));
      const start = step && step.end > step.index + 1 ? list[step.index + 1] : undefined;
      if (lambda?.kind !== "lambda" || !start || !step) return [];
      const typed = templateParameters(fn).some(({ name }) => name === fn.params[index]?.type.name);
      const via = call.callee.kind === "name" ? [call.callee, ...guard.via] : guard.via;
      const callback = { lambda, instantiates: typed ? fn : undefined };
      return [{ kind: "lock", guard: { ...guard, via }, fn: caller, start, end: step.end, callback }];
    });

  return program.calls
    .callers(fn)
    .slice(0, MOST_CALLERS)
    .flatMap((caller) =>
      statics
        .steps(caller)
        .list.flatMap(({ expr }) => partsOf(expr))
        .filter((part): part is Call => part.kind === "call" && calleeName(part) === fn.name)
        .filter((call) => statics.callees(call, caller).includes(fn))
        .flatMap((call) => regionsAt(call, caller)),
    );
}

/** The positions of the parameters that a region calls. */
function calledParameters(statics: Statics, { fn, start, end }: Region): number[] {
  const { list, locals, declarations } = statics.steps(fn);
  const steps = list.slice(start.index, end);
  const called = steps
    .flatMap(({ expr }) => partsOf(expr))
    .flatMap((part): readonly Local[] => {
      if (part.kind !== "call") return [];
      const callee = unwrapped(/^(invoke|apply)$/.test(calleeName(part)) ? part.args[0] : part.callee);
      return (callee?.kind === "name" && locals.get(callee)) || [];
    })
    .filter((local) => !declarations.has(local));
  return fn.params.flatMap(({ name }, index) => (called.some((local) => local.name === name) ? [index] : []));
}

function unwrapped(expr: Expr | undefined): Expr | undefined {
  return expr?.kind === "call" && /^(forward|move|ref)$/.test(calleeName(expr)) ? expr.args[0] : expr;
}
