import * as vscode from "vscode";
import type { Status } from "../server/lsp/protocol";
import { count, plainText } from "./plain-text";
import type { Server } from "./server";

export const SHOW_MENU = "fencelint.showMenu";

const STARTING: Status = { checking: true, indexing: true, files: 0, findings: 0, setupErrors: 0, skipped: [] };
const MENU = [
  { label: "$(warning) Show Problems", command: "workbench.actions.view.problems" },
  { label: "$(debug-step-over) Show Skipped Files", command: "fencelint.showSkipped" },
  { label: "$(refresh) Check Workspace", command: "fencelint.checkWorkspace" },
  { label: "$(pulse) Shake a Command...", command: "fencelint.shake" },
  { label: "$(beaker) Run Fixture...", command: "fencelint.runFixture" },
  { label: "$(output) Show Log", command: "fencelint.showLog" },
  { label: "$(debug-restart) Restart Server", command: "fencelint.restartServer" },
];

export function summary({ files, findings, skipped, setupErrors }: Status): string {
  const parts = [`${count(findings, "finding")} in ${count(files, "file")} checked`];
  if (skipped.length > 0) parts.push(`${skipped.length} skipped`);
  if (setupErrors > 0) parts.push(count(setupErrors, "configuration error"));
  return parts.join(", ");
}

function label(status: Status | undefined): string {
  if (!status) return "$(error) fencelint: stopped";
  if (status.checking) return `$(sync~spin) fencelint: ${status.indexing ? "indexing" : "checking"}`;
  if (status.setupErrors > 0) return "$(error) fencelint: configuration error";
  const skipped = status.skipped.length > 0 ? `, ${status.skipped.length} skipped` : "";
  const icon = status.findings > 0 || skipped ? "warning" : "check";
  return `$(${icon}) fencelint: ${count(status.findings, "finding")}${skipped}`;
}

/** The status bar item, and the two lists behind it. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  private readonly listeners: readonly { dispose(): void }[];
  /** Undefined while the server is not running. */
  private status?: Status;

  constructor(server: Server) {
    this.item.name = "fencelint";
    this.item.command = SHOW_MENU;
    this.listeners = [
      server.on("fencelint/status", (status) => this.show(status)),
      server.onRunning((running) => this.show(running ? (this.status ?? STARTING) : undefined)),
    ];
    this.show(STARTING);
  }

  async showMenu(): Promise<void> {
    const choice = await vscode.window.showQuickPick(MENU, { title: "fencelint" });
    if (choice) await vscode.commands.executeCommand(choice.command);
  }

  async showSkipped(): Promise<void> {
    const items = (this.status?.skipped ?? []).map(({ uri, reason }) => {
      const file = vscode.Uri.parse(uri);
      return { label: plainText(vscode.workspace.asRelativePath(file)), detail: plainText(reason), file };
    });
    if (items.length === 0) {
      void vscode.window.showInformationMessage("fencelint skipped no files.");
      return;
    }
    const choice = await vscode.window.showQuickPick(items, { title: "Skipped by fencelint", matchOnDetail: true });
    if (choice) await vscode.commands.executeCommand("vscode.open", choice.file);
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private show(status: Status | undefined): void {
    this.status = status;
    this.item.text = label(status);
    this.item.tooltip = status ? summary(status) : "The language server is not running. The log says why.";
    this.item.show();
  }
}
