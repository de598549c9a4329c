/** Finds the functions that use something which is made once and kept in a global, a static or a singleton. */
import type { Type } from "../../facts/code";
import type { ClassFact, FunctionFact } from "../../facts/outline";
import { declared, hasPart } from "../../facts/walk";
import { Flows } from "../../flow/flows";
import type { Flow } from "../../flow/graph";
import { storeOf, Stores } from "../../flow/stores";
import { describe, isThreadLocal, lastField, pathsIn, type Path } from "../../flow/values";
import { LARGE_SCENE_NODES, MAX_WRAPPERS } from "../../limits";
import type { Program } from "../../program/program";
import type { Resource } from "./medium";

export interface Kept extends Resource {
  readonly place: Path;
}

/** A field is named by its declaration, since a singleton is `this` in its methods and a static in their callers. */
export function keptAt(place: Path): Kept {
  const { root } = place;
  const field = lastField(place)?.fact;
  const declaration = field ?? root.variable;
  const key = field ? `${field.file}:${field.nameAt.start}` : root.key;
  return { key, name: describe(place), declared: declaration?.nameAt, place };
}

/** The functions that can name a kept place, themselves or through accessors. */
export function usersOf(program: Program, { place }: Kept): FunctionFact[] {
  const store = storeOf(place);
  const home = place.root.kind === "static" ? place.root.frame?.fn : undefined;
  const named = (store && program.shared(Stores).users(store)) ?? [];
  const handsOut = (flow: Flow): boolean => pathsIn(flow.returns).some(({ root }) => root.key === place.root.key);
  const owner = holderOf(place);
  const holders = owner ? program.shared(StaticObjects).usersOf(owner) : [];
  return [...new Set([...named, ...holders, ...(home ? callersWhile(program, home, handsOut) : [])])];
}

/** A function, and its callers for as long as `passesOn` says that they get hold of what it has. */
export function callersWhile(program: Program, fn: FunctionFact, passesOn: (flow: Flow) => boolean): FunctionFact[] {
  const depths = new Map([[fn, 0]]);
  for (const [current, depth] of depths) {
    const flow = depth < MAX_WRAPPERS ? program.shared(Flows).of(current) : undefined;
    // What does that much is no wrapper.
    if (!flow || (depth > 0 && flow.nodes.length > LARGE_SCENE_NODES) || !passesOn(flow)) continue;
    for (const caller of program.calls.callers(current)) if (!depths.has(caller)) depths.set(caller, depth + 1);
  }
  return [...depths.keys()];
}

/** The class of the object that a function is handed, or is a method of, and that a place is a field of. */
export function holderOf({ root, steps }: Path): ClassFact | undefined {
  return root.kind === "this" || root.kind === "param"
    ? steps.find((step) => step.kind === "field")?.fact?.owner
    : undefined;
}

export class StaticObjects {
  /** The functions that can name a global or static object of a class, themselves or through its accessor. */
  readonly usersOf: (owner: ClassFact) => readonly FunctionFact[];

  constructor(private readonly program: Program) {
    const { calls, sources } = program;
    this.usersOf = program.memory.remember((owner: ClassFact) => {
      const isOfClass = (type: Type): boolean => type.name === owner.name || type.args.some(isOfClass);
      const declares = (fn: FunctionFact): boolean =>
        sources.words(fn).all.has("static") &&
        hasPart(sources.body(fn).block, (part) =>
          declared(part).some(({ specifiers, type }) => specifiers.includes("static") && isOfClass(type)),
        );
      sources.outline(owner.file);
      const globals = sources
        .filesMentioning(owner.name)
        .flatMap((file) => sources.outline(file).variables)
        .filter((fact) => isOfClass(fact.type) && (!fact.owner || fact.specifiers.includes("static")));
      const homes = [
        ...calls.using(owner.name).filter(declares),
        ...globals.flatMap((fact) => calls.usersOfGlobal(fact)),
      ];
      return [...new Set([...homes, ...homes.filter(({ returns }) => isOfClass(returns)).flatMap(calls.callers)])];
    });
  }

  /** Whether a place is in an object of a class that makes one of itself for each thread. */
  isPerThread(place: Path): boolean {
    const { calls, sources } = this.program;
    const owner = holderOf(place);
    const bodies =
      owner?.methods.flatMap((method) =>
        method.specifiers.includes("static") ? calls.definitions(method, owner) : [],
      ) ?? [];
    const mentions = (fn: FunctionFact): boolean => {
      const { all } = sources.words(fn);
      return (
        all.has("thread_local") ||
        sources
          .outline(fn.file)
          .variables.some(
            (variable) =>
              all.has(variable.name) && isThreadLocal({ kind: "global", key: "", name: variable.name, variable }),
          )
      );
    };
    return bodies.some(mentions);
  }
}
