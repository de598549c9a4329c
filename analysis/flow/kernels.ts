/** What a launch runs, and what that does to its arguments. */
import { ARITHMETIC_TYPE } from "../apis/host";
import type { Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { MAX_DEVICE_DEPTH, MAX_FUNCTOR_DEPTH, MAX_KERNEL_OVERLOADS } from "../limits";
import { NONE } from "../lists";
import { DeviceTouches, type DeviceSummary, type Mode, type Part, type Switch } from "../program/device-touches";
import { isVariadic } from "../program/overloads";
import type { Program } from "../program/program";
import { contextOf, refOf, typeOfField, type Instance, type TypeRef } from "../program/types";
import type { Copy, Launch, Touches } from "./effects";
import { numberOf, operate, templateNumber } from "./operators";
import { partKey } from "./parts";
import { globalKey } from "./places";
import { storeOf } from "./stores";
import {
  options,
  pathOf,
  paths,
  stepped,
  targetsOf,
  truncated,
  typed,
  withOffset,
  type Path,
  type Value,
} from "./values";

/** The kernels in the workspace that a launch may start. */
export function kernelsOf(program: Program, { kernel }: Launch): FunctionFact[] {
  const named = targetsOf(kernel).map(({ fn }) => fn);
  const tables = paths(kernel).flatMap((path) => {
    const fact = storeOf(path)?.fact;
    return fact && (fact.type.pointers > 0 || !/^(CU|hip)/.test(fact.type.name)) ? program.slots.targetsOf(fact) : [];
  });
  return [...named, ...tables];
}

/** The methods of the objects and types that a launch hands to its kernel, which a template kernel may call. */
export function functorsOf(program: Program, { kernel, args }: Launch): FunctionFact[] {
  const written = options(kernel).flatMap((value) => (value.kind === "functions" ? value.args : []));
  const types = [...written, ...args.flatMap(({ type }): TypeRef | [] => type ?? [])];
  const nested = (ref: TypeRef, depth: number): FunctionFact[] => {
    const { classes, args: inner } = program.types.resolve(ref);
    const own = classes.flatMap(({ fact }) =>
      fact.methods
        .filter(({ name }) => name === "operator()")
        .flatMap((method) => program.calls.definitions(method, fact)),
    );
    return [...own, ...(depth < MAX_FUNCTOR_DEPTH ? inner.flatMap((arg) => nested(arg, depth + 1)) : [])];
  };
  return types.flatMap((ref) => nested(ref, 0));
}

export interface Footprint extends Touches {
  /** Memory that is changed only atomically; a compare-and-swap loop reads it first. It is in no other list. */
  readonly updates: readonly Value[];
  /** Volatile memory, and flags that are read in a loop's test. They are in no other list. */
  readonly polls: readonly Value[];
  /** By the key of some memory, the only elements that are touched, where each is named by a number. */
  readonly elements?: ReadonlyMap<string, readonly number[]>;
  /** Likewise, the only fields of its elements. */
  readonly fields?: ReadonlyMap<string, readonly string[]>;
  /** The keys of the memory that only unseen device code may write. */
  readonly unsure?: ReadonlySet<string>;
  /** Neither a body nor a prototype was seen. */
  readonly guessed: boolean;
}

/** What the parameters of some device code, and the object that it belongs to, stand for. */
interface Given {
  readonly args: readonly Value[];
  readonly self?: Value;
  readonly offset: readonly Value[];
  readonly depth: number;
}

const ANY = -1;

/** The memory that a copy or a launch touches. A kernel whose body cannot be seen writes what is not `const`. */
export function footprint(program: Program, effect: Copy | Launch): Footprint {
  if (effect.kind === "launch") return new Collector(program, effect).collect();
  const reads = effect.source ? [effect.source] : NONE;
  return { reads, writes: [effect.target], updates: NONE, polls: NONE, guessed: false };
}

/** All that a footprint changes, atomically or not. */
export function changed({ writes, updates }: Footprint): Value[] {
  return [...writes, ...updates];
}

/** Puts a launch's values in place of the parameters in its kernels' summaries. */
class Collector {
  private readonly found = new Map<
    string,
    { readonly value: Value; readonly modes: Set<Mode>; readonly elements: number[]; readonly fields: string[] }
  >();
  /** What each method of each object returns. Accessors with overloads that call one another multiply without it. */
  private readonly results = new Map<string, readonly Value[]>();
  private readonly written = new Set<string>();
  private readonly device: DeviceTouches;

  constructor(
    private readonly program: Program,
    private readonly launch: Launch,
  ) {
    this.device = program.shared(DeviceTouches);
  }

  collect(): Footprint {
    const { kernel, args, touches, prototype, guessed = false } = this.launch;
    const start = { args, offset: NONE, depth: 0 };
    const closures = options(kernel).filter(({ kind }) => kind === "closure");
    if (touches ?? closures.length > 0) {
      for (const value of touches?.reads ?? []) this.add(value, "read");
      for (const value of touches?.writes ?? []) this.add(value, "write");
      for (const functor of touches ? args : closures) this.run(functor, "operator()", start);
      return this.lists(guessed);
    }
    const all = kernelsOf(this.program, this.launch).filter((fn) => fn.params.length >= args.length || isVariadic(fn));
    const exact = all.filter(({ params }) => params.length === args.length);
    const kernels = (exact.length > 0 ? exact : all).slice(0, MAX_KERNEL_OVERLOADS);
    for (const fn of kernels) {
      const declared = args.map((arg, index) => {
        const type = arg.type ? undefined : fn.params[index]?.type;
        return type ? typed(arg, refOf(type, contextOf(fn))) : arg;
      });
      this.apply(this.device.of(fn), { ...start, args: declared });
      if (isVariadic(fn)) for (const arg of args.slice(fn.params.length - 1)) this.byType(arg, arg.type?.type);
    }
    if (kernels.length === 0)
      args.forEach((arg, index) => this.byType(arg, prototype?.params[index]?.type ?? arg.type?.type));
    return this.lists(kernels.length === 0 ? !prototype : kernels.some(isVariadic));
  }

  private lists(guessed: boolean): Footprint {
    const entries = [...this.found.values()];
    const having = (test: (modes: ReadonlySet<Mode>) => boolean): Value[] =>
      entries.filter(({ modes }) => !modes.has("poll") && test(modes)).map(({ value }) => value);
    const mixed = (modes: ReadonlySet<Mode>): boolean => modes.has("update") && modes.has("write");
    return {
      reads: having((modes) => (modes.has("update") ? mixed(modes) : modes.has("read"))),
      writes: having((modes) => modes.has("write")),
      updates: having((modes) => modes.has("update") && !mixed(modes)),
      polls: entries.filter(({ modes }) => modes.has("poll")).map(({ value }) => value),
      elements: new Map(
        entries.flatMap(({ value, elements }) => (elements.includes(ANY) ? [] : [[value.key, elements]])),
      ),
      fields: new Map(entries.flatMap(({ value, fields }) => (fields.includes("") ? [] : [[value.key, fields]]))),
      unsure: new Set(
        entries.flatMap(({ value: { key }, modes }) => (modes.has("write") && !this.written.has(key) ? key : [])),
      ),
      guessed,
    };
  }

  private add(memory: Value, mode: Mode, element = ANY, field = "", guessed = false): void {
    const value = memory.kind === "address" ? memory.target : memory;
    if (paths(value).length === 0) return;
    const entry = this.found.get(value.key) ?? {
      value,
      modes: new Set(),
      elements: [] as number[],
      fields: [] as string[],
    };
    this.found.set(value.key, entry);
    if (mode === "write" && !guessed) this.written.add(value.key);
    entry.modes.add(mode);
    entry.elements.push(element);
    entry.fields.push(field);
  }

  private byType(arg: Value, type: Type | undefined): void {
    if (type?.pointers === 0 && !type.array && ARITHMETIC_TYPE.test(type.name)) return;
    this.add(arg, "read");
    if (!type?.constant) this.add(arg, "write");
  }

  private apply({ touches }: DeviceSummary, given: Given): void {
    for (const { part, offset, element, field, when, mode, guessed } of touches) {
      if (when.some((choice) => this.rulesOut(choice, given))) continue;
      const terms = [...given.offset, ...offset.flatMap((term) => this.resolve(term, given))];
      const numbers = terms.filter((term) => numberOf(term) !== 0 && !this.isPointer(term));
      if (mode === "run") {
        const name = part.steps.at(-1)?.slice(0, -"()".length) ?? "";
        for (const object of this.resolve({ root: part.root, steps: part.steps.slice(0, -1) }, given))
          this.run(object, name, { ...given, offset: numbers });
      } else {
        for (const value of this.resolve(part, given))
          for (const path of numbers.length > 0 ? paths(value) : [value])
            this.add(
              sliced(path, numbers),
              mode,
              part.steps.some((step) => step.endsWith("()")) ? ANY : element,
              field,
              guessed,
            );
      }
    }
  }

  private rulesOut({ on, set }: Switch, given: Given): boolean {
    const { kernel } = this.launch;
    const written = kernel.kind === "functions" && given.depth === 0 ? kernel.args : NONE;
    const number =
      typeof on === "number" ? templateNumber(written[on]?.type.name) : numberOf(this.resolve(on, given)[0]);
    return number !== undefined && (number !== 0) !== set;
  }

  private isPointer({ type }: Value): boolean {
    return type !== undefined && (type.type.pointers > 0 || type.type.array);
  }

  private run(self: Value, name: string, { offset, depth }: Given): void {
    if (depth >= MAX_DEVICE_DEPTH) return;
    for (const summary of this.methods(self, name) ?? [])
      this.apply(summary, { args: NONE, self, offset, depth: depth + 1 });
  }

  /** Nothing if the object's class is not in the workspace. */
  private methods(object: Value, name: string): DeviceSummary[] | undefined {
    if (object.kind === "closure") return [this.device.ofLambda(object.scope.activation.frame.fn, object.lambda)];
    const { calls, types } = this.program;
    const bodies = types
      .methods(this.classesOf(object), name)
      .flatMap(({ fact, instance }) => calls.definitions(fact, instance.fact));
    return bodies.length > 0 ? bodies.slice(0, MAX_KERNEL_OVERLOADS).map(this.device.of) : undefined;
  }

  private classesOf({ type }: Value): readonly Instance[] {
    return type ? this.program.types.resolve(type).classes : NONE;
  }

  private resolve({ root, steps }: Part, given: Given): readonly Value[] {
    const start =
      typeof root === "object"
        ? pathOf(
            { kind: "global", key: globalKey(root), name: root.name, variable: root, fact: root },
            refOf(root.type, contextOf(root)),
          )
        : root === "this"
          ? given.self
          : given.args[root];
    return steps.reduce<readonly Value[]>(
      (values, step) => distinct(values.flatMap((value) => this.step(value, step, given))),
      start ? [start] : NONE,
    );
  }

  private resultsOf(object: Value, method: string, depth: number): readonly Value[] {
    const summaries = this.methods(object, method);
    // A view from outside the workspace gives access to the memory that it stands for.
    if (!summaries) return [object];
    const inner = { args: NONE, self: object, offset: NONE, depth };
    const parts = depth > MAX_DEVICE_DEPTH ? NONE : summaries.flatMap(({ returns }) => returns);
    return distinct(parts.flatMap((part) => this.resolve(part, inner)));
  }

  private step(object: Value, step: string, given: Given): readonly Value[] {
    if (step.endsWith("()")) {
      const key = `${String(given.depth)} ${object.key} ${object.type?.type.name ?? ""} ${step}`;
      const values = this.results.get(key) ?? this.resultsOf(object, step.slice(0, -"()".length), given.depth + 1);
      this.results.set(key, values);
      return values;
    }
    const held = this.launch.parts?.get(partKey(object, step));
    if (held) return [held];
    const field = this.program.types.field(this.classesOf(object), step);
    return paths(object).map((path) =>
      stepped(path, { kind: "field", name: step, fact: field?.fact }, field && typeOfField(field)),
    );
  }
}

function distinct(values: readonly Value[]): readonly Value[] {
  return values.length < 2 ? values : [...new Map(values.map((value) => [value.key, value])).values()];
}

/** The pointer that adding some numbers to another gives. */
function sliced(pointer: Value, terms: readonly Value[]): Value {
  if (pointer.kind !== "path" || terms.length === 0) return pointer;
  const last = pointer.offset ? pointer.steps.at(-1) : undefined;
  const array: Path = last ? truncated(pointer, pointer.steps.length - 1) : pointer;
  const index = [...(last?.kind === "index" ? [last.index] : []), ...distinct(terms)].reduce((sum, term) =>
    operate("+", sum, term),
  );
  return withOffset(stepped(array, { kind: "index", index }, pointer.type), true);
}
