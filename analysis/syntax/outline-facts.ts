/** Turns the tokens of one declaration into the facts of an outline. */
import type { Type } from "../facts/code";
import type * as facts from "../facts/outline";
import { NONE } from "../lists";
import { type Declarator, NO_TYPE, readDeclarator, readType, readTypes, variableOf } from "./declarator";
import { type ClassHead, type TemplateHead, readEnumerators, readTemplateHead } from "./heads";
import { ATTRIBUTES, TRAILERS, addSpecifier } from "./keywords";
import type { Layout } from "./layout";
import type { MacroLookup } from "./macro";
import { NO_SCOPE, type QualifiedName, readName } from "./names";
import { OutlinedFunction } from "./outlined-function";
import type { Run } from "./run";
import { type Token, isMacroLike } from "./token";

type Draft<T> = { -readonly [K in keyof T]: T[K] extends readonly (infer E)[] ? E[] : T[K] };
type Members = "fields" | "methods" | "aliases";
export type ClassDraft = { -readonly [K in keyof facts.ClassFact as Exclude<K, Members>]: facts.ClassFact[K] } & Draft<
  Pick<facts.ClassFact, Members>
>;

/** Where a declaration stands. */
export interface Context {
  readonly scope: readonly string[];
  readonly owner: ClassDraft | undefined;
  access: facts.Declared["access"];
  readonly internal: boolean;
  readonly externC: boolean;
}

/** A declaration's tokens, and the macros that were expanded among them with the offset of the token after each. */
export interface Head {
  readonly run: Run;
  readonly macros: readonly { readonly name: string; readonly before: number }[];
}

/** What is kept of a definition so that its code can be read later. Braces in it are still unread. */
export interface Deferred {
  /** A function's parameter list, if it gives a default argument. */
  readonly params?: readonly Token[];
  /** A function's initialiser list and body, or a variable's initialiser. */
  readonly code: readonly Token[];
  /** The initialiser is a list in parentheses. */
  readonly direct?: boolean;
}

/** The file of a class that has no name of its own. The scan cannot know the name that is made up for it. */
export function fileOfUnnamed(name: string): string | undefined {
  return /^\(unnamed at (.*?)(?::\d+){1,2}\)$/s.exec(name)?.[1];
}

export class OutlineFacts {
  readonly outline: Draft<facts.Outline> = {
    functions: [],
    variables: [],
    classes: [],
    aliases: [],
    enumerators: [],
    instantiations: [],
    usings: [],
    namespaceAliases: [],
  };

  constructor(
    private readonly layout: Layout,
    private readonly lookup: MacroLookup,
    private readonly deferred: WeakMap<facts.Declared, Deferred>,
  ) {}

  /** A declaration that ends with a semicolon. */
  declaration(head: Head, context: Context): void {
    const { run } = head;
    const template = readTemplateHead(run);
    const end = run.text(run.length - 1) === ";" ? run.length - 1 : run.length;
    const first = run.text(template.end);
    if (first === "using") this.using(run, template, end, context);
    if (first === "namespace" && run.text(2) === "=") {
      const { scope, name } = readName(run, 3, end);
      this.outline.namespaceAliases.push({ name: run.text(1), target: [...scope, name] });
    }
    if (first === "template") this.instantiation(run, template.end + 1, end);
    if (
      /^(?:using|template|friend|static_assert|_Static_assert|namespace|concept)$/.test(first) ||
      run.text(1) === "template"
    )
      return;
    let previous: Declarator | undefined;
    for (let at = template.end; at < end;) {
      const declarator = readDeclarator(run, at, end, previous);
      const [, next = end] = run.split(declarator.end, end)[0] ?? [];
      const { name, parens, specifiers } = declarator;
      if (!name) return;
      if (specifiers.includes("typedef")) this.alias(run, name, declarator.type, template, context);
      else if (parens >= 0 && (context.owner || !holdsArguments(run, parens))) {
        const isBareMacro = declarator.type === NO_TYPE && isMacroLike(name.name) && name.name !== context.owner?.name;
        if (!isBareMacro) this.function(head, declarator, template, context, -1);
      } else if (declarator.type !== NO_TYPE) this.variable(run, declarator, name, template, next, context);
      previous = declarator;
      at = next + 1;
    }
  }

