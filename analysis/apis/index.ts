import type { Model } from "../settings";
import { ALGORITHM_SCOPES } from "./algorithms";
import { CLASS_WORD } from "./classes";
import { DEVICE_ATOMICS, GPU } from "./gpu";
import { GUARD_TYPE, HOST, SCOPED } from "./host";
import { familyRow, LIBRARIES } from "./libraries";
import type { MemoryKind, Row } from "./rows";

const ENQUEUES: readonly Row["does"][] = ["copy", "launch", "work"];
const OF_LIBRARIES = new Set<Row["does"]>([
  "work",
  "configure",
  "use",
  "message",
  "complete",
  "flag",
  "capture",
  "graph-node",
  "graph-copy",
]);
const BUILT_IN: ReadonlyMap<string, Row> = new Map(
  Object.entries({ ...HOST, ...GPU, ...LIBRARIES, ...DEVICE_ATOMICS }),
);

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
    return ["<<<", ...ALGORITHM_SCOPES, ...this.names(({ does }) => ENQUEUES.includes(does))];
  }

  /** The functions that set a value on a handle or a kernel. */
  configurers(): string[] {
    return ["setArg", ...this.names(({ does }) => does === "configure")];
  }

  /** The functions that allocate memory of some kinds. */
  allocators(...kinds: readonly MemoryKind[]): string[] {
    return this.names((row) => row.does === "allocate" && kinds.includes(row.memory));
  }

  /** The names of the functions whose row passes a test, in all their spellings. */
  names(test: (row: Row, name: string) => boolean): string[] {
    const names: string[] = [];
    this.rows.forEach((row, name) => {
      if (test(row, name)) for (const suffix of suffixesOf(name, row)) names.push(name + suffix);
    });
    return names;
  }

  /** Whether a function may enqueue or order work through a library, by a word that it holds. */
  isLibraryWord(word: string): boolean {
    const row = this.row(word) ?? familyRow(word);
    return row ? OF_LIBRARIES.has(row.does) : ALGORITHM_SCOPES.includes(word) || CLASS_WORD.test(word);
  }
}

const VERSION_SUFFIX = /(_v\d)?(_64|_ptsz|_ptds|_spt)?$/;

function isVersioned(name: string): boolean {
  return name.includes("_v") || name.includes("_pt") || name.endsWith("_spt") || name.endsWith("_64");
}

/** Headers map the plain names to these, and code that loads a library at run time writes them out. */
function suffixesOf(name: string, row: Row): readonly string[] {
  if (name.includes("blas")) return name.startsWith("cu") ? ["", "_v2", "_64", "_v2_64"] : [""];
  if (!row.dialect || !/^(cu|cuda|hip)[A-Z]/.test(name)) return [""];
  if (row.dialect === "hip") return ["", "_spt"];
  const perThread = row.does === "copy" && row.stream === undefined ? "_ptds" : "_ptsz";
  return row.dialect === "driver" ? ["", "_v2", perThread, `_v2${perThread}`] : ["", perThread];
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
