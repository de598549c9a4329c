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

  /** Roots of projects that the client's own folders do not cover. */
  watchOutside(roots: readonly string[]): void {
    if (!this.client.capabilities.workspace?.didChangeWatchedFiles?.relativePatternSupport) return;
    for (const [root, registration] of this.outside) {
      if (roots.includes(root)) continue;
      this.outside.delete(root);
      void registration.then((watcher) => watcher?.dispose());
    }
    for (const root of roots) {
      if (!this.outside.has(root)) this.outside.set(root, this.register({ baseUri: fileUri(root), pattern: PATTERN }));
    }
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
