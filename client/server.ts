import { existsSync } from "node:fs";
import * as vscode from "vscode";
import {
  DidSaveTextDocumentNotification,
  type Disposable,
  type DocumentSelector,
  ErrorCodes,
  LanguageClient,
  type Middleware,
  ResponseError,
  RevealOutputChannelOn,
  State,
} from "vscode-languageclient/node";
import type { InitializationOptions, Notifications, Requests } from "../server/lsp/protocol";
import { JsonFaults } from "./json-faults";
import { messageOf, plainText } from "./plain-text";

const LANGUAGES = ["c", "cpp", "cuda-cpp"];
const DOCUMENTS: DocumentSelector = [
  ...["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language }))),
  // Sources that VS Code or another extension may give some other language, and the build files that are evidence.
  { scheme: "file", pattern: "**/*.{hip,inc,tcc,CU,CUH}" },
  { scheme: "file", language: "makefile" },
  { scheme: "file", pattern: "**/{CMakeLists.txt,*.cmake,meson.build}" },
];

const CONNECTION_LOST: readonly number[] = [
  ErrorCodes.PendingResponseRejected,
  ErrorCodes.ConnectionInactive,
  ErrorCodes.MessageWriteError,
];

/** A request's end when the server was restarted, or had died. */
export class ServerStopped extends Error {}

/** The language server's process, and the typed requests that it adds to LSP. */
export class Server implements vscode.Disposable {
  /** How to start the command line: with the editor's own Node. */
  readonly program: { readonly node: string; readonly script: string; readonly env: NodeJS.ProcessEnv };
  private readonly client: LanguageClient;
  private readonly jsonFaults = new JsonFaults();
  private restarted: Promise<unknown> = Promise.resolve();

  constructor(context: vscode.ExtensionContext, log: vscode.LogOutputChannel) {
    const script = context.asAbsolutePath("dist/fencelint.js");
    this.program = { node: process.execPath, script, env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } };
    const initializationOptions: InitializationOptions = { extension: true };
    this.client = new LanguageClient(
      "fencelint",
      "fencelint",
      {
        command: this.program.node,
        args: [script, "lsp", "--stdio"],
        // Away from the workspace, so that no relative name resolves into it.
        options: { cwd: context.extensionPath, env: this.program.env },
      },
      {
        documentSelector: DOCUMENTS,
        outputChannel: log,
        // A failed request goes to the log, and not into a notification in the protocol's words.
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions,
        markdown: { isTrusted: { enabledCommands: ["fencelint.showPicture"] } },
        middleware: this.middleware(),
      },
    );
    this.client.onDidChangeState(() => this.jsonFaults.forget());
  }

  /** Restarts take turns, and requests wait for them. */
  restart(): Promise<void> {
    const restart = this.restarted.then(async () => {
      // A server that does not answer the shutdown is ended all the same.
      await this.stop().catch(() => undefined);
      await this.client.start();
    });
    // The client library tells the user why a start failed.
    return (this.restarted = restart.catch(() => undefined));
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  async request<M extends keyof Requests>(
    method: M,
    params: Requests[M]["params"],
    token?: vscode.CancellationToken,
  ): Promise<Requests[M]["result"]> {
    const started = this.restarted;
    await started;
    try {
      const answer = await (token
        ? this.client.sendRequest<Requests[M]["result"]>(method, params, token)
        : this.client.sendRequest<Requests[M]["result"]>(method, params));
      if (started === this.restarted) return answer;
    } catch (error) {
      const lost = error instanceof ResponseError && CONNECTION_LOST.includes(error.code);
      if (started === this.restarted && !lost) throw error;
    }
    throw new ServerStopped(
      started === this.restarted
        ? 'The language server is not running. "fencelint: Restart Server" starts it.'
        : "The language server was restarted before it had answered. Try again.",
    );
  }

  on<M extends keyof Notifications>(method: M, listener: (params: Notifications[M]) => void): Disposable {
    return this.client.onNotification(method, listener);
  }

  onRunning(listener: (running: boolean) => void): Disposable {
    return this.client.onDidChangeState(({ newState }) => {
      listener(newState === State.Starting || newState === State.Running);
    });
  }

  dispose(): void {
    this.jsonFaults.dispose();
  }

  private middleware(): Middleware {
    return {
      handleDiagnostics: (uri, diagnostics, next) => this.jsonFaults.handle(uri, diagnostics, next),
      // A new server cannot tell a tab whose file is gone from a new document, unless it hears that all is saved.
      didOpen: async (document, next) => {
        await next(document);
        const { uri, isDirty } = document;
        if (isDirty || uri.scheme !== "file" || existsSync(uri.fsPath)) return;
        await this.client.sendNotification(DidSaveTextDocumentNotification.type, {
          textDocument: { uri: uri.toString() },
        });
      },
      executeCommand: async (command, args, next) => {
        try {
          await next(command, args);
        } catch (error) {
          void vscode.window.showWarningMessage(`fencelint: ${plainText(messageOf(error))}`);
        }
      },
    };
  }
}
