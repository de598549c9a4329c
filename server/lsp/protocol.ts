/** What the server adds to LSP. Only types, so that the extension can import it. */
import type { Fixture, FixtureResult, Progress, RunOptions } from "../../native-checks/types";

export type { ArmName, Fixture, FixtureResult, Progress, Tally, Trial, Verdict } from "../../native-checks/types";

/** The programs that build and start fixtures. Only the client names them: no file in a project can. */
export type Tools = Pick<RunOptions, "nvcc" | "cxx" | "launcher">;

export interface InitializationOptions {
  /** The client is the VS Code extension: it takes `Notifications` and implements `ExtensionCommand`. */
  readonly extension?: boolean;
  /** For the server's own command that runs fixtures. */
  readonly fixtures?: Tools;
}

/** Each takes a rule's id. */
export type ExtensionCommand = "fencelint.explainRule" | "fencelint.runFixture";

export interface Status {
  readonly checking: boolean;
  readonly files: number;
  readonly findings: number;
  /** Faults in fencelint.json, or in files that it names. */
  readonly setupErrors: number;
  readonly skipped: readonly { readonly uri: string; readonly reason: string }[];
}

export interface RulePage {
  readonly id: string;
  readonly summary: string;
  readonly uri: string;
}

export interface FixtureRun {
  readonly results: readonly FixtureResult[];
  /** By fixture id, a sentence on the evidence that ships with the product. */
  readonly recorded: Readonly<Record<string, string>>;
}

export interface Requests {
  /** Answers once every change so far is checked and its diagnostics are sent. `reload` reads all files again first. */
  "fencelint/check": { params: { readonly reload?: boolean }; result: Status };
  /** Without `id`, every rule. */
  "fencelint/rules": { params: { readonly id?: string }; result: readonly RulePage[] };
  /** `names` are rules or fixtures; none selects all. */
  "fencelint/fixtures": { params: { readonly names: readonly string[] }; result: readonly Fixture[] };
  "fencelint/fixtureArms": {
    params: { readonly id: string };
    result: { readonly hazard: string; readonly fixed: string };
  };
  /** Cancelling it ends the run's processes, and still answers with what had finished. */
  "fencelint/runFixtures": {
    params: { readonly names: readonly string[]; readonly tools?: Tools };
    result: FixtureRun;
  };
}

export interface Notifications {
  "fencelint/status": Status;
  "fencelint/fixtureProgress": Progress;
}
