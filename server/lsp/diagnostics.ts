import { type Diagnostic, DiagnosticSeverity, Range } from "vscode-languageserver/node";
import type { Severity } from "../../rules/rule";
import type { Problem } from "../workspace/report";
import type { Client } from "./client";
import { type Documents, rangeOf } from "./documents";
import { commandLink } from "./links";
import type { Project } from "./project";
import type { Projects } from "./projects";
import { rulePageUri } from "./rule-pages";

const SOURCE = "fencelint";
const SEVERITIES: Readonly<Record<Severity, DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Information,
};

interface Sent {
  readonly project: Project;
  readonly uri: string;
  readonly json: string;
}

/** Pushes diagnostics, and only those that the client does not have yet. */
export class Diagnostics {
  private readonly sent = new Map<string, Sent>();

  constructor(
    private readonly client: Client,
    private readonly documents: Documents,
    private readonly projects: Projects,
  ) {}

  of(problem: Problem): Diagnostic {
    // Clients ignore properties that they do not know, so only a refusal leaves one out.
    const takes = this.client.capabilities.textDocument?.publishDiagnostics;
    const href = takes?.codeDescriptionSupport !== false ? this.pageLink(problem.rule) : undefined;
    return {
      range: rangeOf(problem.place),
      severity: SEVERITIES[problem.severity],
      source: SOURCE,
      code: problem.rule,
      ...(href !== undefined && { codeDescription: { href } }),
      message: problem.message,
      ...(takes?.relatedInformation !== false && {
        relatedInformation: problem.related.map(({ place, message }) => ({
          location: this.documents.location(place),
          message,
        })),
      }),
    };
  }

  publish(project: Project): void {
    const files = this.collect(project);
    for (const [path, diagnostics] of files) this.send(project, path, diagnostics);
    if (!project.report) return;
    for (const [path, sent] of this.sent) if (sent.project === project && !files.has(path)) this.clear(path, sent);
  }

  /** Withdraws what came from projects that are gone, or lies in a folder that was removed. */
  prune(): void {
    const alive = new Set(this.projects.all());
    for (const [path, sent] of this.sent) if (!alive.has(sent.project)) this.clear(path, sent);
    for (const project of alive) if (project.current) this.publish(project);
  }

  private collect(project: Project): Map<string, Diagnostic[]> {
    const files = new Map<string, Diagnostic[]>();
    const add = (path: string, diagnostic: Diagnostic): void => {
      if (!files.get(path)?.push(diagnostic)) files.set(path, [diagnostic]);
    };
    // An open file gets an answer for each version, even an empty one: that is how a client knows it was checked.
    for (const { path } of this.documents.all()) if (project.report && project.isOpen(path)) files.set(path, []);
    for (const problem of project.problems()) {
      if (this.projects.shows(project, problem.place.path)) add(problem.place.path, this.of(problem));
    }
    for (const { place, message } of project.setupErrors()) {
      add(place.path, { range: rangeOf(place), severity: SEVERITIES.error, source: SOURCE, message });
    }
    for (const { path, reason } of project.report?.skipped ?? []) {
      if (!project.isOpen(path)) continue;
      const message = `Skipped: ${reason}`;
      add(path, { range: Range.create(0, 0, 0, 0), severity: SEVERITIES.note, source: SOURCE, message });
    }
    return files;
  }

  private send(project: Project, path: string, diagnostics: Diagnostic[]): void {
    const params = { uri: this.documents.uri(path), version: this.documents.version(path), diagnostics };
    const json = JSON.stringify(params);
    const before = this.sent.get(path);
    if (before && before.uri !== params.uri) this.clear(path, before);
    this.sent.set(path, { project, uri: params.uri, json });
    if (json !== before?.json) void this.client.connection.sendDiagnostics(params);
  }

  private clear(path: string, { uri }: Sent): void {
    this.sent.delete(path);
    void this.client.connection.sendDiagnostics({ uri, diagnostics: [] });
  }

  /** VS Code would open a link to the file as Markdown source, so the extension's command shows it rendered. */
  private pageLink(rule: string): string | undefined {
    const page = rulePageUri(rule);
    if (page === undefined || !this.client.options.extension) return page;
    return commandLink("fencelint.explainRule", rule);
  }
}
