import type * as vscode from "vscode";
import type { Fixture, FixtureResult, Progress } from "../server/lsp/protocol";
import { type Entry, describeStage, fixturePage } from "./fixture-page";
import { pickFixture } from "./fixture-sources";
import { type Reporter, type Runner, configuredTools } from "./running";
import type { Server } from "./server";
import { View } from "./view";

/** Runs fixtures, and shows their results as they come. */
export class FixtureRuns implements vscode.Disposable {
  private readonly view = new View("fencelint.results");
  private entries: readonly Entry[] = [];

  constructor(
    private readonly server: Server,
    private readonly runner: Runner,
  ) {}

  /** `name` is a rule or a fixture. Without it, the user picks one. */
  async runOne(name?: string): Promise<void> {
    if (!this.runner.mayRun()) return;
    const chosen = name ?? (await pickFixture(this.server, "Run a fixture"))?.id;
    if (chosen !== undefined) await this.run([chosen]);
  }

  /** `names` are rules or fixtures; none runs all. */
  async run(names: readonly string[]): Promise<void> {
    const fixtures = await this.server.request("fencelint/fixtures", { names });
    await this.runner.run(
      "Running fixtures",
      (reporter, token) => {
        this.entries = fixtures.map((fixture) => ({ fixture }));
        this.view.show(fixturePage(this.entries, "running"));
        return this.follow(names, reporter, token);
      },
      (state) => this.view.update(fixturePage(this.entries, state)),
    );
  }

  dispose(): void {
    this.view.dispose();
  }

  private async follow(names: readonly string[], reporter: Reporter, token: vscode.CancellationToken): Promise<void> {
    const listener = this.server.on("fencelint/fixtureProgress", (progress) => this.progressed(progress, reporter));
    try {
      const run = await this.server.request("fencelint/runFixtures", { names, tools: configuredTools() }, token);
      const resultOf = ({ id }: Fixture): FixtureResult | undefined => run.results.find((result) => result.id === id);
      this.entries = this.entries.map(({ fixture }) => ({
        fixture,
        result: resultOf(fixture),
        recorded: run.recorded[fixture.id],
      }));
    } finally {
      listener.dispose();
    }
  }

  private progressed(progress: Progress, reporter: Reporter): void {
    const { id, stage } = progress;
    if (stage === "trial") {
      reporter.report({ message: `${id}: trial ${progress.trial.index + 1}` });
      return;
    }
    const done = stage === "done";
    const increment = done ? 100 / this.entries.length : undefined;
    reporter.report({ message: `${id}: ${describeStage(stage)}`, increment });
    const change = done ? { result: progress.result } : { stage };
    this.entries = this.entries.map((entry) => (entry.fixture.id === id ? { ...entry, ...change } : entry));
    this.view.update(fixturePage(this.entries, "running"));
  }
}
