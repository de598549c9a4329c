/** Finds the functions that use something which is made once and kept in a global, a static or a singleton. */
import type { FunctionFact } from "../../facts/outline";
import { Flows } from "../../flow/flows";
import type { Flow } from "../../flow/graph";
import { storeOf, Stores } from "../../flow/stores";
import { describe, lastField, paths, type Path, type Value } from "../../flow/values";
import { MAX_WRAPPERS } from "../../limits";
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
  const handsOut = (flow: Flow): boolean => paths(flow.returns).length > 0;
  return [...new Set([...named, ...(home ? callersWhile(program, home, handsOut) : [])])];
}

/** A function, and its callers for as long as `passesOn` says that they get hold of what it has. */
export function callersWhile(program: Program, fn: FunctionFact, passesOn: (flow: Flow) => boolean): FunctionFact[] {
  const depths = new Map([[fn, 0]]);
  for (const [current, depth] of depths) {
    if (depth >= MAX_WRAPPERS || !passesOn(program.shared(Flows).of(current))) continue;
    for (const caller of program.calls.callers(current)) if (!depths.has(caller)) depths.set(caller, depth + 1);
  }
  return [...depths.keys()];
}

export function isFromCaller(value: Value): boolean {
  return paths(value).some(({ root }) => root.kind === "param");
}
