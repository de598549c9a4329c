import type { FunctionFact } from "../../analysis/facts/outline";
import { inContexts } from "../../analysis/flow/contexts";
import { Flows } from "../../analysis/flow/flows";
import { chainOf, type Node } from "../../analysis/flow/graph";
import { lastField, paths } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import type { Finding, Rule } from "../rule";
import { tasksFor } from "../tasks";
import { isHandedOut, Lives, recordsIn, waitsIn, type Life, type Wait } from "./events";
import { handOver } from "./hand-over";
import type { Cause, Race } from "./hazard";
import { compiledOut, replaced } from "./lost";
import { racesIn, waitKey } from "./races";
import { ID, report } from "./report";

const DEEPEST_CALLER = 3;

export const unrecordedEvent: Rule = {
  id: ID,
  summary: "A wait succeeds at once because its event has not captured the work that it should wait for.",
  prepare(program) {
    const races = program.memory.remember((fn: FunctionFact) => racesIn(program, program.shared(Flows).of(fn)));
    const words = (): string[] => program.apis.names((row) => row.does === "wait" && row.on === "event");
    const names = program.memory.remember((fn: FunctionFact) =>
      words().some((word) => program.sources.words(fn).all.has(word)),
    );
    /** The function that names the wait, which may hand it to a checking helper as a value. */
    const writerOf = ({ node }: Wait): FunctionFact =>
      (chainOf(node).findLast(({ frame }) => names(frame.fn)) ?? node).frame.fn;
    return tasksFor(program, words, (waiter) => {
      const findings: Finding[] = [];
      inContexts(program, waiter, DEEPEST_CALLER, (fn) => {
        const flow = program.shared(Flows).of(fn);
        const open = waitsIn(program, flow).filter((wait) => {
          if (writerOf(wait) !== waiter) return false;
          const life = program.shared(Lives).of(wait);
          const cause = causeOf(program, wait, life, races(flow.fn).get(waitKey(wait)));
          if (cause) findings.push(report(program, { wait, life, cause }));
          return !cause && needsCallers(program, wait);
        });
        // An event that is passed down is followed to where it comes from; one that is kept somewhere, for a step or two.
        const passed = open.some(
          (wait) =>
            paths(wait.handle).some((path) => path.root.kind === "param" && !lastField(path)) ||
            wait.site !== wait.node,
        );
        return passed || open.some(({ node }) => node.frame.depth < 2);
      });
      return findings;
    });
  },
};

function causeOf(program: Program, wait: Wait, life: Life, race: Race | undefined): Cause | undefined {
  if (life.closed && life.records.length === 0) return { kind: "never", race };
  const lost = compiledOut(program, wait, life) ?? replaced(program, wait);
  if (lost) return lost;
  // An event from elsewhere may have been recorded there, unless this function records it itself.
  const accounted =
    recordsIn(wait).length > 0
      ? !isHandedOut(wait) || recordsIn(wait).some(({ frame }) => frame === wait.site.frame)
      : life.closed;
  return race && accounted ? { kind: "uncovered", race } : handOver(program, wait, life);
}

/** Only a caller can show what happened to an event that it passes in, or before this function was called. */
function needsCallers(program: Program, wait: Wait): boolean {
  // A template's arguments may pick a specialisation that does not record.
  const isChosen = (record: Node): boolean =>
    chainOf(record).some(
      ({ frame: { fn, depth } }) => depth > 0 && (fn.template ?? program.types.ownerOf(fn)?.template) !== undefined,
    );
  if (wait.flow.fn.template && recordsIn(wait).some(isChosen)) return true;
  return (
    paths(wait.event).some(({ root }) => root.kind !== "local" && root.kind !== "result") &&
    !recordsIn(wait).some(({ id }) => id < wait.node.id)
  );
}
