/** The operators through which a class stands for the pointer, the stream or the event inside it. */
import type { ClassFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { namedType, type Instance, type TypeRef } from "../program/types";
import { callTargets } from "./inlining";
import type { Lowering } from "./lowering";
import { methodTargets } from "./targets";
import { options, type Value } from "./values";

/** A conversion's name is its type: "operator T*", "operator cudaStream_t". */
const CONVERSION = /^operator (?!bool$|new\b|delete\b)(?:const )?(?:\w*::)*(\w+)/;

/** The pointer or the handle that an object converts to by itself; anything else is returned as it is. */
export function unwrapped(lowering: Lowering, value: Value, at: Span): Value {
  const classes = classesOfObject(lowering, value);
  const name = conversionIn(lowering, classes, true);
  return (name === undefined ? undefined : called(lowering, classes, name, value, [], at)) ?? value;
}

/** A value as a given type. A conversion to a number matters only if it reads watched memory. */
export function converted(lowering: Lowering, value: Value, type: TypeRef | undefined, at: Span): Value {
  if (value.kind !== "path" && value.kind !== "either") return value;
  if (lowering.isPointer(type)) return unwrapped(lowering, value, at);
  const classes = lowering.watches(value) && lowering.isNumeric(type) ? classesOfObject(lowering, value) : [];
  const name = conversionIn(lowering, classes, false);
  return (name === undefined ? undefined : called(lowering, classes, name, value, [], at)) ?? value;
}

/** The storage that `object[index]` or `*object` names, if its class has that operator. It is not read yet. */
export function selected(lowering: Lowering, object: Value, index: Value | undefined, at: Span): Value | undefined {
  const classes = classesOfObject(lowering, object);
  const [name, args] = index ? ["operator[]", [index]] : ["operator*", []];
  return lowering.without(["read"], () => called(lowering, classes, name, object, args, at));
}

/** What `object->` leads to. */
export function throughArrow(lowering: Lowering, object: Value, at: Span): Value {
  return called(lowering, classesOfObject(lowering, object), "operator->", object, [], at) ?? object;
}

/** `queue << command`, where the class of `queue` has that operator and works on the GPU in it. */
export function shifted(lowering: Lowering, object: Value, operand: Value, at: Span): Value | undefined {
  const name = "operator<<";
  const targets = methodTargets(lowering, classesOfObject(lowering, object), name, false);
  if (!targets.some(({ fn }) => lowering.program.reach.gpuNearby(fn))) return undefined;
  return callTargets(lowering, targets, { name, args: [{ value: operand }], self: object, at });
}

/** The watched memory that a loop over an object goes through. */
export function iterated(lowering: Lowering, range: Value, at: Span): Value {
  const classes = lowering.watches(range) ? classesOfObject(lowering, range) : [];
  return called(lowering, classes, "begin", range, [], at) ?? range;
}

/** Whether objects of a class convert to something by themselves, so that a use need not name the member. */
export function converts({ methods }: ClassFact): boolean {
  return methods.some(({ name }) => CONVERSION.test(name));
}

function classesOfObject(lowering: Lowering, value: Value): readonly Instance[] {
  const type = value.kind === "path" || value.kind === "either" ? lowering.resolve(value.type) : undefined;
  return !type || type.indirect ? [] : type.classes;
}

function conversionIn(lowering: Lowering, classes: readonly Instance[], pointer: boolean): string | undefined {
  for (const { fact, bindings } of classes) {
    for (const { name, file, scope } of fact.methods) {
      const type = name.startsWith("operator ") ? CONVERSION.exec(name)?.[1] : undefined;
      if (type === undefined) continue;
      const ref = { type: namedType(type), context: { file, scope, bindings, owner: fact } };
      if ((name.endsWith("*") || lowering.isPointer(ref)) === pointer) return name;
    }
  }
  const bases = classes.flatMap((instance) => lowering.program.types.bases(instance));
  return bases.length > 0 && bases.every(({ fact }) => fact.bases.length === 0)
    ? conversionIn(lowering, bases, pointer)
    : undefined;
}

/** Nothing if there is no such operator, or it was not followed. */
function called(
  lowering: Lowering,
  classes: readonly Instance[],
  name: string,
  self: Value,
  args: readonly Value[],
  at: Span,
): Value | undefined {
  if (classes.length === 0) return undefined;
  const targets = methodTargets(lowering, classes, name, false).filter(({ fn }) => fn.params.length === args.length);
  if (targets.length === 0) return undefined;
  const result = callTargets(lowering, targets, {
    name,
    args: args.map((value) => ({ value })),
    self,
    at,
    silent: true,
  });
  return options(result).some((option) => option.kind === "path" && option.root.name === name) ? undefined : result;
}
