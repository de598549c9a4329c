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
  | { readonly does: "kernel" | "submit" | "barrier" | "depend" | "wait" | "host-task" };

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
  // These run no kernel either, and matter only for the events that they depend on.
  ["prefetch", { does: "host-task" }],
  ["mem_advise", { does: "host-task" }],
  ["update_host", { does: "host-task" }],
  ["submit", { does: "submit" }],
  ["ext_oneapi_submit_barrier", { does: "barrier" }],
  ["ext_oneapi_barrier", { does: "barrier" }],
  ["submit_barrier", { does: "barrier" }],
  ["depends_on", { does: "depend" }],
  ["wait", { does: "wait" }],
  ["wait_and_throw", { does: "wait" }],
]);

/** Commands that no other library spells this way, so they count even when the object's type is unknown. */
export const UNMISTAKABLE = /^(memcpy|memset|wait_and_throw|ext_oneapi_\w+|single_task|depends_on)$/;
export const SYCL_TYPE = /^(queue|handler|event)$/;
export const IN_ORDER = "in_order";
