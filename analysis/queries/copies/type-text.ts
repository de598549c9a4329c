/** Types as text that is the same for every way to write one type. */
import type { Type } from "../../facts/code";
import type { Declared } from "../../facts/outline";
import { walk } from "../../facts/walk";
import { MAX_ALIAS_DEPTH } from "../../limits";
import type { Program } from "../../program/program";
import { contextOf, type Context, type TypeRef } from "../../program/types";
import { isFunction } from "./statics";

const HOLDER = /^(vector|array|span|unique_ptr|shared_ptr)$/;

export function typeText(program: Program, type: Type, within: Declared): string {
  return textOf(program, { type, context: contextIn(program, within) }, 0);
}

/** Without the pointers and containers around it, which a parameter's own type may absorb. */
export function baseText(program: Program, whole: TypeRef): string {
  let ref = whole;
  for (let depth = 0; depth < MAX_ALIAS_DEPTH; depth++) {
    const { name, args } = program.types.resolve(ref);
    if (!HOLDER.test(name) || !args[0]) break;
    ref = args[0];
  }
  return textOf(program, ref, 0).replace(/\*+$/, "");
}

export function leaves(type: Type): string[] {
  return type.args.length > 0 ? type.args.flatMap(leaves) : [type.name];
}

function textOf(program: Program, ref: TypeRef, depth: number): string {
  const { name, args, indirect } = program.types.resolve(ref);
  const inner = depth < MAX_ALIAS_DEPTH ? args.map((arg) => textOf(program, arg, depth + 1)) : [];
  const stars = "*".repeat(Math.max(ref.type.pointers, Number(indirect)));
  return builtIn(name) + (inner.length > 0 ? `<${inner.join(", ")}>` : "") + stars;
}

function builtIn(name: string): string {
  return name
    .replace(/^(u?)int32_t$/, (_, unsigned: string) => (unsigned ? "unsigned" : "int"))
    .replace(/^signed(?: int)?$/, "int")
    .replace(/^signed (?!char)|(?<=short|long|unsigned) int$/g, "");
}

/** With the aliases that a function declares for itself. */
function contextIn({ sources, types }: Program, within: Declared): Context {
  if (!isFunction(within)) return contextOf(within);
  let context = contextOf(within, types.ownerOf(within));
  walk(sources.body(within).block, (code) => {
    if (code.kind !== "alias") return;
    context = { ...context, bindings: new Map([...context.bindings, [code.name, { type: code.type, context }]]) };
  });
  return context;
}
