/** Which host functions can give a kernel a rival. Only their flows are worth lowering. */
import type { FunctionFact } from "../../facts/outline";
import { nodesOf, type Flow } from "../../flow/graph";
import { isDeviceOnly } from "../../program/calls";
import type { Program } from "../../program/program";

const HOST_ATOMICS = "atomic atomic_ref fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max".split(
  " ",
);

/** Get it with `program.shared(Sharing)`. */
export class Sharing {
  /** Whether a host function, or one that it calls, selects a GPU or updates memory atomically. */
  readonly mayShare: (host: FunctionFact) => boolean;

  constructor(private readonly program: Program) {
    const { calls, memory, sources } = program;
    const words = memory.remember(() => [
      ...HOST_ATOMICS,
      ...program.apis.names((row) => row.does === "set-device" || (row.does === "atomic" && row.scope === "host")),
    ]);
    const files = memory.remember(() => new Set(words(undefined).flatMap((word) => sources.filesUsing(word))));
    const shares = (fn: FunctionFact): boolean =>
      files(undefined).has(fn.file) &&
      !isDeviceOnly(fn) &&
      words(undefined).some((word) => sources.words(fn).all.has(word));
    const definedBesideSharer = memory.remember((word: string) =>
      (["function", "class"] as const).some((kind) =>
        sources.filesDefining(kind, word).some((file) => files(undefined).has(file)),
      ),
    );
    this.mayShare = memory.remember(
      (host: FunctionFact) => shares(host) || calls.calleesAmong(host, definedBesideSharer).some(shares),
    );
  }

  /** Whether a flow's host code, or a call that it leaves, names an atomic operation. */
  mayUpdateOnHost(flow: Flow): boolean {
    const { apis, sources } = this.program;
    const left = nodesOf(flow, "call").flatMap(({ effect }) => effect.callee ?? []);
    const words = [...HOST_ATOMICS, ...apis.names((row) => row.does === "atomic" && row.scope === "host")];
    return (
      nodesOf(flow, "atomic").length > 0 ||
      [...new Set([...flow.frames.map(({ fn }) => fn), ...left])].some((fn) =>
        words.some((word) => sources.words(fn).all.has(word)),
      )
    );
  }

  /** Whether a function calls one of some others. */
  callsAny(host: FunctionFact, others: ReadonlySet<FunctionFact>): boolean {
    return [...others].some((other) => this.program.calls.callers(other).includes(host));
  }
}
