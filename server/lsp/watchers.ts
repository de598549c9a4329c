import { dirname } from "node:path";
import { DidChangeWatchedFilesNotification, type Disposable, type GlobPattern } from "vscode-languageserver/node";
import type { Client } from "./client";
import { fileUri } from "./documents";

/** Everything, because a deleted or renamed folder is reported by its own name, and a baseline may have any name. */
const PATTERN = "**/*";

/** Asks the client to report changes on disk. */
export class Watchers {
  private readonly outside = new Map<string, Promise<Disposable | undefined>>();

  constructor(private readonly client: Client) {}

  watchFolders(): void {
    void this.register(PATTERN);
  }

  /** What the client's own folders do not cover: whole projects, and single files. */
  watchOutside(roots: readonly string[], files: readonly string[]): void {
    if (!this.client.capabilities.workspace?.didChangeWatchedFiles?.relativePatternSupport) return;
    const patterns = [
      ...roots.map((root) => ({ baseUri: fileUri(root), pattern: PATTERN })),
      // Not by its name, which may hold characters that a pattern cannot escape.
      ...files.map((file) => ({ baseUri: fileUri(dirname(file)), pattern: "*" })),
    ];
    const wanted = new Map(patterns.map((pattern) => [JSON.stringify(pattern), pattern]));
    for (const [key, registration] of this.outside) {
      if (wanted.has(key)) continue;
      this.outside.delete(key);
      void registration.then((watcher) => watcher?.dispose());
    }
    for (const [key, pattern] of wanted) if (!this.outside.has(key)) this.outside.set(key, this.register(pattern));
  }

  private async register(globPattern: GlobPattern): Promise<Disposable | undefined> {
    const { capabilities, connection } = this.client;
    if (!capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return undefined;
    try {
      return await connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern }] });
    } catch (error) {
      this.client.logFailure("The editor does not watch files", error);
      return undefined;
    }
  }
}
