/** The atomic operations that a kernel performs, itself or through device functions. */
import type { Lambda } from "../../facts/code";
import type { FunctionFact } from "../../facts/outline";
import { hasPart } from "../../facts/walk";
import { allows, configurations, exclusive } from "../../flow/branches";
import { isPopular } from "../../flow/contexts";
import type { Launch } from "../../flow/effects";
import { Flows } from "../../flow/flows";
import { chainOf, guardsOf, nodesOf, type Flow, type NodeOf } from "../../flow/graph";
import { functorsOf, kernelsOf } from "../../flow/kernels";
import { numberOf, templateNumber } from "../../flow/operators";
import { partKey } from "../../flow/parts";
import { perFlow } from "../../flow/per-flow";
import {
  indexesOf,
  paths,
  pathsIn,
  stepped,
  templateParameter,
  truncated,
  UNKNOWN,
  type Closure,
  type Computed,
  type Path,
  type Value,
} from "../../flow/values";
import { MAX_CALLER_LEVELS, MAX_DEVICE_CALLERS } from "../../limits";
import { isDeviceOnly, isKernel } from "../../program/calls";
import { Device, isManaged } from "../../program/device";
import type { Program } from "../../program/program";
import { valuesOf } from "./assignments";

export type Atomic = NodeOf<"atomic">;

/** An atomic of a launched kernel, with its target in the terms of the host code that launches it. */
export interface Update {
  readonly flow: Flow;
  readonly atomic: Atomic;
  readonly object: Path;
  /** The argument or variable that the object is reached through. */
  readonly base: Value;
  /** The launch's arguments that the target's index depends on. */
  readonly selectors: readonly Value[];
}

/** A smaller shift divides an index, as by the warp size. */
const FOLDING_SHIFT = 16;

/** The kernels that reach a function, and the host functions whose SYCL kernels do. */
export function kernelsAbove(program: Program, fn: FunctionFact): FunctionFact[] {
  const levels = new Map([[fn, 0]]);
  const found: FunctionFact[] = [];
  for (const [current, level] of levels) {
    if (isKernel(current) || isLaunched(program, current) || submitsSycl(program, current)) found.push(current);
    else if (
      level < MAX_CALLER_LEVELS &&
      levels.size < MAX_DEVICE_CALLERS &&
      !isPopular(program, current) &&
      (program.shared(Device).runsOnDevice(current) || program.reach.seesSycl(current.file))
    ) {
      for (const caller of program.calls.callers(current)) if (!levels.has(caller)) levels.set(caller, level + 1);
    }
  }
  return found;
}

/** The functions that may launch some device code: a kernel's callers, a functor's users, or a lambda's own function. */
export function launchersOf(
  program: Program,
  fn: FunctionFact,
): { code: FunctionFact; launchers: readonly FunctionFact[]; inHost: boolean }[] {
  const { calls, sources, types } = program;
  const kernels = kernelsAbove(program, fn).map((code) => {
    const inHost = submitsSycl(program, code);
    return { code, launchers: inHost ? [code] : calls.callers(code), inHost };
  });
  const functor = fn.name === "operator()" ? types.ownerOf(fn) : undefined;
  if (functor) return [...kernels, { code: fn, launchers: calls.using(functor.name), inHost: false }];
  const hasLambda = !isDeviceOnly(fn) && !isKernel(fn) && sources.words(fn).all.has("__device__");
  return hasLambda ? [...kernels, { code: fn, launchers: [fn], inHost: true }] : kernels;
}

/** A kernel that is marked by a macro from outside the workspace shows itself at its launch. */
function isLaunched(program: Program, fn: FunctionFact): boolean {
  if (fn.specifiers.includes("__device__") || !program.shared(Device).runsOnDevice(fn)) return false;
  if (fn.owner || fn.returns.name !== "void" || isPopular(program, fn)) return false;
  const launches = (caller: FunctionFact): boolean =>
    [...program.sources.words(caller).all].some((word) => word === "<<<" || program.apis.row(word)?.does === "launch");
  return launchesOf(program, fn, launches).length > 0;
}

