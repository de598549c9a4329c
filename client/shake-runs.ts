import * as vscode from "vscode";
import type { FindingAt, ShakeRequest } from "../server/lsp/protocol";
import { plainText } from "./plain-text";
import { type Runner, configuredTools } from "./running";
import type { Server } from "./server";
import { REPLAY, type Shaking, shakePage } from "./shake-page";
import { View } from "./view";

type Choice = Pick<ShakeRequest, "command" | "sameOutput">;

const TITLE = "Shake a command";
/** In the editor's own storage for this workspace, so that no file of a project can name a command. */
const LAST_CHOICE = "shake.choice";
const SHELL_SYNTAX = /[|&;<>$*]|^\s*\w+=/;
const FAILURES = [
  { label: "Its exit status", detail: "For tests that check their own results.", sameOutput: false },
  {
    label: "Its exit status, or different output",
    detail: "Delays can also change printed timings, autotuning and floating-point atomic sums.",
    sameOutput: true,
  },
];

/** Runs the user's own command with delays, and shows the results as they come. */
export class ShakeRuns implements vscode.Disposable {
  private readonly view = new View("fencelint.shake", ["fencelint.reveal", REPLAY]);
  /** What replays the exposure that the view shows. */
  private replayRequest?: ShakeRequest;

  constructor(
    private readonly server: Server,
    private readonly runner: Runner,
    private readonly storage: vscode.Memento,
  ) {}

  /** The sites of `finding` are delayed first. */
  async shake(finding?: FindingAt): Promise<void> {
    if (!this.runner.mayRun()) return;
    const folder = await workingFolder(finding);
    const choice = folder && (await ask(folder, this.storage.get<Choice>(LAST_CHOICE)));
    if (!choice) return;
    await this.storage.update(LAST_CHOICE, choice);
    await this.run({ ...choice, cwd: folder.fsPath, finding });
  }

  async replay(): Promise<void> {
    if (this.replayRequest) await this.run(this.replayRequest);
  }

  dispose(): void {
    this.view.dispose();
  }

  private run(request: ShakeRequest): Promise<void> {
    const replayed = request.replay !== undefined;
    let shaking: Shaking = { command: request.command, replayed, stage: "starting", runs: [], canReplay: replayed };
    return this.runner.run(
      "Shaking",
      async (reporter, token) => {
        this.view.show(shakePage(shaking, "running"));
        const listener = this.server.on("fencelint/shakeProgress", ({ stage, runs = shaking.runs }) => {
          reporter.report({ message: plainText(stage) });
          shaking = { ...shaking, stage, runs };
          this.view.update(shakePage(shaking, "running"));
        });
        const report = await this.server
          .request("fencelint/shake", { ...request, tools: configuredTools() }, token)
          .finally(() => listener.dispose());
        const replay = report.result.exposure?.token ?? request.replay;
        this.replayRequest = replay === undefined ? undefined : { ...request, finding: undefined, replay };
        shaking = { ...shaking, runs: report.result.runs, report, canReplay: replay !== undefined };
      },
      (state) => this.view.update(shakePage(shaking, state)),
    );
  }
}

/** The opened folder that holds the finding or the active file; with no folder open, that file's own. */
async function workingFolder(finding?: FindingAt): Promise<vscode.Uri | undefined> {
  const file = finding ? vscode.Uri.parse(finding.uri) : vscode.window.activeTextEditor?.document.uri;
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    if (file?.scheme === "file") return vscode.Uri.joinPath(file, "..");
    throw new Error("Open the folder that the command is to run in.");
  }
  const known = folders.length === 1 ? folders[0] : file && vscode.workspace.getWorkspaceFolder(file);
  return (known ?? (await vscode.window.showWorkspaceFolderPick({ placeHolder: "Run the command in" })))?.uri;
}

async function ask(folder: vscode.Uri, last?: Choice): Promise<Choice | undefined> {
  const command = await vscode.window.showInputBox({
    title: TITLE,
    prompt: `A test or program that uses the GPU, to run many times in ${plainText(folder.fsPath)}.`,
    placeHolder: "build/tests --gtest_filter=Convolve.Threads",
    value: last?.command,
    ignoreFocusOut: true,
    validateInput: (text) => {
      if (text.trim() === "") return "Type a program and its arguments.";
      const message = "No shell is used: pipes, variables and wildcards reach the program as they are typed.";
      return SHELL_SYNTAX.test(text) ? { message, severity: vscode.InputBoxValidationSeverity.Warning } : undefined;
    },
  });
  if (command === undefined) return undefined;
  const options = { title: TITLE, placeHolder: "What shows that a run has failed?", ignoreFocusOut: true };
  const failure = await vscode.window.showQuickPick(last?.sameOutput ? FAILURES.toReversed() : FAILURES, options);
  return failure && { command, sameOutput: failure.sameOutput };
}
