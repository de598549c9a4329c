/** The symbols, buffers or handles that have to be repaired at once, with all their writes. */
import {
  launchesOf,
  type Medium,
  type Scene,
  type Staging,
  type Stagings,
  type Step,
  type Write,
} from "../../../analysis/queries";
import type { Staged } from "../hazards";

export interface Group<S extends Staging = Staging> {
  readonly resources: readonly [S["resource"], ...S["resource"][]];
  readonly stagings: readonly S[];
  /** Something else has the first resource's name. */
  readonly hasNamesake: boolean;
  writesIn(scene: Scene): readonly Write[];
}

export function groupOf<W extends Write, U extends Step>(
  medium: Medium<W, U> & { readonly stagings: Stagings<W, U> },
  {
    lead: { staging },
    together,
  }: Pick<Staged<Staging<W, U>>, "together"> & { readonly lead: { readonly staging: Staging<W, U> } },
): Group<Staging<W, U>> {
  const others = new Map(together.map(({ resource }) => [resource.key, resource]));
  others.delete(staging.resource.key);
  const resources = [staging.resource, ...others.values()] as const;
  return {
    resources,
    stagings: [...new Set([staging, ...together, ...resources.flatMap(medium.stagings.ofResource)])],
    hasNamesake: medium.hasNamesake?.(staging.resource) ?? false,
    writesIn: (scene) => medium.writesIn(scene),
  };
}

export function isLaunched(staging: Staging): boolean {
  return launchesOf(staging).length > 0;
}

/** "`a`", "`a` and `b`" or "`a` and 2 more" */
export function titleOf({ resources }: Group): string {
  const names = resources.map(({ name }) => `\`${name}\``);
  return names.length > 2 ? `${names[0] ?? ""} and ${names.length - 1} more` : names.join(" and ");
}
