/** How two stagings stand to each other. */
import { spanKey } from "../../facts/span";
import { exclusive } from "../../flow/branches";
import { is } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { inputsOf } from "../../flow/values";
import { launchesOf, sameResource } from "./medium";
import type { Staging } from "./stagings";

/** Whether another write puts other bytes where this one puts fixed ones. */
export function differs(a: Staging, b: Staging): boolean {
  const where = ({ offset }: Staging): string =>
    offset.flatMap((part) => (numberOf(part) === 0 ? [] : part.key)).join();
  return (
    where(a) === where(b) &&
    (b.data.varies || a.data.bytes !== b.data.bytes) &&
    (b.overlap !== undefined || a.flow === b.flow)
  );
}

/** Whether each caller may write a part of its own. */
export function isSlice({ offset }: Staging): boolean {
  return offset.some((part) => inputsOf(part).length > 0);
}

export function firstLaunch(staging: Staging): string | undefined {
  const [use] = launchesOf(staging);
  return use && spanKey(use.node.at);
}

/** Whether two writes in one function feed one launch or write one resource, and can both happen or set up one kernel. */
export function areStagedTogether(a: Staging, b: Staging): boolean {
  if (a.site.frame.fn !== b.site.frame.fn) return false;
  if (a.flow === b.flow && exclusive(a.node, b.node)) return is(a.node, "configure") && sameResource(a, b);
  const launches = launchesOf(b).map(({ node }) => spanKey(node.at));
  return sameResource(a, b) || firstLaunch(a) === firstLaunch(b) || launches.includes(firstLaunch(a) ?? "");
}
