import { Handles, type FunctionFact } from "../../analysis/queries";
import type { Rule } from "../rule";
import { hazardsOf } from "../staging/hazards";
import { report, type Wording } from "../staging/report";
import { tasksFor } from "../tasks";
import { fixesFor } from "./fixes";

const WORDING: Wording = {
  rule: "shared-handle",
  write: "call",
  harm: "change what is set on",
  once: "is shared by all threads",
  advice: () => "Give each thread a handle of its own, or hold one lock from before the set until after the use.",
};

export const sharedHandle: Rule = {
  id: WORDING.rule,
  summary: "Another thread changes a shared handle or kernel between one call's setting it and using it.",
  prepare(program) {
    const handles = program.shared(Handles);
    const check = program.memory.remember((writer: FunctionFact) =>
      hazardsOf(handles, writer).map((group) => report(program, WORDING, group, () => fixesFor(program, group))),
    );
    return tasksFor(
      program,
      () => program.apis.configurers(),
      (seed) => handles.writersFrom(seed).flatMap(check),
    );
  },
};
