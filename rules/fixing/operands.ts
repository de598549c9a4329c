/** Names a stream, an event or an object at another place than the one where the code names it. */
import { GPU_CONSTANTS, HANDLE_TYPE } from "../../analysis/apis/gpu";
import type { Expr, Local, Name } from "../../analysis/facts/code";
import type { Declared } from "../../analysis/facts/outline";
import { contains } from "../../analysis/facts/span";
import { children, walk, type Code } from "../../analysis/facts/walk";
import { chainOf, type Frame, type Site } from "../../analysis/flow/graph";
import { mutationsIn } from "../../analysis/flow/mutations";
import { paths, pathsIn, truncated, type Path, type Value } from "../../analysis/flow/values";
import type { Program } from "../../analysis/program/program";
import { contextOf, type TypeRef } from "../../analysis/program/types";
import { localAt, nesting, offsetOf, type Spot } from "./spots";

/** A value, with the expression that stands for it at a site if there is one. */
export interface Operand {
  readonly site: Site;
  readonly value: Value;
  readonly expr?: Expr;
  /** The variables in it may have moved on, because the slot that they pick now is the one that is meant. */
  readonly rotates?: boolean;
  /** Only `expr` will do: another name for the value may be a pointer to it. */
  readonly asWritten?: boolean;
}

/** An expression that is valid at the spot and means the operand, or `undefined` if none is known. */
export function spell(program: Program, operand: Operand, spot: Spot): string | undefined {
  const speller = new Speller(program, operand, spot);
  const written = operand.expr && speller.expression(operand.expr, operand.site);
  return written ?? (operand.asWritten ? undefined : speller.value(operand.value));
}

/** A stream parameter of the outermost function, which may never name it. */
export function parameterOperand(program: Program, value: Value, site: Site, spot: Spot): Operand[] {
  const variable = value.kind === "path" && value.steps.length === 0 ? value.root.variable : undefined;
  const seen = variable && localAt(program, spot.frame.fn, spot.around, offsetOf(spot), variable.name);
  // `cuda::stream_ref` does not convert.
  if (!variable || !seen || !contains(variable.at, seen.nameAt) || variable.type.name === "stream_ref") return [];
  const expr: Name = { kind: "name", name: variable.name, scope: [], args: [], scopeArgs: [], at: variable.nameAt };
  return [{ site: chainOf(site)[0] ?? site, value, expr }];
}

/** `object.name` or `object->name`, for any expression `object`. */
export function memberOf(object: string, arrow: boolean, name: string): string {
  const [, sign = "", rest = object] = /^([&*]?)([^]*)$/.exec(object) ?? [];
  if (!isPostfix(rest)) return `(${object})${arrow ? "->" : "."}${name}`;
  if (sign === "*") return arrow ? `(${object})->${name}` : `${rest}->${name}`;
  return `${rest}${arrow && sign === "" ? "->" : "."}${name}`;
}

function isPostfix(text: string): boolean {
  return /^\w(\w|::|\.|->|\[[^[\]]*\]|\([^()]*\))*$/.test(text);
}

/** Whether code at a spot may name a declaration. */
export function canName(program: Program, fact: Declared, spot: Spot): boolean {
  const { fn } = spot.frame;
  const owner = program.types.ownerOf(fn);
  const inClass = owner !== undefined && fact.scope.includes(owner.name);
  const inherited = owner && fact.owner && fact.access === "protected" && program.types.derivesFrom(owner, fact.owner);
  if (fact.access !== "public" && !inClass && !inherited) return false;
  const sameArms = fact.arms.every(
    ({ condition, holds }) =>
      [...fn.arms, ...armsAround(spot)].some((arm) => arm.condition === condition && arm.holds === holds) ||
      (holds && spot.directives?.some((line) => switchIn(line) === switchIn(condition))),
  );
  if (!sameArms && !fact.owner) return false;
  if (fact.file === fn.file) return inClass || fact.at.start < offsetOf(spot);
  return program.sources.visibleFrom(fn.file).has(fact.file);
}

