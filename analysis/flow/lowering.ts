import type { Call, Expr, Stmt, Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Span } from "../facts/span";
import type { Program } from "../program/program";
import type { Context, Resolved, TypeRef } from "../program/types";
import { within } from "./alias";
import { Budget } from "./budget";
import { Builder } from "./builder";
import type { Effect } from "./effects";
import type { Frame, Site } from "./graph";
import type { Invocation } from "./inlining";
import type { Meanings, Setting } from "./meanings";
import { Repeats } from "./repeats";
import type { Cleanup, Jump, Scope, Slot } from "./scope";
import {
  either,
  isStatic,
  options,
  pathOf,
  paths,
  typed,
  type Path,
  type Root,
  type Target,
  type Value,
} from "./values";

/** "cut" leaves a call that may matter, and marks it so. */
export type Decision = "follow" | "leave" | "cut";

/** The number that each argument is, where that is known. */
export type Constants = readonly (number | undefined)[];

/**
 * Is told what a flow's nodes do not show. With one, all static storage is watched, every call leaves a node, and
 * function tables are not searched.
 */
export interface Observer {
  /** An expression names some storage, whether or not it reads it. */
  names(lowering: Lowering, expr: Expr, place: Value): void;
  /** The call at `at` is about to run code under a once flag. */
  runsOnce(lowering: Lowering, flag: Value, at: Span): void;
}

export interface Request {
  readonly observer?: Observer;
  /** Memory whose reads, writes and releases become nodes; calls that receive it are followed. */
  readonly watch: readonly Value[];
  /** Follow the calls that may hold an atomic operation. */
  readonly atomics: boolean;
  /** What the function's own parameters are given. */
  readonly constants?: Constants;
  readonly decide: (lowering: Lowering, target: Target, invocation: Invocation) => Decision;
}

/** Everything that lowering one flow needs at hand. */
export class Lowering {
  readonly graph = new Builder();
  readonly frames: Frame[] = [];
  /** Objects that die at the end of the current statement, unless a variable or a `return` takes them. */
  temporaries: Cleanup[] = [];
  readonly handlers: Jump[] = [];
  /** The mutexes behind each guard object. */
  readonly guards = new Map<string, { readonly mutexes: readonly Value[]; readonly shared: boolean }>();
  /** The commands that a SYCL handler depends on, and the event that its submission returns. */
  readonly submissions = new Map<
    string,
    { readonly queue: Value; readonly completion: Value; readonly after: Value[] }
  >();
  /** The memory behind each `atomic_ref`. */
  readonly atomicRefs = new Map<string, Value>();
  /** The local objects that have a lambda or a function in a field. */
  readonly callbackHolders = new Set<string>();
  readonly globals = new Map<string, Root>();
  /** What a smart pointer was told to call instead of `delete`, by the root of its memory. */
  readonly deleters = new Map<string, Value>();
  stmt: Stmt | undefined;
  scope!: Scope;
  readonly budget = new Budget();
  readonly repeats = new Repeats();
  /** What follows the calls for which the stack had no room. Each may add more. */
  readonly postponed: (() => void)[] = [];
  /** The static locals whose initialisers have been lowered, by their keys. */
  readonly statics = new Map<string, { readonly setting: Setting; readonly slot: Slot }>();
  /** The names of the globals, and of the fields of `this`, that have been set to true or false. */
  readonly flags = new Set<string>();
  /** The watched paths, by their root. */
  private readonly watched = new Map<string, Path[]>();
  private muted: readonly Effect["kind"][] = [];

  constructor(
    readonly program: Program,
    readonly request: Request,
    readonly meanings: Meanings,
  ) {
    for (const path of new Map(request.watch.flatMap(paths).map((each) => [each.key, each])).values()) {
      this.watched.set(path.root.key, [...(this.watched.get(path.root.key) ?? []), path]);
    }
  }

  get frame(): Frame {
    return this.scope.activation.frame;
  }

  get setting(): Setting {
    return this.scope.activation.setting;
  }

  get context(): Context {
    return this.setting.context;
  }

  site(at: Span, call?: Call): Site {
    return { frame: this.frame, at, stmt: this.stmt, call };
  }

  emit(effect: Effect, at: Span, call?: Call): void {
    if (this.isMuted && this.muted.includes(effect.kind)) return;
    this.graph.emit(effect, this.site(at, call));
  }

  get isMuted(): boolean {
    return this.muted.length > 0;
  }

  /** Lowers code, and leaves out its effects of some kinds. */
  without<T>(kinds: readonly Effect["kind"][], lower: () => T): T {
    const { muted } = this;
    this.muted = [...muted, ...kinds];
    const result = lower();
    this.muted = muted;
    return result;
  }

  ref(type: Type): TypeRef {
    return this.setting.ref(type);
  }

  resolve(ref: TypeRef | undefined): Resolved | undefined {
    return ref && this.meanings.resolve(ref);
  }

  isNumeric(ref: TypeRef | undefined): boolean {
    return this.resolve(ref)?.arithmetic ?? false;
  }

  isPointer(ref: TypeRef | undefined): boolean {
    const type = this.resolve(ref);
    return type !== undefined && (type.indirect || type.handle);
  }

  /** A key for something that exists once for each call of the current frame. */
  keyAt(name: string, at: Span): string {
    return `<${name}@${this.frame.key}:${at.start}${at.macro ? `:${at.macro.start}` : ""}>`;
  }

  /** An object with no name of its own. */
  temporary(kind: Root["kind"], name: string, at: Span, type?: TypeRef, args?: readonly Value[]): Path {
    return pathOf({ kind, key: this.keyAt(name, at), name, frame: this.frame, args }, type);
  }

  /** What a value refers to: for `&x`, whatever `x` holds now. */
  plain(value: Value): Value {
    if (value.kind === "address") return this.plain(this.loaded(value.target));
    if (value.kind !== "either" || !value.options.some(({ kind }) => kind === "address")) return value;
    return either(options(value).map((option) => this.plain(option)));
  }

  /** What a path holds, keeping the declared type where the value has none. */
  loaded(path: Path): Value {
    const value = this.graph.load(path);
    if (value.kind === "address" && value.target.key === path.key) return path;
    return value.type || !path.type ? value : typed(value, path.type);
  }

  /** Whether a variable is itself a watched buffer, as `x` is when `&x` is copied from. */
  watchesStorage(variable: Path): boolean {
    return (
      (this.watched.get(variable.key)?.some(({ steps }) => steps.length === 0) ?? false) &&
      !this.isPointer(variable.type)
    );
  }

  /** Whether a function names a watched global, which it need not be given. */
  namesWatched(fn: FunctionFact): boolean {
    for (const [path] of this.watched.values())
      if (path?.root.kind === "global" && this.program.sources.words(fn).all.has(path.root.name)) return true;
    return false;
  }

  /** Whether a value is watched memory, or holds some: with `words`, in a field that is among them. */
  watches(value: Value, words?: ReadonlySet<string>): boolean {
    if (this.request.observer) return paths(value).some(({ root }) => isStatic(root));
    if (this.watched.size === 0) return false;
    const isNamed = (holder: Path, buffer: Path): boolean => {
      const field = buffer.steps.slice(holder.steps.length).find((step) => step.kind === "field");
      return !words || !field || words.has(field.name);
    };
    return paths(value).some((path) =>
      this.watched
        .get(path.root.key)
        ?.some((buffer) => within(path, buffer) !== "no" || (within(buffer, path) !== "no" && isNamed(path, buffer))),
    );
  }
}
