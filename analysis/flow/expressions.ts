/** Evaluates expressions to values, emitting their effects in order. */
import { reshaped, type Expr, type List } from "../facts/code";
import { flatMapped } from "../lists";
import { refOf } from "../program/types";
import { atomicMethod } from "./atomics";
import { evaluateCall } from "./calls";
import { splitOn } from "./conditions";
import { declareLocal } from "./declarations";
import { deviceElement } from "./gpu-objects";
import type { Lowering } from "./lowering";
import { construct, destroy, handTo } from "./objects";
import { operate, operateOn } from "./operators";
import { spread } from "./packs";
import { element, itemOf, member, outerName, read, store, touchesMemory } from "./places";
import { Scope } from "./scope";
import { lowerStatement } from "./statements";
import {
  addressOf,
  computed,
  configuration,
  constant,
  either,
  keyed,
  options,
  paths,
  recast,
  typed,
  withOffset,
  UNKNOWN,
  ZERO,
  type Computed,
  type Value,
} from "./values";
import { converted, selected, shifted, throughArrow, unwrapped } from "./wrappers";

type Of<K extends Expr["kind"]> = Extract<Expr, { kind: K }>;

export function evaluate(lowering: Lowering, expr: Expr): Value {
  lowering.budget.spend();
  switch (expr.kind) {
    case "literal":
      return constant(expr.value);
    case "name":
    case "member":
    case "index":
      return readPlace(lowering, expr);
    case "unary":
      return unary(lowering, expr);
    case "binary":
      return binary(lowering, expr);
    case "assign":
      return assign(lowering, expr.target, expr.op.slice(0, -1), evaluate(lowering, expr.value), expr);
    case "call":
      return evaluateCall(lowering, expr);
    case "choice":
      return choice(lowering, expr);
    case "cast": {
      const type = lowering.ref(expr.type);
      return typed(converted(lowering, evaluate(lowering, expr.operand), type, expr.at), type);
    }
    case "list":
      return expr.type
        ? construct(lowering, lowering.ref(expr.type), listOf(lowering, expr), expr.at)
        : listOf(lowering, expr);
    case "new": {
      const type = expr.value.type && lowering.ref(expr.value.type);
      const [storage] = expr.place ? paths(lowering.plain(evaluate(lowering, expr.place))) : [];
      const object = storage
        ? typed(storage, type)
        : lowering.temporary("fresh", type?.type.name ?? "new", expr.at, type);
      const args = listOf(lowering, expr.value);
      if (!storage) lowering.emit({ kind: "allocate", target: object, memory: "heap" }, expr.at);
      if (!type) return object;
      const { temporaries } = lowering;
      lowering.temporaries = [];
      construct(lowering, type, args, expr.at, object);
      // Only `delete` or an explicit call ends its life, even if its memory is named by a local.
      lowering.temporaries = [...temporaries, ...lowering.temporaries.filter(({ root }) => root !== object.root)];
      return typed(
        object,
        refOf(reshaped(type.type, type.type.pointers + 1, type.type.reference, false), type.context),
      );
    }
    case "delete": {
      const target = lowering.plain(evaluate(lowering, expr.operand));
      destroy(lowering, target, expr.at);
      lowering.emit({ kind: "release", target, how: "free" }, expr.at);
      return UNKNOWN;
    }
    case "lambda": {
      const outer = lowering.scope;
      const scope = (lowering.scope = new Scope(outer.activation, outer));
      for (const capture of expr.captures) declareLocal(lowering, capture);
      lowering.scope = outer;
      return {
        kind: "closure",
        key: lowering.keyAt("lambda", expr.at),
        type: undefined,
        via: undefined,
        lambda: expr,
        scope,
      };
    }
    case "size":
      return keyed("size", `size(${expr.names.map(({ name }) => name).join()})`, []);
    case "config":
      return configuration(expr.condition, expr.at);
    case "statements":
      lowerStatement(lowering, expr.body);
      return lowering.temporary("result", "value", expr.at);
    case "unknown":
      return lowering.temporary("result", "value", expr.at, undefined, evaluateAll(lowering, expr.parts));
  }
}

