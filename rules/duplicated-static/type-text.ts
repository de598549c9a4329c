/** Types as text that is the same for every way to write one type. */
import type { Type } from "../../analysis/facts/code";
import type { Declared } from "../../analysis/facts/outline";
import { walk } from "../../analysis/facts/walk";
import type { Program } from "../../analysis/program/program";
import { contextOf, type Context, type TypeRef } from "../../analysis/program/types";
import { isLambda } from "./lambdas";
import { isFunction } from "./statics";

const DEEPEST_ARGUMENT = 6;
const HOLDER = /^(vector|array|span|unique_ptr|shared_ptr)$/;

export function typeText(program: Program, type: Type, within: Declared): string {
  return textOf(program, { type, context: contextIn(program, within) }, 0);
}

/** Without the pointers and containers around it, which a parameter's own type may absorb. */
export function baseText(program: Program, type: Type, within: Declared): string {
  let ref: TypeRef = { type, context: contextIn(program, within) };
  for (let depth = 0; depth < DEEPEST_ARGUMENT; depth++) {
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
  const inner = depth < DEEPEST_ARGUMENT ? args.map((arg) => textOf(program, arg, depth + 1)) : [];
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
  const { bodyAt } = within;
  const text = bodyAt?.file === within.file ? sources.text(bodyAt.file)?.slice(bodyAt.start, bodyAt.end) : undefined;
  if (!/\b(using|typedef)\b/.test(text ?? "")) return context;
  walk(isLambda(within) ? within.lambda.body : sources.body(within).block, (code) => {
    if (code.kind !== "alias") return;
    context = { ...context, bindings: new Map([...context.bindings, [code.name, { type: code.type, context }]]) };
  });
  return context;
}
