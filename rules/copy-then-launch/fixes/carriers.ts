/** The functions that have to pass a symbol's data along, from the host function that holds it to each reader. */
import { KERNEL_QUERY } from "../../../analysis/apis/gpu";
import type { Call } from "../../../analysis/facts/code";
import type { FunctionFact } from "../../../analysis/facts/outline";
import { contains, type Range } from "../../../analysis/facts/span";
import type { Code } from "../../../analysis/facts/walk";
import { isKernel } from "../../../analysis/program/calls";
import { Device } from "../../../analysis/program/device";
import type { Program } from "../../../analysis/program/program";
import { demand } from "../../fixing/demand";
import { Occurrences, type Occurrence } from "./occurrences";
import { find } from "../../staging/fixes/regions";

export interface Handover {
  readonly caller: FunctionFact;
  readonly callee: FunctionFact;
  readonly call: Call;
  /** Where the callee's own arguments begin: after the configuration, in `hipLaunchKernelGGL`. */
  readonly first: number;
}

export interface Carriers {
  /** Each definition, with its prototypes. */
  readonly functions: ReadonlyMap<FunctionFact, readonly FunctionFact[]>;
  readonly calls: readonly Handover[];
}

const MOST_CARRIERS = 64;

/** Follows the calls of `seeds` upwards, and stops at the calls that `holds` accepts. */
export function carriersOf(
  program: Program,
  seeds: readonly FunctionFact[],
  holds: (handover: Handover) => boolean,
): Carriers {
  const { sources, names } = program;
  const occurrences = program.shared(Occurrences);
  const functions = new Map<FunctionFact, FunctionFact[]>(seeds.map((fn) => [fn, []]));
  const calls = new Map<Call, Handover>();
  const namesakes: FunctionFact[] = [];
  for (const [callee, prototypes] of functions) {
    demand(functions.size <= MOST_CARRIERS, "the change is small enough to review");
    demandPrivate(program, callee);
    for (const file of occurrences.filesFor("function", callee)) {
      const declarations = names.inFile("function", callee.name, file);
      for (const mention of occurrences.in(file, callee.name)) {
        const declaration = declarations.find(({ nameAt }) => contains(nameAt, mention));
        if (declaration?.bodyAt) namesakes.push(declaration);
        else if (declaration) prototypes.push(declaration);
        if (declaration) continue;
        const caller = sources.outline(file).functions.find(({ bodyAt }) => bodyAt && contains(bodyAt, mention));
        demand(caller, "it is named only in calls");
        const handover = callAt(program, caller, callee, mention);
        if (!handover) continue;
        calls.set(handover.call, handover);
        if (!holds(handover) && !functions.has(caller)) functions.set(caller, []);
      }
    }
    const fits = ({ params, scope, nameAt }: FunctionFact): boolean =>
      params.length === callee.params.length && scope.at(-1) === callee.scope.at(-1) && !nameAt.macro;
    demand(prototypes.every(fits), "every prototype is its own");
  }
  // Calls are matched by name, so overloads and specialisations all need the parameter.
  demand(
    namesakes.every((fn) => functions.has(fn)),
    "no function of the same name goes without",
  );
  return { functions, calls: [...calls.values()] };
}

/** Nothing outside the workspace calls it, and its parameter list is typed out. */
function demandPrivate(program: Program, fn: FunctionFact): void {
  const onDevice = program.shared(Device).runsOnDevice(fn);
  const special = /^(operator|~|main$)/.test(fn.name) || fn.name === fn.scope.at(-1);
  const fixed = ["extern-c", "virtual", "exported", "override"].some((word) => fn.specifiers.includes(word));
  demand(!special && !fixed && !fn.paramsAt.macro && !fn.nameAt.macro, "its signature can change");
  demand(onDevice || !program.entries.entry(fn), "it is no entry of a library");
}

/** `undefined` for a mention that needs no change. */
function callAt(
  program: Program,
  caller: FunctionFact,
  callee: FunctionFact,
  mention: Occurrence,
): Handover | undefined {
  const { block } = program.sources.body(caller);
  const around = find([block], (part: Code): part is Call => part.kind === "call" && contains(part.at, mention));
  const inLambda = find([block], (part) => part.kind === "lambda" && contains(part.at, mention));
  for (const call of around.toReversed()) {
    const name = call.callee.kind === "name" ? call.callee.name : "";
    const row = program.apis.row(name);
    const kernel = row?.does === "launch" && row.rest !== undefined ? call.args[row.kernel] : undefined;
    const direct = contains(call.callee.at, mention) && "name" in call.callee && call.callee.name === callee.name;
    if (row?.does === "identity") continue;
    if (KERNEL_QUERY.test(name) && isKernel(callee)) return undefined;
    if (!direct && !(kernel && contains(kernel.at, mention))) break;
    demand(!call.at.macro && program.spelling(call.at).endsWith(")"), "the call is typed out");
    demand(inLambda.length === 0, "no lambda has to capture the data");
    return { caller, callee, call, first: !direct && row?.does === "launch" ? (row.rest ?? 0) : 0 };
  }
  demand(false, "its address is not taken");
}

/** Where one more item goes in a list, and with what around it. */
export interface Slot extends Range {
  readonly lead: string;
  readonly trail: string;
}

/** A new parameter goes last, unless a default argument or a pack has to stay there. */
export function goesFirst(program: Program, declarations: readonly FunctionFact[]): boolean {
  return declarations.some(({ paramsAt }) => /=|\.\.\./.test(program.spelling(paramsAt)));
}

export function parameterSlot(program: Program, { paramsAt, params }: FunctionFact, first: boolean): Slot {
  const inside = { file: paramsAt.file, start: paramsAt.start + 1, end: paramsAt.end - 1 };
  const text = program.spelling(inside);
  if (/^\s*(void)?\s*$/.test(text)) return { ...inside, lead: "", trail: "" };
  demand(!/^\s*#/m.test(text), "no `#if` splits the parameters");
  if (first) return { ...inside, end: inside.start, lead: "", trail: ", " };
  const end = /\/\//.test(text) ? (params.at(-1)?.at.end ?? inside.end) : inside.start + text.trimEnd().length;
  return { ...inside, start: end, end, lead: ", ", trail: "" };
}

export function argumentSlot(program: Program, { call, first: skipped }: Handover, first: boolean): Slot {
  const { file } = call.at;
  const head = call.args[skipped];
  const text = program.spelling({ ...call.at, end: call.at.end - 1 });
  demand(!/^\s*#/m.test(text), "no `#if` splits the arguments");
  if (first && head) {
    const before = program.spelling({ ...call.at, end: head.at.start });
    demand(/(,|[\w>]\s*\()\s*$/.test(before), "the first argument has no parentheses of its own");
    return { file, start: head.at.start, end: head.at.start, lead: "", trail: ", " };
  }
  const end = call.at.start + (/\/\/.*\s*$/.test(text) ? text.length : text.trimEnd().length);
  return { file, start: end, end, lead: call.args.length > 0 ? ", " : "", trail: "" };
}
