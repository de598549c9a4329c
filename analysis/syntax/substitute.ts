/** One macro's replacement with its arguments put in, stringified and pasted. */
import { MAX_DISPATCHED_TOKENS } from "../limits";
import { lex } from "./lexer";
import type { Macro } from "./macro";
import { Token, spell } from "./token";

export interface Invocation {
  readonly name: Token;
  /** What the tokens of the replacement take as their range. */
  readonly start: number;
  readonly end: number;
  /** The arguments as written, and the commas between them. */
  readonly args: readonly (readonly Token[])[];
  readonly commas: readonly Token[];
}

/** A stringified argument may name a kernel or a pragma. Past this it is only a message. */
const LONGEST_STRINGIFIED = 48;

export function substitute(
  macro: Macro,
  call: Invocation,
  expand: (tokens: readonly Token[]) => readonly Token[],
): Token[] {
  const { tokens, slots } = macro;
  const last = (macro.params?.length ?? 0) - 1;
  const written = (slot: number): readonly Token[] => {
    if (!macro.variadic || slot < last) return call.args[slot] ?? [];
    const rest: Token[] = [];
    for (let at = slot; at < call.args.length; at++) {
      for (const token of call.args[at] ?? []) rest.push(token);
      const comma = call.commas[at];
      if (comma) rest.push(comma);
    }
    return rest;
  };
  const expanded: (readonly Token[] | undefined)[] = [];
  const out: Token[] = [];
  const place = (from: Token, kind: Token["kind"], text: string): Token => {
    const token = new Token(kind, text, call.start, call.end, from.spaced);
    token.macro = from.macro;
    return token;
  };
  /** The `case` labels so far, and for each argument, how many there were at its first use and its tokens since. */
  let labels = 0;
  const spent: { labels: number; tokens: number }[] = [];
  /** Switches over types repeat their code in each arm, and nest. The first arms stand for the others, which end there. */
  const inArm = (slot: number, use: Token): readonly Token[] => {
    const code = (expanded[slot] ??= expand(written(slot)));
    const first = labels > 0 ? (spent[slot] ??= { labels, tokens: 0 }) : undefined;
    if (!first || (first.tokens += code.length) <= MAX_DISPATCHED_TOKENS || first.labels === labels) return code;
    if (!code.some(({ text }) => text === ";")) return code;
    const isStatement = code[0]?.text !== "[" && /^[;}]$/.test(code.at(-1)?.text ?? "");
    return lex(`__builtin_unreachable()${isStatement ? ";" : ""}`).map(({ kind, text }) => place(use, kind, text));
  };
  let pasting = false;
  /** The left operand of `##` was an empty argument. */
  let leftIsEmpty = false;
  let optionalEnd = -1;
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (!token || at === optionalEnd) continue;
    if (token.text === "##") {
      pasting = true;
      continue;
    }
    if (token.text === "__VA_OPT__" && macro.variadic) {
      optionalEnd = closingParenthesis(tokens, ++at);
      if (written(last).length === 0) at = optionalEnd;
      continue;
    }
    if (token.text === "case") labels++;
    const slot = slots[at] ?? -1;
    const from = out.length;
    if (token.text === "#" && (slots[at + 1] ?? -1) >= 0) {
      const argument = written(slots[++at] ?? 0).slice(0, LONGEST_STRINGIFIED);
      out.push(place(token, "string", `"${spell(argument).replace(/["\\]/g, "\\$&")}"`));
    } else if (slot < 0) out.push(place(token, token.kind, token.text));
    else {
      const raw = pasting || tokens[at + 1]?.text === "##";
      for (const each of raw ? written(slot) : inArm(slot, token)) out.push(each.copy());
    }
    const left = pasting && from > 0 ? out[from - 1] : undefined;
    const right = from < out.length ? out[from] : undefined;
    if (pasting && left && !leftIsEmpty) {
      // `, ## __VA_ARGS__` pastes nothing: it drops the comma if there are no arguments.
      if (left.text === "," && macro.variadic && slot === last) out.length -= right ? 0 : 1;
      else if (right) {
        const [joined, extra] = left.text.length < 1024 ? lex(left.text + right.text) : [];
        if (joined && !extra) out.splice(from - 1, 2, place(token, joined.kind, joined.text));
      }
    }
    leftIsEmpty = !right && (!pasting || leftIsEmpty);
    pasting = false;
  }
  return out;
}

function closingParenthesis(tokens: readonly Token[], open: number): number {
  for (let at = open, depth = 0; at < tokens.length; at++) {
    if (tokens[at]?.text === "(") depth++;
    else if (tokens[at]?.text === ")" && --depth === 0) return at;
  }
  return tokens.length;
}
