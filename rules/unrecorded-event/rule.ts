import {
  compiledOut,
  handOver,
  isAccountedFor,
  Lives,
  replaced,
  Waits,
  type Cause,
  type Life,
  type Program,
  type Wait,
} from "../../analysis/queries";
import type { Finding, Rule } from "../rule";
import { tasksFor } from "../tasks";
import { ID, report } from "./report";

export const unrecordedEvent: Rule = {
  id: ID,
  summary: "A wait succeeds at once because its event has not captured the work that it should wait for.",
  prepare(program) {
    const waits = program.shared(Waits);
    return tasksFor(
      program,
      () => waits.words(),
      (waiter) => {
        const findings: Finding[] = [];
        waits.visit(waiter, (wait) => {
          const life = program.shared(Lives).of(wait);
          const cause = causeOf(program, wait, life);
          if (cause) findings.push(report(program, { wait, life, cause }));
          return cause !== undefined;
        });
        return findings;
      },
    );
  },
};

function causeOf(program: Program, wait: Wait, life: Life): Cause | undefined {
  const waits = program.shared(Waits);
  if (life.closed && life.records.length === 0) return { kind: "never", race: waits.uncoveredRead(wait) };
  const lost = compiledOut(program, wait, life) ?? replaced(program, wait);
  if (lost) return lost;
  const race = isAccountedFor(wait, life) ? waits.uncoveredRead(wait) : undefined;
  return race ? { kind: "uncovered", race } : handOver(program, wait, life);
}
