/** Locals and parameters. */
import { LOCK_TYPE } from "../apis/guards";
import { CONTAINER_TYPE } from "../apis/host";
import type { Expr, Local } from "../facts/code";
import { namedType } from "../program/types";
import { evaluate, held, isPlace, listOf, noteRead, placeOf } from "./expressions";
import { deviceElement } from "./gpu-objects";
import type { Node } from "./graph";
import type { Lowering } from "./lowering";
import { construct, endOfLife } from "./objects";
import { classesOf, member, read } from "./places";
import type { Slot } from "./scope";
import { isSyclType } from "./sycl";
import { computed, pathOf, recast, typed, type Path, type Value } from "./values";
import { converted } from "./wrappers";

const INT = namedType("int");
/** What the initialiser of a callee's static did on some earlier call, and so orders nothing in this flow. */
const LONG_DONE = ["copy", "launch", "wait", "set-device", "lock", "unlock", "release"] as const;

/** An argument or initialiser, with the storage that it names in case a reference binds to it. */
export interface Argument {
  readonly value: Value;
  readonly place?: Value;
  /** The node that reads it, which is wrong if it turns out to be passed by reference. */
  readonly read?: Node;
}

function ownPath(lowering: Lowering, variable: Local, kind: "local" | "param" | "static"): Path {
  const { name, nameAt, type } = variable;
  const { frame } = lowering;
  // A static is one object however the function is reached.
  const key =
    kind === "static"
      ? `<${name}@${nameAt.file}:${nameAt.start}:${nameAt.macro?.start ?? ""}>`
      : lowering.keyAt(name, nameAt);
  return pathOf(
    { kind, key, name, variable, frame, label: undefined },
    type.name === "auto" ? undefined : lowering.ref(type),
  );
}

/** A name that several `#if` arms declare with no value is one variable to the code after them. */
function twinOf(lowering: Lowering, { name, init, type }: Local): Path | undefined {
  const { slots, conditional } = lowering.scope;
  const slot = init || type.name === "auto" ? undefined : slots.get(name);
  const isBare = slot && conditional?.has(slot) && lowering.loaded(slot.own).key === slot.own.key;
  return isBare && slot.own.root.kind === "local" && slot.own.steps.length === 0
    ? typed(slot.own, lowering.ref(type))
    : undefined;
}

/** Gives a variable its first value. One that never changes is just another name for it. */
function introduce(lowering: Lowering, variable: Local, declared: Path, written: Argument | undefined): void {
  const { scope, graph } = lowering;
  const fitted = written && converted(lowering, written.value, declared.type, variable.at);
  const given = fitted && fitted !== written.value ? { value: fitted } : written;
  const open = declared.type === undefined || (lowering.resolve(declared.type)?.open ?? false);
  const counter =
    given?.value.kind === "constant" && typeof given.value.value === "number" && variable.type.pointers === 0;
  const type = open ? (given?.value.type ?? (counter ? lowering.ref(INT) : declared.type)) : declared.type;
  if (variable.type.reference && given?.place?.kind === "path") {
    const varies = given.value.via !== undefined || scope.activation.mutated.has(variable.name);
    scope.slots.set(variable.name, { own: given.place, type, varies });
    return;
  }
  const own = typed(declared, type);
  const isFixed = variable.type.constant && variable.type.pointers === 0 && !variable.type.reference;
  const varies = !isFixed && scope.activation.mutated.has(variable.name);
  scope.slots.set(variable.name, { own, type, varies });
  scope.owned.push(own);
  const value = given?.value;
  if (!value) {
    graph.declare(own, own);
    return;
  }
  if (value.kind === "path" && value.steps.length === 0 && !value.root.variable && value.root.frame)
    value.root.label ??= variable.name;
  const numeric = lowering.isNumeric(type);
  // A number from an unknown call may differ on each turn of a loop, and only a variable can show that.
  const perTurn = numeric && graph.inside.loops.length > 0 && value.kind === "path" && value.root.kind === "result";
  const changes = value.via !== undefined && !value.via.root.variable && numeric;
  const bound =
    !((numeric || value.kind === "constant") && varies) && !perTurn && !changes && !lowering.watchesStorage(own);
  graph.declare(own, bound ? (varies ? recast(value, value.type, undefined) : value) : own);
  if (varies || !bound) lowering.emit({ kind: "assign", target: own, value, bound }, variable.at);
}

export function declareParameter(
  lowering: Lowering,
  param: Local,
  given: Argument | undefined,
  kind: "local" | "param",
): void {
  const fallback = kind === "local" && !given && param.init ? { value: evaluate(lowering, param.init) } : undefined;
  if (fallback) lowering.frame.defaults?.push({ param, value: fallback.value });
  const own = ownPath(lowering, param, kind);
  if (given?.read && param.type.reference) lowering.graph.retract(given.read);
  const argument = given ?? fallback;
  const braces =
    argument?.value.kind === "computed" && argument.value.op === "list" && !argument.value.pack
      ? argument.value
      : undefined;
  const builds =
    braces && own.type && (lowering.resolve(own.type)?.classes.length ?? 0) > 0 && param.type.pointers === 0;
  introduce(lowering, param, own, builds ? undefined : argument);
  if (builds) construct(lowering, own.type, braces, param.at, own);
  if (lowering.watchesStorage(own) && !param.type.reference) endOfLife(lowering, param, own);
}

