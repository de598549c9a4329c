import * as vscode from "vscode";
import { FixtureRuns, mayRunFixtures } from "./fixture-runs";
import { FIXTURE_SCHEME, FixtureSources, pickFixture } from "./fixture-sources";
import { plainText } from "./plain-text";
import { Server } from "./server";
import { SHOW_MENU, StatusItem, summary } from "./status";

/** `name` is a rule or a fixture, where a link or a code action gives one. */
type Command = (name?: string) => unknown;

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("fencelint", { log: true });
  const server = (running = new Server(context, log));
  const status = new StatusItem(server);
  const sources = new FixtureSources(server);
  const runs = new FixtureRuns(server);

  const commands: Readonly<Record<string, Command>> = {
    [SHOW_MENU]: () => status.showMenu(),
    "fencelint.showSkipped": () => status.showSkipped(),
    "fencelint.showLog": () => log.show(),
    "fencelint.restartServer": () => server.restart(),
    "fencelint.checkWorkspace": () => checkWorkspace(server),
    "fencelint.explainRule": (rule) => explainRule(server, rule),
    "fencelint.tryFixture": (name) => sources.openCopy(name),
    "fencelint.openFixture": (name) => sources.openBesideFix(name),
    "fencelint.runAllFixtures": () => runs.run([]),
    "fencelint.runFixture": async (name) => {
      if (!mayRunFixtures()) return;
      const chosen = name ?? (await pickFixture(server, "Run a fixture"))?.id;
      if (chosen !== undefined) await runs.run([chosen]);
    },
    "fencelint.openWalkthrough": () => openWalkthrough(`${context.extension.id}#start`),
  };
  context.subscriptions.push(
    log,
    status,
    runs,
    vscode.workspace.registerTextDocumentContentProvider(FIXTURE_SCHEME, sources),
    ...Object.entries(commands).map(([id, command]) => register(id, command, log)),
  );
  // The client library tells the user why a start failed. The commands stay, so that it can be tried again.
  await server.restart().catch(() => undefined);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function register(id: string, command: Command, log: vscode.LogOutputChannel): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (argument: unknown) => {
    try {
      await command(typeof argument === "string" ? argument : undefined);
    } catch (error) {
      const message = error instanceof Error ? error.message : String(error);
      log.error(`${id}: ${message}`);
      void vscode.window.showErrorMessage(`fencelint: ${plainText(message)}`);
    }
  });
}

async function checkWorkspace(server: Server): Promise<void> {
  const status = await server.request("fencelint/check", { reload: true });
  void vscode.window.showInformationMessage(`fencelint: ${summary(status)}.`);
  if (status.findings + status.setupErrors > 0)
    await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

async function explainRule(server: Server, id?: string): Promise<void> {
  const pages = await server.request("fencelint/rules", { id });
  const items = pages.map((page) => ({ label: page.id, detail: page.summary, uri: page.uri }));
  const choice = id === undefined ? await vscode.window.showQuickPick(items, { title: "Explain a rule" }) : items[0];
  if (choice) await vscode.commands.executeCommand("markdown.showPreviewToSide", vscode.Uri.parse(choice.uri));
}

/** VS Code reads the extensions' walkthroughs after the first such request, which therefore shows its own instead. */
async function openWalkthrough(id: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", id);
}
