/** How each kind of step is given a stream. */
import { STREAM_TYPE } from "../../analysis/apis/gpu";
import type { CopyRow, WorkRow } from "../../analysis/apis/rows";
import type { Call, Expr, Name } from "../../analysis/facts/code";
import { contains } from "../../analysis/facts/span";
import { chainOf, nodesOf, type Flow, type Site } from "../../analysis/flow/graph";
import { paths } from "../../analysis/flow/values";
import { contextOf } from "../../analysis/program/types";
import type { Program, Work } from "../../analysis/queries";
import { appendArguments, isPlain, replaceArgument, setArgument, setLaunchStream } from "../fixing/arguments";
import { gpuCall, successIn, waitName } from "../fixing/calls";
import { formOf } from "../fixing/checking";
import { demand } from "../fixing/demand";
import { rangeOf, type Spot } from "../fixing/spots";
import { addInclude, freshName } from "../fixing/style";
import type { Edit } from "../rule";

export interface Change {
  readonly edits: readonly Edit[];
  readonly lines?: readonly (readonly [Spot, string])[];
  /** The call made the host wait, and with these edits no longer does. */
  readonly blocked?: boolean;
}

/** The CUB algorithms that have other optional arguments before the stream, with how many they take when all are given. */
const CUB_ARGUMENTS: readonly (readonly [RegExp, number])[] = [
  [/^DeviceRadixSort::SortKeys/, 7],
  [/^DeviceRadixSort::SortPairs/, 9],
  [/^DeviceSegmentedRadixSort::SortKeys/, 10],
  [/^DeviceSegmentedRadixSort::SortPairs/, 12],
  [/^DeviceScan::\w+ByKey|^DeviceAdjacentDifference::/, Infinity],
];

/** `site` is the step, or the call that leaves its stream out. */
export function passStream(program: Program, flow: Flow, step: Work, site: Site, spot: Spot, stream: string): Change {
  const { call } = site;
  demand(call, "the step is a call");
  if (site !== step) return { edits: [throughHelper(program, step, site, call, stream)] };
  if (call.launch) return { edits: [setLaunchStream(program, call, stream)] };
  const { callee } = call;
  demand(callee.kind === "name", "the function is named");
  if (callee.scope.includes("thrust")) return { edits: thrust(program, step, call, callee, stream) };
  if (callee.scope.some((part) => /^(hip)?cub$/.test(part))) return { edits: [cub(program, call, callee, stream)] };
  const row = program.apis.row(callee.name);
  if (row?.does === "copy") return copy(program, step, call, row, callee, stream);
  if (row?.does === "work" && row.handle !== undefined)
    return { edits: [], lines: [[spot, setStream(program, flow, step, row, spot, stream)]] };
  const position = row && "stream" in row ? row.stream : undefined;
  demand(position !== undefined && position >= 0, "the function takes a stream");
  // The launch functions take their dynamic shared memory just before it.
  const bytes = (at: number): string | undefined => (row?.does === "launch" && at === position - 1 ? "0" : undefined);
  return { edits: [setArgument(program, call, position, stream, bytes)] };
}

function throughHelper(program: Program, step: Work, site: Site, call: Call, stream: string): Edit {
  const frame = chainOf(step).find((link) => link.frame.caller === site)?.frame;
  demand(frame, "the helper was followed");
  const { params } = frame.lambda ?? frame.fn;
  const context = contextOf(frame.fn);
  const streams = params.filter(({ type }) => STREAM_TYPE.test(program.types.resolve({ type, context }).name));
  const [only] = streams;
  const mentions = (expr: Expr): boolean =>
    step.frame.fn.params
      .concat(params)
      .some(
        ({ name, type }) =>
          type.name === only?.type.name && new RegExp(`\\b${name}\\b`).test(program.spelling(expr.at.macro ?? expr.at)),
      );
  const given = [...(step.call?.launch ?? []), ...(step.call?.args ?? [])];
  demand(only && streams.length === 1 && given.some(mentions), "the step uses the helper's one stream");
  const defaults = (position: number): string | undefined => {
    const { init } = frame.defaults?.find(({ param }) => param.name === params[position]?.name)?.param as {
      init?: Expr;
    };
    return init?.kind === "literal" && !init.at.macro ? program.spelling(init.at) : undefined;
  };
  return setArgument(program, call, params.indexOf(only), stream, defaults);
}

