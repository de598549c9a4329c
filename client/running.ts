/** What fixtures and shaking share, since both start programs. */
import * as vscode from "vscode";
import type { Tools } from "../server/lsp/protocol";
import { ServerStopped } from "./server";

/** A run is "stopped" by anything but its own end or its Cancel button. */
export type RunState = "running" | "ended" | "cancelled" | "stopped";
export type Reporter = vscode.Progress<{ message?: string; increment?: number }>;

export function configuredTools(): Tools {
  const settings = vscode.workspace.getConfiguration("fencelint.fixtures");
  return { nvcc: settings.get("nvcc"), cxx: settings.get("cxx"), launcher: settings.get("launcher") };
}

/** Lets one run go at a time, because two on one GPU would disturb each other. */
export class Runner {
  private busy = false;

  /** False, with an explanation, in Restricted Mode or during another run. */
  mayRun(): boolean {
    if (!vscode.workspace.isTrusted) {
      const message = "This starts a compiler and runs programs, so it needs a trusted workspace.";
      void vscode.window.showWarningMessage(message, "Manage Workspace Trust").then((choice) => {
        if (choice) void vscode.commands.executeCommand("workbench.trust.manage");
      });
    } else if (this.busy) {
      void vscode.window.showWarningMessage("fencelint is already running programs. Wait for that, or cancel it.");
    }
    return vscode.workspace.isTrusted && !this.busy;
  }

  /** Does `work` under a notification that can cancel it. `ended` is called however it ends. */
  async run(
    title: string,
    work: (reporter: Reporter, token: vscode.CancellationToken) => Promise<void>,
    ended: (state: RunState) => void,
  ): Promise<void> {
    if (!this.mayRun()) return;
    this.busy = true;
    const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    await vscode.window.withProgress(options, async (reporter, token) => {
      let state: RunState = "stopped";
      try {
        await work(reporter, token);
        state = "ended";
      } catch (error) {
        // The view says so.
        if (!(error instanceof ServerStopped) && !token.isCancellationRequested) throw error;
      } finally {
        this.busy = false;
        ended(token.isCancellationRequested ? "cancelled" : state);
      }
    });
  }
}
