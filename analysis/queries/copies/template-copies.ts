/** Copies that come from the instantiations of a template. */
import { ARITHMETIC_TYPE } from "../../apis/host";
import type { Call, Expr, Name, Type } from "../../facts/code";
import type { Declared, FunctionFact, TemplateParameter } from "../../facts/outline";
import type { Span } from "../../facts/span";
import { chainOf } from "../../flow/graph";
import { isUnit } from "../../file-kinds";
import { declared, walk, type Code } from "../../facts/walk";
import { MAX_COPYING_TEMPLATES } from "../../limits";
import { mentionsOf, Typing, type Mention, type Scope } from "../../program/mentions";
import { contextOf } from "../../program/types";
import { auxiliaryPart, isPublicHeader } from "../../program/folders";
import type { Program } from "../../program/program";
import { type Copying, EVERY_COPY, isInternal, type Reason } from "./copying";
import { isLambda, lambdaNamed, templateParameters } from "./lambdas";
import { isFunction, localsOf, type Static } from "./statics";
import { baseText, leaves, typeText } from "./type-text";

/** A place that names a template, with its arguments as text. */
interface Use {
  readonly args: readonly string[];
  readonly at: Span;
  /** The declaration that it stands in. */
  readonly within?: Declared;
}

/** A member template of a class template has two. */
export function templatesAround(program: Program, fact: Declared): Declared[] {
  const owner = isFunction(fact) ? program.types.ownerOf(fact) : fact.owner;
  // A definition outside its class repeats the class's parameters.
  const inherited = fact.owner ? 0 : (owner?.template?.length ?? 0);
  const classes: Declared[] = [];
  for (let outer = owner; outer; outer = outer.owner) if (outer.template?.length) classes.push(outer);
  return templateParameters(fact).length > inherited ? [fact, ...classes] : classes;
}

/** Also the generic lambdas of its function that a static stands in. */
function templatesOf(program: Program, { home, variable }: Static): Declared[] {
  const around = templatesAround(program, home);
  if (!isFunction(home)) return around;
  const locals = localsOf(program, home);
  const lambdas = [...locals.keys()]
    .filter(({ init }) => init?.kind === "lambda" && locals.get(variable)?.lambdas.includes(init))
    .flatMap((local) => lambdaNamed(program, local, local.init, home) ?? []);
  return [...lambdas.filter((fact) => templateParameters(fact).length > 0), ...around];
}

export function byInstantiation(program: Program, item: Static): Copying[] {
  const around = templatesOf(program, item);
  return around.map((template) => {
    const params = templateParameters(template)
      .filter(({ fallback }) => !fallback)
      .map(({ name }) => name);
    const own = (item.home.template ?? []).concat(template.template ?? []).map(({ name }) => name);
    const concrete = (word: string): boolean => ARITHMETIC_TYPE.test(word) || /^(void|true|false|\d+)$/.test(word);
    /** Its template arguments are all written out, and leave out a parameter that tells the copies apart. */
    const drops = (name: Name, callees: readonly Declared[] = []): boolean => {
      const deduces = callees.some(
        (fn) => fn.name === name.name && (fn.template ?? []).slice(name.args.length).some(({ fallback }) => !fallback),
      );
      const words = [...name.scopeArgs, ...name.args].flatMap(leaves);
      const plain = !deduces && words.length > 0 && words.every((word) => concrete(word) || own.includes(word));
      return plain && (words.every(concrete) || params.some((param) => !words.includes(param)));
    };
    return {
      byMacros: false,
      byClass: !isFunction(template),
      parameters: own,
      isFixedBy: (words) => params.length > 0 && params.every((param) => words.includes(param)),
      reason: () => program.shared(Instantiations).of(template),
      copyOf({ guard, user: fn, start }) {
        const { frame } = chainOf(start).find((site) => site.frame.caller && site.frame.fn === template) ?? {};
        const given = frame?.args.findIndex(({ kind }) => kind === "closure") ?? -1;
        // Each lambda has a type of its own.
        if (templateParameters(template).some(({ name }) => name === frame?.fn.params[given]?.type.name))
          return `@${fn.file} ${frame?.caller?.at.start}`;
        const named = guard?.via.find((name) => name.args.length + name.scopeArgs.length > 0);
        if (!named || templatesAround(program, fn).length > 0) return given < 0 ? EVERY_COPY : undefined;
        return [...named.scopeArgs, ...named.args].map((type) => typeText(program, type, fn)).join();
      },
      multiplies({ state, via, through }) {
        const theirs = state ? templatesOf(program, state) : [];
        if (theirs.includes(template)) return !via.some((name) => drops(name) && name.scopeArgs.length > 0);
        const leavesTemplates = through.some((fn) => templatesAround(program, fn).length === 0);
        const varying = theirs.filter(
          (other) => !around.includes(other) && !isDefaulted(templateParameters(other), via),
        );
        return varying.length > 0 && !leavesTemplates && !via.some((name) => drops(name, through));
      },
    };
  });
}

