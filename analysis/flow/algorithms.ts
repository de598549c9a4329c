/** Thrust's and CUB's algorithms, as launches. */
import {
  ADAPTOR,
  ALGORITHM_SCOPES,
  CUB,
  DEVICE_POLICY,
  HOST_POLICY,
  NO_ALGORITHM,
  NO_MEMORY,
  POLICY_ON_STREAM,
  RETURNS_VALUE,
  THRUST,
} from "../apis/algorithms";
import { THRUST_MEMORY } from "../apis/classes";
import { STREAM_TYPE } from "../apis/gpu";
import { signature } from "../apis/rows";
import type { Name } from "../facts/code";
import type { Launch, Touches } from "./effects";
import { memoryOf, streamOf } from "./gpu-calls";
import { is } from "./graph";
import { enqueue } from "./graphs";
import { fill } from "./handles";
import type { Invocation } from "./inlining";
import type { Lowering } from "./lowering";
import { partsOf } from "./parts";
import { classesOf, member } from "./places";
import { methodTargets } from "./targets";
import { addressOf, constant, describe, either, functions, isNumber, paths, pathsIn, ZERO, type Value } from "./values";

/** How an algorithm runs, and its operands with their roles if they are known. */
interface Plan extends Pick<Launch, "stream" | "streamUnknown" | "blocking" | "workArea"> {
  readonly operands: readonly Value[];
  readonly roles: string | undefined;
}

/** A Thrust or CUB algorithm, or any unknown function that is given a device functor, launches that functor. */
export function algorithm(lowering: Lowering, callee: Name, invocation: Invocation): Value | undefined {
  const { name, scope } = callee;
  const { args, at, call } = invocation;
  if (NO_ALGORITHM.test(name) || ADAPTOR.test(name)) return undefined;
  const values = args.map(({ value }) =>
    value.kind === "address" && value.target.offset ? value.target : lowering.plain(value),
  );
  const inner = [
    ...values,
    ...values.flatMap((value) => leavesOf(value)),
    ...values.flatMap(paths).flatMap(({ root }) => root.args ?? root.items ?? []),
  ];
  const all = [...new Map(inner.map((value) => [value.key, value])).values()];
  const kernels = all.flatMap((value) => kernelOf(lowering, value) ?? []);
  const known = scope.some((part) => ALGORITHM_SCOPES.includes(part));
  // CUB's namespace holds functors and helpers too.
  const enqueues =
    known && (scope.includes("thrust") || scope.includes("rocprim") || scope.some((part) => part.startsWith("Device")));
  if (kernels.length === 0 && !enqueues) return undefined;
  if (!scope.includes("thrust") && known && asksForSize(lowering, invocation)) return ZERO;
  const plan = scope.includes("thrust")
    ? thrustPlan(lowering, name, values, kernels)
    : cubPlan(lowering, callee, values);
  if (!plan) return undefined;
  const { stream, streamUnknown, blocking, workArea } = plan;
  enqueue(
    lowering,
    {
      kind: "launch",
      dialect: scope.some((part) => /^(hip|roc)/.test(part)) ? "hip" : "cuda",
      kernel: kernels.length > 0 ? either(kernels) : constant(name),
      library: [...scope, name].join("::"),
      args: all,
      parts: partsOf(lowering, all),
      touches: touchesOf(lowering, plan),
      guessed: plan.roles === undefined,
      stream,
      streamUnknown,
      blocking,
      workArea,
    },
    at,
    call,
  );
  return lowering.temporary("result", name, at, undefined, values);
}

function kernelOf(lowering: Lowering, value: Value): Value | undefined {
  const targets = methodTargets(lowering, classesOf(lowering, value), "operator()", false);
  if (targets.length > 0) return functions(value.key, targets, []);
  return value.kind === "closure" || value.kind === "functions" ? value : undefined;
}

/** The pointers and functors that an iterator is made of. With `written`, those that a store through it reaches. */
function leavesOf(iterator: Value, written = false): Value[] {
  if (iterator.kind !== "path") return [iterator];
  const { root, type } = iterator;
  const names = [root.name, type?.type.name ?? ""];
  if (names.some((name) => NO_MEMORY.test(name))) return [];
  if (!names.some((name) => ADAPTOR.test(name))) return [iterator];
  const parts = root.args ?? root.items ?? [];
  const reached = written && names.some((name) => name.includes("permutation")) ? parts.slice(0, 1) : parts;
  return reached.flatMap((part) => leavesOf(part, written));
}

