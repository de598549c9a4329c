import type { FunctionFact } from "../facts/outline";
import type { Program } from "../program/program";
import { MAX_CONTEXTS_KEPT, MAX_FLOW_STEPS, MAX_FUNCTION_STEPS, MAX_NODES_KEPT, MAX_ORDERING_CALLS } from "../limits";
import { decide, decideForResult } from "../summaries/following";
import { Summaries } from "../summaries/summaries";
import { TooComplex } from "./budget";
import { Coverage } from "./coverage";
import { writtenIn, type Flow } from "./graph";
import { enterFunction } from "./inlining";
import { Lowering, type Request } from "./lowering";
import { Meanings } from "./meanings";
import { UNKNOWN, type Value } from "./values";

const ORDERING = ["copy", "record", "wait"] as const;

/** Lowers functions to flow graphs. Get it with `program.shared(Flows)`. */
export class Flows {
  /** What a host function does to streams, events, locks and symbols. */
  readonly of: (fn: FunctionFact) => Flow;
  /** The atomic operations of a function, on the host or on the device. */
  readonly atomicsOf: (fn: FunctionFact) => Flow;
  /** The number of nodes in `of`, which is still known when the flow has been let go. */
  readonly sizeOf: (fn: FunctionFact) => number;

  /** What a function returns. It costs far less than `of`. */
  readonly resultOf: (fn: FunctionFact) => Value;
  readonly summaries: Summaries;

  private meanings: Meanings;
  private readonly decide: Request["decide"];

  constructor(private readonly program: Program) {
    this.meanings = new Meanings(program);
    this.summaries = new Summaries(program, (fn, request) => this.lower(fn, request));
    this.decide = decide.bind(undefined, this.summaries);
    const kept = (atomics: boolean, most: number): Flows["of"] =>
      program.memory.rememberSome(
        (fn: FunctionFact) => this.lower(fn, { watch: [], atomics, decide: this.decide }),
        (flow) => flow.nodes.length,
        most,
      );
    this.of = program.shared(Coverage).counting(kept(false, MAX_NODES_KEPT));
    this.atomicsOf = kept(true, MAX_NODES_KEPT / 4);
    const forResult = { watch: [], atomics: false, decide: decideForResult.bind(undefined, this.summaries) };
    this.resultOf = program.memory.remember((fn: FunctionFact) => this.lower(fn, forResult).returns);
    this.sizeOf = program.memory.remember((fn: FunctionFact) => this.of(fn).nodes.length);
  }

  /** The same as `of`, with every access to some of its values. It is not remembered. */
  watching(fn: FunctionFact, watch: readonly Value[]): Flow {
    return this.lower(fn, { watch, atomics: false, decide: this.decide });
  }

  /** A flow for a question that follows calls of its own choice. It is not remembered. */
  observed(fn: FunctionFact, request: Pick<Request, "decide" | "observer">): Flow {
    return this.lower(fn, { watch: [], atomics: false, ...request });
  }

  private lower(fn: FunctionFact, request: Request): Flow {
    const { program } = this;
    const skip = (limit: number, outcome: string, unit = "flow steps"): void =>
      program.memory.skip({
        file: fn.file,
        reason: `\`${fn.name}\` passes the limit of ${limit} ${unit}: ${outcome}`,
      });
    if (!program.memory.frozen || this.meanings.size > MAX_CONTEXTS_KEPT) this.meanings = new Meanings(program);
    const { meanings } = this;
    let lowering = new Lowering(program, request, meanings);
    let returns: Value = UNKNOWN;
    try {
      returns = enterFunction(lowering, { fn, owner: program.types.ownerOf(fn), bindings: new Map() });
      for (const postponed of lowering.postponed) postponed();
      const { nodes } = lowering.graph;
      if (ORDERING.flatMap((kind) => writtenIn(nodes, kind)).length > MAX_ORDERING_CALLS) {
        skip(MAX_ORDERING_CALLS, "it was not analysed", "copies, records and waits");
        lowering = new Lowering(program, request, meanings);
      } else if (lowering.budget.exhausted) skip(MAX_FLOW_STEPS, "its later calls were followed only one level deep");
    } catch (error) {
      if (!(error instanceof TooComplex)) throw error;
      skip(MAX_FUNCTION_STEPS, "it was not analysed");
      lowering = new Lowering(program, request, meanings);
    }
    const { graph, frames } = lowering;
    const exit = graph.force(
      { kind: "pass" },
      { frame: frames[0] ?? { key: "", fn, depth: 0, args: [] }, at: fn.nameAt },
    );
    return { fn, nodes: graph.nodes, exit, frames, returns };
  }
}