export function submitsSycl(program: Program, fn: FunctionFact): boolean {
  if (!program.sources.words(fn).called.has("parallel_for") || !program.reach.seesSycl(fn.file)) return false;
  // Other libraries have a free function of that name.
  return hasPart(program.sources.body(fn).block, (part) => part.kind === "member" && part.name === "parallel_for");
}

export function launchesOf(
  program: Program,
  kernel: FunctionFact,
  among: (caller: FunctionFact) => boolean = () => true,
): NodeOf<"launch">[] {
  return program.calls
    .callers(kernel)
    .filter(among)
    .flatMap((caller) => nodesOf(program.shared(Flows).of(caller), "launch"))
    .filter(({ effect }) => kernelsOf(program, effect).includes(kernel));
}

/** The SYCL launch whose lambda a node stands in. */
export function syclLaunchOf(flow: Flow, atomic: Atomic): NodeOf<"launch"> | undefined {
  const lambdas = chainOf(atomic).map(({ frame }) => frame.lambda);
  return nodesOf(flow, "launch").find(
    ({ effect: { kernel } }) => kernel.kind === "closure" && lambdas.includes(kernel.lambda),
  );
}

export function updatesOf(program: Program, host: Flow, { effect }: NodeOf<"launch">): Update[] {
  const flows = program.shared(Flows);
  const { kernel, args, dialect } = effect;
  const lambdas = (dialect === "sycl" ? [kernel] : args).flatMap((value) =>
    value.kind === "closure" && (dialect === "sycl" || hasAtomics(program, value)) ? [value.lambda] : [],
  );
  const overloads = effect.library === undefined ? kernelsOf(program, effect) : [];
  const fitting = overloads.filter(
    ({ params }) => params.length >= args.length && params.slice(args.length).every(({ defaultAt }) => defaultAt),
  );
  const functors = args.flatMap((self) =>
    functorsOf(program, { ...effect, kernel: UNKNOWN, args: [self] }).map((fn) => ({ fn, self })),
  );
  return [
    ...lambdas.flatMap((lambda) => updatesInLambda(flows.atomicsOf(host.fn), lambda)),
    ...(fitting.length > 0 ? fitting : overloads)
      .filter(program.reach.atomics)
      .flatMap((fn) => updatesInKernel(flows.atomicsOf(fn), effect)),
    ...functors
      .filter(({ fn }) => program.reach.atomics(fn))
      .flatMap(({ fn, self }) => updatesInKernel(flows.atomicsOf(fn), { ...effect, kernel: UNKNOWN, args: [] }, self)),
  ];
}

function hasAtomics({ reach }: Program, { scope }: Closure): boolean {
  return reach.atomics(scope.activation.frame.fn);
}

/** Whether the constants among a launch's arguments and template arguments let it reach a node. */
export function canReach({ template, params }: FunctionFact, { kernel, args }: Launch, atomic: Atomic): boolean {
  const written = kernel.kind === "functions" ? kernel.args.map(({ type }) => type.name) : [];
  return guardsOf(atomic).every(({ test }) => {
    const { subject } = test;
    const isParameter = subject.kind === "path" && subject.root.kind === "param" && subject.steps.length === 0;
    const given = isParameter
      ? numberOf(args[params.findIndex((param) => param.name === subject.root.name)])
      : templateNumber(written[template?.findIndex(({ name }) => subject.key === templateParameter(name).key) ?? -1]);
    return given === undefined || allows(test, given);
  });
}

/** Whether a kernel has a device-scope atomic on memory that its launcher can share. */
export function mayUpdateShared(program: Program, kernel: FunctionFact): boolean {
  return nodesOf(program.shared(Flows).atomicsOf(kernel), "atomic").some(
    ({ effect }) =>
      effect.scope === "device" &&
      paths(effect.target).some((path) => /^(param|this)$/.test(path.root.kind) || isManaged(path.root.fact)),
  );
}