/** Where an explicit instantiation stands: in the template's namespace, but in a file of its own. */
function outside({ name, scope, access, internal, arms, at, nameAt }: Declared, file: string): Declared {
  return { name, file, scope, access, internal, arms, at, nameAt };
}

function isDefaulted(params: readonly TemplateParameter[], via: readonly Name[]): boolean {
  return (
    params.every(({ fallback }) => fallback) && via.every((name) => name.args.length + name.scopeArgs.length === 0)
  );
}

class Instantiations {
  readonly of: (template: Declared) => Reason | undefined;

  constructor(private readonly program: Program) {
    this.of = program.memory.remember((template: Declared) => {
      // It must be forgotten with the fact.
      program.sources.outline(template.file);
      return this.reason(template);
    });
  }

  private reason(template: Declared, depth: number = 0): Reason | undefined {
    const each = `instantiation of \`${template.name}\``;
    const params = templateParameters(template);
    const distinct = new Map<string, Use>();
    const uses = this.uses(template);
    for (const use of uses) {
      const filled = params
        .slice(use.args.length)
        .map(({ fallback }) => (fallback ? typeText(this.program, fallback, template) : ""));
      const key = [...use.args, ...filled].filter(Boolean).join(", ");
      const words: readonly string[] = key.match(/\w+/g) ?? [];
      const outer = (use.within ? [use.within, ...templatesAround(this.program, use.within)] : []).filter((other) =>
        templateParameters(other).some(({ name }) => words.includes(name) || key.includes("?")),
      );
      if (outer.includes(template)) continue;
      const inherited =
        depth < MAX_COPYING_TEMPLATES ? outer.flatMap((other) => this.reason(other, depth + 1) ?? [])[0] : undefined;
      if (inherited) return { ...inherited, each };
      if (outer.length === 0 || distinct.size === 0) distinct.set(outer.length === 0 ? key : "", use);
    }
    if (distinct.size > 1) distinct.delete("");
    if (distinct.size > 1) {
      const related = [...distinct].slice(0, 2).map(([key, { at }]) => ({
        at,
        message: /[?@]/.test(key) ? "this instantiation makes a copy" : `the instantiation for \`${key}\` makes a copy`,
      }));
      return { each, related };
    }
    if (params.every(({ fallback }) => fallback) || !this.isOpen(template, uses.length > 0)) return undefined;
    return {
      each,
      related: [{ at: template.nameAt, message: "callers can instantiate this template, and each gets a copy" }],
    };
  }

  private isOpen(template: Declared, used: boolean): boolean {
    const { sources } = this.program;
    if (template.access !== "public") return false;
    const programs = sources
      .filesDefining("function", "main")
      .filter((file) => sources.visibleFrom(file).has(template.file));
    if (isUnit(template.file)) return !used && !isInternal(template) && programs.length === 0;
    if (used && template.scope.some((part) => /^(details?|impl|internal)$/i.test(part))) return false;
    return (
      isPublicHeader(template.file) ||
      programs.every((file) => auxiliaryPart(file) !== undefined && !auxiliaryPart(template.file))
    );
  }

