import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Page } from "../server/lsp/protocol";
import { html } from "./html";

/** One tab for one kind of page. Each new page takes the place of the last. */
export class View implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;

  /** The page's links may run `commands`, and no others. */
  constructor(
    private readonly id: string,
    private readonly commands: readonly string[] = [],
  ) {}

  /** A new tab opens beside the code, or else among the other pages. */
  show(page: Page): void {
    if (!this.panel) {
      const column = vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active;
      const options = { enableCommandUris: this.commands, localResourceRoots: [], enableFindWidget: true };
      this.panel = vscode.window.createWebviewPanel(this.id, page.title, column, options);
      this.panel.onDidDispose(() => (this.panel = undefined));
    }
    this.update(page);
    this.panel.reveal(this.panel.viewColumn);
  }

  /** Does nothing once the user has closed the tab. */
  update(page: Page): void {
    if (!this.panel) return;
    this.panel.title = page.title;
    this.panel.webview.html = html(page);
  }

  dispose(): void {
    this.panel?.dispose();
  }
}

/** Shows a place where the code already is, so that the page which links to it stays in view. */
export async function reveal({ uri, range: { start } }: Location): Promise<void> {
  const target = vscode.Uri.parse(uri);
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== undefined);
  const editor = editors.find(({ document }) => document.uri.toString() === target.toString()) ?? editors[0];
  const selection = new vscode.Range(start.line, start.character, start.line, start.character);
  await vscode.window.showTextDocument(target, {
    selection,
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.Beside,
  });
}
