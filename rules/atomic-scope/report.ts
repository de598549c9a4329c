/** Words a hazard for the user. */
import type { MemoryKind } from "../../analysis/apis/rows";
import type { Span } from "../../analysis/facts/span";
import { chainOf } from "../../analysis/flow/graph";
import { describe } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code, qualified, tidy } from "../evidence";
import type { Finding, Related } from "../rule";
import type { BlockHazard } from "./blocks";
import type { DeviceHazard } from "./devices";
import { widen } from "./fixes";
import type { Atomic } from "./kernels";

export const ID = "atomic-scope";

/** What system scope needs from the machine, for each kind of memory. */
const NEEDS: Readonly<Record<MemoryKind, string>> = {
  managed: "on managed memory needs `concurrentManagedAccess`",
  pinned: "on mapped memory needs `hostNativeAtomicSupported`",
  heap: "on system-allocated memory needs `pageableMemoryAccess`",
  device: "on another GPU's memory needs native peer atomics",
};
const NEEDS_ANY =
  "needs `concurrentManagedAccess` on managed memory, `hostNativeAtomicSupported` on mapped memory and native peer atomics on another GPU's";

function placeOf({ at, effect: { named } }: Atomic): Span {
  return named?.declaration ?? named?.at ?? at;
}

function common(
  atomic: Atomic,
  related: readonly (Related | undefined)[],
): Pick<Finding, "rule" | "at" | "related" | "subject"> {
  const at = placeOf(atomic);
  const calls = chainOf(atomic)
    .slice(0, -1)
    .filter(({ frame }) => !frame.lambda)
    .map((site) => ({ at: site.at, message: `reached from ${code(site.frame.fn.name)}` }));
  return {
    rule: ID,
    at,
    related: tidy(at, [{ at: atomic.at, message: "the atomic operation" }, ...calls, ...related]),
    subject: `${qualified(atomic.frame.fn)} ${describe(atomic.effect.target)}`,
  };
}

export function reportBlocks(program: Program, { kernel, atomic, launch, evident }: BlockHazard): Finding {
  return {
    ...common(atomic, [launch && { at: launch.at, message: "this launch may have several blocks" }]),
    severity: !evident ? "note" : launch ? "error" : "warning",
    message: `different blocks of ${code(kernel.name)} reach the same ${code(describe(atomic.effect.target))}, but this is atomic only within one block`,
    advice: "Use device scope.",
    fixes: () => widen(program, atomic, "device"),
  };
}

export function reportDevices(program: Program, { update, launch, rival, memory }: DeviceHazard): Finding {
  const name = code(describe(update.base));
  const host = rival.effect.kind === "atomic";
  // Widening would hide a live bug: most machines have no native atomics between GPU and host.
  const hopeless = host && memory?.kind === "pinned";
  return {
    ...common(update.atomic, [
      { at: launch.at, message: "the kernel is launched here" },
      {
        at: rival.at,
        message: host
          ? `the host updates ${name} here, with no wait between`
          : "another GPU is selected here, with no wait between",
      },
      memory?.node && { at: memory.node.at, message: `${name} is allocated here` },
    ]),
    severity: "error",
    message: `${host ? "the host" : "another GPU"} updates ${name} at the same time, but this is atomic only within one GPU; system scope ${memory ? NEEDS[memory.kind] : NEEDS_ANY}`,
    advice: hopeless
      ? "System scope alone does not repair this on most machines. Use managed memory, or let the GPU and the host take turns."
      : "Use system scope, and check the device attribute when the program starts.",
    fixes: () => (hopeless ? [] : widen(program, update.atomic, "system")),
  };
}
