import { TORCH_CLASSES, TORCH_SCOPE } from "../apis/classes";
import { HANDLE_TYPE } from "../apis/gpu";
import { ARITHMETIC_TYPE, CONTAINER_TYPE, SMART_POINTER_TYPE } from "../apis/host";
import { reshaped, type Type } from "../facts/code";
import type { Memory } from "../facts/memory";
import type { ClassFact, Declared, FunctionFact, VariableFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import { MAX_ALIAS_DEPTH } from "../limits";
import { flatMapped, NONE } from "../lists";
import { named, type Names, type Place } from "./names";

/** Template parameters and local aliases in force. A parameter that nobody has supplied maps to `undefined`. */
export type Bindings = ReadonlyMap<string, TypeRef | undefined>;

export interface Context extends Place {
  readonly bindings: Bindings;
  /** The class whose members need no qualifier here. */
  readonly owner?: ClassFact;
}

/** A type as written, with what is needed to understand it. */
export interface TypeRef {
  readonly type: Type;
  readonly context: Context;
  /** What a flow's `Meanings` has found it to be, and its elements. Nothing else may rely on these. */
  meaning?: Resolved;
  element?: TypeRef;
}

export interface Instance {
  readonly fact: ClassFact;
  readonly bindings: Bindings;
}

/** A type with aliases and template parameters followed. */
export interface Resolved {
  readonly name: string;
  readonly scope: readonly string[];
  readonly args: readonly TypeRef[];
  /** It is a pointer or an array. */
  readonly indirect: boolean;
  /** It is a number, and no pointer to one. */
  readonly arithmetic: boolean;
  /** It has the name of a stream, an event or another of the GPU's handles. */
  readonly handle: boolean;
  /** A template parameter that could be anything, or `auto`. */
  readonly open: boolean;
  /** The workspace classes that it may be: more than one for specialisations and `#if` arms. */
  readonly classes: readonly Instance[];
}

export interface Member<T> {
  readonly fact: T;
  readonly instance: Instance;
}

export const NO_BINDINGS: Bindings = new Map();

export function namedType(name: string, scope: readonly string[] = [], args: readonly Type[] = []): Type {
  return { name, scope, args, pointers: 0, reference: false, array: false, constant: false, at: undefined };
}

/** The type of a string literal. */
export const TEXT: Type = reshaped(namedType("char"), 1, false, false);

export function refOf(type: Type, context: Context): TypeRef {
  return { type, context, meaning: undefined, element: undefined };
}

/** The context in which a declaration's own types and body are written. */
export function contextOf(fact: Declared, owner = fact.owner, outer: Bindings = NO_BINDINGS): Context {
  const bindings = withOpen(withOpen(outer, owner?.template), fact.template);
  return { file: fact.file, scope: fact.scope, bindings, owner };
}

function withOpen(bindings: Bindings, parameters: Declared["template"]): Bindings {
  if (!parameters || parameters.every(({ name }) => bindings.has(name))) return bindings;
  const all = new Map(bindings);
  for (const { name } of parameters) if (!all.has(name)) all.set(name, undefined);
  return all;
}

export function sameContext(a: Context, b: Context): boolean {
  if (a === b) return true;
  if (a.scope !== b.scope || a.file !== b.file || a.owner !== b.owner || a.bindings.size !== b.bindings.size)
    return false;
  if (a.bindings === b.bindings) return true;
  for (const [name, ref] of a.bindings) if (b.bindings.get(name) !== ref || !b.bindings.has(name)) return false;
  return true;
}

export function typeOfField({ fact, instance }: Member<VariableFact>): TypeRef {
  return refOf(fact.type, contextOf(fact, instance.fact, instance.bindings));
}

/** Classes, their members and their bases, through aliases and template arguments. */
export class Types {
  /** A class, then its bases, direct or not. */
  readonly lineage: (fact: ClassFact) => readonly ClassFact[];
  private readonly outsideOwner: (fn: FunctionFact) => ClassFact | undefined;

  constructor(
    sources: Sources,
    private readonly names: Names,
    memory: Memory,
  ) {
    this.lineage = memory.remember((fact: ClassFact) => {
      sources.outline(fact.file);
      const found = new Set([fact]);
      for (const each of found)
        for (const base of this.bases({ fact: each, bindings: NO_BINDINGS })) found.add(base.fact);
      return [...found];
    });
    this.outsideOwner = memory.remember((fn: FunctionFact) => {
      sources.outline(fn.file);
      const classes = names.lookup("class", fn.scope.at(-1) ?? "", [], fn);
      return classes.find((fact) => named(fact.methods, fn.name).length > 0);
    });
  }

  resolve(ref: TypeRef, depth = 0): Resolved {
    const { type, context } = ref;
    const indirect = type.pointers > 0 || type.array;
    const args = type.args.length === 0 ? NONE : type.args.map((arg) => refOf(arg, context));
    const { name, scope } = type;
    const number = ARITHMETIC_TYPE.test(name);
    const handle = !number && HANDLE_TYPE.test(name);
    const itself = (open: boolean, classes: readonly Instance[] = NONE): Resolved => ({
      name,
      scope,
      args,
      indirect,
      arithmetic: number && !indirect,
      handle,
      open,
      classes,
    });
    if (depth > MAX_ALIAS_DEPTH || number || handle || name === "void" || name === "auto" || name === "")
      return itself(name === "auto");
    const follow = (target: TypeRef): Resolved => {
      const resolved = this.resolve(target, depth + 1);
      return indirect ? { ...resolved, indirect, arithmetic: false } : resolved;
    };
    if (type.scope.length === 0 && context.bindings.has(type.name)) {
      const bound = context.bindings.get(type.name);
      return bound ? follow(bound) : itself(true);
    }
    const [alias] = this.members(this.enclosing(type, context, depth), (fact) => fact.aliases, type.name, depth + 1);
    if (alias)
      return follow(refOf(alias.fact.type, contextOf(alias.fact, alias.instance.fact, alias.instance.bindings)));
    const classes = this.names.lookup("class", type.name, type.scope, context);
    if (classes.length > 0) return itself(false, this.instances(classes, args, context, depth));
    const [global] = this.names.lookup(
      "alias",
      type.name,
      type.scope,
      context,
      (fact) => !fact.owner && (fact.type.name !== type.name || fact.type.scope.length > 0),
    );
    if (!global) {
      const own = TORCH_SCOPE.test(scope.at(-1) ?? "") && TORCH_CLASSES.get(name);
      return own ? follow(refOf(namedType(own, ["c10", "cuda"]), context)) : itself(false);
    }
    const bindings = new Map(global.template?.map(({ name }, index) => [name, args[index]]));
    return follow(refOf(global.type, contextOf(global, undefined, bindings)));
  }

  /** What `value[i]`, `*value` or `value->` reaches: the element of a container or smart pointer, else the type. */
  element(ref: TypeRef): TypeRef {
    const { type, context } = ref;
    if (type.array) return refOf(reshaped(type, type.pointers, type.reference, false), context);
    if (type.pointers > 0) return refOf(reshaped(type, type.pointers - 1, type.reference, false), context);
    const resolved = this.resolve(ref);
    if (resolved.classes.length > 0 || !(CONTAINER_TYPE.test(resolved.name) || SMART_POINTER_TYPE.test(resolved.name)))
      return ref;
    const held = resolved.args[resolved.name.endsWith("map") ? 1 : 0];
    // `unique_ptr<T[]>` points to a `T`.
    return held?.type.array && resolved.name.endsWith("_ptr") ? this.element(held) : (held ?? ref);
  }

  field(classes: readonly Instance[], name: string): Member<VariableFact> | undefined {
    return this.members(classes, (fact) => fact.fields, name)[0];
  }

  /** Methods as their class declares them, with or without a body. */
  methods(classes: readonly Instance[], name: string): Member<FunctionFact>[] {
    return this.members(classes, (fact) => fact.methods, name);
  }

  /** The class that a function belongs to, also when it is defined outside the braces. */
  ownerOf(fn: FunctionFact): ClassFact | undefined {
    return fn.owner ?? (fn.scope.length === 0 ? undefined : this.outsideOwner(fn));
  }

  bases({ fact, bindings }: Instance, depth = 0): Instance[] {
    if (fact.bases.length === 0) return [];
    const context = { ...contextOf(fact, undefined, bindings), owner: undefined };
    const all = flatMapped(fact.bases, (type) => this.resolve(refOf(type, context), depth + 1).classes);
    return all.filter((base) => base.fact !== fact);
  }

  derivesFrom(fact: ClassFact, base: ClassFact): boolean {
    return fact === base || (fact.bases.length > 0 && this.lineage(fact).includes(base));
  }

  /** Whether a class or one of its bases declares a method of this name `virtual`. */
  isVirtual(fact: ClassFact, name: string): boolean {
    return this.lineage(fact).some(({ methods }) =>
      named(methods, name).some((fn) => fn.specifiers.includes("virtual")),
    );
  }

  /** The classes whose members a name can be: the one that qualifies it, or the one that it is written in. */
  enclosing(name: Pick<Type, "scope">, context: Context, depth = 0, args: readonly Type[] = []): readonly Instance[] {
    const qualifier = name.scope.at(-1);
    if (qualifier === undefined) return context.owner ? [{ fact: context.owner, bindings: context.bindings }] : [];
    if (qualifier === "std") return NONE;
    return this.resolve(refOf(namedType(qualifier, name.scope.slice(0, -1), args), context), depth + 4).classes;
  }

  private members<T extends Declared>(
    classes: readonly Instance[],
    list: (fact: ClassFact) => readonly T[],
    name: string,
    depth = 0,
  ): Member<T>[] {
    const found: Member<T>[] = [];
    if (depth > MAX_ALIAS_DEPTH) return found;
    for (const instance of classes) {
      const own = named(list(instance.fact), name);
      for (const fact of own) found.push({ fact, instance });
      if (own.length === 0 && instance.fact.bases.length > 0)
        found.push(...this.members(this.bases(instance, depth + 2), list, name, depth + 3));
    }
    return found;
  }

  /** Binds template arguments, and leaves out specialisations that they rule out. */
  private instances(
    classes: readonly ClassFact[],
    args: readonly TypeRef[],
    context: Context,
    depth: number,
  ): Instance[] {
    if (args.length === 0 && context.owner && classes.includes(context.owner))
      return [{ fact: context.owner, bindings: context.bindings }];
    const fits = (fact: ClassFact): boolean =>
      (fact.specialises ?? []).every((pattern, index) => {
        const arg = args[index];
        if (!arg || fact.template?.some(({ name }) => name === pattern.name)) return true;
        const given = this.resolve(arg, depth + 6);
        return given.open || given.name === pattern.name || arg.type.name === pattern.name;
      });
    const fitting = classes.filter(fits);
    // A full specialisation for these very arguments leaves the primary template out.
    const concrete = fitting.length > 1 && args.every((arg) => !this.resolve(arg, depth + 6).open);
    const exact =
      concrete && args.length > 0
        ? fitting.filter(({ specialises, template }) => specialises && template?.length === 0)
        : [];
    return (exact.length > 0 ? exact : fitting).map((fact) => {
      const position = (name: string, index: number): number =>
        fact.specialises?.findIndex((pattern) => pattern.name === name) ?? index;
      return { fact, bindings: new Map(fact.template?.map(({ name }, index) => [name, args[position(name, index)]])) };
    });
  }
}
