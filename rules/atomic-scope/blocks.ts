/** Block scope on an address that several blocks reach. */
import type { FunctionFact } from "../../analysis/facts/outline";
import { mayBe } from "../../analysis/flow/alias";
import { Flows } from "../../analysis/flow/flows";
import { guardsOf, nodesOf, type Flow, type NodeOf } from "../../analysis/flow/graph";
import { numberOf } from "../../analysis/flow/operators";
import { options, paths, type Path, type Value } from "../../analysis/flow/values";
import { isDeviceSymbol } from "../../analysis/program/device";
import type { Program } from "../../analysis/program/program";
import { launchesOf, submitsSycl, syclLaunchOf, type Atomic } from "./kernels";

export interface BlockHazard {
  readonly kernel: FunctionFact;
  readonly atomic: Atomic;
  /** A launch that may have more than one block. */
  readonly launch?: NodeOf<"launch">;
  /** Several blocks are sure to run: a launch says so, or the kernel asks which block it is. */
  readonly evident: boolean;
}

const SAME_IN_EVERY_BLOCK = /^(threadIdx|blockDim|gridDim|warpSize|get_local_(linear_)?id|get_local_range|min|max)$/;

export function blockHazards(program: Program, kernel: FunctionFact): BlockHazard[] {
  const flow = program.shared(Flows).atomicsOf(kernel);
  const all = nodesOf(flow, "atomic");
  const sycl = submitsSycl(program, kernel);
  return all.flatMap((atomic) => {
    const { scope, target } = atomic.effect;
    if (
      scope !== "block" ||
      paths(target).length === 0 ||
      !paths(target).every((path) => isGlobal(flow, path, sycl) && !isOwned(flow, path))
    )
      return [];
    const blocks = new Set(all.filter(({ effect }) => mayBe(effect.target, target)).map(onlyBlock));
    if (blocks.size === 1 && !blocks.has(undefined)) return [];
    const own = syclLaunchOf(flow, atomic);
    const launches = sycl ? (own ? [own] : []) : launchesOf(program, kernel);
    const launch = launches.find(({ effect }) => !isSingleBlock(effect.grid));
    if (!launch && (launches.length > 0 || sycl)) return [];
    return [
      { kernel, atomic, launch, evident: launch !== undefined || program.sources.words(kernel).all.has("blockIdx") },
    ];
  });
}

function isGlobal(flow: Flow, { root }: Path, sycl: boolean): boolean {
  if (root.kind === "global") return isDeviceSymbol(root.fact) && !root.fact.specifiers.includes("__shared__");
  if (root.kind === "fresh")
    return nodesOf(flow, "allocate").some(({ effect }) => effect.target.key === root.key && effect.memory !== "heap");
  return root.kind === "param" && (!sycl || (root.variable?.type.pointers ?? 0) > 0);
}

/** Whether a slot may belong to one block. A doubt counts as yes. */
function isOwned(flow: Flow, { steps }: Path): boolean {
  const seen = new Set<string>();
  const picks = (value: Value): boolean =>
    options(value).some((part) => {
      if (part.kind === "computed") {
        // A remainder wraps round, and a quotient of the block's own number puts blocks together.
        const [left] = part.operands;
        if (
          part.op === "%" ||
          part.op === "&" ||
          ((part.op === "/" || part.op === ">>") && left?.kind === "path" && left.root.name === "blockIdx")
        )
          return false;
        return part.key === "?" || part.operands.some(picks);
      }
      if (part.kind !== "path") return false;
      const { root } = part;
      if (root.kind === "result")
        return !SAME_IN_EVERY_BLOCK.test(root.name) || (/^(min|max)$/.test(root.name) && (root.args ?? []).some(picks));
      if (root.kind === "global" && !root.fact)
        return !SAME_IN_EVERY_BLOCK.test(root.name) && !/^[A-Z_\d]+$/.test(root.name);
      const loads = part.steps.flatMap((step) => (step.kind === "index" ? [step.index] : []));
      // Data that each thread loads for itself can name any slot; data that is loaded for a whole block may name its own.
      if (root.kind !== "local") return loads.some((index) => picks(index) && !isPerThread(flow, index));
      if (seen.has(root.key)) return false;
      seen.add(root.key);
      const values = nodesOf(flow, "assign")
        .filter(({ effect }) => effect.target.root.key === root.key)
        .map(({ effect }) => effect.value);
      return values.length === 0 || values.some(picks);
    });
  return steps.some((step) => step.kind === "index" && picks(step.index));
}

function isPerThread(flow: Flow, index: Value, depth = 0): boolean {
  if (index.kind === "computed")
    return index.op !== "/" && index.op !== ">>" && index.operands.some((operand) => isPerThread(flow, operand, depth));
  if (index.kind !== "path") return false;
  if (/^(threadIdx|get_global_(linear_)?id)$/.test(index.root.name)) return true;
  return (
    depth < 2 &&
    nodesOf(flow, "assign").some(
      ({ effect }) => effect.target.key === index.key && isPerThread(flow, effect.value, depth + 1),
    )
  );
}

/** The test, such as `blockIdx.x == 0`, that confines a node to one block. */
function onlyBlock(atomic: Atomic): string | undefined {
  const test = guardsOf(atomic).find(({ test: { subject, relation } }) =>
    subject.kind === "computed" && subject.op === "=="
      ? relation === "!=" && subject.key.includes("<blockIdx>")
      : relation === "==" &&
        /<blockIdx>|get_group/.test(subject.key) &&
        !subject.key.startsWith("%") &&
        !subject.key.startsWith("<("),
  )?.test;
  return test && `${test.subject.key} ${test.value}`;
}

function isSingleBlock(grid: Value | undefined): boolean {
  const extents =
    grid?.kind === "computed" && grid.op === "list"
      ? grid.operands
      : grid?.kind === "path"
        ? (grid.root.items ?? grid.root.args)
        : undefined;
  if (
    grid?.kind === "path" &&
    grid.type?.type.name !== "dim3" &&
    extents?.length === 2 &&
    extents[0]?.key === extents[1]?.key
  )
    return true;
  return (
    numberOf(grid) === 1 ||
    (extents !== undefined && extents.length > 0 && extents.every((extent) => numberOf(extent) === 1))
  );
}
