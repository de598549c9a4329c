/** How device code uses a symbol, and whether a parameter of the same name can stand in for it. */
import type { Expr } from "../../../analysis/facts/code";
import type { FunctionFact, VariableFact } from "../../../analysis/facts/outline";
import { contains, type Range } from "../../../analysis/facts/span";
import { declared, type Code } from "../../../analysis/facts/walk";
import { baseOf, Device } from "../../../analysis/program/device";
import type { Program } from "../../../analysis/program/program";
import { demand } from "../../fixing/demand";
import { Occurrences } from "./occurrences";
import { find } from "../../staging/fixes/regions";
import { extentsOf } from "./sizes";
import { localNames } from "../../staging/fixes/visibility";

export interface Readers {
  /** The functions that name the symbol on the device. */
  readonly direct: readonly FunctionFact[];
  readonly mentions: readonly Range[];
  /** Only values are taken from it, so the parameter can be `const`. */
  readonly constant: boolean;
}

/** `removed` holds the ranges that the fix rewrites anyway. Any other use of the symbol is an obstacle. */
export function readersOf(program: Program, symbol: VariableFact, removed: readonly Range[]): Readers {
  const { sources } = program;
  const occurrences = program.shared(Occurrences);
  const { readers, written } = program.shared(Device).usesOf(symbol);
  demand(!written, "no kernel writes the symbol");
  const direct = new Set<FunctionFact>();
  const mentions: Range[] = [];
  for (const file of occurrences.filesFor("variable", symbol)) {
    const { functions, variables } = sources.outline(file);
    for (const mention of occurrences.in(file, symbol.name)) {
      if (mention.after === "." || mention.after === "->" || removed.some((at) => contains(at, mention))) continue;
      const fn = functions.find(({ at, bodyAt }) => contains({ ...at, end: bodyAt?.end ?? at.end }, mention));
      const isField = variables.some(({ owner, nameAt }) => owner && contains(nameAt, mention));
      demand(mention.after !== "::", "the symbol is named without a qualifier");
      if (isField || (fn && !readers.has(fn) && isHidden(program, fn, symbol.name, mention))) continue;
      demand(fn && readers.has(fn) && !hasOwn(program, fn, symbol.name), "only device functions use the symbol");
      direct.add(fn);
      mentions.push(mention);
    }
  }
  const bodies = [...direct].map((fn) => sources.body(fn).block);
  const lambdas = find(bodies, ({ kind }) => kind === "lambda");
  demand(!lambdas.some(({ at }) => mentions.some((mention) => contains(at, mention))), "no lambda has to capture it");
  const addresses = addressesIn(program, bodies, symbol);
  const kept = find(
    bodies,
    (part) => part.kind === "assign" && addresses.some((address) => isOffsetFrom(part.value, address)),
  );
  demand(kept.length === 0, "its address does not outlive the launch");
  return { direct: [...direct], mentions, constant: addresses.length === 0 };
}

function isOffsetFrom(value: Expr, address: Code): boolean {
  if (value.kind === "cast") return isOffsetFrom(value.operand, address);
  return value === address || (value.kind === "binary" && isOffsetFrom(value.left, address));
}

/** Whether a function has a parameter, a local or a field of that name. */
export function hasOwn(program: Program, fn: FunctionFact, name: string): boolean {
  const fields = program.types.ownerOf(fn)?.fields ?? [];
  return localNames(program, fn).includes(name) || fields.some((field) => field.name === name);
}

function isHidden(program: Program, fn: FunctionFact, name: string, mention: Range): boolean {
  if (!fn.bodyAt || contains(fn.paramsAt, mention)) return true;
  const { block } = program.sources.body(fn);
  const field = program.types.ownerOf(fn)?.fields.some((it) => it.name === name) ?? false;
  return field || (hasOwn(program, fn, name) && !program.shared(Device).mention(block, name, fn.params));
}

/** The expressions that may bind a pointer or a reference to a part of the symbol. */
function addressesIn(program: Program, bodies: readonly Code[], symbol: VariableFact): Code[] {
  const isPart = (part: Code | undefined): part is Expr =>
    (part?.kind === "name" && part.name === symbol.name) ||
    ((part?.kind === "index" || part?.kind === "member") && isPart(part.object));
  const parts = find(bodies, isPart);
  const inner = new Set(parts.flatMap((part) => (part.kind === "index" || part.kind === "member" ? part.object : [])));
  const decays = parts.filter((part) => !inner.has(part) && rankOf(program, part, symbol) > 0);
  const binds = find(bodies, (part) => {
    if (part.kind === "unary") return part.op === "&" && baseOf(part.operand)?.name === symbol.name;
    if (part.kind === "cast") return part.type.reference && isPart(part.operand);
    if (part.kind === "loop") return isPart(part.each?.range);
    if (part.kind !== "call") return declared(part).some(({ type, init }) => type.reference && isPart(init));
    const callees =
      part.callee.kind === "name" || part.callee.kind === "member"
        ? program.names.nearest("function", part.callee.name, part.at.file, () => true)
        : [];
    const mutable = (index: number): boolean =>
      callees.some(({ params }) => params[index]?.type.reference && !params[index].type.constant);
    return isPart(part.callee) || part.args.some((arg, index) => isPart(arg) && mutable(index));
  });
  return [...decays, ...binds];
}

/** How many subscripts a part of the symbol still takes before it is a value. */
function rankOf(program: Program, part: Expr, symbol: VariableFact): number {
  if (part.kind === "index") return rankOf(program, part.object, symbol) - 1;
  if (part.kind !== "member") return extentsOf(program, symbol).length;
  const fields = [...program.sources.visibleFrom(symbol.file)]
    .filter((file) => program.sources.filesMentioning(part.name).includes(file))
    .flatMap((file) => program.names.inFile("variable", part.name, file));
  return Math.max(0, ...fields.map((field) => extentsOf(program, field).length));
}
