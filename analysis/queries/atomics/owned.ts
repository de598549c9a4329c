/** Objects that each thread, or each turn of a loop, makes for itself. */
import { within } from "../../flow/alias";
import { chainOf, nodesOf, type Flow, type Node } from "../../flow/graph";
import { indexesOf, nestedItems, paths, pathsIn, type Path, type Root, type Value } from "../../flow/values";

/** `start` is the node of the thread or loop. A variable there that was given a pointer from outside does not count. */
export function isMadeIn(flow: Flow, start: Node, object: Path): boolean {
  const isOutside = ({ root }: Path): boolean => root.kind !== "fresh" && !isDeclaredIn(start, root);
  return (
    isDeclaredIn(start, object.root) &&
    !(object.root.items ?? []).flatMap(nestedItems).flatMap(paths).some(isOutside) &&
    !givenTo(flow, object).flatMap(nestedItems).flatMap(paths).some(isOutside)
  );
}

/** Whether a thread picks the object from a table by a variable of its own, such as its number. */
export function isPickedIn(flow: Flow, thread: Node, base: Value, object: Path): boolean {
  return [...givenTo(flow, object), base]
    .flatMap(pathsIn)
    .flatMap(indexesOf)
    .flatMap(pathsIn)
    .some((path) => isDeclaredIn(thread, path.root) && !countsAlike(flow, path));
}

/** What is assigned to an object, or to something that it is reached through. */
function givenTo(flow: Flow, object: Path): Value[] {
  return nodesOf(flow, "assign")
    .filter(({ effect }) => within(object, effect.target) !== "no")
    .map(({ effect }) => effect.value);
}

/** A loop's counter that starts from a constant runs through the same numbers in every thread. */
function countsAlike(flow: Flow, variable: Path): boolean {
  const stores = nodesOf(flow, "assign").filter(({ effect }) => effect.target.key === variable.key);
  return (
    stores[0]?.effect.value.kind === "constant" &&
    stores.every(({ effect }) => pathsIn(effect.value).every(({ key }) => key === variable.key))
  );
}

function isDeclaredIn({ frame: home, at }: Node, { kind, frame, variable }: Root): boolean {
  if (kind !== "local" || !frame) return false;
  if (frame === home) return (variable?.at.start ?? 0) > at.start;
  return chainOf({ frame, at }).some((site) => site.frame === home && site.at.start >= at.start);
}
