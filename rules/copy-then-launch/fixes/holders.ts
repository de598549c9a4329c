/** Where the host keeps a symbol's data once the symbol is gone: in a local before each launch, or in the object. */
import type { ClassFact, FunctionFact, VariableFact } from "../../../analysis/facts/outline";
import { contains } from "../../../analysis/facts/span";
import { chainOf, guardsOf, type Node } from "../../../analysis/flow/graph";
import type { Program } from "../../../analysis/program/program";
import { indentAt, indentUnit, lineEnd, lineStart, nextLine } from "../../fixing/style";
import type { Edit } from "../../rule";
import { launchesOf, type SymbolStaging as Staging } from "../../../analysis/queries";
import type { Handover } from "./carriers";
import { demand } from "../../fixing/demand";
import { isLaunched } from "../../staging/fixes/group";
import { isJumpedOver } from "../../staging/fixes/guard";
import { unusedName } from "../../staging/fixes/naming";
import { hasOwn } from "./readers";
import { regionsOf, seenFrom, type Region } from "../../staging/fixes/regions";
import type { Upload } from "./uploads";

export type Holder =
  | { readonly kind: "local"; readonly regions: readonly Region[] }
  | { readonly kind: "member"; readonly owner: ClassFact; readonly name: string };

export function holderOf(
  program: Program,
  symbol: VariableFact,
  stagings: readonly Staging[],
  uploads: readonly Upload[],
): Holder {
  const kept = stagings.some((it) => !isLaunched(it) || it.overlap?.kind === "objects");
  const constructs = uploads.some(({ fn }) => isConstructor(fn));
  if (kept || constructs) return memberFor(program, symbol, stagings, uploads);
  const regions = regionsOf(program, stagings);
  for (const region of regions) {
    demand(!isJumpedOver(program, region), "no jump passes the new variable");
    demand(!hasOwn(program, region.fn, symbol.name), "the name is free");
    for (const { staging } of region.members)
      for (const { node } of launchesOf(staging)) demand(precedes(staging.node, node), "each launch has its own copy");
  }
  return { kind: "local", regions };
}

/** Whether the data is at hand where a call is made. */
export function holds(program: Program, holder: Holder, { caller, call }: Handover): boolean {
  if (holder.kind === "member") return isMethod(program, caller, holder.owner);
  return holder.regions.some(({ members }) =>
    members.some(({ staging, site }) =>
      [staging.node, ...launchesOf(staging).map(({ node }) => node)].some(
        (node) => seenFrom(site, node)?.call === call && (node === staging.node || node.id > staging.node.id),
      ),
    ),
  );
}

/** Every path to the launch passes the copy, in the same thread and the same turn of any loop around the copy. */
function precedes(copy: Node, launch: Node): boolean {
  return (
    copy.id < launch.id &&
    copy.inside.thread === launch.inside.thread &&
    copy.inside.loops.every((loop) => launch.inside.loops.includes(loop)) &&
    guardsOf(copy).every((guard) => guardsOf(launch).includes(guard))
  );
}

function isConstructor({ name, scope }: FunctionFact): boolean {
  return name === scope.at(-1);
}

export function isMethod({ types }: Program, fn: FunctionFact, owner: ClassFact): boolean {
  const declarations = owner.methods.filter(({ name }) => name === fn.name);
  return types.ownerOf(fn) === owner && !declarations.some(({ specifiers }) => specifiers.includes("static"));
}

/** Each object must bring its own data: one that did not would have used another's, perhaps on purpose. */
function memberFor(
  program: Program,
  symbol: VariableFact,
  stagings: readonly Staging[],
  uploads: readonly Upload[],
): Holder {
  const owner = uploads[0] && program.types.ownerOf(uploads[0].fn);
  demand(owner && !owner.at.macro, "an object writes the symbol");
  const writes = ({ fn }: Upload): boolean => isMethod(program, fn, owner) && !fn.specifiers.includes("const");
  demand(uploads.every(writes), "only its methods write the symbol");
  const constructors = owner.methods.filter((it) => isConstructor(it) && !/=\s*delete/.test(program.spelling(it.at)));
  const fills = (constructor: FunctionFact): boolean =>
    program.calls.definitions(constructor, owner).some((definition) =>
      stagings.some(({ node }) => {
        const [start] = chainOf(node).filter(({ frame }) => frame.fn === definition);
        const conditional = guardsOf(node).some(
          ({ at }) => definition.bodyAt && contains(definition.bodyAt, at) && !at.macro,
        );
        return start !== undefined && !conditional;
      }),
    );
  demand(constructors.length > 0 && constructors.every(fills), "every constructor writes the symbol");
  const marked = owner.fields.filter(({ name }) => name.startsWith("m_")).length * 2 > owner.fields.length;
  return { kind: "member", owner, name: unusedName(program, marked ? `m_${symbol.name}` : `${symbol.name}_`) };
}

/** Adds a data member at the end of a class. */
export function addMember(program: Program, owner: ClassFact, declaration: string): Edit {
  const { file } = owner.at;
  const text = program.sources.text(file) ?? "";
  const close = text.lastIndexOf("}", owner.at.end - 1);
  const members = [...owner.fields, ...owner.methods].sort((a, b) => a.at.start - b.at.start);
  const last = members.at(-1);
  demand(last && close >= last.at.end, "the class is typed out");
  const labelled = last.access === "private" || !/^\s*(template\s*<[^{]*>\s*)?class\b/.test(program.spelling(owner.at));
  if (text.slice(lineStart(text, close), close).trim() !== "" || nextLine(text, last.at.end - 1) > close)
    return { file, start: close, end: close, text: `${labelled ? "" : "private: "}${declaration} ` };
  const indent = indentAt(text, last.at.start) || indentUnit(text);
  const label = /^[ \t]*(?=(public|protected|private)\s*:)/m.exec(program.spelling(owner.at))?.[0] ?? "";
  const lines = [...(labelled ? [] : ["", `${label}private:`]), indent + declaration];
  const start = lineStart(text, close);
  return { file, start, end: start, text: lines.map((line) => line + lineEnd(text)).join("") };
}
