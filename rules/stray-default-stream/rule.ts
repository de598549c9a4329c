import { chainOf, describe, nameOfStream, type Program, type Stray } from "../../analysis/queries";
import { code, qualified, trail } from "../evidence";
import type { Finding, Rule } from "../rule";
import { findingOf } from "../severity";
import { doing, raceOf, streamOf, tasksOnStreams, workAt } from "../streams";
import { fixesFor } from "./fixes";

const ID = "stray-default-stream";

export const strayDefaultStream: Rule = {
  id: ID,
  summary: "One step goes to the default stream while the work around it, on the same memory, is on another.",
  generality: 1,
  prepare: (program) => tasksOnStreams(program, ({ strays }) => strays.map((stray) => report(program, stray, strays))),
};

function report(program: Program, stray: Stray, all: readonly Stray[]): Finding {
  const { step, site, cause } = stray;
  const other = "earlier" in cause ? (cause.earlier === step ? cause.later : cause.earlier) : undefined;
  const stream = "given" in cause ? nameOfStream(cause.given) : streamOf(other ?? step);
  const beside = other
    ? `${workAt(program, other, other.node, site)} ${doing(other)} on ${stream}`
    : `the caller's work on it is on ${stream}`;
  const subject = qualified(site.frame.fn);
  return findingOf({
    rule: ID,
    links: cause.links,
    message: `this ${doing(step)} on the default stream, while ${beside}`,
    at: site.at,
    related: [
      ...trail(site, step.node, "the default stream is used here"),
      ...chainOf(site)
        .slice(0, -1)
        .flatMap(({ at, frame }, depth, calls) => {
          const callee = calls[depth + 1]?.frame ?? site.frame;
          return callee.lambda ? [] : { at, message: `${code(frame.fn.name)} calls ${code(callee.fn.name)} here` };
        }),
      other && { at: other.node.at, message: `this ${doing(other)} on ${stream}` },
    ],
    advice: `Put this on ${stream}. A blocking copy becomes an asynchronous one and a wait for that stream.`,
    subject,
    resource: describe(step.place),
    cause: subject,
    race: raceOf(cause),
    fixes: () => fixesFor(program, stray, all),
  });
}