  private uses(template: Declared): Use[] {
    const { sources, calls } = this.program;
    const { name } = template;
    const uses: Use[] = [];
    const inType = (type: Type, at: Span, within: Declared): void => {
      if (type.name === name && type.args.length > 0)
        uses.push({ args: this.texts(type.args, within), at: type.at ?? at, within });
      for (const arg of type.args) inType(arg, at, within);
    };
    for (const file of sources.filesMentioning(name)) {
      if (!isFunction(template) && !sources.visibleFrom(file).has(template.file)) continue;
      const outline = sources.outline(file);
      for (const { args, at } of outline.instantiations.filter((fact) => fact.name === name)) {
        uses.push({
          args: args.length > 0 ? this.texts(args, outside(template, file)) : [`@${at.start} ${uses.length}`],
          at,
        });
      }
      for (const fact of [...outline.variables, ...outline.aliases]) inType(fact.type, fact.at, fact);
      for (const fact of outline.classes) for (const base of fact.bases) inType(base, fact.nameAt, fact);
      for (const fn of outline.functions) for (const param of fn.params) inType(param.type, param.at, fn);
    }
    const users =
      isLambda(template) && template.enclosing
        ? [template.enclosing]
        : isFunction(template) && !template.owner && !isInternal(template)
          ? calls.using(name)
          : calls.usersOf(name, template.file);
    for (const fn of users) {
      const body = sources.body(fn);
      const mentions = mentionsOf((word) => word === name, body, contextOf(fn, this.program.types.ownerOf(fn)));
      const callees = new Map<Code, Call>();
      for (const whole of [...body.initialisers.map(({ value }) => value), body.block])
        walk(whole, (code) => {
          for (const local of declared(code)) inType(local.type, local.at, fn);
          if (code.kind === "list" && code.type) inType(code.type, code.at, fn);
          if (code.kind === "call") callees.set(code.callee, code);
          const call = callees.get(code);
          const args = this.argumentsAt(code, template, fn, call && mentions.find(({ at }) => at === call.at));
          if (args) uses.push({ args, at: code.at, within: fn });
        });
    }
    return uses;
  }

  private argumentsAt(part: Code, template: Declared, fn: FunctionFact, call?: Mention): string[] | undefined {
    if (part.kind === "name" && part.scope.includes(template.name) && part.scopeArgs.length > 0)
      return this.texts(part.scopeArgs, fn);
    if ((part.kind !== "name" && part.kind !== "member") || part.name !== template.name) return undefined;
    const written =
      part.kind === "name"
        ? this.texts(part.args, fn)
        : (/<([^]*)>$/.exec(this.program.spelling(part.at))?.slice(1) ?? []);
    if (!call?.args || !isFunction(template)) return written.length > 0 ? written : undefined;
    const { args, scope } = call;
    const deduced = (template.template ?? []).slice(written.length).flatMap((param) => {
      const index = template.params.findIndex(({ type }) => leaves(type).includes(param.name));
      const isPack = template.params[index]?.specifiers.includes("...");
      const given = index < 0 ? [] : args.slice(index, isPack ? undefined : index + 1);
      return given.map((argument) => this.typeOf(argument, scope));
    });
    const invented = args.filter((_, index) => template.params[index]?.type.name === "auto");
    return [...written, ...deduced, ...invented.map((argument) => this.typeOf(argument, scope))];
  }

  private texts(types: readonly Type[], within: Declared): string[] {
    return types.map((type) => typeText(this.program, type, within));
  }

  /** The base type of an argument, or "?". */
  private typeOf(expr: Expr, scope: Scope): string {
    const { program } = this;
    if (expr.kind === "lambda") return `@${expr.at.start}`;
    if (expr.kind === "literal") {
      const text = program.spelling(expr.at.macro ?? expr.at);
      if (typeof expr.value === "string" || text.startsWith("'")) return "char";
      if (/^(true|false)$/.test(text)) return "bool";
      return /^0x/i.test(text) || !/[.e]/i.test(text) ? "int" : /f$/i.test(text) ? "float" : "double";
    }
    const type = new Typing(program.names, program.types).of(expr, scope);
    if (type) return baseText(program, type);
    if (expr.kind === "unary") return this.typeOf(expr.operand, scope);
    if (expr.kind === "name") {
      let owner: Scope | undefined = scope;
      while (owner && owner.local?.name !== expr.name) owner = owner.outer;
      return owner?.local?.init && owner.outer ? this.typeOf(owner.local.init, owner.outer) : "?";
    }
    if (expr.kind !== "call") return "?";
    const { callee, args } = expr;
    if (callee.kind === "member") return this.typeOf(callee.object, scope);
    return callee.kind !== "name" ? "?" : callee.name === "move" && args[0] ? this.typeOf(args[0], scope) : callee.name;
  }
}
