import * as vscode from "vscode";
import type { Fixture, FixtureResult, Progress, Tools } from "../server/lsp/protocol";
import { type Entry, resultsPage } from "./results-page";
import type { Server } from "./server";

type Reporter = vscode.Progress<{ message?: string; increment?: number }>;

function configuredTools(): Tools {
  const settings = vscode.workspace.getConfiguration("fencelint.fixtures");
  return { nvcc: settings.get("nvcc"), cxx: settings.get("cxx"), launcher: settings.get("launcher") };
}

/** False, with an explanation, in Restricted Mode. */
export function mayRunFixtures(): boolean {
  if (vscode.workspace.isTrusted) return true;
  const message = "Running fixtures starts a compiler, so it needs a trusted workspace.";
  void vscode.window.showWarningMessage(message, "Manage Workspace Trust").then((choice) => {
    if (choice) void vscode.commands.executeCommand("workbench.trust.manage");
  });
  return false;
}

/** Runs fixtures, one run at a time, with cancellable progress and the results view. */
export class FixtureRuns implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private entries: readonly Entry[] = [];
  private running = false;

  constructor(private readonly server: Server) {}

  /** `names` are rules or fixtures; none runs all. */
  async run(names: readonly string[]): Promise<void> {
    if (!mayRunFixtures()) return;
    if (this.running) throw new Error("Fixtures are already running. Wait for them, or cancel them.");
    this.running = true;
    try {
      const fixtures = await this.server.request("fencelint/fixtures", { names });
      this.reveal(fixtures);
      const options = { location: vscode.ProgressLocation.Notification, title: "Running fixtures", cancellable: true };
      await vscode.window.withProgress(options, (reporter, token) => this.follow(names, reporter, token));
    } finally {
      this.running = false;
      this.update((entry) => (entry.result ? entry : { ...entry, stage: "stopped" }));
    }
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private async follow(names: readonly string[], reporter: Reporter, token: vscode.CancellationToken): Promise<void> {
    const listener = this.server.on("fencelint/fixtureProgress", (progress) => this.progressed(progress, reporter));
    try {
      const run = await this.server.request("fencelint/runFixtures", { names, tools: configuredTools() }, token);
      const resultOf = ({ id }: Fixture): FixtureResult | undefined => run.results.find((result) => result.id === id);
      this.update((entry) => ({ ...entry, result: resultOf(entry.fixture), recorded: run.recorded[entry.fixture.id] }));
    } finally {
      listener.dispose();
    }
  }

  private progressed(progress: Progress, reporter: Reporter): void {
    const { id } = progress;
    if (progress.stage === "trial") {
      reporter.report({ message: `${id}: trial ${progress.trial.index + 1}` });
      return;
    }
    const done = progress.stage === "done";
    reporter.report({ message: `${id}: ${progress.stage}`, increment: done ? 100 / this.entries.length : undefined });
    const change = done ? { result: progress.result } : { stage: progress.stage };
    this.update((entry) => (entry.fixture.id === id ? { ...entry, ...change } : entry));
  }

  private reveal(fixtures: readonly Fixture[]): void {
    this.entries = fixtures.map((fixture) => ({ fixture, stage: "waiting" }));
    if (!this.panel) {
      const options = { enableScripts: false, localResourceRoots: [], enableFindWidget: true };
      this.panel = vscode.window.createWebviewPanel(
        "fencelint.results",
        "Fixture Results",
        vscode.ViewColumn.Active,
        options,
      );
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.panel.reveal();
    this.update((entry) => entry);
  }

  private update(change: (entry: Entry) => Entry): void {
    this.entries = this.entries.map(change);
    if (this.panel) this.panel.webview.html = resultsPage(this.entries);
  }
}