/** Evaluates an argument or an initialiser. One that a reference binds to is named but not read. */
export function argumentOf(lowering: Lowering, expr: Expr, reads = true): Argument {
  if (!isPlace(expr)) return { value: evaluate(lowering, expr) };
  const place = placeOf(lowering, expr);
  const { nodes } = lowering.graph;
  const next = nodes.length;
  if (reads) noteRead(lowering, expr, place);
  return { value: held(lowering, expr, place), place, read: next < nodes.length ? nodes[next] : undefined };
}

export function declareAll(lowering: Lowering, variables: readonly Local[]): void {
  const [first] = variables;
  const [whole] = first?.init?.kind === "unknown" && variables.length > 1 ? first.init.parts : [];
  if (whole && variables.every(({ init }) => init?.kind === "unknown"))
    unpack(lowering, variables, evaluate(lowering, whole));
  else for (const variable of variables) declareLocal(lowering, variable);
}

/** A structured binding names the members of an object by position. */
function unpack(lowering: Lowering, variables: readonly Local[], whole: Value): void {
  const fields = classesOf(lowering, whole)[0]?.fact.fields.filter(({ specifiers }) => !specifiers.includes("static"));
  const items =
    whole.kind === "computed" && whole.op === "list"
      ? whole.operands
      : whole.kind === "path" && !fields
        ? whole.root.items
        : undefined;
  variables.forEach((variable, index) => {
    const place = member(lowering, whole, fields?.[index]?.name ?? ["first", "second"][index] ?? String(index));
    const own = ownPath(lowering, variable, "local");
    introduce(
      lowering,
      variable,
      own,
      items?.[index] ? { value: items[index] } : { value: read(lowering, place), place },
    );
    endOfLife(
      lowering,
      { ...variable, type: { ...variable.type, reference: true } },
      lowering.scope.find(variable.name)?.own ?? own,
    );
  });
}

export function declareLocal(lowering: Lowering, variable: Local): void {
  const { graph } = lowering;
  if (!variable.specifiers.some((word) => word === "static" || word === "thread_local")) {
    const external = variable.specifiers.includes("extern") && !variable.specifiers.includes("__shared__");
    if (!external) initialise(lowering, variable, twinOf(lowering, variable) ?? ownPath(lowering, variable, "local"));
    return;
  }
  const own = ownPath(lowering, variable, "static");
  const { scope, setting, statics } = lowering;
  const known = statics.get(own.key);
  if (known?.setting === setting) {
    scope.slots.set(variable.name, known.slot);
    return;
  }
  const { inside } = graph;
  graph.inside = { ...inside, once: true };
  const slot = lowering.without(lowering.frame.depth > 0 ? LONG_DONE : [], () =>
    initialiseStatic(lowering, variable, own),
  );
  graph.inside = inside;
  if (graph.alive) statics.set(own.key, { setting, slot });
}

function initialise(lowering: Lowering, variable: Local, own: Path): void {
  const { init, type, at } = variable;
  const resolved = lowering.resolve(own.type);
  const object =
    own.type &&
    resolved &&
    !type.reference &&
    (type.array || !(lowering.isPointer(own.type) || lowering.isNumeric(own.type) || resolved.open));
  const direct = init?.kind === "list" && !init.type;
  if (object && !direct && init && LOCK_TYPE.test(resolved.name)) {
    // `PTHREAD_MUTEX_INITIALIZER` names no object: the lock is one of its own.
    introduce(lowering, variable, own, undefined);
  } else if (object && (!init || direct)) {
    introduce(lowering, variable, own, undefined);
    const built = construct(lowering, own.type, direct ? listOf(lowering, init) : computed("list", []), at, own);
    if (built.key !== own.key) lowering.graph.declare(own, built);
  } else {
    const single = direct && init.items.length <= 1 ? init.items[0]?.value : init;
    const given = single && argumentOf(lowering, single, !type.reference);
    // A copy of a SYCL queue is the same queue.
    const container = resolved && CONTAINER_TYPE.test(resolved.name) && !isSyclType(lowering, resolved);
    const copied = given && !type.reference && given.place && container && !resolved.indirect;
    introduce(lowering, variable, own, copied ? undefined : given);
    if (copied) deviceElement(lowering, given.value, at);
    if (copied) lowering.emit({ kind: "assign", target: own, value: given.value, bound: false }, at);
  }
  endOfLife(lowering, variable, lowering.scope.slots.get(variable.name)?.own ?? own);
}

/** The initialiser of a static ran on some earlier call, so it tells what a constant is and nothing about a variable. */
function initialiseStatic(lowering: Lowering, variable: Local, own: Path): Slot {
  const { init, type } = variable;
  const { temporaries } = lowering;
  lowering.temporaries = [];
  const direct = init?.kind === "list" && !init.type;
  const value = direct ? listOf(lowering, init) : init && evaluate(lowering, init);
  const slot = { own: typed(own, own.type ?? value?.type), type: own.type ?? value?.type, varies: false };
  lowering.scope.slots.set(variable.name, slot);
  // A reference to `*new T` is that object's only name.
  const refers = type.reference && !(value?.kind === "path" && value.root.kind === "fresh");
  if (own.type && (!init || direct) && !type.reference) {
    construct(lowering, own.type, value?.kind === "computed" ? value : computed("list", []), variable.at, own);
  } else if (value && (refers || value.kind === "functions" || (type.constant && value.kind === "constant"))) {
    lowering.graph.declare(own, value);
  } else if (value && value.kind !== "constant" && !type.reference) {
    lowering.emit({ kind: "assign", target: slot.own, value, bound: false }, variable.at);
  }
  lowering.temporaries = temporaries;
  return slot;
}
