import { hostMemoryOf, POOL_TYPE } from "../apis/classes";
import { CONTAINER_TYPE, METHODS } from "../apis/host";
import { usmKindNamed } from "../apis/sycl";
import type { Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { hasBody } from "./calls";
import type { Program } from "./program";
import { namedType, type Instance, type Resolved } from "./types";

/** Memory that the host and the GPU both use in place. `pooled` memory is given back without a wait. */
export interface HostMemory {
  readonly memory: "pinned" | "managed";
  readonly pooled?: boolean;
}

/** The type of a pointer into memory whose elements a library does not name. */
export const VOID_POINTER: Type = { ...namedType("void"), pointers: 1 };

/** The memory of a container, if its allocator hands out page-locked or managed memory. */
export function hostMemoryIn(program: Program, type: Resolved): HostMemory | undefined {
  const { apis, types } = program;
  if (type.classes.length > 0 || !CONTAINER_TYPE.test(type.name)) return undefined;
  const allocator = type.args[1] && types.resolve(type.args[1]);
  const named =
    allocator?.name === "usm_allocator"
      ? usmKindNamed(`alloc::${allocator.args[1]?.type.name ?? ""}`)
      : [type, allocator, allocator?.args[1]?.type].map((part) => hostMemoryOf(part?.name ?? "")).find(Boolean);
  if (named) return { memory: named };
  const memory = memoryFrom(program, allocator?.classes ?? [], "allocate");
  if (!memory) return undefined;
  const freeing = wordsOfMethod(program, allocator?.classes ?? [], "deallocate");
  const waits = freeing.some((word) => /^(release|wait|record)/.test(apis.row(word)?.does ?? ""));
  return { memory, pooled: !waits && freeing.some((word) => POOL_TYPE.test(word) || METHODS.get(word) === "insert") };
}

/** The memory that a method of some classes hands out, such as `allocate` or `operator new`. */
export function memoryFrom(
  program: Program,
  classes: readonly Instance[],
  method: string,
): HostMemory["memory"] | undefined {
  return wordsOfMethod(program, classes, method)
    .map((word) => {
      const row = program.apis.row(word);
      return row?.does === "allocate" ? row.memory : hostMemoryOf(word);
    })
    .find((kind) => kind === "pinned" || kind === "managed");
}

function wordsOfMethod(program: Program, classes: readonly Instance[], method: string): string[] {
  return program.types
    .methods(classes, method)
    .flatMap(({ fact, instance }) => program.calls.definitions(fact, instance.fact))
    .flatMap((fn) => wordsBehind(program, fn));
}

/** A function's words, the types of the members that it names, and the words and types of what it calls. */
function wordsBehind({ names, sources, types }: Program, fn: FunctionFact): string[] {
  const { all, called } = sources.words(fn);
  const fields = types.ownerOf(fn)?.fields.filter(({ name }) => all.has(name)) ?? [];
  const callees = [...called].flatMap((word) => {
    const [callee = names.declaration(word, fn.file)] = names.nearest(
      "function",
      word,
      fn.file,
      (other) => hasBody(other) && other !== fn,
    );
    return callee ? [callee.returns.name, ...(hasBody(callee) ? sources.words(callee).all : [])] : [];
  });
  return [...all, ...fields.map(({ type }) => type.name), ...callees];
}