  /** `body` is where its braces are in the run; -1 for a prototype. */
  function(head: Head, declarator: Declarator, template: TemplateHead, context: Context, body: number): void {
    const { run } = head;
    const { name, parens, specifiers } = declarator;
    if (!name) return;
    let returns = declarator.type;
    const end = body < 0 ? run.length : body;
    const code = Math.min(run.find(":", declarator.end, end), run.find("try", declarator.end, end));
    for (let at = declarator.end; at < code && run.text(at) !== "="; at = run.after(at)) {
      if (run.text(at) === "->") {
        let stop = at + 2;
        while (stop < code && !/^(?:[=;]|override|final|requires)$/.test(run.text(stop))) stop = run.after(stop);
        returns = readType(run, at + 1, stop);
        break;
      }
      const last = ATTRIBUTES.has(run.text(at)) ? run.partner(at + 1) : at;
      if (run.isWord(at)) for (const token of run.tokens.slice(at, last + 1)) addSpecifier(specifiers, token);
    }
    if (context.externC && !context.owner && !specifiers.includes("extern-c")) specifiers.push("extern-c");
    const internal = specifiers.includes("static");
    const seen = new Set<string>();
    for (const macro of head.macros)
      if (macro.before <= name.start) this.addMacro(specifiers, macro.name, run.at(name.start).start, seen);
    // A friend defined in a class belongs to the namespace around it.
    const isFriend = specifiers.includes("friend") && context.owner;
    const home = isFriend
      ? { ...context, owner: undefined, access: "public" as const, scope: isFriend.scope }
      : context;
    const bodyAt = body < 0 ? undefined : run.span(body, run.length);
    const declared = this.declared(run, name, template, home, internal);
    const fact = new OutlinedFunction(declared, returns, specifiers, bodyAt, run, parens);
    this.outline.functions.push(fact);
    home.owner?.methods.push(fact);
    const close = run.partner(parens);
    const params = run.find("=", parens + 1, close) < close ? run.tokens.slice(parens, close + 1) : undefined;
    if (params || body >= 0) this.deferred.set(fact, { params, code: body < 0 ? NONE : run.tokens.slice(code) });
  }

  class({ run, macros }: Head, head: ClassHead, template: TemplateHead, context: Context): ClassDraft {
    const at = run.span(head.key, head.key + 1);
    const madeUp = `(unnamed at ${at.file}:${at.start}${at.macro ? `:${at.macro.start}` : ""})`;
    const name = head.name ?? { name: madeUp, scope: NO_SCOPE, last: [head.key, head.key + 1] as const };
    const declared = this.declared(run, name, template, context, false);
    const specifiers: string[] = [];
    const nameStart = head.name?.start ?? head.key;
    for (let word = head.key + 1; word < nameStart; word++) addSpecifier(specifiers, run.at(word));
    const seen = new Set<string>();
    for (const macro of macros)
      if (macro.before > head.key && macro.before <= nameStart) this.addMacro(specifiers, macro.name, at.start, seen);
    const fact: ClassDraft = Object.assign(declared, {
      specifiers,
      bases: head.bases,
      fields: [],
      methods: [],
      aliases: [],
    });
    if (head.name?.args) fact.specialises = readTypes(run, head.name.args);
    this.outline.classes.push(fact);
    return fact;
  }

  /** `run` holds the braces. `scope` has the name of a scoped enumeration. */
  enumerators(run: Run, scope: readonly string[], context: Context): void {
    for (const { at, end, value } of readEnumerators(run)) {
      const name = { name: run.text(at), scope, last: [at, at + 1] as const };
      const declared = this.declared(run, name, undefined, context, false);
      this.outline.enumerators.push(Object.assign(declared, { at: run.span(at, end), value }));
    }
  }

  private variable(
    run: Run,
    declarator: Declarator,
    name: QualifiedName,
    template: TemplateHead,
    end: number,
    context: Context,
  ): void {
    const { parens, specifiers } = declarator;
    const after = run.at(declarator.end);
    const start =
      parens >= 0 ? parens : after.text === "=" ? declarator.end + 1 : after.kind === "braces" ? declarator.end : end;
    const declared = this.declared(run, name, template, context, specifiers.includes("static"));
    const fact: facts.VariableFact = Object.assign(declared, variableOf(run, declarator, [0, run.length]), {
      initAt: start < end ? run.span(start, end) : undefined,
    });
    this.outline.variables.push(fact);
    context.owner?.fields.push(fact);
    if (start < end) this.deferred.set(fact, { code: run.tokens.slice(start, end), direct: parens >= 0 });
  }

