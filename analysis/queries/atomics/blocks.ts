/** Block scope on an address that several blocks reach. */
import type { FunctionFact } from "../../facts/outline";
import { mayBe } from "../../flow/alias";
import { exclusive } from "../../flow/branches";
import type { Assume } from "../../flow/effects";
import { Flows } from "../../flow/flows";
import { guardsOf, nodesOf, type Flow, type NodeOf } from "../../flow/graph";
import { numberOf } from "../../flow/operators";
import { assignmentsTo } from "../../flow/per-flow";
import { constant, describe, indexesOf, paths, pathsIn, UNKNOWN, type Path, type Value } from "../../flow/values";
import { MAX_LOCAL_HOPS } from "../../limits";
import { isDeviceSymbol } from "../../program/device";
import type { Program } from "../../program/program";
import { valuesOf } from "./assignments";
import { canReach, launchesOf, submitsSycl, syclLaunchOf, type Atomic } from "./kernels";
import { isInLastBlock } from "./last-block";

export interface BlockHazard {
  readonly kernel: FunctionFact;
  readonly atomic: Atomic;
  /** A launch that may have more than one block. */
  readonly launch?: NodeOf<"launch">;
  /** Several blocks are sure to run: a launch says so, or the kernel asks which block it is. */
  readonly evident: boolean;
}

const AXES = ["x", "y", "z"];
const SAME_IN_EVERY_BLOCK = /^(threadIdx|blockDim|gridDim|warpSize|get_local_(linear_)?id|get_local_range)$/;

export function blockHazards(program: Program, kernel: FunctionFact): BlockHazard[] {
  const flow = program.shared(Flows).atomicsOf(kernel);
  const all = nodesOf(flow, "atomic");
  const sycl = submitsSycl(program, kernel);
  return all.flatMap((atomic) => {
    const { scope, target } = atomic.effect;
    const global = scope === "block" ? paths(target).filter((path) => isGlobal(flow, path, sycl)) : [];
    if (global.length === 0) return [];
    const users = all.filter(({ effect }) => mayBe(effect.target, target));
    const blocks = new Set(users.map(onlyBlock).map((test) => test && `${test.subject.key} ${test.value}`));
    if (blocks.size === 1 && !blocks.has(undefined)) return [];
    const hasSlots = global.every((path) => pickedBy(flow, path).length > 0);
    if (isInLastBlock(flow, atomic, hasSlots) && !users.some((other) => exclusive(other, atomic))) return [];
    const own = syclLaunchOf(flow, atomic);
    const launches = sycl ? (own ? [own] : []) : launchesOf(program, kernel);
    const launch = launches.find(({ effect }) => !isSingleBlock(effect.grid) && canReach(kernel, effect, atomic));
    if (global.some((path) => isOwned(flow, path, atomic, launch?.effect.grid))) return [];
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

/** The axes of the block's number that pick a slot, with "?" for anything else that may tell blocks apart. */
function pickedBy(flow: Flow, { steps }: Path): string[] {
  const seen = new Set<string>();
  const picks = (part: Value): string[] => {
    if (part.kind === "either") return part.options.flatMap(picks);
    if (part.kind === "computed") {
      // A remainder wraps round, and a quotient of the block's own number puts blocks together.
      const [left] = part.operands;
      const groups = (part.op === "/" || part.op === ">>") && left?.kind === "path" && left.root.name === "blockIdx";
      if (part.op === "%" || part.op === "&" || groups) return [];
      return part.op === "?" ? ["?"] : part.operands.flatMap(picks);
    }
    if (part.kind !== "path") return [];
    const { root } = part;
    if (root.name === "blockIdx") return [describe(part)];
    if (/^(min|max)$/.test(root.name)) return (root.args ?? []).flatMap(picks);
    if (root.kind === "result") return SAME_IN_EVERY_BLOCK.test(root.name) ? [] : ["?"];
    if (root.kind === "global" && !root.fact)
      return SAME_IN_EVERY_BLOCK.test(root.name) || /^[A-Z_\d]+$/.test(root.name) ? [] : ["?"];
    // Data that each thread loads for itself can name any slot; data that is loaded for a whole block may name its own.
    if (root.kind !== "local")
      return indexesOf(part)
        .filter((index) => !isPerThread(flow, index))
        .flatMap(picks);
    if (seen.has(root.key)) return [];
    seen.add(root.key);
    const values = valuesOf(flow, root);
    const moved = (value: Value): readonly Value[] =>
      value.kind === "path" && value.offset ? indexesOf(value) : [value];
    return values.length === 0 ? ["?"] : values.flatMap(moved).flatMap(picks);
  };
  return indexesOf({ steps }).flatMap(picks);
}

/** Whether a slot may belong to one block. A doubt counts as yes. */
function isOwned(flow: Flow, path: Path, atomic: Atomic, grid: Value | undefined): boolean {
  const axes = pickedBy(flow, path);
  const tested = pathsIn(onlyBlock(atomic)?.subject ?? UNKNOWN)
    .filter(({ root }) => root.name === "blockIdx")
    .map(describe);
  const spread = AXES.filter((_, position) => (numberOf(extentsOf(grid)?.[position] ?? constant(1)) ?? 2) > 1);
  return (
    axes.includes("?") || (axes.length > 0 && spread.every((axis) => axes.includes(axis) || tested.includes(axis)))
  );
}

function isPerThread(flow: Flow, index: Value, depth = 0): boolean {
  if (index.kind === "computed")
    return index.op !== "/" && index.op !== ">>" && index.operands.some((operand) => isPerThread(flow, operand, depth));
  if (index.kind !== "path") return false;
  if (/^(threadIdx|get_global_(linear_)?id)$/.test(index.root.name)) return true;
  return (
    depth < MAX_LOCAL_HOPS &&
    assignmentsTo(flow, index).some(({ effect }) => isPerThread(flow, effect.value, depth + 1))
  );
}

/** The test, such as `blockIdx.x == 0`, that confines a node to one block. */
function onlyBlock(atomic: Atomic): Assume | undefined {
  const identifies = (value: Value): boolean => {
    if (value.kind === "path")
      return /^(blockIdx|get_group(_linear_id)?|get_global_(linear_)?id)$/.test(value.root.name);
    return value.kind === "computed" && /^[-+*]$/.test(value.op) && value.operands.some(identifies);
  };
  return guardsOf(atomic).find(({ test: { subject, relation } }) =>
    subject.kind === "computed" && subject.op === "=="
      ? relation === "!=" && subject.operands.some(identifies)
      : relation === "==" && identifies(subject),
  )?.test;
}

function extentsOf(grid: Value | undefined): readonly Value[] | undefined {
  if (grid?.kind === "computed" && grid.op === "list") return grid.operands;
  return grid?.kind === "path" ? (grid.root.items ?? grid.root.args) : undefined;
}

function isSingleBlock(grid: Value | undefined): boolean {
  const extents = extentsOf(grid);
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
