/** Follows a call into its callee, with the parameters standing for the caller's values. */
import type { Block, Call, Lambda, List, Local } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { isVariadic } from "../program/overloads";
import { namedType, refOf, type TypeRef } from "../program/types";
import { declareParameter, type Argument } from "./declarations";
import { Exits } from "./exits";
import { listOf } from "./expressions";
import { chainOf, type Frame } from "./graph";
import { MAX_CALL_TARGETS } from "../limits";
import type { Lowering } from "./lowering";
import type { Setting } from "./meanings";
import { mutationsIn } from "./mutations";
import { construct } from "./objects";
import { opaqueCall } from "./opaque";
import { member, selfOf, store } from "./places";
import { Scope, type Activation } from "./scope";
import { closingBrace, lowerReturn, lowerStatement } from "./statements";
import { bestOverloads, bindTemplate } from "./targets";
import {
  computed,
  configuration,
  constant,
  digest,
  either,
  hashOf,
  isNumber,
  pathOf,
  paths,
  recast,
  typed,
  UNKNOWN,
  type Closure,
  type Target,
  type Value,
} from "./values";

export interface Invocation {
  readonly name: string;
  readonly args: readonly Argument[];
  readonly self?: Value;
  readonly written?: readonly TypeRef[];
  readonly at: Span;
  readonly call?: Call;
  /** Leave no node if it is not followed, unless it is cut short. */
  readonly silent?: boolean;
}

export function callTargets(lowering: Lowering, targets: readonly Target[], invocation: Invocation): Value {
  const { graph } = lowering;
  const { followed, left, cut } = choose(lowering, targets, invocation);
  const [first] = followed;
  if (!first) return opaqueCall(lowering, invocation, left, cut);
  if (followed.length === 1 && !cut) return follow(lowering, first, invocation);
  const before = graph.leave();
  const results: Value[] = [];
  const ends = followed.map((target) =>
    graph.on(before, () => {
      assumeClass(lowering, target, invocation);
      assumeArms(lowering, target, invocation);
      assumeSpecialisation(lowering, target, targets, invocation);
      results.push(follow(lowering, target, invocation));
    }),
  );
  if (cut) ends.push(graph.on(before, () => opaqueCall(lowering, invocation, left, cut)));
  graph.join(ends);
  return either(results);
}

/** An object is of one branch of its family of classes, so its virtual calls all go to that branch's overrides. */
function assumeClass(lowering: Lowering, { owner }: Target, { self, at }: Invocation): void {
  const { types } = lowering.program;
  const line = owner && self?.kind === "path" ? types.lineage(owner) : [];
  const [branch, base] = line.slice(-2);
  if (!self || !branch || !base || line.some(({ bases }) => bases.length > 1)) return;
  const subject = computed(`subclass of ${base.name}`, [self]);
  const value = parseInt(digest(branch.name), 36);
  lowering.graph.assume({ kind: "assume", subject, relation: "==", value }, lowering.site(at));
}

/** Classes that are specialised for the same back ends are all used for one of them, in one instantiation. */
function assumeSpecialisation(lowering: Lowering, target: Target, all: readonly Target[], { at }: Invocation): void {
  const backEnd = ({ owner }: Target): string | undefined =>
    owner?.specialises?.flatMap(({ name }) => (owner.template?.some((it) => it.name === name) ? [] : name)).join();
  const own = backEnd(target);
  const choices = new Set(own ? all.flatMap((other) => backEnd(other) ?? []) : []);
  if (!own || choices.size < 2) return;
  const subject = computed(`one of ${[...choices].sort().join()}`, []);
  lowering.graph.assume({ kind: "assume", subject, relation: "==", value: hashOf(own) }, lowering.site(at));
}

/** Of what is defined in several `#if` arms, one build has the definitions of one. */
function assumeArms(lowering: Lowering, { fn }: Target, { at }: Invocation): void {
  for (const { condition, holds } of fn.arms) {
    const subject = configuration(condition, at);
    lowering.graph.assume({ kind: "assume", subject, relation: holds ? "!=" : "==", value: 0 }, lowering.site(at));
  }
}

