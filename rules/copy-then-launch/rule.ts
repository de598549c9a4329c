import { Symbols, type FunctionFact } from "../../analysis/queries";
import type { Rule } from "../rule";
import { hazardsOf } from "../staging/hazards";
import { report, type Wording } from "../staging/report";
import { tasksFor } from "../tasks";
import { fixesFor } from "./fixes";

const AS_PARAMETER = "Pass the data as a kernel parameter";

const WORDING: Wording = {
  rule: "copy-then-launch",
  write: "copy",
  harm: "overwrite",
  once: "exists once on each GPU",
  advice({ cause, staging: { overlap } }) {
    if (cause.kind === "early") return "Put the copy on the stream of the launch.";
    if (cause.kind === "state" || overlap?.kind === "objects")
      return `${AS_PARAMETER}, from the object that owns it. No lock repairs state that is kept in a symbol.`;
    if (overlap?.kind === "streams")
      return `${AS_PARAMETER}, or make each copy wait for the previous launch with an event.`;
    return `${AS_PARAMETER}. Or hold one lock, the same at every writer, from before the copy until after the last launch; unless all launches are on one stream, wait for the stream or chain the launches with an event before unlocking.`;
  },
};

export const copyThenLaunch: Rule = {
  id: WORDING.rule,
  summary: "A second call overwrites a device symbol between the copy and the launch that reads it.",
  prepare(program) {
    const symbols = program.shared(Symbols);
    const check = program.memory.remember((writer: FunctionFact) =>
      hazardsOf(symbols, writer).map((group) =>
        report(program, WORDING, group, () => fixesFor(program, group), symbols.anyReader(group.lead.staging.resource)),
      ),
    );
    return tasksFor(
      program,
      () => program.apis.symbolWriters(),
      (seed) => symbols.writersFrom(seed).flatMap(check),
    );
  },
};
