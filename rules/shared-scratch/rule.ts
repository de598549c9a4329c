import { Scratch, type FunctionFact } from "../../analysis/queries";
import type { Rule } from "../rule";
import { hazardsOf } from "../staging/hazards";
import { report, type Wording } from "../staging/report";
import { tasksFor } from "../tasks";
import { fixesFor } from "./fixes";

const WORDING: Wording = {
  rule: "shared-scratch",
  write: "write",
  harm: "overwrite",
  once: "exists once, whoever calls",
  advice: () =>
    "Give each call a buffer of its own, with cudaMallocAsync and cudaFreeAsync on its stream. Or hold one lock from before the first write until after the last read; unless all of the work is on one stream, wait for it before unlocking.",
};

export const sharedScratch: Rule = {
  id: WORDING.rule,
  summary: "A second call overwrites a static device buffer that the first is still staging its data through.",
  prepare(program) {
    const scratch = program.shared(Scratch);
    const check = program.memory.remember((writer: FunctionFact) =>
      hazardsOf(scratch, writer)
        // A write that its own reader can overtake is a matter for unordered-streams.
        .filter(({ lead }) => lead.cause.kind !== "early")
        .map((group) => report(program, WORDING, group, () => fixesFor(program, group))),
    );
    const allocated = tasksFor(
      program,
      () => scratch.words(),
      (allocator) => scratch.writersFrom(allocator).flatMap(check),
    );
    const inFile = program.memory.remember((file: string) => scratch.writersIn(file).flatMap(check));
    return () => [
      ...allocated(),
      ...program.sources.filesMentioning("__device__").map((file) => ({ file, run: () => inFile(file) })),
    ];
  },
};
