/** Which GPU a thread has selected. */
import { CURRENT_DEVICE } from "../apis/gpu";
import { familyOf } from "./alias";
import { exclusive } from "./branches";
import { chainOf, guardsOf, is, nodesOf, type Flow, type Node, type NodeOf, type Site } from "./graph";
import { numberOf } from "./operators";
import { indexesOf, keyed, lastField, paths, ZERO, type Path, type Value } from "./values";

/** The device that was current when the flow began. */
const FIRST_DEVICE = keyed("?", "<first device>", []);

type Place = Site & Pick<Node, "inside" | "guard">;

/** The device that an argument selects at a site, after `nodes`. One that was saved is the one that was current then. */
export function selectedBy(nodes: readonly Node[], site: Place, given: Value): Value {
  if (given.kind === "constant") return given;
  const saved = queryFor(nodes, site, given) ?? startOfGuard(nodes, site);
  if (!saved) return given;
  const earlier = nodes.findLast(
    (node) => is(node, "set-device") && node.id < saved.id && node.inside.thread === saved.inside.thread,
  );
  return earlier && is(earlier, "set-device") ? earlier.effect.device : FIRST_DEVICE;
}

/** The `cudaGetDevice` that gave a value, if nothing else can have. */
function queryFor(nodes: readonly Node[], site: Place, given: Value): Node | undefined {
  const isStore = (node: Node): node is NodeOf<"assign"> => is(node, "assign") && node.effect.target.key === given.key;
  const query = given.kind === "path" ? nodes.findLast(isStore) : undefined;
  if (!query || !paths(query.effect.value).some(({ root }) => CURRENT_DEVICE.test(root.name))) return undefined;
  const hadValue =
    paths(given).some(({ root }) => root.kind !== "local") ||
    nodes.some((node) => node !== query && isStore(node) && node.effect.value.kind !== "constant");
  if (hadValue && query.guard && !guardsOf(site).includes(query.guard)) return undefined;
  // The rest of a loop may change the variable. Only after a switch of device in that loop is it surely a saved one.
  const loop = site.inside.loops.at(-1);
  if (!loop || query.inside.loops.includes(loop) || site.inside.thread !== query.inside.thread) return query;
  return nodes.some((node) => node.id > loop.id && is(node, "set-device")) ? query : undefined;
}

/** A local object that selects a device as it starts, and again as it ends, puts back the one that it found. */
function startOfGuard(nodes: readonly Node[], site: Site): Node | undefined {
  const ending = chainOf(site).findLast(({ frame }) => frame.fn.name.startsWith("~"))?.frame;
  const guard = ending?.self;
  if (!ending || guard?.kind !== "path" || guard.root.kind !== "local") return undefined;
  const builds = ({ frame }: Site): boolean => frame.self?.key === guard.key && `~${frame.fn.name}` === ending.fn.name;
  return nodes.find((node) => is(node, "set-device") && chainOf(node).some(builds));
}

/** The call that selected the device of a step. A new thread starts on device 0, whatever its parent has selected. */
export function deviceAt(flow: Flow, step: Node): NodeOf<"set-device"> | undefined {
  return nodesOf(flow, "set-device").findLast(
    (node) => node.id < step.id && node.inside.thread === step.inside.thread && !exclusive(node, step),
  );
}

/** Whether two numbers, or two entries of one table, surely differ: `0` and `1`, `ids[i]` and `ids[i + 1]`. */
export function areApart(a: Value, b: Value): boolean {
  if (a.kind === "path" && b.kind === "path") {
    const picks = (path: Path): readonly Value[] => [...(path.root.args ?? []), ...indexesOf(path)];
    const [mine, theirs] = [picks(a), picks(b)];
    const alike = familyOf(a) === familyOf(b) && lastField(a)?.name === lastField(b)?.name;
    return alike && mine.some((pick, index) => areApart(pick, theirs[index] ?? pick));
  }
  const [[left, x], [right, y]] = [shifted(a), shifted(b)];
  return left === right && x !== y;
}

/** A number as the key of what varies in it, and the constant that is added. */
function shifted(value: Value): readonly [string, number] {
  const [base, step] = value.kind === "computed" && (value.op === "+" || value.op === "-") ? value.operands : [];
  const [whole, added] = [numberOf(value), numberOf(step)];
  if (whole !== undefined) return ["", whole];
  return base && added !== undefined && value.kind === "computed"
    ? [base.key, value.op === "+" ? added : -added]
    : [value.key, 0];
}

/** Equal keys mean one device. Where the flow has selected none, that is taken to be device 0. */
export function deviceKey(device: Value = FIRST_DEVICE): string {
  return device.key === FIRST_DEVICE.key ? ZERO.key : device.key;
}

/** Whether threads that run the same code may select different devices with it. */
export function mayVary(device: Value): boolean {
  return device.kind !== "constant" && device.key !== FIRST_DEVICE.key;
}
