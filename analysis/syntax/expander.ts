/** Expands macros in a stream of tokens, as a preprocessor does, within a budget. */
import { LimitError, MAX_EXPANDED_TOKENS, MAX_MACRO_ALTERNATIVES, MAX_MACRO_TOKENS, MAX_NESTING } from "../limits";
import { conditionExpr } from "./condition";
import { type Macro, type MacroLookup, distinguishing } from "./macro";
import { type Invocation, substitute } from "./substitute";
import { NO_TOKEN, Token, wordSet } from "./token";

/** What becomes of a macro with several definitions: one is taken, code chooses between them, or all are listed. */
export type Rivals = "one" | "choose" | "all";

export type TokenSource = () => Token | undefined;

/** Shared by an expander and those that expand its arguments. */
export class Expansion {
  readonly active = new Set<string>();
  /** Where the outermost invocation is. Its definitions are the ones in force there. */
  site = { start: 0, end: 0 };
  private outermost = "";
  private spentHere = 0;
  private spent = 0;

  constructor(
    readonly file: string,
    readonly lookup: MacroLookup,
    readonly rivals: Rivals,
  ) {}

  get exhausted(): boolean {
    return this.spent > MAX_EXPANDED_TOKENS;
  }

  begin(call: Invocation): void {
    this.site = { start: call.start, end: call.end };
    this.outermost = call.name.text;
    this.spentHere = 0;
  }

  spend(tokens: number): void {
    this.spent += tokens;
    if ((this.spentHere += tokens) > MAX_MACRO_TOKENS) {
      throw new LimitError(`macro ${this.outermost} expands to more than ${MAX_MACRO_TOKENS} tokens`);
    }
    if (this.exhausted) throw new LimitError(`macros expand to more than ${MAX_EXPANDED_TOKENS} tokens`);
  }
}

const BEFORE_STATEMENT = wordSet("; { } ) else do");
const BEFORE_OPERAND = wordSet("= ( , return ? && || !");
const AFTER_OPERAND = wordSet("; ) , ? : && || == !=");

export class Expander {
  /** The macros expanded since the reader last emptied this list. */
  readonly trace: string[] = [];
  /** Tokens to read before the source's, last first. A string marks the end of that macro's replacement. */
  private readonly pending: (Token | string)[] = [];
  private previous = NO_TOKEN;
  private beforePrevious = NO_TOKEN;

  constructor(
    private readonly source: TokenSource,
    private readonly expansion: Expansion,
    private readonly depth: number = 0,
  ) {}

  /** The next token will come straight from the source. */
  get idle(): boolean {
    return this.pending.every((entry) => typeof entry === "string");
  }

  next(): Token | undefined {
    for (;;) {
      const token = this.take();
      if (!token) return undefined;
      if (token.kind === "word" && !token.frozen && this.expand(token)) continue;
      this.beforePrevious = this.previous;
      return (this.previous = token);
    }
  }

  /** Drops what is left of an invocation that passed a limit. */
  abandon(): void {
    this.pending.length = 0;
    this.expansion.active.clear();
  }

  private take(): Token | undefined {
    while (this.pending.length > 0) {
      const entry = this.pending.pop();
      if (typeof entry !== "string") return entry;
      this.expansion.active.delete(entry);
    }
    return this.source();
  }

  private peek(): Token {
    const waiting = this.pending.findLast((entry) => typeof entry !== "string");
    if (waiting) return waiting;
    const token = this.source();
    if (token) this.pending.unshift(token);
    return token ?? NO_TOKEN;
  }

  private expand(name: Token): boolean {
    const { expansion } = this;
    const macros = expansion.lookup(name.text, (name.site ?? name).start);
    return macros.length > 0 && this.expandAs(name, besideUse(name, macros));
  }

  private expandAs(name: Token, macros: readonly Macro[]): boolean {
    const { expansion } = this;
    if (expansion.active.has(name.text)) {
      name.frozen = true;
      return false;
    }
    const preferred = macros.find((macro) => macro.tokens.length > 0) ?? macros[0];
    if (!preferred) return false;
    // A number that depends on the configuration is not a constant.
    if (macros.length > 1 && macros.every(isNumber)) return false;
    const call = preferred.params
      ? this.readArguments(name)
      : { name, start: name.start, end: name.end, args: [], commas: [] };
    if (!call) return false;
    if (this.depth === 0 && !name.site) expansion.begin(call);
    const rivals =
      macros.length === 1
        ? macros
        : macros.filter((macro) => !macro.params === !preferred.params).slice(0, MAX_MACRO_ALTERNATIVES);
    const tokens = (rivals.length > 1 && this.replaceByAll(rivals, call)) || this.replace(preferred, call);
    if (this.depth === 0) {
      // The arguments may lie beyond the expansion that gave the name.
      expansion.site.end = Math.max(expansion.site.end, call.end);
      for (const token of tokens) token.site = expansion.site;
      if (expansion.rivals === "one") this.trace.push(name.text);
    }
    expansion.active.add(name.text);
    this.pending.push(name.text);
    for (let token = tokens.pop(); token; token = tokens.pop()) this.pending.push(token);
    return true;
  }