  private using(run: Run, template: TemplateHead, end: number, context: Context): void {
    const equals = run.find("=", template.end, end);
    if (equals === end) this.takenOver(run, template.end + 1, end, context);
    else if (run.isWord(template.end + 1))
      this.alias(run, readName(run, template.end + 1, equals), readType(run, equals + 1, end), template, context);
  }

  private takenOver(run: Run, start: number, end: number, context: Context): void {
    const into = context.scope.at(-1) ?? "";
    if (context.owner) return;
    const whole = run.text(start) === "namespace";
    const { name, scope } = readName(run, start + Number(whole), end);
    const from = whole ? name : scope.at(-1);
    if (from !== undefined) this.outline.usings.push({ into, from, name: whole ? undefined : name });
  }

  private alias(run: Run, name: QualifiedName, type: Type, template: TemplateHead, context: Context): void {
    // `typedef struct a a` says nothing, and would be a loop.
    if (type.name === name.name && type.scope.length === 0 && type.pointers === 0) return;
    const fact = Object.assign(this.declared(run, name, template, context, false), { type });
    this.outline.aliases.push(fact);
    context.owner?.aliases.push(fact);
  }

  private instantiation(run: Run, start: number, end: number): void {
    const { name, type } = readDeclarator(run, start, end);
    const args = name ? readTypes(run, name.args ?? name.scopeArgs) : type.args;
    this.outline.instantiations.push({ name: name?.name ?? type.name, args, at: run.span(0, run.length) });
  }

  private declared(
    run: Run,
    name: Pick<QualifiedName, "name" | "scope" | "last">,
    template: TemplateHead | undefined,
    context: Context,
    isStatic: boolean,
  ): facts.Declared {
    const { layout } = this;
    const nameAt = run.span(name.last[0], name.last[1]);
    return {
      name: name.name,
      file: layout.file,
      scope: name.scope.length > 0 ? [...context.scope, ...name.scope] : context.scope,
      owner: context.owner,
      access: context.access,
      internal: context.internal || (isStatic && !context.owner),
      template: template?.parameters,
      arms: layout.armsOf(layout.branchAt(nameAt.start)),
      at: run.span(0, run.length),
      nameAt,
    };
  }

  /** A macro's name and, unless it declares things itself, the words of all its definitions. */
  private addMacro(specifiers: string[], name: string, offset: number, seen: Set<string>): void {
    if (seen.has(name) || seen.size > 32) return;
    seen.add(name);
    if (!specifiers.includes(name)) specifiers.push(name);
    for (const { tokens, slots } of this.lookup(name, offset)) {
      if (tokens.some((token) => token.text === "{" || token.text === ";")) continue;
      tokens.forEach((token, index) => {
        if (token.text === '"C"' && !specifiers.includes("extern-c")) specifiers.push("extern-c");
        if (slots[index] !== -1 || TRAILERS.has(token.text)) return;
        if (token.kind === "word" && this.lookup(token.text, offset).length > 0)
          this.addMacro(specifiers, token.text, offset, seen);
        else addSpecifier(specifiers, token);
      });
    }
  }
}

/** `T x(1)` and `T x(&y)` make variables, where `T f(U)` declares a function. */
function holdsArguments(run: Run, open: number): boolean {
  return run.split(open + 1, run.partner(open)).some(([start, end]) => {
    const { text } = run.at(start);
    if (!run.isWord(start)) return text !== "..." && text !== "[" && text !== "::";
    if (/^(?:true|false|nullptr|NULL|new|sizeof)$/.test(text)) return true;
    const after = readName(run, start, end).end;
    return (
      after < end &&
      /^(?:\.|->|[-+/|]|<<|\(\))$/.test(run.text(after) + (run.text(after + 1) === ")" && after + 1 < end ? ")" : ""))
    );
  });
}
