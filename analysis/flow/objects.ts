/** The start and the end of objects' lives: constructors, aggregates, lock guards, threads and destructors. */
import {
  CONTAINER_TYPE,
  JOINS_ITSELF,
  SHARED_GUARD_TYPE,
  SMART_POINTER_TYPE,
  THREAD_TYPE,
  VIEW_TYPE,
} from "../apis/host";
import { IN_ORDER } from "../apis/sycl";
import type { Local } from "../facts/code";
import type { Span } from "../facts/span";
import { hostMemoryIn, memoryFrom } from "../program/allocators";
import type { Instance, Resolved, TypeRef } from "../program/types";
import { callValue } from "./calls";
import { listOf } from "./expressions";
import { constructGpuObject, deviceElement } from "./gpu-objects";
import { callTargets } from "./inlining";
import type { Lowering } from "./lowering";
import { classesOf, member, read, store } from "./places";
import { Scope } from "./scope";
import { isSyclType } from "./sycl";
import { methodTargets } from "./targets";
import { joinAtEnd, startThread } from "./threads";
import { constant, describe, pathsIn, paths, typed, type Computed, type Path, type Target, type Value } from "./values";
import { converted } from "./wrappers";

/** Builds an object, in `storage` or as a temporary, and returns what stands for it. */
export function construct(lowering: Lowering, ref: TypeRef, list: Computed, at: Span, storage?: Path): Value {
  const type = lowering.resolve(ref);
  const args = list.operands;
  const [first] = args;
  const object = storage ?? lowering.temporary("local", ref.type.name, at, ref);
  if (!type) return object;
  if (ref.type.array) {
    if (args.length > 0 && object.steps.length === 0) object.root.items = args;
    return object;
  }
  if (lowering.isPointer(ref) || lowering.isNumeric(ref))
    return first ? typed(converted(lowering, first, ref, at), ref) : object;
  if (type.open && args.length === 1 && (first?.kind === "closure" || first?.kind === "functions")) return first;
  // A class from outside the workspace that is built on a mutex is some library's guard.
  const onMutex =
    !type.open &&
    storage &&
    args.length === 1 &&
    first &&
    /mutex/i.test(lowering.resolve(lowering.plain(first).type)?.name ?? "") &&
    !/_ptr$|mutex$/i.test(type.name);
  if ((lowering.program.apis.isGuard(type.name) || onMutex) && type.classes.length === 0)
    return guard(lowering, type, object, args, at);
  if (type.classes.length > 0) return constructClass(lowering, type, object, list, at);
  const onGpu = constructGpuObject(lowering, ref, type, object, args, at);
  if (onGpu) return onGpu;
  const memory = hostMemoryIn(lowering.program, type);
  if (CONTAINER_TYPE.test(type.name) && JOINS_ITSELF.test(type.args[0]?.type.name ?? "")) joinAtEnd(lowering, object);
  if (THREAD_TYPE.test(type.name) && first) startThread(lowering, type.name, args, object, at);
  else if (isSyclType(lowering, type, "queue")) return queue(lowering, object, args, at);
  else if ((SMART_POINTER_TYPE.test(type.name) || VIEW_TYPE.test(type.name)) && first && paths(first).length > 0)
    return smartPointer(lowering, ref, lowering.plain(first), args[1]);
  else if (memory) lowering.emit({ kind: "allocate", target: object, ...memory }, at);
  else if (type.name === "atomic_ref" && first) lowering.atomicRefs.set(object.key, first);
  else if (CONTAINER_TYPE.test(type.name) && first) {
    readRange(lowering, args, at);
    deviceElement(lowering, first, at);
    lowering.emit({ kind: "assign", target: object, value: list, bound: false, inserts: true }, at);
  } else initialiseFields(lowering, object, list, [], at);
  if (object.steps.length === 0 && args.length > 0 && !CONTAINER_TYPE.test(type.name)) object.root.items = args;
  return object;
}

/** A container that is given two pointers into one buffer copies what lies between them. */
export function readRange(lowering: Lowering, args: readonly Value[], at: Span): void {
  const [from, to] = args.slice(-2).map((arg) => paths(arg)[0]);
  if (from && to?.root.key === from.root.key && to.offset && lowering.watches(from))
    lowering.emit({ kind: "read", target: from }, at);
}

function smartPointer(lowering: Lowering, pointer: TypeRef, memory: Value, deleter: Value | undefined): Value {
  if (deleter?.kind === "closure" || deleter?.kind === "functions")
    for (const { root } of paths(memory)) lowering.deleters.set(root.key, deleter);
  return typed(memory, pointer);
}

/** Ends the life of the memory that a variable, a container or a smart pointer owns, through its deleter if it has one. */
export function release(lowering: Lowering, owner: Value, how: "scope" | "discard", at: Span): void {
  const type = lowering.resolve(owner.type);
  const invocation = { name: "deleter", args: [{ value: owner }], at };
  const given = type?.name.endsWith("_ptr") ? lowering.deleters.get(paths(owner)[0]?.root.key ?? "") : undefined;
  const targets = methodTargets(
    lowering,
    (type?.name === "unique_ptr" ? lowering.resolve(type.args[1])?.classes : undefined) ?? [],
    "operator()",
    false,
  );
  if (given) callValue(lowering, given, invocation);
  else if (targets.length > 0) callTargets(lowering, targets, invocation);
  else lowering.emit({ kind: "release", target: owner, how }, at);
}

