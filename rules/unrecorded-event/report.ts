/** Words a hazard for the user. */
import { mayBe } from "../../analysis/flow/alias";
import { exclusive } from "../../analysis/flow/branches";
import { describe } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code, qualified, tidy, trail } from "../evidence";
import type { Finding, Related } from "../rule";
import { recordsIn } from "./events";
import { fixesFor } from "./fixes";
import type { Hazard, Race } from "./hazard";

export const ID = "unrecorded-event";

type Wording = Pick<Finding, "message" | "advice"> & { readonly related: readonly Related[] };

const RECORD_ADVICE = "Record the event on the producer's stream, after its work and before the wait.";

export function report(program: Program, hazard: Hazard): Finding {
  const { wait, life, cause } = hazard;
  const name = code(describe(wait.handle));
  const { message, advice, related } = wording(program, hazard, name);
  const [creation] = life.creations;
  return {
    rule: ID,
    severity: cause.kind === "compiled-out" || cause.kind === "hand-over" ? "warning" : "error",
    message,
    advice,
    at: wait.site.at,
    related: tidy(wait.site.at, [
      ...trail(wait.site, wait.node, "the wait is here"),
      ...related,
      creation && { at: creation.node.at, message: `${name} is created here` },
    ]),
    subject: `${qualified(wait.site.frame.fn)} ${describe(wait.handle)}`,
    fixes: () => fixesFor(program, hazard),
  };
}

function raceEvidence(race: Race | undefined): Related[] {
  if (!race) return [];
  const data = code(describe(race.data));
  return [
    { at: race.producer.at, message: `${data} is written here` },
    { at: race.consumer.at, message: `${data} is read here` },
  ];
}

function wording(program: Program, { wait, cause }: Hazard, name: string): Wording {
  const where = (at: Related["at"]): string => program.where(at, wait.site.at);
  switch (cause.kind) {
    case "never":
      return {
        message: `nothing records ${name} after any work, so this wait ends at once`,
        advice: RECORD_ADVICE,
        related: raceEvidence(cause.race),
      };
    case "uncovered": {
      const { producer, consumer, data } = cause.race;
      const records = recordsIn(wait).map((record) => ({
        at: record.at,
        message: exclusive(record, producer)
          ? "this record is on another branch"
          : record.id > wait.node.id
            ? "this record comes after the wait"
            : record.id < producer.id
              ? "this record comes before the work"
              : mayBe(record.effect.stream, producer.effect.stream)
                ? "this record can be skipped"
                : "this record is on another stream than the work",
      }));
      return {
        message: `${name} does not cover the write of ${code(describe(data))} ${where(producer.at)}, so the read ${where(consumer.at)} can come first`,
        advice: RECORD_ADVICE,
        related: [...raceEvidence(cause.race), ...records],
      };
    }
    case "compiled-out": {
      const { subject, relation } = cause.guard.test;
      const condition = `${code(subject.key.slice(1))} is ${relation === "!=" ? "false" : "true"}`;
      return {
        message: `nothing records ${name} in a build where ${condition}, so this wait ends at once`,
        advice: "Record the event in every configuration that waits for it.",
        related: [
          { at: cause.record.node.at, message: "this record is compiled out" },
          { at: cause.guard.at, message: "by this condition" },
        ],
      };
    }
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
      };
    case "hand-over": {
      const filler = code(cause.record.flow.fn.name);
      return {
        message: `only ${filler} records ${name}: when the caller fills the buffer itself, this wait ends at once`,
        advice:
          "The caller's stream is not visible here, so only a context barrier orders its work. Or let callers record the event.",
        related: [
          { at: cause.record.node.at, message: "the only record, after the library's own fill" },
          {
            at: cause.bypass.node.at,
            message: `from here ${code(cause.bypass.flow.fn.name)} reaches the wait without it`,
          },
        ],
      };
    }
  }
}
