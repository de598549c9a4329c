/** Keeps the next copy behind a region's launches on the device. */
import type { Dialect } from "../../../analysis/apis/rows";
import { is, type Node } from "../../../analysis/flow/graph";
import { Order, type Enqueued } from "../../../analysis/flow/order";
import { isLegacy } from "../../../analysis/flow/streams";
import type { Program } from "../../../analysis/program/program";
import { gpuCall, streamOperand, type GpuCall } from "../../fixing/calls";
import { spell } from "../../fixing/operands";
import type { Spot } from "../../fixing/spots";
import type { Edit } from "../../rule";
import { sharingOf } from "../protection";
import { launchesOf } from "../stagings";
import { moveCopy } from "./copies";
import { isC } from "./definitions";
import { demand } from "./demand";
import { exitsOf, localName, type Lines } from "./guard";
import { nodesWithin, seenFrom, spotOf, type Member, type Region } from "./regions";

export interface Ordering extends Lines {
  readonly edits: readonly Edit[];
}

export function dialectOf({ members, at }: Region): Dialect {
  return members[0]?.staging.node.effect.dialect ?? (at.file.endsWith(".hip") ? "hip" : "cuda");
}

/** Whether a lock alone is enough: all the work is on one stream, or the default stream orders it. */
export function isOrdered(program: Program, regions: readonly Region[]): boolean {
  const answers = regions
    .flatMap(({ members }) => members)
    .flatMap(({ staging, site }) => {
      const order = new Order(program, staging.flow);
      const copy = order.streamOf(staging.node);
      // What one caller passes says nothing about the others.
      if ((site.frame.caller && !site.frame.lambda) || staging.overlap?.kind === "streams") return [undefined];
      return staging.uses.map(({ node }) => {
        const stream = order.streamOf(node);
        if (isLegacy(copy) && order.streams.isBlocking(stream) === true) return copy.key;
        return copy.key === stream.key && sharingOf(staging.flow, stream, node) === "one" ? stream.key : undefined;
      });
    });
  return answers.every((answer) => answer !== undefined && answer === answers[0]);
}

/** Where a stream cannot be named, the host waits for the whole device. */
export function waitFor(program: Program, region: Region): Ordering {
  demandOneWayOut(region);
  const [stream, ...others] = streamsOf(program, region, "before");
  const edits = region.members.filter(isApart).flatMap((member) => {
    const moved = stream !== undefined && others.length === 0 ? moveCopy(program, member, stream, true) : undefined;
    demand(moved ?? !member.staging.early, "the copy comes before its own launch");
    return moved ?? [];
  });
  const streams = streamsOf(program, region, "after");
  const calls: GpuCall[] = streams.every((it) => it !== undefined)
    ? streams.map((it) => ({ does: "wait-stream", stream: it }))
    : [{ does: "barrier" }];
  const after = endsWaiting(region) ? [] : calls.map((call) => statement(program, region, "after", call));
  return { before: [], after, edits: distinct(edits) };
}

/** An event belongs to one device or context, so there is one for each. */
export function eventsOf(dialect: Dialect): Record<"owner" | "ownerType" | "getter" | "type", string> {
  return dialect === "driver"
    ? { owner: "context", ownerType: "CUcontext", getter: "cuCtxGetCurrent", type: "CUevent" }
    : { owner: "device", ownerType: "int", getter: `${dialect}GetDevice`, type: `${dialect}Event_t` };
}

/** `events` names a map from each device to the event that follows the last launch there. */
export function chain(program: Program, region: Region, events: string): Ordering {
  demandOneWayOut(region);
  const [stream, ...others] = streamsOf(program, region, "before");
  const [last] = streamsOf(program, region, "after");
  demand(stream !== undefined && last !== undefined && others.length === 0, "one stream can be named");
  const edits = region.members.filter(isApart).flatMap((member) => {
    const moved = moveCopy(program, member, stream, false);
    demand(moved, "the copy is on the stream that waits");
    return moved;
  });
  const { owner, ownerType, getter, type } = eventsOf(dialectOf(region));
  const [device, event] = [localName(program, region, owner), localName(program, region, "done")];
  const create = statement(program, region, "before", { does: "create-event", event });
  const before = [
    `${ownerType} ${device}{};`,
    create.replace(/\w+EventCreate\w*(\(.*?\))?/g, (_, args?: string) => (args ? `${getter}(&${device})` : getter)),
    `${type}& ${event} = ${events}[${device}];`,
    `if (!${event}) { ${create} }`,
    statement(program, region, "before", { does: "stream-wait-event", stream, event }),
  ];
  const record = statement(program, region, "after", { does: "record", event, stream: last });
  return { before, after: [record], edits: distinct(edits) };
}

function statement(program: Program, region: Region, side: Spot["side"], call: GpuCall): string {
  const [member] = region.members;
  const text = member && gpuCall(program, spotOf(program, region, member, side), dialectOf(region), call);
  demand(text, "the API is declared");
  const [check = ""] = /^\w+(?=\s*\(.*\()/.exec(text) ?? [];
  // The region is known not to return, which in C would keep the lock; a check from elsewhere may.
  demand(!isC(program, region.at.file) || program.spelling(region.at).includes(check), "the check does not return");
  return text;
}

function isApart({ staging }: Member): boolean {
  return launchesOf(staging).some(({ node }) => node.effect.stream.key !== staging.node.effect.stream.key);
}

function streamsOf(program: Program, region: Region, side: Spot["side"]): (string | undefined)[] {
  const spelled = region.members.flatMap((member) =>
    member.staging.uses.map(({ node }) => {
      const operand = streamOperand(program, node);
      const fromOneCaller = member.site.frame.caller && !member.site.frame.lambda && !operand.expr;
      return fromOneCaller ? undefined : spell(program, operand, spotOf(program, region, member, side));
    }),
  );
  return [...new Set(spelled)];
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

/** Whether the region's last statement already waits for all of its launches. */
function endsWaiting(region: Region): boolean {
  const last = region.statements.at(-1);
  return last !== undefined && waitsAt(region, last);
}

export function waitsAt(region: Region, { at, kind }: Region["statements"][number]): boolean {
  const uses = ({ staging }: Member): Node<Enqueued>[] => staging.uses.map(({ node }) => node);
  const direct = kind === "expr" || at.macro !== undefined;
  return (
    direct &&
    region.members.every((member) =>
      nodesWithin({ ...region, members: [member] }, at).some(
        (node) =>
          is(node, "wait") &&
          node.frame === member.site.frame &&
          !node.effect.by &&
          !node.effect.poll &&
          uses(member).every(
            ({ id, effect }) =>
              id < node.id && (node.effect.on === "device" || node.effect.target?.key === effect.stream.key),
          ),
      ),
    )
  );
}

/** One call in the source may be reached in several ways. */
export function distinct(edits: readonly Edit[]): Edit[] {
  return [...new Map(edits.map((edit) => [`${edit.file}:${edit.start}:${edit.end}:${edit.text}`, edit])).values()];
}
