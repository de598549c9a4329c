/** Whether a function that holds another's name means that function, and where. */
import type { Memory } from "../facts/memory";
import type { ClassFact, FunctionFact } from "../facts/outline";
import type { Sources } from "../facts/sources";
import type { Range } from "../facts/span";
import { mentionsOf, Typing, type Mention } from "./mentions";
import { named, type Names } from "./names";
import { isVariadic, type Overloads } from "./overloads";
import { contextOf, type Instance, type Resolved, type Types } from "./types";

/** "template" is a call on a type that the caller's own callers choose; "name" rests on the name alone. */
export type Proof = "resolved" | "template" | "name";

export interface Reference {
  readonly at: Range;
  readonly proof: Proof;
}

interface Use extends Mention {
  /** The type before the `.` or `->`, where it is known. */
  readonly receiver?: Resolved;
  /** The classes whose member the name may be. */
  readonly classes: readonly Instance[];
}

const STRONGEST_FIRST: readonly Proof[] = ["resolved", "template", "name"];

export class References {
  private readonly typing: Typing;
  /** Many methods share a name, and each is tried against the same uses. */
  private readonly usesOf: (name: string, caller: FunctionFact) => readonly Use[];

  constructor(
    private readonly sources: Sources,
    private readonly names: Names,
    private readonly types: Types,
    private readonly overloads: Overloads,
    memory: Memory,
  ) {
    this.typing = new Typing(names, types);
    this.usesOf = memory.rememberPairs((name: string, caller: FunctionFact) =>
      this.uses(caller, (each) => each === name),
    );
  }

  /** `namesakes` are the functions outside classes that the name may stand for in the caller's file. */
  toFunction(caller: FunctionFact, fn: FunctionFact, namesakes: readonly FunctionFact[]): Reference | undefined {
    return this.strongest(caller, fn.name, (mention) => {
      const { context } = mention.scope;
      if (mention.member || this.hasMember(mention.classes, fn.name)) return undefined;
      const inReach = namesakes.filter((other) => this.names.reaches(other, mention.qualifiers, context));
      if (inReach.includes(fn)) return this.selects(caller, mention, fn, inReach) ? "resolved" : undefined;
      return this.outOfScope(caller, mention, fn, inReach);
    });
  }

  toMethod(caller: FunctionFact, fn: FunctionFact, owner: ClassFact): Reference | undefined {
    const constructs = fn.name === owner.name;
    if (constructs || fn.name.startsWith("~") || /^operator\b/.test(fn.name))
      return this.strongest(
        caller,
        owner.name,
        (mention) => {
          if (mention.member || !this.mayName(mention, owner)) return undefined;
          return !constructs || this.selectsMethod(caller, mention, fn, owner) ? "resolved" : undefined;
        },
        !constructs,
      );
    return this.strongest(caller, fn.name, (mention) => {
      const proof = this.onClass(mention, owner, fn.name);
      return proof && this.selectsMethod(caller, mention, fn, owner) ? proof : undefined;
    });
  }

  /** A use of a field or a global that holds a function. */
  toSlot(caller: FunctionFact, name: string, owner: ClassFact | undefined): Reference | undefined {
    return this.strongest(caller, name, (mention) => {
      if (owner) return this.onClass(mention, owner, name);
      return mention.member ? undefined : "resolved";
    });
  }

  /** The declarations of what a function surely calls or constructs, without overrides and the entries of tables. */
  calledBy(caller: FunctionFact): FunctionFact[] {
    const { names, types } = this;
    const { called, objects } = this.sources.words(caller);
    return this.uses(caller, (name) => called.has(name) || objects.has(name)).flatMap((mention) => {
      const { name, member, qualifiers, scope, inert, classes } = mention;
      if (inert) return [];
      const methods = types.methods(classes, name).map(({ fact }) => fact);
      const rivals =
        member || methods.length > 0
          ? methods
          : [
              ...names.lookup(
                "function",
                name,
                qualifiers,
                scope.context,
                (fn) => fn.bodyAt !== undefined && !types.ownerOf(fn),
              ),
              ...names.lookup("class", name, qualifiers, scope.context).flatMap((fact) => named(fact.methods, name)),
            ];
      return this.selected(caller, mention, rivals);
    });
  }

  private uses(caller: FunctionFact, wanted: (name: string) => boolean): Use[] {
    const { types } = this;
    return mentionsOf(wanted, this.sources.body(caller), contextOf(caller, types.ownerOf(caller))).map((mention) => {
      const { member, qualifiers, scope } = mention;
      if (!member) return { ...mention, classes: types.enclosing({ scope: qualifiers }, scope.context) };
      const type = this.typing.receiver(member, scope);
      const receiver = type && types.resolve(type);
      return { ...mention, receiver, classes: receiver?.classes ?? [] };
    });
  }

  /** With `anyUse`, a pointer or a reference to a class counts too. */
  private strongest(
    caller: FunctionFact,
    name: string,
    judge: (mention: Use) => Proof | undefined,
    anyUse = false,
  ): Reference | undefined {
    const mentions = this.usesOf(name, caller);
    // It stands in code that could not be read.
    if (mentions.length === 0) return { at: caller.nameAt, proof: "name" };
    const found: Reference[] = [];
    for (const mention of mentions) {
      const proof = mention.inert && !anyUse ? undefined : judge(mention);
      if (proof === "resolved") return { at: mention.at, proof };
      if (proof) found.push({ at: mention.at, proof });
    }
    return found.sort((a, b) => STRONGEST_FIRST.indexOf(a.proof) - STRONGEST_FIRST.indexOf(b.proof))[0];
  }

