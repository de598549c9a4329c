/** Words a hazard for the user. */
import {
  describe,
  likely,
  missOf,
  nameOfStream,
  recordsIn,
  type EmptyWait,
  type Link,
  type Program,
  type UncoveredRead,
} from "../../analysis/queries";
import { code, qualified, trail } from "../evidence";
import type { Finding, Race, Related } from "../rule";
import { findingOf } from "../severity";
import { fixesFor } from "./fixes";

export const ID = "unrecorded-event";

interface Wording extends Pick<Finding, "message" | "advice"> {
  readonly related: readonly Related[];
  readonly links: readonly Link[];
}

const RECORD_ADVICE = "Record the event on the producer's stream, after its work and before the wait.";

const MISSES = {
  branch: "this record is on another branch",
  late: "this record comes after the wait",
  early: "this record comes before the work",
  skipped: "this record can be skipped",
  stream: "this record is on another stream than the work",
} as const;

export function report(program: Program, hazard: EmptyWait): Finding {
  const { wait, life } = hazard;
  const resource = describe(wait.handle);
  const { related, ...words } = wording(program, hazard, code(resource));
  const [creation] = life.creations;
  return findingOf({
    ...words,
    rule: ID,
    at: wait.site.at,
    related: [
      ...trail(wait.site, wait.node, "the wait is here"),
      ...related,
      creation && { at: creation.node.at, message: `${code(resource)} is created here` },
    ],
    subject: `${qualified(wait.site.frame.fn)} ${resource}`,
    resource,
    race: raceOf(hazard, code(resource)),
    fixes: () => fixesFor(program, hazard),
  });
}

function readEvidence(read: UncoveredRead | undefined): Related[] {
  if (!read) return [];
  const data = code(describe(read.data));
  return [
    { at: read.producer.at, message: `${data} is written here` },
    { at: read.consumer.at, message: `${data} is read here` },
  ];
}

function wording(program: Program, { wait, cause }: EmptyWait, name: string): Wording {
  const where = (at: Related["at"]): string => program.where(at, wait.site.at);
  switch (cause.kind) {
    case "never":
      return {
        message: `nothing records ${name} after any work, so this wait ends at once`,
        advice: RECORD_ADVICE,
        related: readEvidence(cause.race),
        links: [],
      };
    case "uncovered": {
      const { producer, consumer, data, doubts } = cause.race;
      const records = recordsIn(wait).map((record) => ({
        at: record.at,
        message: MISSES[missOf(record, wait, cause.race)],
      }));
      return {
        message: `${name} does not cover the write of ${code(describe(data))} ${where(producer.at)}, so the read ${where(consumer.at)} can come first`,
        advice: RECORD_ADVICE,
        related: [...readEvidence(cause.race), ...records],
        links: doubts,
      };
    }
    case "compiled-out":
      return {
        message: `nothing records ${name} in a build where ${code(cause.condition)} is ${String(cause.holds)}, so this wait ends at once`,
        advice: "Record the event in every configuration that waits for it.",
        related: [{ at: cause.record.node.at, message: "this record is compiled out" }],
        links: [likely("by this condition", cause.guard.at)],
      };
    case "replaced":
      return {
        message: `${name} is recorded on several streams and each record replaces the last, so this waits for only one of them`,
        advice: "Wait after each record, or use one event for each stream.",
        related: [
          {
            at: cause.first.at,
            message:
              cause.first === cause.second ? "each turn of the loop replaces this record" : "this record is lost",
          },
          { at: cause.second.at, message: "this record replaces it" },
        ],
        links: [],
      };
    case "hand-over":
      return {
        message: `only ${code(cause.record.flow.fn.name)} records ${name}: when the caller fills the buffer itself, this wait ends at once`,
        advice:
          "The caller's stream is not visible here, so only a context barrier orders its work. Or let callers record the event.",
        related: [{ at: cause.record.node.at, message: "the only record, after the library's own fill" }],
        links: [
          likely(`from here ${code(cause.bypass.flow.fn.name)} reaches the wait without it`, cause.bypass.node.at),
        ],
      };
  }
}

/** The wait passes, and the waiting side goes on before the producer's work has ended. */
function raceOf({ wait, life, cause }: EmptyWait, name: string): Race {
  const { by } = wait.node.effect;
  const lane = by ? nameOfStream(by) : "the host";
  const read = "race" in cause ? cause.race : undefined;
  const data = read ? code(describe(read.data)) : "";
  const lost = cause.kind === "replaced" ? cause.first : cause.kind === "compiled-out" ? cause.record.node : undefined;
  const producer = read?.producer ?? lost;
  const entry = cause.kind === "hand-over" ? cause.bypass.flow.fn : undefined;
  const at = producer?.at ?? entry?.nameAt ?? life.creations[0]?.node.at ?? wait.site.at;
  // Without a known write, the place is that of the lost record, of the entry that is given the buffer, or of the event.
  const running = entry
    ? `still fills the buffer that was given to ${code(entry.name)}`
    : `the work ${lost ? "before this record" : `that ${name} should stand for`} is still running`;
  const other = entry ? "the caller's stream" : "the producer's stream";
  const steps = [
    { lane, at: wait.site.at, label: `passes the wait for ${name}` },
    ...(read ? [{ lane, at: read.consumer.at, label: `reads ${data}` }] : []),
    {
      lane: producer && nameOfStream(producer.effect.stream) !== lane ? nameOfStream(producer.effect.stream) : other,
      at,
      label: read ? `still writes ${data}` : running,
    },
  ];
  return {
    steps,
    missing: { first: steps.length - 1, then: 0, label: `${name} does not capture it` },
    needsThreads: false,
  };
}
