/** What the two rules on streams share: their tasks, and how they word a pair of accesses. */
import {
  nameOfMemory,
  nameOfStream,
  Streamed,
  type Access,
  type Conflict,
  type Gap,
  type Program,
  type Unordered,
} from "../analysis/queries";
import { code } from "./evidence";
import type { Finding, Race, Task } from "./rule";

export function tasksOnStreams(program: Program, judge: (found: Unordered) => readonly Finding[]): () => Task[] {
  const streamed = program.shared(Streamed);
  return () =>
    streamed
      .files()
      .map((file) => ({ file, run: () => streamed.functionsIn(file).flatMap((fn) => judge(streamed.of(fn))) }));
}

const VERBS = { read: "reads", write: "writes", update: "updates", poll: "reads" } as const;

/** "writes `tile`" */
export function doing({ node: { effect }, mode, place }: Access): string {
  return `${effect.kind === "launch" && effect.frees ? "frees" : VERBS[mode]} ${code(nameOfMemory(place))}`;
}

export function streamOf({ node }: Access): string {
  return nameOfStream(node.effect.stream);
}

/** The work that is enqueued later runs first. */
export function raceOf(cause: Conflict | Gap): Race {
  const step = (access: Access, lane = streamOf(access)): Race["steps"][number] => ({
    lane,
    at: access.node.at,
    label: doing(access),
  });
  if ("earlier" in cause) {
    const { earlier, later } = cause;
    const lane = streamOf(earlier) === streamOf(later) ? `another ${streamOf(later).replace(/^the /, "")}` : undefined;
    return {
      steps: [step(later, lane), step(earlier)],
      missing: { first: 1, then: 0, label: "no event or wait" },
      needsThreads: false,
    };
  }
  const { access, given, missing } = cause;
  const at = given.root.variable?.nameAt ?? access.node.frame.fn.nameAt;
  const caller = {
    lane: nameOfStream(given),
    at,
    label: `the caller's ${missing === "fork" ? "earlier" : "next"} work`,
  };
  return {
    steps: missing === "fork" ? [step(access), caller] : [caller, step(access)],
    missing: { first: 1, then: 0, label: `no ${missing}` },
    needsThreads: false,
  };
}
