/** A staging puts a call's own data in something that exists once, and then uses it. Three kinds of thing serve so. */
import type { FunctionFact } from "../../facts/outline";
import type { Span } from "../../facts/span";
import type { Node } from "../../flow/graph";
import type { Value } from "../../flow/values";
import type { Guarded } from "../locks";
import type { Scene } from "../scene";

export interface Resource extends Guarded {
  /** The same in every flow. */
  readonly key: string;
  readonly name: string;
  readonly declared?: Span;
}

export interface Write {
  readonly resource: Resource;
  readonly node: Node;
  /** What is written. */
  readonly content: Value;
  /** Where in the resource, if not at its start. */
  readonly offset: readonly Value[];
  /** The same step reads it again. */
  readonly readsBack?: boolean;
}

export interface Reader {
  readonly name: string;
  /** Where device code reads the resource. */
  readonly at?: Span;
}

export interface Use<U extends Node = Node> {
  readonly node: U;
  /** Absent for a copy that only takes the result back. */
  readonly reader?: Reader;
}

/** Device symbols, scratch buffers or library handles. */
export interface Medium<W extends Write, U extends Node> {
  /** It exists once on each GPU, and enqueued work uses it, which no lock orders by itself. */
  readonly onDevice: boolean;
  writesIn(scene: Scene): W[];
  useAt(scene: Scene, node: Node, write: W): Use<U> | undefined;
  writersOf(resource: W["resource"]): readonly FunctionFact[];
  /** Whether its users change it, so that even the same bytes do harm when they are written again. */
  isChangedByUse(resource: W["resource"], uses: readonly Use<U>[], scene: Scene): boolean;
  /** Whether two resources with one key may still be two, and whether another has a resource's name. */
  areApart?(a: W["resource"], b: W["resource"]): boolean;
  hasNamesake?(resource: W["resource"]): boolean;
  /** Some reader anywhere, if data that is left in it matters to later calls. */
  anyReader(resource: W["resource"]): Reader | undefined;
}

export function launchesOf<U extends Node>({ uses }: { readonly uses: readonly Use<U>[] }): Use<U>[] {
  return uses.filter(({ reader }) => reader);
}

export function sameResource(a: Write, b: Write): boolean {
  return a.resource.key === b.resource.key;
}
