/** What carries over from one call of a function to the next. */
import { EVENT_TYPE } from "../../apis/gpu";
import type { FunctionFact } from "../../facts/outline";
import { Flows } from "../../flow/flows";
import { mayBe } from "../../flow/alias";
import { contradicts } from "../../flow/branches";
import { chainOf, guardsOf, is, meeting, nodesOf, type Flow, type Node } from "../../flow/graph";
import { isIn, storeOf, Stores } from "../../flow/stores";
import { dependsOn, isConfiguration, paths, pathsIn, type Path } from "../../flow/values";
import type { Program } from "../../program/program";
import type { Buffer } from "./buffers";

const KEPT_ROOTS = ["this", "global", "static"];

/** The next call finds the same buffer only if it is kept in an object or a global, and no argument picks it. */
export function persists({ value }: Buffer): boolean {
  return (
    value.kind === "path" &&
    paths(value).some((path) => {
      const kept =
        path.root.kind === "param"
          ? path.steps.some(({ kind }) => kind === "field")
          : KEPT_ROOTS.includes(path.root.kind);
      return kept && path.steps.every((step) => step.kind === "field" || pathsIn(step.index).length === 0);
    })
  );
}

/** Whether the next call cannot pass a node while the copy of the last call is still running. */
export function endsNextCall(program: Program, flow: Flow, node: Node, copy: Node): boolean {
  return skipsWait(flow, node) || waitsForOthers(flow, node, copy) || changesMode(program, flow, node, copy);
}

/** A build option, or a setting that only constructors write, takes the next call down the same branch. */
function changesMode(program: Program, flow: Flow, node: Node, copy: Node): boolean {
  if (!is(node, "assume")) return false;
  const { subject } = node.effect;

  if (!contradicts(node, guardsOf(copy))) return false;
  const kept = subject.kind === "path" && pathsIn(subject).every(({ root }) => KEPT_ROOTS.includes(root.kind));
  return (
    isConfiguration(subject) ||
    (kept && !assigns(flow, (target) => dependsOn(subject, target)) && !hasSetter(program, subject))
  );
}

function assigns(flow: Flow, test: (target: Path) => boolean): boolean {
  return nodesOf(flow, "assign").some(({ effect, inside }) => !inside.once && test(effect.target));
}

/** Whether callers can change a setting between two calls, through an entry point that does no GPU work. */
function hasSetter(program: Program, setting: Path): boolean {
  const store = storeOf(setting);
  const isSetter = (fn: FunctionFact): boolean =>
    fn.name !== store?.fact?.owner?.name &&
    program.entries.entry(fn) !== undefined &&
    !program.reach.gpu(fn) &&
    !program.reach.prepares(fn);
  const setters = (store && program.shared(Stores).writers(store))?.filter(isSetter) ?? [];
  return setters.some((fn) =>
    assigns(program.shared(Flows).of(fn), (target) => store !== undefined && isIn(store, target)),
  );
}

/** A wait for a stored event that only other functions set may cover whatever the last call left running. */
function waitsForOthers(flow: Flow, node: Node, copy: Node): boolean {
  const event = is(node, "wait") && !node.effect.by ? node.effect.target : undefined;
  const type = event?.kind === "path" ? storeOf(event)?.fact?.type.name : undefined;
  if (!event || !(type === "event" || EVENT_TYPE.test(type ?? ""))) return false;
  const [{ frame }] = meeting(node, copy);
  return ![
    ...nodesOf(flow, "record").filter(({ effect }) => mayBe(effect.event, event)),
    ...nodesOf(flow, "assign").filter(({ effect }) => mayBe(effect.target, event)),
  ].some((setter) => chainOf(setter).some((site) => site.frame === frame));
}

/** A wait under a flag that outlives the call, such as `if (busy)`, is taken to run when a copy is in flight. */
function skipsWait(flow: Flow, node: Node): boolean {
  if (
    !is(node, "assume") ||
    !pathsIn(node.effect.subject).some(
      ({ root, steps }) => root.kind !== "local" && (root.kind !== "param" || steps.length > 0),
    )
  )
    return false;

  return nodesOf(flow, "wait").some((wait) => contradicts(node, guardsOf(wait)));
}
