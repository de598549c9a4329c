import type { Model } from "../settings";
import { DEVICE_ATOMICS, GPU } from "./gpu";
import { GUARD_TYPE, HOST, SCOPED } from "./host";
import type { MemoryKind, Row } from "./rows";

const ENQUEUES = new Set(["copy", "launch", "work"]);
const CONFIGURES = new Set(["configure"]);

const BUILT_IN: ReadonlyMap<string, Row> = new Map(Object.entries({ ...HOST, ...GPU, ...DEVICE_ATOMICS }));

/** Everything that is known about functions outside the workspace: the tables, and the user's models. */
export class Apis {
  private readonly rows: ReadonlyMap<string, Row>;
  private readonly guards = new Set<string>();

  constructor(models: readonly Model[]) {
    const modelled: [string, Row][] = [];
    for (const model of models) {
      const name = model.name.split("::").at(-1) ?? model.name;
      if (model.effect === "lock-guard") this.guards.add(name);
      else modelled.push([name, modelRow(model)]);
    }
    this.rows = modelled.length === 0 ? BUILT_IN : new Map([...BUILT_IN, ...modelled]);
  }

  row(name: string, scope: readonly string[] = []): Row | undefined {
    for (const part of scope) {
      const table = Object.hasOwn(SCOPED, part) ? SCOPED[part] : undefined;
      if (table && Object.hasOwn(table, name)) return table[name];
    }
    return this.rows.get(name) ?? (isVersioned(name) ? this.rows.get(name.replace(VERSION_SUFFIX, "")) : undefined);
  }

  isGuard(typeName: string): boolean {
    return GUARD_TYPE.test(typeName) || this.guards.has(typeName);
  }

  /** The functions that write a device symbol or find its address. */
  symbolWriters(): string[] {
    return this.names(
      (row) => row.does === "symbol-address" || (row.does === "copy" && row.symbolOffset !== undefined),
    );
  }

  /** The words by which a function may enqueue GPU work. */
  enqueuers(): string[] {
    return ["<<<", "thrust", "cub", "hipcub", "rocprim", ...this.names(({ does }) => ENQUEUES.has(does))];
  }

  /** The functions that set a value on a handle or a kernel. */
  configurers(): string[] {
    return this.names(({ does }) => CONFIGURES.has(does));
  }

  /** The functions that allocate memory of some kinds. */
  allocators(...kinds: readonly MemoryKind[]): string[] {
    return this.names((row) => row.does === "allocate" && kinds.includes(row.memory));
  }

  /** The names of the functions whose row passes a test. */
  names(test: (row: Row, name: string) => boolean): string[] {
    return [...this.rows].filter(([name, row]) => test(row, name)).map(([name]) => name);
  }
}

const VERSION_SUFFIX = /(_v\d)?(_ptsz|_ptds|_spt)?$/;

function isVersioned(name: string): boolean {
  return name.includes("_v") || name.includes("_pt") || name.endsWith("_spt");
}

function modelRow(model: Exclude<Model, { effect: "lock-guard" }>): Row {
  const optional = (position: number | undefined): number | undefined =>
    position === undefined ? undefined : position - 1;
  const dialect = "cuda";
  switch (model.effect) {
    case "copy-to-symbol":
      return {
        dialect,
        does: "copy",
        target: model.symbol - 1,
        source: model.source - 1,
        stream: optional(model.stream),
        direction: "to-device",
        symbolOffset: Infinity,
        blocking: model.stream === undefined,
      };
    case "copy-async":
      return {
        dialect,
        does: "copy",
        target: model.target - 1,
        source: model.source - 1,
        stream: optional(model.stream),
        direction: "unknown",
      };
    case "launch":
      return { dialect, does: "launch", kernel: model.kernel - 1, stream: optional(model.stream) };
    case "record-event":
      return { dialect, does: "record", event: model.event - 1, stream: optional(model.stream) };
    case "wait-event":
      return { dialect, does: "wait", on: "event", target: model.event - 1, by: optional(model.stream) };
    case "wait-stream":
      return { dialect, does: "wait", on: "stream", target: model.stream - 1 };
    case "wait-device":
      return { dialect, does: "wait-device" };
    case "lock":
    case "unlock":
      return { does: model.effect, mutex: model.mutex - 1 };
    case "allocate-pinned":
      return { dialect, does: "allocate", memory: "pinned", target: optional(model.target) };
    case "release":
      return { does: "release", target: model.target - 1 };
  }
}
