/** Words a hazard for the user. */
import { meeting, type Site } from "../../analysis/flow/graph";
import { describe } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { code, qualified, tidy, trail } from "../evidence";
import type { Finding, Severity } from "../rule";
import { isUndecided } from "./dispatch";
import { fixesFor } from "./fixes";
import type { Hazard } from "./flights";
import type { Touch } from "./touches";

export const ID = "inflight-host-buffer";

const VERBS: Readonly<Record<Touch, string>> = {
  write: "is overwritten",
  read: "is read",
  free: "is released",
  scope: "goes out of scope",
  pool: "goes back to its pool",
  unknown: "is handed to code that may write it",
};

/** The touch, or the call that leads to it, in the innermost function that reaches the copy too. */
export function siteOf({ buffer, node }: Hazard): Site {
  return meeting(buffer.copy, node)[1];
}

function severityOf(program: Program, hazard: Hazard): Severity {
  const { buffer, touch, nextCall } = hazard;
  const pageable = buffer.copy.effect.dialect !== "sycl" && !buffer.pinned;
  if (touch === "unknown" || pageable || isUndecided(program, hazard) || buffer.mixed?.()) return "note";
  return nextCall ? "warning" : "error";
}

/** The hazards all have one site. */
export function report(program: Program, hazards: readonly [Hazard, ...Hazard[]]): Finding {
  const [hazard] = hazards;
  const { buffer, node, touch, nextCall } = hazard;
  const site = siteOf(hazard);
  const name = code(describe(buffer.value));
  const copy = `the ${nextCall ? "previous call's " : ""}copy ${program.where(buffer.copy.at, site.at)}`;
  return {
    rule: ID,
    severity: severityOf(program, hazard),
    message: `${name} ${VERBS[touch]} while ${copy} may still be ${buffer.role === "source" ? "reading" : "writing"} it`,
    at: site.at,
    related: tidy(site.at, [
      ...hazards.flatMap((each) =>
        trail(
          meeting(each.buffer.copy, each.node)[0],
          each.buffer.copy,
          `the copy ${each.buffer.role === "source" ? "from" : "to"} ${code(describe(each.buffer.value))} starts here`,
        ),
      ),
      ...trail(site, node, `${name} ${VERBS[touch]} here`),
      buffer.pinned && { at: buffer.pinned, message: "the memory is pinned here, so the copy does not stage it" },
    ]),
    advice: `Before this, wait on the host for the copy's ${buffer.copy.effect.dialect === "sycl" ? "event or queue" : "stream, or for an event recorded after it"}.`,
    subject: `${qualified(site.frame.fn)} ${describe(buffer.value)}`,
    fixes: () => fixesFor(program, site, hazards),
  };
}