function touchesOf(lowering: Lowering, { operands, roles }: Plan): Touches {
  const isMemory = (value: Value): boolean =>
    paths(value).length > 0 && !lowering.isNumeric(value.type) && !kernelOf(lowering, value);
  const at = (positions: readonly number[], written: boolean): Value[] =>
    positions
      .flatMap((position) => (operands[position] ? leavesOf(operands[position], written) : []))
      .map(memoryOf)
      .filter(isMemory);
  const pointers = [...operands.keys()].filter((position) => lowering.resolve(operands[position]?.type)?.indirect);
  const { reads, writes } = roles === undefined ? { reads: pointers, writes: [] } : signature(roles);
  return { reads: at(reads, false), writes: at(writes, true) };
}

function formOf(forms: readonly string[] | undefined, operands: readonly Value[]): string | undefined {
  return forms?.find(({ length }) => length === operands.length) ?? forms?.[0];
}

/** Nothing if it runs on the host. Thrust waits for its algorithms unless the policy says otherwise. */
function thrustPlan(
  lowering: Lowering,
  name: string,
  values: readonly Value[],
  kernels: readonly Value[],
): Plan | undefined {
  const [first = ZERO] = values;
  const inputs = lowering.isPointer(first.type) ? [] : pathsIn(first);
  const names = [...inputs.map(({ root }) => root.name), lowering.resolve(first.type)?.name ?? ""];
  if (names.some((word) => HOST_POLICY.test(word))) return undefined;
  const given = inputs.find(({ root, type }) =>
    [root.name, type?.type.name].some((word) => POLICY_ON_STREAM.test(word ?? "")),
  )?.root;
  const [on] = given?.args ?? given?.items ?? [];
  const plain = given !== undefined || inputs.some(({ root }) => !root.variable && DEVICE_POLICY.test(root.name));
  const unknown =
    !plain && inputs.length > 0 && /polic|exec/i.test(`${describe(first)} ${first.type?.type.name ?? ""}`);
  const operands = plain || unknown ? values.slice(1) : values;
  const form = formOf(THRUST.get(name), operands);
  const roles = name.startsWith("for_each") && kernels.some(takesReference) ? "x" : form;
  const plan = {
    operands,
    roles,
    stream: streamOf(lowering, unknown ? member(lowering, first, "stream") : on),
    streamUnknown: unknown,
    blocking: RETURNS_VALUE.test(name) || !names.some((word) => word.includes("nosync")),
  };
  // Without a policy, plain pointers are the host's.
  const { reads, writes } = touchesOf(lowering, plan);
  const onHost = ({ type }: Value): boolean => lowering.isPointer(type) && !THRUST_MEMORY.test(type?.type.name ?? "");
  return plain || unknown || reads.length + writes.length === 0 || ![...reads, ...writes].every(onHost)
    ? plan
    : undefined;
}

function takesReference(kernel: Value): boolean {
  const params =
    kernel.kind === "closure" ? kernel.lambda.params : kernel.kind === "functions" ? kernel.targets[0]?.fn.params : [];
  const type = params?.[0]?.type;
  return type !== undefined && type.reference && !type.constant;
}

/** CUB never waits. */
function cubPlan(lowering: Lowering, { name, scope }: Name, values: readonly Value[]): Plan {
  const group = scope.at(-1) ?? "";
  const forms = group.startsWith("Device")
    ? (CUB.get(`${group}::${name}`) ?? CUB.get(name) ?? CUB.get(group))
    : undefined;
  const isStream = (value: Value): boolean => {
    const type = lowering.resolve(value.type);
    return type && !type.open
      ? STREAM_TYPE.test(type.name)
      : paths(value).length > 0 && /stream/i.test(describe(value));
  };
  const inPlace = forms?.[0] === "rw" && lowering.isNumeric(values[3]?.type);
  const roles = forms && `x.${inPlace ? "x" : (forms[0] ?? "")}`;
  const workArea = roles && values[0] ? memoryOf(values[0]) : undefined;
  return { operands: values, roles, stream: streamOf(lowering, values.find(isStream)), blocking: false, workArea };
}

/** With no storage, or a size of 0 for it, a CUB algorithm only says how much it needs. */
function asksForSize(lowering: Lowering, { name, args: [storage, size], at }: Invocation): boolean {
  const isZero = (value: Value | undefined): boolean => {
    if (!value || value.kind === "constant") return isNumber(value, 0);
    const last = lowering.graph.nodes.findLast(
      (node) => (is(node, "assign") || is(node, "allocate")) && node.effect.target.key === value.key,
    );
    return last !== undefined && is(last, "assign") && isNumber(last.effect.value, 0);
  };
  if (size?.place?.kind !== "path" || !(isZero(storage?.value) || isZero(size.value))) return false;
  fill(lowering, addressOf(size.place), name, at);
  return true;
}
