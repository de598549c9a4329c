/** Macro definitions, and which of a file's definitions are in force at a place. */
import type { MacroFact } from "../facts/outline";
import { type Condition, join } from "./condition";
import type { Branch, Directive, Layout } from "./layout";
import { lex } from "./lexer";
import { DirectiveKind } from "./scan";
import { type Token, spell } from "./token";

export interface Macro extends MacroFact {
  /** The last parameter takes the remaining arguments. */
  readonly variadic: boolean;
  /** The replacement. Each token's `macro` says where it is spelled. */
  readonly tokens: readonly Token[];
  /** For each token, the position of the parameter that it names, or -1. */
  readonly slots: readonly number[];
  /** How many of the tokens name a parameter. */
  readonly uses: number;
  /** The same for definitions that mean the same. */
  readonly meaning: string;
  /** The conditions of the arms around it, outermost first. */
  readonly conditions: readonly Condition[];
}

/** The definitions that a name may have at an offset of the file being read; none if it is not a macro. */
export type MacroLookup = (name: string, offset: number) => readonly Macro[];

const parsed = new WeakMap<Directive, Macro>();

export function macroOf(layout: Layout, directive: Directive): Macro {
  let macro = parsed.get(directive);
  if (!macro) parsed.set(directive, (macro = readMacro(layout, directive)));
  return macro;
}

function readMacro(layout: Layout, directive: Directive): Macro {
  const { file, text } = layout;
  const all = lex(text, directive.start, directive.end);
  const name = all[2]?.text ?? "";
  let at = 3;
  let params: string[] | undefined;
  let variadic = false;
  if (all[at]?.text === "(" && !all[at]?.spaced) {
    params = [];
    for (let token; (token = all[++at]) && token.text !== ")";) {
      if (token.kind === "word") params.push(token.text);
      if (token.text !== "...") continue;
      variadic = true;
      if (all[at - 1]?.kind !== "word") params.push("__VA_ARGS__");
    }
    at++;
  }
  const tokens = all.slice(at);
  for (const token of tokens) token.macro = { file, start: token.start, end: token.end, name };
  const positions = new Map(params?.map((param, position) => [param, position]));
  const slots = tokens.map((token) => positions.get(token.text) ?? -1);
  const conditions: Condition[] = [];
  for (let branch = directive.branch; branch; branch = branch.group.parent) conditions.unshift(branch.condition);
  return {
    name,
    params,
    body: text.slice(tokens[0]?.start ?? 0, tokens.at(-1)?.end ?? 0),
    arms: layout.armsOf(directive.branch),
    at: { file, start: directive.start, end: directive.end },
    variadic,
    tokens,
    slots,
    uses: slots.filter((slot) => slot >= 0).length,
    meaning: `${params?.join() ?? "-"} ${spell(tokens)}`,
    conditions,
  };
}

export interface InForce {
  readonly macros: readonly Macro[];
  /** A `#define` or `#undef` on every path to the place hides whatever other files say. */
  readonly settled: boolean;
}

export function inForce(layout: Layout, name: string, offset: number): InForce {
  const macros: Macro[] = [];
  const lines = layout.macros.get(name) ?? [];
  /** What stands after this offset was replaced by a later line of the same arm. */
  let replacedFrom = offset;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index];
    if (!line || line.start >= replacedFrom) continue;
    const apart = armApart(line.branch, offset);
    if (apart === "excluded") continue;
    if (line.kind === DirectiveKind.define) macros.unshift(macroOf(layout, line));
    if (!apart) return { macros, settled: true };
    replacedFrom = apart.start;
  }
  return { macros, settled: false };
}

/** The innermost undecided arm around a line that the place is outside of; "excluded" if the place is in a rival arm. */
function armApart(innermost: Branch | undefined, offset: number): Branch | "excluded" | undefined {
  let apart: Branch | undefined;
  for (let branch = innermost; branch && offset > branch.end; branch = branch.group.parent) {
    if (offset < branch.group.end) return "excluded";
    if (branch.condition !== true) apart ??= branch;
  }
  return apart;
}

/** What tells one definition from its rivals: the conditions around it, less those around them all. */
export function distinguishing(macro: Macro, rivals: readonly Macro[]): Condition {
  const own = macro.conditions.filter((condition, depth) =>
    rivals.some((other) => other.conditions[depth] !== condition),
  );
  return own.reduce((left, right) => join("&&", left, right), true);
}

export function distinct(macros: readonly Macro[]): readonly Macro[] {
  if (macros.length < 2) return macros;
  const seen = new Set<string>();
  return macros.filter((macro) => !seen.has(macro.meaning) && seen.add(macro.meaning));
}
