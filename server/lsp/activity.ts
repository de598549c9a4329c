import type { WorkDoneProgressServerReporter } from "vscode-languageserver/node";
import type { Client } from "./client";
import type { Documents } from "./documents";
import type { Projects } from "./projects";
import type { Status } from "./protocol";

/** A check that ends sooner is not announced, so that nothing flickers while the user types. */
const ANNOUNCE_AFTER_MS = 300;

/** Tells the user what the server is doing: progress, the status item's data and the log. */
export class Activity {
  private since?: number;
  private progress?: Promise<WorkDoneProgressServerReporter | undefined>;
  private lastStatus = "";
  private logged = new Set<string>();

  constructor(
    private readonly client: Client,
    private readonly documents: Documents,
    private readonly projects: Projects,
  ) {}

  busy(): void {
    this.since ??= performance.now();
    if (this.progress) return;
    const indexing = this.isIndexing();
    if (!indexing && performance.now() - this.since < ANNOUNCE_AFTER_MS) return;
    this.progress = this.client.beginProgress("fencelint", indexing ? "indexing the workspace" : "checking");
    this.sendStatus(this.status());
  }

  idle(): void {
    const status = this.status();
    if (this.progress && this.since !== undefined) {
      const took = Math.round(performance.now() - this.since);
      this.client.connection.console.info(`Checked ${status.files} files in ${took} ms: ${status.findings} findings.`);
    }
    void this.progress?.then((progress) => progress?.done());
    this.progress = undefined;
    this.since = undefined;
    this.sendStatus(status);
    this.logSkipped();
  }

  status(): Status {
    const projects = this.projects.all();
    const reports = projects.flatMap(({ report }) => report ?? []);
    return {
      checking: projects.some(({ current }) => !current),
      indexing: this.isIndexing(),
      files: reports.reduce((total, { files }) => total + files, 0),
      findings: projects.flatMap((project) =>
        project.problems().filter(({ place }) => this.projects.shows(project, place.path)),
      ).length,
      setupErrors: new Set(projects.flatMap((project) => project.setupErrors().map((error) => JSON.stringify(error))))
        .size,
      skipped: reports
        .flatMap(({ skipped }) => skipped)
        .map(({ path, reason }) => ({ uri: this.documents.uri(path), reason })),
    };
  }

  private isIndexing(): boolean {
    return this.projects.all().some(({ report, site }) => !report && site.lone === undefined);
  }

  private sendStatus(status: Status): void {
    const json = JSON.stringify(status);
    if (json !== this.lastStatus) this.client.notifyExtension("fencelint/status", status);
    this.lastStatus = json;
  }

  private logSkipped(): void {
    const skipped = this.projects.all().flatMap(({ report }) => report?.skipped ?? []);
    const lines = new Set(skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}`));
    for (const line of lines) if (!this.logged.has(line)) this.client.connection.console.warn(line);
    this.logged = lines;
  }
}
