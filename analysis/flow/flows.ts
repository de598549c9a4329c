import type { FunctionFact } from "../facts/outline";
import type { Program } from "../program/program";
import type { Flow } from "./graph";
import { enterFunction } from "./inlining";
import { FLOW_DEPTHS, MAX_FLOW_STEPS } from "../limits";
import { Lowering, TooComplex, type Request } from "./lowering";
import type { Value } from "./values";

/** Lowers functions to flow graphs. Get it with `program.shared(Flows)`. */
export class Flows {
  /** What a host function does to streams, events, locks and symbols. */
  readonly of: (fn: FunctionFact) => Flow;
  /** The atomic operations of a function, on the host or on the device. */
  readonly atomicsOf: (fn: FunctionFact) => Flow;

  constructor(private readonly program: Program) {
    this.of = program.memory.remember((fn: FunctionFact) => this.lower(fn, { watch: [], atomics: false }));
    this.atomicsOf = program.memory.remember((fn: FunctionFact) => this.lower(fn, { watch: [], atomics: true }));
  }

  /** The same as `of`, with every access to some of its values. It is not remembered. */
  watching(fn: FunctionFact, watch: readonly Value[]): Flow {
    return this.lower(fn, { watch, atomics: false });
  }

  private lower(fn: FunctionFact, request: Omit<Request, "depth">): Flow {
    const { program } = this;
    for (const [attempt, depth] of FLOW_DEPTHS.entries()) {
      try {
        const lowering = new Lowering(program, { ...request, depth });
        const returns = enterFunction(lowering, { fn, owner: program.types.ownerOf(fn), bindings: new Map() });
        const { graph, frames } = lowering;
        const exit = graph.force({ kind: "pass" }, { frame: frames[0] ?? rootFrame(fn), at: fn.nameAt });
        if (attempt > 0) this.skip(fn, `its calls were followed only ${depth} deep`);
        return { fn, nodes: graph.nodes, exit, frames, returns };
      } catch (error) {
        if (!(error instanceof TooComplex)) throw error;
      }
    }
    this.skip(fn, "it was not analysed");
    const exit = {
      id: 0,
      effect: { kind: "pass" as const },
      next: [],
      frame: rootFrame(fn),
      at: fn.nameAt,
      inside: { loops: [], once: false },
    };
    return { fn, nodes: [exit], exit, frames: [exit.frame], returns: { kind: "constant", key: "0", value: 0 } };
  }

  private skip(fn: FunctionFact, outcome: string): void {
    this.program.memory.skip({
      file: fn.file,
      reason: `\`${fn.name}\` passes the limit of ${MAX_FLOW_STEPS} flow steps: ${outcome}`,
    });
  }
}

function rootFrame(fn: FunctionFact): Flow["frames"][number] {
  return { key: "", fn, depth: 0, args: [] };
}
