/** Finds the atomics whose scope leaves out somebody who updates the same memory. */
import type { Type } from "../../facts/code";
import type { FunctionFact } from "../../facts/outline";
import { inContexts } from "../../flow/contexts";
import { MAX_CALLER_LEVELS } from "../../limits";
import type { Program } from "../../program/program";
import { Scene } from "../scene";
import { blockHazards, type BlockHazard } from "./blocks";
import { deviceHazards, type DeviceHazard } from "./devices";
import { kernelsAbove, mayUpdateShared, submitsSycl } from "./kernels";
import { Sharing } from "./sharing";

const SCOPE_NAMES = {
  block: ["thread_scope_block", "work_group", "sub_group", "memory_scope_work_group", "memory_scope_sub_group"],
  device: ["thread_scope_device", "memory_scope", "memory_scope_device"],
} as const;

export class Scopes {
  private readonly inKernel: (kernel: FunctionFact) => readonly BlockHazard[];
  private readonly inHost: (host: FunctionFact) => readonly DeviceHazard[];

  constructor(private readonly program: Program) {
    this.inKernel = program.memory.remember((kernel: FunctionFact) => blockHazards(program, kernel));
    this.inHost = program.memory.remember((host: FunctionFact) => deviceHazards(Scene.of(program, host)));
  }

  /** The atomic functions of a scope; its names; and the aliases, fields, globals and parameters whose types hold one. */
  words(scope: "block" | "device"): string[] {
    const { apis, sources } = this.program;
    const names: readonly string[] = SCOPE_NAMES[scope];
    const scoped = ({ type }: { readonly type: Type }): boolean =>
      type.args.some((arg) => [arg.name, ...arg.scope].some((word) => names.includes(word)));
    const declared = [...new Set(names.flatMap((name) => sources.filesMentioning(name)))]
      .map((file) => sources.outline(file))
      .flatMap(({ aliases, variables, functions }) => [
        ...aliases,
        ...variables,
        ...functions.flatMap(({ params }) => params),
      ]);
    const functions = apis.names((row) => row.does === "atomic" && (row.scope === scope || row.scope === "given"));
    return [...functions, ...names, ...declared.filter(scoped).map(({ name }) => name)];
  }

  /** Block scope on an address that several blocks reach, in the kernels that run a function. */
  acrossBlocks(fn: FunctionFact): BlockHazard[] {
    return kernelsAbove(this.program, fn).flatMap(this.inKernel);
  }

  /** Device scope on an object that another GPU or the host updates, as the launchers of those kernels show. */
  acrossDevices(fn: FunctionFact): DeviceHazard[] {
    const { program } = this;
    const sharers = program.shared(Sharing);
    const found: DeviceHazard[] = [];
    const collect = (host: FunctionFact): boolean => found.push(...this.inHost(host)) >= 0;
    for (const kernel of kernelsAbove(program, fn)) {
      let narrow: boolean | undefined;
      for (const launcher of submitsSycl(program, kernel) ? [kernel] : program.calls.callers(kernel)) {
        const sharing = new Set<FunctionFact>();
        const worth = (host: FunctionFact): boolean => {
          if (sharers.mayShare(host) || sharers.callsAny(host, sharing)) sharing.add(host);
          return sharing.has(host) && (narrow ??= submitsSycl(program, kernel) || mayUpdateShared(program, kernel));
        };
        if (narrow !== false) inContexts(program, launcher, MAX_CALLER_LEVELS, collect, worth);
      }
    }
    return found;
  }
}
