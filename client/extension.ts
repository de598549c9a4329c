import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { FindingAt } from "../server/lsp/protocol";
import { writeBaseline } from "./baseline";
import { FixtureRuns } from "./fixture-runs";
import { FIXTURE_SCHEME, FixtureSources } from "./fixture-sources";
import { Manual, OPEN_PAGE } from "./manual";
import { messageOf, plainText } from "./plain-text";
import { Runner } from "./running";
import { Server } from "./server";
import { REPLAY } from "./shake-page";
import { ShakeRuns } from "./shake-runs";
import { SHOW_MENU, StatusItem, summary } from "./status";
import { View, reveal } from "./view";
import { openWalkthrough, welcome } from "./walkthrough";

/** A link or a code action gives an argument; the palette gives none. */
type Command = (argument: never) => unknown;

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("fencelint", { log: true });
  const server = (running = new Server(context, log));
  const status = new StatusItem(server);
  const manual = new Manual(server);
  const pictures = new View("fencelint.picture", ["fencelint.reveal", "fencelint.explainRule"]);
  const sources = new FixtureSources(server);
  const runner = new Runner();
  const fixtures = new FixtureRuns(server, runner);
  const shakes = new ShakeRuns(server, runner, context.workspaceState);

  const commands: Readonly<Record<string, Command>> = {
    [SHOW_MENU]: () => status.showMenu(),
    "fencelint.showSkipped": () => status.showSkipped(),
    "fencelint.showLog": () => log.show(),
    "fencelint.restartServer": () => server.restart(),
    "fencelint.checkWorkspace": () => checkWorkspace(server),
    "fencelint.writeBaseline": () => writeBaseline(server),
    "fencelint.explainRule": (rule?: string) => manual.explain(rule),
    [OPEN_PAGE]: (uri: string) => manual.open(uri),
    "fencelint.showPicture": (finding?: FindingAt) => showPicture(server, pictures, finding ?? atCursor()),
    "fencelint.reveal": (place: Location) => reveal(place),
    "fencelint.shake": (finding?: FindingAt) => shakes.shake(finding),
    [REPLAY]: () => shakes.replay(),
    "fencelint.tryFixture": (name?: string) => sources.openCopy(name),
    "fencelint.openFixture": (name?: string) => sources.openBesideFix(name),
    "fencelint.runFixture": (name?: string) => fixtures.runOne(name),
    "fencelint.runAllFixtures": () => fixtures.run([]),
    "fencelint.openWalkthrough": () => openWalkthrough(context),
  };
  context.subscriptions.push(
    ...[log, server, status, manual, pictures, fixtures, shakes],
    vscode.workspace.registerTextDocumentContentProvider(FIXTURE_SCHEME, sources),
    ...Object.entries(commands).map(([id, command]) => register(id, command, log)),
  );
  void welcome(context);
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

function register(id: string, command: Command, log: vscode.LogOutputChannel): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (argument: never) => {
    try {
      await command(argument);
    } catch (error) {
      log.error(`${id}: ${messageOf(error)}`);
      void vscode.window.showErrorMessage(`fencelint: ${plainText(messageOf(error))}`);
    }
  });
}

async function checkWorkspace(server: Server): Promise<void> {
  const status = await server.request("fencelint/check", { reload: true });
  void vscode.window.showInformationMessage(`fencelint: ${summary(status)}.`);
  if (status.findings + status.setupErrors > 0)
    await vscode.commands.executeCommand("workbench.panel.markers.view.focus");
}

async function showPicture(server: Server, view: View, finding?: FindingAt): Promise<void> {
  const page = finding && (await server.request("fencelint/picture", finding));
  if (page) view.show(page);
  else void vscode.window.showInformationMessage("fencelint has no race to draw on this line.");
}

/** The whole of the cursor's line. */
function atCursor(): FindingAt | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return undefined;
  const { line } = editor.selection.active;
  const end = { line, character: editor.document.lineAt(line).text.length };
  return { uri: editor.document.uri.toString(), range: { start: { line, character: 0 }, end } };
}
