/** Stream capture and graphs. All work is enqueued through here, since it may go into a graph instead of running. */
import type { Call } from "../facts/code";
import type { Span } from "../facts/span";
import { mayBe } from "./alias";
import type { Copy, Launch, Record } from "./effects";
import { enterClosure } from "./inlining";
import { stateOf } from "./library-state";
import type { Lowering } from "./lowering";
import type { Value } from "./values";

type Work = Copy | Launch;

interface Capture {
  /** The stream that it began on, and those that were forked from it. */
  readonly streams: Value[];
  readonly events: Value[];
  readonly nodes: Work[];
}

export function enqueue(lowering: Lowering, effect: Work | Record, at: Span, call?: Call): void {
  stateOf(lowering, Graphs).enqueue(effect, at, call);
  // The atomics of a device lambda are found in the flow of the function that launches it.
  for (const code of lowering.request.atomics && effect.kind === "launch" ? effect.args : [])
    if (code.kind === "closure") enterClosure(lowering, code, { name: "lambda", args: [], at });
}

export class Graphs {
  private captures: Capture[] = [];
  private readonly graphs: { readonly name: Value; readonly nodes: Work[] }[] = [];
  /** The graph that a node is being added to by hand. */
  private building: Work[] | undefined;

  constructor(private readonly lowering: Lowering) {}

  /** Whether work that is given to a stream now runs only later, in a graph. */
  defers(stream: Value): boolean {
    return this.building !== undefined || this.captureOf(stream) !== undefined;
  }

  enqueue(effect: Work | Record, at: Span, call?: Call): void {
    const capture = this.captureOf(effect.stream);
    if (effect.kind === "record") capture?.events.push(effect.event);
    else (this.building ?? capture?.nodes)?.push(effect);
    if (!this.building) this.lowering.emit(capture ? { ...effect, captured: true } : effect, at, call);
  }

  begin(stream: Value): void {
    this.captures.push({ streams: [stream], events: [], nodes: [] });
  }

  /** A stream that waits for a captured event joins the capture. */
  fork(stream: Value, event: Value): void {
    this.captures.find(({ events }) => events.some((known) => mayBe(known, event)))?.streams.push(stream);
  }

  end(stream: Value, graph: Value): void {
    const capture = this.captureOf(stream) ?? this.captures.at(-1);
    this.captures = this.captures.filter((other) => other !== capture);
    this.graphs.push({ name: graph, nodes: capture?.nodes ?? [] });
  }

  /** An executable graph or a clone has the nodes that its source has now. */
  derive(graph: Value, source: Value): void {
    this.graphs.push({ name: graph, nodes: [...this.nodesOf(source)] });
  }

  /** Puts the work that `lower` enqueues into a graph. */
  add(graph: Value, lower: () => void): void {
    this.building = this.nodesOf(graph);
    lower();
    this.building = undefined;
  }

  launch(graph: Value, stream: Value, at: Span, call?: Call): void {
    for (const node of [...this.nodesOf(graph)])
      this.enqueue({ ...node, stream, streamUnknown: false, blocking: false, inGraph: true }, at, call);
  }

  private captureOf(stream: Value): Capture | undefined {
    return this.captures.find(({ streams }) => streams.some((known) => mayBe(known, stream)));
  }

  private nodesOf(name: Value): Work[] {
    const graph = this.graphs.findLast((known) => mayBe(known.name, name)) ?? { name, nodes: [] };
    if (!this.graphs.includes(graph)) this.graphs.push(graph);
    return graph.nodes;
  }
}
