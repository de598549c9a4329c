import {
  chainOf,
  describe,
  meeting,
  nameOfMemory,
  nameOfStream,
  outermost,
  type Conflict,
  type Gap,
  type Program,
  type Unordered,
} from "../../analysis/queries";
import { code, qualified, trail } from "../evidence";
import type { Finding, Rule } from "../rule";
import { findingOf } from "../severity";
import { doing, otherStream, raceOf, streamOf, tasksOnStreams, workAt } from "../streams";
import { fixesFor } from "./fixes";

const ID = "unordered-streams";

export const unorderedStreams: Rule = {
  id: ID,
  summary: "Work on two streams touches the same memory, and nothing orders it.",
  generality: 2,
  prepare: (program) =>
    tasksOnStreams(program, (found) => {
      const { conflicts, gaps } = found;
      // Where the other side is in sight, that says more than a missing fork or join.
      const open = gaps.filter(
        ({ access }) => !conflicts.some(({ earlier, later }) => [earlier.node, later.node].includes(access.node)),
      );
      const [fork, join] = [
        open.find(({ missing }) => missing === "fork"),
        open.findLast(({ missing }) => missing === "join"),
      ];
      return [
        ...conflicts.map((conflict) => reportConflict(program, conflict, found)),
        ...[fork, fork?.access.node === join?.access.node ? undefined : join].flatMap((gap) =>
          gap ? reportGap(program, gap, found) : [],
        ),
      ];
    }),
};

function reportConflict(program: Program, conflict: Conflict, found: Unordered): Finding {
  const { earlier, later, nextTurn, links } = conflict;
  const [first, site] = meeting(earlier.node, later.node);
  const resource = describe(later.place);
  const other = workAt(program, earlier, first, site) + (nextTurn ? " in an earlier turn" : "");
  const elsewhere = otherStream(conflict);
  const subject = `${qualified(site.frame.fn)} ${nameOfMemory(later.place)}`;
  return findingOf({
    rule: ID,
    links,
    message: `this ${doing(later)} on ${streamOf(later)}, and nothing makes it wait for ${other}, which ${doing(earlier)} on ${elsewhere}`,
    at: site.at,
    related: [
      { at: first.at, message: `this ${doing(earlier)} on ${elsewhere}` },
      ...trail(first, earlier.node, `this ${doing(earlier)}`),
      ...trail(site, later.node, `this ${doing(later)}`),
      ...conflict.idleWaits.flatMap((wait) =>
        chainOf(wait)
          .map(({ at }) => ({ at, message: "this wait does not cover it" }))
          .slice(site.frame.depth),
      ),
    ],
    advice: "Record an event after the earlier work and make the later stream wait for it, or put both on one stream.",
    subject,
    resource,
    cause: `${subject} ${[streamOf(earlier), streamOf(later)].join()}`,
    race: raceOf(conflict),
    fixes: () => fixesFor(program, conflict, found),
  });
}

function reportGap(program: Program, gap: Gap, found: Unordered): Finding {
  const { access, given, missing, links } = gap;
  const site = outermost(access.node);
  const [side, own, resource] = [streamOf(access), nameOfStream(given), describe(access.place)];
  return findingOf({
    rule: ID,
    links,
    message:
      missing === "fork"
        ? `this ${doing(access)} on ${side}, which has not waited for the caller's work on ${own}`
        : `this ${doing(access)} on ${side}, and ${code(site.frame.fn.name)} returns before ${own} waits for it`,
    at: site.at,
    related: trail(site, access.node, `this ${doing(access)}`),
    advice:
      missing === "fork"
        ? "Before this, record an event on the caller's stream and make the side stream wait for it."
        : "After this, record an event on the side stream and make the caller's stream wait for it.",
    subject: `${qualified(site.frame.fn)} ${nameOfMemory(access.place)}`,
    resource,
    race: raceOf(gap),
    fixes: () => fixesFor(program, gap, found),
  });
}
