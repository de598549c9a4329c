/** Elements of a table that the current device picks: `streams[activeDevice()]` is one stream on each device. */
import { CURRENT_DEVICE } from "../../analysis/apis/gpu";
import { nodesOf, type Flow } from "../../analysis/flow/graph";
import { paths, pathsIn, type Path, type Value } from "../../analysis/flow/values";

/** A project's own accessor, which often keeps the number in a thread-local variable. */
const DEVICE_ACCESSOR = /^(get_?)?((current|active)_?)?(cuda_?|hip_?)?(device|gpu)_?(id|index|ordinal)?$/i;

export function isCurrentDevice(flow: Flow, path: Path): boolean {
  const asks = ({ root: { kind, name, args } }: Path): boolean =>
    CURRENT_DEVICE.test(name) || (kind === "result" && args?.length === 0 && DEVICE_ACCESSOR.test(name));
  const assigned = nodesOf(flow, "assign").filter(({ effect }) => effect.target.key === path.key);
  return asks(path) || assigned.some(({ effect }) => paths(effect.value).some(asks));
}

/** A key that is the same for each reading of the current device, in any flow. */
export function identityOf(flow: Flow, value: Value): string {
  return pathsIn(value)
    .slice(1)
    .filter((input) => isCurrentDevice(flow, input))
    .reduce((key, input) => key.replaceAll(input.key, "<current device>"), value.key);
}
