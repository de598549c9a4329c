/** Keeps the next copy behind a region's launches on the device. */
import type { Dialect } from "../../../analysis/apis/rows";
import type { Stmt } from "../../../analysis/facts/code";
import { guardsOf, is, type Guard, type Node, type NodeOf } from "../../../analysis/flow/graph";
import type { Enqueued } from "../../../analysis/flow/order";
import { describe } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { gpuCall, type GpuCall } from "../../fixing/calls";
import type { Spot } from "../../fixing/spots";
import { distinctEdits } from "../../fixing/style";
import type { Edit } from "../../rule";
import { obstacleToCall, obstacleToWait, Scene } from "../../../analysis/queries";
import { moveCopy } from "./copies";
import { isC } from "./definitions";
import { demand } from "../../fixing/demand";
import { exitsOf, localName, type Lines } from "./guard";
import { nodesWithin, seenFrom, spotOf, workOf, type Member, type Region } from "./regions";
import { isSameStream, streamsOf } from "./streams";

export interface Ordering extends Lines {
  readonly edits: readonly Edit[];
}

export function dialectOf({ members, at }: Region): Dialect {
  return members.map(workOf)[0]?.write?.effect.dialect ?? (at.file.endsWith(".hip") ? "hip" : "cuda");
}

/** Where a stream cannot be named, the host waits for the whole device. */
export function waitFor(program: Program, region: Region): Ordering {
  demandOneWayOut(region);
  demandOwnOrder(region);
  const [stream, ...others] = streamsOf(program, region, "before");
  const edits = region.members.filter(isApart).flatMap((member) => {
    const moved = stream !== undefined && others.length === 0 ? moveCopy(program, member, stream, true) : undefined;
    demand(moved ?? !member.staging.early, "the copy comes before its own launch");
    return moved ?? [];
  });
  const streams = streamsOf(program, region, "after");
  const named = streams.every((it) => it !== undefined);
  // A barrier under a lock would turn an asynchronous interface into a serial one.
  demand(
    named ||
      region.members.every((member) => workOf(member).uses.every(({ effect }) => effect.stream.kind === "constant")),
    "each stream can be named",
  );
  demandOfUses(program, region, obstacleToWait, named);
  const calls: GpuCall[] = named ? streams.map((it) => ({ does: "wait-stream", stream: it })) : [{ does: "barrier" }];
  const after = waitsAt(region, region.statements.at(-1))
    ? []
    : calls.map((call) => statement(program, region, "after", call));
  return { before: [], after, edits: distinctEdits(edits) };
}

/** The function that gives the event after the last use. An event belongs to one device or context, so each has its own. */
export function lastUseFunction(dialect: Dialect, name: string, step: string): string[] {
  const [status, success, owner, ownerType, getter, event, create] =
    dialect === "driver"
      ? [
          "CUresult",
          "CUDA_SUCCESS",
          "context",
          "CUcontext",
          "cuCtxGetCurrent",
          "CUevent",
          "cuEventCreate(&last, CU_EVENT_DISABLE_TIMING)",
        ]
      : [
          `${dialect}Error_t`,
          `${dialect}Success`,
          "device",
          "int",
          `${dialect}GetDevice`,
          `${dialect}Event_t`,
          `${dialect}EventCreateWithFlags(&last, ${dialect}EventDisableTiming)`,
        ];
  const body = [
    `static std::map<${ownerType}, ${event}> events;`,
    `${ownerType} ${owner}{};`,
    `${status} status = ${getter}(&${owner});`,
    `${event}& last = events[${owner}];`,
    `if (status == ${success} && !last) status = ${create};`,
    "*event = last;",
    "return status;",
  ];
  return [`${status} ${name}(${event}* event) {`, ...body.map((line) => step + line), "}"];
}

/** `lastUse` names the function that `lastUseFunction` defines. */
export function chain(program: Program, region: Region, lastUse: string): Ordering {
  demandOneWayOut(region);
  demandOwnOrder(region);
  const [stream, ...others] = streamsOf(program, region, "before");
  const [last] = streamsOf(program, region, "after");
  demand(stream !== undefined && last !== undefined && others.length === 0, "one stream can be named");
  const edits = region.members.filter(isApart).flatMap((member) => {
    const moved = moveCopy(program, member, stream, false);
    demand(moved, "the copy is on the stream that waits");
    return moved;
  });
  demandOfUses(program, region, obstacleToCall, true);
  const dialect = dialectOf(region);
  const event = localName(program, region, "done");
  const before = [
    `${dialect === "driver" ? "CUevent" : `${dialect}Event_t`} ${event}{};`,
    statementLike(program, region, "before", `${lastUse}(&${event})`),
    statement(program, region, "before", { does: "stream-wait-event", stream, event }),
  ];
  const record = statement(program, region, "after", { does: "record", event, stream: last });
  return { before, after: [record], edits: distinctEdits(edits) };
}

