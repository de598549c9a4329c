/** Counts the GPU calls in the flows that the rules have asked for, so that "no findings" can say what it rests on. */
import { STREAM_TYPE } from "../apis/gpu";
import type { FunctionFact } from "../facts/outline";
import { spanKey } from "../facts/span";
import type { Program } from "../program/program";
import type { Flow, Node } from "./graph";
import { options } from "./values";

export const NO_CALLS = { copies: 0, launches: 0, waits: 0, unseenKernels: 0, unseenCalls: 0 };

/** Places in the source. Unseen are the launches whose kernel is out of sight, and such calls that are given a stream. */
export type Tally = Readonly<typeof NO_CALLS>;

interface Mark {
  readonly file: string;
  readonly kind: keyof Tally;
  readonly place: string;
}

export class Coverage {
  private readonly marks = new Map<FunctionFact, readonly Mark[]>();

  constructor(private readonly program: Program) {}

  /** The same as `flowOf`. Each flow is counted once, and for as long as it is valid. */
  counting(flowOf: (fn: FunctionFact) => Flow): (fn: FunctionFact) => Flow {
    const count = this.program.memory.remember(
      (fn: FunctionFact) => void this.marks.set(fn, marksIn(flowOf(fn))),
      (fn) => this.marks.delete(fn),
    );
    return (fn) => {
      const flow = flowOf(fn);
      count(fn);
      return flow;
    };
  }

  byFile(): Record<string, Tally> {
    const marks = new Map([...this.marks.values()].flat().map((mark) => [mark.kind + mark.place, mark]));
    const files: Record<string, typeof NO_CALLS> = {};
    for (const { file, kind, place } of marks.values()) {
      const tally = (files[file] ??= { ...NO_CALLS });
      // A helper that launches whatever it is given is understood once a caller names the kernel.
      if (kind !== "unseenKernels" || !marks.has(`launches${place}`)) tally[kind]++;
    }
    return files;
  }
}

export function total(tallies: readonly Tally[]): Tally {
  const sum = { ...NO_CALLS };
  for (const tally of tallies) for (const kind of Object.keys(sum) as (keyof Tally)[]) sum[kind] += tally[kind];
  return sum;
}

function marksIn({ nodes }: Flow): Mark[] {
  const marks = new Map<Node["at"], Mark>();
  for (const node of nodes) {
    const kind = kindOf(node);
    if (kind) marks.set(node.at, { file: node.at.file, kind, place: spanKey(node.at) });
  }
  return [...marks.values()];
}

function kindOf({ effect }: Node): keyof Tally | undefined {
  switch (effect.kind) {
    case "copy":
      return "copies";
    case "wait":
      return effect.incidental ? undefined : "waits";
    case "launch": {
      const named = options(effect.kernel).some(({ kind }) => kind === "functions" || kind === "closure");
      return !effect.guessed && (named || effect.library !== undefined) ? "launches" : "unseenKernels";
    }
    case "call": {
      const unseen = !effect.callee?.bodyAt || effect.cut;
      return unseen && effect.args.some(({ type }) => STREAM_TYPE.test(type?.type.name ?? ""))
        ? "unseenCalls"
        : undefined;
    }
    default:
      return undefined;
  }
}
