/** Starts both arms once and asks them for trials in turn. The other end of this protocol is fixtures/harness.h. */
import { Child, describeFailure } from "./child";
import type { Context } from "./context";
import type { ArmName, Trial } from "./types";

/** Not anchored at the start, since a launcher may label each line. */
const ANSWER = /trial (\d+): (\d+) wrong in (\d+(?:\.\d+)?) ms$/;

type Answer = Pick<Trial, "wrongValues" | "milliseconds">;
type Program = "hazard" | "fixed";

export interface Plan {
  readonly programs: Readonly<Record<Program, string>>;
  readonly relay?: readonly string[];
  readonly hasControl: boolean;
  /** For each arm. */
  readonly trials: number;
}

/** A program that hung, crashed or broke the protocol. Its trials then prove nothing. */
export interface Breakdown {
  readonly arm: ArmName;
  readonly reason: string;
}

/** One process that answers requests, one at a time. */
class Session {
  readonly child: Child;
  private pending?: { readonly number: number; readonly settle: (answer: Answer) => void };

  constructor(command: readonly string[], { env, signal }: Context) {
    this.child = new Child(command, { env, signal, onLine: (line) => this.read(line) });
  }

  /** Nothing if the process ended instead. `number` counts the requests that the answering program has had. */
  ask(request: string, number: number, timeout: number): Promise<Answer | undefined> {
    const answer = new Promise<Answer>((settle) => (this.pending = { number, settle }));
    this.child.send(request);
    return this.child.within(timeout, Promise.race([answer, this.child.ended.then(() => undefined)]));
  }

  async breakdown(arm: ArmName): Promise<Breakdown> {
    const failure = (await this.child.ended) ?? "ended before its trials did";
    const messages = this.child.output.split(/\r?\n/).filter((line) => !ANSWER.test(line));
    return { arm, reason: describeFailure(`the ${arm} arm`, failure, messages.join("\n")) };
  }

  private read(line: string): void {
    const match = ANSWER.exec(line);
    if (!match) return;
    const { pending } = this;
    this.pending = undefined;
    if (pending?.number !== Number(match[1])) this.child.stop("answered a trial that was not asked for");
    else pending.settle({ wrongValues: Number(match[2]), milliseconds: Number(match[3]) });
  }
}

/** No process is left when this settles. */
export async function runTrials(
  { programs, relay, hasControl, trials }: Plan,
  context: Context,
  onTrial: (trial: Trial) => void,
): Promise<Breakdown | undefined> {
  const { timeouts } = context;
  const both = relay && new Session([...relay, programs.hazard, programs.fixed], context);
  const sessions = {
    hazard: both ?? new Session([programs.hazard], context),
    fixed: both ?? new Session([programs.fixed], context),
  };
  const address = both ? { hazard: "0", fixed: "1" } : { hazard: "", fixed: "" };
  const asked = { hazard: 0, fixed: 0 };
  const arms: ArmName[] = hasControl ? ["hazard", "fixed", "control"] : ["hazard", "fixed"];
  try {
    for (let index = 0; index < trials; index++) {
      for (const arm of arms) {
        const program = arm === "fixed" ? arm : "hazard";
        const request = address[program] + (arm === "control" ? arm : "trial");
        const timeout = asked[program] === 0 ? timeouts.start : timeouts.trial;
        const answer = await sessions[program].ask(request, ++asked[program], timeout);
        if (!answer) return await sessions[program].breakdown(arm);
        onTrial({ arm, index, ...answer });
      }
    }
    for (const { child } of Object.values(sessions)) child.closeInput();
    for (const arm of ["fixed", "hazard"] as const) {
      const { child } = sessions[arm];
      if (await child.within(timeouts.trial, child.ended)) return await sessions[arm].breakdown(arm);
    }
    return undefined;
  } finally {
    for (const { child } of Object.values(sessions)) child.stop("was stopped");
    await Promise.all(Object.values(sessions).map(({ child }) => child.ended));
  }
}
