import { hostMemoryOf } from "../apis/classes";
import { CONTAINER_TYPE } from "../apis/host";
import type { Type } from "../facts/code";
import type { FunctionFact } from "../facts/outline";
import { hasBody } from "./calls";
import type { Program } from "./program";
import { namedType, type Resolved } from "./types";

/** Memory that the host and the GPU both use in place. */
export type SharedMemory = "pinned" | "managed";

/** The type of a pointer into memory whose elements a library does not name. */
export const VOID_POINTER: Type = { ...namedType("void"), pointers: 1 };

/** The memory of a container, if its allocator hands out page-locked or managed memory. */
export function hostMemoryIn(program: Program, type: Resolved): SharedMemory | undefined {
  const { calls, types } = program;
  const written = type.classes.length === 0 && CONTAINER_TYPE.test(type.name) ? type.args[1] : undefined;
  const allocator = written && types.resolve(written);
  if (!allocator) return CONTAINER_TYPE.test(type.name) ? hostMemoryOf(type.name) : undefined;
  if (allocator.name === "usm_allocator") return allocator.args[1]?.type.name === "shared" ? "managed" : "pinned";
  return (
    hostMemoryOf(allocator.name) ??
    types
      .methods(allocator.classes, "allocate")
      .flatMap(({ fact, instance }) => calls.definitions(fact, instance.fact))
      .map((fn) => memoryFrom(program, fn, true))
      .find(Boolean)
  );
}

/** The memory that a function gets from an allocator, from a pool, or with `further`, from a function that it calls. */
function memoryFrom(program: Program, fn: FunctionFact, further: boolean): SharedMemory | undefined {
  const { apis, names, sources, types } = program;
  const { all, called } = sources.words(fn);
  const fields = types.ownerOf(fn)?.fields.filter(({ name }) => all.has(name)) ?? [];
  for (const word of [fn.returns.name, ...fields.map(({ type }) => type.name), ...all]) {
    const row = apis.row(word);
    const memory = row?.does === "allocate" ? row.memory : hostMemoryOf(word);
    if (memory === "pinned" || memory === "managed") return memory;
  }
  for (const word of further ? called : []) {
    const [callee = names.declaration(word, fn.file)] = names.lookup("function", word, [], fn, hasBody);
    const memory = callee && (hasBody(callee) ? memoryFrom(program, callee, false) : hostMemoryOf(callee.returns.name));
    if (memory) return memory;
  }
  return undefined;
}
