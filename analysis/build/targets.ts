/** The libraries and programs that CMake or Meson declare, and how they link. */
import type { Range } from "../facts/span";
import type { Compilation, Target } from "./builds";
import { readFlags } from "./command-line";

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
): Compilation[] {
  return targets.flatMap((target) => {
    const wrappers = new Map(
      target.sources.filter((source) => source.path === path).map(({ wrapper }) => [wrapper?.path, wrapper]),
    );
    if (wrappers.size === 0) return [];
    const flags = flagsOf(target);
    const holders = holdersOf(targets, target);
    return [...wrappers.values()].map((wrapper) => ({
      ...readFlags([...flags, ...(wrapper?.flags ?? [])]),
      target: { name: target.name, kind: target.kind },
      targets: holders,
      at: wrapper?.at ?? target.at,
    }));
  });
}

function holdersOf(targets: readonly DeclaredTarget[], first: DeclaredTarget): Target[] {
  const holders = new Set([first]);
  for (const held of holders) {
    if (held.kind === "program") continue;
    for (const target of targets) if (target.links.includes(held.name)) holders.add(target);
  }
  return [...holders].map(({ name, kind }) => ({ name, kind }));
}