/** The bodies that a call is followed into, one that stands for the others, and whether one of those may matter. */
function choose(
  lowering: Lowering,
  targets: readonly Target[],
  invocation: Invocation,
): { followed: Target[]; left: Target | undefined; cut: boolean } {
  const { budget, frame, graph, program, request } = lowering;
  const values = invocation.args.map(({ value }) => value);
  const suited = bestOverloads(lowering, targets, values);
  const followed: Target[] = [];
  let cut = false;
  for (const target of graph.alive ? suited : []) {
    // A function that calls one of its own name most often means another overload, or another class's method.
    if (suited.length > 1 && isActive(frame, target.fn)) continue;
    const decision = request.decide(lowering, target, invocation);
    if (decision !== "follow") cut ||= decision === "cut";
    else if (followed.length < MAX_CALL_TARGETS && !isActive(frame, target.fn) && budget.hasRoom(frame))
      followed.push(target);
    else cut ||= program.reach.gpu(target.fn);
  }
  return { followed, left: suited[0] ?? targets[0], cut };
}

function follow(lowering: Lowering, target: Target, invocation: Invocation): Value {
  const { budget, repeats } = lowering;
  const repeated = repeats.resultOf(lowering, target, invocation);
  if (repeated) return repeated;
  if (budget.isStackFull) return postpone(lowering, target, invocation);
  const { steps, finished } = budget;
  const start = repeats.start(lowering);
  const result = enterFunction(lowering, target, invocation);
  budget.charge(target.fn, steps, finished);
  repeats.learn(lowering, target, invocation, start, result);
  return result;
}

/** Leaves a call that is cut short, and puts the callee's effects in its place later. What it returns stays unknown. */
function postpone(lowering: Lowering, target: Target, invocation: Invocation): Value {
  const { graph, scope, stmt, isMuted } = lowering;
  const { branch, nodes } = graph;
  const position = nodes.length;
  const result = opaqueCall(lowering, invocation, target, true);
  const node = nodes[position];
  const resume = (): void => {
    lowering.scope = scope;
    lowering.stmt = stmt;
    if (node && lowering.budget.hasRoom(node.frame))
      graph.replace(node, branch, () => enterFunction(lowering, target, invocation));
  };
  if (!isMuted) lowering.postponed.push(resume);
  return result;
}

function isActive(frame: Frame | undefined, fn: FunctionFact): boolean {
  while (frame && frame.fn !== fn) frame = frame.caller?.frame;
  return frame !== undefined;
}

/** Lowers the function that a flow starts in, or a callee. */
export function enterFunction(lowering: Lowering, target: Target, invocation?: Invocation): Value {
  const { fn, owner } = target;
  const values = invocation?.args.map(({ value }) => value) ?? [];
  const setting = lowering.meanings.setting(
    fn,
    owner,
    bindTemplate(target, invocation && (invocation.written ?? []), values),
  );
  const { params, initialisers, block } = lowering.program.sources.body(fn);
  const { ownType } = setting;
  const self = !owner
    ? undefined
    : invocation
      ? invocation.self
      : pathOf({ kind: "this", key: "<this>", name: "this" }, ownType);
  const frame = newFrame(lowering, fn, undefined, values, self && typed(self, self.type ?? ownType), invocation);
  const value = run(lowering, frame, setting, undefined, block, () => {
    bindParameters(
      lowering,
      invocation ? withDefaults(lowering, target, params, values.length) : params,
      invocation,
      isVariadic(fn),
    );
    for (const { name, value: list } of initialisers) if (list.kind === "list") initialiseMember(lowering, name, list);
  });
  const open = fn.returns.name === "auto" || fn.returns.name === "" || setting.context.bindings.has(fn.returns.name);
  return open && value.type ? value : typed(value, setting.ref(fn.returns));
}

export function enterClosure(lowering: Lowering, closure: Closure, invocation: Invocation): Value {
  const { lambda, scope } = closure;
  const recursive = chainOf(lowering.site(invocation.at)).some(({ frame }) => frame.lambda === lambda);
  if (recursive || !lowering.graph.alive) return UNKNOWN;
  // Host code that calls it is the fallback for a build without a GPU.
  if (lambda.deviceOnly && !lowering.request.atomics) return UNKNOWN;
  const { fn, self } = scope.activation.frame;
  const frame = newFrame(
    lowering,
    fn,
    lambda,
    invocation.args.map(({ value }) => value),
    self,
    invocation,
  );
  return run(lowering, frame, scope.activation.setting, scope, lambda.body, () => {
    bindParameters(lowering, lambda.params, invocation, isVariadic(lambda));
  });
}

