/** The GPU calls that a function's flow has, each at the place in that function which leads to it. */
import type { Range } from "../../facts/span";
import { Flows } from "../../flow/flows";
import { chainOf, is, nodesOf, type Node, type Site } from "../../flow/graph";
import { isEnqueued } from "../../flow/order";
import { allocationOf, describe, type Value } from "../../flow/values";
import type { Model } from "../../settings";
import { nameOfWork } from "../accesses";
import { code } from "../answer";
import { nameOfStream } from "../same";
import { Scene } from "../scene";
import { outermost } from "../sites";
import { modelFor } from "./models";

/** One question about a step. What is not shown to be safe is unknown, and `reason` then says what is missing. */
export interface Answer {
  readonly safe: boolean;
  readonly reason: string;
  /** The lock that it relies on. */
  readonly relies?: Range;
}

export const safe = (reason: string, relies?: Range): Answer => ({ safe: true, reason, relies });
export const unknown = (reason: string): Answer => ({ safe: false, reason });

export interface Sighting {
  readonly kind: "copy" | "launch" | "record" | "wait" | "call";
  /** Such as "copy to `taps` on `stream`". */
  readonly title: string;
  readonly site: Site;
  /** A call of a helper may lead to many. */
  readonly steps: readonly [Node, ...Node[]];
  readonly model?: Model;
}

/** The same scene, with the host's accesses to whatever its asynchronous copies use. */
export function withHostAccesses(plain: Scene): Scene {
  const { program, flow, wary } = plain;
  const watched = nodesOf(flow, "copy").flatMap(({ effect: { blocking, direction, source, target } }) =>
    blocking || direction === "on-device"
      ? []
      : [...(source && direction !== "to-host" ? [source] : []), ...(direction === "to-device" ? [] : [target])],
  );
  if (watched.length === 0) return plain;
  return new Scene(program, program.shared(Flows).watching(flow.fn, watched.flatMap(allocationOf)), wary);
}

export function sightingsIn(scene: Scene): Sighting[] {
  const found = new Map<string, Sighting & { steps: [Node, ...Node[]] }>();
  for (const node of scene.flow.nodes) {
    const seen = sight(scene, node);
    if (!seen) continue;
    const site = outermost(node);
    const key = `${site.at.start} ${seen.kind} ${seen.kind === "call" ? seen.title : ""}`;
    const callee = chainOf(node).find(({ frame }) => frame.depth > 0)?.frame.fn;
    const through = callee
      ? `, through ${code(callee.name.replace(/^operator/, `${callee.scope.at(-1) ?? ""}::$&`))}`
      : "";
    if (!found.get(key)?.steps.push(node))
      found.set(key, { ...seen, title: seen.title + through, site, steps: [node] });
  }
  return [...found.values()];
}

/** Where a step is, as seen from its scene's function: "on line 11". */
export function lineOf({ program, flow }: Scene, step: Site): string {
  return program.where(outermost(step).at, flow.fn.at);
}

/** The stream and the event that a step names. */
export function handlesOf(node: Node): { readonly stream?: Value; readonly event?: Value } {
  if (is(node, "wait")) {
    const { on, target, by } = node.effect;
    return on === "stream" ? { stream: target } : { stream: by, event: target };
  }
  if (!isEnqueued(node) || node.effect.streamUnknown) return {};
  return { stream: node.effect.stream, event: is(node, "record") ? node.effect.event : undefined };
}

function sight(scene: Scene, node: Node): Pick<Sighting, "kind" | "title" | "model"> | undefined {
  const { effect } = node;
  const { stream } = handlesOf(node);
  const on = stream ? nameOfStream(stream) : "an unknown stream";
  if (effect.kind === "copy")
    return {
      kind: "copy",
      title: `${effect.source ? "copy to" : "fill of"} ${code(describe(effect.target))} on ${on}`,
    };
  if (is(node, "launch")) {
    const { kernel, library } = node.effect;
    const isHandle = library === undefined && kernel.kind === "path";
    const name = isHandle ? describe(kernel) : nameOfWork(scene, node);
    const byApi = library !== undefined || scene.program.apis.row(name) !== undefined;
    return { kind: "launch", title: `launch ${byApi ? "by" : "of"} ${code(name)} on ${on}` };
  }
  if (effect.kind === "record") return { kind: "record", title: `record of ${code(describe(effect.event))} on ${on}` };
  if (effect.kind === "wait" && !effect.incidental) {
    const { target, by } = effect;
    const what = !target ? "the device" : effect.on === "stream" ? nameOfStream(target) : code(describe(target));
    return { kind: "wait", title: `wait of ${by ? nameOfStream(by) : "the host"} for ${what}` };
  }
  if (!is(node, "call")) return undefined;
  const model = modelFor(scene, node);
  return model || node.effect.cut ? { kind: "call", title: `call of ${code(node.effect.name)}`, model } : undefined;
}