function copy(program: Program, { effect }: Work, call: Call, row: CopyRow, callee: Name, stream: string): Change {
  const name = row.stream === undefined ? callee.name.replace(/(_v2)?$/, "Async$1") : callee.name;
  const twin = program.apis.row(name);
  demand(twin?.does === "copy" && twin.stream !== undefined && twin.stream >= 0, "it has a form with a stream");
  const prefix = effect.dialect === "hip" ? "hip" : "cuda";
  const kind = `${prefix}Memcpy${twin.direction === "to-host" ? "DeviceToHost" : "HostToDevice"}`;
  const defaults = (position: number): string | undefined =>
    twin.kind === undefined ? undefined : position === twin.kind ? kind : "0";
  const edit = setArgument(program, call, twin.stream, stream, defaults);
  if (name === callee.name) return { edits: [edit] };
  demand(!callee.at.macro && program.sources.filesDefining("function", callee.name).length === 0, "it is the vendor's");
  const { file, end } = callee.at;
  const renamed = { file, start: end - callee.name.length, end, text: name };
  return { edits: [renamed, edit], blocked: effect.kind === "copy" && effect.blocking };
}

/** Adds the wait that a copy used to imply, so that its result is checked as the copy's is. */
export function stillBlock(program: Program, step: Work, spot: Spot, stream: string, change: Change): Change {
  const { call, effect } = step;
  const { stmt } = spot;
  const wait = `${waitName(effect.dialect)}(${stream})`;
  demand(call, "the step is a call");
  if (stmt.kind === "if" && !stmt.at.macro) {
    const { test } = stmt;
    const head = program.spelling({ ...stmt.at, end: stmt.then.at.start });
    const [, before = "", after = ""] =
      /^if\s*\(([^]*)\0([^]*)\)\s*$/.exec(head.replace(program.spelling(call.at), "\0")) ?? [];
    const failed = /^\s*(\w+\s*!=\s*)?\(?\s*(\w+\s*=\s*)?\0\s*\)?\s*(!=\s*\w+\s*)?$/.test(`${before}\0${after}`);
    demand(failed && contains(test.at, call.at) && /^if\s*\([^]*\)\s*$/.test(head), "the test is for failure");
    const end = stmt.at.start + head.lastIndexOf(")");
    const edit = { file: stmt.at.file, start: end, end, text: ` || ${before.trimStart()}${wait}${after}` };
    return { ...change, edits: [...change.edits, edit] };
  }
  if (stmt.kind === "return" && stmt.value === call && !stmt.at.macro) {
    const { file, start, end } = rangeOf(program, stmt);
    const status = freshName("status", (name) => program.sources.words(spot.frame.fn).all.has(name));
    const type = effect.dialect === "driver" ? "CUresult" : `${effect.dialect}Error_t`;
    const opening = { file, start, end: start + "return".length, text: `{ ${type} ${status} =` };
    const text = ` return ${status} != ${successIn(effect.dialect)} ? ${status} : ${wait}; }`;
    return { ...change, edits: [opening, ...change.edits, { file, start: end, end, text }] };
  }
  const [variable] = stmt.kind === "declare" && stmt.variables.length === 1 ? stmt.variables : [];
  const assigned = stmt.kind === "expr" && stmt.expr.kind === "assign" && stmt.expr.op === "=" ? stmt.expr : undefined;
  const status =
    variable?.init === call && !variable.type.constant
      ? variable.name
      : assigned?.value === call && assigned.target.kind === "name"
        ? assigned.target.name
        : undefined;
  const alone = formOf(program.spelling(rangeOf(program, stmt))) !== undefined;
  const line = status
    ? `if (${status} == ${successIn(effect.dialect)}) ${status} = ${wait};`
    : alone && gpuCall(program, spot, effect.dialect, { does: "wait-stream", stream });
  demand(line, "nothing uses the data before the wait");
  return { ...change, lines: [[spot, line]] };
}