/** What is put after a region must be safe for each of its launches. */
function demandOfUses(
  program: Program,
  { members, at }: Region,
  obstacleTo: typeof obstacleToWait,
  named: boolean,
): void {
  for (const member of members) {
    const { staging, site } = member;
    const scene = new Scene(program, staging.flow);
    const last = workOf(member).uses.at(-1);
    const obstacle = obstacleTo(scene, { frame: site.frame, offset: at.end }, staging.node, {
      stream: named ? last?.effect.stream : undefined,
    });
    demand(obstacle === undefined, obstacle ?? "");
  }
}

function statement(program: Program, region: Region, side: Spot["side"], call: GpuCall): string {
  const [member] = region.members;
  const text = member && gpuCall(program, spotOf(program, region, member, side), dialectOf(region), call);
  demand(text, "the API is declared");
  const [check = ""] = /^\w+(?=\s*\(.*\()/.exec(text) ?? [];
  // The region is known not to return, which in C would keep the lock; a check from elsewhere may.
  const stays = program.spelling(region.at).includes(check) && !/\b(return|goto)\b/.test(text);
  demand(!isC(program, region.at.file) || stays, "the check does not return");
  return text;
}

/** Any call that returns the API's status, inside the error check of its neighbours. */
export function statementLike(program: Program, region: Region, side: Spot["side"], call: string): string {
  const sample = statement(program, region, side, { does: "barrier" });
  const parts = /^(.*?)\b(\w+Synchronize)\(\)(.*)$/.exec(sample);
  const [, opening = "", api = "", closing = ""] = parts ?? [];
  demand(parts && !/(->|\.|,\s*)$/.test(opening), "the API is not reached through a table");
  const worded = (text: string): string => text.replaceAll(api, call.slice(0, call.indexOf("(")));
  return worded(opening) + call + worded(closing);
}

function isApart(member: Member): boolean {
  const { write, uses } = workOf(member);
  return (
    write !== undefined &&
    uses.some((use) => use.effect.kind === "launch" && !isSameStream(member, use.effect.stream, write.effect.stream))
  );
}

/** Order among calls repairs nothing while a call's own reader can pass its write, unless the fix moves that. */
function demandOwnOrder({ members }: Region): void {
  demand(
    members.every((member) => !member.staging.early || isApart(member)),
    "each write comes before its own reader",
  );
}

/** Only a failure may skip what is put after the region, and the device is the same there. */
function demandOneWayOut(region: Region): void {
  const launches = region.members.flatMap(({ staging, site }) =>
    staging.uses.flatMap(({ node }) => seenFrom(site, node)?.at.start ?? []),
  );
  const late = exitsOf(region).filter(({ at }) => !at.macro && at.end > Math.min(...launches));
  demand(late.length === 0, "no path leaves between the launch and the wait");
  demand(!nodesWithin(region, region.at).some((node) => is(node, "set-device")), "the device stays the same");
}

/** Whether a statement of the region's block waits for all of its launches, on every path and in every build. */
export function waitsAt(region: Region, stmt: Stmt | undefined): boolean {
  const covers = (member: Member, wait: NodeOf<"wait">, use: Node<Enqueued>): boolean =>
    use.id < wait.id &&
    (wait.effect.on === "device" || isSameStream(member, wait.effect.target, use.effect.stream)) &&
    guardsOf(wait).every((guard) => guardsOf(use).includes(guard) || isStatusCheck(guard));
  const waits = (member: Member, { at }: Stmt): boolean =>
    nodesWithin({ ...region, members: [member] }, at)
      .filter((node) => is(node, "wait"))
      .some(
        (wait) => !wait.effect.by && !wait.effect.poll && workOf(member).uses.every((use) => covers(member, wait, use)),
      );
  return stmt !== undefined && region.members.every((member) => waits(member, stmt));
}

/** An earlier call has succeeded. */
function isStatusCheck({ test: { subject, relation, value } }: Guard): boolean {
  return relation === "==" && value === 0 && describe(subject) === "status";
}