  private readArguments(name: Token): Invocation | undefined {
    if (this.peek().text !== "(") return undefined;
    const taken: Token[] = [];
    const commas: Token[] = [];
    let argument: Token[] = [];
    const args = [argument];
    let parens = 0;
    let braces = 0;
    for (let token = this.take(); token; token = this.take()) {
      taken.push(token);
      const { text } = token;
      if (text === ")" && --parens === 0) {
        return { name, start: Math.min(name.start, token.start), end: Math.max(name.end, token.end), args, commas };
      }
      if (text === "(" && parens++ === 0) continue;
      if (text === "{") braces++;
      // A brace that closes the block around the invocation shows that it is half typed.
      else if (text === "}" && --braces < 0) break;
      if (text === "," && parens === 1) {
        commas.push(token);
        args.push((argument = []));
      } else argument.push(token);
      if (this.expansion.active.has(text)) token.frozen = true;
    }
    for (const token of taken.toReversed()) this.pending.push(token);
    this.expansion.spend(taken.length);
    return undefined;
  }

  private replace(macro: Macro, call: Invocation): Token[] {
    const { expansion } = this;
    let room = 0;
    const tokens = substitute(macro, call, (argument) => {
      const expanded = this.expandArgument(argument);
      // Counted before it is copied, once for each use.
      room += expanded.length * macro.uses;
      if (room > MAX_EXPANDED_TOKENS) expansion.spend(room);
      return expanded;
    });
    expansion.spend(tokens.length + 1);
    return tokens;
  }

  private expandArgument(argument: readonly Token[]): readonly Token[] {
    const { expansion } = this;
    if (!argument.some((token) => token.kind === "word" && expansion.lookup(token.text, token.start).length > 0)) {
      return argument;
    }
    if (this.depth >= MAX_NESTING)
      throw new LimitError(`macro arguments are nested more than ${MAX_NESTING} levels deep`);
    expansion.spend(argument.length);
    let at = 0;
    return new Expander(() => argument[at++], expansion, this.depth + 1).rest();
  }

  rest(): Token[] {
    const tokens: Token[] = [];
    for (let token = this.next(); token; token = this.next()) tokens.push(token);
    return tokens;
  }

  /** Every definition, under its condition; undefined where code cannot choose. */
  private replaceByAll(macros: readonly Macro[], call: Invocation): Token[] | undefined {
    const { rivals, file } = this.expansion;
    if (rivals === "one") return undefined;
    if (rivals === "all" && macros[0]?.params) return macros.flatMap((macro) => this.replace(macro, call));
    const next = this.peek();
    const isStatement =
      next.text === ";" && BEFORE_STATEMENT.has(this.previous.text) && this.beforePrevious.text !== "void";
    const isOperand =
      (BEFORE_OPERAND.has(this.previous.text) || (this.depth > 0 && this.previous === NO_TOKEN)) &&
      (AFTER_OPERAND.has(next.text) || next === NO_TOKEN) &&
      macros.every(isCallExpression);
    if (!isStatement && !isOperand) return undefined;
    const made = (kind: Token["kind"], text: string, macro: Macro): Token => {
      const token = new Token(kind, text, call.start, call.end, true);
      token.macro = { ...macro.at, name: macro.name };
      return token;
    };
    const semicolon = isStatement ? this.take() : undefined;
    const tokens = macros.flatMap((macro, index) => {
      const isLast = index === macros.length - 1;
      const marks = (texts: string): Token[] => texts.split(" ").map((text) => made("punct", text, macro));
      const test = made(semicolon ? (index === 0 ? "if" : "else") : "config", "#", macro);
      const condition = distinguishing(macro, macros);
      const at = { file, start: call.start, end: call.end, macro: test.macro };
      if (!isLast) test.test = conditionExpr(condition === true ? `${macro.name} is ${macro.body}` : condition, at);
      const body = this.replace(macro, call);
      if (semicolon) return [test, ...body, semicolon.copy(), ...(isLast ? [made("endif", "#", macro)] : [])];
      const opening = index === 0 ? marks("(") : [];
      return isLast
        ? [...marks("("), ...body, ...marks(") )")]
        : [...opening, test, ...marks("? ("), ...body, ...marks(") :")];
    });
    return tokens;
  }
}

/** Where each back end has a header of the same macros, one header's macro means that header's helpers. */
function besideUse({ macro: user }: Token, macros: readonly Macro[]): readonly Macro[] {
  const own = user && macros.length > 1 ? macros.filter(({ at }) => at.file === user.file) : [];
  return own.length > 0 ? own : macros;
}

function isNumber(macro: Macro): boolean {
  return !macro.params && /^- \(?-?(?:\d[\w.]*|true|false)\)?$/.test(macro.meaning);
}

/** A definition that is an expression, and not a type or a name. */
function isCallExpression({ params, tokens }: Macro): boolean {
  return (
    params !== undefined &&
    tokens.length > 0 &&
    tokens.every((token) => !/^(?:[;{]|##|typename|__attribute__)$/.test(token.text))
  );
}