/** Projects test one switch as `#ifdef X`, `#if defined(X)` and `#if X` alike. */
function switchIn(condition: string): string {
  return condition.replace(/^#\s*if(def)?\b|\bdefined\b|\/[/*].*|[\s()]/g, "");
}

function armsAround({ around }: Spot): { condition: string; holds: boolean }[] {
  return around.flatMap((code, depth) =>
    code.kind === "if" && code.test.kind === "config"
      ? [{ condition: code.test.condition, holds: around[depth + 1] === code.then }]
      : [],
  );
}

/** The call of a function that a frame belongs to: a lambda is part of the one that it is written in. */
function hostOf(frame: Frame): Frame {
  let host = frame;
  while ((host.lambda || host.fn !== frame.fn) && host.caller) host = host.caller.frame;
  return host;
}

class Speller {
  private readonly host: Frame;

  constructor(
    private readonly program: Program,
    private readonly operand: Operand,
    private readonly spot: Spot,
  ) {
    this.host = hostOf(spot.frame);
  }

  /** Rewrites an expression, putting the caller's arguments for parameters and initialisers for hidden locals. */
  expression(expr: Expr, site: Site): string | undefined {
    if (expr.kind === "name") return this.name(expr, site);
    const written = expr.at.macro ? undefined : this.program.spelling(expr.at);
    const local = site.frame.fn.file === this.host.fn.file;
    if (expr.kind === "literal") return (local ? written : undefined) ?? JSON.stringify(expr.value);
    if (!this.isRepeatable(expr, site)) return undefined;
    const parts = children(expr) as readonly Expr[];
    const texts = parts.map((part) => this.expression(part, site));
    if (texts.includes(undefined)) return undefined;
    const same = parts.every(({ at }, index) => at.macro !== undefined || texts[index] === this.program.spelling(at));
    if (written !== undefined && same && hostOf(site.frame) === this.host) return written;
    const [first = "", ...rest] = texts as string[];
    const tight = (text: string): string => (isPostfix(text) ? text : `(${text})`);
    if (expr.kind === "member") return memberOf(first, expr.arrow, expr.name);
    if (expr.kind === "index") return `${tight(first)}[${rest.join()}]`;
    if (expr.kind === "call") return `${tight(first)}(${rest.join(", ")})`;
    if (expr.kind === "unary") return expr.op + tight(first);
    return expr.kind === "binary" ? [first, ...rest].map(tight).join(` ${expr.op} `) : undefined;
  }

  /** Whether evaluating the outermost operation once more, at the spot, is allowed and changes nothing. */
  private isRepeatable(expr: Expr, site: Site): boolean {
    if (expr.kind === "unary") return expr.op !== "++" && expr.op !== "--";
    if (expr.kind === "member") return hostOf(site.frame) === this.host || this.reachesMember(expr.name, site);
    if (expr.kind !== "call") return /^(index|binary|choice|cast)$/.test(expr.kind);
    const { callee } = expr;
    if (callee.kind !== "name" && callee.kind !== "member") return false;
    const bodies = this.program.names.nearest("function", callee.name, site.frame.fn.file, (fn) => !!fn.bodyAt);
    const advances = bodies.some((fn) => /\+\+|--|[-+^]=/.test(this.program.spelling(fn.bodyAt ?? fn.at)));
    return !advances && !/next|acquire|create|new|make|pop|alloc|take|borrow|pool/i.test(callee.name);
  }

  private reachesMember(name: string, site: Site): boolean {
    const { program, spot } = this;
    const { file } = site.frame.fn;
    const fields = pathsIn(this.operand.value).flatMap(({ steps }) =>
      steps.flatMap((step) => (step.kind === "field" && step.name === name ? (step.fact ?? []) : [])),
    );
    const visible = program.sources.visibleFrom(file);
    const facts: readonly Declared[] =
      fields.length > 0
        ? fields
        : program.sources
            .filesMentioning(name)
            .filter((other) => visible.has(other))
            .flatMap((other) => [
              ...program.names.inFile("function", name, other),
              ...program.names.inFile("variable", name, other),
            ])
            .filter(({ owner }) => owner);
    if (facts.length > 0) return facts.every((fact) => canName(program, fact, spot));
    return program.sources.visibleFrom(this.host.fn.file).has(file);
  }

  private name(expr: Name, site: Site): string | undefined {
    const { program } = this;
    const { frame } = site;
    if (GPU_CONSTANTS.has(expr.name)) return expr.name;
    const around = nesting(program, frame.fn, site.stmt);
    const local = expr.scope.length > 0 ? undefined : localAt(program, frame.fn, around, site.at.end, expr.name);
    const here = hostOf(frame) === this.host;
    if (local) return here && this.sees(local, site) ? local.name : this.behind(local, site);
    const text = expr.at.macro ? [...expr.scope, expr.name].join("::") : program.spelling(expr.at);
    if (expr.scope.length === 0 && this.visible(expr.name)) return undefined;
    if (here) return this.captures(site) && !this.changes(expr.name, site) ? text : undefined;
    const context = contextOf(frame.fn, program.types.ownerOf(frame.fn));
    const classes = program.types.enclosing(expr, context);
    const member = (program.types.field(classes, expr.name) ?? program.types.methods(classes, expr.name)[0])?.fact;
    if (!member) {
      const fact = program.names.variable(expr.name, expr.scope, context);
      const [fn] = fact ? [] : program.names.lookup("function", expr.name, expr.scope, context);
      return [fact, fn, ...(fn ? program.names.prototypes(fn) : [])].some((each) => each && this.reaches(each))
        ? text
        : undefined;
    }
    const { caller, self } = hostOf(frame);
    if (!canName(program, member, this.spot) || !this.captures()) return undefined;
    if (self && self.key === this.host.self?.key) return text;
    const callee = caller?.call?.callee;
    if (!caller || callee?.kind !== "member") return undefined;
    const object = this.expression(callee.object, caller);
    return object && memberOf(object, callee.arrow, expr.name);
  }

  /** What a local that the spot cannot see was given. */
  private behind(local: Local, site: Site): string | undefined {
    const { program } = this;
    const { params, block } = program.sources.body(site.frame.fn);
    if (mutationsIn(block).all.has(local.name)) return undefined;
    const frame = site.frame.lambda?.params.includes(local) ? site.frame : hostOf(site.frame);
    const position = (frame.lambda?.params ?? params).indexOf(local);
    // A conversion on the way into the variable would be lost.
    const keepsType = HANDLE_TYPE.test(local.type.name) || local.type.name === "auto";
    if (position < 0) {
      const copied = keepsType || local.type.reference || /^(int|unsigned|size_t)/.test(local.type.name);
      return copied && local.init && local.init.kind !== "call" ? this.expression(local.init, site) : undefined;
    }
    const [arg, given] = [frame.caller?.call?.args[position], frame.args[position]];
    const fits = keepsType || given?.kind === "constant" || given?.type?.type.name === local.type.name;
    const addressed = given?.kind === "address" && given.target.type?.type.name === local.type.name;
    return frame.caller && arg && (fits || addressed) ? this.expression(arg, frame.caller) : undefined;
  }

  /** Spells a value from a variable that holds it, or a part of it, and the fields that lead on from there. */
  value(value: Value): string | undefined {
    if (value.kind === "constant") return typeof value.value === "number" && value.value === 0 ? "0" : undefined;
    if (value.kind !== "path" || !this.captures()) return undefined;
    for (let length = value.steps.length; length >= 0; length--) {
      const start = this.holder(truncated(value, length));
      const text = start && this.follow(start, value, length);
      if (text) return text;
    }
    return undefined;
  }

  private holder(path: Path): { text: string; type?: TypeRef } | undefined {
    const { program, host } = this;
    const { root, steps, key } = path;
    const context = contextOf(host.fn, program.types.ownerOf(host.fn));
    const { params, block } = program.sources.body(host.fn);
    const passed = params.find(
      ({ name }, index) =>
        paths(host.args[index] ?? path).some((arg) => arg !== path && arg.key === key) &&
        !mutationsIn(block).all.has(name),
    );
    const own = steps.length === 0 && root.frame && hostOf(root.frame) === host ? root.variable : undefined;
    const local = passed ?? own;
    if (local && this.sees(local, this.operand.site)) return { text: local.name, type: { type: local.type, context } };
    if (key === host.self?.key) return { text: "this" };
    const global = steps.length === 0 && root.fact && !this.visible(root.name) && this.reaches(root.fact);
    return global ? { text: root.name, type: { type: root.fact.type, context: contextOf(root.fact) } } : undefined;
  }

  private follow(start: { text: string; type?: TypeRef }, { steps }: Path, from: number): string | undefined {
    const { types } = this.program;
    let { text, type } = start;
    for (const step of steps.slice(from)) {
      if (step.kind === "index") {
        const index = step.index.kind === "constant" ? step.index.key : this.value(step.index);
        if (index === undefined || !type) return undefined;
        [text, type] = [`${text}[${index}]`, types.element(type)];
        continue;
      }
      const { fact, name } = step;
      const resolved = type && types.resolve(type);
      const arrow = !resolved || resolved.indirect || resolved.name.endsWith("_ptr");
      const object = type && resolved?.name.endsWith("_ptr") ? types.resolve(types.element(type)) : resolved;
      const belongs = !object || ((type?.type.pointers ?? 0) < 2 && types.field(object.classes, name)?.fact === fact);
      if (!fact || !belongs || !canName(this.program, fact, this.spot)) return undefined;
      text = text === "this" && !this.visible(name) ? name : memberOf(text, arrow, name);
      type = { type: fact.type, context: contextOf(fact) };
    }
    // The flow sees through pointers and wrappers, but a call needs the thing itself.
    const [held, wanted] = [type, this.operand.value.type].map((ref) => ref && types.resolve(ref));
    return from === steps.length || !held || !wanted || held.name === wanted.name
      ? held?.indirect && HANDLE_TYPE.test(held.name)
        ? undefined
        : text
      : undefined;
  }

  private visible(name: string): Local | undefined {
    return localAt(this.program, this.host.fn, this.spot.around, offsetOf(this.spot), name);
  }

  private sees(local: Pick<Local, "name">, site: Site): boolean {
    const found = this.visible(local.name);
    const lambda = this.spot.frame.lambda;
    const inside = found && lambda && contains(lambda.at, found.at);
    return found === local && (inside === true || this.captures(site)) && !this.changes(local.name, site);
  }

  private reaches(fact: Declared): boolean {
    return canName(this.program, fact, this.spot) && fact.scope.every((part, at) => this.host.fn.scope[at] === part);
  }

  /** Whether the lambdas around the spot let it use what is outside them. */
  private captures(site?: Site): boolean {
    return this.spot.around.every(
      (code) =>
        code.kind !== "lambda" ||
        (site !== undefined && contains(code.at, site.at)) ||
        /^\[\s*&\s*[\],]/.test(this.program.spelling(code.at)),
    );
  }

  /** Whether a variable is given another value on the way from a site to the spot. */
  private changes(name: string, site: Site): boolean {
    if (this.operand.rotates || site.frame.fn !== this.host.fn) return false;
    const [from, to] = [site.at.start, offsetOf(this.spot)];
    const { block } = this.program.sources.body(this.host.fn);
    const loops = nesting(this.program, this.host.fn, site.stmt).filter(({ kind }) => kind === "loop");
    // A loop counts as a whole once the way leaves it, or goes round it.
    const left = loops.filter(({ at }) => to <= at.start || to >= at.end);
    const turned =
      to <= from && this.spot.stmt !== site.stmt ? loops.filter((loop) => !left.includes(loop)).slice(-1) : [];
    const changing = (code: Code): boolean =>
      mutationsIn(code).replaced.has(name) || mutationsIn(code).advanced.has(name);
    let changed = [...left, ...turned].some(changing);
    if (!changed && changing(block))
      walk(block, (code) => {
        const between = Math.min(from, to) < code.at.start && code.at.start < Math.max(from, to);
        changed ||= between && changing(code);
      });
    return changed;
  }
}
