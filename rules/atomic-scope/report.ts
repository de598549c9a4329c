/** Words a hazard for the user. */
import {
  certain,
  chainOf,
  describe,
  doubtful,
  likely,
  type Atomic,
  type BlockHazard,
  type DeviceHazard,
  type MemoryKind,
  type Program,
  type Range,
} from "../../analysis/queries";
import { code, placeOf, qualified } from "../evidence";
import type { Finding, Race } from "../rule";
import { findingOf, type Draft } from "../severity";
import { widen } from "./fixes";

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

function common(
  atomic: Atomic,
  related: Draft["related"],
): Pick<Draft, "rule" | "at" | "related" | "subject" | "cause"> {
  const { named, target } = atomic.effect;
  const calls = chainOf(atomic)
    .slice(0, -1)
    .filter(({ frame }) => !frame.lambda);
  const call = calls.at(-1);
  return {
    rule: ID,
    at: named?.declaration ?? named?.at ?? atomic.at,
    related: [
      { at: atomic.at, message: "the atomic operation" },
      ...calls.map(({ at, frame }) => ({ at, message: `reached from ${code(frame.fn.name)}` })),
      ...related,
    ],
    subject: `${qualified(atomic.frame.fn)} ${describe(target)}`,
    // The overloads of a wrapper that one call may mean are one cause.
    cause:
      call && atomic.frame.fn.params.length > 0
        ? `${atomic.frame.fn.name} ${placeOf(call.at)} ${describe(target)}`
        : undefined,
  };
}

/** Both read the old value, so the second to write undoes the first. */
function raceOf(name: string, [own, other]: readonly [string, string], at: Range, rival: Range): Race {
  return {
    steps: [
      { lane: own, at, label: `reads ${name}` },
      { lane: other, at: rival, label: `updates ${name}` },
      { lane: own, at, label: `writes ${name}, and that update is lost` },
    ],
    missing: { first: 2, then: 1, label: "the scope is too narrow" },
    needsThreads: false,
  };
}

export function reportBlocks(program: Program, { kernel, atomic, launch, evident }: BlockHazard): Finding {
  const resource = describe(atomic.effect.target);
  const unseen = evident
    ? likely("the kernel asks which block it is")
    : doubtful("no launch shows that there are several blocks");
  return findingOf({
    ...common(atomic, []),
    links: [launch ? certain("this launch may have several blocks", launch.at) : unseen],
    message: `different blocks of ${code(kernel.name)} reach the same ${code(resource)}, but this is atomic only within one block`,
    advice: "Use device scope.",
    resource,
    race: raceOf(code(resource), ["one block", "another block"], atomic.at, atomic.at),
    fixes: () => widen(program, atomic, "device"),
  });
}

export function reportDevices(program: Program, { update, launch, rival, memory, doubts }: DeviceHazard): Finding {
  const resource = describe(update.base);
  const name = code(resource);
  const host = rival.effect.kind === "atomic";
  const other = host ? "the host" : "another GPU";
  // Widening would hide a live bug: most machines have no native atomics between GPU and host.
  const hopeless = host && memory?.kind === "pinned";
  return findingOf({
    ...common(update.atomic, [
      { at: launch.at, message: "the kernel is launched here" },
      {
        at: rival.at,
        message: `${host ? `the host updates ${name}` : "another GPU is selected"} here, with no wait between`,
      },
      memory?.node && { at: memory.node.at, message: `${name} is allocated here` },
    ]),
    links: doubts,
    message: `${other} updates ${name} at the same time, but this is atomic only within one GPU; system scope ${memory ? NEEDS[memory.kind] : NEEDS_ANY}`,
    advice: hopeless
      ? "System scope alone does not repair this on most machines. Use managed memory, or let the GPU and the host take turns."
      : "Use system scope, and check the device attribute when the program starts.",
    resource,
    race: raceOf(name, ["one GPU", other], update.atomic.at, host ? rival.at : update.atomic.at),
    fixes: () => (hopeless ? [] : widen(program, update.atomic, "system")),
  });
}
