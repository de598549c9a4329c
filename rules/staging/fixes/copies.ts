/** Moves a copy onto the stream of its launch. */
import type { CopyRow } from "../../../analysis/apis/rows";
import type { Call, Type } from "../../../analysis/facts/code";
import type { Range } from "../../../analysis/facts/span";
import { is } from "../../../analysis/flow/graph";
import { isNumber, paths, pathsIn } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { alsoWaits, Scene } from "../../../analysis/queries";
import type { Edit } from "../../rule";
import { workOf, type Member } from "./regions";

export function copyRowOf(program: Program, { callee }: Call): CopyRow | undefined {
  const row = callee.kind === "name" ? program.apis.row(callee.name) : undefined;
  return row?.does === "copy" && row.dialect && !row.packed && row.attributes === undefined ? row : undefined;
}

/**
 * Makes a copy on the default stream asynchronous on another. Unless the host then `waits`, the source must be one
 * that is read before the call returns. A source on the device stays where it is ordered after its producer.
 */
export function moveCopy(program: Program, member: Member, stream: string, waits: boolean): Edit[] | undefined {
  const { node } = member.staging;
  if (!is(node, "copy")) return undefined;
  const { call, effect } = node;
  const row = call && copyRowOf(program, call);
  if (!row || member.site !== node || call.at.macro || call.callee.kind !== "name" || !isNumber(effect.stream, 0))
    return undefined;
  const kind = row.symbolOffset === undefined ? undefined : call.args[row.symbolOffset + 1];
  const fromHost = effect.direction === "to-device" && (!kind || program.spelling(kind.at).endsWith("HostToDevice"));
  const onStack =
    paths(effect.data).length > 0 &&
    paths(effect.data).every(
      ({ root }) => root.kind === "local" && root.variable?.type.pointers === 0 && root.variable.type.array,
    );
  const ofValue =
    effect.data.kind === "address" && pathsIn(effect.data).every(({ root }) => isByValue(root.variable?.type));
  if (!row.fill && !(fromHost && (waits || !effect.blocking || onStack || ofValue))) return undefined;
  const [use] = workOf(member).uses;
  if (effect.blocking && use && alsoWaits(new Scene(program, member.staging.flow), node, use.effect.stream))
    return undefined;
  const name = call.callee.name.replace(/(Async)?$/, "Async");
  const twin = program.apis.row(name);
  const last = call.args.at(-1);
  if (twin?.does !== "copy" || twin.stream === undefined || !last) return undefined;
  const edit = (at: Range, text: string): Edit => ({ file: at.file, start: at.start, end: at.end, text });
  const given = call.args[twin.stream];
  if (given) return [edit(given.at, stream)];
  const defaults = row.symbolOffset === undefined ? [] : ["0", `${name.replace(/Memcpy.*/, "")}MemcpyHostToDevice`];
  const missing = [...defaults.slice(call.args.length - 3), stream];
  const close = call.at.end - 1;
  return [edit(call.callee.at, name), edit({ ...call.at, start: close, end: close }, `, ${missing.join(", ")}`)];
}

function isByValue(type: Type | undefined): boolean {
  return type !== undefined && type.pointers === 0 && !type.reference && !type.array;
}
