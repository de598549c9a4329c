import { isDeepStrictEqual } from "node:util";
import {
  type CancellationToken,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  LSPErrorCodes,
  type Range,
  ResponseError,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { changesByFile } from "../workspace/changes";
import { holdsAsUtf8 } from "../workspace/disk";
import type { Change, Problem } from "../workspace/report";
import { rangeOf } from "./documents";
import type { Fixtures } from "./fixtures";
import type { Project } from "./project";
import type { ExtensionCommands } from "./protocol";
import type { Found, Session } from "./session";
import { canBeShaken } from "./shaking";

export const APPLY_EDIT = "fencelint.server.applyEdit";
export const RUN_FIXTURES = "fencelint.server.runFixtures";
const REASON = "TODO say why this is safe";

/** An edit, and the place at which it was offered. */
export interface Offer {
  readonly uri: string;
  readonly range: Range;
  readonly title: string;
  readonly edit: WorkspaceEdit;
}

/** Quick fixes, suppression, and the ways to see a finding go wrong. */
export class Actions {
  constructor(
    private readonly session: Session,
    private readonly fixtures: Fixtures,
  ) {}

  async list(params: CodeActionParams, token: CancellationToken): Promise<(CodeAction | Command)[]> {
    const { textDocument, range, context } = params;
    if (context.only?.some((kind) => kind === CodeActionKind.QuickFix || kind === "") === false) return [];
    const actions = await this.withFixes(textDocument.uri, range, token, (found) => [
      ...found.flatMap((one) => this.editActions(one)),
      ...found.flatMap(({ problem }) => this.viewActions(problem)),
      ...this.fixtureActions(found),
    ]);
    const { textDocument: declared, workspace } = this.session.client.capabilities;
    // A client that can run no edit from a command, and says nothing of code actions, would be left with no fix at all.
    if (declared?.codeAction ? declared.codeAction.codeActionLiteralSupport : !workspace?.applyEdit) return actions;
    return actions.flatMap(({ command }) => command ?? []);
  }

  /** Applies an offer only if the same edit, for the same document versions, would be offered now. */
  async apply(offer: Offer, token: CancellationToken): Promise<void> {
    const fresh = await this.withFixes(offer.uri, offer.range, token, (found) =>
      found.flatMap((one) => [...this.fixes(one), ...this.suppression(one)]),
    ).catch((error: unknown) => {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.ContentModified) return [];
      throw error;
    });
    if (!fresh.some(({ edit }) => isDeepStrictEqual(edit, offer.edit))) {
      const message = "The code has changed since this fix was offered, so nothing was edited. Ask for it again.";
      throw new ResponseError(LSPErrorCodes.RequestFailed, message);
    }
    const result = await this.session.client.connection.workspace.applyEdit({ label: offer.title, edit: offer.edit });
    if (!result.applied) throw new Error(`The editor refused the edit: ${result.failureReason ?? offer.title}`);
  }

  private withFixes<T>(uri: string, range: Range, token: CancellationToken, use: (found: Found[]) => T): Promise<T> {
    return this.session.withProblems(uri, range, token, use, ({ project, problem }) => project.prove(problem));
  }

  private editActions(found: Found): CodeAction[] {
    const diagnostics = [this.session.diagnostics.of(found.problem)];
    const fixes = this.fixes(found);
    return [...fixes, ...this.suppression(found)].map((offer) => ({
      title: offer.title,
      kind: CodeActionKind.QuickFix,
      diagnostics,
      isPreferred: offer === fixes[0],
      ...(this.editsByCommand()
        ? { command: { title: offer.title, command: APPLY_EDIT, arguments: [offer] } }
        : { edit: offer.edit }),
    }));
  }

  /** VS Code drops the versions from a code action's edit, and so would apply a stale one. Old clients take no edit. */
  private editsByCommand(): boolean {
    const { capabilities, options } = this.session.client;
    const literals = capabilities.textDocument?.codeAction?.codeActionLiteralSupport;
    return capabilities.workspace?.applyEdit === true && (options.extension === true || !literals);
  }

  /** These open views that only the extension has. */
  private viewActions(problem: Problem): CodeAction[] {
    if (!this.session.client.options.extension) return [];
    const action = (title: string, command: keyof ExtensionCommands): CodeAction =>
      this.commandAction([problem], { title, command, arguments: [this.session.findingAt(problem)] });
    return [
      ...(problem.race ? [action("Show a picture of this race", "fencelint.showPicture")] : []),
      ...(canBeShaken(problem) ? [action("Confirm in my program...", "fencelint.shake")] : []),
    ];
  }

  private commandAction(problems: readonly Problem[], command: Command): CodeAction {
    const diagnostics = problems.map((problem) => this.session.diagnostics.of(problem));
    return { title: command.title, kind: CodeActionKind.QuickFix, diagnostics, command };
  }

  private fixtureActions(found: readonly Found[]): CodeAction[] {
    const inExtension: keyof ExtensionCommands = "fencelint.runFixture";
    const command = this.session.client.options.extension ? inExtension : RUN_FIXTURES;
    const rules = new Set(found.map(({ problem }) => problem.rule));
    return [...rules]
      .filter((rule) => this.fixtures.ofRule(rule).length > 0)
      .map((rule) => {
        const problems = found.map(({ problem }) => problem).filter((problem) => problem.rule === rule);
        return this.commandAction(problems, { title: `Run the fixtures of ${rule}`, command, arguments: [rule] });
      });
  }

  private fixes(found: Found): Offer[] {
    return found.project.provenFixes(found.problem).flatMap(({ title, changes }) => this.offer(found, title, changes));
  }

  private suppression(found: Found): Offer[] {
    const change = found.project.suppression(found.problem, REASON);
    return change ? this.offer(found, `Suppress ${found.problem.rule} on this line`, [change]) : [];
  }

  private offer({ project, problem }: Found, title: string, changes: readonly Change[]): Offer[] {
    const { documents, client } = this.session;
    const files = new Map<string, TextEdit[]>();
    for (const [path, own] of changesByFile(changes)) {
      files.set(
        path,
        own.map((change) => ({ range: rangeOf(change), newText: change.text })),
      );
    }
    const unsafe = [...files.keys()].filter((path) =>
      project.isOpen(path) ? !documents.mayEdit(path, problem.place.path) : !opensAsChecked(project, path),
    );
    if (unsafe.length > 0) {
      // In case the cause is a change that the client did not report.
      this.session.projects.changedOnDisk(unsafe);
      return [];
    }
    const edit: WorkspaceEdit = client.capabilities.workspace?.workspaceEdit?.documentChanges
      ? {
          documentChanges: [...files].map(([path, edits]) => ({
            textDocument: { uri: documents.uri(path), version: documents.version(path) ?? null },
            edits,
          })),
        }
      : { changes: Object.fromEntries([...files].map(([path, edits]) => [documents.uri(path), edits])) };
    return [{ ...documents.location(problem.place), title, edit }];
  }
}

/**
 * A closed file has no version, so its bytes are compared instead. One that is not UTF-8 fails too: the editor might
 * decode it differently, and then misplace the edit or damage the rest when it saves.
 */
function opensAsChecked(project: Project, path: string): boolean {
  return holdsAsUtf8(path, project.checkedText(path));
}
