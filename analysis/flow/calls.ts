/** Works out what a call expression calls. */
import { ALGORITHM_SCOPES } from "../apis/algorithms";
import { IF_UNDEFINED, lockingByName, MAKES_TUPLE } from "../apis/host";
import { familyRow } from "../apis/libraries";
import type { Call, Expr, Name } from "../facts/code";
import { flatMapped } from "../lists";
import { isDeviceOnly } from "../program/calls";
import { namedType, refOf, type TypeRef } from "../program/types";
import { algorithm } from "./algorithms";
import { launch } from "./gpu-calls";
import { gpuMethod, isGpuClass } from "./gpu-objects";
import { argumentOf, type Argument } from "./declarations";
import { evaluate } from "./expressions";
import { callTargets, enterClosure, type Invocation } from "./inlining";
import { libraryCall } from "./library";
import { libraryMethod } from "./library-methods";
import type { Lowering } from "./lowering";
import { construct } from "./objects";
import { cutCall, opaqueCall } from "./opaque";
import { templateNumber } from "./operators";
import { spread } from "./packs";
import {
  apiNamedBy,
  classesOf,
  enclosing,
  functionsNamed,
  itemOf,
  member,
  outerName,
  read,
  selfOf,
  variableNamed,
} from "./places";
import { mklCall, syclMethod } from "./sycl";
import { methodTargets, onlyMethod, slotTargets } from "./targets";
import { threadMethod } from "./threads";
import { torchCall } from "./torch";
import { computed, describe, either, isStatic, options, paths, typed, UNKNOWN, type Value } from "./values";
import { throughArrow } from "./wrappers";

const SYCL_EVENT = namedType("event", ["sycl"]);

export function evaluateCall(lowering: Lowering, call: Call): Value {
  const { callee } = call;
  if (call.launch) return launch(lowering, call, argumentsOf(lowering, call));
  if (callee.kind === "member") return callMember(lowering, callee, call);
  if (callee.kind === "name" && (callee.scope.length > 0 || !lowering.scope.find(callee.name)))
    return callName(lowering, callee, call);
  const value = evaluate(lowering, callee);
  return callValue(lowering, value, invocationOf(lowering, describe(value), call));
}

function argumentsOf(lowering: Lowering, call: Call): Argument[] {
  return flatMapped(call.args, (expr) => spread(lowering, expr));
}

function invocationOf(lowering: Lowering, name: string, call: Call, self?: Value): Invocation {
  return { name, args: argumentsOf(lowering, call), self, written: undefined, at: call.at, call };
}

/** Calls a lambda, a function, a functor or whatever a function pointer may hold. */
export function callValue(lowering: Lowering, callee: Value, invocation: Invocation): Value {
  const { graph } = lowering;
  const all = options(lowering.plain(callee));
  const closures = all.filter((value) => value.kind === "closure");
  if (closures.length > 0) {
    if (!lowering.budget.hasRoom(lowering.frame)) return cutCall(lowering, invocation);
    const before = graph.leave();
    const results: Value[] = [];
    graph.join(
      closures.map((closure) => graph.on(before, () => results.push(enterClosure(lowering, closure, invocation)))),
    );
    return either(results);
  }
  const functions = all.filter((value) => value.kind === "functions");
  if (functions.length > 0) {
    const listed = flatMapped(functions, (value) => value.targets);
    const targets = listed.length > 1 ? [...new Map(listed.map((target) => [target.fn, target])).values()] : listed;
    return callTargets(lowering, targets, { ...invocation, written: functions[0]?.args });
  }
  const api = apiNamedBy(lowering, callee);
  if (api) return libraryCall(lowering, api.row, { ...invocation, name: api.name, self: undefined });
  const functor = methodTargets(lowering, classesOf(lowering, callee), "operator()", true);
  if (functor.length > 0) return callTargets(lowering, functor, { ...invocation, self: lowering.plain(callee) });
  const stored = paths(callee).flatMap((path) => slotTargets(lowering, path));
  return stored.length > 0
    ? callTargets(lowering, stored, { ...invocation, self: undefined })
    : opaqueCall(lowering, { ...invocation, name: describe(callee) });
}

