/** Mutexes that each call makes anew, and that no other thread is handed. */
import { LOCK_TYPE, SETS_UP } from "../../apis/guards";
import type { FunctionFact, VariableFact } from "../../facts/outline";
import { contains } from "../../facts/span";
import { partsOf, type Code } from "../../facts/walk";
import type { Node } from "../../flow/graph";
import { isStatic, paths, pathsIn, type Value } from "../../flow/values";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";
import { filesExpanding, functionsAround, macroAround } from "./candidates";
import { EVERY_COPY, type Copying } from "./copying";
import { guardedBy } from "./guarded";
import { automaticMentionsIn } from "./mentions";
import { foreignCall, sharedState, type ForeignCall, type Sharing } from "./sharing";
import { initialiserOf, isRootOf, localsOf, typeOf, type Static } from "./statics";
import type { Guarded } from "./touches";
import { traceOf } from "./traces";

type Automatic = Static & { readonly home: FunctionFact };

const BY_CALL: Copying = {
  byMacros: false,
  parameters: [],
  isFixedBy: () => false,
  reason: () => undefined,
  copyOf: () => EVERY_COPY,
  multiplies: () => false,
};

/** Those that a file's text declares, itself or in a macro, and that guard shared state or a call of outside code. */
export function automaticLocksIn(program: Program, file: string): (Sharing | ForeignCall)[] {
  const { sources } = program;
  const homes = automaticMentionsIn(sources.text(file) ?? "").flatMap(({ offset, type }) => {
    const macro = macroAround(program, file, offset);
    if (!macro) return functionsAround(program, file, offset);
    return [...filesExpanding(program, macro)].flatMap((other) => sources.functionsUsing(other, type));
  });
  const locals = [...new Set(homes)].flatMap((home) =>
    isDeviceOnly(home) ? [] : [...localsOf(program, home).keys()].map((variable) => ({ variable, home })),
  );
  return locals.flatMap((item) => {
    const { at } = item.variable;
    if ((at.macro ?? at).file !== file || !isOwnLock(program, item) || isHandedOn(program, item)) return [];
    const guarded = guardedBy(program, item).map(onHost);
    const found = sharedState(program, guarded, BY_CALL) ?? foreignCall(program, item, guarded, BY_CALL);
    const reason = { each: `call of \`${item.home.name}\``, related: [] };
    return found ? [{ instances: [item] as const, copying: BY_CALL, reason, ...found }] : [];
  });
}

/** Around GPU work, the rules for that work say that the mutex is no protection. Only what the host stores is left. */
function onHost(guarded: Guarded): Guarded {
  const { region, touches } = guarded;
  if (![...region.steps].some(({ effect }) => /^(copy|launch|configure)$/.test(effect.kind))) return guarded;
  const stores = touches.filter(({ step, access }) => access === "write" && step.effect.kind === "assign");
  return { ...guarded, touches: stores.filter(({ through }) => !through.some(isDeviceOnly)), outside: undefined };
}

/** It is a lock, holds one by value, or is given a new one. */
function isOwnLock(program: Program, item: Automatic): boolean {
  const { type, specifiers } = item.variable;
  if (type.reference || specifiers.some((word) => /^(static|extern|thread_local)$/.test(word))) return false;
  const makes = (part: Code): boolean => {
    const made =
      part.kind === "new"
        ? part.value.type
        : part.kind === "name" && part.name.startsWith("make_")
          ? part.args[0]
          : undefined;
    return LOCK_TYPE.test(made?.name ?? "");
  };
  if (partsOf(initialiserOf(program, item)).some(makes)) return true;
  const { name, classes, indirect } = typeOf(program, item);
  const isLock = ({ type: own, specifiers: words }: VariableFact): boolean =>
    LOCK_TYPE.test(own.name) && !own.reference && own.pointers === 0 && !words.includes("static");
  if (classes.length > 0) return !indirect && classes.some(({ fact }) => fact.fields.some(isLock));
  return !indirect && (LOCK_TYPE.test(name) || name.endsWith("Mutex"));
}

/**
 * A lambda captures it, a team of threads shares it, or it leaves the function: in a static, in a result, or to code that
 * is not followed. A wait on a condition is such code, so a mutex that only serves as a way to sleep is left alone.
 */
function isHandedOn(program: Program, item: Automatic): boolean {
  const { variable, home } = item;
  const { lambdas = [] } = localsOf(program, home).get(variable) ?? {};
  const names = (code: Code): boolean =>
    partsOf(code).some((part) => part.kind === "name" && part.name === variable.name);
  const { block } = program.sources.body(home);
  if (partsOf(block).some((part) => part.kind === "lambda" && !lambdas.includes(part) && names(part))) return true;
  const { flow } = traceOf(program, home, { item });
  const holders = new Set<string>();
  const holds = (value: Value | undefined): boolean =>
    value !== undefined && pathsIn(value).some(({ root }) => isRootOf(item, root) || holders.has(root.key));
  const hands = ({ effect, stmt, inside: { thread } }: Node): boolean => {
    if (
      effect.kind === "assign" &&
      effect.value.kind !== "computed" &&
      holds(effect.value) &&
      paths(effect.value).every(({ root }) => root.kind !== "result")
    ) {
      const { root } = effect.target;
      holders.add(root.key);
      return isStatic(root) || root.kind === "this" || root.kind === "param";
    }
    const isMine = lambdas.length > 0 || !thread || contains(thread.at, variable.at);
    if (effect.kind === "lock") return holds(effect.mutex) && !isMine;
    if (effect.kind === "spawn")
      return stmt !== undefined && stmt.kind !== "omp" && lambdas.length === 0 && names(stmt);
    return (
      effect.kind === "call" &&
      (effect.args.some(holds)
        ? !SETS_UP.test(effect.name)
        : /^wait(_for|_until)?$/.test(effect.name) && effect.args.length > 0)
    );
  };
  return (
    flow.nodes.some(hands) ||
    (holds(flow.returns) && flow.returns.kind === "path" && flow.returns.root.kind !== "result")
  );
}
