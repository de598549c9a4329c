/** Turns a copy to a symbol into a copy to a variable on the host. */
import type { Expr } from "../../../analysis/facts/code";
import type { FunctionFact, VariableFact } from "../../../analysis/facts/outline";
import { contains, type Range } from "../../../analysis/facts/span";
import { declared } from "../../../analysis/facts/walk";
import { mayBe } from "../../../analysis/flow/alias";
import { is } from "../../../analysis/flow/graph";
import { changed, footprint } from "../../../analysis/flow/kernels";
import { isNumber, paths } from "../../../analysis/flow/values";
import type { Program } from "../../../analysis/program/program";
import { lex } from "../../../analysis/syntax/lexer";
import { rangeOf } from "../../fixing/spots";
import { alsoWaits, Captures, chainOf, Scene, type SymbolStaging as Staging } from "../../../analysis/queries";
import { demand } from "../../fixing/demand";
import { find } from "../../staging/fixes/regions";
import { sizeOfVariable, builtInSize, valueOf } from "./sizes";
import { copyRowOf } from "../../staging/fixes/copies";

export interface Upload {
  readonly fn: FunctionFact;
  /** The whole statement. */
  readonly at: Range;
  readonly source: string;
  readonly bytes: string;
  /** Whether the byte count is known to be the symbol's size, known to be within it, or neither. */
  readonly extent: "whole" | "within" | "unknown";
  /** The variable that is copied, if it has the symbol's own type. */
  readonly value?: string;
  /** The statement that reports a count that is too large, as the copy did. */
  readonly failure?: string;
}

export function uploadOf(program: Program, staging: Staging, symbol: VariableFact): Upload {
  const { node, flow } = staging;
  const captured = node.effect.captured ?? chainOf(node).some((site) => program.shared(Captures).runs(site.frame.fn));
  demand(!captured, "no graph reads the source again at each of its launches");
  const stream = staging.uses[0]?.node.effect.stream ?? node.effect.stream;
  demand(
    !node.effect.blocking || !alsoWaits(new Scene(program, flow), node, stream),
    "the copy is no other work's wait",
  );
  const { call, stmt, effect, frame } = node;
  const row = call && copyRowOf(program, call);
  demand(stmt && row?.symbolOffset !== undefined && !call?.at.macro && call, "the copy names the symbol");
  demand(!frame.lambda && effect.symbolOffset && isNumber(effect.symbolOffset, 0), "it starts at the first byte");
  const [target, , , , kind] = call.args;
  demand(!kind || program.spelling(kind.at).endsWith("MemcpyHostToDevice"), "the source is host memory");
  const named = new RegExp(`^((HIP_SYMBOL|\\w+_cast<.*>)\\s*\\(\\s*)?${symbol.name}\\s*\\)?$`);
  demand(target && named.test(program.spelling(target.at)), "the copy names the symbol");
  const { source: memory } = effect;
  const fromDevice = flow.nodes.some(
    (other) =>
      (is(other, "copy") || is(other, "launch")) &&
      other !== node &&
      memory &&
      changed(footprint(program, other.effect)).some((written) =>
        paths(written).some((path) => paths(memory).some((it) => mayBe(path, it) && path.root.key === it.root.key)),
      ),
  );
  demand(!fromDevice, "no earlier work on the stream fills the source");
  const at = rangeOf(program, stmt);
  const [head, tail] = [
    program.spelling({ ...at, end: call.at.start }),
    program.spelling({ ...at, start: call.at.end }),
  ];
  const macro = /^([\w:]+)\s*\(\s*$/.exec(head)?.[1];
  demand(
    macro ? /^\s*\)\s*;?$/.test(tail) : /^(\(void\))?\s*$/.test(head) && /^\s*;$/.test(tail),
    "nothing reads its status",
  );
  const effects = find(
    call.args,
    (part) => part.kind === "assign" || (part.kind === "unary" && /\+\+|--/.test(part.op)),
  );
  demand(effects.length === 0, "its arguments have no side effects");
  const [, source, bytes] = argumentsOf(program.spelling({ ...call.at, start: call.callee.at.end }));
  demand(source && bytes, "its arguments are typed out");
  const variable = variableAt(program, frame.fn, call.args[1], symbol);

  const size = sizeOfVariable(program, symbol, symbol);
  const exact = builtInSize(symbol.type.name) !== undefined || symbol.type.pointers > 0;
  const measured = /^sizeof\s*(?:\(\s*([\w:]+)\s*\)|(\w+))$/.exec(bytes)?.slice(1).join("");
  const count = countOf(program, frame.fn, bytes, measured);
  const wholes = [symbol.name, variable, symbol.type.array || symbol.type.pointers > 0 ? undefined : symbol.type.name];
  const whole = (measured !== undefined && wholes.includes(measured)) || (exact && count === size);
  const within = exact && count !== undefined && size !== undefined && count <= size;
  const prefix = effect.dialect === "hip" ? "hip" : "cuda";
  return {
    fn: frame.fn,
    at,
    source,
    bytes,
    extent: whole ? "whole" : within ? "within" : "unknown",
    value: whole ? variable : undefined,
    failure: macro && `${macro}(${prefix}ErrorInvalidValue);`,
  };
}