function constructClass(lowering: Lowering, type: Resolved, object: Path, list: Computed, at: Span): Value {
  const [first, second] = list.operands;
  const copied =
    first && !second && lowering.resolve(first.type)?.classes.some(({ fact }) => fact === type.classes[0]?.fact);
  if (copied && !lowering.isPointer(first.type)) return first;
  const name = type.classes[0]?.fact.name ?? type.name;
  if (object.steps.length === 0) object.root.exact = type.classes;
  const memory =
    object.root.kind === "fresh" &&
    object.steps.length === 0 &&
    memoryFrom(lowering.program, type.classes, "operator new");
  if (memory) lowering.emit({ kind: "allocate", target: object, memory }, at);
  for (const field of type.classes[0]?.fact.fields ?? []) {
    const init =
      field.initAt && /^(bool|int)$/.test(field.type.name) && !field.specifiers.includes("static")
        ? lowering.program.sources.initialiser(field)
        : undefined;
    const literal = init?.kind === "list" ? init.items[0]?.value : init;
    if (literal?.kind === "literal" && list.operands.length === 0)
      store(lowering, member(lowering, object, field.name, type.classes), constant(literal.value), at);
  }
  takeMemberGuards(lowering, type, object, at);
  const constructors = constructorsOf(lowering, type.classes);
  if (constructors.length > 0) {
    callTargets(lowering, constructors, { args: list.operands.map((value) => ({ value })), self: object, at, name });
  } else {
    initialiseFields(lowering, object, list, type.classes[0]?.fact.fields.map((field) => field.name) ?? [], at);
  }
  if (object.root.kind === "local" && object.steps.length === 0) {
    lowering.temporaries.push({
      root: object.root,
      run: (end) => {
        destroy(lowering, object, end);
      },
    });
  }
  return object;
}

/** A class with none of its own has those of its only base, as after `using Base::Base`. */
function constructorsOf(lowering: Lowering, classes: readonly Instance[]): readonly Target[] {
  const [first] = classes;
  const own = methodTargets(lowering, classes, first?.fact.name ?? "", false);
  if (own.length > 0 || first?.fact.bases.length !== 1) return own;
  const bases = lowering.program.types.bases(first);
  return methodTargets(lowering, bases, bases[0]?.fact.name ?? "", false);
}

/** A guard with a default member initialiser locks when its object is built, and unlocks when that ends. */
function takeMemberGuards(lowering: Lowering, { classes }: Resolved, object: Path, at: Span): void {
  const { apis, sources } = lowering.program;
  const [owner] = classes;
  for (const field of owner?.fact.fields ?? []) {
    const init = field.initAt && apis.isGuard(field.type.name) ? sources.initialiser(field) : undefined;
    if (!owner || init?.kind !== "list") continue;
    const { scope } = lowering;
    const setting = lowering.meanings.setting(field, owner.fact, owner.bindings);
    lowering.scope = new Scope({ ...scope.activation, setting, frame: { ...lowering.frame, self: object } });
    const mutexes = listOf(lowering, init);
    lowering.scope = scope;
    const [storage] = paths(member(lowering, object, field.name, classes));
    construct(lowering, setting.ref(field.type), mutexes, at, storage);
  }
}

function initialiseFields(lowering: Lowering, object: Path, list: Computed, order: readonly string[], at: Span): void {
  list.operands.forEach((value, index) => {
    const name = list.fields?.[index] ?? order[index];
    if (name === undefined || (value.kind === "constant" && !list.fields?.[index])) return;
    const place = member(lowering, object, name);
    const nested = value.kind === "computed" && value.op === "list" && !lowering.isPointer(place.type);
    const inner = nested ? classesOf(lowering, place)[0]?.fact : undefined;
    const isAggregate = inner?.methods.every((method) => method.name !== inner.name);
    if (nested && inner && isAggregate && place.kind === "path")
      initialiseFields(
        lowering,
        place,
        value,
        inner.fields.map((field) => field.name),
        at,
      );
    else store(lowering, place, value, at);
  });
}

function guard(lowering: Lowering, type: Resolved, object: Path, args: readonly Value[], at: Span): Value {
  const tagged = (tag: string): boolean => args.some((arg) => describe(arg).endsWith(tag));
  const moved = args[0] && lowering.guards.get(args[0].key);
  const mutexes =
    moved?.mutexes ??
    args
      .filter((arg) => !/(defer|adopt|try_to)_lock$/.test(describe(arg)) && !isNullLock(lowering, arg))
      .map((arg) => lowering.plain(arg));
  const shared = type.name === SHARED_GUARD_TYPE;
  lowering.guards.set(object.key, { mutexes, shared });
  if (!moved && !tagged("defer_lock") && !tagged("adopt_lock"))
    for (const mutex of mutexes) lowering.emit({ kind: "lock", mutex, shared }, at);
  lowering.temporaries.push({
    root: object.root,
    run: (end) => {
      for (const mutex of lowering.guards.get(object.key)?.mutexes ?? mutexes)
        lowering.emit({ kind: "unlock", mutex }, end);
    },
  });
  return object;
}

