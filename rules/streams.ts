/** What the two rules on streams share: their tasks, and how they word a pair of accesses. */
import {
  nameOfMemory,
  nameOfStream,
  nameOfWork,
  Streamed,
  type Access,
  type Conflict,
  type Gap,
  type Program,
  type Site,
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

/** "`blur` on line 9", or the call that leads to that work. */
export function workAt(program: Program, { node }: Access, site: Site, from: Site): string {
  const name = site.at === node.at ? nameOfWork({ program }, node) : "the work";
  return `${name === "the work" ? name : code(name)} ${program.where(site.at, from.at)}`;
}

/** The stream of the earlier work, told from that of the later one. */
export function otherStream({ earlier, later }: Conflict): string {
  if (streamOf(earlier) !== streamOf(later)) return streamOf(earlier);
  return earlier.node.effect.stream.kind === "constant" ? "another GPU's default stream" : "another stream";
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
    return {
      steps: [step(later), step(earlier, otherStream(cause))],
      missing: { first: 1, then: 0, label: "no event or wait" },
      needsThreads: false,
    };
  }
  const { access, given, missing } = cause;
  const at = (given.root.kind === "param" ? given.root.variable?.nameAt : undefined) ?? access.node.frame.fn.nameAt;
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
