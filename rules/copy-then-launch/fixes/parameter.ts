/** The fix that deletes the symbol: its data travels with each launch, as a parameter of the same name. */
import type { Declared, FunctionFact, VariableFact } from "../../../analysis/facts/outline";
import { contains, type Range } from "../../../analysis/facts/span";
import { isKernel } from "../../../analysis/program/calls";
import { Device } from "../../../analysis/program/device";
import type { Program } from "../../../analysis/program/program";
import { addInclude, distinctEdits, indentAt, insertBefore, lineEnd } from "../../fixing/style";
import type { Edit, Fix } from "../../rule";
import type { SymbolStaging as Staging } from "../../../analysis/queries";
import { argumentSlot, carriersOf, goesFirst, parameterSlot, type Slot } from "./carriers";
import { isC } from "../../staging/fixes/definitions";
import { demand } from "../../fixing/demand";
import { titleOf, type Group } from "../../staging/fixes/group";
import { addMember, holderOf, holds, isMethod, type Holder } from "./holders";
import { passedType, type PassedType } from "./passed-type";
import { hasOwn, readersOf } from "./readers";
import { find } from "../../staging/fixes/regions";
import { sizeOfVariable } from "./sizes";
import { hostCopy, uploadOf, type Upload } from "./uploads";

/** What every CUDA and HIP device takes as the parameters of one launch. */
const PORTABLE_BYTES = 4096;
/** Assumed of a kernel's other parameters where their size cannot be read. */
const UNKNOWN_BYTES = 256;

interface Change {
  readonly edits: readonly Edit[];
  /** Additions to lists of parameters and arguments, which several symbols may share. */
  readonly items: readonly (readonly [Slot, string])[];
  readonly kernels: readonly FunctionFact[];
  readonly bytes: number;
  readonly holder: Holder;
}

export function parameterFix(program: Program, group: Group<Staging>): Fix {
  const changes = group.resources.map(({ key, fact }) => {
    demand(fact, "the symbol is compiled with the program");
    return changeFor(
      program,
      fact,
      group.stagings.filter(({ resource }) => resource.key === key),
    );
  });
  for (const kernel of new Set(changes.flatMap(({ kernels }) => kernels))) {
    const own = kernel.params.map((param) => sizeOfVariable(program, param, kernel) ?? UNKNOWN_BYTES);
    const added = changes.filter(({ kernels }) => kernels.includes(kernel)).map(({ bytes }) => bytes);
    const total = [...own, ...added].reduce((sum, size) => sum + Math.ceil(size / 16) * 16, 0);
    demand(total <= PORTABLE_BYTES, "the parameters fit");
  }
  const slots = new Map<string, readonly [Slot, string[]]>();
  for (const [slot, item] of changes.flatMap(({ items }) => items)) {
    const key = `${slot.file}:${slot.start}`;
    slots.set(key, [slot, [...new Set([...(slots.get(key)?.[1] ?? []), item])]]);
  }
  const lists = [...slots.values()].map(([{ file, start, end, lead, trail }, items]) => ({
    file,
    start,
    end,
    text: lead + items.join(", ") + trail,
  }));
  const inObject = changes.some(({ holder }) => holder.kind === "member");
  const how = group.resources.length > 1 ? "as kernel parameters" : "as a kernel parameter";
  const cost = "(each launch carries a copy; no lock)";
  return {
    kind: "kernel-parameter",
    title: inObject
      ? `Keep ${titleOf(group)} in the object, and pass the data ${how} ${cost}`
      : `Pass ${titleOf(group)} ${how} ${cost}`,
    edits: distinctEdits([...changes.flatMap(({ edits }) => edits), ...lists]),
  };
}