function newFrame(
  lowering: Lowering,
  fn: FunctionFact,
  lambda: Lambda | undefined,
  args: readonly Value[],
  self: Value | undefined,
  invocation?: Invocation,
): Frame {
  const caller = invocation && lowering.site(invocation.at, invocation.call);
  const callee = lambda?.at ?? fn.at;
  const key = caller ? digest(lowering.keyAt(`${callee.file}:${callee.start}`, caller.at)) : "";
  const depth = caller ? caller.frame.depth + (lambda ? 0 : 1) : 0;
  const frame = { key, fn, lambda, caller, depth, args, self, defaults: [] };
  lowering.frames.push(frame);
  return frame;
}

function run(
  lowering: Lowering,
  frame: Frame,
  setting: Setting,
  parent: Scope | undefined,
  body: Block,
  prologue: () => void,
): Value {
  const { graph, scope, stmt, temporaries } = lowering;
  const result = pathOf({ kind: "local", key: `<return@${frame.key}>`, name: frame.fn.name, frame });
  const mutated = mutationsIn(body).all;
  const activation: Activation = {
    frame,
    setting,
    mutated,
    result,
    returns: [],
    exits: new Exits(),
    labels: new Map(),
    breaks: [],
    continues: [],
    handedOver: [],
  };
  lowering.scope = new Scope(activation, parent);
  lowering.stmt = undefined;
  lowering.temporaries = [];
  if (!frame.caller) graph.force({ kind: "pass" }, lowering.site(frame.fn.nameAt));
  prologue();
  // What a constructor's initialisers build lives as long as the object.
  activation.handedOver.push(...lowering.temporaries.splice(0));
  lowerStatement(lowering, body);
  if (graph.alive) lowerReturn(lowering, UNKNOWN, closingBrace(body));
  activation.exits.join(lowering, closingBrace(body));
  graph.forgetFrame(frame);
  lowering.scope = scope;
  lowering.stmt = stmt;
  lowering.temporaries = temporaries.concat(activation.handedOver);
  const values = activation.returns;
  const [first] = values;
  if (first && values.every(({ key, via }) => key === first.key && !via)) return first;
  const real = values.filter((value) => !isNumber(value, 0) && value.key !== UNKNOWN.key);
  const returned = either(real.length > 0 ? real : values);
  return recast(returned, returned.type, result);
}

function bindParameters(
  lowering: Lowering,
  params: readonly Local[],
  invocation: Invocation | undefined,
  variadic: boolean,
): void {
  params.forEach((param, index) => {
    const pack = variadic && invocation && param.specifiers.includes("...");
    const rest = pack ? invocation.args.slice(index).map(({ value }) => value) : [];
    const number = invocation ? undefined : lowering.request.constants?.[index];
    const fixed = number === undefined ? undefined : { value: constant(number) };
    const given = pack ? { value: { ...computed("list", rest), pack: true } } : (invocation?.args[index] ?? fixed);
    declareParameter(
      lowering,
      pack ? { ...param, type: namedType("auto") } : param,
      given,
      invocation && (given ?? param.init ?? !lowering.frame.lambda) ? "local" : "param",
    );
  });
}

/** Default arguments usually stand on the prototype. */
function withDefaults(
  lowering: Lowering,
  { fn, owner }: Target,
  params: readonly Local[],
  given: number,
): readonly Local[] {
  if (given >= params.length || params[given]?.init) return params;
  const { program } = lowering;
  const same = (other: FunctionFact): boolean =>
    other.name === fn.name && other.params.length === params.length && other.params[given]?.defaultAt !== undefined;
  const prototype = (owner?.methods ?? program.names.prototypes(fn)).find(same);
  return params.map((param, index) => {
    const init = prototype && index >= given ? program.sources.defaultArgument(prototype, index) : undefined;
    return init ? { ...param, init } : param;
  });
}

function initialiseMember(lowering: Lowering, name: string, list: List): void {
  const classes = lowering.setting.own;
  const { field } = lowering.meanings.membersOf(classes, name);
  const args = listOf(lowering, list);
  const self = selfOf(lowering);
  const [target] = paths(field ? member(lowering, self, name, classes) : self);
  if (!target) return;
  const built = field?.fact.type.reference
    ? args.operands[0]
    : construct(lowering, field?.type ?? refOf(namedType(name), lowering.context), args, list.at, target);
  if (field && built && built.key !== target.key) store(lowering, target, built, list.at);
}
