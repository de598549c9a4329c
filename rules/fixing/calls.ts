/** Writes GPU calls as the code around them does: in its dialect, and inside its error check. */
import { GPU } from "../../analysis/apis/gpu";
import type { Dialect } from "../../analysis/apis/rows";
import type { Expr } from "../../analysis/facts/code";
import type { Node, NodeOf, Site } from "../../analysis/flow/graph";
import type { Enqueued } from "../../analysis/flow/order";
import type { Program } from "../../analysis/program/program";
import { formAt } from "./checking";
import { memberOf, type Operand } from "./operands";
import type { Spot } from "./spots";

/** The operands are expressions, as `spell` gives them. For SYCL, `arrow` says that the operand is a pointer. */
export type GpuCall =
  | { readonly does: "record" | "stream-wait-event"; readonly event: string; readonly stream: string }
  | { readonly does: "create-event" | "destroy-event" | "wait-event"; readonly event: string; readonly arrow?: boolean }
  | { readonly does: "wait-stream"; readonly stream: string; readonly arrow?: boolean }
  | { readonly does: "barrier" };

const PREFIXES = { cuda: "cuda", driver: "cu", hip: "hip" } as const;
const HEADERS = { cuda: /^cuda_runtime(_api)?\.h$/, driver: /^cuda\.h$/, hip: /hip_runtime(_api)?\.h$/ } as const;

function nameAndArguments(dialect: keyof typeof PREFIXES, call: GpuCall): readonly [string, ...string[]] {
  const prefix = PREFIXES[dialect];
  switch (call.does) {
    case "record":
      return [`${prefix}EventRecord`, call.event, call.stream];
    case "stream-wait-event":
      return [`${prefix}StreamWaitEvent`, call.stream, call.event, "0"];
    case "wait-event":
      return [`${prefix}EventSynchronize`, call.event];
    case "wait-stream":
      return [`${prefix}StreamSynchronize`, call.stream];
    case "create-event":
      return dialect === "driver"
        ? ["cuEventCreate", `&${call.event}`, "CU_EVENT_DISABLE_TIMING"]
        : [`${prefix}EventCreateWithFlags`, `&${call.event}`, `${prefix}EventDisableTiming`];
    case "destroy-event":
      return [`${prefix}EventDestroy`, call.event];
    case "barrier":
      return [dialect === "driver" ? "cuCtxSynchronize" : `${prefix}DeviceSynchronize`];
  }
}

/** One statement for a spot, with its semicolon; `undefined` if the call could fail to compile there. */
export function gpuCall(program: Program, spot: Spot, dialect: Dialect, call: GpuCall): string | undefined {
  if (dialect === "sycl") {
    if (call.does !== "wait-stream" && call.does !== "wait-event") return undefined;
    return `${memberOf(call.does === "wait-stream" ? call.stream : call.event, call.arrow ?? false, "wait")}();`;
  }
  return checkedCall(program, spot, dialect, ...nameAndArguments(dialect, call));
}

/** The same for any call of the API. */
export function checkedCall(
  program: Program,
  spot: Spot,
  dialect: Dialect,
  name: string,
  ...args: readonly string[]
): string | undefined {
  if (dialect === "sycl") return undefined;
  const form = formAt(program, spot, dialect);
  if (!form || !(form.api !== "" ? isOffered(program, form.api, name) : isDeclared(program, spot, dialect)))
    return undefined;
  // A neighbour's message describes the neighbour.
  const worded = (text: string): string => text.replace(/"(?:\\.|[^"\\%])*"/g, `"${name}"`);
  return `${worded(form.opening)}${name}(${args.join(", ")})${worded(form.closing)}${form.closing.endsWith("}") ? "" : ";"}`;
}

/** A project that declares the API itself, as a table of pointers does, may not have declared all of it. */
function isOffered({ sources, names }: Program, used: string, wanted: string): boolean {
  const declares = (name: string): boolean =>
    sources
      .filesMentioning(name)
      .some((file) => names.inFile("variable", name, file).length + names.inFile("function", name, file).length > 0);
  return used === wanted || !declares(used) || declares(wanted);
}

function isDeclared(program: Program, { frame: { fn } }: Spot, dialect: keyof typeof HEADERS): boolean {
  const { sources, apis } = program;
  if (dialect === "cuda" && /\.cuh?$/i.test(fn.file)) return true;
  const calls = sources
    .outline(fn.file)
    .functions.filter(({ bodyAt }) => bodyAt)
    .some((other) => [...sources.words(other).called].some((word) => apis.row(word)?.dialect === dialect));
  const includes = (file: string): boolean =>
    sources.directives(file).includes.some(({ name, arms }) => arms.length === 0 && HEADERS[dialect].test(name));
  return calls || [...sources.visibleFrom(fn.file)].some(includes);
}

/** The argument of a vendor's call that has a role. A modelled wrapper may take other types, so it has none. */
export function argument(
  program: Program,
  { call }: Site,
  role: "stream" | "event" | "target" | "by",
): Expr | undefined {
  const name = call?.callee.kind === "name" || call?.callee.kind === "member" ? call.callee.name : "";
  const row = Object.hasOwn(GPU, name.replace(/_(v\d|ptsz|ptds).*/, "")) ? program.apis.row(name) : undefined;
  const position = (row as Partial<Record<typeof role, number>> | undefined)?.[role];
  return position === undefined ? undefined : call?.args.at(position);
}

/** The member call that gave a SYCL command to its queue: the command itself, or the `submit` around it. */
export function submission(node: Site): Site {
  const { caller, lambda } = node.frame;
  const callee = caller?.call?.callee;
  return lambda && caller && callee?.kind === "member" && callee.name === "submit" ? caller : node;
}

/** The stream or queue that a node puts its work on. */
export function streamOperand(program: Program, node: Node<Enqueued>): Operand & { readonly arrow?: boolean } {
  const value = node.effect.stream;
  if (node.effect.dialect !== "sycl")
    return { site: node, value, expr: node.call?.launch ? node.call.launch[3] : argument(program, node, "stream") };
  const site = submission(node);
  const callee = site.call?.callee;
  return callee?.kind === "member" ? { site, value, expr: callee.object, arrow: callee.arrow } : { site, value };
}

/** The event that a node records or waits for. */
export function eventOperand(program: Program, node: NodeOf<"record"> | NodeOf<"wait">): Operand | undefined {
  const { effect } = node;
  const value = effect.kind === "record" ? effect.event : effect.target;
  return value && { site: node, value, expr: argument(program, node, effect.kind === "record" ? "event" : "target") };
}

/** The stream that a wait holds back; `undefined` if the host waits. */
export function waiterOperand(program: Program, node: NodeOf<"wait">): Operand | undefined {
  return node.effect.by && { site: node, value: node.effect.by, expr: argument(program, node, "by") };
}

export function waitName(dialect: Dialect): string {
  return nameAndArguments(dialect === "sycl" ? "cuda" : dialect, { does: "wait-stream", stream: "" })[0];
}

export function successIn(dialect: Dialect): string {
  return dialect === "driver" ? "CUDA_SUCCESS" : `${dialect}Success`;
}
