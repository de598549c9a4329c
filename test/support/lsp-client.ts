/** A language client for tests and benchmarks. It starts the built server and talks to it over stdio. */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import {
  type ApplyWorkspaceEditParams,
  type ClientCapabilities,
  type CodeAction,
  type Diagnostic,
  FileChangeType,
  type Hover,
  type InitializeParams,
  type InitializeResult,
  type MessageConnection,
  type Position,
  type PublishDiagnosticsParams,
  type Range,
  type WorkspaceEdit,
  TextDocumentEdit,
  type TextEdit,
  createMessageConnection,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { InitializationOptions, Status } from "../../server/lsp/protocol";
import { packagePath } from "../../server/workspace/assets";

export const CAPABILITIES: ClientCapabilities = {
  window: { workDoneProgress: true },
  workspace: {
    applyEdit: true,
    workspaceFolders: true,
    workspaceEdit: { documentChanges: true },
    didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
  },
  textDocument: {
    publishDiagnostics: { relatedInformation: true, versionSupport: true, codeDescriptionSupport: true },
    hover: { contentFormat: ["markdown"] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
  },
};

export interface StartOptions {
  readonly folders?: readonly string[];
  readonly capabilities?: ClientCapabilities;
  readonly initializationOptions?: InitializationOptions;
  /** The process whose end must end the server. */
  readonly processId?: number | null;
}

export function uriOf(path: string): string {
  return pathToFileURL(path).href;
}

/** Files are named by absolute path. Nothing here waits for a fixed time. */
export class LspClient {
  /** Every notification and request from the server, in order. A long run may empty it. */
  readonly received: { readonly method: string; readonly params: unknown }[] = [];
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private readonly documents = new Map<string, TextDocument>();
  private readonly events = new EventEmitter();
  private closed = false;

  constructor(readonly connection: MessageConnection) {
    const record = (method: string, params: unknown): void => {
      this.received.push({ method, params });
      this.events.emit("message");
    };
    connection.onNotification((method, params) => {
      if (method === "textDocument/publishDiagnostics") {
        const published = params as PublishDiagnosticsParams;
        this.published.set(keyOf(published.uri), published);
      }
      record(method, params);
    });
    connection.onUnhandledProgress((params) => record("$/progress", params));
    connection.onRequest(async (method, params) => {
      record(method, params);
      if (method !== "workspace/applyEdit") return null;
      await this.apply((params as ApplyWorkspaceEditParams).edit);
      return { applied: true };
    });
    connection.onClose(() => {
      this.closed = true;
      connection.dispose();
      this.events.emit("message");
    });
    connection.listen();
  }

  async initialize(options: StartOptions = {}): Promise<InitializeResult> {
    const params: InitializeParams = {
      processId: options.processId === undefined ? process.pid : options.processId,
      rootUri: null,
      workspaceFolders: (options.folders ?? []).map((folder) => ({ uri: uriOf(folder), name: basename(folder) })),
      capabilities: options.capabilities ?? CAPABILITIES,
      initializationOptions: options.initializationOptions,
    };
    const result = await this.connection.sendRequest<InitializeResult>("initialize", params);
    await this.connection.sendNotification("initialized", {});
    return result;
  }

  /** Resolves once every change so far is checked and its diagnostics have arrived. */
  settled(): Promise<Status> {
    return this.connection.sendRequest("fencelint/check", {});
  }

  /** Resolves with `condition`'s first truthy value. It is tried now, and after each message. */
  async until<T>(condition: () => T | undefined | false): Promise<T> {
    for (;;) {
      const value = condition();
      if (value) return value;
      if (this.closed) throw new Error("the server closed the connection");
      await once(this.events, "message");
    }
  }

  /** The diagnostics that are pushed for an open file's latest version: the end of a keystroke's round trip. */
  async checked(path: string): Promise<Diagnostic[]> {
    await this.until(() => this.published.get(path)?.version === this.document(path).version);
    return this.diagnostics(path);
  }

  diagnostics(path: string): Diagnostic[] {
    return this.published.get(path)?.diagnostics ?? [];
  }

  /** By path, for the files that have any. */
  allDiagnostics(): Map<string, Diagnostic[]> {
    const files = [...this.published].filter(([, { diagnostics }]) => diagnostics.length > 0);
    return new Map(files.map(([path, { diagnostics }]) => [path, diagnostics]));
  }

  document(path: string): TextDocument {
    const document = this.documents.get(path);
    if (!document) throw new Error(`${path} is not open`);
    return document;
  }

  isOpen(path: string): boolean {
    return this.documents.has(path);
  }

  open(path: string, text: string = readFileSync(path, "utf8"), uri: string = uriOf(path)): Promise<void> {
    const textDocument = { uri, languageId: "cuda-cpp", version: 1, text };
    this.documents.set(path, TextDocument.create(uri, textDocument.languageId, 1, text));
    return this.connection.sendNotification("textDocument/didOpen", { textDocument });
  }

  /** Replaces the text between two offsets, as an incremental change. */
  edit(path: string, start: number, end: number, text: string): Promise<void> {
    const document = this.document(path);
    const contentChanges = [{ range: { start: document.positionAt(start), end: document.positionAt(end) }, text }];
    TextDocument.update(document, contentChanges, document.version + 1);
    const textDocument = { uri: document.uri, version: document.version };
    return this.connection.sendNotification("textDocument/didChange", { textDocument, contentChanges });
  }

  /** Replaces the first occurrence of `old`. */
  replace(path: string, old: string, text: string): Promise<void> {
    const start = this.document(path).getText().indexOf(old);
    if (start < 0) throw new Error(`${path} does not hold "${old}"`);
    return this.edit(path, start, start + old.length, text);
  }

  close(path: string): Promise<void> {
    const { uri } = this.document(path);
    this.documents.delete(path);
    return this.connection.sendNotification("textDocument/didClose", { textDocument: { uri } });
  }

  changedOnDisk(paths: readonly string[], type: FileChangeType = FileChangeType.Changed): Promise<void> {
    const changes = paths.map((path) => ({ uri: uriOf(path), type }));
    return this.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  }

  hover(path: string, position: Position): Promise<Hover | null> {
    return this.connection.sendRequest("textDocument/hover", { textDocument: this.identify(path), position });
  }

  codeActions(path: string, range: Range, only?: readonly string[]): Promise<CodeAction[]> {
    const params = { textDocument: this.identify(path), range, context: { diagnostics: [], only } };
    return this.connection.sendRequest("textDocument/codeAction", params);
  }

  /** Opens the files that an edit touches, as an editor does, and changes their unsaved text. */
  async apply({ documentChanges = [], changes = {} }: WorkspaceEdit): Promise<void> {
    const versioned = documentChanges.filter((change) => TextDocumentEdit.is(change));
    const files = versioned.map(({ textDocument, edits }) => [textDocument.uri, edits as TextEdit[]] as const);
    for (const [uri, edits] of [...files, ...Object.entries(changes)]) {
      const path = keyOf(uri);
      if (!this.isOpen(path)) await this.open(path);
      const document = this.document(path);
      await this.edit(path, 0, document.getText().length, TextDocument.applyEdits(document, edits));
    }
  }

  private identify(path: string): { uri: string } {
    return { uri: this.documents.get(path)?.uri ?? uriOf(path) };
  }
}

/** A client that owns the server's process. */
export class ServerProcess extends LspClient {
  readonly exitCode: Promise<number | null>;

  static async start(options: StartOptions = {}): Promise<ServerProcess> {
    const server = new ServerProcess();
    await server.initialize(options);
    return server;
  }

  constructor(
    readonly child: ChildProcessWithoutNullStreams = spawn(process.execPath, [
      packagePath("dist", "fencelint.js"),
      "lsp",
      "--stdio",
    ]),
  ) {
    super(createMessageConnection(child.stdout, child.stdin));
    child.stderr.pipe(process.stderr, { end: false });
    this.exitCode = new Promise((resolve) => child.on("exit", resolve));
  }

  async stop(): Promise<void> {
    this.child.kill();
    await this.exitCode;
  }
}

/** A path for a file's URI, and the URI itself for any other. */
function keyOf(uri: string): string {
  return uri.startsWith("file:") ? fileURLToPath(uri) : uri;
}