function evaluateAll(lowering: Lowering, parts: readonly Expr[]): Value[] {
  return flatMapped(parts, (part) =>
    part.repeats ? spread(lowering, part).map(({ value }) => value) : [evaluate(lowering, part)],
  );
}

export function listOf(lowering: Lowering, list: List): Computed {
  const operands = evaluateAll(
    lowering,
    list.items.map(({ value }) => value),
  );
  return keyed(
    "list",
    computed("list", operands).key,
    operands,
    list.items.map(({ field }) => field),
  );
}

export function isPlace(expr: Expr): boolean {
  return (
    expr.kind === "name" ||
    expr.kind === "member" ||
    expr.kind === "index" ||
    (expr.kind === "unary" && expr.op === "*")
  );
}

/** The storage that an expression names, without reading it. */
export function placeOf(lowering: Lowering, expr: Expr, addressed = false): Value {
  const place = storageOf(lowering, expr, addressed);
  lowering.request.observer?.names(lowering, expr, place);
  return place;
}

function storageOf(lowering: Lowering, expr: Expr, addressed: boolean): Value {
  if (expr.kind === "name")
    return (expr.scope.length === 0 ? lowering.scope.find(expr.name)?.own : undefined) ?? outerName(lowering, expr);
  if (expr.kind === "member") {
    const object = container(lowering, expr.object);
    return member(lowering, expr.arrow ? throughArrow(lowering, object, expr.at) : object, expr.name);
  }
  // A function that returns a reference has not read what it refers to.
  if (expr.kind === "call") return lowering.without(["read"], () => evaluate(lowering, expr));
  // Most classes with these operators hold nothing that is followed, so they are looked into only where they may.
  const inside = (object: Value, index?: Value): Value | undefined =>
    addressed || lowering.watches(object) ? selected(lowering, object, index, expr.at) : undefined;
  if (expr.kind === "index") {
    const [object, index] = [container(lowering, expr.object), evaluate(lowering, expr.index)];
    if (!addressed) deviceElement(lowering, object, expr.at);
    return inside(object, index) ?? element(lowering, unwrapped(lowering, object, expr.at), index);
  }
  if (expr.kind !== "unary" || expr.op !== "*") return evaluate(lowering, expr);
  const operand = evaluate(lowering, expr.operand);
  if (!addressed) deviceElement(lowering, operand, expr.at);
  const pointee = inside(operand);
  if (pointee) return pointee;
  const pointer = unwrapped(lowering, operand, expr.at);
  const type = pointer.type && lowering.meanings.element(pointer.type);
  return either(
    options(pointer).map((option) => {
      if (option.kind === "address") return typed(option.target, option.target.type ?? type);
      // `*p = x` must not look like `p = x`.
      const variable = option.kind === "path" && option.steps.length === 0 && option.root.kind !== "this";
      return variable || (option.kind === "path" && option.offset)
        ? element(lowering, typed(option, pointer.type), ZERO)
        : recast(option, type, undefined);
    }),
  );
}

/** The object of a member or an element: only the part that is selected is read. */
function container(lowering: Lowering, expr: Expr): Value {
  return isPlace(expr) ? held(lowering, expr, placeOf(lowering, expr)) : evaluate(lowering, expr);
}

function readPlace(lowering: Lowering, expr: Expr): Value {
  const place = placeOf(lowering, expr);
  noteRead(lowering, expr, place);
  return held(lowering, expr, place);
}

export function noteRead(lowering: Lowering, expr: Expr, place: Value): void {
  if (lowering.watches(place) && touchesMemory(lowering, expr, place))
    lowering.emit({ kind: "read", target: place }, expr.at);
}

export function held(lowering: Lowering, expr: Expr, place: Value): Value {
  const value = read(lowering, place);
  const slot = expr.kind === "name" && expr.scope.length === 0 ? lowering.scope.find(expr.name) : undefined;
  if (!slot) return value;
  const varies = value.key !== slot.own.key && slot.varies;
  return recast(value, slot.type ?? value.type, varies ? slot.own : value.via);
}

