/** The libraries and programs that CMake or Meson declare, and how they link. */
import type { Range } from "../facts/span";
import type { Compilation, Target } from "./builds";
import { readFlags } from "./command-line";
import { append, type Budget, STEP } from "./reading";

export interface TargetSource {
  readonly path: string;
  /** For a generated file that includes `path`: its own name, its macros as flags and the command that wrote it. */
  readonly wrapper?: { readonly path: string; readonly flags: readonly string[]; readonly at: Range };
}

export interface DeclaredTarget extends Target {
  readonly at: Range;
  readonly sources: TargetSource[];
  /** Names of the targets whose code it takes in. */
  readonly links: string[];
}

export function compilationsIn(
  targets: readonly DeclaredTarget[],
  path: string,
  flagsOf: (target: DeclaredTarget) => readonly string[],
  budget: Budget,
): Compilation[] {
  const linkers = new Map<string, DeclaredTarget[]>();
  for (const target of targets) for (const name of target.links) append(linkers, name, target);
  return targets.flatMap((target) => {
    const wrappers = new Map(
      target.sources.filter((source) => source.path === path).map(({ wrapper }) => [wrapper?.path, wrapper]),
    );
    if (wrappers.size === 0) return [];
    const flags = flagsOf(target);
    const holders = holdersOf(linkers, target, budget);
    budget.spend(wrappers.size * flags.length * STEP);
    return [...wrappers.values()].map((wrapper) => ({
      ...readFlags([...flags, ...(wrapper?.flags ?? [])]),
      target: { name: target.name, kind: target.kind },
      targets: holders,
      at: wrapper?.at ?? target.at,
    }));
  });
}

function holdersOf(linkers: ReadonlyMap<string, DeclaredTarget[]>, first: DeclaredTarget, budget: Budget): Target[] {
  const holders = new Set([first]);
  for (const held of holders) {
    const users = held.kind === "program" ? [] : (linkers.get(held.name) ?? []);
    budget.spend(STEP + users.length * 5);
    for (const user of users) holders.add(user);
  }
  return [...holders].map(({ name, kind }) => ({ name, kind }));
}
