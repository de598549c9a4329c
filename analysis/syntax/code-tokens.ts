/** The tokens of a function or initialiser: its unread braces opened, files included, pragmas kept, macros expanded. */
import { LimitError, MAX_BODY_INCLUDE_DEPTH, MAX_BODY_TOKENS } from "../limits";
import { flatMapped } from "../lists";
import { type Conditional, type Item, type Variant, allTokens, variantsOf } from "./arms";
import { conditionExpr } from "./condition";
import { Expander, Expansion, type Rivals } from "./expander";
import type { Directive, Group, Layout } from "./layout";
import { stringValue } from "./lexer";
import type { MacroLookup } from "./macro";
import { ompText } from "./pragmas";
import { Reader } from "./reader";
import { DirectiveKind } from "./scan";
import { NO_TOKEN, Token } from "./token";

/** What reading a file's code needs from the workspace. */
export interface Surroundings {
  readonly layout: Layout;
  readonly lookup: MacroLookup;
  /** The file that an `#include` of `from` names. */
  included(from: Layout, directive: Directive): Layout | undefined;
}

/** `written` has had its macros expanded, except inside "braces" tokens that came straight from the file. */
export function codeVariants(written: readonly Token[], where: Surroundings): Variant[] {
  const opened = open(written, where, "choose", variantsOf);
  const longest = opened.reduce((most, each) => (each.length > most.length ? each : most), []);
  return longest.map(({ test }, index) => ({
    test,
    tokens: concatenate(opened.map((variants) => (variants[index] ?? variants.at(-1))?.tokens ?? [])),
  }));
}

/** Every arm and every definition, one after another. */
export function everyToken(written: readonly Token[], where: Surroundings): Token[] {
  const opened = open(written, where, "all", (items) => [{ tokens: allTokens(items), test: undefined }]);
  return concatenate(opened.map((variants) => variants[0]?.tokens ?? []));
}

function concatenate(lists: readonly Token[][]): Token[] {
  const tokens = lists.length === 1 && lists[0] ? lists[0] : flatMapped(lists, (list) => list);
  if (tokens.length > MAX_BODY_TOKENS) throw tooLong();
  return tokens;
}

function tooLong(): LimitError {
  return new LimitError(`more than ${MAX_BODY_TOKENS} tokens in one function or initialiser`);
}

function open(
  written: readonly Token[],
  where: Surroundings,
  rivals: Rivals,
  choose: (items: Item[]) => Variant[],
): Variant[][] {
  const expansion = new Expansion(where.layout.file, where.lookup, rivals);
  return written.map((token) => {
    if (token.kind !== "braces") return [{ tokens: [token], test: undefined }];
    if (token.inner) return [{ tokens: withPragmas(token.inner), test: undefined }];
    const items: Item[] = [];
    new ItemReader(where).read(where.layout, token.start, token.end, items, []);
    return choose(items).map(({ tokens, test }) => {
      let at = 0;
      return { tokens: withPragmas(new Expander(() => tokens[at++], expansion).rest()), test };
    });
  });
}

/** Turns `_Pragma("omp …")` into a token, and drops other pragmas. */
function withPragmas(tokens: readonly Token[]): Token[] {
  const kept: Token[] = [];
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at] ?? NO_TOKEN;
    if ((token.text !== "_Pragma" && token.text !== "__pragma") || tokens[at + 1]?.text !== "(") {
      kept.push(token);
      continue;
    }
    const words: string[] = [];
    for (let depth = 0, inside; (inside = tokens[++at]);) {
      if (inside.text === ")" && --depth === 0) break;
      if (inside.text !== "(" || depth++ > 0)
        words.push(inside.kind === "string" ? stringValue(inside.text) : inside.text);
    }
    const omp = ompText(words.join(" "));
    if (omp !== undefined) kept.push(token.respelled("omp", omp));
  }
  return kept;
}

class ItemReader {
  private count = 0;

  constructor(private readonly where: Surroundings) {}

  /** `chain` has the `#include` lines that led here, outermost first, with the files that they name. */
  read(
    layout: Layout,
    start: number,
    end: number,
    out: Item[],
    chain: readonly { at: Directive; file: string }[],
  ): void {
    const open: { group: Group; conditional: Conditional; outer: Item[] }[] = [];
    let items = out;
    const site = chain[0]?.at;
    /** Included code is placed at the `#include`, as if that were a macro's invocation. */
    const placed = (token: Token): Token => {
      if (!site) return token;
      const moved = new Token(token.kind, token.text, site.start, site.end, token.spaced);
      moved.macro = { file: layout.file, start: token.start, end: token.end, name: layout.file };
      moved.site = site;
      return moved;
    };
    const reader = new Reader(layout, start, end, (directive) => {
      const { kind, group, branch } = directive;
      const mark = (as: Token["kind"], text: string): Token =>
        placed(new Token(as, text, directive.start, directive.end, true));
      if (kind === DirectiveKind.pragma) {
        const omp = ompText(layout.operand(directive));
        if (omp !== undefined) items.push(mark("omp", omp));
      } else if (kind === DirectiveKind.include && chain.length < MAX_BODY_INCLUDE_DEPTH) {
        const target = this.where.included(layout, directive);
        if (target && target !== this.where.layout && !chain.some((link) => link.file === target.file)) {
          this.read(target, 0, target.text.length, items, [...chain, { at: directive, file: target.file }]);
        }
      }
      if (!group || group.branches[0]?.condition === true) return true;
      // The code started in one arm of this conditional, and the others belong to other code.
      if (group.start < start) return kind === DirectiveKind.endif;
      let top = open.at(-1);
      if (kind === DirectiveKind.endif) {
        if (top?.group !== group) return true;
        top.conditional.endif = mark("endif", "#");
        items = top.outer;
        open.pop();
      } else if (branch) {
        if (top?.group !== group) {
          open.push((top = { group, conditional: { arms: [], endif: mark("endif", "#") }, outer: items }));
          items.push(top.conditional);
        }
        const marker = mark(top.conditional.arms.length === 0 ? "if" : "else", "#");
        const at = {
          file: this.where.layout.file,
          start: marker.start,
          end: marker.end,
          ...(marker.macro && { macro: marker.macro }),
        };
        if (branch.own !== true) marker.test = conditionExpr(branch.own, at);
        top.conditional.arms.push({ marker, items: (items = []) });
      }
      return true;
    });
    for (let token = reader.next(); token; token = reader.next()) {
      if (++this.count > MAX_BODY_TOKENS) throw tooLong();
      items.push(placed(token));
    }
  }
}
