import { PINNED_TYPE } from "../apis/gpu";
import { CONTAINER_TYPE } from "../apis/host";
import type { Program } from "./program";
import type { Resolved } from "./types";

/** Whether a type is a container whose allocator hands out page-locked memory. */
export function isPinned({ apis, calls, sources, types }: Program, type: Resolved): boolean {
  if (PINNED_TYPE.test(type.name)) return true;
  const written = type.classes.length === 0 && CONTAINER_TYPE.test(type.name) ? type.args[1] : undefined;
  if (!written) return false;
  const allocator = types.resolve(written);
  const pins = (word: string): boolean => {
    const row = apis.row(word);
    return row?.does === "allocate" && row.memory === "pinned";
  };
  return (
    PINNED_TYPE.test(allocator.name) ||
    types
      .methods(allocator.classes, "allocate")
      .flatMap(({ fact, instance }) => calls.definitions(fact, instance.fact))
      .some((fn) => [...sources.words(fn).all].some(pins))
  );
}
