import { posix } from "node:path";
import * as vscode from "vscode";
import type { Server } from "./server";
import { View } from "./view";

export const OPEN_PAGE = "fencelint.openPage";

const STYLE = `
body { max-width: 820px; }
th { border-bottom: 1px solid var(--vscode-panel-border); }
.hljs-comment { color: var(--vscode-descriptionForeground); }
.hljs-keyword, .hljs-type { color: var(--vscode-textLink-foreground); }
`;

/** Shows the pages that ship with the extension. VS Code's own preview would call every rule's "README.md". */
export class Manual implements vscode.Disposable {
  private readonly view = new View("fencelint.manual", [OPEN_PAGE]);

  constructor(private readonly server: Server) {}

  async explain(id?: string): Promise<void> {
    const pages = await this.server.request("fencelint/rules", { id });
    const items = pages.map((page) => ({ label: page.id, detail: page.summary, uri: page.uri }));
    const choice = id === undefined ? await vscode.window.showQuickPick(items, { title: "Explain a rule" }) : items[0];
    if (choice) await this.open(choice.uri);
  }

  async open(uri: string): Promise<void> {
    const file = vscode.Uri.parse(uri);
    if (!file.path.endsWith(".md")) return vscode.commands.executeCommand("vscode.open", file);
    const markdown = new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
    const rendered = await vscode.commands.executeCommand<string>("markdown.api.render", markdown);
    const body = rendered.replace(/(?<=<a href=")(?!\w+:|#)([^"#]+)[^"]*/g, (_, path: string) => {
      const target = vscode.Uri.joinPath(file, "..", path).toString();
      return `command:${OPEN_PAGE}?${encodeURIComponent(JSON.stringify([target]))}`;
    });
    this.view.show({ title: /^# (.+)/m.exec(markdown)?.[1] ?? posix.basename(file.path), style: STYLE, body });
  }

  dispose(): void {
    this.view.dispose();
  }
}