function callName(lowering: Lowering, callee: Name, call: Call): Value {
  const { apis } = lowering.program;
  const { meanings, setting } = lowering;
  const { name, scope } = callee;
  const classes = enclosing(lowering, callee);
  const members = meanings.membersOf(classes, name);
  const own = members.hasMethod && name !== classes[0]?.fact.name;
  const invocation = invocationOf(lowering, name, call, own ? selfOf(lowering) : undefined);
  const row = own ? undefined : apis.row(name, scope);
  // A project may overload a library's name with a shorter form.
  const { length } = invocation.args;
  const isShort = row?.does === "work" && row.writes.some((position) => position >= length);
  if (row && !(isShort && functionsCalled(lowering, callee, length))) return libraryCall(lowering, row, invocation);
  const waited =
    scope.at(-1) === "event" ? syclMethod(lowering, invocation, typed(UNKNOWN, lowering.ref(SYCL_EVENT))) : undefined;
  if (waited) return waited;
  if (members.field)
    return callValue(lowering, read(lowering, member(lowering, selfOf(lowering), name, classes)), invocation);
  const functions = name === classes[0]?.fact.name ? undefined : functionsCalled(lowering, callee, length);
  if (functions) return callValue(lowering, functions, invocation);
  const args = computed(
    "list",
    invocation.args.map(({ value }) => value),
  );
  const [tuple] = args.operands;
  const position = name === "get" && scope[0] === "std" ? templateNumber(callee.args[0]?.name) : undefined;
  if (position !== undefined && tuple?.kind === "computed") return itemOf(tuple, position);
  if (MAKES_TUPLE.test(name)) return args;
  const given = lowering.context.bindings.get(name) && outerName(lowering, callee);
  if (given && (given.kind === "functions" || apiNamedBy(lowering, given)))
    return callValue(lowering, given, invocation);
  const [made] = /^make_(unique|shared)/.test(name) ? callee.args : [];
  if (made) {
    const object = lowering.temporary("fresh", made.name, call.at, lowering.ref(made));
    lowering.emit({ kind: "allocate", target: object, memory: "heap" }, call.at);
    construct(lowering, lowering.ref(made), args, call.at, object);
    const pointer = namedType(name.includes("unique") ? "unique_ptr" : "shared_ptr", ["std"], [made]);
    return typed(object, refOf(pointer, lowering.context));
  }
  const ref = setting.answer(callee, asType, lowering);
  const type = lowering.resolve(ref);
  const isType =
    type &&
    (type.classes.length > 0 ||
      type.name !== name ||
      apis.isGuard(name) ||
      isGpuClass(name) ||
      lowering.isPointer(ref) ||
      lowering.isNumeric(ref) ||
      /^(dim3|queue|atomic_ref|vector|\w+_ptr)$/.test(name));
  if (isType && !type.open) return construct(lowering, ref, args, call.at);
  if (!type?.open && variableNamed(lowering, callee))
    return callValue(lowering, evaluate(lowering, callee), invocation);
  const fallback = Object.hasOwn(IF_UNDEFINED, name) ? IF_UNDEFINED[name] : familyRow(name);
  if (fallback) return libraryCall(lowering, fallback, invocation);
  const known = torchCall(lowering, callee, invocation) ?? mklCall(lowering, callee, invocation);
  if (known) return known;
  const locking = invocation.args.length === 1 ? lockingByName(name) : undefined;
  if (locking && args.operands.some((arg) => arg.kind === "address" || paths(arg).some(({ root }) => isStatic(root))))
    return libraryCall(lowering, { does: locking, mutex: 0 }, invocation);
  if (
    scope.some((part) => ALGORITHM_SCOPES.includes(part)) ||
    args.operands.some((arg) => isDeviceFunctor(lowering, arg))
  ) {
    const launched = algorithm(lowering, callee, invocation);
    if (launched) return launched;
  }
  const result = opaqueCall(lowering, invocation);
  const prototype =
    result.kind === "path" ? lowering.program.names.declaration(name, lowering.context.file) : undefined;
  return prototype ? typed(result, meanings.typeOf(prototype)) : result;
}

/** A pack may give one call different numbers of arguments. */
function functionsCalled(lowering: Lowering, callee: Name, arity: number): Value | undefined {
  const byArity = lowering.setting.answer(callee, noAnswersYet, undefined);
  if (!byArity.has(arity)) byArity.set(arity, functionsNamed(lowering, callee, enclosing(lowering, callee), arity));
  return byArity.get(arity);
}

function noAnswersYet(): Map<number, Value | undefined> {
  return new Map();
}

function asType({ context }: Lowering, { name, scope, args }: Name): TypeRef {
  return refOf(namedType(name, scope, args), context);
}

function isDeviceFunctor(lowering: Lowering, value: Value): boolean {
  return methodTargets(lowering, classesOf(lowering, value), "operator()", false).some(({ fn }) => isDeviceOnly(fn));
}

function callMember(lowering: Lowering, callee: Extract<Expr, { kind: "member" }>, call: Call): Value {
  const { meanings, program } = lowering;
  const { name } = callee;
  const written = argumentOf(lowering, callee.object, false).value;
  const object = callee.arrow ? throughArrow(lowering, written, call.at) : written;
  const declared = object.type ?? lowering.plain(object).type;
  const optional = declared && callee.arrow && lowering.resolve(declared)?.name === "optional";
  const self = typed(lowering.plain(object), optional ? meanings.element(declared) : declared);
  const invocation = invocationOf(lowering, name, call, self);
  const type = lowering.resolve(self.type);
  const wrapped = type?.name.endsWith("_ptr") && !type.indirect && !callee.arrow;
  const classes = wrapped ? [] : classesOf(lowering, self);
  const members = meanings.membersOf(classes, name);
  const row = program.apis.row(name);
  // Libraries that load the driver at run time call it through a table of pointers.
  if (row?.dialect && !members.hasMethod) return libraryCall(lowering, row, { ...invocation, self: undefined });
  const exact =
    !wrapped && self.kind === "path" && self.steps.length === 0 && classes.length > 0 ? self.root.exact : undefined;
  const methods = methodTargets(lowering, exact ?? classes, name, !exact);
  if (methods.length > 0) return callTargets(lowering, methods, invocation);
  if (members.field)
    return callValue(lowering, read(lowering, member(lowering, self, name)), { ...invocation, self: undefined });
  if (members.hasMethod) return opaqueCall(lowering, invocation);
  const known =
    threadMethod(lowering, invocation, self) ??
    gpuMethod(lowering, invocation, self) ??
    syclMethod(lowering, invocation, self) ??
    libraryMethod(lowering, invocation, self);
  if (known) return known;
  const guessed = !type || type.open ? onlyMethod(lowering, name) : [];
  if (guessed.length > 0) return callTargets(lowering, guessed, invocation);
  const stored =
    !type || type.open ? paths(member(lowering, self, name)).flatMap((path) => slotTargets(lowering, path)) : [];
  return stored.length > 0
    ? callTargets(lowering, stored, { ...invocation, self: undefined })
    : opaqueCall(lowering, invocation);
}
