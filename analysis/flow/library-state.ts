import type { Lowering } from "./lowering";

const states = new WeakMap<Lowering, Map<unknown, unknown>>();

/** What the libraries remember from one call to the next while a flow is lowered: one instance for each class. */
export function stateOf<T>(lowering: Lowering, State: new (lowering: Lowering) => T): T {
  let own = states.get(lowering);
  if (!own) states.set(lowering, (own = new Map()));
  if (!own.has(State)) own.set(State, new State(lowering));
  return own.get(State) as T;
}
