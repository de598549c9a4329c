/** Which memory enqueued work reads and writes. */
import { nodesOf } from "../flow/graph";
import { footprint, kernelsOf } from "../flow/kernels";
import { describe, type Path } from "../flow/values";
import { MAX_STREAM_WORK } from "../limits";
import { flatMapped } from "../lists";
import type { Work } from "./ordered";
import type { Scene } from "./scene";

export interface Access {
  readonly node: Work;
  readonly place: Path;
  /** "update" is atomic. "poll" waits for somebody else to write. */
  readonly mode: "read" | "write" | "update" | "poll";
  /** The only elements of the place that it touches, where a kernel names each by a number. */
  readonly elements?: readonly number[];
  /** The only fields of those elements that it touches. */
  readonly fields?: readonly string[];
  /** The code that makes it was not seen, nor was the kernel's prototype. */
  readonly guessed: boolean;
}

const known = new WeakMap<Scene, Map<Work, readonly Access[]>>();

/** An operand that may be one of several places names none of them surely, and is left out. */
export function accessesOf(scene: Scene, node: Work): readonly Access[] {
  let table = known.get(scene);
  if (!table) known.set(scene, (table = new Map<Work, readonly Access[]>()));
  let found = table.get(node);
  if (!found && node.effect.kind !== "record") {
    const {
      reads,
      writes,
      updates,
      polls,
      elements,
      fields,
      unsure,
      guessed: whole,
    } = footprint(scene.program, node.effect);
    const modes = [
      ["write", writes],
      ["read", reads],
      ["update", updates],
      ["poll", polls],
    ] as const;
    found = flatMapped(modes, ([mode, places]) =>
      flatMapped(places, (value): Access[] => {
        const place = value.kind === "address" ? value.target : value;
        const guessed = whole || (mode === "write" && unsure?.has(value.key) === true);
        return place.kind === "path"
          ? [{ node, place, mode, guessed, elements: elements?.get(value.key), fields: fields?.get(value.key) }]
          : [];
      }),
    );
    table.set(node, found);
  }
  return found ?? [];
}

/** The copies and launches of a scene, in the order of the source. */
export function workIn({ flow }: Scene): Work[] {
  return [...nodesOf(flow, "copy"), ...nodesOf(flow, "launch")].sort((a, b) => a.id - b.id);
}

/** The same, but of very many only those that the fewest calls lead to. */
export function nearestWorkIn(scene: Scene): Work[] {
  return workIn(scene)
    .sort((a, b) => a.frame.depth - b.frame.depth)
    .slice(0, MAX_STREAM_WORK)
    .sort((a, b) => a.id - b.id);
}

/** Who reads and writes a place, or a part of it. */
export function accesses(scene: Scene, place: Path): Access[] {
  return workIn(scene).flatMap((node) =>
    accessesOf(scene, node).filter((access) => access.place.root.key === place.root.key),
  );
}

/** The kernel or the function that does some work, as the user names it. */
export function nameOfWork({ program }: Pick<Scene, "program">, { effect, call }: Work): string {
  if (effect.kind === "launch") {
    const name = effect.library ?? kernelsOf(program, effect)[0]?.name;
    if (name !== undefined || call?.launch) return name ?? describe(effect.kernel);
  }
  return call && "name" in call.callee ? call.callee.name : "the work";
}
