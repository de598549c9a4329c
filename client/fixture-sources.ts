import * as vscode from "vscode";
import type { Fixture } from "../server/lsp/protocol";
import type { Server } from "./server";

export const FIXTURE_SCHEME = "fencelint-fixture";

/** With `name`, a fixture's id or a rule, it offers only those, and does not ask if that leaves one. */
export async function pickFixture(server: Server, title: string, name?: string): Promise<Fixture | undefined> {
  const fixtures = await server.request("fencelint/fixtures", { names: name === undefined ? [] : [name] });
  if (fixtures.length === 1) return fixtures[0];
  const items = fixtures.map((fixture) => ({
    label: fixture.id,
    description: fixture.gpus === 0 ? "needs no GPU" : "",
    detail: fixture.title,
    fixture,
  }));
  return (await vscode.window.showQuickPick(items, { title, matchOnDetail: true }))?.fixture;
}

/** Shows fixtures without exposing the installed files to edits. */
export class FixtureSources implements vscode.TextDocumentContentProvider {
  constructor(private readonly server: Server) {}

  async provideTextDocumentContent({ authority, query }: vscode.Uri): Promise<string> {
    const arms = await this.server.request("fencelint/fixtureArms", { id: query });
    return authority === "fixed" ? arms.fixed : arms.hazard;
  }

  async openBesideFix(name?: string): Promise<void> {
    const fixture = await pickFixture(this.server, "Open a fixture beside its fix", name);
    if (!fixture) return;
    const side = (authority: string): vscode.Uri =>
      vscode.Uri.from({ scheme: FIXTURE_SCHEME, authority, path: `/${fixture.file}`, query: fixture.id });
    await vscode.commands.executeCommand("vscode.diff", side("hazard"), side("fixed"), `${fixture.id} ↔ generated fix`);
  }

  /** An unsaved copy, in which the finding is underlined and its quick fixes can be tried. */
  async openCopy(name?: string): Promise<void> {
    const fixture = await pickFixture(this.server, "Try a fixture", name);
    if (!fixture) return;
    const { hazard } = await this.server.request("fencelint/fixtureArms", { id: fixture.id });
    const language = fixture.file.endsWith(".cu") ? "cuda-cpp" : "cpp";
    // Empty at first, because VS Code opens a tab of its own for unsaved text that no editor shows yet.
    const document = await vscode.workspace.openTextDocument({ language });
    const editor = await vscode.window.showTextDocument(document, vscode.ViewColumn.Beside);
    await editor.edit((edit) => edit.insert(document.positionAt(0), hazard));
    editor.selection = new vscode.Selection(0, 0, 0, 0);
    editor.revealRange(editor.selection);
  }
}
