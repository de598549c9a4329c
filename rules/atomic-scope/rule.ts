import type { Type } from "../../analysis/facts/code";
import type { FunctionFact } from "../../analysis/facts/outline";
import { inContexts } from "../../analysis/flow/contexts";
import { Flows } from "../../analysis/flow/flows";
import type { Program } from "../../analysis/program/program";
import type { Finding, Rule } from "../rule";
import { tasksFor } from "../tasks";
import { blockHazards } from "./blocks";
import { deviceHazards } from "./devices";
import { kernelsAbove, mayUpdateShared, submitsSycl } from "./kernels";
import { ID, reportBlocks, reportDevices } from "./report";
import { Sharing } from "./sharing";

const BLOCK_SCOPES = [
  "thread_scope_block",
  "work_group",
  "sub_group",
  "memory_scope_work_group",
  "memory_scope_sub_group",
];
const DEVICE_SCOPES = ["thread_scope_device", "memory_scope", "memory_scope_device"];
const DEEPEST_LAUNCHER = 4;

export const atomicScope: Rule = {
  id: ID,
  summary: "An atomic's scope leaves out threads that update the same memory.",
  prepare(program) {
    const { memory } = program;
    const sharers = program.shared(Sharing);
    const functions = (scope: string): string[] =>
      program.apis.names((row) => row.does === "atomic" && [scope, "given"].includes(row.scope));
    const inBlocks = memory.remember((kernel: FunctionFact) =>
      blockHazards(program, kernel).map((hazard) => reportBlocks(program, hazard)),
    );
    const inDevices = memory.remember((host: FunctionFact) =>
      deviceHazards(program, program.shared(Flows).of(host)).map((hazard) => reportDevices(program, hazard)),
    );
    const acrossDevices = (kernel: FunctionFact): Finding[] => {
      const findings: Finding[] = [];
      let narrow: boolean | undefined;
      const collect = (fn: FunctionFact): boolean => {
        findings.push(...inDevices(fn));
        return true;
      };
      for (const launcher of submitsSycl(program, kernel) ? [kernel] : program.calls.callers(kernel)) {
        const sharing = new Set<FunctionFact>();
        const worth = (host: FunctionFact): boolean => {
          if (sharers.mayShare(host) || sharers.callsAny(host, sharing)) sharing.add(host);
          return sharing.has(host) && (narrow ??= submitsSycl(program, kernel) || mayUpdateShared(program, kernel));
        };
        if (narrow !== false) inContexts(program, launcher, DEEPEST_LAUNCHER, collect, worth);
      }
      return findings;
    };
    const tasks = [
      tasksFor(
        program,
        () => [...functions("block"), ...typed(program, BLOCK_SCOPES)],
        (fn) => kernelsAbove(program, fn).flatMap(inBlocks),
      ),
      tasksFor(
        program,
        () => [...functions("device"), ...typed(program, DEVICE_SCOPES)],
        (fn) => kernelsAbove(program, fn).flatMap(acrossDevices),
      ),
    ];
    return () => tasks.flatMap((list) => list());
  },
};

/** The names of some scopes, and of the aliases, fields, globals and parameters whose types hold one. */
function typed({ sources }: Program, scopes: readonly string[]): string[] {
  const scoped = ({ type }: { readonly type: Type }): boolean =>
    type.args.some((arg) => [arg.name, ...arg.scope].some((word) => scopes.includes(word)));
  const outlines = [...new Set(scopes.flatMap((scope) => sources.filesMentioning(scope)))].map((file) =>
    sources.outline(file),
  );
  const declared = outlines.flatMap(({ aliases, variables, functions }) => [
    ...aliases,
    ...variables,
    ...functions.flatMap(({ params }) => params),
  ]);
  return [...scopes, ...declared.filter(scoped).map(({ name }) => name)];
}
