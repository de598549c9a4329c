/** A fix is complete or absent, so each step that builds one may give it up. */
class Obstacle extends Error {}

export function demand(condition: unknown, what: string): asserts condition {
  if (!condition) throw new Obstacle(what);
}

/** `undefined` if a demand was not met. */
export function attempt<T>(build: () => T): T | undefined {
  try {
    return build();
  } catch (error) {
    if (error instanceof Obstacle) return undefined;
    throw error;
  }
}
