import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { modify, parse } from "jsonc-parser";
import * as vscode from "vscode";
import type { Root } from "../server/lsp/protocol";
import { plainText } from "./plain-text";
import type { Server } from "./server";

const DEFAULT_BASELINE = "fencelint-baseline.json";
const INDENT = { insertSpaces: true, tabSize: 2 };

/** Accepts a project's present findings: runs `check --write-baseline`, and names the file in fencelint.json. */
export async function writeBaseline(server: Server): Promise<void> {
  const project = await pickProject(server);
  if (!project || !(await saveEdits())) return;
  const config = vscode.Uri.file(project.config);
  const text = existsSync(config.fsPath) ? (await vscode.workspace.openTextDocument(config)).getText() : "";
  const named = (parse(text) as { baseline?: unknown } | null | undefined)?.baseline;
  const file = typeof named === "string" ? named.replaceAll("\\", "/") : DEFAULT_BASELINE;

  const options = { location: vscode.ProgressLocation.Notification, title: "Writing the baseline", cancellable: true };
  const said = await vscode.window.withProgress(options, (_, token) =>
    runCommand(server, ["check", `--write-baseline=${file}`, project.root], dirname(project.config), token),
  );
  if (said === undefined) return;
  if (named === undefined) await nameBaseline(config, file);
  const advice = `Commit ${file} and fencelint.json: only new findings are reported from now on.`;
  void vscode.window.showInformationMessage(plainText(`fencelint ${said}. ${advice}`));
}

async function pickProject(server: Server): Promise<Root | undefined> {
  const projects = await server.request("fencelint/roots", {});
  if (projects.length === 0) throw new Error("A baseline belongs to a project. Open its folder first.");
  if (projects.length === 1) return projects[0];
  const items = projects.map((project) => ({ ...project, label: plainText(project.root) }));
  return vscode.window.showQuickPick(items, { title: "Write the baseline of" });
}

async function saveEdits(): Promise<boolean> {
  if (!vscode.workspace.textDocuments.some(({ isDirty, isUntitled }) => isDirty && !isUntitled)) return true;
  const message = "A baseline records the files as they are saved, and some have unsaved edits.";
  const choice = await vscode.window.showWarningMessage(message, { modal: true }, "Save All");
  return choice !== undefined && (await vscode.workspace.saveAll());
}

/** The last line of the command's standard error, or undefined if it was cancelled. */
async function runCommand(
  { program }: Server,
  args: readonly string[],
  cwd: string,
  token: vscode.CancellationToken,
): Promise<string | undefined> {
  const unprefixed = (stderr: string): string => stderr.replace(/^fencelint: /gm, "").trim();
  const options = { cwd, env: program.env, maxBuffer: Infinity };
  const running = promisify(execFile)(program.node, [program.script, ...args], options);
  token.onCancellationRequested(() => running.child.kill());
  try {
    return (
      unprefixed((await running).stderr)
        .split("\n")
        .findLast((line) => line.startsWith("wrote ")) ?? "wrote it"
    );
  } catch (error) {
    if (token.isCancellationRequested) return undefined;
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(`No baseline was written: ${unprefixed(stderr || message)}`, { cause: error });
  }
}

/** Through the editor, which keeps the file's comments, encoding and line ends. */
async function nameBaseline(config: vscode.Uri, file: string): Promise<void> {
  if (!existsSync(config.fsPath)) await vscode.workspace.fs.writeFile(config, Buffer.from("{}\n"));
  const document = await vscode.workspace.openTextDocument(config);
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of modify(document.getText(), ["baseline"], file, {
    formattingOptions: INDENT,
  })) {
    edit.replace(config, new vscode.Range(document.positionAt(offset), document.positionAt(offset + length)), content);
  }
  if (!(await vscode.workspace.applyEdit(edit)) || !(await document.save())) {
    throw new Error(`${file} was written, but fencelint.json was not. Add "baseline": "${file}" to it.`);
  }
}