function unary(lowering: Lowering, expr: Of<"unary">): Value {
  if (expr.op === "*") return readPlace(lowering, expr);
  if (expr.op === "++" || expr.op === "--") return assign(lowering, expr.operand, expr.op.slice(1), constant(1), expr);
  if (expr.op === "&") {
    const offset = expr.operand.kind === "index";
    const place = placeOf(lowering, expr.operand, true);
    return either(
      options(place).map((target) => (target.kind === "path" ? addressOf(withOffset(target, offset)) : target)),
    );
  }
  const operand = evaluate(lowering, expr.operand);
  if (expr.op === "co_await") {
    // What resumes the coroutine is out of sight, and may have waited for anything.
    lowering.emit({ kind: "call", name: expr.op, args: [operand], cut: true }, expr.at);
    return operand;
  }
  return operateOn(expr.op, operand);
}

function binary(lowering: Lowering, expr: Of<"binary">): Value {
  const written = evaluate(lowering, expr.left);
  const left = expr.op === "+" ? unwrapped(lowering, written, expr.at) : written;
  const right = evaluate(lowering, expr.right);
  if (expr.op === ",") return right;
  const own = expr.op === "<<" ? shifted(lowering, left, right, expr.at) : undefined;
  if (own) return own;
  if (expr.op === "+" || expr.op === "-") {
    const pointer = (value: Value): boolean => value.kind === "address" || lowering.isPointer(value.type);
    // An operand of unknown type that a number is added to may be a pointer just as well.
    const untyped =
      left.kind === "path" &&
      !lowering.isNumeric(left.type) &&
      (left.root.kind !== "result" || left.offset === true) &&
      (left.type !== undefined || left.offset === true);
    if ((pointer(left) || untyped) && !pointer(right))
      return element(lowering, left, expr.op === "+" ? right : computed("-", [right]), true);
    if (pointer(right) && expr.op === "+") return element(lowering, right, left, true);
  }
  return operate(expr.op, left, right);
}

/** `target = operand`, or with `op`, `target op= operand`. */
function assign(lowering: Lowering, target: Expr, op: string, operand: Value, expr: Expr): Value {
  if (target.kind === "call" && target.callee.kind === "name" && target.callee.name === "tie") {
    target.args.forEach((part, index) => assign(lowering, part, op, itemOf(operand, index), expr));
    return operand;
  }
  const place = placeOf(lowering, target);
  if (/^atomic(_ref)?$/.test(lowering.resolve(place.type)?.name ?? "") && !lowering.isPointer(place.type)) {
    return atomicMethod(
      lowering,
      op === "" ? "store" : "update",
      { name: op, args: [{ value: operand }], at: expr.at },
      held(lowering, target, place),
    );
  }
  let value = operand;
  if (op !== "") {
    const before = read(lowering, place);
    const moves = (op === "+" || op === "-") && lowering.isPointer(place.type);
    value = moves
      ? element(lowering, before, op === "+" ? operand : computed("-", [operand]), true)
      : computed(op, [place, operand]);
  }
  if (lowering.watches(place) && touchesMemory(lowering, target, place))
    lowering.emit({ kind: "write", target: place, data: value }, expr.at);
  handTo(lowering, place, value);
  store(lowering, place, value, expr.at);
  return held(lowering, target, place);
}

function choice(lowering: Lowering, expr: Of<"choice">): Value {
  const { graph } = lowering;
  const via = lowering.temporary("local", "choice", expr.at);
  const values: Value[] = [];
  const arms = splitOn(lowering, expr.test).map((branch, index) =>
    graph.on(branch, () => {
      if (!graph.alive) return;
      const value = evaluate(lowering, index === 0 ? expr.then : expr.otherwise);
      lowering.emit({ kind: "assign", target: via, value, bound: true }, expr.at);
      values.push(value);
    }),
  );
  graph.join(arms);
  const value = either(values);
  return value.kind === "either" ? recast(value, value.type, via) : value;
}
