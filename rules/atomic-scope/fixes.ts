/** Rewrites a scope where it is spelled: in the function's suffix, or in the type of the atomic. */
import { DEVICE_ONLY_IN_HIP } from "../../analysis/apis/gpu";
import { ARITHMETIC_TYPE } from "../../analysis/apis/host";
import { contains, type Range } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { chainOf } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import { spelling } from "../fixing/style";
import type { Edit, Fix } from "../rule";
import type { Atomic } from "../../analysis/queries";

type Scope = "device" | "system";

const COSTS = { device: "each operation is slower", system: "slower, and the GPU must support it" } as const;
const NARROW = /(?<=thread_scope_)(block|device)\b|(?<=memory_scope(::|_))(work_group|sub_group|device)\b/;
const ATOMIC_TYPE = /\b(atomic(?:_ref)?)\s*<([^,;{}]+),[^<>;{}]*>/g;
/** The types that have `_system` overloads. The 16-bit ones have none. */
const SYSTEM_TYPE = /^(float|double|((unsigned|int|long)\b ?)+|u?int(32|64)_t|size_t)$/;
const SHORT_FLOAT = ["__half", "half", "__half2", "half2", "__nv_bfloat16", "nv_bfloat16", "__nv_bfloat162"];

export function widen(program: Program, atomic: Atomic, scope: Scope): Fix[] {
  const { named } = atomic.effect;
  const edits = named ? inTypes(program, atomic, spelling(named.at), scope) : inCall(program, atomic, scope);
  return edits.length > 0
    ? [{ kind: "widen-scope", title: `Widen the atomic to ${scope} scope (${COSTS[scope]})`, edits }]
    : [];
}

/** The scope is part of the type, so an atomic that is passed around changes wherever that type is written. */
function inTypes(program: Program, atomic: Atomic, at: Range, scope: Scope): Edit[] {
  const { sources } = program;
  const written = program.spelling(at);
  const narrow = NARROW.exec(written);
  if (!narrow) return [];
  const edit = (file: string, start: number): Edit => ({ file, start, end: start + narrow[0].length, text: scope });
  const own = edit(at.file, at.start + narrow.index);
  if (staysInFunction(program, atomic, at)) return [own];
  const typesIn = (file: string): { template: string; element: string; edit: Edit }[] =>
    [...(sources.text(file) ?? "").matchAll(ATOMIC_TYPE)].flatMap(
      ({ 0: text, 1: template = "", 2: element = "", index }) => {
        const found = NARROW.exec(text);
        return found?.[0] === narrow[0]
          ? [{ template, element: element.trim(), edit: edit(file, index + found.index) }]
          : [];
      },
    );
  const type = typesIn(at.file).find((each) => each.edit.start === own.start);
  if (!type) return [own];
  const users = new Set(chainOf(atomic).flatMap(({ frame }) => sources.filesMentioning(frame.fn.name)));
  const related = (file: string): boolean =>
    users.has(file) || sources.visibleFrom(file).has(at.file) || sources.visibleFrom(at.file).has(file);
  const mayBeSame = (element: string): boolean =>
    element.split(" ")[0] === type.element.split(" ")[0] ||
    ![element, type.element].every((name) => ARITHMETIC_TYPE.test(name));
  return [...new Set([at.file, ...sources.filesMentioning(/\w+$/.exec(written)?.[0] ?? "")])]
    .filter(related)
    .flatMap(typesIn)
    .filter(({ template, element }) => template === type.template && mayBeSame(element))
    .map((each) => each.edit);
}

/** Whether the type belongs to a temporary, or to a local that is only ever the object of a call. */
function staysInFunction(program: Program, atomic: Atomic, at: Range): boolean {
  const { fn } = atomic.frame;
  if (!fn.bodyAt || !contains(fn.bodyAt, at)) return false;
  const { block } = program.sources.body(fn);
  let [name, escapes]: [string | undefined, boolean] = [undefined, false];
  walk(block, (code) => {
    const local = code.kind === "declare" ? code.variables.find((each) => contains(each.at, at)) : undefined;
    name = local?.name ?? name;
    escapes ||= (code.kind === "alias" && contains(code.at, at)) || (local !== undefined && local.type.pointers > 0);
    escapes ||= local?.type.reference === true;
    if (code.kind !== "call") return;
    escapes ||= code.args.some((arg) => {
      const passed = arg.kind === "unary" ? arg.operand : arg;
      return passed.kind === "name" && passed.name === name;
    });
  });
  return !escapes;
}

function inCall(program: Program, atomic: Atomic, scope: Scope): Edit[] {
  const callee = atomic.call?.callee;
  const at = callee && spelling(callee.at);
  const [, prefix = "", name] = (at && /^(::)?(atomic[A-Z][A-Za-z]*)(_block)?$/.exec(program.spelling(at))) ?? [];
  if (!at || !name || (scope === "system" && !hasSystemForm(program, atomic, name))) return [];
  return [{ ...at, text: `${prefix}${name}${scope === "system" ? "_system" : ""}` }];
}

/** A project's own overload, such as `atomicMin` for `float`, has no twin at system scope either. */
function hasSystemForm({ sources, names, types }: Program, atomic: Atomic, name: string): boolean {
  const { target } = atomic.effect;
  const files = new Set(chainOf(atomic).flatMap(({ frame }) => [...sources.visibleFrom(frame.fn.file)]));
  const isHip = (file: string): boolean =>
    /\.hip$/i.test(file) || sources.directives(file).includes.some((header) => header.name.startsWith("hip/"));
  if (DEVICE_ONLY_IN_HIP.includes(name) && [...files].some(isHip)) return false;
  const type = target.type && types.resolve(target.type);
  const overloads = sources
    .filesDefining("function", name)
    .filter((file) => files.has(file))
    .flatMap((file) => names.inFile("function", name, file))
    // Many projects fill in the overload for `double`, which GPUs lacked before they had system scope.
    .filter(({ params, arms }) => !(params[0]?.type.name === "double" && name === "atomicAdd" && arms.length > 0));
  // A macro's body also serves its other users, whatever their types are.
  if (type && !type.open && !atomic.call?.callee.at.macro) {
    const own = overloads.some(({ params, template }) => template ?? params[0]?.type.name === type.name);
    return SYSTEM_TYPE.test(type.name) && !own;
  }
  const short = SHORT_FLOAT.some((word) => sources.filesMentioning(word).some((file) => files.has(file)));
  return overloads.length === 0 && !short && (name !== "atomicCAS" || !(type?.name.includes("short") ?? false));
}
