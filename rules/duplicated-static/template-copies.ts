/** Copies that come from the instantiations of a template. */
import { ARITHMETIC_TYPE } from "../../analysis/apis/host";
import type { Call, Expr, Name, Type } from "../../analysis/facts/code";
import type { Declared, FunctionFact, TemplateParameter } from "../../analysis/facts/outline";
import type { Span } from "../../analysis/facts/span";
import { isUnit } from "../../analysis/file-kinds";
import { auxiliaryPart, isPublicHeader } from "../../analysis/program/folders";
import type { Program } from "../../analysis/program/program";
import { type Copying, EVERY_COPY, isInternal, type Reason } from "./copies";
import { isLambda, lambdaNamed, templateParameters } from "./lambdas";
import { isFunction, type Static, Statics } from "./statics";
import { calleeName, partsOf } from "./steps";
import { baseText, leaves, typeText } from "./type-text";

/** A place that names a template, with its arguments as text. */
interface Use {
  readonly args: readonly string[];
  readonly at: Span;
  /** The declaration that it stands in. */
  readonly within?: Declared;
}

const DEEPEST_TEMPLATE = 3;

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
  const { declarations } = program.shared(Statics).steps(home);
  const index = declarations.get(variable)?.index ?? -1;
  const lambdas = [...declarations]
    .filter(([, step]) => step.index < index && index < step.end)
    .flatMap(([local]) => lambdaNamed(program, local, local.init, home) ?? []);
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
      reason: () => new Instantiations(program).reason(template),
      copyOf({ guard, fn, callback }) {
        if (callback?.instantiates === template) return `@${fn.file} ${callback.lambda.at.start}`;
        const named = guard?.via.find((name) => name.args.length + name.scopeArgs.length > 0);
        if (!named || templatesAround(program, fn).length > 0) return callback ? undefined : EVERY_COPY;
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
  constructor(private readonly program: Program) {}

  reason(template: Declared, depth: number = 0): Reason | undefined {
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
        depth < DEEPEST_TEMPLATE ? outer.flatMap((other) => this.reason(other, depth + 1) ?? [])[0] : undefined;
      if (inherited) return { ...inherited, each };
      if (outer.length === 0 || distinct.size === 0) distinct.set(outer.length === 0 ? key : "", use);
    }
    if (distinct.size > 1) distinct.delete("");
    if (distinct.size > 1) {
      const related = [...distinct].slice(0, 2).map(([key, { at }]) => ({
        at,
        message: /[?@]/.test(key) ? "this instantiation makes a copy" : `the instantiation for \`${key}\` makes a copy`,
      }));
      const entries = [...distinct.values()].flatMap(({ within }) => (within && isFunction(within) ? [within] : []));
      return { each, related, entries };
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
      for (const { local, expr } of this.program.shared(Statics).steps(fn).list) {
        if (local) inType(local.type, local.at, fn);
        const parts = partsOf(expr);
        for (const part of parts) {
          if (part.kind === "list" && part.type) inType(part.type, part.at, fn);
          const args = this.argumentsAt(part, template, fn, parts);
          if (args) uses.push({ args, at: part.at, within: fn });
        }
      }
    }
    return uses;
  }

  private argumentsAt(part: Expr, template: Declared, fn: FunctionFact, parts: readonly Expr[]): string[] | undefined {
    if (part.kind === "name" && part.scope.includes(template.name) && part.scopeArgs.length > 0)
      return this.texts(part.scopeArgs, fn);
    if ((part.kind !== "name" && part.kind !== "member") || part.name !== template.name) return undefined;
    const written =
      part.kind === "name"
        ? this.texts(part.args, fn)
        : (/<([^]*)>$/.exec(this.program.spelling(part.at))?.slice(1) ?? []);
    const call = parts.find((other): other is Call => other.kind === "call" && other.callee === part);
    if (!call || !isFunction(template)) return written.length > 0 ? written : undefined;
    const deduced = (template.template ?? []).slice(written.length).flatMap((param) => {
      const index = template.params.findIndex(({ type }) => leaves(type).includes(param.name));
      const isPack = template.params[index]?.specifiers.includes("...");
      const given = index < 0 ? [] : call.args.slice(index, isPack ? undefined : index + 1);
      return given.map((argument) => this.typeOf(argument, fn));
    });
    const invented = call.args.filter((_, index) => template.params[index]?.type.name === "auto");
    return [...written, ...deduced, ...invented.map((argument) => this.typeOf(argument, fn))];
  }

  private texts(types: readonly Type[], within: Declared): string[] {
    return types.map((type) => typeText(this.program, type, within));
  }

  /** The base type of an argument, or "?". */
  private typeOf(expr: Expr, fn: FunctionFact): string {
    const statics = this.program.shared(Statics);
    switch (expr.kind) {
      case "literal": {
        const text = this.program.spelling(expr.at.macro ?? expr.at);
        if (typeof expr.value === "string" || text.startsWith("'")) return "char";
        if (/^(true|false)$/.test(text)) return "bool";
        return /^0x/i.test(text) || !/[.e]/i.test(text) ? "int" : /f$/i.test(text) ? "float" : "double";
      }
      case "lambda":
        return `@${expr.at.start}`;
      case "cast":
      case "list":
        return expr.type ? baseText(this.program, expr.type, fn) : "?";
      case "unary":
        return this.typeOf(expr.operand, fn);
      case "index":
        return this.typeOf(expr.object, fn);
      case "call": {
        if (calleeName(expr) === "move" && expr.args[0]) return this.typeOf(expr.args[0], fn);
        const [callee] = statics.callees(expr, fn);
        if (callee) return baseText(this.program, callee.returns, callee);
        if (expr.callee.kind === "member") return this.typeOf(expr.callee.object, fn);
        return expr.callee.kind === "name" ? expr.callee.name : "?";
      }
      case "name": {
        const [local] = statics.steps(fn).locals.get(expr) ?? [];
        if (local?.type.name === "auto" && local.init) return this.typeOf(local.init, fn);
        const item = local ? { variable: local, home: fn } : statics.named(expr, fn)[0];
        return item ? baseText(this.program, item.variable.type, item.home) : "?";
      }
      default:
        return "?";
    }
  }
}
