/** An interface that works on whichever object was last made "current" can serve only one caller at a time. */
import type { Expr } from "../../facts/code";
import type { FunctionFact, VariableFact } from "../../facts/outline";
import { hasPart, type Code } from "../../facts/walk";
import { MAX_SIGN_FUNCTIONS } from "../../limits";
import type { Program } from "../../program/program";
import { contextOf, refOf, type TypeRef } from "../../program/types";
import type { Sign } from "../invitation";
import { calleeOf, isOwn, rootOf } from "./code";

const ALLOCATES = /^make_|alloc/;

/** The entry, or a function that it calls, picks its object by a global that another sets from an argument. */
export function currentObject(program: Program, entry: FunctionFact): Sign | undefined {
  const { calls } = program;
  if (takesLock(program, entry)) return undefined;
  for (const user of [entry, ...calls.sureCallees(entry)])
    for (const global of globalsIn(program, user)) {
      const setters = selects(program, user, global, entry) ? calls.usersOfGlobal(global) : [];
      const sets = (fn: FunctionFact): boolean =>
        fn !== entry && fn !== user && setsFromArgument(program, fn, global.name) && !takesLock(program, fn);
      if (setters.slice(0, MAX_SIGN_FUNCTIONS).some(sets))
        return { at: global.nameAt, reason: `every call works through the global \`${global.name}\`, with no lock` };
    }
  return undefined;
}

function takesLock({ reach, sources }: Program, fn: FunctionFact): boolean {
  return reach.guards(fn) && !sources.words(fn).all.has("#omp");
}

/** The globals, and the static members of its class, that a function names and all threads share. */
function globalsIn({ sources, names, types }: Program, fn: FunctionFact): VariableFact[] {
  const { all, called } = sources.words(fn);
  const members = types
    .ownerOf(fn)
    ?.fields.filter(({ name, specifiers }) => all.has(name) && specifiers.includes("static"));
  const globals = [...all].flatMap((word) => (called.has(word) ? [] : (names.variable(word, [], fn) ?? [])));
  return [...(members ?? []), ...globals].filter((fact) => isOwn(fact) && !fact.specifiers.includes("thread_local"));
}

/** It points to an object, is an index into a table of them, or decides what an accessor returns. */
function selects(program: Program, fn: FunctionFact, global: VariableFact, entry: FunctionFact): boolean {
  const { types, names, sources } = program;
  const isSubject = (type: TypeRef): boolean => holdsWork(program, type, [fn, entry]);
  if (fn.params.length === 0 && isSubject(refOf(fn.returns, contextOf(fn)))) return true;
  if (isSubject(refOf(global.type, contextOf(global)))) return true;
  return hasPart(sources.body(fn).block, (code) => {
    if (code.kind !== "index" || code.index.kind !== "name" || code.index.name !== global.name) return false;
    const table = names.variable(rootOf(code.object), [], fn);
    return table !== undefined && isSubject(types.element(refOf(table.type, contextOf(table))));
  });
}

/** An object whose data these functions use, or that does GPU work. A logger that the user installs is neither. */
function holdsWork({ types, sources, calls, reach }: Program, type: TypeRef, users: readonly FunctionFact[]): boolean {
  const isUsed = ({ name }: { readonly name: string }): boolean => users.some((fn) => sources.words(fn).all.has(name));
  return types
    .resolve(types.element(type))
    .classes.some(
      ({ fact }) =>
        fact.methods.length === 0 ||
        fact.fields.some(isUsed) ||
        fact.methods.filter(isUsed).some((method) => calls.definitions(method, fact).some(reach.gpu)),
    );
}

function setsFromArgument({ sources }: Program, fn: FunctionFact, word: string): boolean {
  const isArgument = (code: Code): boolean =>
    code.kind === "name" &&
    (code.name === "this" ? fn.name !== fn.scope.at(-1) : fn.params.some(({ name }) => name === code.name));
  // `new Context(device)` makes the one object, and chooses among none.
  const chooses = (value: Expr): boolean =>
    hasPart(value, isArgument) && !hasPart(value, (code) => code.kind === "new" || ALLOCATES.test(calleeOf(code)));
  const assigns = (code: Code): boolean =>
    code.kind === "assign" && code.target.kind === "name" && code.target.name === word && chooses(code.value);
  return sources.changes(fn).has(word) && hasPart(sources.body(fn).block, assigns);
}
