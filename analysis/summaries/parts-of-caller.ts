/** Calls whose meaning depends on code that the caller supplies, so that no summary of the callee can stand for them. */
import type { Invocation } from "../flow/inlining";
import type { Lowering } from "../flow/lowering";
import { apiNamedBy } from "../flow/places";
import { bindTemplate } from "../flow/targets";
import { options, paths, type Target, type Value } from "../flow/values";
import { flatMapped } from "../lists";

/** The operators that lead from a wrapper to what it holds. */
const UNWRAPS = /^operator( |\[\]|\*|->)/;

export function isPartOfCaller(lowering: Lowering, target: Target, invocation: Invocation): boolean {
  return (
    unwraps(target, invocation) ||
    isGivenCode(lowering, invocation) ||
    callsTemplateArgument(lowering, target, invocation)
  );
}

export function unwraps({ fn }: Target, { silent }: Invocation): boolean {
  return silent === true && UNWRAPS.test(fn.name);
}

/** Whether a call is given a lambda, a function, or an object that holds one. */
export function isGivenCode(lowering: Lowering, { args, self }: Invocation): boolean {
  const holders = lowering.callbackHolders;
  const isCode = (value: Value): boolean =>
    options(value).some(({ kind }) => kind === "closure" || kind === "functions") ||
    apiNamedBy(lowering, value) !== undefined ||
    (holders.size > 0 && paths(value).some(({ root }) => holders.has(root.key)));
  return args.some(({ value }) => isCode(value)) || (self !== undefined && isCode(self));
}

/** Whether a template may call a policy class or a functor that works on the GPU, which its own words cannot show. */
export function callsTemplateArgument(lowering: Lowering, target: Target, { args, written }: Invocation): boolean {
  const { calls, reach, sources } = lowering.program;
  const { called } = target.fn.template || target.owner?.template ? sources.words(target.fn) : { called: undefined };
  if (!called?.size) return false;
  const bound = [
    ...bindTemplate(
      target,
      written ?? [],
      args.map(({ value }) => value),
    ).values(),
  ];
  return flatMapped(bound, (ref) => lowering.resolve(ref)?.classes ?? []).some(({ fact }) =>
    fact.methods.some(
      (method) =>
        (method.name === "operator()" || called.has(method.name)) &&
        calls.definitions(method, fact).some(reach.gpuNearby),
    ),
  );
}