/** A lambda stands in the host function, so its targets are in the host's terms already. */
function updatesInLambda(flow: Flow, lambda: Lambda): Update[] {
  return nodesOf(flow, "atomic")
    .filter((atomic) => chainOf(atomic).some(({ frame }) => frame.lambda === lambda))
    .flatMap((atomic) =>
      paths(atomic.effect.target).map((object) => {
        const pointer = object.steps.findLastIndex((step) => step.kind === "field" && step.fact?.type.pointers);
        const base = truncated(object, pointer + 1);
        const selectors = indexesOf(object)
          .flatMap(pathsIn)
          .filter(({ root }) => root.frame?.lambda !== lambda);
        return { flow, atomic, object, base, selectors };
      }),
    );
}

/** `self` is the functor whose method the flow is. */
function updatesInKernel(flow: Flow, launch: Launch, self?: Value): Update[] {
  const { args, parts } = launch;
  const argument = ({ root }: Path): Value | undefined =>
    root.kind === "param"
      ? args[flow.fn.params.findIndex(({ name }) => name === root.name)]
      : root.kind === "this"
        ? self
        : undefined;
  const inHost = (path: Path): Value[] => {
    const given = argument(path);
    return !given ? [] : path.steps.length === 0 ? [given] : rebased(path, given);
  };
  return nodesOf(flow, "atomic").flatMap((atomic) =>
    (canReach(flow.fn, launch, atomic) ? paths(atomic.effect.target) : []).flatMap((target) => {
      const given = isManaged(target.root.fact) ? rootOf(target) : argument(target);
      const [base, steps] = given ? heldIn(given, target.steps, parts) : [];
      if (!base || !steps || (atomic.effect.scope === "device" && isFallback(flow, atomic))) return [];
      const selectors = selectorsOf(flow, target).flatMap(inHost);
      return rebased({ steps }, base).map((object) => ({
        flow,
        atomic,
        object,
        base,
        selectors,
      }));
    }),
  );
}

/** The field of a view that the launcher has built stands for the pointer that it was given. */
function heldIn(base: Value, steps: Path["steps"], parts: Launch["parts"]): [Value, Path["steps"]] {
  let object = base;
  for (const [position, step] of steps.entries()) {
    if (step.kind !== "field" || object.kind !== "path") break;
    const held = parts?.get(partKey(object, step.name));
    if (held && paths(held).length > 0) return heldIn(held, steps.slice(position + 1), parts);
    object = stepped(object, step);
  }
  return [base, steps];
}

function rootOf(path: Path): Path {
  return { ...path, key: path.root.key, steps: [] };
}

/** A path's steps, taken from another value instead of its root. */
function rebased({ steps }: Pick<Path, "steps">, base: Value): Path[] {
  return paths(base).map((start) => steps.reduce<Path>((outer, step) => stepped(outer, step), start));
}

/** The parameters, and fields of them, that move an index directly rather than through data that is loaded. */
function findSelectors(flow: Flow, target: Path): Path[] {
  const seen = new Set<string>();
  const movers = (index: Value): Path[] => {
    if (index.kind !== "path") return index.kind === "computed" && !folds(index) ? index.operands.flatMap(movers) : [];
    const { root } = index;
    if (root.kind === "param" || root.kind === "this") return indexesOf(index).length === 0 ? [index] : [];
    if (seen.has(root.key)) return [];
    seen.add(root.key);
    return valuesOf(flow, root).flatMap(movers);
  };
  return [
    ...new Map(
      indexesOf(target)
        .flatMap(movers)
        .map((path) => [path.key, path]),
    ).values(),
  ];
}

/** Whether an operation takes far apart numbers to the same result, as `i % 256`, `i & 255` and `hash >> 24` do. */
function folds({ op, operands }: Computed): boolean {
  return op === "%" || op === "&" || (op === ">>" && (numberOf(operands[1]) ?? 0) >= FOLDING_SHIFT);
}

const selectorsOf = perFlow(({ key }: Path) => key, findSelectors);

/** Whether another arm of an `#if` does the same with system scope, so that this one is for a single GPU. */
function isFallback(flow: Flow, atomic: Atomic): boolean {
  return nodesOf(flow, "atomic").some(
    (other) =>
      other.effect.scope === "system" &&
      other.effect.target.key === atomic.effect.target.key &&
      exclusive(other, atomic, configurations),
  );
}
