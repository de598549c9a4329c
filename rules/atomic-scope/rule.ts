import { Scopes } from "../../analysis/queries";
import type { Rule } from "../rule";
import { tasksFor } from "../tasks";
import { ID, reportBlocks, reportDevices } from "./report";

export const atomicScope: Rule = {
  id: ID,
  summary: "An atomic's scope leaves out threads that update the same memory.",
  prepare(program) {
    const scopes = program.shared(Scopes);
    const inBlocks = tasksFor(
      program,
      () => scopes.words("block"),
      (fn) => scopes.acrossBlocks(fn).map((hazard) => reportBlocks(program, hazard)),
    );
    const inDevices = tasksFor(
      program,
      () => scopes.words("device"),
      (fn) => scopes.acrossDevices(fn).map((hazard) => reportDevices(program, hazard)),
    );
    return () => [...inBlocks(), ...inDevices()];
  },
};