function thrust(program: Program, { frame, effect }: Work, call: Call, { name }: Name, stream: string): Edit[] {
  const [first] = call.args;
  demand(first && !first.at.macro && !call.at.macro, "the arguments are written out");
  const text = program.spelling(first.at);
  const [on] = first.kind === "call" && first.callee.kind === "member" && first.callee.name === "on" ? first.args : [];
  if (on) {
    demand(isPlain(on), "the stream does nothing");
    return [replaceArgument(call, on, stream)];
  }
  if (/\b(cuda|hip)::par(_nosync)?(\([^()]*\))?$/.test(text))
    return [replaceArgument(call, first, `${text}.on(${stream})`)];
  const { file } = call.at;
  const source = program.sources.text(file) ?? "";
  const system = effect.dialect === "hip" || /\.hip$/i.test(file) || source.includes("<hip/") ? "hip" : "cuda";
  const policy = `thrust::${system}::par.on(${stream})`;
  if (/^(::)?(thrust::)?device$/.test(text)) return [replaceArgument(call, first, policy)];
  // Without a policy, a copy may go between the host and the device.
  demand(
    !/copy|^(equal|mismatch|swap_ranges)$/.test(name) && !/\bpar\b|polic|\bdevice\(/.test(text),
    "all is on the device",
  );
  const opening = /\(\s*/.exec(program.spelling({ file, start: call.callee.at.end, end: call.at.end }));
  demand(opening, "the arguments are written out");
  const start = call.callee.at.end + opening.index + opening[0].length;
  return [
    ...addInclude(source, file, "<thrust/execution_policy.h>", frame.fn.at.start),
    { file, start, end: start, text: `${policy}, ` },
  ];
}

function cub(program: Program, call: Call, { name, scope }: Name, stream: string): Edit {
  const last = call.args.at(-1);
  demand(last, "it has arguments");
  const text = program.spelling(last.at);
  const [, full] = CUB_ARGUMENTS.find(([pattern]) => pattern.test(`${scope.at(-1) ?? ""}::${name}`)) ?? [];
  const isStream = /^(nullptr|NULL)$|Stream/.test(text) || (text === "0" && call.args.length - 1 === full);
  if (isStream) return setArgument(program, call, call.args.length - 1, stream);
  // A 0 at the end is the initial value of a reduction, and may be the stream of anything else.
  const isComplete = text !== "0" || (name === "Reduce" && call.args.length === 7);
  demand(isComplete && !/stream/i.test(text) && call.args.length === (full ?? call.args.length), "the stream is next");
  return appendArguments(program, call, [stream]);
}

/** A handle that outlives the call may have other users, which count on the default stream. */
function setStream(program: Program, flow: Flow, step: Work, row: WorkRow, spot: Spot, stream: string): string {
  const handle = step.call?.args[row.handle ?? 0];
  const object = nodesOf(flow, "use").find(({ id }) => id === step.id - 1)?.effect.object;
  const isOwn = nodesOf(flow, "create").some(({ effect }) => effect.target.key === object?.key);
  demand(
    handle?.kind === "name" && object && isOwn && paths(object).every(({ root }) => root.kind === "local"),
    "the handle is this call's",
  );
  const used = step.effect.library ?? "";
  const [library = ""] = /^(cu|hip)solver(Dn|Sp)|^[a-z]+/.exec(used) ?? [];
  const name = [`${library}SetStream`, `${library}_set_stream`].find(
    (each) => program.apis.row(each)?.does === "configure",
  );
  demand(name, "the library can be given a stream");
  const form = formOf(program.spelling(rangeOf(program, spot.stmt)));
  return `${form?.opening ?? ""}${name}(${handle.name}, ${stream})${form?.closing ?? ""};`;
}