  /** False if a type's name means another class here. */
  private mayName({ name, qualifiers, scope }: Mention, owner: ClassFact): boolean {
    const found = this.names.lookup("class", name, qualifiers, scope.context);
    if (found.length > 0) return found.some((fact) => isSameClass(fact, owner));
    return this.names.reaches(owner, qualifiers, scope.context);
  }

  private hasMember(classes: readonly Instance[], name: string): boolean {
    return this.types.field(classes, name) !== undefined || this.types.methods(classes, name).length > 0;
  }

  /** A name can still find a function of another namespace through `using` in the body, or through an argument. */
  private outOfScope(
    caller: FunctionFact,
    mention: Mention,
    fn: FunctionFact,
    inReach: readonly FunctionFact[],
  ): Proof | undefined {
    const home = fn.scope.at(-1);
    if (home === undefined || mention.qualifiers.length > 0) return undefined;
    const { all } = this.sources.words(caller);
    const belongs = (mention.args ?? []).some((arg) => {
      const type = this.typing.of(arg, mention.scope);
      return type && this.types.resolve(type).classes.some(({ fact }) => fact.scope.includes(home));
    });
    if (!this.selects(caller, mention, fn, [fn, ...inReach])) return undefined;
    if (belongs || (all.has("using") && all.has(home))) return "resolved";
    // An argument of unknown type must have found it, if nothing else in sight takes these arguments.
    const declared =
      mention.args?.length &&
      this.overloads.declarations(fn).some(({ file }) => this.names.neighbours.maySee(caller.file, file));
    return declared && this.selected(caller, mention, [fn, ...inReach]).length === 1 ? "resolved" : undefined;
  }

  /** Whether the object or the qualifier of a mention is of a class whose member of this name is `owner`'s. */
  private onClass(mention: Use, owner: ClassFact, name: string): Proof | undefined {
    const { member, qualifiers, scope, classes, receiver: type } = mention;
    const { context } = scope;
    if (!member) {
      if (classes.length > 0 && this.leadsTo(classes, owner, name, qualifiers.length === 0)) return "resolved";
      const qualifier = qualifiers.at(-1);
      if (qualifier === undefined) return context.scope.includes(owner.name) ? "resolved" : undefined;
      if (classes.length > 0) return undefined;
      return qualifier === owner.name ? "resolved" : context.bindings.has(qualifier) ? "template" : undefined;
    }
    if (!type || type.open) {
      if (context.bindings.size > 0) return "template";
      return this.isOnlyOwner(owner, name, context.file) ? "name" : undefined;
    }
    if (this.leadsTo(type.classes, owner, name, true)) return "resolved";
    // The class is only declared here, or is a base from outside the workspace.
    const byName = type.name === owner.name || owner.bases.some((base) => base.name === type.name);
    if (byName && !this.hasMember(type.classes, name)) return "resolved";
    const openBase = type.classes.some(({ fact, bindings }) => fact.bases.some((base) => bindings.has(base.name)));
    return openBase && !this.hasMember(type.classes, name) ? "template" : undefined;
  }

  private leadsTo(classes: readonly Instance[], owner: ClassFact, name: string, dispatch: boolean): boolean {
    const { types } = this;
    const field = types.field(classes, name);
    const members = [...types.methods(classes, name), ...(field ? [field] : [])];
    if (members.some(({ instance }) => isSameClass(instance.fact, owner))) return true;
    const derived = dispatch && classes.some(({ fact }) => fact !== owner && types.derivesFrom(owner, fact));
    return derived && (members.length === 0 || types.isVirtual(owner, name));
  }

  private isOnlyOwner(owner: ClassFact, name: string, from: string): boolean {
    const others = this.names.nearest("function", name, from, (fn) => this.types.ownerOf(fn) !== undefined);
    return others.every((fn) => fn.scope.at(-1) === owner.name) || this.types.isVirtual(owner, name);
  }

  private selectsMethod(caller: FunctionFact, mention: Mention, fn: FunctionFact, owner: ClassFact): boolean {
    const own = this.overloads.declarations(fn).filter((declaration) => declaration.owner);
    return own.length === 0 || own.some((each) => this.selects(caller, mention, each, named(owner.methods, fn.name)));
  }

  private selects(caller: FunctionFact, mention: Mention, fn: FunctionFact, rivals: readonly FunctionFact[]): boolean {
    const best = this.selected(caller, mention, rivals);
    // In C, `()` leaves the parameters open.
    return best.includes(fn) || (best.length === 0 && fn.params.length === 0 && fn.file.endsWith(".c"));
  }

  private selected(
    caller: FunctionFact,
    { args, scope }: Mention,
    rivals: readonly FunctionFact[],
  ): readonly FunctionFact[] {
    // A pack stands for any number of arguments.
    if (!args || isVariadic(caller)) return rivals;
    return this.overloads.best(rivals, args.length, (index) => {
      const type = args[index] && this.typing.of(args[index], scope);
      return type && this.types.resolve(type);
    });
  }
}

/** Specialisations, and definitions in different `#if` arms, are one class. */
function isSameClass(a: ClassFact, b: ClassFact): boolean {
  return a === b || (a.name === b.name && a.scope.join() === b.scope.join());
}
