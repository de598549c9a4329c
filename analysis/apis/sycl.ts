/** Members of SYCL 2020's `queue`, `handler` and `event`. Every command returns an event. */

export type Command =
  /** Arguments from `after` on are events that the command depends on. */
  | {
      readonly does: "copy";
      readonly target: number;
      readonly source: number;
      readonly after: number;
      readonly fill?: boolean;
    }
  /** It counts as a wait for its event when it asks for this descriptor. */
  | { readonly does: "query"; readonly descriptor: string }
  /** A "hint" runs none of the program's code, and matters only for the events that it depends on. */
  | { readonly does: "kernel" | "submit" | "barrier" | "depend" | "wait" | "host-task" | "hint" };

export const COMMANDS: ReadonlyMap<string, Command> = new Map<string, Command>([
  ["memcpy", { does: "copy", target: 0, source: 1, after: 3 }],
  // Unlike memcpy, copy takes its source first.
  ["copy", { does: "copy", target: 1, source: 0, after: 3 }],
  ["memset", { does: "copy", target: 0, source: 1, after: 3, fill: true }],
  ["fill", { does: "copy", target: 0, source: 1, after: 3, fill: true }],
  ["parallel_for", { does: "kernel" }],
  ["parallel_for_work_group", { does: "kernel" }],
  ["single_task", { does: "kernel" }],
  ["host_task", { does: "host-task" }],
  ["prefetch", { does: "hint" }],
  ["mem_advise", { does: "hint" }],
  ["update_host", { does: "hint" }],
  ["submit", { does: "submit" }],
  ["ext_oneapi_submit_barrier", { does: "barrier" }],
  ["ext_oneapi_barrier", { does: "barrier" }],
  ["submit_barrier", { does: "barrier" }],
  ["depends_on", { does: "depend" }],
  ["wait", { does: "wait" }],
  ["wait_and_throw", { does: "wait" }],
  // The time of a command's end is not given before that end.
  ["get_profiling_info", { does: "query", descriptor: "command_end" }],
  // This returns at once. To stay quiet, code that asks is taken to act on the answer.
  ["get_info", { does: "query", descriptor: "command_execution_status" }],
]);

/** Commands that no other library spells this way, so they count even when the object's type is unknown. */
export const UNMISTAKABLE = /^(memcpy|memset|wait_and_throw|ext_oneapi_\w+|single_task|depends_on)$/;
export const SYCL_TYPE = /^(queue|handler|event)$/;
export const SYCL_HEADER = /sycl|^(dpct|oneapi)\//i;
export const IN_ORDER = "in_order";

/** The memory that `sycl::malloc` gives for a `usm::alloc` enumerator, by its qualified name. */
export function usmKindNamed(name: string): "pinned" | "managed" | undefined {
  return name.endsWith("alloc::host") ? "pinned" : name.endsWith("alloc::shared") ? "managed" : undefined;
}
