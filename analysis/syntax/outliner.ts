/** Cuts a file into declarations, without reading function bodies. */
import type { Declared, Outline } from "../facts/outline";
import { LimitError, MAX_BODY_TOKENS, MAX_DECLARATIONS, MAX_NESTING, TOO_DEEP } from "../limits";
import { readDeclarator } from "./declarator";
import { Expander, Expansion } from "./expander";
import { type ClassHead, type TemplateHead, readClassHead, readTemplateHead } from "./heads";
import { TRAILERS } from "./keywords";
import type { Layout } from "./layout";
import type { MacroLookup } from "./macro";
import { type ClassDraft, type Context, type Deferred, type Head, OutlineFacts } from "./outline-facts";
import { Reader, bracesEnd, wholeArms } from "./reader";
import { Run } from "./run";
import { NO_TOKEN, Token, isMacroLike, wordSet } from "./token";

const STARTS_DECLARATION = wordSet("namespace template typedef using");
const ACCESS = wordSet("public protected private");

/** The declaration being collected. */
class Pending {
  tokens: Token[] = [];
  macros: { name: string; before: number }[] = [];
  parens = 0;
  /** What its next braces are, once that is known. */
  state: "open" | "initialiser" = "open";

  get last(): Token {
    return (this.tokens.length > 0 && this.tokens[this.tokens.length - 1]) || NO_TOKEN;
  }

  dropBefore(index: number): void {
    this.tokens = this.tokens.slice(index);
    this.macros = this.macros
      .filter((macro) => macro.before >= index)
      .map((macro) => ({ ...macro, before: macro.before - index }));
  }
}

/** `skip` hears why a part of the file was left out. */
export function outlineOf(
  layout: Layout,
  lookup: MacroLookup,
  deferred: WeakMap<Declared, Deferred>,
  skip: (reason: string) => void,
): Outline {
  const facts = new OutlineFacts(layout, lookup, deferred);
  try {
    new Outliner(layout, lookup, facts, skip).scope(
      { scope: [], owner: undefined, access: "public", internal: false, externC: false },
      0,
    );
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    skip(error.message);
  }
  return facts.outline;
}

class Outliner {
  private readonly reader: Reader;
  private readonly expansion: Expansion;
  private readonly expander: Expander;
  private unread: Token | undefined;
  /** In the braces of an enumeration, where the arms of a conditional add up. */
  private listing = false;
  private declarations = 0;

  constructor(
    private readonly layout: Layout,
    lookup: MacroLookup,
    private readonly facts: OutlineFacts,
    private readonly skip: (reason: string) => void,
  ) {
    this.reader = new Reader(layout, 0, layout.text.length, (directive) => this.listing || wholeArms(directive));
    this.expansion = new Expansion(layout.file, lookup, "one");
    this.expander = new Expander(() => this.reader.next(), this.expansion);
  }

  /** Reads declarations up to the brace that closes the scope, and returns that. */
  scope(context: Context, depth: number): Token | undefined {
    if (depth > MAX_NESTING) throw new LimitError(TOO_DEEP);
    let pending = new Pending();
    for (let token = this.next(); token; token = this.next()) {
      const { text } = token;
      if ((text === "{" || text === ";") && pending.tokens.length > 0 && ++this.declarations > MAX_DECLARATIONS)
        throw new LimitError(`has more than ${MAX_DECLARATIONS} declarations: the later ones were not read`);
      if (token.kind === "word") this.dropBareMacros(pending, token);
      if (this.expander.trace.length > 0) this.noteMacros(pending);
      if (text === "}") {
        if (depth > 0) return token;
        pending = new Pending();
      } else if (text === "{") {
        if (this.braces(pending, token, context, depth)) pending = new Pending();
      } else if (text === ":" && context.owner && pending.parens === 0 && this.access(pending, context)) {
        pending = new Pending();
      } else {
        if (pending.tokens.push(token) > MAX_BODY_TOKENS)
          throw new LimitError(`a declaration has more than ${MAX_BODY_TOKENS} tokens`);
        if (text === "(") pending.parens++;
        else if (text === ")") pending.parens = Math.max(0, pending.parens - 1);
        else if (text === ";") {
          if (pending.tokens.length > 2) this.guarded(() => this.facts.declaration(this.head(pending), context));
          pending = new Pending();
        }
      }
    }
    return undefined;
  }

  private noteMacros(pending: Pending): void {
    const { trace } = this.expander;
    for (let at = 0; at < trace.length && at < 32; at++)
      pending.macros.push({ name: trace[at] ?? "", before: pending.tokens.length });
    trace.length = 0;
  }

