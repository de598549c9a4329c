/** Which GPU a thread has selected. */
import { CURRENT_DEVICE } from "../apis/gpu";
import { is, type Node } from "./graph";
import { keyed, paths, ZERO, type Value } from "./values";

/** The device that was current when the flow began. */
const FIRST_DEVICE = keyed("?", "<first device>", []);

/** The device that an argument selects, after `nodes`. What `cudaGetDevice` gave is the one that was current then. */
export function selectedBy(nodes: readonly Node[], given: Value): Value {
  const stored = nodes.findLast((node) => is(node, "assign") && node.effect.target.key === given.key);
  if (
    !stored ||
    !is(stored, "assign") ||
    !paths(stored.effect.value).some(({ root }) => CURRENT_DEVICE.test(root.name))
  )
    return given;
  const earlier = nodes.findLast(
    (node) => is(node, "set-device") && node.id < stored.id && node.inside.thread === stored.inside.thread,
  );
  return earlier && is(earlier, "set-device") ? earlier.effect.device : FIRST_DEVICE;
}

/** Equal keys mean one device. Where the flow has selected none, that is taken to be device 0. */
export function deviceKey(device: Value = FIRST_DEVICE): string {
  return device.key === FIRST_DEVICE.key ? ZERO.key : device.key;
}

/** Whether threads that run the same code may select different devices with it. */
export function mayVary(device: Value): boolean {
  return device.kind !== "constant" && device.key !== FIRST_DEVICE.key;
}
