/** What a launch runs, and what that does to its arguments. */
import type { FunctionFact } from "../facts/outline";
import { Device } from "../program/device";
import type { Program } from "../program/program";
import type { TypeRef } from "../program/types";
import type { Copy, Launch, Touches } from "./effects";
import { storeOf } from "./stores";
import { options, paths, type Value } from "./values";

/** The kernels in the workspace that a launch may start. */
export function kernelsOf(program: Program, { kernel }: Launch): FunctionFact[] {
  const named = options(kernel).flatMap((value) =>
    value.kind === "functions" ? value.targets.map(({ fn }) => fn) : [],
  );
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
    return [...own, ...(depth < 2 ? inner.flatMap((arg) => nested(arg, depth + 1)) : [])];
  };
  return types.flatMap((ref) => nested(ref, 0));
}

export interface Footprint extends Touches {
  /** Memory that is touched only atomically. It is in no other list. */
  readonly updates: readonly Value[];
  /** Volatile memory, and flags that are read in a loop's test. They are in no other list. */
  readonly polls: readonly Value[];
  /** Neither a body nor a prototype was seen. */
  readonly guessed: boolean;
}

/** The memory that a copy or a launch reads and writes. A kernel that cannot be seen writes what is not `const`. */
export function footprint(program: Program, effect: Copy | Launch): Footprint {
  if (effect.kind === "copy")
    return {
      reads: effect.source ? [effect.source] : [],
      writes: [effect.target],
      updates: [],
      polls: [],
      guessed: false,
    };
  const [kernel] = kernelsOf(program, effect).filter(({ params }) => params.length === effect.args.length);
  const accesses = kernel && program.shared(Device).accesses(kernel);
  const touched = (kind: "reads" | "writes"): Value[] =>
    effect.args.filter((arg, index) => {
      const type = kernel?.params[index]?.type ?? arg.type?.type;
      const memory =
        paths(arg).length > 0 &&
        (!type ||
          type.pointers > 0 ||
          type.array ||
          !/^(bool|char|short|int|long|float|double|unsigned|size_t|u?int\d+_t)/.test(type.name));
      return memory && (accesses?.[index]?.[kind] ?? (kind === "reads" || !type?.constant));
    });
  return { reads: touched("reads"), writes: touched("writes"), updates: [], polls: [], guessed: !kernel };
}
