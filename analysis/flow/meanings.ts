/** What types and names mean. A helper is lowered at every call, but its names are looked up once for each context. */
import type { Name, Type } from "../facts/code";
import type { ClassFact, Declared, FunctionFact, VariableFact } from "../facts/outline";
import { MAX_SETTINGS_KEPT } from "../limits";
import type { Program } from "../program/program";
import { contextOf, namedType, refOf, sameContext, type Bindings, type Context, type Instance } from "../program/types";
import type { Resolved, TypeRef } from "../program/types";
import type { Target } from "./values";

export interface Field {
  readonly fact: VariableFact;
  readonly type: TypeRef;
}

/** The members of some classes that have one name. */
export interface Members {
  readonly field: Field | undefined;
  readonly hasMethod: boolean;
  /** The methods' bodies, and the same with those that override them. `methodTargets` fills them in. */
  bodies: readonly Target[] | undefined;
  dispatched: readonly Target[] | undefined;
}

const NO_MEMBERS: Members = { field: undefined, hasMethod: false, bodies: [], dispatched: [] };

/** One context, with what has been looked up in it. */
export class Setting {
  /** The class whose members need no qualifier. */
  readonly own: readonly Instance[];
  readonly ownType: TypeRef | undefined;
  private readonly refs = new Map<Type, TypeRef>();
  private readonly aliased = new Map<Type, Setting>();
  private readonly answers = new Map<unknown, Map<Name, unknown>>();

  constructor(readonly context: Context) {
    this.own = context.owner ? [{ fact: context.owner, bindings: context.bindings }] : [];
    this.ownType = context.owner && refOf(namedType(context.owner.name), context);
  }

  ref(type: Type): TypeRef {
    let ref = this.refs.get(type);
    if (!ref) this.refs.set(type, (ref = refOf(type, this.context)));
    return ref;
  }

  /** The context after a local `typedef`. */
  withAlias(name: string, type: Type): Setting {
    let inner = this.aliased.get(type);
    if (!inner?.context.bindings.has(name)) {
      const bindings = new Map(this.context.bindings).set(name, this.ref(type));
      this.aliased.set(type, (inner = new Setting({ ...this.context, bindings })));
    }
    return inner;
  }

  /** What `find` says of a name. It may depend on nothing but the name, this context and the program. */
  answer<A, T>(name: Name, find: (asker: A, name: Name) => T, asker: A): T {
    let answers = this.answers.get(find);
    if (!answers) this.answers.set(find, (answers = new Map<Name, unknown>()));
    const known = answers.get(name);
    if (known !== undefined || answers.has(name)) return known as T;
    const found = find(asker, name);
    answers.set(name, found);
    return found;
  }
}

/** It does not note what its answers rest on, so it may outlive a flow only if the program can no longer change. */
export class Meanings {
  /** How many contexts it has seen. */
  size = 0;
  private readonly settings = new Map<Declared, Setting[]>();
  private readonly returnTypes = new WeakMap<Target, TypeRef>();
  private readonly members = new WeakMap<readonly Instance[], Map<string, Members>>();

  constructor(private readonly program: Program) {}

  /** The context of a declaration's own types and body. */
  setting(fact: Declared, owner: ClassFact | undefined, bindings?: Bindings): Setting {
    const context = contextOf(fact, owner, bindings);
    let known = this.settings.get(fact);
    if (!known) this.settings.set(fact, (known = []));
    for (const setting of known) if (sameContext(setting.context, context)) return setting;
    const setting = new Setting(context);
    if (known.unshift(setting) > MAX_SETTINGS_KEPT) known.pop();
    this.size++;
    return setting;
  }

  returnType(target: Target): TypeRef {
    const { fn, owner, bindings } = target;
    let type = this.returnTypes.get(target);
    if (!type) this.returnTypes.set(target, (type = this.setting(fn, owner, bindings).ref(fn.returns)));
    return type;
  }

  /** The type of a global, or what a function outside any class returns. */
  typeOf(fact: VariableFact | FunctionFact): TypeRef {
    return this.setting(fact, fact.owner).ref("returns" in fact ? fact.returns : fact.type);
  }

  resolve(ref: TypeRef): Resolved {
    return (ref.meaning ??= this.program.types.resolve(ref));
  }

  element(ref: TypeRef): TypeRef {
    return (ref.element ??= this.program.types.element(ref));
  }

  membersOf(classes: readonly Instance[], name: string): Members {
    if (classes.length === 0) return NO_MEMBERS;
    let byName = this.members.get(classes);
    if (!byName) this.members.set(classes, (byName = new Map<string, Members>()));
    let members = byName.get(name);
    if (!members) {
      const { types } = this.program;
      const found = types.field(classes, name);
      const field = found && {
        fact: found.fact,
        type: this.setting(found.fact, found.instance.fact, found.instance.bindings).ref(found.fact.type),
      };
      const hasMethod = types.methods(classes, name).length > 0;
      byName.set(name, (members = { field, hasMethod, bodies: undefined, dispatched: undefined }));
    }
    return members;
  }
}
