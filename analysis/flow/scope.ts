import type { Span } from "../facts/span";
import { NONE } from "../lists";
import type { TypeRef } from "../program/types";
import type { Frame, Guard } from "./graph";
import type { Branch } from "./builder";
import type { Exits } from "./exits";
import type { Setting } from "./meanings";
import type { Path, Root, Value } from "./values";

/** A local variable or a parameter. */
export interface Slot {
  /** The variable itself, as opposed to what it holds; for a reference, what it refers to. */
  readonly own: Path;
  readonly type?: TypeRef;
  /** It changes after its declaration. */
  readonly varies: boolean;
}

/** What happens when an object's life ends. */
export interface Cleanup {
  readonly root: Root;
  run(at: Span): void;
}

/** Where `break`, `continue` or `throw` leads. */
export interface Jump {
  readonly scope: Scope;
  readonly arrivals: Branch[];
}

/** The state of one frame while its body is lowered. */
export interface Activation {
  readonly frame: Frame;
  setting: Setting;
  /** Variables that change after their declaration. */
  readonly mutated: ReadonlySet<string>;
  readonly result: Path;
  readonly returns: Value[];
  readonly exits: Exits;
  readonly labels: Map<string, { readonly arrivals: Branch[]; back?: Branch }>;
  readonly breaks: Jump[];
  readonly continues: Jump[];
  /** Objects that it returns or builds, whose life ends in the caller. */
  readonly handedOver: Cleanup[];
}

export class Scope {
  readonly slots = new Map<string, Slot>();
  /** The variables that end with it. References are not among them. */
  readonly owned: Path[] = [];
  readonly cleanups: Cleanup[] = [];
  /** The variables that `#if` arms declare in it, with the conditions of each. */
  conditional?: Map<Slot, { readonly name: string; readonly under: readonly Guard[] }>;
  /** The labels that stand in it, at any depth. */
  labels?: () => ReadonlySet<string>;

  /** A lambda's outermost scope has the scope that it is written in as its parent. */
  constructor(
    readonly activation: Activation,
    readonly parent?: Scope,
  ) {}

  find(name: string): Slot | undefined {
    return this.slots.get(name) ?? this.parent?.find(name);
  }

  /** What ends if the frame is left from here, in the order of declaration. */
  living(): readonly Cleanup[] {
    const outer = this.parent?.activation === this.activation ? this.parent.living() : NONE;
    return this.cleanups.length === 0 ? outer : [...outer, ...this.cleanups];
  }

  /** This scope and those around it in the same frame, innermost first. */
  chain(): Scope[] {
    return this.parent?.activation === this.activation ? [this, ...this.parent.chain()] : [this];
  }
}
