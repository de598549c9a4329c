import type * as vscode from "vscode";
import { type Disposable, type DocumentSelector, LanguageClient, State } from "vscode-languageclient/node";
import type { InitializationOptions, Notifications, Requests } from "../server/lsp/protocol";

const LANGUAGES = ["c", "cpp", "cuda-cpp"];
const DOCUMENTS: DocumentSelector = [
  ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
  // Sources that VS Code or another extension may give some other language, and the build files that are evidence.
  { scheme: "file", pattern: "**/*.{hip,inc,tcc,CU,CUH}" },
  { scheme: "file", language: "makefile" },
  { scheme: "file", pattern: "**/{CMakeLists.txt,*.cmake,meson.build}" },
];

/** The language server's process, and the typed requests that it adds to LSP. */
export class Server {
  private readonly client: LanguageClient;

  constructor(context: vscode.ExtensionContext, log: vscode.LogOutputChannel) {
    const initializationOptions: InitializationOptions = { extension: true };
    this.client = new LanguageClient(
      "fencelint",
      "fencelint",
      {
        // The editor's own Node, started away from the workspace so that no relative name resolves into it.
        command: process.execPath,
        args: [context.asAbsolutePath("dist/fencelint.js"), "lsp", "--stdio"],
        options: { cwd: context.extensionPath, env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } },
      },
      { documentSelector: DOCUMENTS, outputChannel: log, initializationOptions },
    );
  }

  async restart(): Promise<void> {
    // A server that does not answer the shutdown is ended all the same.
    await this.stop().catch(() => undefined);
    await this.client.start();
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M]["result"]> {
    return token ? this.client.sendRequest(method, params, token) : this.client.sendRequest(method, params);
  }

  on<M extends keyof Notifications>(method: M, listener: (params: Notifications[M]) => void): Disposable {
    return this.client.onNotification(method, listener);
  }

  onRunning(listener: (running: boolean) => void): Disposable {
    return this.client.onDidChangeState(({ newState }) => {
      listener(newState === State.Starting || newState === State.Running);
    });
  }
}