/** A byte count, if it is a constant or the size of a variable of a built-in type. */
function countOf(program: Program, fn: FunctionFact, bytes: string, measured: string | undefined): number | undefined {
  const locals = find([program.sources.body(fn).block], (part) => declared(part).length > 0).flatMap(declared);
  const own = [...fn.params, ...locals, ...(program.types.ownerOf(fn)?.fields ?? [])];
  const named = own.filter(({ name }) => bytes.split(/\W+/).includes(name));
  const [variable] = named;
  if (!variable) return valueOf(program, bytes, fn);
  const plain = named.length === 1 && variable.name === measured && !fn.params.includes(variable);
  return plain && builtInSize(variable.type.name) ? sizeOfVariable(program, variable, fn) : undefined;
}

/** The text of each argument in `(a, b)`, parentheses included. */
function argumentsOf(list: string): string[] {
  const found: string[] = [];
  let [depth, from] = [0, 0];
  for (const { text, start, end } of lex(list)) {
    if (")]}".includes(text)) depth--;
    if ((depth === 1 && text === ",") || (depth === 0 && text === ")")) found.push(list.slice(from, start).trim());
    if ((depth === 1 && text === ",") || depth === 0) from = end;
    if ("([{".includes(text)) depth++;
  }
  demand(!list.includes("//") && !/<[^()]*,[^()]*>/.test(list), "commas only separate the arguments");
  return found;
}

/** The `x` of `&x`, if it is a parameter or a local of the symbol's type. */
function variableAt(
  program: Program,
  fn: FunctionFact,
  source: Expr | undefined,
  symbol: VariableFact,
): string | undefined {
  const operand = source?.kind === "unary" && source.op === "&" ? source.operand : undefined;
  if (operand?.kind !== "name" || symbol.type.array) return undefined;
  const scopes = find(
    [program.sources.body(fn).block],
    (part) => declared(part).length > 0 && !contains(part.at, operand.at),
  );
  const variables = [...fn.params, ...scopes.flatMap(declared)].filter(({ name }) => name === operand.name);
  const alike = variables.every(
    ({ type }) => type.name === symbol.type.name && type.pointers + symbol.type.pointers === 0 && !type.array,
  );
  return variables.length > 0 && alike ? operand.name : undefined;
}

/** The statements that copy an upload's bytes to `target`, which has the symbol's type. */
export function hostCopy(upload: Upload, symbol: VariableFact, target: string): string[] {
  const { source, extent, value, failure } = upload;
  if (value) return [`${target} = ${value};`];
  const renamed = (text: string): string => text.replace(new RegExp(`(?<![\\w.>])${symbol.name}\\b`, "g"), target);
  const bytes = renamed(upload.bytes);
  const copy = `std::memcpy(${symbol.type.array ? "" : "&"}${target}, ${renamed(source)}, ${bytes});`;
  if (extent !== "unknown") return [copy];
  const fits = `if (static_cast<size_t>(${bytes}) <= sizeof(${target})) ${copy}`;
  return failure ? [fits, `else ${failure}`] : [fits];
}
