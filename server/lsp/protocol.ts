/** What the server adds to LSP. Only types, so that the extension can import it. */
import type { Location } from "vscode-languageserver/node";
import type { ShakeResult, ShakeRun } from "../../native-checks/shake/types";
import type { Fixture, FixtureResult, Progress, RunOptions } from "../../native-checks/types";

export type { ShakeRun } from "../../native-checks/shake/types";
export type { ArmName, Fixture, FixtureResult, Progress, Verdict } from "../../native-checks/types";

/** The programs that build and start fixtures and shaken commands. Only the client names them: no file in a project can. */
export interface Tools extends Pick<RunOptions, "nvcc" | "cxx"> {
  /** A program and its arguments, or one line that is split into them. */
  readonly launcher?: string | readonly string[];
}

export interface InitializationOptions {
  /** The client is the VS Code extension: it takes `Notifications` and implements `ExtensionCommands`. */
  readonly extension?: boolean;
  /** For the server's own command that runs fixtures. */
  readonly fixtures?: Tools;
}

/** The findings that touch a range: those of one rule, or all. */
export interface FindingAt extends Location {
  readonly rule?: string;
}

/** The commands that the server's links and actions name, each with its argument. A string is a rule's id. */
export interface ExtensionCommands {
  "fencelint.explainRule": string;
  "fencelint.runFixture": string;
  "fencelint.showPicture": FindingAt;
  "fencelint.shake": FindingAt;
  "fencelint.reveal": Location;
}

/** What a view shows. `title` is plain text, `body` HTML with no script, and `style` the CSS that it needs. */
export interface Page {
  readonly title: string;
  readonly body: string;
  readonly style: string;
}

export interface Status {
  readonly checking: boolean;
  /** The check is a project's first. */
  readonly indexing: boolean;
  readonly files: number;
  readonly findings: number;
  /** Faults in fencelint.json, or in files that it names. */
  readonly setupErrors: number;
  readonly skipped: readonly { readonly uri: string; readonly reason: string }[];
}

/** Both are paths. */
export interface Root {
  readonly root: string;
  /** The fencelint.json that governs it, or where one would go. */
  readonly config: string;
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

export interface ShakeRequest {
  /** One line, which is split into words and never sees a shell. */
  readonly command: string;
  readonly cwd: string;
  readonly sameOutput?: boolean;
  /** The token of an earlier result. */
  readonly replay?: string;
  /** Its sites are delayed first. */
  readonly finding?: FindingAt;
  readonly tools?: Tools;
}

export interface Link {
  readonly text: string;
  readonly href?: string;
}

/** A site whose delay breaks the command, in words. */
export interface ShakenSite {
  readonly place: Link;
  readonly description: string;
  /** The findings that have this site in their chain, and whether the counts confirm them. */
  readonly findings: readonly { readonly place: Link; readonly message: string }[];
  readonly confirms: boolean;
}

export interface ShakeReport {
  readonly result: ShakeResult;
  readonly sites: readonly ShakenSite[];
}

export interface Requests {
  /** Answers once every change so far is checked and its diagnostics are sent. `reload` reads all files again first. */
  "fencelint/check": { params: { readonly reload?: boolean }; result: Status };
  /** The projects that the opened folders belong to. */
  "fencelint/roots": { params: object; result: readonly Root[] };
  /** Null if no finding there has a race. */
  "fencelint/picture": { params: FindingAt; result: Page | null };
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
  /** Cancelling it ends the command's processes, and still answers. */
  "fencelint/shake": { params: ShakeRequest; result: ShakeReport };
}

export interface Notifications {
  "fencelint/status": Status;
  "fencelint/fixtureProgress": Progress;
  /** `stage` is in words. `runs` are those that have ended. */
  "fencelint/shakeProgress": { readonly stage: string; readonly runs?: readonly ShakeRun[] };
}