function changeFor(program: Program, symbol: VariableFact, stagings: readonly Staging[]): Change {
  const { name } = symbol;
  const device = program.shared(Device);
  const bytes = sizeOfVariable(program, symbol, symbol);
  demand(bytes !== undefined && !isC(program, symbol.file), "the size is known");
  const everyUpload = stagings.map((staging) => uploadOf(program, staging, symbol));
  const uploads = [...new Map(everyUpload.map((it) => [`${it.at.file}:${it.at.start}`, it])).values()];
  const alike = new Set(uploads.map((upload) => upload.bytes)).size === 1 && !symbol.initAt;
  demand(alike || uploads.every(({ extent }) => extent === "whole"), "no launch reads bytes that another copy left");
  const holder = holderOf(program, symbol, stagings, uploads);
  const readers = readersOf(program, symbol, [symbol.at, ...uploads.map(({ at }) => at)]);
  const inHolder = ({ fn, at }: Upload): boolean =>
    holder.kind === "member" ? isMethod(program, fn, holder.owner) : holder.regions.some((it) => contains(it.at, at));
  const stop = holds.bind(undefined, program, holder);
  const reading = carriersOf(program, readers.direct, stop);
  const filling = carriersOf(
    program,
    uploads.filter((upload) => !inHolder(upload)).map(({ fn }) => fn),
    stop,
  );
  const functions = new Map([...reading.functions, ...filling.functions]);
  const calls = [...reading.calls, ...filling.calls];
  const holders = holder.kind === "local" ? holder.regions.map(({ fn }) => fn) : [];
  for (const fn of functions.keys()) {
    demand(!hasOwn(program, fn, name) && !holders.includes(fn), "the name is free");
    demand(device.runsOnDevice(fn) || calls.some(({ callee }) => callee === fn), "its callers are known");
  }
  const prototypes = [...functions.values()].flat();
  const users: Declared[] = [...functions.keys(), ...(holder.kind === "local" ? holders : [holder.owner])];
  const type = passedType(program, symbol, users, prototypes);
  const parameter = (fn: FunctionFact, declaration: FunctionFact): string => {
    const constant = readers.constant && !filling.functions.has(fn);
    const spelled = type.spell(declaration, constant);
    if (!isKernel(fn)) return `${spelled}& ${name}`;
    // The attribute needs sm_70 and CUDA 11.7, which a file that already uses it is known to have.
    const marked = constant && program.sources.filesMentioning("__grid_constant__").includes(fn.file);
    return `${marked ? "__grid_constant__ " : ""}${spelled} ${name}`;
  };
  const first = (callee: FunctionFact): boolean =>
    goesFirst(
      program,
      [...functions.keys(), ...prototypes].filter((fn) => fn.name === callee.name),
    );
  const held = (fn: FunctionFact): string => (holder.kind === "member" && !functions.has(fn) ? holder.name : name);
  const items = [
    ...[...functions].flatMap(([fn, own]) =>
      [fn, ...own].map((it) => [parameterSlot(program, it, first(fn)), parameter(fn, it)] as const),
    ),
    ...calls.map((call) => [argumentSlot(program, call, first(call.callee)), held(call.caller)] as const),
  ];
  demand(
    holder.kind === "local" || readers.constant || calls.every((it) => functions.has(it.caller) || isKernel(it.callee)),
    "a const method can pass it",
  );
  const edits = [
    ...type.edits,
    ...readers.mentions.flatMap(({ file, end }) => (type.field ? { file, start: end, end, text: type.field } : [])),
    ...hostEdits(program, symbol, type, holder, uploads, held),
  ];
  return { edits, items, kernels: [...functions.keys()].filter(isKernel), bytes, holder };
}

/** Declares the holder, and replaces each upload. */
function hostEdits(
  program: Program,
  symbol: VariableFact,
  type: PassedType,
  holder: Holder,
  uploads: readonly Upload[],
  held: (fn: FunctionFact) => string,
): Edit[] {
  const textOf = ({ file }: Range): string => program.sources.text(file) ?? "";
  const regions = holder.kind === "local" ? holder.regions : [];
  const opens = (upload: Upload): boolean =>
    regions.some(({ at }) => at.file === upload.at.file && at.start === upload.at.start);
  const declaration = (fn: FunctionFact): string => `${type.spell(fn, false)} ${symbol.name}`;
  const replaced = uploads.flatMap((upload): Edit[] => {
    const { fn, at, value } = upload;
    const text = textOf(at);
    const copy = hostCopy(upload, symbol, held(fn) + type.field);
    const declared = value ? [`${declaration(fn)} = ${value};`] : [`${declaration(fn)}{};`, ...copy];
    const lines = opens(upload) ? declared : copy;
    const blocks = find(
      [program.sources.body(fn).block],
      (part) => part.kind === "block" && part.body.some((it) => it.at.start === at.start),
    );
    const bare = blocks.length === 0 && !value;
    const joined = bare ? `{ ${lines.join(" ")} }` : lines.join(lineEnd(text) + indentAt(text, at.start));
    return [...(value ? [] : addInclude(text, at.file, "<cstring>", fn.at.start)), { ...at, text: joined }];
  });
  const locals = regions
    .filter(({ at }) => !uploads.some((upload) => upload.at.file === at.file && upload.at.start === at.start))
    .flatMap(({ at, fn }) => insertBefore(textOf(at), at, [`${declaration(fn)}{};`]));
  const members =
    holder.kind === "member"
      ? [addMember(program, holder.owner, `${type.spell(holder.owner, false)} ${holder.name}{};`)]
      : [];
  return [...replaced, ...locals, ...members];
}
