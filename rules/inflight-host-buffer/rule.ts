import {
  describe,
  Flights,
  leadsToFlights,
  meeting,
  nameOfStream,
  type EarlyWork,
  type FunctionFact,
  type HostTouch,
  type Program,
  type Touch,
} from "../../analysis/queries";
import { code, placeOf, qualified, trail } from "../evidence";
import type { Finding, Race, Rule } from "../rule";
import { findingOf, RANK, severityOf } from "../severity";
import { doing } from "../streams";
import { tasksFor } from "../tasks";
import { fixesFor } from "./fixes";

const ID = "inflight-host-buffer";

const VERBS: Readonly<Record<Touch, string>> = {
  write: "is overwritten",
  read: "is read",
  free: "is released",
  scope: "goes out of scope",
  pool: "goes back to its pool",
  send: "is sent",
  receive: "is received into",
  unknown: "is handed to code that may use it",
};

export const inflightHostBuffer: Rule = {
  id: ID,
  summary: "The host overwrites, releases or reads a buffer that an asynchronous copy or a kernel still uses.",
  prepare(program) {
    const flights = program.shared(Flights);
    const judged = program.memory.remember((fn: FunctionFact): readonly Finding[] => {
      const { touches, early } = flights.of(fn);
      return [
        ...bySite(touches).map((group) => reportTouch(program, group)),
        ...early.map((work) => reportEarly(program, work)),
      ];
    });
    const tasks = leadsToFlights(program).map(({ words, starts, among }) =>
      tasksFor(
        program,
        words,
        (fn) =>
          starts(fn)
            .flatMap((start) => flights.from(start))
            .flatMap(judged),
        among,
      ),
    );
    return () => tasks.flatMap((list) => list());
  },
};

/** All the work that one touch disturbs makes one finding, and needs one fix. The surest comes first. */
function bySite(touches: readonly HostTouch[]): [HostTouch, ...HostTouch[]][] {
  const groups = new Map<string, [HostTouch, ...HostTouch[]]>();
  for (const touch of touches.toSorted((a, b) => RANK[severityOf(a.links)] - RANK[severityOf(b.links)])) {
    const site = `${placeOf(meeting(touch.buffer.work, touch.node)[1].at)} ${String(touch.buffer.kind === "pageable" || touch.touch === "unknown")}`;
    if (!groups.get(site)?.push(touch)) groups.set(site, [touch]);
  }
  return [...groups.values()];
}

function workOf({ buffer: { work } }: HostTouch): string {
  return work.effect.kind === "copy"
    ? "copy"
    : work.effect.library === undefined
      ? "kernel"
      : `call of ${code(work.effect.library)}`;
}

function reportTouch(program: Program, touches: readonly [HostTouch, ...HostTouch[]]): Finding {
  const [first] = touches;
  const { buffer, node, touch, nextCall, links, name: resource } = first;
  const { work, value, role, shared } = buffer;
  const [, site] = meeting(work, node);
  const [touched, using] = [`${code(resource)} ${VERBS[touch]}`, role === "source" ? "reading" : "writing"];
  const sycl = work.effect.dialect === "sycl";
  return findingOf({
    rule: ID,
    links,
    message: `${touched} while the ${nextCall ? "previous call's " : ""}${workOf(first)} ${program.where(work.at, site.at)} may still be ${using} it`,
    at: site.at,
    related: [
      ...touches.flatMap((each) => trail(meeting(each.buffer.work, each.node)[0], each.buffer.work, starting(each))),
      ...trail(site, node, `${touched} here`),
      shared && { at: shared.at, message: `the memory is ${shared.memory} here, so the GPU uses it in place` },
    ],
    advice: `Before this, wait on the host for the ${work.effect.kind === "copy" ? "copy" : "work"}'s ${sycl ? "event or queue" : "stream, or for an event recorded after it"}.`,
    subject: `${qualified(site.frame.fn)} ${describe(value)}`,
    resource,
    race: overtaking(
      { lane: "the host", at: node.at, label: touched },
      {
        lane: nameOfStream(work.effect.stream),
        at: work.at,
        label: `the ${workOf(first)} is ${using} ${code(resource)}`,
      },
    ),
    fixes: () => fixesFor(program, site, touches),
  });
}

function starting(touch: HostTouch): string {
  const { work, role } = touch.buffer;
  const [from, to] = work.effect.kind === "copy" ? ["from", "to"] : ["that reads", "that writes"];
  return `the ${workOf(touch)} ${role === "source" ? from : to} ${code(touch.name)} starts here`;
}

function reportEarly(program: Program, { message, receives, access, links }: EarlyWork): Finding {
  const [start, site] = meeting(message, access.node);
  const resource = describe(access.place);
  const using = `${receives ? "filling" : "sending"} ${code(resource)}`;
  return findingOf({
    rule: ID,
    links,
    message: `this ${doing(access)} while the ${code(message.effect.name)} ${program.where(message.at, site.at)} may still be ${receives ? "filling" : "sending"} it`,
    at: site.at,
    related: [
      ...trail(start, message, `MPI starts ${using} here`),
      ...trail(site, access.node, `this ${doing(access)}`),
    ],
    advice: "Wait for the request, with `MPI_Wait` or `MPI_Waitall`, before this work is enqueued.",
    subject: `${qualified(site.frame.fn)} ${resource}`,
    resource,
    race: overtaking(
      { lane: nameOfStream(access.node.effect.stream), at: access.node.at, label: doing(access) },
      { lane: "MPI", at: message.at, label: `is ${using}` },
    ),
    fixes: () => [],
  });
}

function overtaking(early: Race["steps"][number], late: Race["steps"][number]): Race {
  return { steps: [early, late], missing: { first: 1, then: 0, label: "no wait on the host" }, needsThreads: false };
}
