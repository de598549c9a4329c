/** Finds the atomics whose scope leaves out somebody who updates the same memory. */
import type { Type } from "../../facts/code";
import type { FunctionFact, VariableFact } from "../../facts/outline";
import { inContexts } from "../../flow/contexts";
import { MAX_CALLER_LEVELS } from "../../limits";
import type { Program } from "../../program/program";
import { Scene } from "../scene";
import { blockHazards, type BlockHazard } from "./blocks";
import { deviceHazards, type DeviceHazard } from "./devices";
import { kernelsAbove, launchersOf, mayUpdateShared } from "./kernels";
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
    this.inHost = program.memory.remember((host: FunctionFact) => {
      const scene = Scene.of(program, host);
      return deviceHazards(scene, program.shared(Sharing).mayUpdateOnHost(scene.flow));
    });
  }

  /** The atomic functions of a scope; its names, and constants for them; and the aliases, fields, globals and parameters whose types hold one. */
  words(scope: "block" | "device"): string[] {
    const { apis, sources } = this.program;
    const names: readonly string[] = SCOPE_NAMES[scope];
    const scoped = ({ type }: { readonly type: Type }): boolean =>
      type.args.some((arg) => [arg.name, ...arg.scope].some((word) => names.includes(word)));
    const isScope = ({ initAt }: VariableFact): boolean =>
      initAt !== undefined && names.includes(/\w+(?=\W*$)/.exec(this.program.spelling(initAt))?.[0] ?? "");
    const outlines = [...new Set(names.flatMap((name) => sources.filesMentioning(name)))].map((file) =>
      sources.outline(file),
    );
    const constants = outlines.flatMap(({ variables }) =>
      variables.filter((it) => it.type.pointers === 0 && !it.type.array && isScope(it)),
    );
    const declared = outlines.flatMap(({ aliases, variables, functions }) => [
      ...aliases,
      ...variables,
      ...functions.flatMap(({ params }) => params),
    ]);
    const functions = apis.names((row) => row.does === "atomic" && (row.scope === scope || row.scope === "given"));
    // Every trait has a `value`, so a member is known by its class.
    const named = constants.map(({ name, owner }) => owner?.name ?? name);
    return [...functions, ...names, ...named, ...declared.filter(scoped).map(({ name }) => name)];
  }

  /** Block scope on an address that several blocks reach, in the kernels that run a function. */
  acrossBlocks(fn: FunctionFact): BlockHazard[] {
    return kernelsAbove(this.program, fn).filter(this.program.reach.atomics).flatMap(this.inKernel);
  }

  /** Device scope on an object that another GPU or the host updates, as the launchers of those kernels show. */
  acrossDevices(fn: FunctionFact): DeviceHazard[] {
    const { program } = this;
    const sharers = program.shared(Sharing);
    const found: DeviceHazard[] = [];
    const collect = (host: FunctionFact): boolean => found.push(...this.inHost(host)) >= 0;
    for (const { code, launchers, inHost } of launchersOf(program, fn)) {
      let narrow: boolean | undefined;
      for (const launcher of launchers) {
        const sharing = new Set<FunctionFact>();
        const worth = (host: FunctionFact): boolean => {
          if (sharers.mayShare(host) || sharers.callsAny(host, sharing)) sharing.add(host);
          return sharing.has(host) && (narrow ??= inHost || mayUpdateShared(program, code));
        };
        if (narrow !== false) inContexts(program, launcher, MAX_CALLER_LEVELS, collect, worth);
      }
    }
    return found;
  }
}
