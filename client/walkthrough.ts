import * as vscode from "vscode";

const WELCOMED = "welcomed";

/** VS Code reads the extensions' walkthroughs after the first such request, which therefore shows its own instead. */
export async function openWalkthrough({ extension }: vscode.ExtensionContext): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extension.id}#start`);
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extension.id}#start`);
}

/** Opens the walkthrough the first time that the extension runs. VS Code does not after an install from a shell. */
export async function welcome(context: vscode.ExtensionContext): Promise<void> {
  if (context.globalState.get(WELCOMED)) return;
  await context.globalState.update(WELCOMED, true);
  const wanted = vscode.workspace.getConfiguration("workbench.welcomePage.walkthroughs").get("openOnInstall");
  if (wanted !== false) await openWalkthrough(context);
}