/** A guard that is moved into a variable holds its lock for as long as that lives. */
export function handTo(lowering: Lowering, variable: Value, object: Value): void {
  const held = lowering.guards.get(object.key);
  const home = held && lowering.scope.chain().find(({ owned }) => owned.some(({ key }) => key === variable.key));
  if (!held || !home) return;
  lowering.guards.set(variable.key, held);
  for (const cleanups of [lowering.temporaries, ...lowering.scope.chain().map((scope) => scope.cleanups)]) {
    const position = cleanups.findIndex(({ root }) => root.key === object.key);
    if (position >= 0) home.cleanups.push(...cleanups.splice(position, 1));
  }
}

/** A policy class whose `lock` does nothing. */
function isNullLock(lowering: Lowering, mutex: Value): boolean {
  const bodies = methodTargets(lowering, classesOf(lowering, mutex), "lock", false);
  return bodies.length > 0 && bodies.every(({ fn }) => lowering.program.sources.words(fn).all.size === 0);
}

function queue(lowering: Lowering, object: Path, args: readonly Value[], at: Span): Value {
  const [first] = args;
  const copied = lowering.resolve(first?.type);
  if (first && copied && isSyclType(lowering, copied, "queue")) return first;
  const inputs = args.flatMap(pathsIn);
  const inOrder = inputs.some(({ root }) => root.name.endsWith(IN_ORDER));
  const unreadable = inputs.some(({ root, type }) =>
    root.kind === "param" ? type?.type.name === "property_list" : /prop/i.test(root.name) && root.kind !== "local",
  );
  lowering.emit(
    {
      kind: "create",
      dialect: "sycl",
      what: "stream",
      target: object,
      inOrder: inOrder || (unreadable ? undefined : false),
    },
    at,
  );
  return object;
}

/** Runs an object's destructor, and ends the containers and smart pointers among its members. */
export function destroy(lowering: Lowering, object: Value, at: Span): void {
  const classes = classesOf(lowering, object);
  const name = `~${classes[0]?.fact.name ?? ""}`;
  const targets = methodTargets(lowering, classes, name, true);
  if (targets.length > 0) callTargets(lowering, targets, { args: [], self: object, at, name, silent: true });
  if (object.kind !== "path" || object.root.kind !== "local" || !lowering.request.watch.length) return;
  // A member that was moved in is still known by its first name.
  for (const { name: field } of classes[0]?.fact.fields ?? []) {
    const place = member(lowering, object, field, classes);
    const [type, held] = [lowering.resolve(place.type), read(lowering, place)];
    const owns = type && !type.indirect && !place.type?.type.reference && /^(vector|unique_ptr)$/.test(type.name);
    if (owns && held.key !== place.key && paths(held).every(({ root }) => !root.variable) && lowering.watches(held))
      release(lowering, typed(held, place.type), "scope", at);
  }
}

/** The lock guards that were moved into an object, and so last as long as it does. */
export function guardsIn(lowering: Lowering, object: Value): Value[] {
  const fields = lowering.guards.size > 0 ? classesOf(lowering, object)[0]?.fact.fields : undefined;
  return (fields ?? []).flatMap(({ name, type }) =>
    lowering.program.apis.isGuard(type.name) ? read(lowering, member(lowering, object, name)) : [],
  );
}

/** Ties to a variable's scope the temporary that it was initialised with, and the memory that it owns. */
export function endOfLife(lowering: Lowering, variable: Local, own: Path): void {
  const { scope } = lowering;
  const value = lowering.loaded(own);
  if (lowering.temporaries.length === 0 && !lowering.watches(value)) return;
  const roots = new Set([value, ...guardsIn(lowering, value)].flatMap(paths).map(({ root }) => root.key));
  const type = lowering.resolve(own.type ?? value.type);
  const pointer = !variable.type.array && (type?.indirect ?? true);
  const owned = paths(value).every(
    ({ root, steps }) => steps.length === 0 && (root.key === own.root.key || root.kind === "fresh" || !root.variable),
  );
  const sole = type?.name !== "shared_ptr" && !VIEW_TYPE.test(type?.name ?? "");
  if (!variable.type.reference && !pointer && owned && sole && lowering.watches(value)) {
    scope.cleanups.push({
      root: paths(value)[0]?.root ?? own.root,
      run: (at) => {
        release(lowering, typed(value, own.type ?? value.type), "scope", at);
      },
    });
  }
  scope.cleanups.push(...lowering.temporaries.filter(({ root }) => roots.has(root.key)));
  lowering.temporaries = lowering.temporaries.filter(({ root }) => !roots.has(root.key));
}