  private next(): Token | undefined {
    const { unread } = this;
    this.unread = undefined;
    if (unread) return unread;
    for (;;) {
      try {
        return this.expander.next();
      } catch (error) {
        if (!(error instanceof LimitError) || this.expansion.exhausted) throw error;
        this.skip(error.message);
        this.expander.abandon();
      }
    }
  }

  /** A declaration that passes a limit costs only itself. */
  private guarded<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      this.skip(error.message);
      return undefined;
    }
  }

  private head({ tokens, macros }: Pending): Head {
    return { run: new Run(this.layout.file, tokens), macros };
  }

  /** `MACRO(x)` with no semicolon, or half-typed text, before the start of a declaration. */
  private dropBareMacros(pending: Pending, next: Token): void {
    if (pending.tokens.length === 0 || !(next.startsLine || STARTS_DECLARATION.has(next.text))) return;
    const { tokens, last } = pending;
    const first = tokens[0] ?? NO_TOKEN;
    const afterBraces = last.kind === "braces" && next.startsLine;
    const afterCall =
      next.startsLine &&
      last.text === ")" &&
      pending.parens === 0 &&
      tokens[1]?.text === "(" &&
      isMacroLike(first.text) &&
      !TRAILERS.has(next.text);
    const starts =
      STARTS_DECLARATION.has(next.text) &&
      (next.startsLine || pending.parens === 0) &&
      (first.text !== "template" || next.text === "namespace") &&
      (isMacroLike(first.text) || (next.startsLine && next.text !== "typedef")) &&
      !/^(?:::|\.|->|,|<|using|inline|extern)$/.test(last.text);
    if (!afterBraces && !afterCall && !starts) return;
    pending.dropBefore(tokens.length);
    pending.parens = 0;
    pending.state = "open";
  }

  private access({ tokens }: Pending, context: Context): boolean {
    const word = tokens.slice(-2).find((token) => ACCESS.has(token.text));
    if (word) context.access = word.text as Context["access"];
    return word !== undefined;
  }

  /** Deals with an opening brace. True if that ends the declaration. */
  private braces(pending: Pending, open: Token, context: Context, depth: number): boolean {
    const { last } = pending;
    if (pending.parens > 0 && last.text === ")" && !pending.tokens.some((token) => token.text === "]")) {
      // A half-typed parameter list stands before a whole function.
      pending.dropBefore(
        Math.max(
          0,
          pending.tokens.findLastIndex(
            (token, at, all) => token.startsLine && token.kind === "word" && all[at - 1]?.text !== "(",
          ),
        ),
      );
      pending.parens = 0;
    }
    const head = pending.parens === 0 && pending.state === "open" ? this.guarded(() => this.head(pending)) : undefined;
    if (head) {
      const { run } = head;
      const inner = this.namespace(run, context);
      if (inner) {
        this.scope(inner, depth + 1);
        return true;
      }
      const template = readTemplateHead(run);
      const classHead = readClassHead(run, template.end, run.length);
      if (classHead) {
        this.classOrEnum(pending, run, open, classHead, template, context, depth);
        return false;
      }
      const declarator = readDeclarator(run, template.end, run.length);
      const colon = run.find(":", declarator.end, run.length);
      const initialisesMember = colon < run.length && (last.kind === "word" || last.text === ">");
      if (declarator.parens < 0 || run.text(declarator.end) === "=") pending.state = "initialiser";
      else if (!initialisesMember && last.text !== "requires") {
        const body = run.length;
        const written = pending.tokens.length;
        pending.tokens.push(this.skipBraces(open, pending));
        const guarded = run.find("try", declarator.end, body) < body;
        if (guarded) this.handlers(pending);
        else run.append(pending.tokens[written] ?? open);
        this.facts.function(guarded ? this.head(pending) : head, declarator, template, context, body);
        return true;
      }
    }
    pending.tokens.push(this.skipBraces(open, pending));
    return false;
  }

  /** The context inside the braces, if they open a namespace, a linkage block or something that an unknown macro names. */
  private namespace(run: Run, context: Context): Context | undefined {
    const last = run.at(run.length - 1);
    if (last.kind === "string" && run.text(run.length - 2) === "extern")
      return { ...context, externC: last.text === '"C"' };
    const keyword = run.find("namespace", 0, run.length);
    if (keyword === run.length || run.find("=", keyword, run.length) < run.length || run.text(keyword + 1) === "(") {
      return run.length === 1 && isMacroLike(last.text) && !context.owner ? context : undefined;
    }
    const names: string[] = [];
    for (let at = keyword + 1; at < run.length; at = run.after(at)) {
      const isFirst = names.length === 0 && run.text(at + 1) !== "(";
      if (run.isWord(at) && run.text(at) !== "inline" && (isFirst || /^(?:::|inline)$/.test(run.text(at - 1))))
        names.push(run.text(at));
    }
    return { ...context, scope: [...context.scope, ...names], internal: context.internal || names.length === 0 };
  }

  /** Reads the braces, and leaves the type's name in their place for the declarators that follow. */
  private classOrEnum(
    pending: Pending,
    run: Run,
    open: Token,
    head: ClassHead,
    template: TemplateHead,
    context: Context,
    depth: number,
  ): void {
    const key = run.at(head.key);
    const before = run.tokens.slice(template.end, head.key);
    let name = head.name?.name ?? "int";
    let declarators: Token[] = [];
    if (key.text === "enum") {
      this.listing = true;
      const tokens = this.collectBraces(open);
      this.listing = false;
      const scoped = head.name && /^(?:class|struct)$/.test(run.text(head.key + 1));
      this.guarded(() => this.facts.enumerators(new Run(run.file, tokens), scoped ? [name] : [], context));
    } else {
      const fact = this.facts.class({ run, macros: pending.macros }, head, template, context);
      const scope = [...fact.scope, fact.name];
      const access = key.text === "class" ? "private" : "public";
      const close =
        this.scope({ scope, owner: fact, access, internal: context.internal, externC: false }, depth + 1) ?? open;
      const next = (this.unread = this.next()) ?? NO_TOKEN;
      fact.at = new Run(run.file, [run.at(0), open, close, ...(next.text === ";" ? [next] : [])]).span(0, 4);
      if (!head.name && before.some((token) => token.text === "typedef"))
        declarators = this.nameAfterTypedef(fact, scope);
      else if (!head.name && next.text === ";" && context.owner) this.adoptMembers(fact, context.owner, context);
      name = fact.name;
    }
    pending.tokens = [...before, key.respelled("word", name), ...declarators];
    pending.macros = [];
  }

  /** Gives an unnamed class the name that follows its braces. Returns the tokens that it read. */
  private nameAfterTypedef(fact: ClassDraft, scope: string[]): Token[] {
    const after: Token[] = [];
    let token = this.next();
    for (; token && after.length < 64 && !/^[;{}]$/.test(token.text); token = this.next()) after.push(token);
    this.unread = token;
    const run = new Run(fact.file, [NO_TOKEN.respelled("word", "int"), ...after]);
    const { name, type } = readDeclarator(run, 0, run.length);
    if (!name || type.pointers > 0) return after;
    const old = fact.name;
    fact.name = name.name;
    fact.nameAt = run.span(...name.last);
    const depth = scope.length - 1;
    scope[depth] = name.name;
    for (const inner of this.facts.outline.classes.slice(this.facts.outline.classes.lastIndexOf(fact))) {
      const { fields, methods } = inner;
      for (const each of [inner, ...fields, ...methods])
        if (each.scope[depth] === old) (each.scope as string[])[depth] = name.name;
    }
    return after;
  }

  /** The members of an anonymous struct or union are members of the class around it. */
  private adoptMembers(fact: ClassDraft, owner: ClassDraft, { scope, access }: Context): void {
    for (const field of fact.fields) owner.fields.push(Object.assign(field, { owner, scope, access }));
    const { classes } = this.facts.outline;
    classes.splice(classes.lastIndexOf(fact), 1);
  }

  private handlers(pending: Pending): void {
    let token = this.next();
    while (token?.text === "catch") {
      for (; token && token.text !== "{"; token = this.next()) pending.tokens.push(token);
      if (token) pending.tokens.push(this.skipBraces(token, pending));
      token = this.next();
    }
    this.unread = token;
  }

  /** One token for all that lies between a brace and its partner. */
  private skipBraces(open: Token, pending: Pending): Token {
    if (!open.site && this.expander.idle) {
      const end = bracesEnd(this.layout, (pending.tokens[0] ?? open).start, open.start);
      this.reader.seek(end);
      return new Token("braces", "{}", open.start, end, true);
    }
    const inner = this.collectBraces(open);
    const close = inner.at(-1) ?? open;
    const { start, end, macro } = new Run(this.layout.file, [open, close]).span(0, 2);
    const token = new Token("braces", "{}", start, end, true);
    token.macro = macro;
    token.site = open.site === close.site ? open.site : undefined;
    token.inner = inner;
    return token;
  }

  private collectBraces(open: Token): Token[] {
    const tokens = [open];
    for (let depth = 1, token; depth > 0 && (token = this.next());) {
      tokens.push(token);
      if (token.text === "{") depth++;
      else if (token.text === "}") depth--;
    }
    this.expander.trace.length = 0;
    return tokens;
  }
}
