import type { FunctionFact } from "../facts/outline";
import { nodesOf, type Flow } from "../flow/graph";
import type { Invocation } from "../flow/inlining";
import type { Constants, Request } from "../flow/lowering";
import { numberOf } from "../flow/operators";
import { targetsOf } from "../flow/values";
import { MAX_LOCK_WRAPPERS } from "../limits";
import { isKernel } from "../program/calls";
import type { Program } from "../program/program";
import { reachable } from "../program/reachable";
import { isPartOfCaller } from "./parts-of-caller";
import { balancesLocks, summarise, type Callee, type Summary } from "./summary";

type Lower = (fn: FunctionFact, request: Request) => Flow;
type Test = (fn: FunctionFact) => boolean;

export function constantsOf({ args }: Invocation): Constants {
  return args.map(({ value }) => numberOf(value));
}

/** What calls do. A function is lowered for its summary only where its words leave the answer open. */
export class Summaries {
  /** Whether a call may return with a lock taken or released. */
  readonly changesLocks: Test;
  /** By the constants that its conditions test, as JSON. */
  private readonly specialised: (constants: string, fn: FunctionFact) => Summary;
  private readonly leadsToGpu: (summary: Summary) => boolean;
  private readonly leadsStraightToGpu: (summary: Summary) => boolean;

  constructor(
    private readonly program: Program,
    private readonly lower: Lower,
  ) {
    this.specialised = program.memory.rememberPairs((key: string, fn: FunctionFact) =>
      this.read(
        fn,
        (JSON.parse(key) as (number | null)[]).map((number) => number ?? undefined),
      ),
    );
    this.leadsToGpu = this.leading(({ calls }) => calls);
    this.leadsStraightToGpu = this.leading(({ calls }) => calls.filter(({ central }) => central));
    this.changesLocks = program.steady.answers(this.lockWrappers(MAX_LOCK_WRAPPERS));
  }

  /** Calls that differ only in numbers which decide nothing share one summary. */
  of(fn: FunctionFact, constants: Constants = []): Summary {
    const general = this.specialised("[]", fn);
    const deciding = constants.map((number, position) => (general.tests.includes(position) ? number : undefined));
    return deciding.some((number) => number !== undefined) ? this.specialised(JSON.stringify(deciding), fn) : general;
  }

  /** Whether a call does something on the GPU, at any depth. With `straight`, calls in side branches do not count. */
  acts(fn: FunctionFact, constants: Constants, straight: boolean): boolean {
    const { reach } = this.program;
    if (reach.actsItself(fn)) return true;
    return reach.acts(fn) && (straight ? this.leadsStraightToGpu : this.leadsToGpu)(this.of(fn, constants));
  }

  private leading(callsOf: (summary: Summary) => Summary["calls"]): (summary: Summary) => boolean {
    const { memory, reach, steady } = this.program;
    const search = reachable<Summary>(
      memory,
      (summary) => summary.acts || callsOf(summary).some(({ fn }) => reach.actsItself(fn)),
      (summary) => callsOf(summary).flatMap(({ fn, constants }) => (reach.acts(fn) ? [this.of(fn, constants)] : [])),
    );
    return steady.answers(search);
  }

  private read(fn: FunctionFact, constants: Constants): Summary {
    const { calls, types } = this.program;
    const callees: Callee[] = [];
    // Only numbers that are written somewhere are handed on, or a function that calls itself with `n + 1` never ends.
    const written =
      constants.length > 0 && new Set([...constants, ...this.of(fn).calls.flatMap((call) => call.constants)]);
    const flow = this.lower(fn, {
      watch: [],
      atomics: false,
      constants,
      decide(lowering, target, invocation) {
        if (isKernel(target.fn) || lowering.graph.inside.once) return "leave";
        if (isPartOfCaller(lowering, target, invocation)) return "follow";
        const { guard } = lowering.graph.branch;
        const given = constantsOf(invocation).map((number) => (!written || written.has(number) ? number : undefined));
        callees.push({ fn: target.fn, constants: given, guard });
        return "leave";
      },
    });
    for (const { effect, frame, guard } of nodesOf(flow, "call")) {
      // A caller may know the class of an object that is unknown here.
      const { name, callee, receiver } = effect;
      const unknown = !callee && receiver && (!receiver.type || types.resolve(receiver.type).open);
      const namesakes = unknown ? calls.callees(frame.fn).filter((other) => other.name === name) : [];
      const handed = effect.args.flatMap(targetsOf);
      for (const other of [...namesakes, ...handed.map((target) => target.fn)])
        callees.push({ fn: other, constants: [], guard });
    }
    return summarise(flow, callees, ({ type }) => !type || !types.resolve(type).arithmetic);
  }

  /** Each level of wrappers is judged with those below it in sight, so a lock and an unlock through wrappers cancel out. */
  private lockWrappers(levels: number): Test {
    const { calls, memory, reach } = this.program;
    const below = levels > 1 ? this.lockWrappers(levels - 1) : undefined;
    return memory.remember((fn: FunctionFact) => {
      if (isKernel(fn)) return false;
      if (!below || !calls.callees(fn).some(below)) return below ? below(fn) : reach.handlesLock(fn) && this.leaks(fn);
      return this.leaks(fn, below);
    });
  }

  private leaks(fn: FunctionFact, wrapper?: Test): boolean {
    const decide: Request["decide"] = (_, target) => (wrapper?.(target.fn) ? "follow" : "leave");
    return !balancesLocks(this.lower(fn, { watch: [], atomics: false, decide }));
  }
}
